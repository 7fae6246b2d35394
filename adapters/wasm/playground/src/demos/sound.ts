// What the samples with sound share: a speaker, and a picture of what comes out of it.

import { type Bank, Speaker, type SpeakerState } from "sinew";
import { sampleSound } from "sinew/samples";

import { at, type Context } from "../demo.js";
import { element } from "../page/dom.js";

const STATES: Record<SpeakerState, string> = { loading: "loading", blocked: "click to hear", playing: "playing" };

export interface Sound {
  speaker: Speaker;
  /** Call it in every frame. */
  frame: (isPlaying: boolean) => void;
  figures: () => Record<string, string>;
}

/** Draws the spectrum of a node, and gives its loudest sample. */
function spectrum({ panel }: Context, node: AudioNode): () => number {
  const analyser = new AnalyserNode(node.context, { fftSize: 2048 });
  const [bins, samples] = [new Uint8Array(1024), new Float32Array(2048)];
  const pen = panel.add(element("canvas", { width: 440, height: 100 })).getContext("2d");
  node.connect(analyser);
  return () => {
    analyser.getByteFrequencyData(bins);
    analyser.getFloatTimeDomainData(samples);
    pen?.clearRect(0, 0, 440, 100);
    for (let bar = 0; pen && bar < 44; bar++) {
      const height = 2 + 0.38 * at(bins, Math.round(1.14 ** bar) + bar);
      pen.fillStyle = "#ff8a4c";
      pen.fillRect(10 * bar, 100 - height, 7, height);
    }
    return samples.reduce((most, it) => Math.max(most, Math.abs(it)), 0);
  };
}

/** Plays a bank of the sample sounds, for headphones. */
export function openSound(context: Context, bank: Bank): Sound {
  const speaker = context.own(new Speaker({ layout: "binaural" }));
  for (const name of ["bell", "engine", "step", "tune"] as const) speaker.loadSound(name, sampleSound(name));
  speaker.setBank(bank);
  const [volume, draw] = [
    context.panel.slider("Volume", { max: 100, value: 70, unit: "%" }),
    spectrum(context, speaker.node),
  ];
  let [state, gain, peak] = ["loading" as SpeakerState, NaN, 0];
  return {
    speaker,
    frame(isPlaying) {
      const wished = isPlaying ? (volume() / 100) ** 2 : 0;
      if (wished !== gain) speaker.setBusVolume("master", (gain = wished), 0.1);
      state = speaker.update();
      speaker.notices();
      peak = draw();
    },
    figures: () => ({
      Sound: STATES[state],
      Peak: peak > 1e-4 ? `${(20 * Math.log10(peak)).toFixed(0)} dB` : "silent",
    }),
  };
}
