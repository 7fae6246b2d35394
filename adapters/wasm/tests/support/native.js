// The native `sinew` command. `.ci/web` builds it, and SINEW names another.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

const TARGET = resolve(import.meta.dirname, "../../../..", process.env.CARGO_TARGET_DIR ?? "target");
export const SINEW = process.env.SINEW ?? `${TARGET}/debug/sinew`;

export function nativeHash(sample, ticks) {
  const output = execFileSync(SINEW, ["run", sample, "--ticks", String(ticks), "--json"], { maxBuffer: 1 << 26 });
  return JSON.parse(output).hash;
}
