// Voices that move in 3D, and knocks that come from the physics.

import { type Bank, World } from "sinew";
import * as THREE from "three";

import { type Demo, STEP } from "../demo.js";
import { plain, solid } from "../view/looks.js";
import { showBodies } from "./bodies.js";
import { openSound } from "./sound.js";

const RADIUS = 9;
const EAR = new THREE.Vector3(0, 1.6, 0);
const send = { bus: "room", gain: 0.2 };

const BANK: Bank = {
  buses: [{ name: "room", effects: [{ reverb: {} }] }],
  events: [
    { name: "engine", clip: { sample: "engine" }, looping: true, spatial: { near: 4 }, send },
    { name: "chime", clip: { sample: "bell" }, spatial: { near: 3 }, limit: { voices: 12 }, send },
  ],
};

export const circuit: Demo = {
  name: "voices",
  part: "Sound",
  about: "A car laps a listener, and balls ring where they strike. The mixer runs in an audio worklet: use headphones.",
  start(context) {
    const { stage, panel, own } = context;
    const world = own(new World());
    world.addBody({ kind: "static", colliders: [{ shape: { type: "plane" } }] });
    const car = world.addBody({
      kind: "kinematic",
      position: [RADIUS + 3, 0.4, 0],
      colliders: [
        { shape: { type: "box", halfExtents: [0.8, 0.3, 1.8] } },
        { shape: { type: "box", halfExtents: [0.7, 0.25, 0.9] }, position: [0, 0.55, -0.2] },
      ],
    });
    // A pentatonic scale: a ball's `userData` is its semitone.
    [0, 2, 4, 7, 9, 12, 14].forEach((userData, index) => {
      const shape = { type: "sphere", radius: 0.55 - 0.04 * index } as const;
      world.addBody({
        position: [1.8 * index - 5.4, 2 + 0.7 * index, -3.5],
        userData,
        colliders: [{ shape, restitution: 0.92 }],
      });
    });
    stage.add(solid(new THREE.CapsuleGeometry(0.3, 1.2).translate(0, 0.9, 0), plain("#4ecdc4")));
    stage.caption("Listener", EAR.clone().setY(2.1));
    stage.look([1, 1, -1], 27, 0, 0.5);

    const sound = openSound(context, BANK);
    const { speaker } = sound;
    const speed = panel.slider("Car", { max: 40, value: 14, unit: " m/s" });
    const engine = speaker.play("engine", { position: world.body(car).position, fadeIn: 0.5 });
    const step = (): void => {
      const [x, , z] = world.body(car).position;
      const angle = Math.atan2(z, x - 3) + (speed() * STEP) / RADIUS;
      const rotation = new THREE.Quaternion().setFromAxisAngle(THREE.Object3D.DEFAULT_UP, -angle);
      world.setTarget(car, [3 + RADIUS * Math.cos(angle), 0.4, RADIUS * Math.sin(angle)], rotation);
      world.step(STEP);
      for (const { between, position, speed: impact } of world.events().hits) {
        const semitone = Math.max(...between.map((it) => world.body(it.body).userData));
        speaker.play("chime", { position, volume: Math.min(impact / 10, 1), pitch: 2 ** (semitone / 12) });
      }
      const { position, velocity } = world.body(car);
      speaker.setPosition(engine, position, velocity);
      speaker.setPitch(engine, 0.7 + speed() / 20, 0.1);
      speaker.setListener(EAR, stage.camera.quaternion);
    };
    return { ...showBodies(context, world, { step }), frame: sound.frame, figures: sound.figures };
  },
};
