// A short round trip through many stops. docs/planning.md has the method.

import type { RawTour } from "../wasm/sinew.js";
import { Rewinding } from "./owned.js";
import { table, wholeRuntime } from "./runtime.js";
import type { Rows } from "./values.js";

/** A search that can be spread over frames. It has a whole tour at all times. */
export class Tour extends Rewinding<RawTour> {
  readonly #order = table(1);

  /** Takes three numbers for each stop. */
  constructor(stops: ArrayLike<number>, { seed = 0 } = {}) {
    super(wholeRuntime(), wholeRuntime().glue.RawTour.create(Float64Array.from(stops), seed));
  }

  /** Searches for so many steps, and says whether it has finished. */
  run(steps: number): boolean {
    return this.raw.run(steps);
  }

  get length(): number {
    return this.raw.length();
  }

  /** A row for each stop, with its index, in the order of the shortest tour so far. */
  order(): Rows {
    return this.#order.fill(this.runtime, this.raw.order());
  }
}
