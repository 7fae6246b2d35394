// Navmeshes with crowds, and grids.

import type { RawGrid, RawNavigation } from "../wasm/sinew.js";
import { Owned, Rewinding } from "./owned.js";
import { lines, table, wholeRuntime } from "./runtime.js";
import { bytes, encode, floats, indices, ZERO } from "./values.js";
import type { Id, Lines, PlacedMesh, QuatLike, Rows, Vec3, Vec3Like } from "./values.js";

export type WalkerId = Id<"walker">;
export type ObstacleId = Id<"obstacle">;
export type LinkId = Id<"link">;

/** Who the mesh is for. The defaults suit roomy levels: docs/navigation.md has them. */
export interface BakeSettings {
  radius?: number;
  height?: number;
  step?: number;
  slope?: number;
  /** Half the radius is good. */
  cellSize?: number;
  tileCells?: number;
  leastArea?: number;
  fillsSolids?: boolean;
  isTwoSided?: boolean;
}

export type Obstacle =
  /** Its position is the middle of its base. */
  | { type: "cylinder"; position: Vec3Like; radius: number; height: number }
  | { type: "box"; position: Vec3Like; rotation?: QuatLike; halfExtents: Vec3Like };

export interface WalkerOptions {
  radius?: number;
  height?: number;
  maxSpeed?: number;
  acceleration?: number;
  /** Turn it off to move the walker yourself, by its velocity, and report back with `setPosition`. */
  isMoved?: boolean;
}

export interface Walker {
  position: Vec3;
  velocity: Vec3;
  state: "idle" | "walking" | "onLink" | "blocked" | "offMesh";
}

/** A `partial` path ends as near to the goal as it can. */
export type PathStatus = "found" | "partial" | "unreachable";

const STATUSES = ["found", "partial", "unreachable"] as const;
const STATES = ["idle", "walking", "onLink", "blocked", "offMesh"] as const;

/** The ground that can be walked on, and a crowd of walkers who avoid each other on it. */
export class NavMesh extends Rewinding<RawNavigation> {
  readonly #walkers = table(7);
  readonly #lines = lines();

  private constructor(raw: RawNavigation) {
    super(wholeRuntime(), raw);
  }

  static bake(level: PlacedMesh, settings: BakeSettings = {}): NavMesh {
    const runtime = wholeRuntime();
    const origin = runtime.numbers().vector(level.origin ?? ZERO).data;
    return new NavMesh(
      runtime.glue.RawNavigation.bake(floats(level.vertices), indices(level.indices), origin, encode(settings)),
    );
  }

  /** Opens what `save` wrote. It cannot take obstacles, since it has no level to bake again. */
  static load(file: Uint8Array | ArrayBuffer): NavMesh {
    return new NavMesh(wholeRuntime().glue.RawNavigation.load(bytes(file)));
  }

  /** The mesh and its links, without the walkers. */
  save(): Uint8Array {
    return this.raw.save();
  }

  /** Bakes the tiles that it touches again. */
  addObstacle(obstacle: Obstacle): ObstacleId {
    return this.raw.add_obstacle(encode(obstacle)) as ObstacleId;
  }

  removeObstacle(obstacle: ObstacleId): void {
    this.raw.remove_obstacle(obstacle);
  }

  /** A jump, a ladder or a door. */
  addLink(from: Vec3Like, to: Vec3Like, isTwoWay = true): LinkId {
    return this.raw.add_link(this.numbers().vector(from).vector(to).number(Number(isTwoWay)).data) as LinkId;
  }

  removeLink(link: LinkId): void {
    this.raw.remove_link(link);
  }

  nearest(point: Vec3Like, reach = 2): Vec3 | undefined {
    const it = this.runtime.read(this.raw.nearest(this.numbers().vector(point).number(reach).data));
    return it.hasMore ? it.vector() : undefined;
  }

  /** The shortest route, along the ground. It throws if an end is farther than `reach` from the mesh. */
  findPath(from: Vec3Like, to: Vec3Like, reach = 2): { status: PathStatus; length: number; points: Vec3[] } {
    const it = this.runtime.read(this.raw.find_path(this.numbers().vector(from).vector(to).number(reach).data));
    return { status: it.oneOf(STATUSES), length: it.number(), points: it.rest(() => it.vector()) };
  }

  addWalker(position: Vec3Like, options: WalkerOptions = {}): WalkerId {
    return this.raw.add_agent(this.numbers().vector(position).data, encode(options)) as WalkerId;
  }

  removeWalker(walker: WalkerId): void {
    this.raw.remove_agent(walker);
  }

  setGoal(walker: WalkerId, goal: Vec3Like): void {
    this.raw.set_goal(walker, this.numbers().vector(goal).data);
  }

  stop(walker: WalkerId): void {
    this.raw.stop(walker);
  }

  setPosition(walker: WalkerId, position: Vec3Like): void {
    this.raw.set_position(walker, this.numbers().vector(position).data);
  }

  /** Moves the crowd. */
  step(seconds: number): void {
    this.raw.step(seconds);
  }

  walker(walker: WalkerId): Walker {
    const it = this.runtime.read(this.raw.agent(walker));
    return { position: it.vector(), velocity: it.vector(), state: it.oneOf(STATES) };
  }

  /** A row for each: its id, its position and its velocity. */
  walkers(): Rows {
    return this.#walkers.fill(this.runtime, this.raw.agents());
  }

  /** Those that reached their goals in the last step. */
  arrivals(): WalkerId[] {
    const it = this.runtime.read(this.raw.arrivals());
    return it.rest(() => it.id());
  }

  /** Its polygons, as nine numbers for each triangle. */
  triangles(): Float32Array {
    return new Float32Array(this.runtime.read(this.raw.triangles()).view());
  }

  /** Its edges and links. */
  draw(): Lines {
    return this.#lines.fill(this.runtime, this.raw.draw());
  }
}

export type Cell = readonly [x: number, y: number];

/** Cells with costs. A step costs its length times the mean of its two cells, and `Infinity` is a wall. */
export class Grid extends Owned<RawGrid> {
  /** `costs` are in rows. Without them, every cell costs 1. */
  constructor(width: number, height: number, costs?: ArrayLike<number>) {
    super(wholeRuntime(), wholeRuntime().glue.RawGrid.create(width, height, costs && floats(costs)));
  }

  cost([x, y]: Cell): number {
    return this.raw.cost(this.numbers().number(x).number(y).data);
  }

  setCost([x, y]: Cell, cost: number): void {
    this.raw.set_cost(this.numbers().number(x).number(y).number(cost).data);
  }

  /** The cheapest path, with every cell on it. */
  findPath(from: Cell, to: Cell, { diagonal = true } = {}): { status: PathStatus; cost: number; cells: Cell[] } {
    const ends = this.numbers().number(from[0]).number(from[1]).number(to[0]).number(to[1]);
    const it = this.runtime.read(this.raw.find_path(ends.data, diagonal));
    return { status: it.oneOf(STATUSES), cost: it.number(), cells: it.rest((): Cell => [it.number(), it.number()]) };
  }
}
