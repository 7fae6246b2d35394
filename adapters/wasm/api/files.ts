// Levels and scenes from bytes. A bad file throws an error that names it, the place and the cause.

import type { RawFiles } from "../wasm/sinew.js";
import type { BodyId } from "./physics/options.js";
import { World } from "./physics/world.js";
import { wholeRuntime } from "./runtime.js";
import { bytes, type Pose, text, type Vec3 } from "./values.js";

export type FileContents = Uint8Array | ArrayBuffer | string;
/** Files by their paths: the one to load, and those that it names. One that is not at its path is found by its name. */
export type Files = Readonly<Record<string, FileContents>>;

/** Every triangle of a file. It can be given wherever a mesh can. */
export interface Level {
  /** What the vertices are relative to. It is zero, unless the level lies farther out than it is wide. */
  origin: Vec3;
  vertices: Float32Array;
  indices: Uint32Array;
  materials: string[];
  /** Each triangle's index into `materials`, or 65,535. It is empty if that is. */
  triangleMaterials: Uint16Array;
}

export interface LoadedWorld {
  world: World;
  /** Those that have names. */
  bodies: Map<string, BodyId>;
  markers: (Pose & { name: string | null })[];
  /** Marks that look misspelt. */
  warnings: string[];
}

/** @internal */
export function withFiles<Result>(files: Files, load: (raw: RawFiles) => Result): Result {
  const raw = wholeRuntime().glue.RawFiles.create();
  try {
    for (const [name, contents] of Object.entries(files)) {
      raw.add(name, typeof contents === "string" ? new TextEncoder().encode(contents) : bytes(contents));
    }
    return load(raw);
  } finally {
    raw.free();
  }
}

/** Reads the OBJ, glTF or GLB file that is `name` among `files`. */
export function loadLevel(name: string, files: Files): Level {
  return withFiles(files, (raw) => {
    raw.load_level(text(name));
    const view = (length: number) => wholeRuntime().read(length).view();
    return {
      ...(JSON.parse(raw.details()) as Pick<Level, "origin" | "materials">),
      vertices: new Float32Array(view(raw.vertices())),
      indices: new Uint32Array(view(raw.indices())),
      triangleMaterials: new Uint16Array(view(raw.triangle_materials())),
    };
  });
}

/** Makes a world of a JSON scene, or of a level with the bodies and joints that are marked in it. */
export function loadWorld(name: string, files: Files): LoadedWorld {
  return withFiles(files, (raw) => {
    const world = new World(undefined, raw.load_world(text(name)));
    const found = JSON.parse(raw.details()) as Pick<LoadedWorld, "markers" | "warnings"> & {
      bodies: [string, BodyId][];
    };
    return { ...found, world, bodies: new Map(found.bodies) };
  });
}
