// The bar that pauses, steps and scrubs time.

import type { Session } from "../session.js";
import { find } from "./dom.js";
import { isTyping } from "./keys.js";

export class Transport {
  readonly #play = find("play") as HTMLButtonElement;
  readonly #step = find("step") as HTMLButtonElement;
  readonly #time = find("time") as HTMLInputElement;
  readonly #tick = find("tick");

  constructor(
    private readonly current: () => Session | undefined,
    restart: () => void,
  ) {
    this.#play.onclick = () => {
      const session = current();
      if (session?.isPlaying) session.pause();
      else if (session) session.isPlaying = true;
    };
    this.#step.onclick = () => {
      current()?.pause();
      current()?.step();
    };
    find("restart").onclick = restart;
    this.#time.onpointerdown = () => current()?.pause();
    this.#time.oninput = () => current()?.seek(this.#time.valueAsNumber);

    const shortcuts: Record<string, HTMLElement> = { KeyP: this.#play, Period: this.#step, KeyR: find("restart") };
    addEventListener("keydown", (event) => {
      if (!isTyping(event)) shortcuts[event.code]?.click();
    });
  }

  show(): void {
    const session = this.current();
    if (!session) return;
    const { timeline, isPlaying, running } = session;
    const write = (it: HTMLElement, text: string): void => {
      if (it.textContent !== text) it.textContent = text;
    };
    write(this.#play, isPlaying ? "Pause" : "Play");
    write(this.#tick, running.isLive ? "live" : `tick ${String(timeline.tick)}`);
    this.#play.disabled = this.#step.disabled = running.isLive ?? false;
    this.#time.disabled = timeline.length === 0;
    this.#time.max = String(Math.max(timeline.length - 1, 0));
    this.#time.valueAsNumber = timeline.position;
  }
}
