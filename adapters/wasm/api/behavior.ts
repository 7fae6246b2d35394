// Behavior trees whose leaves are your functions.

import type { RawAgents } from "../wasm/sinew.js";
import { type Files, withFiles } from "./files.js";
import { Rewinding } from "./owned.js";
import { wholeRuntime } from "./runtime.js";
import { bytes, encodeVerbatim, type Id, text, type Vec3, type Vec3Like } from "./values.js";

export type TreeId = Id<"tree">;
export type AgentId = Id<"agent">;
export type Status = "success" | "failure" | "running";
export type Value = boolean | number | string | Vec3 | { entity: number };
export type ValueLike = Value | Vec3Like;

/** A node in the JSON form of docs/behavior.md: a built-in `type` or a `call` of a leaf, and its parameters. */
export type TreeNode = ({ type: string } | { call: string }) & {
  name?: string;
  child?: TreeNode;
  children?: readonly TreeNode[];
  [parameter: string]: unknown;
};

export interface TreeDefinition {
  root: TreeNode;
  subtrees?: Record<string, TreeNode>;
}

/** What a leaf is given. It is good until the leaf returns. */
export interface Call {
  readonly agent: AgentId;
  readonly entity: number;
  /** The seconds in this tick. */
  readonly dt: number;
  /** Reads the agent's blackboard. */
  get(key: string): Value | undefined;
  set(key: string, value: ValueLike): void;
  /** One of the node's parameters. */
  param(name: string): Value | undefined;
  /** Writes the key that a parameter names. */
  output(name: string, value: ValueLike): void;
  /** From 0 to 1, by the agent's own generator, which rewinds. */
  random(): number;
}

export type Tick = (call: Call) => Status | boolean;

/** Keep a leaf's state on the blackboard, so that it rewinds. Each entry has exactly one exit. */
export type Leaf =
  | Tick
  | {
      enter?: (call: Call) => void;
      tick: Tick;
      exit?: (call: Call, outcome: "success" | "failure" | "aborted") => void;
    };

export interface TraceEntry {
  agent: AgentId;
  /** An index into `outline`. */
  node: number;
  seconds: number;
  what: Status | "aborted" | "skipped";
}

const STATUSES = ["success", "failure", "running"] as const;
const OUTCOMES = ["success", "failure", "aborted"] as const;
const HAPPENINGS = [...STATUSES, "aborted", "skipped"] as const;
const decode = (json: string) => (JSON.parse(json) as Value | null) ?? undefined;

type Access = (what: number, key: string, value: string) => string;

/** What the module calls. An exception must not pass through the module, so the first is kept for later. */
class Leaves implements Call {
  agent = 0 as AgentId;
  entity = 0;
  dt = 0;
  thrown: unknown[] = [];
  access: Access | undefined;
  readonly #all: [string, Leaf][];

  constructor(all: [string, Leaf][]) {
    this.#all = all;
  }

  run(index: number, phase: number, agent: AgentId, entity: number, dt: number, access: Access): number {
    Object.assign(this, { agent, entity, dt, access });
    try {
      const [name, given] = this.#all[index] as [string, Leaf];
      const leaf = typeof given === "function" ? { tick: given } : given;
      if (phase === 0) leaf.enter?.(this);
      if (phase > 1) leaf.exit?.(this, OUTCOMES[phase - 2] ?? "aborted");
      if (phase !== 1) return 0;
      const result = leaf.tick(this);
      const status = typeof result === "boolean" ? Number(!result) : STATUSES.indexOf(result);
      if (status < 0) throw new Error(`the leaf \`${name}\` gave ${String(result)}, and not a status or a boolean`);
      return status;
    } catch (error) {
      if (this.thrown.length === 0) this.thrown.push(error);
      return 1;
    } finally {
      this.access = undefined;
    }
  }

  get = (key: string) => this.#ask(0, key);
  param = (name: string) => this.#ask(1, name);
  set = (key: string, value: ValueLike) => void this.#ask(2, key, value);
  output = (name: string, value: ValueLike) => void this.#ask(3, name, value);
  random = () => this.#ask(4, "") as number;

  #ask(what: number, key: string, value?: ValueLike): Value | undefined {
    if (!this.access) throw new Error("a call is good only until its leaf returns");
    return decode(this.access(what, text(key), encodeVerbatim(value)));
  }
}

/**
 * Many agents on shared trees. A leaf that throws fails: the tick goes on to its end, and then throws
 * that error.
 */
export class Agents extends Rewinding<RawAgents> {
  readonly #leaves: Leaves;

  /** Takes the leaves by name, and perhaps what `save` wrote. */
  constructor(leaves: Readonly<Record<string, Leaf>> = {}, saved?: Uint8Array | ArrayBuffer) {
    const [host, names] = [new Leaves(Object.entries(leaves)), JSON.stringify(Object.keys(leaves))];
    super(wholeRuntime(), wholeRuntime().glue.RawAgents.create(names, host, saved && bytes(saved)));
    this.#leaves = host;
  }

  /** @internal */
  override get raw(): RawAgents {
    if (this.#leaves.access) throw new Error("a leaf cannot use its `Agents`: use the call that it is given");
    return super.raw;
  }

  addTree(definition: TreeDefinition): TreeId {
    return this.loadTree("tree", { tree: encodeVerbatim(definition) });
  }

  /** Reads the JSON or BehaviorTree.CPP XML file that is `name` among `files`. */
  loadTree(name: string, files: Files): TreeId {
    return withFiles(files, (raw) => this.raw.add_tree(raw, text(name)) as TreeId);
  }

  /** `entity` is a whole number of your own, which leaves are told and events are sent to. */
  add(tree: TreeId, entity = 0): AgentId {
    return this.raw.add(tree, entity) as AgentId;
  }

  /** Its running leaves are exited first. */
  remove(agent: AgentId): void {
    this.raw.remove(agent);
    this.#rethrow();
  }

  /** Exits what it is doing. It starts again in the next tick. */
  abort(agent: AgentId): void {
    this.raw.abort(agent);
    this.#rethrow();
  }

  /** Ticks every agent. */
  tick(seconds: number): void {
    this.raw.tick(seconds);
    this.#rethrow();
  }

  /** What its last tick gave. */
  status(agent: AgentId): Status | undefined {
    return STATUSES[this.raw.status(agent) ?? -1];
  }

  /** Reads its blackboard. */
  get(agent: AgentId, key: string): Value | undefined {
    return decode(this.raw.get(agent, text(key)));
  }

  set(agent: AgentId, key: string, value: ValueLike): void {
    this.raw.set(agent, text(key), encodeVerbatim(value));
  }

  /** Gives how many nodes heard it. */
  send(entity: number, event: string): number {
    return this.raw.send(entity, text(event));
  }

  /** The nodes of its tree, with parents before their children. */
  outline(agent: AgentId): { label: string; parent: number | null }[] {
    return JSON.parse(this.raw.outline(agent)) as ReturnType<Agents["outline"]>;
  }

  setTraced(agent: AgentId, isTraced: boolean): void {
    this.raw.set_traced(agent, isTraced);
  }

  /** What the nodes of traced agents have done since the last call. */
  drainTrace(): TraceEntry[] {
    const it = this.runtime.read(this.raw.drain_trace());
    return it.rest(() => ({ agent: it.id(), node: it.number(), seconds: it.number(), what: it.oneOf(HAPPENINGS) }));
  }

  /** The agents, with their trees and blackboards. */
  save(): Uint8Array {
    return this.raw.save();
  }

  #rethrow(): void {
    if (this.#leaves.thrown.length > 0) throw this.#leaves.thrown.pop();
  }
}
