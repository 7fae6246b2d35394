// A crowd on a navmesh, and a path on a grid.

import { type Cell, Grid, type Vec3 } from "sinew";
import * as THREE from "three";

import { type Demo, seeded, STEP } from "../demo.js";
import { Batch } from "../view/batch.js";
import { colorOf, ground, plain, STONE } from "../view/looks.js";
import type { Block } from "./blocks.js";
import { showNavMesh, WALKER } from "./walkers.js";

export const crowd: Demo = {
  name: "crossing",
  part: "Minds and paths",
  about: "Two crowds find their ways through each other, on a navmesh that was baked as this sample opened.",
  start(context) {
    const walls: Block[] = [
      ...[-12, -5, 2, 9].map((z): Block => [
        [-0.5, 0.5],
        [0, 1.2],
        [z, z + 3],
      ]),
      ...[-8, 6].flatMap((x) =>
        [-7, -1, 5].map((z): Block => [
          [x, x + 2],
          [0, 2.2],
          [z, z + 2],
        ]),
      ),
    ];
    const { navMesh, draw } = showNavMesh(context, [20, 12], walls, (_, row) => colorOf(row % 2 === 0 ? 0 : 2));
    const walkers = Array.from({ length: 200 }, (_, index) => {
      const [side, place] = [index % 2 === 0 ? -1 : 1, index >> 1];
      const home: Vec3 = [side * (12 + 1.4 * (place % 5)), 0, 1.1 * Math.floor(place / 5) - 10.5];
      const id = navMesh.addWalker(home, { ...WALKER, maxSpeed: 2.6 + 0.1 * (place % 7) });
      navMesh.setGoal(id, [-home[0], 0, home[2]]);
      return id;
    });
    context.stage.look([0.5, 0, 2], 50, 0.2, 0.8);
    return {
      parts: [navMesh],
      stepsPerSnapshot: 2,
      help: "Click the floor to send the orange crowd there",
      step() {
        navMesh.step(STEP);
        for (const id of navMesh.arrivals()) {
          const [x, , z] = navMesh.walker(id).position;
          navMesh.setGoal(id, [Math.abs(x) > 10 ? -x : -15, 0, z]);
        }
      },
      click() {
        const goal = navMesh.nearest(context.stage.pointedAt() ?? [0, 0, 0], 1);
        if (goal) for (const id of walkers.filter((_, index) => index % 2 === 0)) navMesh.setGoal(id, goal);
      },
      draw,
      figures: () => ({ Walkers: walkers.length }),
    };
  },
};

const [WIDTH, DEPTH] = [61, 41];

/** A maze with some walls knocked out, so that there are many ways through it. */
function mazeCosts(): Float32Array {
  const [costs, random, stack] = [new Float32Array(WIDTH * DEPTH).fill(Infinity), seeded(3), [WIDTH + 1]];
  const isInside = (cell: number) =>
    cell > WIDTH && cell < WIDTH * (DEPTH - 1) && cell % WIDTH > 0 && cell % WIDTH < WIDTH - 1;
  for (let cell; (cell = stack.at(-1)) !== undefined;) {
    const here = cell;
    const ways = [1, -1, WIDTH, -WIDTH].filter((way) => isInside(here + way) && costs[here + 2 * way] === Infinity);
    const way = ways[Math.floor(random() * ways.length)];
    costs[here] = 1;
    if (way === undefined) {
      stack.pop();
    } else {
      costs[here + way] = 1;
      stack.push(here + 2 * way);
    }
  }
  return costs.map((cost, cell) => (isInside(cell) && random() < 0.1 ? 1 : cost));
}

export const maze: Demo = {
  name: "maze",
  part: "Minds and paths",
  about: "The shortest path on a grid, searched afresh in every step.",
  start({ stage, own }) {
    const grid = own(new Grid(WIDTH, DEPTH, mazeCosts()));
    const [blocks, matrix] = [stage.add(new Batch(new THREE.BoxGeometry(), plain())), new THREE.Matrix4()];
    const put = ([x, y]: Cell, size: number, color: THREE.Color): void => {
      blocks.put(
        matrix.makeScale(size, 0.8 * size, size).setPosition(x - WIDTH / 2 + 0.5, 0.4 * size, y - DEPTH / 2 + 0.5),
        color,
      );
    };
    const pointed = (): Cell | undefined => {
      const point = stage.pointedAt(0.4);
      const [x, y] = point ? [Math.floor(point.x + WIDTH / 2), Math.floor(point.z + DEPTH / 2)] : [0, 0];
      return x > 0 && y > 0 && x < WIDTH - 1 && y < DEPTH - 1 && x + y > 2 ? [x, y] : undefined;
    };
    let goal: Cell = [WIDTH - 2, DEPTH - 2];
    let path = grid.findPath([1, 1], goal);
    stage.add(ground());
    stage.look([0, 0, 1], 76, 0, 1.05);
    const color = new THREE.Color();
    return {
      help: "Point at the goal · click to build a wall or to knock one down",
      step() {
        const cell = pointed();
        if (cell && grid.cost(cell) < Infinity) goal = cell;
        if (grid.cost(goal) < Infinity) path = grid.findPath([1, 1], goal);
      },
      click() {
        const cell = pointed();
        if (cell) grid.setCost(cell, grid.cost(cell) < Infinity ? Infinity : 1);
      },
      draw() {
        blocks.begin();
        for (let y = 0; y < DEPTH; y++) {
          for (let x = 0; x < WIDTH; x++) if (grid.cost([x, y]) === Infinity) put([x, y], 1, STONE);
        }
        path.cells.forEach((cell, index) =>
          put(cell, 0.75, color.lerpColors(colorOf(1), colorOf(4), index / path.cells.length)),
        );
      },
      figures: () => ({ Path: path.status, Length: path.cost.toFixed(1) }),
    };
  },
};
