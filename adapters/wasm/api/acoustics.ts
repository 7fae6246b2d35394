// What a level does to a sound. docs/acoustics.md has the methods and each setting.

import type { RawAcoustics } from "../wasm/sinew.js";
import { Owned } from "./owned.js";
import { lines, wholeRuntime } from "./runtime.js";
import { encode, floats, indices, posed, UNTURNED } from "./values.js";
import type { Id, Lines, Mesh, Placement, QuatLike, Vec3, Vec3Like } from "./values.js";

export type OccluderId = Id<"occluder">;
export type SourceId = Id<"source">;

/** One share of energy for all frequencies, or one for each of three bands or of eight. */
export type Bands = number | readonly number[];

export type AcousticMaterial =
  | "generic"
  | "brick"
  | "carpet"
  | "concrete"
  | "curtain"
  | "foliage"
  | "glass"
  | "grass"
  | "gravel"
  | "metal"
  | "plaster"
  | "snow"
  | "stone"
  | "tile"
  | "water"
  | "wood"
  | { absorption?: Bands; scattering?: Bands; transmission?: Bands };

export interface OccluderOptions extends Placement {
  material?: AcousticMaterial;
  /** A moving one, such as a door, is left out of the bake, and shuts the ways that it stands in. */
  moving?: boolean;
}

export interface ListenerSettings {
  /** The most that an update casts. */
  rays?: number;
  smoothing?: number;
  roomSmoothing?: number;
  range?: number;
  diffraction?: number;
}

export interface ProbeSettings {
  /** 0.5 by default, which finds doors of 0.75 m. */
  cellSize?: number;
  spacing?: number;
  maxCells?: number;
  rays?: number;
  /** Its least and its greatest corner. */
  region?: [Vec3Like, Vec3Like];
}

export interface Heard {
  /** The share of the source that is out of sight. */
  occlusion: number;
  /** For `setPropagation`, or for a mixer of your own. `delay` is what is spent going round things. */
  propagation: { bands: Vec3; delay: number; distance: number; send: number; direction: Vec3 | undefined };
}

function occluder({ material, ...rest }: OccluderOptions): string {
  return encode({ ...posed(rest), [typeof material === "string" ? "preset" : "material"]: material });
}

/** A level as sound meets it, with one listener and the sources that it hears. */
export class Acoustics extends Owned<RawAcoustics> {
  readonly #lines = lines();

  constructor(settings: ListenerSettings = {}) {
    super(wholeRuntime(), wholeRuntime().glue.RawAcoustics.create(encode(settings)));
  }

  addBox(halfExtents: Vec3Like, options: OccluderOptions = {}): OccluderId {
    return this.raw.add_box(this.numbers().vector(halfExtents).data, occluder(options)) as OccluderId;
  }

  addMesh(mesh: Mesh, options: OccluderOptions = {}): OccluderId {
    return this.raw.add_mesh(floats(mesh.vertices), indices(mesh.indices), occluder(options)) as OccluderId;
  }

  setPose(id: OccluderId, position: Vec3Like, rotation: QuatLike = UNTURNED): void {
    this.raw.set_pose(id, this.numbers().vector(position).rotation(rotation).data);
  }

  remove(id: OccluderId): void {
    this.raw.remove(id);
  }

  /**
   * Finds the ways round corners and each room's decay, and gives how many probes that took. Call it
   * again when an occluder that is not `moving` has changed.
   */
  bake(settings: ProbeSettings = {}): number {
    return this.raw.bake(encode(settings));
  }

  addSource(position: Vec3Like, options: { radius?: number; priority?: number } = {}): SourceId {
    return this.raw.add_source(encode({ ...options, position })) as SourceId;
  }

  moveSource(source: SourceId, position: Vec3Like): void {
    this.raw.move_source(source, this.numbers().vector(position).data);
  }

  removeSource(source: SourceId): void {
    this.raw.remove_source(source);
  }

  /** Call it in each frame. It gives how many rays it cast. */
  update(listener: Vec3Like, seconds: number): number {
    return this.raw.update(this.numbers().vector(listener).data, seconds);
  }

  heard(source: SourceId): Heard {
    const it = this.runtime.read(this.raw.heard(source));
    const [occlusion, way] = [
      it.number(),
      { bands: it.vector(), delay: it.number(), distance: it.number(), send: it.number() },
    ];
    return { occlusion, propagation: { ...way, direction: it.hasMore ? it.vector() : undefined } };
  }

  /** Where a source's sound bends on its way round, from the listener's end. */
  corners(source: SourceId): Vec3[] {
    const it = this.runtime.read(this.raw.corners(source));
    return it.rest(() => it.vector());
  }

  /** The listener's room, for `setReverb`. */
  reverb(): { decay: Vec3; preDelay: number; wet: number } {
    const it = this.runtime.read(this.raw.reverb());
    return { decay: it.vector(), preDelay: it.number(), wet: it.number() };
  }

  draw(what: "paths" | "probes" = "paths"): Lines {
    return this.#lines.fill(this.runtime, this.raw[`draw_${what}`]());
  }
}
