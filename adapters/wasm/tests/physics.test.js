// The physics-only entry, in Node.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { getHeapSpaceStatistics } from "node:v8";
import { gzipSync } from "node:zlib";

import { ColliderRole, init, ShapeKind, World } from "sinew/physics";

import { near } from "./support/near.js";

assert.throws(() => new World(), /await init\(\)/);
await init();

const STEP = 1 / 60;
const BALL = { shape: { type: "sphere", radius: 0.5 } };
const CUBE = { shape: { type: "box", halfExtents: [0.5, 0.5, 0.5] } };

function onGround(context, settings) {
  const world = new World(settings);
  context.after(() => world.free());
  return [world, world.addBody({ kind: "static", colliders: [{ shape: { type: "plane" } }] })];
}

function run(world, steps) {
  for (let step = 0; step < steps; step++) world.step(STEP);
}

test("the module is smaller, gzipped, than Rapier's", () => {
  const size = (path) => gzipSync(readFileSync(new URL(path, import.meta.url))).length;
  assert.ok(size("../wasm/sinew_physics_bg.wasm") < size("../node_modules/@dimforge/rapier3d/rapier_wasm3d_bg.wasm"));
});

test("a ball falls as gravity says, strikes the ground and rests on it, however far out it is", (context) => {
  const [world, ground] = onGround(context);
  const ball = world.addBody({ position: { x: 1e6 + 0.25, y: 10, z: 0 }, colliders: [BALL] });
  run(world, 60);
  near(world.body(ball).velocity, [0, -9.81, 0], 1e-3);
  near(world.body(ball).mass, (1000 * Math.PI) / 6, 0.01);
  while (world.events().begun.length === 0 && world.tick < 200) world.step(STEP);
  assert.deepEqual(
    world
      .events()
      .begun[0].between.map((it) => it.body)
      .sort(),
    [ground, ball].sort(),
  );
  run(world, 120);
  near(world.body(ball).position, [1e6 + 0.25, 0.5, 0], 0.01);
  assert.ok(world.body(ball).isAsleep);
});

test("poses and colliders come as rows of one array that is filled again", (context) => {
  const [world] = onGround(context);
  const cube = world.addBody({ position: [1, 2, 3], colliders: [CUBE] });
  const { data } = world.poses();
  assert.deepEqual([...data.subarray(8, 16)], [cube, 1, 2, 3, 0, 0, 0, 1]);
  const row = [cube, 0, ColliderRole.awake, ShapeKind.box, 1, 2, 3, 0, 0, 0, 1, 0.5, 0.5, 0.5];
  assert.deepEqual([...world.colliders().data.subarray(14, 28)], row);
  world.step(STEP);
  assert.equal(world.poses().data, data);
  assert.ok(data[10] < 2);
  assert.deepEqual([world.movedPoses().count, world.movedPoses().data[0]], [1, cube]);
});

test("stepping and reading poses make no garbage", (context) => {
  const [world] = onGround(context, { sleep: false });
  for (let x = 0; x < 20; x++) world.addBody({ position: [2 * x, 0.5, 0], colliders: [BALL] });
  const used = () => getHeapSpaceStatistics().find((it) => it.space_name === "new_space").space_used_size;
  const frames = () => {
    for (let frame = 0; frame < 1000; frame++) {
      world.step(STEP);
      world.poses();
    }
  };
  // V8's interpreter boxes numbers until it has compiled a function, so the best round counts.
  // A round in which it collected shows as negative.
  const rounds = Array.from({ length: 40 }, () => {
    const before = used();
    frames();
    return used() - before;
  });
  const least = Math.min(...rounds.filter((it) => it >= 0));
  assert.ok(least < 8 * 1000, `${least} bytes in 1,000 frames`);
});

test("a stale id or a bad value throws an error that names it, and changes nothing", (context) => {
  const [world, ground] = onGround(context);
  const gone = world.addBody({ colliders: [BALL] });
  world.removeBody(gone);
  const ball = world.addBody({ position: [0, 3, 0], colliders: [BALL] });
  const snapshot = world.snapshot();
  world.dropSnapshot(snapshot);
  const before = world.hash();
  for (const [call, cause] of [
    [() => world.body(gone), /stale/],
    [() => world.setVelocity(gone, [0, 0, 0]), /stale/],
    [() => world.addJoint(ground, gone, { type: "ball" }), /stale/],
    [() => world.restore(snapshot), /stale/],
    [() => world.body(0.5), /not an id/],
    [() => world.body(undefined), /not an id/],
    [() => world.step(NaN), /NaN/],
    [() => world.setVelocity(ball, [0, NaN, 0]), /speed.*NaN/],
    [() => world.setVelocity(ball, [0, 1]), /speed.*NaN/],
    [() => world.addBody({ position: [0, Infinity, 0] }), /position\[1\] is Infinity/],
    [() => world.addBody({ colliders: [{ shape: { type: "sphere", radius: -1 } }] }), /radius/],
    [() => world.addBody({ colliders: [{ shape: { type: "blob" } }] }), /blob/],
    [() => world.addBody({ linearDampning: 1 }), /linearDampning.*linearDamping/],
    [() => world.addShape({ type: "mesh", vertices: [0, 0, 0], indices: [0, 1, 2] }), /vert/],
    [() => world.addShape({ type: "hull", points: [0, 0] }), /multiple of 3/],
    [() => world.addJoint(ground, ball, { type: "hinge" }), /axes/],
    [() => World.load(new Uint8Array(40)), /not a/],
  ]) {
    assert.throws(call, cause, String(call));
    assert.equal(world.hash(), before, String(call));
  }
  run(world, 120);
  near(world.body(ball).position[1], 0.5, 0.01);
});

test("a world that is freed throws, and others go on", (context) => {
  const [[freed], [other]] = [onGround(context), onGround(context)];
  freed.free();
  assert.throws(() => freed.step(STEP), /freed/);
  other.step(STEP);
  assert.equal(other.tick, 1);
});

test("a snapshot and a saved file both go on to the same bits", (context) => {
  const [world] = onGround(context);
  for (let y = 1; y < 20; y++) world.addBody({ position: [0.1 * y, 1.1 * y, 0], colliders: [CUBE] });
  run(world, 30);
  const [snapshot, loaded, before] = [world.snapshot(), World.load(world.save()), world.hash()];
  run(world, 60);
  const after = world.hash();
  assert.notEqual(after, before);
  const late = world.addBody({});
  world.restore(snapshot);
  assert.deepEqual([world.hash(), world.hasBody(late)], [before, false]);
  for (const it of [world, loaded]) {
    run(it, 60);
    assert.equal(it.hash(), after);
  }
  loaded.free();
});

test("a motor turns a hinge, and a rope holds a weight", (context) => {
  const [world, ground] = onGround(context);
  const [wheel, weight] = [0, 5].map((x) => world.addBody({ position: [x, 5, 0], colliders: [BALL] }));
  const axes = [
    [0, 0, 1],
    [0, 0, 1],
  ];
  const hinge = world.addJoint(ground, wheel, {
    type: "hinge",
    anchors: [
      [0, 5, 0],
      [0, 0, 0],
    ],
    axes,
  });
  const rope = world.addJoint(ground, weight, {
    type: "rope",
    anchors: [
      [5, 6, 0],
      [0, 0, 0],
    ],
    length: 2,
  });
  world.setMotor(hinge, 0.5, 1e6);
  run(world, 120);
  near(world.joint(hinge).angle, 1, 0.02);
  near(world.joint(rope).distance, 2, 0.02);
  near(Math.hypot(...world.joint(rope).force) / world.body(weight).mass, 9.81, 0.1);
});

test("a character walks up a step and stops at a wall, and a car drives off", (context) => {
  const [world] = onGround(context);
  const block = (position, halfExtents) =>
    world.addBody({ kind: "static", position, colliders: [{ shape: { type: "box", halfExtents } }] });
  const step = block([4, 0.1, 0], [2, 0.1, 2]);
  block([6, 2, 0], [1, 2, 2]);
  const walker = world.addCharacter({ radius: 0.3 });
  const car = world.addBody({
    position: [-20, 0.6, 0],
    mass: 1200,
    colliders: [{ shape: { type: "box", halfExtents: [0.8, 0.25, 2] } }],
  });
  world.setVehicle(car);
  world.setCharacterInput(walker, { velocity: [3, 0, 0] });
  world.setVehicleInput(car, { throttle: 1 });
  run(world, 180);
  near(world.character(walker).position, [4.7, 0.2, 0], 0.05);
  assert.equal(world.character(walker).ground.body, step);
  assert.ok(world.vehicle(car).speed > 5 && world.body(car).position[2] > 5);
});

test("rays, casts and overlaps find what geometry says, and heed their filters", (context) => {
  const [world, ground] = onGround(context);
  const ball = world.addBody({ position: [0, 2, 0], colliders: [{ ...BALL, layers: 1 << 31 }] });
  const [from, down] = [
    [0, 5, 0],
    [0, -1, 0],
  ];
  const hit = world.castRay(from, down);
  assert.equal(hit.body, ball);
  near([hit.distance, ...hit.normal], [2.5, 0, 1, 0], 1e-5);
  assert.equal(world.castRay(from, down, 10, { without: ball }).body, ground);
  assert.equal(world.castRay(from, down, 10, { mask: 1 }).body, ground);
  assert.equal(world.castRay(from, down, 2), undefined);
  near(world.castShape(CUBE.shape, { position: from }, [0, -10, 0]).distance, 2, 0.01);
  assert.deepEqual(world.overlap(CUBE.shape, { position: [0, 2.9, 0] }), [{ body: ball, collider: 0 }]);
});
