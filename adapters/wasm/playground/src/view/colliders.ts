// Draws any world from its rows of colliders.

import { type BodyId, ColliderRole, type Rows, ShapeKind } from "sinew";
import * as THREE from "three";

import { at } from "../demo.js";
import { Batch } from "./batch.js";
import { colorOf, GROUND, groundGeometry, plain, ruled, STONE } from "./looks.js";

/** Gives the geometry of a shape that is made of triangles. It may have colours of its own. */
type Triangles = (body: BodyId, collider: number) => THREE.BufferGeometry;

const BY_ROLE: Record<number, THREE.Color> = {
  [ColliderRole.static]: STONE,
  [ColliderRole.kinematic]: new THREE.Color("#dfe7f5"),
  [ColliderRole.sensor]: new THREE.Color("#a78bfa"),
};
const TYRE = new THREE.Color("#1b1f27");

/** With more colliders than this, round ones get fewer sides. */
const MANY = 1500;

const [position, rotation, scale] = [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Vector3()];
const [matrix, faded, end] = [new THREE.Matrix4(), new THREE.Color(), new THREE.Vector3()];

export class ColliderView extends THREE.Group {
  /** A body's own colour, if it has one. */
  paint: (body: BodyId) => THREE.Color | undefined = () => undefined;
  /** The point of the world that is drawn at zero. */
  readonly origin = new THREE.Vector3();
  /** Bodies that are drawn so that they can be seen through, as sensors are. */
  readonly glass = new Set<number>();
  /** For each of scenery, bodies and glass: by the kind of a shape, or by the hash of its triangles. */
  readonly #batches = [0, 1, 2].map(() => new Map<number, Batch>());
  #sides = 20;

  constructor(private readonly triangles: Triangles = () => new THREE.BufferGeometry()) {
    super();
  }

  update({ count, stride, data }: Rows): void {
    if (count > MANY) this.#sides = 10;
    for (const batches of this.#batches) for (const batch of batches.values()) batch.begin();
    for (let row = 0; row < count * stride; row += stride) {
      const [body, role, kind] = [at(data, row) as BodyId, at(data, row + 2), at(data, row + 3)];
      position.fromArray(data, row + 4).sub(this.origin);
      rotation.fromArray(data, row + 7);
      scale.fromArray(data, row + 11);
      // A kinematic capsule is a character.
      const isCharacter = role === ColliderRole.kinematic && kind === ShapeKind.capsule;
      let color =
        role === ColliderRole.wheel ? TYRE : (this.paint(body) ?? BY_ROLE[isCharacter ? -1 : role] ?? colorOf(body));
      if (role === ColliderRole.asleep) color = faded.lerpColors(color, STONE, 0.3);

      if (kind === ShapeKind.capsule) {
        // One scale would squash its caps, so it is a cylinder and two balls.
        this.#batch(role, ShapeKind.cylinder, data, row).put(matrix.compose(position, rotation, scale), color);
        end.set(0, scale.y, 0).applyQuaternion(rotation);
        const balls = this.#batch(role, ShapeKind.sphere, data, row);
        balls.put(matrix.compose(position.add(end), rotation, scale.setScalar(scale.x)), color);
        balls.put(matrix.compose(position.addScaledVector(end, -2), rotation, scale), color);
        continue;
      }
      if (kind >= ShapeKind.plane) scale.setScalar(1);
      matrix.compose(position, rotation, scale);
      this.#batch(role, kind, data, row).put(matrix, kind === ShapeKind.plane ? GROUND : color);
    }
  }

  #batch(role: number, kind: number, data: Float64Array, row: number): Batch {
    const isGlass = role === ColliderRole.sensor || this.glass.has(at(data, row));
    const look = isGlass ? 2 : role === ColliderRole.static ? 0 : 1;
    const key = kind === ShapeKind.triangles ? at(data, row + 11) : kind;
    let batch = this.#batches[look]?.get(key);
    if (!batch) {
      const material = look === 0 ? ruled() : plain();
      if (look === 2) Object.assign(material, { transparent: true, opacity: 0.16, depthWrite: false });
      const geometry = this.#geometry(kind) ?? this.triangles(at(data, row) as BodyId, at(data, row + 1));
      material.vertexColors = geometry.hasAttribute("color");
      batch = new Batch(geometry, material, look !== 2 && kind !== ShapeKind.plane);
      this.#batches[look]?.set(key, batch);
      this.add(batch);
    }
    return batch;
  }

  /** With half extents of 1. */
  #geometry(kind: number): THREE.BufferGeometry | undefined {
    const sides = this.#sides;
    if (kind === ShapeKind.sphere) return new THREE.SphereGeometry(1, sides, 0.6 * sides);
    if (kind === ShapeKind.box) return new THREE.BoxGeometry(2, 2, 2);
    if (kind === ShapeKind.cylinder) return new THREE.CylinderGeometry(1, 1, 2, sides);
    if (kind === ShapeKind.cone) return new THREE.ConeGeometry(1, 2, sides);
    return kind === ShapeKind.plane ? groundGeometry() : undefined;
  }
}
