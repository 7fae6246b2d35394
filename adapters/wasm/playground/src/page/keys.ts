// The keys that are held, by their places on the keyboard.

/** Whether a key is meant for a field of the page. */
export const isTyping = ({ target, ctrlKey, metaKey }: KeyboardEvent): boolean =>
  ctrlKey || metaKey || (target instanceof HTMLInputElement && target.type === "text");

export class Keys {
  readonly #held = new Set<string>();
  readonly #actions = new Map<string, () => void>();

  constructor() {
    addEventListener("keydown", (event) => {
      if (isTyping(event)) return;
      // It would press whichever button was last clicked.
      if (event.code === "Space" && !document.activeElement?.matches(":focus-visible")) event.preventDefault();
      this.#held.add(event.code);
      if (!event.repeat) this.#actions.get(event.code)?.();
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    addEventListener("pointerup", () => {
      if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
    });
  }

  isHeld(...codes: string[]): boolean {
    return codes.some((it) => this.#held.has(it));
  }

  /** From -1 to 1. */
  get forward(): number {
    return Number(this.isHeld("KeyW", "ArrowUp")) - Number(this.isHeld("KeyS", "ArrowDown"));
  }

  get right(): number {
    return Number(this.isHeld("KeyD", "ArrowRight")) - Number(this.isHeld("KeyA", "ArrowLeft"));
  }

  /** Holds until the sample ends. */
  on(code: string, action: () => void): void {
    this.#actions.set(code, action);
  }

  clear(): void {
    this.#actions.clear();
  }
}
