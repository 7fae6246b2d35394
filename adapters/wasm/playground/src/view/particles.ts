// Draws particles as shaded balls, each from a single point.

import type { Rows } from "sinew";
import * as THREE from "three";

import { upload } from "./lines.js";
import { SHADOW_PIXELS } from "./looks.js";

const vertexShader = `
  uniform float diameter, pixels, froth, scatter;
  uniform vec3 colors[4];
  attribute vec3 velocity;
  attribute vec2 kind;
  varying vec3 tint;
  void main() {
    // Particles are filled in rows, which a nudge by each one's id hides.
    vec3 nudge = fract(43758.5 * sin(mod(kind.y, 4096.0) * vec3(12.9898, 78.233, 37.719))) - 0.5;
    vec4 seen = modelViewMatrix * vec4(position + scatter * diameter * nudge, 1.0);
    float grain = 0.88 + 0.24 * fract(0.618034 * mod(kind.y, 4096.0));
    tint = mix(grain * colors[int(kind.x)], vec3(1.0), min(froth * dot(velocity, velocity), 0.8));
    gl_Position = projectionMatrix * seen;
    gl_PointSize = 0.5 * pixels * projectionMatrix[1][1] * diameter / gl_Position.w;
  }`;

const fragmentShader = `
  varying vec3 tint;
  void main() {
    vec2 across = vec2(2.0, -2.0) * (gl_PointCoord - 0.5);
    float depth = 1.0 - dot(across, across);
    if (depth < 0.0) discard;
    float light = max(dot(vec3(across, sqrt(depth)), vec3(0.35, 0.7, 0.62)), 0.0);
    gl_FragColor = vec4(tint * (0.4 + 0.65 * light) + 0.15 * pow(light, 24.0), 1.0);
    #include <colorspace_fragment>
  }`;

export class ParticleView extends THREE.Points<THREE.BufferGeometry, THREE.ShaderMaterial> {
  /** Takes a colour for each of up to four materials. `froth` is how quickly speed turns it white. */
  constructor(diameter: number, colors: string[], { froth = 0, scatter = 0.6 } = {}) {
    const uniforms = {
      diameter: { value: diameter },
      pixels: { value: 1 },
      froth: { value: froth },
      scatter: { value: scatter },
      colors: { value: [0, 1, 2, 3].map((it) => new THREE.Color(colors[it] ?? "white")) },
    };
    super(new THREE.BufferGeometry(), new THREE.ShaderMaterial({ uniforms, vertexShader, fragmentShader }));
    const inShadow = { ...uniforms, pixels: { value: SHADOW_PIXELS } };
    this.customDepthMaterial = new THREE.ShaderMaterial({ uniforms: inShadow, vertexShader, fragmentShader });
    [this.frustumCulled, this.castShadow] = [false, true];
    this.onBeforeRender = (renderer) => (uniforms.pixels.value = renderer.domElement.height);
  }

  update({ count, stride, data }: Rows<Float32Array>): void {
    upload(this.geometry, data, count, stride, { position: [3, 0], velocity: [3, 3], kind: [2, 6] });
    this.visible = count > 0;
  }
}
