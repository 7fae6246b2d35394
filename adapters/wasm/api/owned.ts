// What the classes share: memory to free, and for most of them, rewinding.

import type { Numbers, Runtime } from "./runtime.js";
import type { SnapshotId } from "./values.js";

/** An object that owns memory in the module. Nothing that it hands out needs freeing. */
export abstract class Owned<Raw extends { free(): void }> {
  #raw: Raw | undefined;
  /** @internal */
  protected readonly runtime: Runtime;

  /** @internal */
  constructor(runtime: Runtime, raw: Raw) {
    this.runtime = runtime;
    this.#raw = raw;
  }

  /** @internal */
  get raw(): Raw {
    if (!this.#raw) throw new Error("this object has been freed");
    return this.#raw;
  }

  /** @internal */
  protected get isFreed(): boolean {
    return this.#raw === undefined;
  }

  /** @internal */
  protected numbers(): Numbers {
    return this.runtime.numbers();
  }

  /** Frees it, with its snapshots and all else in it. Any later call but this one throws. */
  free(): void {
    if (this.#raw) this.raw.free();
    this.#raw = undefined;
  }
}

interface RawRewinding {
  free(): void;
  snapshot(into?: number): number;
  restore(snapshot: number): void;
  drop_snapshot(snapshot: number): void;
  hash(): string;
}

/** An object that steps to the same bits on every target, and can go back. */
export abstract class Rewinding<Raw extends RawRewinding> extends Owned<Raw> {
  /** Keeps its whole state. Given an earlier snapshot, it overwrites that, which allocates nothing. */
  snapshot(into?: SnapshotId): SnapshotId {
    return this.raw.snapshot(into) as SnapshotId;
  }

  /** Goes back or forward to a snapshot, which is kept. What was added or removed since is undone. */
  restore(snapshot: SnapshotId): void {
    this.raw.restore(snapshot);
  }

  dropSnapshot(snapshot: SnapshotId): void {
    this.raw.drop_snapshot(snapshot);
  }

  /** Sixteen hex digits. The same calls give the same ones in any browser, in Node and natively. */
  hash(): string {
    return this.raw.hash();
  }
}
