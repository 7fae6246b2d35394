// The renderer, the light and the camera, which all samples share.

import type { Vec3 } from "sinew";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { element, find } from "../page/dom.js";
import { SHADOW_PIXELS } from "./looks.js";

const SKY = new THREE.Color("#1c2431");
const SUNWARD = new THREE.Vector3(-0.4, 0.75, 0.5).normalize();
const UP = new THREE.Vector3(0, 1, 0);

/** How far the camera may go from its target in a direction, up to a distance. */
export type Clearance = (from: THREE.Vector3, direction: THREE.Vector3, distance: number) => number | undefined;

export class Stage {
  readonly canvas = find("view") as HTMLCanvasElement;
  readonly camera = new THREE.PerspectiveCamera(40);
  /** The ray under the pointer. */
  readonly pointer = new THREE.Ray();
  /** Two groups, of which each half of the screen shows one. */
  halves: [THREE.Group, THREE.Group] | undefined;
  clearance: Clearance | undefined;
  readonly #renderer = new THREE.WebGLRenderer({ canvas: this.canvas, antialias: true });
  readonly #orbit = new OrbitControls(this.camera, this.canvas);
  readonly #scene = new THREE.Scene();
  readonly #props = new THREE.Group();
  readonly #sun = new THREE.DirectionalLight("#fff1de", 2.3);
  readonly #fog = new THREE.Fog(SKY);
  readonly #caster = new THREE.Raycaster();
  /** The camera as it is drawn: nearer to its target, if something is in the way. */
  readonly #eye = this.camera.clone();
  readonly #captions = new Map<HTMLElement, THREE.Vector3>();
  #isStale = true;

  constructor() {
    this.#renderer.shadowMap.enabled = this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    this.#sun.shadow.radius = 2;
    [this.#scene.background, this.#scene.fog] = [SKY, this.#fog];
    this.#scene.add(this.#props, this.#sun, this.#sun.target, new THREE.HemisphereLight("#dde8ff", "#7d7468", 1.45));
    this.#orbit.enableDamping = true;
    this.#orbit.dampingFactor = 0.2;
    this.#orbit.maxPolarAngle = 0.52 * Math.PI;
    new ResizeObserver(() => {
      this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      this.#renderer.setSize(this.canvas.clientWidth, this.canvas.clientHeight, false);
      this.invalidate();
    }).observe(this.canvas);
  }

  /** Shows something until the sample ends. */
  add<Added extends THREE.Object3D>(added: Added): Added {
    this.#props.add(added);
    return added;
  }

  /** Text that floats over a point, which the caller may move. */
  caption(text: string, position: THREE.Vector3): HTMLElement {
    const caption = find("captions").appendChild(element("span", {}, text));
    this.#captions.set(caption, position);
    return caption;
  }

  /** Splits the screen, and names its halves. */
  split(names: [string, string]): [THREE.Group, THREE.Group] {
    names.forEach((name, side) => {
      const caption = find("captions").appendChild(element("span", {}, name));
      Object.assign(caption.style, { left: side === 0 ? "25%" : "75%", top: "82%" });
    });
    return (this.halves = [this.add(new THREE.Group()), this.add(new THREE.Group())]);
  }

  /** Looks at a point from a distance. `turn` is from +Z toward +X, and `tilt` is from the horizon. */
  look(target: Vec3, distance: number, turn = 0.5, tilt = 0.45): void {
    this.#orbit.target.set(...target);
    this.camera.position.setFromSphericalCoords(distance, Math.PI / 2 - tilt, turn).add(this.#orbit.target);
    this.#orbit.update();
  }

  /** Carries the camera along with a point. */
  follow([x, y, z]: Vec3): void {
    this.camera.position.sub(this.#orbit.target).add(this.#orbit.target.set(x, y, z));
  }

  /** A velocity over the ground, from a wish to go forward and right on the screen. */
  heading({ forward, right }: { forward: number; right: number }, speed: number): THREE.Vector3 {
    return new THREE.Vector3(right, 0, -forward).applyAxisAngle(UP, this.#orbit.getAzimuthalAngle()).setLength(speed);
  }

  aim({ offsetX, offsetY }: MouseEvent): void {
    const across = ((offsetX / this.canvas.clientWidth) * (this.halves ? 2 : 1)) % 1;
    const point = new THREE.Vector2(2 * across - 1, 1 - (2 * offsetY) / this.canvas.clientHeight);
    this.#caster.setFromCamera(point, this.#eye);
    this.pointer.copy(this.#caster.ray);
  }

  /** Where the pointer meets a level plane. */
  pointedAt(height = 0): THREE.Vector3 | undefined {
    return this.pointer.intersectPlane(new THREE.Plane(UP, -height), new THREE.Vector3()) ?? undefined;
  }

  invalidate(): void {
    this.#isStale = true;
  }

  /** Draws, if anything has changed. */
  render(seconds: number): void {
    if (!this.#orbit.update(seconds) && !this.#isStale) return;
    this.#isStale = false;
    const { clientWidth, clientHeight: height } = this.canvas;
    const width = this.halves ? clientWidth / 2 : clientWidth;
    this.#place(width / height);
    this.#renderer.setScissorTest(this.halves !== undefined);
    for (const side of this.halves ? [0, 1] : [0]) {
      this.halves?.forEach((half, index) => (half.visible = index === side));
      this.#renderer.setViewport(side * width, 0, width, height);
      this.#renderer.setScissor(side * (width + 1), 0, width - 1, height);
      this.#renderer.render(this.#scene, this.#eye);
    }
    for (const [caption, position] of this.#captions) {
      const { x, y, z } = position.clone().project(this.#eye);
      if (!caption.isConnected) this.#captions.delete(caption);
      caption.hidden = z > 1;
      Object.assign(caption.style, { left: `${String(50 + 50 * x)}%`, top: `${String(50 - 50 * y)}%` });
    }
  }

  /** Fits the depth range, the fog and the shadows to how far out the camera is. */
  #place(aspect: number): void {
    const { target } = this.#orbit;
    const distance = this.camera.position.distanceTo(target);
    const back = this.camera.position.clone().sub(target).normalize();
    const clear = this.clearance?.(target, back, distance);
    const reach = this.clearance ? Math.max(distance, 30) : distance;
    this.#eye.position.copy(target).addScaledVector(back, clear === undefined ? distance : 0.85 * clear);
    this.#eye.quaternion.copy(this.camera.quaternion);
    Object.assign(this.#eye, { aspect, near: reach / 300, far: 12 * reach }).updateProjectionMatrix();
    [this.#fog.near, this.#fog.far] = [1.3 * reach, 4.5 * reach];

    const { shadow } = this.#sun;
    const half = 0.75 * reach;
    this.#sun.target.position.copy(target);
    this.#sun.position.copy(target).addScaledVector(SUNWARD, 2 * reach);
    Object.assign(shadow.camera, { left: -half, right: half, top: half, bottom: -half, near: 0, far: 4 * reach });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = half / 400;
  }

  /** Takes something away, and frees what the GPU has of it. */
  remove(removed: THREE.Object3D): void {
    removed.removeFromParent().traverse((it) => {
      if (it instanceof THREE.InstancedMesh) it.dispose();
      const { geometry, material } = it as { geometry?: THREE.BufferGeometry; material?: THREE.Material };
      geometry?.dispose();
      material?.dispose();
      it.customDepthMaterial?.dispose();
    });
  }

  clear(): void {
    for (const it of [...this.#props.children]) this.remove(it);
    this.halves = this.clearance = undefined;
    find("captions").replaceChildren();
    this.#captions.clear();
  }
}
