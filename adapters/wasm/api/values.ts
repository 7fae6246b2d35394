// The plain values that every part takes and gives, and how they are checked on the way in.

/** Three numbers: an array, a typed array, or anything with `x`, `y` and `z`, such as a three.js vector. */
export type Vec3Like = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
/** A quaternion as `[x, y, z, w]`, or anything with those keys. */
export type QuatLike =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };
export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

/** A number that names something in one object. Once that is removed, using it throws. */
export type Id<Kind extends string> = number & { readonly __id: Kind };
export type SnapshotId = Id<"snapshot">;

/** Where something is put. It is at the origin and unturned, unless these say otherwise. */
export interface Placement {
  position?: Vec3Like;
  rotation?: QuatLike;
}

export interface Pose {
  position: Vec3;
  rotation: Quat;
}

/** Triangles, anticlockwise from outside. */
export interface Mesh {
  /** Three numbers for each vertex. */
  vertices: ArrayLike<number>;
  /** Three for each triangle. */
  indices: ArrayLike<number>;
}

/** A mesh whose vertices are relative to `origin`, so that they stay exact far from zero. */
export interface PlacedMesh extends Mesh {
  origin?: Vec3Like;
}

/**
 * A table of numbers that its owner fills again at each call, so that reading it makes no garbage.
 * Row `i` begins at `data[i * stride]`. `data` may be longer than the rows, and is replaced when it grows.
 */
export interface Rows<Data extends Float32Array | Float64Array = Float64Array> {
  readonly count: number;
  readonly stride: number;
  readonly data: Data;
}

/** A row for each line: x, y, z, red, green and blue for one end, and then for the other. */
export type Lines = Rows<Float32Array>;

/** @internal */
export const ZERO: Vec3Like = [0, 0, 0];
/** @internal */
export const UNTURNED: QuatLike = [0, 0, 0, 1];

/** @internal */
export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (it) => `_${it.toLowerCase()}`);

/** JSON would write a NaN as `null`, which means "the default". */
function plain(value: unknown, path: string, rename: (key: string) => string): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new Error(`${path || "the value"} is ${String(value)}, and must be finite`);
  }
  if (typeof value !== "object" || value === null) return value;
  const { x, y, z, w } = value as Record<string, unknown>;
  // A behavior tree's node may have parameters of those names.
  const isNode = "type" in value || "call" in value || path.endsWith(".params");
  const parts =
    !isNode && [x, y, z].every((it) => typeof it === "number") ? [x, y, z, ...(w === undefined ? [] : [w])] : value;
  if (Array.isArray(parts) || ArrayBuffer.isView(parts)) {
    return Array.from(parts as ArrayLike<unknown>, (it, at) => plain(it, `${path}[${String(at)}]`, rename));
  }
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, it]) => [rename(key), plain(it, path ? `${path}.${key}` : key, rename)]),
  );
}

/** Options as the module reads them. @internal */
export const encode = (options: unknown): string => JSON.stringify(plain(options ?? null, "", snakeCase));

/** What is already in one of Sinew's formats. @internal */
export const encodeVerbatim = (value: unknown): string => JSON.stringify(plain(value ?? null, "", String));

/** With its placement under `pose`, as the parts have it. @internal */
export const posed = ({ position, rotation, ...rest }: Placement): object => ({
  ...rest,
  pose: { position, rotation },
});

/** @internal */
export function text(value: unknown): string {
  if (typeof value !== "string") throw new TypeError(`a name must be a string, not ${typeof value}`);
  return value;
}

/** @internal */
export function bytes(value: Uint8Array | ArrayBuffer): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof Uint8Array) return value;
  throw new TypeError("bytes must be a Uint8Array or an ArrayBuffer");
}

/** @internal */
export const floats = (values: ArrayLike<number>): Float32Array =>
  values instanceof Float32Array ? values : Float32Array.from(values);

/** @internal */
export function indices(values: ArrayLike<number>): Uint32Array {
  if (values instanceof Uint32Array) return values;
  return Uint32Array.from(values, (value, at) => {
    if (value >>> 0 !== value) throw new Error(`indices[${String(at)}] is ${String(value)}, which is no index`);
    return value;
  });
}
