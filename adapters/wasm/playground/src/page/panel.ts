// The panel of a sample's figures and controls.

import { element, find } from "./dom.js";

interface Range {
  min?: number;
  max: number;
  step?: number;
  value: number;
  unit?: string;
}

export class Panel {
  readonly #controls = find("controls");
  #hasChanged = false;

  constructor() {
    for (const name of ["input", "click"]) this.#controls.addEventListener(name, () => (this.#hasChanged = true));
  }

  /** Whether a control was used since the last call. */
  takeChange(): boolean {
    const hasChanged = this.#hasChanged;
    this.#hasChanged = false;
    return hasChanged;
  }

  add<Added extends HTMLElement>(added: Added): Added {
    return this.#controls.appendChild(added);
  }

  toggle(label: string, checked = false): HTMLInputElement {
    const box = element("input", { type: "checkbox", checked });
    this.add(element("label", {}, box, label));
    return box;
  }

  /** Gives what reads it. */
  slider(label: string, { min = 0, max, step = 1, value, unit = "" }: Range): () => number {
    const input = element("input", { type: "range", min: String(min), max: String(max), step: String(step) });
    const output = element("output", {}, String(value) + unit);
    input.valueAsNumber = value;
    input.ariaLabel = label;
    input.oninput = () => (output.textContent = input.value + unit);
    this.add(element("label", {}, label, output, input));
    return () => input.valueAsNumber;
  }

  button(label: string, onclick: () => void): HTMLButtonElement {
    return this.add(element("button", { onclick }, label));
  }

  field(label: string, value: string): HTMLInputElement {
    const input = element("input", { type: "text", value, spellcheck: false });
    this.add(element("label", {}, label, input));
    return input;
  }

  choice(label: string, options: string[]): HTMLSelectElement {
    const select = element("select", {}, ...options.map((it) => element("option", {}, it)));
    this.add(element("label", {}, label, select));
    return select;
  }

  showFigures(figures: Record<string, string | number>): void {
    const list = find("figures");
    const cells = Object.entries(figures).flatMap(([name, it]) => [name, it.toLocaleString("en")]);
    while (list.childElementCount > cells.length) list.lastChild?.remove();
    // Only what has changed is written, so that a hash can be selected and copied.
    cells.forEach((text, index) => {
      const cell = list.children[index] ?? list.appendChild(element(index % 2 === 0 ? "dt" : "dd"));
      if (cell.textContent !== text) cell.textContent = text;
    });
  }

  clear(): void {
    this.#controls.replaceChildren();
    this.showFigures({});
  }
}
