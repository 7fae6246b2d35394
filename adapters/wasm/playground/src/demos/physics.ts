// The physics samples that the `sinew` command has too. They give the same hashes here.

import type { Vec3, World } from "sinew";
import { buildSample, listSamples, stepSample } from "sinew/samples";
import * as THREE from "three";

import type { Demo } from "../demo.js";
import { showBodies } from "./bodies.js";

/** The box round the bodies that are near the origin. */
function extent(world: World): THREE.Box3 {
  const [box, point, { count, stride, data }] = [new THREE.Box3(), new THREE.Vector3(), world.poses()];
  for (let row = 0; row < count; row++) {
    if (point.fromArray(data, row * stride + 1).length() < 1000) box.expandByPoint(point);
  }
  return box.expandByScalar(1);
}

/** Where the camera looks and from how far, for those whose bodies end up far from where they begin. */
const VIEWS: Record<string, [Vec3, number]> = { courtyard: [[0, 0, 1], 72], pile: [[0, 6, 0], 68] };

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
        Math.max(1.15 * x + 0.5 * z, 2 * y, 1.3 * z),
      ];
      context.stage.look(target, distance, stage ? 0.2 : 0.45, stage ? 0.35 : 0.55);
      return showBodies(context, world, { step: () => stepSample(name, world), ballRadius: distance / 70 });
    },
  }));
}
