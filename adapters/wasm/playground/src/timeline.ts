// The last seconds of a sample, as a ring of snapshots.

import type { SnapshotId } from "sinew";

import type { Rewindable } from "./demo.js";

const STEPS_KEPT = 600;

interface Moment {
  tick: number;
  snapshots: SnapshotId[];
}

export class Timeline {
  tick = 0;
  /** The moment that the parts are at, or have last passed. */
  position = -1;
  readonly #moments: Moment[] = [];
  /** Those that were rewound past. Their snapshots are filled again. */
  readonly #spare: Moment[] = [];

  constructor(
    private readonly parts: Rewindable[],
    private readonly stepsPerSnapshot: number,
  ) {
    this.#keep();
  }

  get length(): number {
    return this.#moments.length;
  }

  /** Notes that a step was taken. After a rewind, that forgets the old future. */
  advance(): void {
    while (this.length > this.position + 1) this.#spare.push(...this.#moments.splice(-1));
    if (++this.tick % this.stepsPerSnapshot === 0) this.#keep();
  }

  seek(position: number): void {
    const moment = this.#moments[position];
    if (!moment) return;
    moment.snapshots.forEach((snapshot, index) => this.parts[index]?.restore(snapshot));
    [this.tick, this.position] = [moment.tick, position];
  }

  #keep(): void {
    if (this.parts.length === 0) return;
    const old = this.length * this.stepsPerSnapshot > STEPS_KEPT ? this.#moments.shift() : this.#spare.pop();
    const snapshots = this.parts.map((part, index) => part.snapshot(old?.snapshots[index]));
    this.position = this.#moments.push({ tick: this.tick, snapshots }) - 1;
  }
}
