// Builds the package: both modules into `wasm/`, and the API into `dist/`.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";

import { bind, compile } from "./rust.js";

process.chdir(`${import.meta.dirname}/..`);
for (const folder of ["wasm", "dist"]) rmSync(folder, { recursive: true, force: true });

// Together, so that the parts are compiled once.
const built = compile(["--package", "sinew-wasm", "--package", "sinew-wasm-physics"]);
for (const [module, name] of /** @type {const} */ ([
  ["sinew_wasm", "sinew"],
  ["sinew_wasm_physics", "sinew_physics"],
])) {
  bind(`${built}/${module}.wasm`, "wasm", name);
  // Users' compilers would need the `esnext.disposable` library for these.
  const types = `wasm/${name}.d.ts`;
  writeFileSync(types, readFileSync(types, "utf8").replaceAll(/^.*Symbol\.dispose.*\n/gm, ""));
}

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "api"], { stdio: "inherit" });
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, `dist/${licence}`);
