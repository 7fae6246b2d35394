// What every sample with rigid bodies has: their picture, their overlays, and a hand to grab and throw with.

import type { BodyId, World } from "sinew";
import * as THREE from "three";

import { type Context, type Running, STEP } from "../demo.js";
import { ColliderView } from "../view/colliders.js";
import { overlay } from "../view/lines.js";
import { triangleGeometry } from "../view/looks.js";

export const BODY_HELP = "Drag to orbit · drag a body to grab it, and let go to throw · F throws a ball";

/** Pulls a point of a body toward the pointer. It adds nothing to the world, so a rewind has nothing to undo. */
class Hand {
  #held: { body: BodyId; local: THREE.Vector3; distance: number } | undefined;

  constructor(
    private readonly world: World,
    private readonly ray: THREE.Ray,
  ) {}

  /** It reaches through one pane of `glass`. */
  grab(glass: Set<number>): boolean {
    const cast = (filter = {}) => this.world.castRay(this.ray.origin, this.ray.direction, Infinity, filter);
    const first = cast();
    const hit = first && glass.has(first.body) ? cast({ without: first.body }) : first;
    if (!hit) return false;
    const { kind, position, rotation } = this.world.body(hit.body);
    if (kind !== "dynamic") return false;
    const local = new THREE.Vector3(...hit.position).sub(new THREE.Vector3(...position));
    local.applyQuaternion(new THREE.Quaternion(...rotation).invert());
    this.#held = { body: hit.body, local, distance: hit.distance };
    return true;
  }

  release(): void {
    this.#held = undefined;
  }

  pull(): void {
    if (!this.#held || !this.world.hasBody(this.#held.body)) return;
    const { body, local, distance } = this.#held;
    const { position, rotation, velocity, angularVelocity, mass } = this.world.body(body);
    const [arm, spin] = [
      local.clone().applyQuaternion(new THREE.Quaternion(...rotation)),
      new THREE.Vector3(...angularVelocity),
    ];
    const point = new THREE.Vector3(...position).add(arm);
    const wished = this.ray
      .at(distance, new THREE.Vector3())
      .sub(point)
      .multiplyScalar(0.2 / STEP)
      .clampLength(0, 50);
    const change = wished.sub(new THREE.Vector3(...velocity)).sub(spin.clone().cross(arm));
    // A corner gives way more readily than the whole body, so the whole impulse would overshoot.
    this.world.applyImpulse(body, change.multiplyScalar(0.25 * mass), point);
    this.world.setAngularVelocity(
      body,
      new THREE.Vector3(...this.world.body(body).angularVelocity).multiplyScalar(0.9),
    );
  }
}

/** A running sample of a world, which `step` moves on. A ball that is thrown has `ballRadius`. */
export function showBodies(
  context: Context,
  world: World,
  { step = () => world.step(STEP), ballRadius = 0.3 } = {},
): Required<Pick<Running, "press" | "release" | "figures">> & Running & { view: ColliderView } {
  const { stage, keys } = context;
  const [hand, view] = [
    new Hand(world, stage.pointer),
    stage.add(new ColliderView((body, collider) => triangleGeometry(world.triangles(body, collider)))),
  ];
  const overlays = [
    overlay(context, "Contacts", () => world.draw("contacts"), { depthTest: false }),
    overlay(context, "Broadphase trees", () => world.draw("trees"), { opacity: 0.6 }),
    overlay(context, "Joints", () => world.draw("joints"), { isOn: true }),
  ];
  keys.on("KeyF", () => {
    const { origin, direction } = stage.pointer;
    const distance = world.castRay(origin, direction)?.distance ?? 30;
    world.addBody({
      position: stage.pointer.at(Math.max(distance - 40 * ballRadius, distance / 3), new THREE.Vector3()),
      velocity: direction.clone().multiplyScalar(25 + 25 * ballRadius),
      colliders: [{ shape: { type: "sphere", radius: ballRadius }, density: 6000 }],
      bullet: true,
    });
  });

  return {
    view,
    parts: [world],
    stepsPerSnapshot: Math.ceil(world.counts().colliders / 250),
    help: BODY_HELP,
    press: () => hand.grab(view.glass),
    release: () => hand.release(),
    step() {
      hand.pull();
      step();
    },
    draw() {
      view.update(world.colliders());
      for (const draw of overlays) draw();
    },
    figures() {
      const { bodies, awakeBodies, contacts } = world.counts();
      return { Bodies: bodies, Awake: awakeBodies, Contacts: contacts };
    },
  };
}
