// No value that JavaScript can pass ends the module.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as sinew from "sinew";

await sinew.init();

const FLOOR = { vertices: [-2, 0, -2, -2, 0, 2, 2, 0, 2, 2, 0, -2], indices: [0, 1, 2, 0, 2, 3] };
const BALL = { type: "sphere", radius: 0.2 };
const GRID = { cells: [8, 8, 8], cellSize: 0.1 };
const NUMBERS = [0, 1, -1, 0.01, NaN, Infinity, -1e300];
const JUNK = [
  ...[undefined, null, true, "", "water", "\ud800", {}, [], () => 0, new Uint8Array(9), new Float32Array(7)],
  ...NUMBERS,
  ...NUMBERS.flatMap((it) => [[it, it, it], { position: [it, 0, 0] }, { type: "sphere", radius: it }]),
  ...[BALL, FLOOR, { vertices: [0], indices: [7, 8, 9] }, { colliders: [{ shape: BALL }] }],
];

/** Each makes an object, and gives the ids of what is in it. */
const MAKERS = {
  World: (it = new sinew.World()) => [it, it.addBody({ colliders: [{ shape: BALL }] }), it.addCharacter({})],
  MeshTree: () => [new sinew.MeshTree(FLOOR)],
  Agents: (it = new sinew.Agents({ act: () => "running" })) => [it, it.add(it.addTree({ root: { call: "act" } }))],
  NavMesh: (it = sinew.NavMesh.bake(FLOOR, { radius: 0.3, cellSize: 0.2 })) => [it, it.addWalker([0, 0, 0])],
  Grid: () => [new sinew.Grid(3, 3), [0, 0], [2, 2]],
  Tour: () => [new sinew.Tour([0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 2])],
  Smoke: (it = new sinew.Smoke(GRID)) => [it, it.addField({})],
  Matter: (it = new sinew.Matter(GRID)) => [it, it.addMaterial("water")],
  Mixer: () => [new sinew.Mixer(), "master"],
  Acoustics: (it = new sinew.Acoustics()) => [it, it.addBox([1, 1, 1]), it.addSource([4, 0, 0])],
};

function* methods(object) {
  for (let kind = Object.getPrototypeOf(object); kind !== Object.prototype; kind = Object.getPrototypeOf(kind)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(kind))) {
      if (typeof value === "function" && !["constructor", "free"].includes(name)) yield name;
    }
  }
}

for (const [kind, make] of Object.entries(MAKERS)) {
  test(`junk given to any method of ${kind} is taken, or throws and changes nothing`, () => {
    let seed = 1;
    const pick = (from) => from[((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % from.length];
    const [probe] = make();
    for (const name of methods(probe)) {
      const [object, ...ids] = make();
      for (let round = 0; round < 100; round++) {
        const values = Array.from({ length: 4 }, () => pick(ids.length > 0 ? pick([ids, JUNK, JUNK]) : JUNK));
        const before = object.hash?.();
        try {
          object[name](...values);
        } catch (error) {
          const call = `${name}(${JSON.stringify(values)}): ${error}`;
          assert.ok(!(error instanceof WebAssembly.RuntimeError), call);
          assert.equal(object.hash?.(), before, call);
        }
      }
      object.free();
    }
    probe.free();
  });
}
