// One run of a sample: its clock, its history and what it owns.

import { type Context, type Demo, type Running, STEP } from "./demo.js";
import { Timeline } from "./timeline.js";

/** The most milliseconds of a frame that go to catching up. A heavy sample slows down, and the page does not. */
const BUDGET = 10;

export class Session {
  readonly running: Running;
  readonly timeline: Timeline;
  isPlaying = true;
  /** Whether the state has changed since it was drawn. */
  isStale = true;
  /** In milliseconds, smoothed. */
  stepTime: number | undefined;
  /** The tick to hurry to and pause at. */
  goal: number | undefined;
  readonly #owned: { free(): void }[] = [];
  #owed = 0;

  constructor(demo: Demo, context: Omit<Context, "own">) {
    const own: Context["own"] = (it) => (this.#owned.push(it), it);
    try {
      this.running = demo.start({ ...context, own });
    } catch (error) {
      this.free();
      throw error;
    }
    this.timeline = new Timeline(this.running.parts ?? [], this.running.stepsPerSnapshot ?? 1);
  }

  /** Takes the steps that so many seconds call for. */
  advance(seconds: number): void {
    const start = performance.now();
    if (this.running.isLive) {
      this.step();
    } else if (this.goal !== undefined) {
      while (this.timeline.tick < this.goal && performance.now() - start < 10 * BUDGET) this.step();
      if (this.timeline.tick >= this.goal) this.pause();
    } else if (this.isPlaying) {
      // Half a step of slack, so that a 60 Hz screen gets one step in every frame.
      for (this.#owed += seconds; this.#owed > STEP / 2; this.#owed -= STEP) {
        if (performance.now() - start < BUDGET) this.step();
      }
    }
    this.running.frame?.(this.isPlaying);
  }

  step(): void {
    const start = performance.now();
    this.running.step();
    const time = performance.now() - start;
    this.stepTime = 0.9 * (this.stepTime ?? time) + 0.1 * time;
    this.timeline.advance();
    this.isStale = true;
  }

  pause(): void {
    [this.isPlaying, this.goal] = [false, undefined];
  }

  seek(position: number): void {
    this.pause();
    this.timeline.seek(position);
    this.isStale = true;
  }

  free(): void {
    for (const it of this.#owned.splice(0)) it.free();
  }
}
