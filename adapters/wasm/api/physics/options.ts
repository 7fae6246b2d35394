// What a world is given. Units are metres, seconds, kilograms and radians, with +Y up.

import type { Id, PlacedMesh, Placement, Vec3Like } from "../values.js";

export type BodyId = Id<"body">;
export type JointId = Id<"joint">;
export type ShapeId = Id<"shape">;

export interface WorldSettings {
  /** 9.81 down by default. */
  gravity?: Vec3Like;
  /** Whether bodies at rest fall asleep, as they do by default. */
  sleep?: boolean;
  sleepSpeed?: number;
  sleepDelay?: number;
  /** How fast colliders must meet for one of `Events.hits`: 1 m/s by default. */
  hitSpeed?: number;
  solver?: {
    /** 4 by default. More hold taller stacks and longer chains. */
    substeps?: number;
    contactHertz?: number;
    contactDampingRatio?: number;
    maxPushSpeed?: number;
    bounceThreshold?: number;
  };
}

/** Round shapes stand along Y. */
export type Primitive =
  | { type: "sphere"; radius: number }
  | { type: "box"; halfExtents: Vec3Like }
  | { type: "capsule" | "cylinder"; radius: number; halfHeight: number }
  /** All that is below the XZ plane. */
  | { type: "plane" };

/** A shape that takes time to build. To use one many times, give it to `addShape` first. */
export type BuiltShape =
  /** Three numbers for each point. */
  | { type: "hull"; points: ArrayLike<number> }
  | ({ type: "mesh" } & PlacedMesh)
  /** `size` samples along X and Z, `spacing` apart, in rows along X. */
  | { type: "heightfield"; heights: ArrayLike<number>; size: [number, number]; spacing: [number, number] };

export type Shape = Primitive | { type: "cone"; radius: number; halfHeight: number } | BuiltShape | ShapeId;

/** Two things meet if each is on one of the 32 layers that the other's mask has. */
export interface Filter {
  layers?: number;
  mask?: number;
}

/** Its placement is relative to its body. */
export interface ColliderOptions extends Placement, Filter {
  shape: Shape;
  /** 1,000 kg/m³ by default. */
  density?: number;
  friction?: number;
  restitution?: number;
  /** A `oneWay` collider holds up only what lands on it from its own +Y. A `sensor` only reports overlaps. */
  response?: "solid" | "oneWay" | "sensor";
  /** Makes it a conveyor. */
  surfaceVelocity?: Vec3Like;
}

export type BodyKind = "dynamic" | "kinematic" | "static";

export interface BodyOptions extends Placement {
  /** `dynamic` by default. */
  kind?: BodyKind;
  colliders?: readonly ColliderOptions[];
  velocity?: Vec3Like;
  angularVelocity?: Vec3Like;
  /** In place of what its colliders weigh. */
  mass?: number;
  linearDamping?: number;
  angularDamping?: number;
  gravityScale?: number;
  /** The world's axes along which it cannot move, and about which it cannot turn. */
  locks?: { linear?: [boolean, boolean, boolean]; angular?: [boolean, boolean, boolean] };
  /** Whether it is swept against other dynamic bodies too. */
  bullet?: boolean;
  canSleep?: boolean;
  /** A whole number of your own, from 0 to 2⁵³. */
  userData?: number;
}

/** Limits, a motor and a spring act on the axis that the type leaves free. */
export type JointOptions = (
  | { type: "fixed" }
  | { type: "ball"; axes?: [Vec3Like, Vec3Like]; swingCone?: [number, number]; twistLimits?: [number, number] }
  /** An axis on each body, in its own frame. */
  | { type: "hinge" | "slider"; axes: [Vec3Like, Vec3Like] }
  | { type: "distance" | "rope"; length: number }
  | { type: "spring"; length: number; hertz: number; dampingRatio: number }
) & {
  /** A point on each body, in its own frame. */
  anchors?: [Vec3Like, Vec3Like];
  limits?: [min: number, max: number];
  motor?: { speed: number; maxForce: number };
  spring?: { target: number; hertz: number; dampingRatio: number };
  breakForce?: number;
  breakTorque?: number;
  /** Joined bodies do not collide, unless this is set. */
  collideConnected?: boolean;
};

/** An upright capsule, whose lowest point is its position. */
export interface CharacterOptions extends Placement, Filter {
  /** 0.3 by default. */
  radius?: number;
  /** 1.8 by default. */
  height?: number;
  crouchDepth?: number;
  movement?: {
    stepHeight?: number;
    maxSlope?: number;
    snapDistance?: number;
    acceleration?: number;
    airAcceleration?: number;
    gravityScale?: number;
    maxFallSpeed?: number;
    mass?: number;
    pushForce?: number;
    skin?: number;
  };
  userData?: number;
}

/** What a character wishes. It holds until it is replaced. */
export interface CharacterInput {
  /** Over the ground, along the world's axes. */
  velocity?: Vec3Like;
  /** Radians a second about its up. */
  turn?: number;
  /** The speed at which it leaves the ground, in any step that it begins there. */
  jump?: number;
  crouch?: boolean;
}

/** What is left out is as in a family car. docs/vehicles.md has each setting. */
export interface VehicleOptions {
  wheels?: readonly ({ position: Vec3Like } & Partial<Record<WheelSetting, number>>)[];
  antiRollBars?: readonly { wheels: [number, number]; stiffness: number }[];
  engine?: { torque?: [rpm: number, torque: number][]; gears?: number[] } & Partial<Record<EngineSetting, number>>;
  ackermann?: number;
  steeringSpeed?: number;
  drag?: number;
}

export type WheelSetting =
  | "radius"
  | "width"
  | "inertia"
  | "travel"
  | "hertz"
  | "dampingRatio"
  | "friction"
  | "peakSlip"
  | "rollingResistance"
  | "steering"
  | "drive"
  | "brake"
  | "handbrake";
export type EngineSetting =
  "idleRpm" | "maxRpm" | "braking" | "reverse" | "finalDrive" | "shiftUpRpm" | "shiftDownRpm" | "shiftTime";

/** The first two are from -1 to 1, and the brakes from 0 to 1. */
export interface VehicleInput {
  throttle?: number;
  steering?: number;
  brake?: number;
  handbrake?: number;
}

export interface QueryFilter {
  /** The layers that it sees: all by default. */
  mask?: number;
  without?: BodyId;
  /** Whether it sees sensors. */
  sensors?: boolean;
}
