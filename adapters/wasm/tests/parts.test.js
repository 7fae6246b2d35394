// The whole package's other parts, in Node.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as sinew from "sinew";
import { Party, sampleSound } from "sinew/samples";

import { near } from "./support/near.js";

await sinew.init();

const STEP = 1 / 60;
const FLOOR = { vertices: [-10, 0, -10, -10, 0, 10, 10, 0, 10, 10, 0, -10], indices: [0, 1, 2, 0, 2, 3] };

function owned(context, it) {
  context.after(() => it.free());
  return it;
}

const repeat = (times, action) => Array.from({ length: times }, action);

test("a tree answers one ray or many", (context) => {
  const tree = owned(context, new sinew.MeshTree(FLOOR));
  near(tree.castRay([-3, 4, 1], [0, -1, 0]).position, [-3, 0, 1], 1e-6);
  const { count, data } = tree.castRays([5, 2, -5, 0, -1, 0, 0, 2, 0, 0, 1, 0]);
  assert.deepEqual([count, ...data], [2, 1, 2, -1, Infinity]);
  assert.deepEqual(
    [3, 5].map((reach) => tree.isBlocked([0, 4, 0], [0, -1, 0], reach)),
    [false, true],
  );
  near(tree.nearestPoint([13, 4, 0]).distance, 5, 1e-5);
  assert.throws(() => tree.castRays([0, NaN, 0, 0, 1, 0]), /ray 0/);
});

test("a behavior tree runs JavaScript leaves, and rewinds in mid-action", (context) => {
  const log = [];
  const work = {
    enter: (call) => call.set("done", 0),
    tick: (call) => (
      call.set("done", call.get("done") + 1),
      call.get("done") < call.param("ticks") ? "running" : "success"
    ),
    exit: (call, outcome) => log.push([call.entity, outcome]),
  };
  const agents = owned(context, new sinew.Agents({ work }));
  const agent = agents.add(agents.addTree({ root: { call: "work", ticks: 3 } }), 7);
  repeat(2, () => agents.tick(STEP));
  const snapshot = agents.snapshot();
  agents.tick(STEP);
  assert.equal(agents.status(agent), "success");
  agents.restore(snapshot);
  assert.deepEqual([agents.status(agent), agents.get(agent, "done")], ["running", 2]);
  agents.remove(agent);
  assert.deepEqual(log, [
    [7, "success"],
    [7, "aborted"],
  ]);
  assert.throws(() => agents.status(agent), /stale/);
  assert.throws(() => agents.addTree({ root: { call: "shirk" } }), /shirk/);
});

test("a node whose parameters are named as a vector's parts stays a node", (context) => {
  let seen;
  const go = (call) => ((seen = ["x", "z", "to"].map((it) => call.param(it))), true);
  const agents = owned(context, new sinew.Agents({ go }));
  agents.add(agents.addTree({ root: { call: "go", x: 1, y: 0, z: 2, to: { x: 3, y: 4, z: 5 } } }));
  agents.tick(STEP);
  assert.deepEqual(seen, [1, 2, [3, 4, 5]]);
});

test("a leaf that throws, or that uses its own agents, leaves them usable", (context) => {
  let deed = () => assert.fail("out of ammunition");
  const agents = owned(context, new sinew.Agents({ act: () => deed() }));
  const agent = agents.add(agents.addTree({ root: { call: "act" } }));
  assert.throws(() => agents.tick(STEP), /out of ammunition/);
  deed = () => agents.free();
  assert.throws(() => agents.tick(STEP), /a leaf cannot use/);
  deed = () => true;
  agents.tick(STEP);
  assert.equal(agents.status(agent), "success");
});

test("a path goes round an obstacle, and a walker follows it", (context) => {
  const navMesh = owned(context, sinew.NavMesh.bake(FLOOR, { radius: 0.5, cellSize: 0.1 }));
  const [from, to] = [
    [-6, 0, 0],
    [6, 0, 0],
  ];
  near(navMesh.findPath(from, to).length, 12, 0.01);
  const wall = navMesh.addObstacle({ type: "box", position: [0, 1, 0], halfExtents: [0.5, 2, 4] });
  // By the corners of the wall, grown by the radius.
  near(navMesh.findPath(from, to).length, 2 * Math.hypot(5, 4.5) + 2, 0.5);
  const walker = navMesh.addWalker(from, { maxSpeed: 4 });
  navMesh.setGoal(walker, to);
  assert.deepEqual(repeat(400, () => (navMesh.step(STEP), navMesh.arrivals())).flat(), [walker]);
  near(navMesh.walker(walker).position, to, 0.3);
  navMesh.removeObstacle(wall);
  assert.throws(() => navMesh.removeObstacle(wall), /stale/);
});

test("a grid gives the cheapest path, and a tour of a circle's points goes round it", (context) => {
  const grid = owned(context, new sinew.Grid(3, 3));
  grid.setCost([1, 0], Infinity);
  grid.setCost([1, 1], Infinity);
  assert.equal(grid.findPath([0, 0], [2, 0], { diagonal: false }).cost, 6);
  const angles = repeat(50, (_, index) => (2 * Math.PI * ((17 * index) % 50)) / 50);
  const tour = owned(context, new sinew.Tour(angles.flatMap((it) => [Math.cos(it), 0, Math.sin(it)])));
  assert.ok(tour.run(1e7));
  near(tour.length, 100 * Math.sin(Math.PI / 50), 1e-6);
});

test("hot smoke rises, and rewinds", (context) => {
  const air = owned(context, new sinew.Smoke({ cells: [12, 24, 12], cellSize: 0.1, walls: { top: "open" } }));
  const field = air.addField({ buoyancy: [0, 5, 0] });
  air.addEffector({ type: "sphere", radius: 0.2 }, { type: "emitter", field, rate: 5 }, { position: [0.6, 0.3, 0.6] });
  const [start, above] = [air.snapshot(), [0.6, 0.9, 0.6]];
  repeat(90, () => air.step(STEP));
  assert.ok(air.valueAt(field, above) > 0.1 && air.velocityAt(above)[1] > 0.1);
  assert.equal(air.cells(field).count, 12 * 24 * 12);
  air.restore(start);
  assert.equal(air.valueAt(field, above), 0);
  assert.throws(() => new sinew.Smoke({ cells: [1e4, 1e4, 1e4], cellSize: 1 }), /cells/);
});

test("water falls as gravity says, with eight particles to a cell", (context) => {
  const tank = owned(context, new sinew.Matter({ cells: [12, 24, 12], cellSize: 0.1 }));
  const cube = { type: "box", halfExtents: [0.2, 0.2, 0.2] };
  assert.equal(tank.fill(tank.addMaterial("water"), cube, { position: [0.6, 1.8, 0.6] }), 8 * 4 ** 3);
  repeat(12, () => tank.step(STEP));
  near(tank.particles().data[4], -0.2 * 9.81, 0.05);
});

test("a mixer plays a voice where it is put, and tells of its end", (context) => {
  const mixer = owned(context, new sinew.Mixer());
  mixer.loadSound("step", sampleSound("step"));
  mixer.setBank({ events: [{ name: "step", clip: { sample: "step" } }] });
  const voice = mixer.play("step", { position: [1, 0, 0] });
  const energy = [0, 0];
  mixer.render(new Float32Array(2 * 48_000)).forEach((sample, index) => (energy[index % 2] += sample * sample));
  assert.ok(energy[1] > 1 && energy[1] > 10 * energy[0], String(energy));
  assert.deepEqual(mixer.notices(), [{ type: "ended", voice, ending: "finished" }]);
  assert.throws(() => mixer.play("stomp"), /stomp/);
  assert.throws(() => mixer.loadSound("bad", { rate: 48_000, samples: [NaN] }), /sample/);
  assert.throws(() => new sinew.Speaker(), /no AudioWorklet/);
});

test("a wall hides a source until it is taken away", (context) => {
  const acoustics = owned(context, new sinew.Acoustics());
  const wall = acoustics.addBox([0.2, 20, 20], { material: "brick" });
  const source = acoustics.addSource([4, 0, 0]);
  const listen = () => (repeat(120, () => acoustics.update([-4, 0, 0], STEP)), acoustics.heard(source));
  near(listen().occlusion, 1, 0.01);
  assert.ok(listen().propagation.bands[2] < 0.1);
  acoustics.remove(wall);
  near([listen().occlusion, listen().propagation.distance], [0, 8], 0.01);
  assert.throws(() => acoustics.addBox([1, 1, 1], { material: "cheese" }), /cheese/);
});

test("a level loads from bytes, and a bad one names its file and line", (context) => {
  const files = { "floor.obj": "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 4\n", "bad.obj": "v 0 0 0\nf 1 2 3\n" };
  assert.equal(sinew.loadLevel("floor.obj", files).indices.length, 6);
  const world = owned(context, sinew.loadWorld("floor.obj", files).world);
  near(world.castRay([1, 2, 1], [0, -1, 0]).distance, 2, 1e-6);
  assert.throws(() => sinew.loadLevel("bad.obj", files), /bad\.obj.*2/);
  assert.throws(() => sinew.loadLevel("other.obj", files), /other\.obj.*not among the files/);
});

test("a client predicts further ahead on a longer round trip", (context) => {
  const [short, long] = [50, 350].map((roundTrip) => {
    const party = owned(context, new Party({ bots: 0 }));
    party.setNetwork({ roundTrip });
    repeat(400, () => party.step());
    assert.equal(party.colliders("client").count, party.colliders("server").count);
    return party.stats().lead;
  });
  // 300 ms is 18 ticks.
  near(long - short, 18, 3);
});
