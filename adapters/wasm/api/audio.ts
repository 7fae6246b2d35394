// The mixer: in an audio worklet, or rendered by you.

import type { RawAudio } from "../wasm/sinew.js";
import { Owned } from "./owned.js";
import { wholeRuntime } from "./runtime.js";
import {
  encode,
  encodeVerbatim,
  floats,
  type Id,
  type QuatLike,
  text,
  UNTURNED,
  type Vec3Like,
  ZERO,
} from "./values.js";

export type VoiceId = Id<"voice">;

export interface AudioSettings {
  /** 48,000 by default. */
  rate?: number;
  /** `stereo` by default. `binaural` is for headphones. */
  layout?: "stereo" | "binaural" | "5.1" | "7.1";
  voices?: number;
  /** How many of the voices are rendered. */
  realVoices?: number;
  seed?: number;
}

type Entry<Keys> = { name: string } & Keys & Record<string, unknown>;

/** A bank in the JSON form of docs/audio.md, whose keys are in snake case. */
export interface Bank {
  events?: readonly Entry<{ clip: Record<string, unknown>; bus?: string; looping?: boolean; gain?: number }>[];
  buses?: readonly Entry<{ parent?: string; gain?: number; effects?: readonly Record<string, unknown>[] }>[];
  parameters?: readonly { name: string; default?: number }[];
  ducks?: readonly Record<string, unknown>[];
  snapshots?: readonly Entry<{ buses?: readonly Record<string, unknown>[] }>[];
}

/** Samples, interleaved if there are two channels. */
export interface Samples {
  rate: number;
  channels?: 1 | 2;
  samples: ArrayLike<number>;
}

/** What the level does to a voice on its way. `Acoustics.heard` gives one. */
export interface Propagation {
  /** Gains below 500 Hz, up to 4 kHz, and above. */
  bands?: Vec3Like;
  delay?: number;
  direction?: Vec3Like | undefined;
  distance?: number;
  send?: number;
}

/** `Acoustics.reverb` gives one. */
export interface Reverb {
  /** The seconds in which each of three bands falls by 60 dB. */
  decay?: Vec3Like;
  preDelay?: number;
  wet?: number;
  dry?: number;
}

export interface PlayOptions {
  volume?: number;
  pitch?: number;
  pan?: number;
  /** With one, the voice is 3D. */
  position?: Vec3Like;
  velocity?: Vec3Like;
  propagation?: Propagation;
  /** In seconds, as every fade is. */
  fadeIn?: number;
  /** The seconds into the event at which it starts. */
  offset?: number;
  /** The frame of the output on which it starts. */
  frame?: number;
}

export type Notice =
  | { type: "ended"; voice: VoiceId; ending: "finished" | "stopped" | "stolen" | "refused" }
  | { type: "missingSound"; sound: string };

function interleave(buffer: AudioBuffer): Samples {
  const channels = buffer.numberOfChannels;
  if (channels !== 1 && channels !== 2) throw new Error(`a sound has 1 or 2 channels, not ${String(channels)}`);
  const samples = new Float32Array(buffer.length * channels);
  for (let channel = 0; channel < channels; channel++) {
    buffer.getChannelData(channel).forEach((sample, frame) => (samples[frame * channels + channel] = sample));
  }
  return { rate: buffer.sampleRate, channels, samples };
}

/** What a `Speaker` and a `Mixer` have in common. A call on a voice that has ended throws: ask `isAlive`. */
export abstract class AudioController extends Owned<RawAudio> {
  /** Takes samples, or what the browser's `decodeAudioData` gave. */
  loadSound(name: string, sound: Samples | AudioBuffer): void {
    const { samples, rate, channels = 1 } = "getChannelData" in sound ? interleave(sound) : sound;
    this.raw.load_sound(text(name), floats(samples), rate, channels);
  }

  unloadSound(name: string): void {
    this.raw.unload_sound(text(name));
  }

  /** It may be called while sound plays. Voices go on, as the event of the same name now has it. */
  setBank(bank: Bank): void {
    this.raw.set_bank(encodeVerbatim(bank));
  }

  play(event: string, options: PlayOptions = {}): VoiceId {
    return this.raw.play(text(event), encode(options)) as VoiceId;
  }

  isAlive(voice: VoiceId): boolean {
    return this.raw.is_alive(voice);
  }

  stop(voice: VoiceId, fade = 0): void {
    this.raw.stop(voice, fade);
  }

  stopAll(fade = 0): void {
    this.raw.stop_all(fade);
  }

  pause(voice: VoiceId, fade = 0): void {
    this.raw.pause(voice, fade);
  }

  resume(voice: VoiceId, fade = 0): void {
    this.raw.resume(voice, fade);
  }

  setVolume(voice: VoiceId, volume: number, fade = 0): void {
    this.raw.set_volume(voice, volume, fade);
  }

  setPitch(voice: VoiceId, pitch: number, fade = 0): void {
    this.raw.set_pitch(voice, pitch, fade);
  }

  setPosition(voice: VoiceId, position: Vec3Like, velocity: Vec3Like = ZERO): void {
    this.raw.set_place(voice, this.numbers().vector(position).vector(velocity).data);
  }

  setPropagation(voice: VoiceId, propagation: Propagation): void {
    this.raw.set_propagation(voice, encode(propagation));
  }

  /** Unturned, the listener faces -Z, as a three.js camera does. */
  setListener(position: Vec3Like, rotation: QuatLike = UNTURNED, velocity: Vec3Like = ZERO): void {
    this.raw.set_listener(this.numbers().vector(position).rotation(rotation).vector(velocity).data);
  }

  /** For all voices, or for one. */
  setParameter(name: string, value: number, fade = 0, voice?: VoiceId): void {
    this.raw.set_parameter(text(name), value, fade, voice);
  }

  setBusVolume(bus: string, volume: number, fade = 0): void {
    this.raw.set_bus_volume(text(bus), volume, fade);
  }

  /** Blends in one of the bank's snapshots, from 0 to 1. */
  setSnapshot(name: string, weight: number, fade = 0): void {
    this.raw.set_snapshot(text(name), weight, fade);
  }

  /** Makes one of a bus's effects this reverb. One that was a reverb keeps its tail. */
  setReverb(bus: string, reverb: Reverb, index = 0): void {
    this.raw.set_reverb(text(bus), index, encode(reverb));
  }

  /** How many frames have been mixed. */
  get frame(): number {
    return this.raw.frame();
  }

  /** What has happened since the last call. */
  notices(): Notice[] {
    const notices = [];
    for (let json; (json = this.raw.next_notice()) !== undefined;) notices.push(JSON.parse(json) as Notice);
    return notices;
  }
}

/** It is `blocked` until the player clicks or presses a key. The mix goes on unheard meanwhile. */
export type SpeakerState = "loading" | "blocked" | "playing";
const STATES = ["loading", "blocked", "playing"] as const;

/** A mixer that plays in an audio worklet. The page needs HTTPS or localhost, and no special headers. */
export class Speaker extends AudioController {
  constructor(settings: AudioSettings = {}) {
    super(wholeRuntime(), wholeRuntime().glue.RawAudio.open(encode(settings)));
  }

  /** Sends all calls since the last update, to take effect together. Call it in each frame. It throws if the worklet has failed. */
  update(): SpeakerState {
    return STATES[this.raw.update()] ?? "loading";
  }

  /** What the mix comes out of. It is connected to its context's destination. */
  get node(): AudioNode {
    return this.raw.node() as AudioNode;
  }
}

/** A mixer that you take samples from, in Node or in a worklet of your own. */
export class Mixer extends AudioController {
  constructor(settings: AudioSettings = {}) {
    super(wholeRuntime(), wholeRuntime().glue.RawAudio.create(encode(settings)));
  }

  /** Overwrites `output` with the next frames, interleaved. */
  render(output: Float32Array): Float32Array {
    if (!(output instanceof Float32Array)) throw new TypeError("the output must be a Float32Array");
    this.raw.render(output);
    return output;
  }
}
