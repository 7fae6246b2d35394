// Gives the pointer to the sample first, and to the camera if the sample takes hold of nothing.

import type { Session } from "../session.js";
import type { Stage } from "../view/stage.js";

/** The pixels that a click may slip. */
const SLIP = 5;

export function followPointer(stage: Stage, current: () => Session | undefined): void {
  const { canvas } = stage;
  let press: { x: number; y: number; isHolding: boolean } | undefined;

  const down = (event: PointerEvent): void => {
    if (event.button !== 0 || !event.isPrimary) return;
    stage.aim(event);
    press = { x: event.x, y: event.y, isHolding: current()?.running.press?.() ?? false };
    if (!press.isHolding) return;
    event.stopImmediatePropagation();
    canvas.setPointerCapture(event.pointerId);
    canvas.style.cursor = "grabbing";
  };

  const up = (event: PointerEvent): void => {
    const [session, ended] = [current(), press];
    if (!event.isPrimary) return;
    press = undefined;
    if (!session || !ended) return;
    session.isStale = true;
    if (ended.isHolding) {
      canvas.style.cursor = "";
      session.running.release?.();
    } else if (event.type === "pointerup" && Math.hypot(event.x - ended.x, event.y - ended.y) < SLIP) {
      session.running.click?.();
    }
  };

  canvas.addEventListener("pointerdown", down, { capture: true });
  canvas.addEventListener("pointermove", (event) => stage.aim(event));
  canvas.addEventListener("pointerup", up);
  canvas.addEventListener("pointercancel", up);
}
