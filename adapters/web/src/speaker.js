// Runs a second instance of the game's module in an audio worklet, and carries bytes to and from it.

/**
 * @typedef {object} Exports What `worklet.rs` gives.
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} sinew_worklet_tray
 * @property {() => number} sinew_worklet_take
 * @property {(samples: number) => number} sinew_worklet_render
 * @property {() => number} sinew_worklet_reports
 *
 * @typedef {{ module: WebAssembly.Module, channels: number }} Start
 * @typedef {Uint8Array | number | { credit: number } | null} Message
 *   Bytes, frames to render unheard, leave to send so many more reports, or the end.
 */

/**
 * The worklet's whole script. It is sent as text, so it can use nothing else of this file.
 * @param {new () => { port: MessagePort }} Processor
 * @param {(name: string, kind: unknown) => void} register
 */
function script(Processor, register) {
  const [QUANTUM, QUANTA_A_REPORT] = [128, 4];

  /** @param {MessagePort} port @param {Start} start */
  function run(port, { module, channels }) {
    // The mixer calls none of the module's imports.
    const refuse = () => {
      throw new Error("the mixer stopped");
    };
    /** @type {Record<string, Record<string, () => never>>} */
    const imports = {};
    for (const it of WebAssembly.Module.imports(module)) (imports[it.module] ??= {})[it.name] = refuse;
    const wasm = /** @type {Exports} */ (new WebAssembly.Instance(module, imports).exports);
    const tray = (/** @type {number} */ length) => {
      const address = wasm.sinew_worklet_tray(length) >>> 0;
      return new Uint8Array(wasm.memory.buffer, address, length);
    };
    let [isAlive, quanta, credit, heap] = [true, 0, 0, new Float32Array(0)];
    // A hidden page takes no reports. They then wait in the mixer, where they are bounded.
    const report = () => {
      const length = credit > 0 ? wasm.sinew_worklet_reports() : 0;
      if (length === 0) return;
      credit--;
      port.postMessage(tray(length).slice());
    };

    port.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
      if (data === null) {
        isAlive = false;
      } else if (typeof data === "number") {
        for (let left = data; left > 0; left -= QUANTUM) wasm.sinew_worklet_render(Math.min(left, QUANTUM) * channels);
        report();
      } else if ("credit" in data) {
        credit += data.credit;
      } else {
        tray(data.length).set(data);
        const length = wasm.sinew_worklet_take();
        if (length > 0) port.postMessage({ error: tray(length).slice() });
      }
    };

    return (/** @type {Float32Array[]} */ planes) => {
      const frames = planes[0]?.length ?? 0;
      const first = wasm.sinew_worklet_render(frames * channels) >>> 2;
      if (heap.buffer !== wasm.memory.buffer) heap = new Float32Array(wasm.memory.buffer);
      for (let channel = 0; channel < channels; channel++) {
        const plane = planes[channel] ?? [];
        for (let frame = 0; frame < frames; frame++) plane[frame] = heap[first + frame * channels + channel] ?? 0;
      }
      if (++quanta % QUANTA_A_REPORT === 0) report();
      return isAlive;
    };
  }

  register(
    "sinew",
    class extends Processor {
      /** @param {{ processorOptions: Start }} options */
      constructor(options) {
        super();
        this.fill = run(this.port, options.processorOptions);
      }

      /** @param {unknown} _ @param {Float32Array[][]} outputs */
      process(_, outputs) {
        return this.fill(outputs[0] ?? []);
      }
    },
  );
}

/** A browser lets sound start in the handler of one of these. */
const GESTURES = ["pointerup", "keydown", "touchend"];
/** The most batches of reports that wait for the page. */
const CREDIT = 32;

export class Speaker {
  /** @type {string | undefined} */
  failure;
  /** @type {AudioWorkletNode | undefined} */
  #worklet;
  /** What waits for the worklet to load. @type {Uint8Array[]} */
  #unsent = [];
  /** @type {Uint8Array[]} */
  #reports = [];
  #taken = 0;
  #lastUpdate = performance.now();
  #listening = new AbortController();
  #context;

  /** @param {WebAssembly.Module} module @param {number} rate @param {number} channels */
  constructor(module, rate, channels) {
    if (typeof AudioWorkletNode === "undefined") {
      throw new Error("there is no AudioWorklet here: it needs a browser, and HTTPS or localhost");
    }
    const context = (this.#context = new AudioContext({ sampleRate: rate }));
    context.destination.channelCount = Math.max(2, Math.min(channels, context.destination.maxChannelCount));
    this.node = new GainNode(context);
    this.node.connect(context.destination);
    const wake = () => void context.resume().catch(() => undefined);
    for (const name of GESTURES) addEventListener(name, wake, { capture: true, signal: this.#listening.signal });
    this.#load({ module, channels }).catch((error) => (this.failure = String(error)));
  }

  /** @param {Start} start */
  async #load(start) {
    const text = `(${script.toString()})(AudioWorkletProcessor, registerProcessor)`;
    const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    await this.#context.audioWorklet.addModule(url).finally(() => URL.revokeObjectURL(url));
    if (this.#listening.signal.aborted) return;
    const options = { numberOfInputs: 0, outputChannelCount: [start.channels], processorOptions: start };
    const worklet = new AudioWorkletNode(this.#context, "sinew", options);
    worklet.onprocessorerror = () => (this.failure = "the audio worklet stopped");
    worklet.port.onmessage = (/** @type {MessageEvent<Uint8Array | { error: Uint8Array }>} */ { data }) => {
      if ("error" in data) this.failure = new TextDecoder().decode(data.error);
      else this.#reports.push(data);
    };
    this.#worklet = worklet;
    worklet.port.postMessage({ credit: CREDIT });
    for (const bytes of this.#unsent.splice(0)) this.send(bytes);
    worklet.connect(this.node);
  }

  /** @param {Uint8Array} bytes */
  send(bytes) {
    if (this.#worklet) this.#worklet.port.postMessage(bytes, [bytes.buffer]);
    else if (this.failure === undefined) this.#unsent.push(bytes);
  }

  receive() {
    const batch = this.#reports.shift();
    if (batch && ++this.#taken % (CREDIT / 4) === 0) this.#worklet?.port.postMessage({ credit: CREDIT / 4 });
    return batch;
  }

  /** While the browser holds sound back, the mix goes on unheard, so that nothing piles up. */
  keepTime() {
    const [before, now] = [this.#lastUpdate, (this.#lastUpdate = performance.now())];
    if (this.#context.state === "running") return;
    this.#worklet?.port.postMessage(Math.round(Math.min((now - before) / 1000, 1) * this.#context.sampleRate));
  }

  get isLoaded() {
    return this.#worklet !== undefined;
  }

  get isRunning() {
    return this.#context.state === "running";
  }

  get latency() {
    return this.#context.baseLatency + (this.#context.outputLatency || 0);
  }

  close() {
    this.#listening.abort();
    this.#worklet?.port.postMessage(null);
    this.#context.close().catch(() => undefined);
  }
}
