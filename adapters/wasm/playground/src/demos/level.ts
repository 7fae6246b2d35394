// Walks in a level that is dropped on the page.

import { type BodyId, type Files, type Level, loadLevel, loadWorld, NavMesh, type Vec3, World } from "sinew";
import * as THREE from "three";

import { at, type Context, type Demo, STEP } from "../demo.js";
import { element, tell } from "../page/dom.js";
import { overlay } from "../view/lines.js";
import { PALETTE } from "../view/looks.js";
import { type Block, blockGeometry, meshOf } from "./blocks.js";
import { showBodies } from "./bodies.js";

interface Loaded {
  name: string;
  level: Pick<Level, "vertices" | "indices">;
  /** The world at its start. */
  saved: Uint8Array;
  markers: Vec3[];
  warnings: string[];
}

function worldOf(level: Loaded["level"]): World {
  const world = new World();
  world.addBody({
    kind: "static",
    colliders: [{ shape: { type: "mesh", vertices: level.vertices, indices: level.indices } }],
  });
  return world;
}

function keep(world: World): Uint8Array {
  const saved = world.save();
  world.free();
  return saved;
}

function load(files: Record<string, ArrayBuffer>): Loaded {
  const names = Object.keys(files);
  const name = names.find((it) => /\.(glb|gltf|obj)$/i.test(it)) ?? names[0] ?? "";
  const level = loadLevel(name, files);
  // A GPU's numbers are too short to draw what is far from zero, so such a level is brought in, as scenery alone.
  if (level.origin.some((it) => it !== 0))
    return { name, level, saved: keep(worldOf(level)), markers: [], warnings: [] };
  const { world, markers, warnings } = loadWorld(name, files);
  const spawns = markers.filter((it) => /spawn|start/i.test(it.name ?? ""));
  return { name, level, saved: keep(world), markers: spawns.map((it) => it.position), warnings };
}

/** The last level that was dropped and could be read. A bad one is told of, and changes nothing. */
export const dropped = {
  level: undefined as (Loaded & { files: Files }) | undefined,
  onChange: (): void => undefined,
  async take(files: ArrayLike<File>): Promise<void> {
    try {
      const read = await Promise.all(Array.from(files, async (it) => [it.name, await it.arrayBuffer()] as const));
      if (read.length === 0) return;
      const contents = Object.fromEntries(read);
      this.level = { ...load(contents), files: contents };
      this.onChange();
    } catch (error) {
      tell(error);
    }
  },
};

/** What is there until a file is dropped: stairs up to a gallery, and crates. */
function gallery(): Loaded {
  const blocks: Block[] = [
    [
      [-14, 14],
      [-1, 0],
      [-14, 14],
    ],
    [
      [-14, 14],
      [0, 2.4],
      [-14, -9],
    ],
    [
      [9, 14],
      [0, 2.4],
      [-9, 6],
    ],
    [
      [-14, 14],
      [2.4, 5],
      [-14, -13.5],
    ],
    ...Array.from({ length: 11 }, (_, it): Block => [
      [-9, -5],
      [0, 0.2 * it + 0.2],
      [-4.6 - 0.4 * it - 0.4, -4.6 - 0.4 * it],
    ]),
    ...[0, 1, 2].map((it): Block => [
      [1 + 2.5 * it, 2.6 + 2.5 * it],
      [0, 0.6 + 0.6 * it],
      [-5, -3],
    ]),
    ...[-12, -6, 0, 6].map((it): Block => [
      [it, it + 0.7],
      [2.4, 6],
      [-10, -9.3],
    ]),
  ];
  const { vertices, indices } = meshOf(blockGeometry(blocks));
  const level = { vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices) };
  const world = worldOf(level);
  const colliders = [{ shape: { type: "box", halfExtents: [0.35, 0.35, 0.35] }, density: 30 }] as const;
  for (let row = 0; row < 4; row++) {
    for (let x = row / 2; x < 4 - row / 2; x++)
      world.addBody({ position: [0.75 * x - 4, 0.35 + 0.7 * row, -2], colliders });
  }
  return { name: "none yet", level, saved: keep(world), markers: [[0, 0, 3]], warnings: [] };
}

/** The middle of a broad floor with room to stand on it. One under a roof is better than the roof. */
function findFloor(world: World, { vertices, indices }: Loaded["level"]): Vec3 {
  const [triangle, normal, floors] = [
    new THREE.Triangle(),
    new THREE.Vector3(),
    [] as { area: number; middle: Vec3 }[],
  ];
  for (let first = 0; first < indices.length; first += 3) {
    [triangle.a, triangle.b, triangle.c].forEach((it, corner) =>
      it.fromArray(vertices, 3 * at(indices, first + corner)),
    );
    if (triangle.getNormal(normal).y < 0.9) continue;
    floors.push({ area: triangle.getArea(), middle: triangle.getMidpoint(normal).toArray() });
  }
  const box = new THREE.Box3().setFromArray(vertices);
  let best = { area: 0, middle: box.getCenter(normal).setY(box.max.y).toArray() };
  for (const { area, middle } of floors.sort((a, b) => b.area - a.area).slice(0, 500)) {
    const position: Vec3 = [middle[0], middle[1] + 1.1, middle[2]];
    const worth = world.castRay(position, [0, 1, 0]) ? 4 * area : area;
    const isFree = () => world.overlap({ type: "capsule", radius: 0.35, halfHeight: 0.55 }, { position }).length === 0;
    if (worth > best.area && isFree()) best = { area: worth, middle };
  }
  return best.middle;
}

function walk({ keys, stage }: Context, world: World, walker: BodyId): void {
  const velocity = stage.heading(keys, keys.isHeld("ShiftLeft", "ShiftRight") ? 8 : 4);
  world.setCharacterInput(walker, { velocity, jump: keys.isHeld("Space") ? 5 : 0, crouch: keys.isHeld("KeyC") });
}

export const level: Demo = {
  name: "your-level",
  part: "Play",
  about:
    "Drop an OBJ, glTF or GLB file on this page, with the files that it names, and walk in it. Nothing is uploaded.",
  start(context) {
    const { stage, panel, own } = context;
    const { name, level, saved, markers, warnings } = dropped.level ?? gallery();
    const world = own(World.load(saved));
    const [x, y, z] = markers[0] ?? findFloor(world, level);
    const [start, bottom] = [[x, y + 0.05, z], new THREE.Box3().setFromArray(level.vertices).min.y];
    const walker = world.addCharacter({ position: start });
    context.tell(warnings.join("\n"));

    const picker = element("input", { type: "file", multiple: true, hidden: true });
    panel.add(picker).onchange = () => void dropped.take(picker.files ?? []);
    panel.button("Open a level…", () => picker.click());
    const step = (): void => {
      walk(context, world, walker);
      world.step(STEP);
      if (world.character(walker).position[1] < bottom - 30) world.setPose(walker, start);
    };
    const bodies = showBodies(context, world, { step, ballRadius: 0.15 });
    let navMesh: NavMesh | undefined;
    const baked = () => (navMesh ??= own(NavMesh.bake(level, { radius: 0.3, cellSize: 0.15 }))).draw();
    const drawNavMesh = overlay(context, "Navmesh", baked, { lift: 0.05 });
    bodies.view.paint = (body) => (body === walker ? PALETTE[0] : undefined);
    stage.look([x, y, z], 10, 0.25, 0.35);
    stage.clearance = (from, way, distance) => world.castRay(from, way, distance, { without: walker })?.distance;

    return {
      ...bodies,
      help: "W A S D walk · Shift runs · Space jumps · C crouches · click a floor to go there · F throws a ball",
      click() {
        const hit = world.castRay(stage.pointer.origin, stage.pointer.direction, Infinity, { without: walker });
        if (hit && hit.normal[1] > 0.7)
          world.setPose(walker, [hit.position[0], hit.position[1] + 0.1, hit.position[2]]);
      },
      draw() {
        bodies.draw();
        const { position, isCrouched } = world.character(walker);
        stage.follow([position[0], position[1] + (isCrouched ? 0.9 : 1.5), position[2]]);
        drawNavMesh();
      },
      figures: () => ({
        File: name,
        Triangles: level.indices.length / 3,
        Position: world
          .character(walker)
          .position.map((it) => it.toFixed(1))
          .join(" "),
      }),
    };
  },
};
