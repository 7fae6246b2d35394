// Water, sand, snow and jelly, as particles.

import { Matter, type Vec3 } from "sinew";
import * as THREE from "three";

import { type Demo, STEP } from "../demo.js";
import { ground } from "../view/looks.js";
import { ParticleView } from "../view/particles.js";
import { Stirrer } from "./stirrer.js";

const CELL_SIZE = 0.07;

interface Scene {
  name: string;
  about: string;
  cells: [number, number, number];
  /** One for each material, in the order of adding. */
  colors: string[];
  ball: Vec3;
  /** Of the floor. */
  friction?: number;
  look?: { froth?: number; scatter?: number };
  fill: (matter: Matter) => void;
}

const box = (...halfExtents: Vec3) => ({ type: "box", halfExtents }) as const;

const SCENES: Scene[] = [
  {
    name: "water",
    about: "A dam breaks on a ball.",
    cells: [34, 20, 12],
    colors: ["#2f8fff"],
    ball: [0.35, 0.2, 0],
    friction: 0,
    look: { froth: 0.04 },
    fill: (it) =>
      it.fill(it.addMaterial("water", { stiffness: 1.2e5 }), box(0.35, 0.42, 0.5), { position: [-0.85, 0.42, 0] }),
  },
  {
    name: "sand",
    about: "Two towers of sand slump to their friction angle.",
    cells: [36, 20, 28],
    colors: ["#e9bd72", "#c9744a"],
    ball: [0, 0.2, 0.3],
    fill(it) {
      for (const x of [-0.35, 0.35]) {
        const tower = { type: "cylinder", radius: 0.21, halfHeight: 0.6 } as const;
        it.fill(it.addMaterial("sand", { stiffness: 1e5 }), tower, { position: [x, 0.6, -0.1] });
      }
    },
  },
  {
    name: "snow",
    about: "Snowballs meet in the air, pack, and break.",
    cells: [36, 22, 24],
    colors: ["#f2f6ff", "#b5d5ff"],
    ball: [0, 0.2, 0],
    fill(it) {
      for (const side of [-1, 1]) {
        const throwing = { position: [0.85 * side, 0.95 + 0.19 * side, 0.05 * side], velocity: [-4 * side, 0.5, 0] };
        it.fill(
          it.addMaterial("snow", { stiffness: 4e4, hardening: 5, criticalStretch: 0.004 }),
          { type: "sphere", radius: 0.3 },
          throwing,
        );
      }
    },
  },
  {
    name: "jelly",
    about: "Blocks of jelly fall on a ball, and on each other.",
    cells: [36, 24, 24],
    colors: ["#ff5d7a", "#7fe06b", "#ffc340"],
    ball: [-0.45, 0.2, 0],
    look: { scatter: 0 },
    fill(it) {
      it.fill(it.addMaterial("jelly", { stiffness: 6e4 }), box(0.45, 0.09, 0.24), { position: [-0.45, 0.8, 0] });
      it.fill(it.addMaterial("jelly", { stiffness: 3e4 }), box(0.24, 0.24, 0.24), { position: [0.55, 0.35, 0] });
      const tilted = { position: [0.6, 1.25, 0], rotation: [0.28, 0, 0.28, 0.918] };
      it.fill(it.addMaterial("jelly", { stiffness: 3e4 }), box(0.18, 0.18, 0.18), tilted);
    },
  },
];

export const matterDemos = SCENES.map(
  ({ name, about, cells, colors, ball: position, friction = 1, look, fill }): Demo => ({
    name,
    part: "Fluids",
    about,
    start(context) {
      const { stage, own } = context;
      const size = new THREE.Vector3(...cells).multiplyScalar(CELL_SIZE);
      const origin = new THREE.Vector3(-size.x / 2, 0, -size.z / 2);
      const matter = own(new Matter({ cells, cellSize: CELL_SIZE, origin, walls: { bottom: { friction } } }));
      const ball = new Stirrer(context, matter, position, 0.2);
      fill(matter);

      const view = stage.add(new ParticleView(0.75 * CELL_SIZE, colors, look));
      view.position.copy(origin);
      stage.add(new THREE.Box3Helper(new THREE.Box3(origin, origin.clone().add(size)), "#5d6b82"));
      stage.add(ground());
      stage.look([0, 0.5, 0], 4.2, 0.3, 0.33);
      let count = 0;
      return {
        parts: [matter],
        stepsPerSnapshot: 4,
        help: "Drag the ball through it",
        press: ball.press,
        release: ball.release,
        step() {
          ball.steer();
          matter.step(STEP);
        },
        draw() {
          const particles = matter.particles();
          count = particles.count;
          view.update(particles);
          ball.draw();
        },
        figures: () => ({ Particles: count }),
      };
    },
  }),
);
