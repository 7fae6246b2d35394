// A tour that is shortened a little in each step.

import { Tour } from "sinew";
import * as THREE from "three";

import { at, type Demo, seeded } from "../demo.js";
import { Batch } from "../view/batch.js";
import { ground, plain } from "../view/looks.js";

const STOPS = 1500;

export const tour: Demo = {
  name: "tour",
  part: "Minds and paths",
  about: "A round trip through 1,500 stops is shortened a little in each step.",
  start({ stage, own }) {
    const random = seeded(1);
    const stops = Array.from({ length: STOPS }, () => [60 * random() - 30, 0.2, 40 * random() - 20]).flat();
    const search = own(new Tour(stops));
    const firstLength = search.length;
    const legs = stage.add(new Batch(new THREE.BoxGeometry(0.2, 0.2, 1).translate(0, 0, -0.5), plain()));
    const [from, to, scale] = [new THREE.Vector3(), new THREE.Vector3(), new THREE.Vector3(1, 1, 1)];
    const [matrix, color] = [new THREE.Matrix4(), new THREE.Color()];
    stage.add(ground());
    stage.look([2, 0, 1.5], 72, 0, 1.05);
    return {
      parts: [search],
      stepsPerSnapshot: 2,
      help: "The colour goes once round the rainbow along the tour",
      step: () => void search.run(30),
      draw() {
        const { count, data } = search.order();
        legs.begin();
        for (let leg = 0; leg < count; leg++) {
          from.fromArray(stops, 3 * at(data, leg));
          to.fromArray(stops, 3 * at(data, (leg + 1) % count));
          matrix
            .identity()
            .lookAt(from, to, legs.up)
            .scale(scale.setZ(from.distanceTo(to) + 0.1));
          legs.put(matrix.setPosition(from), color.setHSL(leg / count, 0.85, 0.62, THREE.SRGBColorSpace));
        }
      },
      figures: () => ({
        Length: `${search.length.toFixed(1)} m`,
        Saved: `${(100 * (1 - search.length / firstLength)).toFixed(1)}%`,
      }),
    };
  },
};
