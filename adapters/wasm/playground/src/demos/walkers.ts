// What the samples on a navmesh share: its picture, and its walkers'.

import { NavMesh, type WalkerId } from "sinew";
import * as THREE from "three";

import { at, type Context } from "../demo.js";
import { Batch } from "../view/batch.js";
import { overlay } from "../view/lines.js";
import { ground, plain, ruled, solid } from "../view/looks.js";
import { type Block, blockGeometry, meshOf } from "./blocks.js";

export const WALKER = { radius: 0.3, height: 1.6 };

/** Bakes and shows a floor with walls on it. `paint` gives each walker's colour. */
export function showNavMesh(
  context: Context,
  [x, z]: [halfWidth: number, halfDepth: number],
  walls: Block[],
  paint: (walker: WalkerId, row: number) => THREE.Color,
): { navMesh: NavMesh; level: THREE.BufferGeometry; draw: () => void } {
  const { stage, own } = context;
  const floor: Block = [
    [-x, x],
    [-0.5, 0],
    [-z, z],
  ];
  const level = blockGeometry([floor, ...walls]);
  const navMesh = own(NavMesh.bake(meshOf(level), { ...WALKER, cellSize: 0.15 }));
  stage.add(solid(blockGeometry([floor]), ruled("#475265")));
  stage.add(solid(blockGeometry(walls), plain("#8b97ab")));
  stage.add(ground()).position.y = -0.5;
  const shape = new THREE.CapsuleGeometry(WALKER.radius, WALKER.height - 2 * WALKER.radius, 3, 10);
  const [figures, matrix] = [
    stage.add(new Batch(shape.translate(0, WALKER.height / 2, 0), plain())),
    new THREE.Matrix4(),
  ];
  const drawMesh = overlay(context, "Navmesh", () => navMesh.draw(), { isOn: true, lift: 0.04, opacity: 0.55 });

  const draw = (): void => {
    const { count, stride, data } = navMesh.walkers();
    figures.begin();
    for (let row = 0; row < count; row++) {
      const first = row * stride;
      matrix.makeTranslation(at(data, first + 1), at(data, first + 2), at(data, first + 3));
      figures.put(matrix, paint(at(data, first) as WalkerId, row));
    }
    drawMesh();
  };
  return { navMesh, level, draw };
}
