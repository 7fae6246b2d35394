// Levels of boxes, for the samples that need walls.

import type { Mesh } from "sinew";
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export type Span = [from: number, to: number];
export type Block = [x: Span, y: Span, z: Span];

export function blockGeometry(blocks: Block[]): THREE.BufferGeometry {
  const boxes = blocks.map(([x, y, z]) =>
    new THREE.BoxGeometry(x[1] - x[0], y[1] - y[0], z[1] - z[0]).translate(
      (x[0] + x[1]) / 2,
      (y[0] + y[1]) / 2,
      (z[0] + z[1]) / 2,
    ),
  );
  return mergeGeometries(boxes);
}

/** An indexed geometry of three.js, as Sinew takes it. */
export function meshOf(geometry: THREE.BufferGeometry): Mesh {
  return { vertices: geometry.getAttribute("position").array, indices: geometry.getIndex()?.array ?? [] };
}
