// What a world gives back.

import type { Pose, Vec3 } from "../values.js";
import type { BodyId, BodyKind, JointId } from "./options.js";

export interface Body extends Pose {
  velocity: Vec3;
  angularVelocity: Vec3;
  kind: BodyKind;
  /** Infinite, unless it is dynamic. */
  mass: number;
  isAsleep: boolean;
  userData: number;
}

/** A collider is named by its body and a number, which counts from 0 in the order of adding. */
export interface Collider {
  body: BodyId;
  collider: number;
}

export interface Hit extends Collider {
  /** Of a mesh or a heightfield. */
  triangle: number | undefined;
  distance: number;
  position: Vec3;
  normal: Vec3;
}

export interface Joint {
  bodies: [BodyId, BodyId];
  /** From the first anchor to the second. A slider moves along its first part. */
  offset: Vec3;
  distance: number;
  /** About a hinge's axis. */
  angle: number;
  force: Vec3;
  torque: Vec3;
}

export interface Character extends Pose {
  velocity: Vec3;
  /** The seconds since it left the ground. */
  airTime: number;
  isCrouched: boolean;
  ground: (Collider & { position: Vec3; normal: Vec3 }) | undefined;
}

export interface Vehicle {
  speed: number;
  gear: number;
  rpm: number;
  wheels: (Pose & { isGrounded: boolean; isSliding: boolean })[];
}

export interface Contact {
  between: [Collider, Collider];
  position: Vec3;
  normal: Vec3;
  /** How fast they closed. */
  speed: number;
}

export interface Overlap {
  sensor: Collider;
  visitor: Collider;
}

/** What happened in the last step. */
export interface Events {
  begun: Contact[];
  /** Colliders that met faster than `hitSpeed`, even if they already touched. */
  hits: Contact[];
  ended: [Collider, Collider][];
  entered: Overlap[];
  left: Overlap[];
  slept: BodyId[];
  woke: BodyId[];
  broken: JointId[];
}

export interface Counts {
  bodies: number;
  awakeBodies: number;
  colliders: number;
  contacts: number;
  joints: number;
}

/** The third number in a row of `colliders`. */
export const ColliderRole = { static: 0, kinematic: 1, awake: 2, asleep: 3, sensor: 4, wheel: 5 } as const;
/** The fourth. Hulls, meshes and heightfields are `triangles`. */
export const ShapeKind = { sphere: 0, box: 1, capsule: 2, cylinder: 3, cone: 4, plane: 5, triangles: 6 } as const;
