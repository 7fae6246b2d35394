// Many copies of one geometry in one draw call, listed afresh for each frame.

import * as THREE from "three";

const WHITE = new THREE.Color("white");

export class Batch extends THREE.Group {
  #mesh: THREE.InstancedMesh;

  constructor(
    geometry: THREE.BufferGeometry,
    material: THREE.Material,
    private readonly castsShadow = true,
  ) {
    super();
    this.#mesh = this.#allocate(geometry, material, 16);
  }

  begin(): void {
    this.#mesh.count = 0;
    this.visible = false;
  }

  /** A geometry that has colours of its own keeps them. */
  put(matrix: THREE.Matrix4, color: THREE.Color): void {
    if (this.#mesh.count === this.#mesh.instanceMatrix.count) this.#grow();
    const mesh = this.#mesh;
    mesh.setMatrixAt(mesh.count, matrix);
    mesh.setColorAt(mesh.count++, (mesh.material as THREE.Material).vertexColors ? WHITE : color);
    this.visible = mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  #grow(): void {
    const old = this.#mesh;
    this.#mesh = this.#allocate(old.geometry, old.material as THREE.Material, 2 * old.count);
    this.#mesh.instanceMatrix.array.set(old.instanceMatrix.array);
    this.#mesh.instanceColor?.array.set(old.instanceColor?.array ?? []);
    this.#mesh.count = old.count;
    old.removeFromParent().dispose();
  }

  #allocate(geometry: THREE.BufferGeometry, material: THREE.Material, capacity: number): THREE.InstancedMesh {
    const mesh = new THREE.InstancedMesh(geometry, material, capacity);
    mesh.instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    Object.assign(mesh, { count: 0, frustumCulled: false, castShadow: this.castsShadow, receiveShadow: true });
    this.add(mesh);
    return mesh;
  }
}
