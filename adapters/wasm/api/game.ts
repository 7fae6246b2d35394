// A client of the sample game on a `sinew serve`.

import type { RawGame } from "../wasm/sinew.js";
import { type AudioController, Mixer } from "./audio.js";
import { type Files, withFiles } from "./files.js";
import { Owned } from "./owned.js";
import type { BodyId } from "./physics/options.js";
import { Table, table, wholeRuntime } from "./runtime.js";
import { type Rows, text, type Vec3, type Vec3Like } from "./values.js";

const TRANSPORTS = ["webtransport", "webrtc", "websocket"] as const;
export type Transport = (typeof TRANSPORTS)[number];

/** The second number in a row of `things`. */
export const Thing = { player: 0, guard: 1, crate: 2, car: 3, door: 4, portal: 5, radio: 6, fire: 7 } as const;
/** What a triangle of the scenery is made of. */
export const Stuff = { stone: 0, grass: 1, wood: 2, metal: 3 } as const;

export interface JoinOptions {
  /** A guest's name, for the server's log. */
  name?: string;
  /** One that a backend has minted. Without it, the server is asked for a guest's. */
  token?: string;
  /** Those to try: all by default. The order is always WebTransport, WebRTC, WebSocket. */
  transports?: readonly Transport[];
  /** The server's OBJ, glTF or GLB file, as `loadLevel` takes it. Without it, the level is the village. */
  level?: { name: string; files: Files } | undefined;
  /** What plays the game's sounds. Its bank is replaced, and you update and free it. */
  audio?: AudioController | undefined;
}

export interface GameStatus {
  state: "joining" | "playing" | "resuming" | "ended";
  /** Why it has ended. */
  cause: string | null;
  /** The last on which the server answered. */
  transport: Transport | null;
  /** In seconds. */
  roundTrip: number;
  resumes: number;
  /** How often its prediction was wrong. */
  corrections: number;
}

interface Description {
  game?: string;
  error?: string;
  transports?: Partial<Record<Transport, string>>;
}

const GAME = "sinew-sample";
/** Milliseconds for which a server's HTTP port is waited for. */
const PATIENCE = 10_000;

async function ask(url: URL, request: RequestInit): Promise<Description> {
  const response = await fetch(url, { ...request, signal: AbortSignal.timeout(PATIENCE) }).catch((cause: unknown) => {
    throw new Error(`${url.origin} cannot be reached, or does not let this page join`, { cause });
  });
  const answer = ((await response.json().catch(() => null)) ?? {}) as Description;
  if (!response.ok && answer.error !== undefined) throw new Error(`${url.origin} refused: ${answer.error}`);
  if (answer.game !== GAME) throw new Error(`${url.origin} is not a server of the sample game`);
  return answer;
}

/** It predicts its own player, shows all else where it should be drawn, and resumes after a drop. */
export class GameClient extends Owned<RawGame> {
  readonly #audio: AudioController;
  /** Stands in for a speaker, and has its frames taken so that its voices end. */
  readonly #unheard: Mixer | undefined;
  readonly #silence = new Float32Array(2 * 800);
  readonly #colliders = table(14);
  readonly #things = table(11);
  readonly #smoke = new Table<Float32Array>(1, Float32Array);

  private constructor(raw: RawGame, audio: AudioController, unheard: Mixer | undefined) {
    super(wholeRuntime(), raw);
    [this.#audio, this.#unheard] = [audio, unheard];
  }

  /** Takes the server's HTTP address. It throws if that refuses. How the connection then goes is in `status`. */
  static async join(server: string | URL, options: JoinOptions = {}): Promise<GameClient> {
    const { name = "", token, transports = TRANSPORTS, level } = options;
    const address = String(server).trim().replace(/\/?$/, "/");
    if (!/^https?:\/\//.test(address) || !URL.canParse(address)) {
      throw new Error(`\`${String(server)}\` is not a server's address, such as http://127.0.0.1:7460`);
    }
    const request = token === undefined ? { method: "POST", body: JSON.stringify({ name }) } : {};
    const answer = await ask(new URL(token === undefined ? "join" : "server", address), request);
    const ways = transports.flatMap((it) => {
      const place = answer.transports?.[it];
      // A path is beside the other routes, even where a proxy has put those in a folder.
      return place === undefined ? [] : [[it, new URL(place.replace(/^\//, ""), address).href] as const];
    });
    if (ways.length === 0) {
      throw new Error(`the server has none of ${transports.join(", ")}: it needs the feature \`tls\``);
    }

    const welcome = JSON.stringify({ token, ...answer, ...Object.fromEntries(ways) });
    const audio = options.audio ?? new Mixer({ realVoices: 1 });
    const unheard = audio instanceof Mixer && !options.audio ? audio : undefined;
    try {
      const raw = withFiles(level?.files ?? {}, (files) =>
        wholeRuntime().glue.RawGame.create(welcome, audio.raw, files, level && text(level.name)),
      );
      return new GameClient(raw, audio, unheard);
    } catch (error) {
      unheard?.free();
      throw error;
    }
  }

  /** Call it in each frame. It keeps its own time. */
  update(): void {
    this.raw.update(this.#audio.raw);
    this.#unheard?.render(this.#silence);
    this.#unheard?.notices();
  }

  status(): GameStatus {
    return JSON.parse(this.raw.status()) as GameStatus;
  }

  /** Where the player wants to go along the world's X and Z, on foot or at the wheel. A length of 1 is full speed. */
  setControls(x: number, z: number, jump = false): void {
    this.raw.set_controls(x, z, jump);
  }

  /** Gets out of a car, puts down a load, or else takes, enters or opens the nearest thing. */
  use(): void {
    this.raw.act(false);
  }

  throwLoad(): void {
    this.raw.act(true);
  }

  /** All that is to be drawn, in the rows of `World.colliders`. Things of one kind share a body, but for the player. */
  colliders(): Rows {
    return this.#colliders.fill(this.runtime, this.raw.colliders());
  }

  /** As `World.triangles`. */
  triangles(body: BodyId, collider: number): Float32Array {
    return new Float32Array(this.runtime.read(this.raw.triangles(body, collider, false)).view());
  }

  /** The `Stuff` of each of those triangles. */
  stuff(body: BodyId, collider: number): Uint16Array {
    return new Uint16Array(this.runtime.read(this.raw.triangles(body, collider, true)).view());
  }

  /**
   * A row for each: its body, its `Thing`, whether it is this client's player, how often the guards have
   * caught it, its position and its quaternion.
   */
  things(): Rows {
    return this.#things.fill(this.runtime, this.raw.things());
  }

  /** Where the server last said that the player is. */
  confirmedPosition(): Vec3 | undefined {
    const it = this.runtime.read(this.raw.confirmed());
    return it.hasMore ? it.vector() : undefined;
  }

  /** How far along a ray the scenery is, if it is within a distance: for a camera. */
  clearance(origin: Vec3Like, direction: Vec3Like, maxDistance: number): number | undefined {
    return this.raw.clearance(this.numbers().vector(origin).vector(direction).number(maxDistance).data);
  }

  /** That of the nearest fire, with its values as `Smoke.cells` has them. */
  smoke(): { origin: Vec3; cells: Vec3; cellSize: number; values: Rows<Float32Array> } | undefined {
    const it = this.runtime.read(this.raw.smoke_grid());
    if (!it.hasMore) return undefined;
    const grid = { origin: it.vector(), cells: it.vector(), cellSize: it.number() };
    return { ...grid, values: this.#smoke.fill(this.runtime, this.raw.smoke_cells()) };
  }

  /** Says goodbye to the server too. */
  override free(): void {
    if (!this.isFreed) this.raw.leave();
    super.free();
    this.#unheard?.free();
  }
}
