// The entry `sinew`: every part.

import * as glue from "../wasm/sinew.js";
import { loaded, once, open, Runtime, type WasmSource } from "./runtime.js";

export * from "./acoustics.js";
export * from "./audio.js";
export * from "./behavior.js";
export * from "./files.js";
export * from "./fluids.js";
export * from "./game.js";
export * from "./navigation.js";
export * from "./physics/exports.js";
export * from "./planning.js";
export * from "./rays.js";

/** Loads the module: from beside this file, unless `source` says otherwise. Wait for it once, before all else. */
export const init: (source?: WasmSource) => Promise<void> = once(async (source) => {
  const module_or_path = await open(source ?? new URL("../wasm/sinew_bg.wasm", import.meta.url));
  loaded.whole = new Runtime(glue, (await glue.default({ module_or_path })).memory);
});
