// Compiles Rust to wasm with SIMD, and binds it to JavaScript.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

const TARGET = "wasm32-unknown-unknown";

/**
 * Builds in release, and gives the folder of what was built.
 * @param {string[]} what Cargo's arguments that choose it.
 */
export function compile(what) {
  const libraries = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  if (!existsSync(libraries.trim())) execFileSync("rustup", ["target", "add", TARGET], { stdio: "inherit" });
  // Cargo takes flags from only one place, and `RUSTFLAGS` comes first.
  const name = process.env.RUSTFLAGS === undefined ? "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS" : "RUSTFLAGS";
  const env = { ...process.env, [name]: `${process.env[name] ?? ""} -C target-feature=+simd128`.trim() };
  execFileSync("cargo", ["build", "--locked", "--release", "--target", TARGET, ...what], { env, stdio: "inherit" });
  const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version", "1"], { encoding: "utf8" });
  return `${JSON.parse(metadata).target_directory}/${TARGET}/release`;
}

/**
 * Writes a module and its glue into a folder.
 * @param {string} module
 * @param {string} folder
 * @param {string} name
 */
export function bind(module, folder, name) {
  // The tool takes longer to optimise than to run.
  const quick = ["--config", "profile.dev.opt-level=0", "--config", "profile.dev.debug-assertions=false"];
  const tool = ["run", "--locked", "--quiet", "--package", "sinew-bindgen", ...quick];
  execFileSync("cargo", [...tool, "--", module, folder, name], { stdio: "inherit" });
}
