// The entry `sinew/samples`: scenes and sounds that need no files. Call `init` from "sinew" first.

import type { RawParty } from "../wasm/sinew.js";
import type { Samples } from "./audio.js";
import { Owned } from "./owned.js";
import type { BodyId } from "./physics/options.js";
import { World } from "./physics/world.js";
import { table, wholeRuntime } from "./runtime.js";
import { type Rows, text, type Vec3, type Vec3Like } from "./values.js";

export interface SampleInfo {
  name: string;
  description: string;
  /** After how many steps it best shows what it is about. */
  ticks: number;
  /** The size of a box on the origin that holds it, if it is laid out to be seen from +Z. */
  stage: Vec3 | null;
}

/** The physics samples that `sinew run` has. */
export const listSamples = (): SampleInfo[] => JSON.parse(wholeRuntime().glue.sample_list()) as SampleInfo[];

export const buildSample = (name: string): World => new World(undefined, wholeRuntime().glue.sample_world(text(name)));

/** Does what the sample's game would, and steps its world by a sixtieth of a second. */
export function stepSample(name: string, world: World): void {
  const { glue } = wholeRuntime();
  if (!(world.raw instanceof glue.RawWorld)) throw new Error("the world is not one that `buildSample` gave");
  glue.sample_step(text(name), world.raw);
}

/** A sound that is made by code. `engine` and `tune` loop. */
export function sampleSound(name: "bell" | "engine" | "step" | "tune"): Samples {
  const { glue } = wholeRuntime();
  return { rate: glue.sample_rate(), samples: glue.sample_sound(text(name)) };
}

/** A server, a player and some bots in a yard, on a simulated network and in simulated time. */
export class Party extends Owned<RawParty> {
  readonly #seen = { server: table(14), client: table(14) };

  constructor({ bots = 2, seed = 1 } = {}) {
    super(wholeRuntime(), wholeRuntime().glue.RawParty.create(bots, seed));
  }

  /** The round trip and each way's jitter in whole milliseconds, and each way's loss from 0 to 1. */
  setNetwork({ roundTrip = 0, jitter = 0, loss = 0 }): void {
    this.raw.set_network(roundTrip, jitter, loss);
  }

  /** Gives every machine a frame. With no velocity for the player, a bot plays. */
  step(velocity?: Vec3Like): void {
    if (velocity) this.raw.walk(this.numbers().vector(velocity).data);
    this.raw.step(velocity !== undefined);
  }

  throwBall(velocity: Vec3Like): void {
    this.raw.throw_ball(this.numbers().vector(velocity).data);
  }

  /** The player's body, once it has joined. */
  get player(): BodyId | undefined {
    return this.raw.player() as BodyId | undefined;
  }

  /** What the server has, or what the player is shown, in the rows of `World.colliders`. */
  colliders(side: "server" | "client"): Rows {
    return this.#seen[side].fill(this.runtime, this.raw[`${side}_colliders`]());
  }

  /** The player's. `lead` is how many ticks it predicts, and the others are totals. */
  stats(): { lead: number; corrections: number; replayedTicks: number; stateBytes: number } {
    const it = this.runtime.read(this.raw.stats());
    return { lead: it.number(), corrections: it.number(), replayedTicks: it.number(), stateBytes: it.number() };
  }

  /** The server's. */
  hash(): string {
    return this.raw.hash();
  }
}
