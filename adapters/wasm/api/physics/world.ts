// A world of rigid bodies.

import type * as Whole from "../../wasm/sinew.js";
import type * as Physics from "../../wasm/sinew_physics.js";
import { Rewinding } from "../owned.js";
import { lines, type Numbers, physicsRuntime, type Runtime, table } from "../runtime.js";
import { bytes, encode, floats, indices, UNTURNED, ZERO } from "../values.js";
import type { Lines, Placement, QuatLike, Rows, Vec3Like } from "../values.js";
import type * as options from "./options.js";
import type { BodyId, JointId, QueryFilter, Shape, ShapeId } from "./options.js";
import type { Body, Character, Collider, Contact, Counts, Events, Hit, Joint, Vehicle } from "./results.js";

/** Each module has a class of its own. */
type RawWorld = Whole.RawWorld | Physics.RawWorld;

const KINDS = ["dynamic", "kinematic", "static"] as const;
const NO_FILTER: QueryFilter = {};

const collider = (it: Runtime): Collider => ({ body: it.id(), collider: it.number() });

function hit(it: Runtime): Hit | undefined {
  if (!it.hasMore) return undefined;
  return { ...collider(it), triangle: it.index(), distance: it.number(), position: it.vector(), normal: it.vector() };
}

/** So that `1 << 31` and `~0`, which are negative in JavaScript, mean their bits. */
const bits = (mask: number | undefined): number | undefined =>
  mask !== undefined && (mask | 0) === mask ? mask >>> 0 : mask;

/**
 * Owns bodies, joints, shapes and snapshots, and hands out ids for them. A call with a stale id or a bad
 * value throws an `Error` that names the cause, and changes nothing.
 */
export class World extends Rewinding<RawWorld> {
  readonly #poses = table(8);
  readonly #moved = table(8);
  readonly #colliders = table(14);
  readonly #lines = lines();

  constructor(settings?: options.WorldSettings);
  /** @internal */
  constructor(settings: undefined, raw: RawWorld);
  constructor(settings: options.WorldSettings = {}, raw?: RawWorld) {
    super(physicsRuntime(), raw ?? physicsRuntime().glue.RawWorld.create(encode(settings)));
  }

  /** Opens what `save` wrote, here or natively. It goes on bit for bit. */
  static load(file: Uint8Array | ArrayBuffer): World {
    return new World(undefined, physicsRuntime().glue.RawWorld.load(bytes(file)));
  }

  save(): Uint8Array {
    return this.raw.save();
  }

  /** Changes the settings that are given, and keeps the others. */
  configure(changes: options.WorldSettings): void {
    const [old, given] = [this.raw.settings(), encode(changes)].map((it) => JSON.parse(it) as { solver?: object });
    this.raw.set_settings(JSON.stringify({ ...old, ...given, solver: { ...old?.solver, ...given?.solver } }));
  }

  step(seconds: number): void {
    this.raw.step(seconds);
  }

  /** How many steps it has taken. */
  get tick(): number {
    return this.raw.tick();
  }

  counts(): Counts {
    const it = this.runtime.read(this.raw.counts());
    return {
      bodies: it.number(),
      awakeBodies: it.number(),
      colliders: it.number(),
      contacts: it.number(),
      joints: it.number(),
    };
  }

  /** Builds a shape once, for any number of colliders and queries. */
  addShape(shape: options.BuiltShape): ShapeId {
    if (shape.type === "hull") return this.raw.add_hull(floats(shape.points)) as ShapeId;
    if (shape.type === "mesh") {
      const origin = this.numbers().vector(shape.origin ?? ZERO).data;
      return this.raw.add_mesh(floats(shape.vertices), indices(shape.indices), origin) as ShapeId;
    }
    return this.raw.add_heightfield(floats(shape.heights), Float64Array.of(...shape.size, ...shape.spacing)) as ShapeId;
  }

  /** Colliders that have the shape keep it. */
  removeShape(shape: ShapeId): void {
    this.raw.remove_shape(shape);
  }

  addBody(body: options.BodyOptions): BodyId {
    return this.#withShapes((named) => {
      const colliders = body.colliders?.map((it) => this.#collider(it, named));
      return this.raw.add_body(encode({ ...body, colliders })) as BodyId;
    });
  }

  /** Removes its colliders and joints too. It may be a character or a vehicle. */
  removeBody(body: BodyId): void {
    this.raw.remove_body(body);
  }

  hasBody(body: BodyId): boolean {
    return this.raw.has_body(body);
  }

  /** A copy of its state. To read many bodies, use `poses`. */
  body(body: BodyId): Body {
    const it = this.runtime.read(this.raw.body(body));
    const motion = {
      position: it.vector(),
      rotation: it.rotation(),
      velocity: it.vector(),
      angularVelocity: it.vector(),
    };
    return { ...motion, kind: it.oneOf(KINDS), mass: it.number(), isAsleep: it.boolean(), userData: it.number() };
  }

  /** Gives its number on the body. */
  addCollider(body: BodyId, added: options.ColliderOptions): number {
    return this.#withShapes((named) => this.raw.add_collider(body, encode(this.#collider(added, named))));
  }

  removeCollider(body: BodyId, removed: number): void {
    this.raw.remove_collider(body, removed);
  }

  setKind(body: BodyId, kind: options.BodyKind): void {
    this.raw.set_kind(body, encode(kind));
  }

  wake(body: BodyId): void {
    this.raw.wake(body);
  }

  /** Teleports it. */
  setPose(body: BodyId, position: Vec3Like, rotation: QuatLike = UNTURNED): void {
    this.raw.set_pose(body, this.numbers().vector(position).rotation(rotation).data);
  }

  /** Has a kinematic body move there in the next step, and push what is in its way. */
  setTarget(body: BodyId, position: Vec3Like, rotation: QuatLike = UNTURNED): void {
    this.raw.set_target(body, this.numbers().vector(position).rotation(rotation).data);
  }

  setVelocity(body: BodyId, velocity: Vec3Like): void {
    this.raw.set_velocity(body, this.numbers().vector(velocity).data);
  }

  setAngularVelocity(body: BodyId, velocity: Vec3Like): void {
    this.raw.set_angular_velocity(body, this.numbers().vector(velocity).data);
  }

  /** Pushes through the next step, at its centre of mass or at a point in the world. */
  addForce(body: BodyId, force: Vec3Like, at?: Vec3Like): void {
    if (at) this.raw.add_force_at(body, this.numbers().vector(force).vector(at).data);
    else this.raw.add_force(body, this.numbers().vector(force).data);
  }

  addTorque(body: BodyId, torque: Vec3Like): void {
    this.raw.add_torque(body, this.numbers().vector(torque).data);
  }

  /** Strikes at once, at its centre of mass or at a point in the world. */
  applyImpulse(body: BodyId, impulse: Vec3Like, at?: Vec3Like): void {
    if (at) this.raw.apply_impulse_at(body, this.numbers().vector(impulse).vector(at).data);
    else this.raw.apply_impulse(body, this.numbers().vector(impulse).data);
  }

  applyAngularImpulse(body: BodyId, impulse: Vec3Like): void {
    this.raw.apply_angular_impulse(body, this.numbers().vector(impulse).data);
  }

  addJoint(first: BodyId, second: BodyId, joint: options.JointOptions): JointId {
    return this.raw.add_joint(first, second, encode(joint)) as JointId;
  }

  /** Replaces all of its settings. */
  setJoint(id: JointId, joint: options.JointOptions): void {
    this.raw.set_joint(id, encode(joint));
  }

  setMotor(id: JointId, speed: number, maxForce: number): void {
    this.raw.set_motor(id, speed, maxForce);
  }

  removeJoint(id: JointId): void {
    this.raw.remove_joint(id);
  }

  joint(id: JointId): Joint {
    const it = this.runtime.read(this.raw.joint(id));
    const bodies: Joint["bodies"] = [it.id(), it.id()];
    return {
      bodies,
      offset: it.vector(),
      distance: it.number(),
      angle: it.number(),
      force: it.vector(),
      torque: it.vector(),
    };
  }

  /** A body that walks as `setCharacterInput` wishes: it takes steps, rides platforms and pushes crates. */
  addCharacter(character: options.CharacterOptions = {}): BodyId {
    return this.raw.add_character(
      encode({ ...character, layers: bits(character.layers), mask: bits(character.mask) }),
    ) as BodyId;
  }

  setCharacterInput(
    body: BodyId,
    { velocity = ZERO, turn = 0, jump = 0, crouch = false }: options.CharacterInput,
  ): void {
    this.raw.set_character_input(
      body,
      this.numbers().vector(velocity).number(turn).number(jump).number(Number(crouch)).data,
    );
  }

  /** For a blast, a spring or a jump in the air. */
  setCharacterVelocity(body: BodyId, velocity: Vec3Like): void {
    this.raw.set_character_velocity(body, this.numbers().vector(velocity).data);
  }

  character(body: BodyId): Character {
    const it = this.runtime.read(this.raw.character(body));
    const state = {
      position: it.vector(),
      rotation: it.rotation(),
      velocity: it.vector(),
      airTime: it.number(),
      isCrouched: it.boolean(),
    };
    return {
      ...state,
      ground: it.hasMore ? { ...collider(it), position: it.vector(), normal: it.vector() } : undefined,
    };
  }

  /** Puts wheels and an engine on a dynamic body, or changes them. */
  setVehicle(body: BodyId, vehicle: options.VehicleOptions = {}): void {
    this.raw.set_vehicle(body, encode(vehicle));
  }

  setVehicleInput(body: BodyId, { throttle = 0, steering = 0, brake = 0, handbrake = 0 }: options.VehicleInput): void {
    this.raw.set_vehicle_input(
      body,
      this.numbers().number(throttle).number(steering).number(brake).number(handbrake).data,
    );
  }

  vehicle(body: BodyId): Vehicle {
    const it = this.runtime.read(this.raw.vehicle(body));
    const wheel = () => ({
      position: it.vector(),
      rotation: it.rotation(),
      isGrounded: it.boolean(),
      isSliding: it.boolean(),
    });
    return { speed: it.number(), gear: it.number(), rpm: it.number(), wheels: it.rest(wheel) };
  }

  /** The nearest hit. Queries see every edit at once, with no step between. */
  castRay(origin: Vec3Like, direction: Vec3Like, maxDistance = Infinity, filter = NO_FILTER): Hit | undefined {
    const numbers = this.#query(filter).vector(origin).vector(direction).number(maxDistance);
    return hit(this.runtime.read(this.raw.cast_ray(numbers.data)));
  }

  /** The first thing that a convex shape meets as it moves by `travel`. */
  castShape(shape: Shape, from: Placement, travel: Vec3Like, filter = NO_FILTER): Hit | undefined {
    return this.#withShapes((named) => {
      const cast = encode(named(shape));
      return hit(this.runtime.read(this.raw.cast_shape(cast, this.#query(filter, from).vector(travel).data)));
    });
  }

  overlap(shape: Shape, at: Placement, filter = NO_FILTER): Collider[] {
    return this.#withShapes((named) => {
      const it = this.runtime.read(this.raw.overlap(encode(named(shape)), this.#query(filter, at).data));
      return it.rest(() => collider(it));
    });
  }

  nearestPoint(point: Vec3Like, maxDistance: number, filter = NO_FILTER): Hit | undefined {
    return hit(this.runtime.read(this.raw.nearest_point(this.#query(filter).vector(point).number(maxDistance).data)));
  }

  /** A row for each body: its id, then x, y and z, then its quaternion. */
  poses(): Rows {
    return this.#poses.fill(this.runtime, this.raw.poses());
  }

  /** The same, for only the bodies that were awake in the last step. */
  movedPoses(): Rows {
    return this.#moved.fill(this.runtime, this.raw.moved_poses());
  }

  /**
   * All that is needed to draw any world. A row for each collider and wheel: its body, its number, its
   * `ColliderRole`, its `ShapeKind`, its position, its quaternion, and its half extents. A capsule's leave
   * out its caps. For `triangles`, the first extent is a number that equal shapes share.
   */
  colliders(): Rows {
    return this.#colliders.fill(this.runtime, this.raw.colliders());
  }

  /** Nine numbers for each triangle of a hull, mesh or heightfield, in the frame of its row in `colliders`. */
  triangles(body: BodyId, of: number): Float32Array {
    return Float32Array.from(this.runtime.read(this.raw.triangles(body, of)).view());
  }

  events(): Events {
    const it = this.runtime.read(this.raw.events());
    const pair = (): [Collider, Collider] => [collider(it), collider(it)];
    const contact = (): Contact => ({
      between: pair(),
      position: it.vector(),
      normal: it.vector(),
      speed: it.number(),
    });
    const overlap = () => ({ sensor: collider(it), visitor: collider(it) });
    return {
      begun: it.list(contact),
      hits: it.list(contact),
      ended: it.list(pair),
      entered: it.list(overlap),
      left: it.list(overlap),
      slept: it.list(() => it.id()),
      woke: it.list(() => it.id()),
      broken: it.list(() => it.id()),
    };
  }

  /** Debug lines. `trees` are the broadphase's boxes, and `all` is shapes, contacts and joints. */
  draw(what: "all" | "contacts" | "joints" | "trees" = "all"): Lines {
    return this.#lines.fill(this.runtime, this.raw[`draw_${what}`]());
  }

  #query({ mask = ~0, without, sensors = false }: QueryFilter, at?: Placement): Numbers {
    const numbers = this.numbers()
      .number(bits(mask))
      .number(without ?? -1)
      .number(Number(sensors));
    return at ? numbers.vector(at.position ?? ZERO).rotation(at.rotation ?? UNTURNED) : numbers;
  }

  #collider(it: options.ColliderOptions, named: (shape: Shape) => unknown): object {
    return { ...it, shape: named(it.shape), layers: bits(it.layers), mask: bits(it.mask) };
  }

  /** Keeps the shapes that are built for one call until it has ended. */
  #withShapes<Result>(call: (named: (shape: Shape | undefined) => unknown) => Result): Result {
    const built: ShapeId[] = [];
    const named = (shape: Shape | undefined): unknown => {
      if (typeof shape === "number") return { type: "shared", id: shape };
      if (shape?.type !== "hull" && shape?.type !== "mesh" && shape?.type !== "heightfield") return shape;
      built.push(this.addShape(shape));
      return named(built.at(-1));
    };
    try {
      return call(named);
    } finally {
      for (const shape of built) this.removeShape(shape);
    }
  }
}
