// The colours and materials of everything on the stage.

import * as THREE from "three";

export const PALETTE = ["#ff8a4c", "#ffc857", "#4ecdc4", "#5aa9ff", "#ff6b81", "#a78bfa", "#8bd46e", "#f4f1e8"].map(
  (it) => new THREE.Color(it),
);
/** Along a side of the sun's shadow map. */
export const SHADOW_PIXELS = 2048;
export const GROUND = new THREE.Color("#343e4e");
export const STONE = new THREE.Color("#707b8e");

/** One of the palette's colours for any whole number. */
export const colorOf = (id: number): THREE.Color => PALETTE[Math.abs(id) % PALETTE.length] ?? STONE;

export const plain = (color: THREE.ColorRepresentation = "white"): THREE.MeshLambertMaterial =>
  new THREE.MeshLambertMaterial({ color });

/** For what never moves: it has a line at every metre of the world, which fades before it would shimmer. */
export function ruled(color: THREE.ColorRepresentation = "white"): THREE.MeshLambertMaterial {
  const material = new THREE.MeshLambertMaterial({ color, flatShading: true, side: THREE.DoubleSide });
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `varying vec3 place;\n${shader.vertexShader}`.replace(
      "#include <fog_vertex>",
      `#include <fog_vertex>
      vec4 local = vec4(position, 1.0);
      #ifdef USE_INSTANCING
        local = instanceMatrix * local;
      #endif
      place = (modelMatrix * local).xyz;`,
    );
    shader.fragmentShader = `varying vec3 place;\n${shader.fragmentShader}`.replace(
      "#include <color_fragment>",
      `#include <color_fragment>
      vec3 pixel = fwidth(place);
      vec3 line = 1.0 - min(abs(fract(place + 0.5) - 0.5) / max(pixel, 1e-5), 1.0);
      line *= step(0.02 * length(pixel), pixel) * (1.0 - smoothstep(0.05, 0.4, pixel));
      diffuseColor.rgb *= 1.0 + 0.35 * max(line.x, max(line.y, line.z));`,
    );
  };
  return material;
}

/** A mesh that casts and takes shadows. */
export function solid(geometry: THREE.BufferGeometry, material: THREE.Material): THREE.Mesh {
  return Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, receiveShadow: true });
}

export const groundGeometry = (): THREE.BufferGeometry =>
  new THREE.PlaneGeometry(1200, 1200, 24, 24).rotateX(-Math.PI / 2);

/** A floor at a height of zero, out to the fog. */
export const ground = (): THREE.Mesh => Object.assign(solid(groundGeometry(), ruled(GROUND)), { castShadow: false });

/** Takes nine numbers for each triangle. */
export function triangleGeometry(corners: Float32Array): THREE.BufferGeometry {
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(corners, 3));
  geometry.computeVertexNormals();
  return geometry;
}
