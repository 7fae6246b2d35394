// A scanner that casts thousands of rays at a mesh in each step.

import { MeshTree } from "sinew";
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import { at, type Demo, STEP } from "../demo.js";
import { overlay, upload } from "../view/lines.js";
import { ground, plain, solid } from "../view/looks.js";
import { meshOf } from "./blocks.js";

const [RINGS, AROUND, RANGE] = [48, 512, 16];
const RAYS = RINGS * AROUND;

function fan(): Float32Array {
  const [rays, direction] = [new Float32Array(6 * RAYS), new THREE.Vector3()];
  for (let ray = 0; ray < RAYS; ray++) {
    const [down, turn] = [1.05 + (1.35 * Math.floor(ray / AROUND)) / RINGS, (2 * Math.PI * ray) / AROUND];
    direction.setFromSphericalCoords(1, down, turn).toArray(rays, 6 * ray + 3);
  }
  return rays;
}

export const lidar: Demo = {
  name: "lidar",
  part: "Rays",
  about: "A scanner circles, and casts all of its rays through an eight-wide tree in every step.",
  start(context) {
    const { stage, own } = context;
    const pillars = Array.from({ length: 10 }, (_, it) =>
      new THREE.CylinderGeometry(0.45, 0.55, 3 + (it % 3), 24)
        .translate(8.5, 1.5 + (it % 3) / 2, 0)
        .rotateY(0.2 * Math.PI * it),
    );
    const things = mergeGeometries([new THREE.TorusKnotGeometry(1.7, 0.52, 320, 32).translate(0, 3, 0), ...pillars]);
    const mesh = meshOf(mergeGeometries([things, new THREE.PlaneGeometry(60, 60).rotateX(-Math.PI / 2)]));
    const tree = own(new MeshTree(mesh));
    stage.add(solid(things, plain("#3c4759")));
    stage.add(ground());
    const scanner = stage.add(new THREE.Mesh(new THREE.SphereGeometry(0.2), new THREE.MeshBasicMaterial()));
    const look = new THREE.PointsMaterial({ size: 0.13, vertexColors: true });
    const cloud = stage.add(
      Object.assign(new THREE.Points(new THREE.BufferGeometry(), look), { frustumCulled: false }),
    );
    const drawTree = overlay(context, "Tree", () => tree.draw(), { opacity: 0.3 });
    stage.look([0, 1.5, 0], 23, 0.3, 0.5);

    const [rays, points, point, color] = [fan(), new Float32Array(6 * RAYS), new THREE.Vector3(), new THREE.Color()];
    let [time, hits] = [0, tree.castRays([])];
    return {
      step() {
        time += 0.4 * STEP;
        scanner.position.set(5.5 * Math.sin(time), 3, 5.5 * Math.cos(time));
        for (let ray = 0; ray < RAYS; ray++) scanner.position.toArray(rays, 6 * ray);
        hits = tree.castRays(rays, RANGE);
      },
      draw() {
        let count = 0;
        for (let ray = 0; ray < hits.count; ray++) {
          const distance = at(hits.data, 2 * ray + 1);
          if (distance > RANGE) continue;
          // Short of the surface, which would otherwise hide half of the point.
          point
            .fromArray(rays, 6 * ray + 3)
            .multiplyScalar(distance - 0.08)
            .add(scanner.position)
            .toArray(points, 6 * count);
          color.setHSL((0.75 * distance) / RANGE - 0.12, 1, 0.55).toArray(points, 6 * count++ + 3);
        }
        upload(cloud.geometry, points, count, 6, { position: [3, 0], color: [3, 3] });
        drawTree();
      },
      figures: () => ({ "Rays a step": RAYS, Triangles: mesh.indices.length / 3 }),
    };
  },
};
