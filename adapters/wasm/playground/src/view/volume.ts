// Draws smoke and its glow, by marching through a 3D texture.

import type { Rows } from "sinew";
import * as THREE from "three";

import { at } from "../demo.js";

const vertexShader = `
  varying vec3 surface;
  void main() {
    surface = (modelMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * viewMatrix * vec4(surface, 1.0);
  }`;

const fragmentShader = `
  uniform highp sampler3D cells;
  uniform vec3 least, size;
  uniform vec4 ball;
  varying vec3 surface;
  vec2 read(vec3 place) { return texture(cells, (place - least) / size).rg; }
  void main() {
    vec3 way = normalize(surface - cameraPosition);
    vec3 a = (least - cameraPosition) / way, b = (least + size - cameraPosition) / way;
    vec3 first = min(a, b), last = max(a, b);
    float near = max(max(first.x, first.y), max(first.z, 0.0)), far = min(min(last.x, last.y), last.z);
    vec3 toBall = ball.xyz - cameraPosition;
    float along = dot(toBall, way), inside = ball.w * ball.w - dot(toBall, toBall) + along * along;
    if (inside > 0.0) far = min(far, along - sqrt(inside));

    float stride = size.y / 64.0;
    float dither = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584))));
    vec4 sum = vec4(0.0);
    for (float t = near + dither * stride; t < far && sum.a < 0.98; t += stride) {
      vec3 place = cameraPosition + t * way;
      vec2 here = read(place);
      if (here.r < 0.004) continue;
      vec3 sun = stride * vec3(-0.4, 0.75, 0.5);
      float shade = exp(-2.2 * (read(place + 2.0 * sun).r + read(place + 5.0 * sun).r));
      vec3 color = mix(vec3(0.07, 0.085, 0.12), vec3(0.95, 0.92, 0.88), shade);
      color += here.g * here.g * vec3(9.0, 1.9, 0.25);
      float fade = smoothstep(0.0, 0.15, 1.0 - (place.y - least.y) / size.y);
      sum += (1.0 - sum.a) * (1.0 - exp(-1.1 * fade * here.r)) * vec4(color, 1.0);
    }
    gl_FragColor = vec4(sum.rgb / max(sum.a, 1e-4), sum.a);
    #include <colorspace_fragment>
  }`;

export class VolumeView extends THREE.Mesh<THREE.BufferGeometry, THREE.ShaderMaterial> {
  readonly #bytes: Uint8Array;
  readonly #texture: THREE.Data3DTexture;

  /** Its position is the box's least corner. `ball` is the centre and radius of a solid that hides what is behind it. */
  constructor([x, y, z]: [number, number, number], cellSize: number, ball = new THREE.Vector4(0, 0, 0, 0)) {
    const [size, bytes] = [new THREE.Vector3(x, y, z).multiplyScalar(cellSize), new Uint8Array(2 * x * y * z)];
    const texture = new THREE.Data3DTexture(bytes, x, y, z);
    Object.assign(texture, { format: THREE.RGFormat, minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter });
    const uniforms = { cells: { value: texture }, size: { value: size }, ball: { value: ball } };
    const look = { transparent: true, depthWrite: false };
    super(
      new THREE.BoxGeometry(size.x, size.y, size.z).translate(size.x / 2, size.y / 2, size.z / 2),
      new THREE.ShaderMaterial({ uniforms, vertexShader, fragmentShader, ...look }),
    );
    this.material.uniforms.least = { value: this.position };
    // Its front lets walls hide it. From inside, there is only its back.
    this.onBeforeRender = (_renderer, _scene, { position }) => {
      const isInside =
        new THREE.Box3(this.position.clone(), this.position.clone().add(size)).distanceToPoint(position) < 0.3;
      Object.assign(this.material, { side: isInside ? THREE.BackSide : THREE.FrontSide, depthTest: !isInside });
    };
    [this.#bytes, this.#texture] = [bytes, texture];
    this.material.addEventListener("dispose", () => texture.dispose());
  }

  /** Takes soot as field 0 and heat as field 1, each from 0 to 1. */
  update(field: 0 | 1, { count, data }: Rows<Float32Array>): void {
    for (let cell = 0; cell < count; cell++)
      this.#bytes[2 * cell + field] = 255 * Math.min(Math.max(at(data, cell), 0), 1);
    this.#texture.needsUpdate = true;
  }
}
