// Draws the lines that Sinew's parts give, and the overlays that are made of them.

import type { Lines } from "sinew";
import * as THREE from "three";

import type { Context } from "../demo.js";

/** Keeps a geometry's vertices in step with a table's, and uploads only the part that is in use. */
export function upload(
  geometry: THREE.BufferGeometry,
  data: Float32Array,
  count: number,
  stride: number,
  layout: Record<string, [size: number, offset: number]>,
): void {
  let buffer = (geometry.getAttribute("position") as THREE.InterleavedBufferAttribute | undefined)?.data;
  if (buffer?.array !== data) {
    geometry.dispose();
    buffer = new THREE.InterleavedBuffer(data, stride).setUsage(THREE.DynamicDrawUsage);
    for (const [name, [size, offset]] of Object.entries(layout)) {
      geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(buffer, size, offset));
    }
    // three.js would otherwise measure it, to sort by depth.
    geometry.boundingSphere = new THREE.Sphere();
  }
  buffer.clearUpdateRanges();
  buffer.addUpdateRange(0, count * stride);
  buffer.needsUpdate = true;
  geometry.setDrawRange(0, count);
}

export class LineView extends THREE.LineSegments<THREE.BufferGeometry, THREE.LineBasicMaterial> {
  #data = new Float32Array(0);

  constructor(look: THREE.LineBasicMaterialParameters = {}) {
    super(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ vertexColors: true, transparent: true, ...look }));
    [this.frustumCulled, this.visible] = [false, false];
  }

  /** The lines are copied, since their owner fills one table for all of its overlays. */
  update({ count, stride, data }: Lines): void {
    if (this.#data.length < count * stride) this.#data = new Float32Array(2 * count * stride);
    this.#data.set(data.subarray(0, count * stride));
    upload(this.geometry, this.#data, 2 * count, 6, { position: [3, 0], color: [3, 3] });
    this.visible = count > 0;
  }
}

interface Look extends THREE.LineBasicMaterialParameters {
  isOn?: boolean;
  /** How far they are raised off what they lie on. */
  lift?: number;
}

/** Adds a switch that shows some lines. It gives what draws them. */
export function overlay(
  { stage, panel, tell }: Context,
  label: string,
  lines: () => Lines,
  look: Look = {},
): () => void {
  const { isOn, lift = 0, ...material } = look;
  const [toggle, view] = [panel.toggle(label, isOn), stage.add(new LineView(material))];
  view.position.y = lift;
  return () => {
    try {
      if (toggle.checked) view.update(lines());
    } catch (error) {
      toggle.checked = false;
      tell(error);
    }
    if (!toggle.checked) view.visible = false;
  };
}
