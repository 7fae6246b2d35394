// Measures the physics-only module beside Rapier's npm packages: its size, and its steps in this one process.
// Usage, after `npm run build`: node scripts/compare.js [STEPS]

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import RAPIER from "@dimforge/rapier3d-simd-compat";
import * as physics from "sinew/physics";

const steps = Number(process.argv[2] ?? 500);
const [SECONDS, FRICTION, DENSITY, TURN] = [1 / 60, 0.5, 1000, 25];

for (const file of [
  "wasm/sinew_physics_bg.wasm",
  "wasm/sinew_bg.wasm",
  "node_modules/@dimforge/rapier3d/rapier_wasm3d_bg.wasm",
]) {
  const bytes = readFileSync(new URL(`../${file}`, import.meta.url));
  console.log(`${file}: ${bytes.length} bytes, ${gzipSync(bytes, { level: 9 }).length} gzipped`);
}

// A world takes the whole module once that is loaded, so these are made before it.
await Promise.all([physics.init(), RAPIER.init()]);
const worlds = { pyramid: new physics.World({ sleep: false }), pile: new physics.World({ sleep: false }) };
await (await import("sinew")).init();
const { buildSample } = await import("sinew/samples");

for (const [name, ours] of Object.entries(worlds)) {
  const theirs = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const { count, stride, data } = buildSample(name).colliders();
  for (let row = 0; row < count; row++) add(ours, theirs, data.subarray(row * stride));

  // In turns, so that a change in the machine's speed falls on both.
  const engines = [() => ours.step(SECONDS), () => theirs.step()].map((step) => ({ step, time: 0 }));
  for (let done = 0; done < steps; done += TURN) {
    for (const engine of engines) {
      const start = performance.now();
      for (let step = done; step < Math.min(done + TURN, steps); step++) engine.step();
      engine.time += performance.now() - start;
    }
  }
  const [sinew = 0, rapier = 0] = engines.map((it) => it.time / steps);
  const poses = ours.poses();
  const heights = [
    Array.from({ length: poses.count }, (_, row) => poses.data[row * poses.stride + 2] ?? 0),
    theirs.bodies.getAll().map((body) => body.translation().y),
  ].map((all) => (all.reduce((sum, it) => sum + it) / all.length).toFixed(3));
  console.log(
    `${name}: Sinew ${sinew.toFixed(2)} ms a step, Rapier ${rapier.toFixed(2)} ms, ${(rapier / sinew).toFixed(2)}x;`,
    `mean height at the end ${heights.join(" and ")} m`,
  );
}

/**
 * Gives both engines the same body, with their default solvers.
 * @param {physics.World} ours
 * @param {RAPIER.World} theirs
 * @param {Float64Array} row
 */
function add(ours, theirs, row) {
  const [, , role, kind, x = 0, y = 0, z = 0, i = 0, j = 0, k = 0, w = 1, a = 0, b = 0, c = 0] = row;
  const [isStatic, rotation] = [role === physics.ColliderRole.static, { x: i, y: j, z: k, w }];
  /** @type {[physics.Shape, RAPIER.ColliderDesc]} */
  const [shape, collider] =
    kind === physics.ShapeKind.sphere
      ? [{ type: "sphere", radius: a }, RAPIER.ColliderDesc.ball(a)]
      : kind === physics.ShapeKind.capsule
        ? [{ type: "capsule", radius: a, halfHeight: b }, RAPIER.ColliderDesc.capsule(b, a)]
        : [{ type: "box", halfExtents: [a, b, c] }, RAPIER.ColliderDesc.cuboid(a, b, c)];
  const colliders = [{ shape, friction: FRICTION, density: DENSITY }];
  ours.addBody({ kind: isStatic ? "static" : "dynamic", position: [x, y, z], rotation, colliders });
  const body = isStatic ? RAPIER.RigidBodyDesc.fixed() : RAPIER.RigidBodyDesc.dynamic();
  body.setTranslation(x, y, z).setRotation(rotation).setCanSleep(false);
  theirs.createCollider(collider.setFriction(FRICTION).setDensity(DENSITY), theirs.createRigidBody(body));
}
