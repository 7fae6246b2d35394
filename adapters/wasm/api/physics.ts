// The entry `sinew/physics`: rigid bodies alone, in a smaller module.

import * as glue from "../wasm/sinew_physics.js";
import { loaded, once, open, Runtime, type WasmSource } from "./runtime.js";

export * from "./physics/exports.js";

/** Loads the module: from beside this file, unless `source` says otherwise. Wait for it once, before all else. */
export const init: (source?: WasmSource) => Promise<void> = once(async (source) => {
  const module_or_path = await open(source ?? new URL("../wasm/sinew_physics_bg.wasm", import.meta.url));
  loaded.physics = new Runtime(glue, (await glue.default({ module_or_path })).memory);
});
