// The physics samples that the `sinew` command has too. They give the same hashes here.

import { ColliderRole, type Vec3, type World } from "sinew";
import { buildSample, listSamples, stepSample } from "sinew/samples";
import * as THREE from "three";

import { at, type Demo } from "../demo.js";
import { showBodies } from "./bodies.js";

/** The box round the bodies that are near the origin. */
function extent(world: World): THREE.Box3 {
  const [box, point, { count, stride, data }] = [new THREE.Box3(), new THREE.Vector3(), world.poses()];
  for (let row = 0; row < count; row++) {
    if (point.fromArray(data, row * stride + 1).length() < 1000) box.expandByPoint(point);
  }
  return box.expandByScalar(1);
}

/** Where the camera looks and from how far, for those that their bodies' first places do not frame well. */
const VIEWS: Record<string, [Vec3, number]> = {
  courtyard: [[1, -2, 1], 80],
  workshop: [[0, 0, 0], 26],
  ragdolls: [[0, 0.5, 0], 15],
  crowd: [[0, 0, 0], 46],
  traffic: [[0, 0, 0], 110],
  pyramid: [[0, 10, 0], 82],
  pile: [[0, 5, 0], 58],
};

/** The static boxes that are taller than they are wide. */
function walls(world: World): number[] {
  const { count, stride, data } = world.colliders();
  const rows = Array.from({ length: count }, (_, row) => data.subarray(row * stride));
  return rows.filter((it) => it[2] === ColliderRole.static && at(it, 12) > at(it, 11)).map((it) => at(it, 0));
}

export function physicsDemos(): Demo[] {
  return listSamples().map(({ name, description, stage }) => ({
    name,
    part: "Physics",
    about: `${description}.`,
    start(context) {
      const world = context.own(buildSample(name));
      const box = extent(world);
      const [x, y, z] = stage ?? box.getSize(new THREE.Vector3()).toArray();
      const middle = stage ? new THREE.Vector3() : box.getCenter(new THREE.Vector3());
      const [target, distance] = VIEWS[name] ?? [
        [middle.x, 0.35 * y, middle.z],
        Math.max(1.15 * x + 0.5 * z, 2.4 * y, 1.3 * z),
      ];
      context.stage.look(target, distance, stage ? 0.2 : 0.45, stage ? 0.35 : 0.55);
      const bodies = showBodies(context, world, { step: () => stepSample(name, world), ballRadius: distance / 50 });
      if (name === "pile") for (const wall of walls(world)) bodies.view.glass.add(wall);
      return bodies;
    },
  }));
}
