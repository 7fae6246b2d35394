// A hot plume round a ball.

import { Smoke } from "sinew";
import * as THREE from "three";

import { type Demo, STEP } from "../demo.js";
import { overlay } from "../view/lines.js";
import { ground } from "../view/looks.js";
import { VolumeView } from "../view/volume.js";
import { Stirrer } from "./stirrer.js";

const CELLS: [number, number, number] = [28, 44, 28];
const [CELL_SIZE, RADIUS] = [0.06, 0.22];

export const smoke: Demo = {
  name: "smoke",
  part: "Fluids",
  about: "A hot plume rises round a ball, on a staggered grid.",
  start(context) {
    const { stage, own } = context;
    const origin = [(-CELLS[0] * CELL_SIZE) / 2, 0, (-CELLS[2] * CELL_SIZE) / 2];
    const walls = { left: "open", right: "open", top: "open", back: "open", front: "open" } as const;
    const air = own(new Smoke({ cells: CELLS, cellSize: CELL_SIZE, origin, walls, vorticityConfinement: 1.5 }));
    const soot = air.addField({ buoyancy: [0, 1.5, 0], dissipation: 0.1 });
    const heat = air.addField({ buoyancy: [0, 6, 0], dissipation: 2 });
    for (const field of [soot, heat]) {
      air.addEffector(
        { type: "sphere", radius: 0.22 },
        { type: "emitter", field, rate: 5 },
        { position: [0, 0.12, 0], falloff: 0.08 },
      );
    }
    air.addEffector(
      { type: "cylinder", radius: 0.3, halfHeight: 0.3 },
      { type: "vortex", acceleration: 1 },
      { position: [0.02, 0.3, 0.03] },
    );

    const [ball, hider] = [new Stirrer(context, air, [0.08, 1.1, 0.06], RADIUS), new THREE.Vector4()];
    const volume = stage.add(new VolumeView(CELLS, CELL_SIZE, hider));
    volume.position.fromArray(origin);
    const drawBox = overlay(context, "Grid and shapes", () => air.draw());
    stage.add(ground());
    stage.look([0, 1.2, 0], 4.8, 0.5, 0.15);
    return {
      parts: [air],
      stepsPerSnapshot: 6,
      help: "Drag the ball to stir the air",
      press: ball.press,
      release: ball.release,
      step() {
        ball.steer();
        air.step(STEP);
      },
      draw() {
        ball.draw();
        hider.set(...ball.mesh.position.toArray(), RADIUS);
        volume.update(0, air.cells(soot));
        volume.update(1, air.cells(heat));
        drawBox();
      },
      figures: () => ({ Cells: CELLS.join(" × ") }),
    };
  },
};
