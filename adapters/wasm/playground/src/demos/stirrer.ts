// A ball in a fluid that can be dragged about.

import type { Matter, Smoke, SolidId, Vec3 } from "sinew";
import * as THREE from "three";

import { type Context, type Pointing, STEP } from "../demo.js";
import { plain, solid } from "../view/looks.js";

export class Stirrer implements Pointing {
  readonly mesh: THREE.Mesh;
  readonly #id: SolidId;
  readonly #pointer: THREE.Ray;
  /** How far along the pointer's ray it is held. */
  #depth: number | undefined;

  constructor(
    { stage }: Context,
    private readonly fluid: Smoke | Matter,
    position: Vec3,
    private readonly radius: number,
  ) {
    this.#id = fluid.addSolid({ type: "sphere", radius }, { position });
    this.#pointer = stage.pointer;
    this.mesh = stage.add(solid(new THREE.SphereGeometry(radius, 32, 20), plain("#ff8a4c")));
  }

  press = (): boolean => {
    const isHit = this.#pointer.distanceToPoint(this.mesh.position) < 1.3 * this.radius;
    this.#depth = isHit ? this.#pointer.origin.distanceTo(this.mesh.position) : undefined;
    return isHit;
  };

  release = (): void => {
    this.#depth = undefined;
  };

  /** Call it before each step. Only a solid's velocity pushes the fluid. */
  steer(): void {
    const position = new THREE.Vector3(...this.fluid.solid(this.#id).position);
    const goal = this.#depth === undefined ? position.clone() : this.#pointer.at(this.#depth, new THREE.Vector3());
    goal.y = Math.max(goal.y, this.radius);
    this.fluid.moveSolid(this.#id, {
      position,
      velocity: goal
        .sub(position)
        .multiplyScalar(0.25 / STEP)
        .clampLength(0, 2.5),
    });
  }

  draw(): void {
    this.mesh.position.set(...this.fluid.solid(this.#id).position);
  }
}
