// What a sample is, and what the page lends it while it runs.

import type { SnapshotId } from "sinew";

import type { Keys } from "./page/keys.js";
import type { Panel } from "./page/panel.js";
import type { Stage } from "./view/stage.js";

/** The seconds in a step. */
export const STEP = 1 / 60;

/** One of Sinew's objects, all of whose state a snapshot holds. */
export interface Rewindable {
  snapshot(into?: SnapshotId): SnapshotId;
  restore(snapshot: SnapshotId): void;
  hash(): string;
}

export interface Context {
  stage: Stage;
  panel: Panel;
  keys: Keys;
  /** The parameters in the page's address. */
  parameters: URLSearchParams;
  /** Frees something when the sample ends. */
  own: <Owned extends { free(): void }>(it: Owned) => Owned;
  /** Shows a message, as text. With none, it takes the last one away. */
  tell: (message?: unknown) => void;
}

/** What the pointer does in a sample. `stage.pointer` is its ray. */
export interface Pointing {
  /** Gives whether it has taken hold of something. The camera then stays still until `release`. */
  press?(): boolean;
  release?(): void;
  /** A press and a release in one place. */
  click?(): void;
}

/** A sample as it runs. */
export interface Running extends Pointing {
  /** All of its state. The time slider rewinds these, and the first gives the hash that is shown. */
  parts?: Rewindable[];
  /** How many steps lie between snapshots: more where they are large. */
  stepsPerSnapshot?: number;
  /** It keeps its own time, so it is stepped once in each frame and cannot be paused. */
  isLive?: boolean;
  help?: string;
  step(): void;
  /** Makes the stage show the state. */
  draw(): void;
  /** Called in every frame, even while it is paused. */
  frame?(isPlaying: boolean): void;
  figures?(): Record<string, string | number>;
}

export interface Demo {
  /** In the page's address. */
  name: string;
  part: string;
  about: string;
  start(context: Context): Running;
}

/** Numbers from 0 to 1 that are the same for a seed everywhere, so that a sample's hash is too. */
export function seeded(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** An element that is known to be there. */
export const at = (data: ArrayLike<number>, index: number): number => data[index] ?? 0;
