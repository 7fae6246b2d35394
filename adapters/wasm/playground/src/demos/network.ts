// A server and a client side by side, on a network that can be made worse.

import { Party } from "sinew/samples";

import type { Demo } from "../demo.js";
import { ColliderView } from "../view/colliders.js";
import { colorOf } from "../view/looks.js";

export const prediction: Demo = {
  name: "prediction",
  part: "Multiplayer",
  about:
    "A server and its clients run in this page. The client predicts its own player, and rewinds and replays when it was wrong.",
  start({ stage, panel, keys, own }) {
    const party = own(new Party({ bots: 2 }));
    const [server, client] = stage.split(["Server", "Client"]).map((half) => {
      const view = new ColliderView();
      view.paint = (body) => (body === party.player ? colorOf(0) : undefined);
      half.add(view);
      return view;
    }) as [ColliderView, ColliderView];
    const roundTrip = panel.slider("Round trip", { max: 500, step: 10, value: 150, unit: " ms" });
    const jitter = panel.slider("Jitter", { max: 100, step: 5, value: 10, unit: " ms" });
    const loss = panel.slider("Loss", { max: 50, value: 5, unit: "%" });
    stage.look([0, 1.5, 0], 30, 0.4, 0.7);

    let isSteered = false;
    keys.on("KeyF", () => party.throwBall(stage.heading({ forward: 1, right: 0 }, 9).setY(3)));
    return {
      help: "W A S D take the player over from its bot · F throws a ball",
      step() {
        isSteered ||= keys.forward !== 0 || keys.right !== 0;
        party.setNetwork({ roundTrip: roundTrip(), jitter: jitter(), loss: loss() / 100 });
        party.step(isSteered ? stage.heading(keys, 4) : undefined);
      },
      draw() {
        server.update(party.colliders("server"));
        client.update(party.colliders("client"));
      },
      figures() {
        const { lead, corrections, replayedTicks } = party.stats();
        return { Hash: party.hash(), "Ticks ahead": lead, Corrections: corrections, "Ticks replayed": replayedTicks };
      },
    };
  },
};
