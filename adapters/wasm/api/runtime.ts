// Loads a module, and passes numbers to and from it without garbage.

import type * as Whole from "../wasm/sinew.js";
import type * as Physics from "../wasm/sinew_physics.js";
import type { Id, Quat, QuatLike, Rows, Vec3, Vec3Like } from "./values.js";

/** Where the `.wasm` file is, or its contents. */
export type WasmSource = URL | string | Response | BufferSource | WebAssembly.Module;

type PhysicsGlue = Pick<typeof Physics, "RawWorld" | "reply_address">;

/** The vectors of one call. It is filled again for each. @internal */
export class Numbers {
  readonly data = new Float64Array(16);
  #at = 0;

  start(): this {
    this.#at = 0;
    return this;
  }

  number(value: number | undefined): this {
    this.data[this.#at++] = value ?? NaN;
    return this;
  }

  vector(it: Vec3Like): this {
    return "x" in it ? this.number(it.x).number(it.y).number(it.z) : this.number(it[0]).number(it[1]).number(it[2]);
  }

  rotation(it: QuatLike): this {
    return this.vector(it).number("w" in it ? it.w : it[3]);
  }
}

/** A loaded module, and a reader of its last reply. @internal */
export class Runtime<Glue extends PhysicsGlue = PhysicsGlue> {
  readonly #memory: WebAssembly.Memory;
  readonly #numbers = new Numbers();
  #heap: Float64Array = new Float64Array(0);
  #at = 0;
  #end = 0;

  constructor(
    readonly glue: Glue,
    memory: WebAssembly.Memory,
  ) {
    this.#memory = memory;
  }

  numbers(): Numbers {
    return this.#numbers.start();
  }

  /** Begins on the reply of the call that gave `length`. */
  read(length: number): this {
    // A view is emptied when the memory grows.
    if (this.#heap.length === 0) this.#heap = new Float64Array(this.#memory.buffer);
    this.#at = this.glue.reply_address() >>> 3;
    this.#end = this.#at + length;
    return this;
  }

  get hasMore(): boolean {
    return this.#at < this.#end;
  }

  number(): number {
    return this.#heap[this.#at++] as number;
  }

  id<Kind extends string>(): Id<Kind> {
    return this.number() as Id<Kind>;
  }

  boolean(): boolean {
    return this.number() === 1;
  }

  /** An index that may be absent. */
  index(): number | undefined {
    const index = this.number();
    return index < 0 ? undefined : index;
  }

  oneOf<Name>(names: readonly Name[]): Name {
    return names[this.number()] as Name;
  }

  vector(): Vec3 {
    return [this.number(), this.number(), this.number()];
  }

  rotation(): Quat {
    return [this.number(), this.number(), this.number(), this.number()];
  }

  /** A count, and then so many. */
  list<Item>(item: () => Item): Item[] {
    return Array.from({ length: this.number() }, item);
  }

  rest<Item>(item: () => Item): Item[] {
    const items = [];
    while (this.hasMore) items.push(item());
    return items;
  }

  /** A view of what is left, which is good until the next call. */
  view(): Float64Array {
    return this.#heap.subarray(this.#at, this.#end);
  }

  copyTo(data: Float32Array | Float64Array): void {
    const heap = this.#heap;
    for (let from = this.#at, to = 0; from < this.#end;) data[to++] = heap[from++] as number;
  }
}

/** @internal */
export class Table<Data extends Float32Array | Float64Array> implements Rows<Data> {
  count = 0;
  data: Data;
  readonly #kind: new (length: number) => Data;

  constructor(
    readonly stride: number,
    kind: new (length: number) => Data,
  ) {
    this.#kind = kind;
    this.data = new kind(0);
  }

  fill(runtime: Runtime, length: number): this {
    if (length > this.data.length) this.data = new this.#kind(Math.max(length, 2 * this.data.length));
    runtime.read(length).copyTo(this.data);
    this.count = length / this.stride;
    return this;
  }
}

/** @internal */
export const lines = (): Table<Float32Array> => new Table<Float32Array>(12, Float32Array);
/** @internal */
export const table = (stride: number): Table<Float64Array> => new Table<Float64Array>(stride, Float64Array);

/** @internal */
export type WholeRuntime = Runtime<typeof Whole>;

/** What `init` has loaded. The whole module has the physics too. @internal */
export const loaded: { physics?: Runtime; whole?: WholeRuntime } = {};

/** @internal */
export function physicsRuntime(): Runtime {
  const runtime = loaded.whole ?? loaded.physics;
  if (!runtime) throw new Error("Sinew is not loaded: call `await init()` first");
  return runtime;
}

/** @internal */
export function wholeRuntime(): WholeRuntime {
  if (!loaded.whole) throw new Error('this part is not loaded: call `await init()` from "sinew" first');
  return loaded.whole;
}

interface Node {
  getBuiltinModule?(name: "node:fs/promises"): { readFile(path: URL): Promise<BufferSource> };
}

/** Node cannot fetch a file, and an import of its own modules would trouble bundlers. @internal */
export async function open(source: WasmSource): Promise<WasmSource> {
  const node = (globalThis as { process?: Node }).process;
  const isFile = source instanceof URL && source.protocol === "file:";
  return (isFile && (await node?.getBuiltinModule?.("node:fs/promises").readFile(source))) || source;
}

/** Runs `load` once, or again after it has failed. @internal */
export function once(load: (source?: WasmSource) => Promise<void>): (source?: WasmSource) => Promise<void> {
  let loading: Promise<void> | undefined;
  return (source) =>
    (loading ??= load(source).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
