// Joins the sample game on a real `sinew serve`.

import { type BodyId, GameClient, type GameStatus, Speaker, Thing, type Transport, type Vec3 } from "sinew";
import * as THREE from "three";

import { at, type Context, type Demo } from "../demo.js";
import { ColliderView } from "../view/colliders.js";
import { colorOf, ground, triangleGeometry } from "../view/looks.js";
import { VolumeView } from "../view/volume.js";
import { dropped } from "./level.js";

const TRANSPORTS: Record<Transport, string> = {
  webtransport: "WebTransport",
  webrtc: "WebRTC",
  websocket: "WebSocket",
};
const BEST = "The best that works";
const VILLAGE = "The village";
/** By `Stuff`, and by `Thing`. */
const STUFF = ["#8a93a3", "#4f7d52", "#9a6a48", "#5f7c9c"].map((it) => new THREE.Color(it));
const THINGS = ["#4ecdc4", "#ff5d6c", "#e0b060", "#5aa9ff", "#c98b4e", "#c9a7ff", "#f4f1e8", "#2a2320"].map(
  (it) => new THREE.Color(it),
);
/** What is drawn is relative to a multiple of this near the player, since the island is 100 km out. */
const REGION = 1024;

function sceneryGeometry(game: GameClient, body: BodyId, collider: number): THREE.BufferGeometry {
  const [geometry, stuff] = [triangleGeometry(game.triangles(body, collider)), game.stuff(body, collider)];
  const colors = new Float32Array(9 * stuff.length);
  for (let corner = 0; corner < 3 * stuff.length; corner++)
    STUFF[at(stuff, Math.floor(corner / 3))]?.toArray(colors, 3 * corner);
  return geometry.setAttribute("color", new THREE.BufferAttribute(colors, 3));
}

/** What is seen of one session. */
class Sight extends THREE.Group {
  caught = 0;
  readonly #view: ColliderView;
  readonly #colors = new Map<number, THREE.Color | undefined>();
  #smoke: VolumeView | undefined;

  constructor(
    private readonly game: GameClient,
    private readonly stage: Context["stage"],
  ) {
    super();
    const view = (this.#view = new ColliderView((body, collider) => sceneryGeometry(game, body, collider)));
    view.paint = (body) => this.#colors.get(body);
    stage.clearance = (from, way, distance) => game.clearance(from.clone().add(view.origin), way, distance);
    this.add(view);
  }

  update(): void {
    const [{ count, stride, data }, { origin }] = [this.game.things(), this.#view];
    this.#colors.clear();
    for (let row = 0; row < count * stride; row += stride) {
      const [body, thing, isOwn] = [at(data, row), at(data, row + 1), at(data, row + 2) === 1];
      this.#colors.set(body, isOwn ? colorOf(0) : THINGS[thing]);
      if (!isOwn || thing !== Thing.player) continue;
      const head = new THREE.Vector3().fromArray(data, row + 4);
      origin.copy(head).divideScalar(REGION).round().multiplyScalar(REGION);
      head.sub(origin).y += 1.6;
      this.stage.follow(head.toArray());
      this.caught = at(data, row + 3);
    }
    this.#view.update(this.game.colliders());

    const smoke = this.game.smoke();
    if (this.#smoke) this.#smoke.visible = smoke !== undefined;
    if (!smoke) return;
    if (!this.#smoke) this.add((this.#smoke = new VolumeView(smoke.cells, smoke.cellSize)));
    this.#smoke.position.set(...smoke.origin).sub(origin);
    this.#smoke.update(0, smoke.values);
  }
}

/** Gives none where the page may have no worklet. The game is then silent. */
function openSpeaker(tell: Context["tell"]): Speaker | undefined {
  try {
    return isSecureContext ? new Speaker() : undefined;
  } catch (error) {
    tell(error);
    return undefined;
  }
}

const place = (position: Vec3 | undefined): string => position?.map((it) => it.toFixed(1)).join(" ") ?? "–";

export const game: Demo = {
  name: "game",
  part: "Multiplayer",
  about:
    "The sample game, on a native server. Start one with “sinew serve”, built with the feature tls, and join it. If it has a level file, drop that here first.",
  start({ stage, panel, keys, parameters, own, tell }) {
    // Vite's own server is not the game's.
    const usual = import.meta.env.DEV ? "http://127.0.0.1:7460" : new URL(".", location.href).href;
    const [server, name] = [
      panel.field("Server", parameters.get("server") ?? usual),
      panel.field("Your name", "Guest"),
    ];
    const transport = panel.choice("Transport", [BEST, ...Object.values(TRANSPORTS)]);
    const levels = panel.choice("Level", [...(dropped.level ? [dropped.level.name] : []), VILLAGE]);
    let session: { client: GameClient; speaker: Speaker | undefined; isMute: boolean; sight: Sight } | undefined;
    let [status, isOver] = [undefined as GameStatus | undefined, false];

    const leave = (): void => {
      session?.client.free();
      session?.speaker?.free();
      if (session) stage.remove(session.sight);
      session = stage.clearance = undefined;
      button.textContent = "Join";
    };
    const join = async (): Promise<void> => {
      const transports = (Object.keys(TRANSPORTS) as Transport[]).filter((it) =>
        [BEST, TRANSPORTS[it]].includes(transport.value),
      );
      tell();
      const speaker = openSpeaker(tell);
      button.disabled = true;
      try {
        const level = levels.value === VILLAGE ? undefined : dropped.level;
        const client = await GameClient.join(server.value, { name: name.value, transports, level, audio: speaker });
        session = { client, speaker, isMute: false, sight: new Sight(client, stage) };
        stage.add(session.sight);
        button.textContent = "Leave";
        if (isOver) leave();
      } catch (error) {
        speaker?.free();
        if (!isOver) tell(error);
      }
      button.disabled = false;
    };
    const button = panel.button("Join", () => {
      status = undefined;
      if (session) leave();
      else void join();
    });
    addEventListener("pagehide", leave);
    own({
      free() {
        removeEventListener("pagehide", leave);
        isOver = true;
        leave();
      },
    });
    keys.on("KeyE", () => session?.client.use());
    keys.on("KeyF", () => session?.client.throwLoad());
    stage.look([0, 1.6, 0], 11, 0, 0.35);
    const floor = stage.add(ground());

    return {
      isLive: true,
      help: "W A S D walk or drive · Space jumps · E takes, opens or gets in · F throws what you carry · guards chase what they hear",
      step() {
        if (!session) return;
        const { client, speaker } = session;
        const { x, z } = stage.heading(keys, 1);
        client.setControls(x, z, keys.isHeld("Space"));
        client.update();
        try {
          speaker?.update();
        } catch (error) {
          if (!session.isMute) tell(error);
          session.isMute = true;
        }
        speaker?.notices();
        status = client.status();
        if (status.state !== "ended") return;
        tell(`The game has ended: ${status.cause ?? ""}.`);
        leave();
      },
      draw() {
        floor.visible = !session;
        session?.sight.update();
      },
      figures: () => ({
        State: status?.state ?? "not joined",
        ...(status && {
          Transport: status.transport ? TRANSPORTS[status.transport] : "–",
          "Round trip": `${(1000 * status.roundTrip).toFixed(0)} ms`,
          Resumes: status.resumes,
          Corrections: status.corrections,
          Caught: session?.sight.caught ?? 0,
          "On the server": place(session?.client.confirmedPosition()),
        }),
      }),
    };
  },
};
