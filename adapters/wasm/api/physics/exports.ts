// What both entries of the package export.

export type { WasmSource } from "../runtime.js";
export type {
  Id,
  Lines,
  Mesh,
  PlacedMesh,
  Placement,
  Pose,
  Quat,
  QuatLike,
  Rows,
  SnapshotId,
  Vec3,
  Vec3Like,
} from "../values.js";
export type * from "./options.js";
export * from "./results.js";
export { World } from "./world.js";
