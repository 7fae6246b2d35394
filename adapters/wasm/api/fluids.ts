// Smoke on a grid, and water, sand, snow and jelly as particles. docs/fluids.md has each setting.

import type { RawMatter, RawSmoke } from "../wasm/sinew.js";
import { Rewinding } from "./owned.js";
import type { Primitive } from "./physics/options.js";
import { lines, Table, wholeRuntime } from "./runtime.js";
import { bytes, encode, posed, snakeCase, UNTURNED, ZERO } from "./values.js";
import type { Id, Lines, Placement, Pose, Rows, Vec3, Vec3Like } from "./values.js";

export type SolidId = Id<"solid">;
export type FieldId = Id<"field">;
export type EffectorId = Id<"effector">;
export type MaterialId = Id<"material">;
export type EmitterId = Id<"emitter">;
export type SinkId = Id<"sink">;

export type FluidShape = Primitive | { type: "everywhere" };

const SIDES = ["left", "right", "bottom", "top", "back", "front"] as const;
/** From -X and +X to -Z and +Z. */
export type Side = (typeof SIDES)[number];

/** A box of cells along the world's axes. */
export interface FluidGrid {
  cells: [number, number, number];
  cellSize: number;
  /** Its least corner. */
  origin?: Vec3Like;
  maxSpeed?: number;
}

export interface Motion extends Placement {
  velocity?: Vec3Like;
  angularVelocity?: Vec3Like;
}

export interface SolidOptions extends Motion {
  friction?: number;
  /** With a mass, it falls and gives way to matter. Without, it is immovable. */
  mass?: { kilograms: number; moments: Vec3Like };
}

/** What smoke and matter have in common. */
export abstract class Fluid<Raw extends RawSmoke | RawMatter> extends Rewinding<Raw> {
  readonly #lines = lines();

  step(seconds: number): void {
    this.raw.step(seconds);
  }

  /** It goes on bit for bit, here or natively. */
  save(): Uint8Array {
    return this.raw.save();
  }

  /** Each step moves it by its velocities, and only those push the fluid. */
  addSolid(shape: FluidShape, options: SolidOptions = {}): SolidId {
    return this.raw.add_solid(encode(shape), encode(posed(options))) as SolidId;
  }

  /** To follow a rigid body, call it before each step with what `World.body` gives. */
  moveSolid(
    solid: SolidId,
    { position = ZERO, rotation = UNTURNED, velocity = ZERO, angularVelocity = ZERO }: Motion,
  ): void {
    this.raw.move_solid(
      solid,
      this.numbers().vector(position).rotation(rotation).vector(velocity).vector(angularVelocity).data,
    );
  }

  solid(solid: SolidId): Pose & { velocity: Vec3; angularVelocity: Vec3 } {
    const it = this.runtime.read(this.raw.solid(solid));
    return { position: it.vector(), rotation: it.rotation(), velocity: it.vector(), angularVelocity: it.vector() };
  }

  removeSolid(solid: SolidId): void {
    this.raw.remove_solid(solid);
  }

  /** Its box and its shapes. */
  draw(): Lines {
    return this.#lines.fill(this.runtime, this.raw.draw());
  }
}

/** The sides in the order that the module has them. */
function sides<Wall>(walls: Partial<Record<Side, Wall>>, usual: Wall): Wall[] {
  const unknown = Object.keys(walls).find((it) => !SIDES.includes(it as Side));
  if (unknown !== undefined) throw new Error(`walls: there is no side \`${unknown}\`, only ${SIDES.join(", ")}`);
  return SIDES.map((side) => walls[side] ?? usual);
}

export type SmokeWall = "freeSlip" | "noSlip" | "open" | { moving: Vec3Like };

export interface SmokeSettings extends FluidGrid {
  /** `freeSlip` by default. */
  walls?: Partial<Record<Side, SmokeWall>>;
  wind?: Vec3Like;
  advection?: "macCormack" | "semiLagrangian";
  viscosity?: number;
  dissipation?: number;
  /** The rate at which eddies are spun back up. Try 3. */
  vorticityConfinement?: number;
  tolerance?: number;
  maxIterations?: number;
  maxTravel?: number;
}

export type Effect =
  | { type: "emitter"; field: FieldId; rate: number }
  | { type: "wind"; velocity: Vec3Like; grip: number }
  /** It acts in the next step, and is then removed. */
  | { type: "impulse"; velocity: Vec3Like }
  | { type: "vortex"; acceleration: number }
  | { type: "attractor"; field: FieldId; acceleration: number };

/** A gas that fills a box. */
export class Smoke extends Fluid<RawSmoke> {
  readonly #cells = new Table<Float32Array>(1, Float32Array);

  constructor(settings: SmokeSettings);
  /** @internal */
  constructor(settings: undefined, raw: RawSmoke);
  constructor(settings?: SmokeSettings, raw?: RawSmoke) {
    const named = (it: SmokeWall | SmokeSettings["advection"]) => (typeof it === "string" ? snakeCase(it) : it);
    const walls = sides(settings?.walls ?? {}, "freeSlip").map(named);
    super(
      wholeRuntime(),
      raw ?? wholeRuntime().glue.RawSmoke.create(encode({ ...settings, walls, advection: named(settings?.advection) })),
    );
  }

  static load(file: Uint8Array | ArrayBuffer): Smoke {
    return new Smoke(undefined, wholeRuntime().glue.RawSmoke.load(bytes(file)));
  }

  /** A number that the air carries, such as soot or heat. */
  addField(field: { buoyancy?: Vec3Like; dissipation?: number } = {}): FieldId {
    return this.raw.add_field(encode(field)) as FieldId;
  }

  /** It acts within its shape, and fades over `falloff` metres. */
  addEffector(shape: FluidShape, { type, ...effect }: Effect, at: Placement & { falloff?: number } = {}): EffectorId {
    return this.raw.add_effector(encode(shape), encode({ ...posed(at), effect: { [type]: effect } })) as EffectorId;
  }

  removeEffector(effector: EffectorId): void {
    this.raw.remove_effector(effector);
  }

  velocityAt(position: Vec3Like): Vec3 {
    return this.runtime.read(this.raw.velocity_at(this.numbers().vector(position).data)).vector();
  }

  valueAt(field: FieldId, position: Vec3Like): number {
    return this.raw.value_at(field, this.numbers().vector(position).data);
  }

  /** A field's value in each cell, along X, then Y, then Z, as a 3D texture has them. */
  cells(field: FieldId): Rows<Float32Array> {
    return this.#cells.fill(this.runtime, this.raw.cells(field));
  }
}

export type MatterWall = "open" | { friction: number };

export interface MatterSettings extends FluidGrid {
  gravity?: Vec3Like;
  /** They have no friction by default. What leaves by an open one is removed. */
  walls?: Partial<Record<Side, MatterWall>>;
  maxParticles?: number;
}

export type MaterialSetting =
  | "density"
  | "stiffness"
  | "poissonRatio"
  | "viscosity"
  | "frictionAngle"
  | "criticalCompression"
  | "criticalStretch"
  | "hardening";

/** Water, sand, snow and jelly. A particle stands for an eighth of a cell. */
export class Matter extends Fluid<RawMatter> {
  readonly #particles = new Table<Float32Array>(8, Float32Array);

  constructor(settings: MatterSettings);
  /** @internal */
  constructor(settings: undefined, raw: RawMatter);
  constructor(settings?: MatterSettings, raw?: RawMatter) {
    const boundaries = sides(settings?.walls ?? {}, { friction: 0 }).map((wall) => (wall === "open" ? wall : { wall }));
    super(
      wholeRuntime(),
      raw ?? wholeRuntime().glue.RawMatter.create(encode({ ...settings, walls: undefined, boundaries })),
    );
  }

  static load(file: Uint8Array | ArrayBuffer): Matter {
    return new Matter(undefined, wholeRuntime().glue.RawMatter.load(bytes(file)));
  }

  addMaterial(
    like: "water" | "jelly" | "snow" | "sand",
    changes: Partial<Record<MaterialSetting, number>> = {},
  ): MaterialId {
    return this.raw.add_material(encode(like), encode(changes)) as MaterialId;
  }

  /** Fills the part of a shape that is in the box, and gives how many particles that took. */
  fill(material: MaterialId, shape: FluidShape, at: Placement & { velocity?: Vec3Like } = {}): number {
    const numbers = this.numbers()
      .vector(at.position ?? ZERO)
      .rotation(at.rotation ?? UNTURNED)
      .vector(at.velocity ?? ZERO);
    return this.raw.fill(material, encode(shape), numbers.data);
  }

  /** `flow` is in m³ a second. */
  addEmitter(
    shape: FluidShape,
    emitter: Placement & { material: MaterialId; flow: number; velocity?: Vec3Like },
  ): EmitterId {
    return this.raw.add_emitter(encode(shape), encode(posed(emitter))) as EmitterId;
  }

  removeEmitter(emitter: EmitterId): void {
    this.raw.remove_emitter(emitter);
  }

  /** Removes what comes into a shape. */
  addSink(shape: FluidShape, { position = ZERO, rotation = UNTURNED }: Placement = {}): SinkId {
    return this.raw.add_sink(encode(shape), this.numbers().vector(position).rotation(rotation).data) as SinkId;
  }

  removeSink(sink: SinkId): void {
    this.raw.remove_sink(sink);
  }

  /** What a solid received in the last step. Over the step's length, it is the force and torque on its body. */
  impulse(solid: SolidId): { linear: Vec3; angular: Vec3 } {
    const it = this.runtime.read(this.raw.impulse(solid));
    return { linear: it.vector(), angular: it.vector() };
  }

  /** A row for each: its position from the origin, its velocity, its material and its id. Steps reorder them. */
  particles(): Rows<Float32Array> {
    return this.#particles.fill(this.runtime, this.raw.particles());
  }
}
