// A car to drive over hills.

import { World } from "sinew";
import * as THREE from "three";

import { type Demo, STEP } from "../demo.js";
import { PALETTE } from "../view/looks.js";
import { showBodies } from "./bodies.js";

const [SAMPLES, SPACING] = [97, 2.5];

function addHills(world: World): void {
  const half = ((SAMPLES - 1) * SPACING) / 2;
  const heights = Float32Array.from({ length: SAMPLES * SAMPLES }, (_, index) => {
    const [x, z] = [(index % SAMPLES) * SPACING - half, Math.floor(index / SAMPLES) * SPACING - half];
    const out = Math.hypot(x, z);
    const hills = 2.2 * Math.sin(x / 9) * Math.cos(z / 12) + 1.2 * Math.sin((x + z) / 15);
    return hills * THREE.MathUtils.smoothstep(out, 28, 55) + 30 * THREE.MathUtils.smoothstep(out, 85, 125);
  });
  const shape = world.addShape({ type: "heightfield", heights, size: [SAMPLES, SAMPLES], spacing: [SPACING, SPACING] });
  world.addBody({ kind: "static", position: [-half, 0, -half], colliders: [{ shape, friction: 0.9 }] });
}

export const drive: Demo = {
  name: "drive",
  part: "Play",
  about: "A car with suspension, tyres that slip, and a gearbox.",
  start(context) {
    const { stage, keys, own } = context;
    const world = own(new World());
    addHills(world);
    const ramp = [{ shape: { type: "box", halfExtents: [2.5, 0.5, 5] } }] as const;
    world.addBody({ kind: "static", position: [0, 0.25, 2], rotation: [-0.08, 0, 0, 0.9968], colliders: ramp });
    const crate = [{ shape: { type: "box", halfExtents: [0.4, 0.4, 0.4] }, density: 15 }] as const;
    for (let row = 0; row < 7; row++) {
      for (let x = row / 2 - 5; x <= 5 - row / 2; x++)
        world.addBody({ position: [0.85 * x, 0.4 + 0.8 * row, 18], colliders: crate });
    }
    const car = world.addBody({
      position: [0, 0.6, -22],
      mass: 1200,
      colliders: [
        { shape: { type: "box", halfExtents: [0.78, 0.28, 2.05] } },
        { shape: { type: "box", halfExtents: [0.68, 0.24, 1] }, position: [0, 0.52, -0.25], density: 1 },
      ],
    });
    world.setVehicle(car);
    stage.look([0, 1, -22], 13, Math.PI - 0.15, 0.22);

    const step = (): void => {
      const isBraking = keys.forward * world.vehicle(car).speed < -1;
      const [throttle, handbrake] = [isBraking ? 0 : keys.forward, Number(keys.isHeld("Space"))];
      world.setVehicleInput(car, { throttle, steering: -keys.right, brake: Number(isBraking), handbrake });
      world.step(STEP);
    };
    const bodies = showBodies(context, world, { step });
    bodies.view.paint = (body) => (body === car ? PALETTE[0] : undefined);
    stage.clearance = (from, way, distance) => world.castRay(from, way, distance, { without: car })?.distance;
    return {
      ...bodies,
      help: "W A S D drive · Space is the handbrake · drag to orbit, or to pick the car up",
      draw() {
        bodies.draw();
        const [x, y, z] = world.body(car).position;
        stage.follow([x, y + 1.2, z]);
      },
      figures() {
        const { speed, gear, rpm } = world.vehicle(car);
        return {
          ...bodies.figures(),
          Speed: `${Math.abs(3.6 * speed).toFixed(0)} km/h`,
          Height: `${world.body(car).position[1].toFixed(1)} m`,
          Gear: gear,
          Revolutions: Math.round(rpm),
        };
      },
    };
  },
};
