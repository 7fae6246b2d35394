// Loads Sinew, and runs the sample that the page's address names.

import { init } from "sinew";

import type { Demo } from "./demo.js";
import { allDemos } from "./demos/index.js";
import { dropped } from "./demos/level.js";
import { element, find, tell } from "./page/dom.js";
import { Keys } from "./page/keys.js";
import { Panel } from "./page/panel.js";
import { followPointer } from "./page/pointer.js";
import { Transport } from "./page/transport.js";
import { Session } from "./session.js";
import { Stage } from "./view/stage.js";

function listDemos(demos: Demo[]): void {
  for (const part of new Set(demos.map((it) => it.part))) {
    const links = demos.filter((it) => it.part === part).map((it) => element("a", { href: `#${it.name}` }, title(it)));
    find("samples").append(element("h3", {}, part), element("section", {}, ...links));
  }
}

const title = ({ name }: Demo): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");

function run(): void {
  const [demos, stage, panel, keys] = [allDemos(), new Stage(), new Panel(), new Keys()];
  let session: Session | undefined;

  /** The address is `#NAME`, or `#NAME?tick=120` to pause there. */
  const open = (): void => {
    const [name, query] = location.hash.slice(1).split("?");
    const [demo, parameters] = [demos.find((it) => it.name === name) ?? demos[0], new URLSearchParams(query)];
    if (!demo) return;
    session?.free();
    session = undefined;
    for (const it of [stage, panel, keys]) it.clear();
    tell();
    for (const link of find("samples").querySelectorAll("a")) {
      link.ariaCurrent = link.hash === `#${demo.name}` ? "page" : null;
    }
    find("title").textContent = title(demo);
    find("about").textContent = demo.about;
    session = new Session(demo, { stage, panel, keys, parameters, tell });
    find("help").textContent = session.running.help ?? "";
    if (parameters.has("tick")) session.goal = Number(parameters.get("tick")) || 0;
    stage.invalidate();
    transport.show();
  };

  const transport = new Transport(() => session, open);
  let [last, lastFigures] = [performance.now(), 0];
  const frame = (now: number): void => {
    requestAnimationFrame(frame);
    const seconds = Math.min((now - last) / 1000, 0.25);
    last = now;
    if (!session) return;
    const { running } = session;
    try {
      session.advance(seconds);
    } catch (error) {
      session.pause();
      tell(error);
    }
    if (session.goal === undefined) {
      if (session.isStale || panel.takeChange()) {
        session.isStale = false;
        running.draw();
        stage.invalidate();
        if (!session.isPlaying) lastFigures = 0;
      }
    }
    stage.render(seconds);
    if (now - lastFigures > 250) {
      lastFigures = now;
      const [time, hash] = [session.stepTime, running.parts?.[0]?.hash()];
      const step = time === undefined ? "–" : `${time.toFixed(2)} ms`;
      panel.showFigures({ Step: step, ...(hash && { Hash: hash }), ...running.figures?.() });
    }
    transport.show();
  };

  listDemos(demos);
  followPointer(stage, () => session);
  dropped.onChange = () => {
    if (/^#(your-level|game)(\?|$)/.test(location.hash)) open();
    else location.hash = "your-level";
  };
  addEventListener("hashchange", open);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    void dropped.take(event.dataTransfer?.files ?? []);
  });
  requestAnimationFrame(frame);
  open();
}

// Whatever goes wrong is told, and the page goes on.
addEventListener("error", (event) => tell(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => tell(event.reason));
find("dismiss").onclick = () => tell();
void init().then(run);
