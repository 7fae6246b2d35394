// Rays against a mesh that needs no world.

import type { RawTree } from "../wasm/sinew.js";
import { Owned } from "./owned.js";
import { lines, table, wholeRuntime } from "./runtime.js";
import { floats, indices, type Lines, type Mesh, type Rows, type Vec3, type Vec3Like } from "./values.js";

export interface MeshHit {
  triangle: number;
  distance: number;
  position: Vec3;
  /** The triangle's own, whichever side was hit. */
  normal: Vec3;
}

/** An eight-wide tree over a mesh's triangles. Distances are in lengths of a ray's direction. */
export class MeshTree extends Owned<RawTree> {
  readonly #hits = table(2);
  readonly #lines = lines();

  constructor(mesh: Mesh) {
    super(wholeRuntime(), wholeRuntime().glue.RawTree.create(floats(mesh.vertices), indices(mesh.indices)));
  }

  castRay(origin: Vec3Like, direction: Vec3Like, maxDistance = Infinity): MeshHit | undefined {
    return this.#hit(this.raw.cast_ray(this.numbers().vector(origin).vector(direction).number(maxDistance).data));
  }

  /** Whether a ray hits anything, which is quicker to know than what it hits first. */
  isBlocked(origin: Vec3Like, direction: Vec3Like, maxDistance = Infinity): boolean {
    return this.raw.is_blocked(this.numbers().vector(origin).vector(direction).number(maxDistance).data);
  }

  /**
   * Takes six numbers for each ray: its origin and its direction. Gives a row for each: the triangle and
   * the distance, or -1 and `Infinity`.
   */
  castRays(rays: ArrayLike<number>, maxDistance = Infinity): Rows {
    return this.#hits.fill(this.runtime, this.raw.cast_rays(floats(rays), maxDistance));
  }

  nearestPoint(point: Vec3Like, maxDistance = Infinity): MeshHit | undefined {
    return this.#hit(this.raw.nearest_point(this.numbers().vector(point).number(maxDistance).data));
  }

  /** Its boxes. */
  draw(): Lines {
    return this.#lines.fill(this.runtime, this.raw.draw());
  }

  #hit(length: number): MeshHit | undefined {
    const it = this.runtime.read(length);
    return it.hasMore
      ? { triangle: it.number(), distance: it.number(), position: it.vector(), normal: it.vector() }
      : undefined;
  }
}
