// A house, through which sound finds its way to a listener.

import { type AcousticMaterial, Acoustics, type Bank, type Vec3 } from "sinew";
import * as THREE from "three";

import { type Demo, STEP } from "../demo.js";
import { Batch } from "../view/batch.js";
import { colorOf, ground, plain, ruled, solid } from "../view/looks.js";
import { type Block, blockGeometry, meshOf } from "./blocks.js";
import { openSound } from "./sound.js";

const EAR = 1.5;
const wall = (x: Block[0], z: Block[2], height = 3): Block => [x, [0, height], z];

/** A carpeted parlour and a corridor, and to their east a stone hall. What has no colour is not drawn. */
const ROOMS: { material: AcousticMaterial; color?: string; blocks: Block[] }[] = [
  {
    material: "carpet",
    color: "#7c4a55",
    blocks: [
      [
        [-12, -2],
        [-0.3, 0],
        [-6, 2],
      ],
    ],
  },
  {
    material: "wood",
    color: "#80664a",
    blocks: [
      [
        [-12, -2],
        [-0.3, 0],
        [2, 6],
      ],
    ],
  },
  {
    material: "stone",
    color: "#4d586b",
    blocks: [
      [
        [-2, 12],
        [-0.3, 0],
        [-6, 6],
      ],
    ],
  },
  {
    material: "plaster",
    blocks: [
      [
        [-12.3, -2],
        [3, 3.3],
        [-6.3, 6.3],
      ],
    ],
  },
  {
    material: "stone",
    blocks: [
      [
        [-2.3, 12.3],
        [6, 6.3],
        [-6.3, 6.3],
      ],
      [
        [-2.3, -2],
        [3, 6],
        [-6, 6],
      ],
    ],
  },
  {
    material: "plaster",
    color: "#b3bccb",
    blocks: [
      wall([-12.3, -12], [-6, 6]),
      wall([-12.3, -2], [-6.3, -6]),
      wall([-12.3, -2], [6, 6.3]),
      wall([-12, -10.5], [1.7, 2]),
      wall([-9, -2.3], [1.7, 2]),
    ],
  },
  {
    material: "stone",
    color: "#8794aa",
    blocks: [
      wall([-2.3, -2], [-6, 3.2]),
      wall([-2.3, -2], [4.8, 6]),
      wall([12, 12.3], [-6, 6], 6),
      wall([-2, 12.3], [-6.3, -6], 6),
      wall([-2, 12.3], [6, 6.3], 6),
      wall([4, 4.6], [-6, 1], 6),
    ],
  },
];

const send = { bus: "room", gain: 0.5 };
const BANK: Bank = {
  buses: [{ name: "room", effects: [{ reverb: {} }] }],
  events: [
    { name: "Radio", clip: { sample: "tune" }, looping: true, spatial: { near: 4 }, send },
    {
      name: "Bell",
      clip: { sequence: [{ sample: "bell" }, { silence: 1.5 }] },
      looping: true,
      spatial: { near: 4 },
      send,
    },
  ],
};
const SOURCES: Record<string, Vec3> = { Radio: [-4.5, 1.2, -3.5], Bell: [9, 1.5, -4] };

export const house: Demo = {
  name: "house",
  part: "Sound",
  about:
    "Sound is muffled by walls, comes round corners, and rings as the room does. The roof is there, though it is not drawn.",
  start(context) {
    const { stage, panel, keys, own } = context;
    const acoustics = own(new Acoustics());
    for (const { material, color, blocks } of ROOMS) {
      acoustics.addMesh(meshOf(blockGeometry(blocks)), { material });
      const low = blocks.map(([x, y, z]): Block => [x, [y[0], Math.min(y[1], 1.1)], z]);
      if (color) stage.add(solid(blockGeometry(low), ruled(color)));
    }
    const doorId = acoustics.addBox([0.8, 1.5, 0.05], { material: "wood", moving: true });
    const door = stage.add(solid(new THREE.BoxGeometry(1.6, 1.1, 0.1).translate(0, -0.95, 0), plain("#d79a55")));
    acoustics.bake({
      region: [
        [-12, 0, -6],
        [12, 6, 6],
      ],
    });

    const sound = openSound(context, BANK);
    const [opening, paths] = [
      panel.slider("Door", { max: 100, value: 100, unit: "% open" }),
      panel.toggle("Sound paths", true),
    ];
    const sources = Object.entries(SOURCES).map(([name, position]) => {
      const place = new THREE.Vector3(...position);
      stage.add(solid(new THREE.SphereGeometry(0.35), plain(colorOf(1)))).position.copy(place);
      stage.caption(name, place.clone().setY(2.4));
      return { name, place, id: acoustics.addSource(position), voice: sound.speaker.play(name, { position }) };
    });
    const ear = new THREE.Vector3(1, EAR, -1);
    const figure = stage.add(solid(new THREE.CapsuleGeometry(0.3, 1.2).translate(0, 0.9 - EAR, 0), plain(colorOf(2))));
    const beams = stage.add(
      new Batch(new THREE.BoxGeometry(0.07, 0.07, 1).translate(0, 0, -0.5), new THREE.MeshBasicMaterial(), false),
    );
    stage.add(ground()).position.y = -0.3;
    stage.look([2.2, 0, 0], 35, 0, 0.95);

    let [isHeld, ticks] = [false, 0];
    const [from, to, matrix, color] = [
      new THREE.Vector3(),
      new THREE.Vector3(),
      new THREE.Matrix4(),
      new THREE.Color(),
    ];
    return {
      help: "Drag the listener, or walk with W A S D · a red path is blocked, and a yellow one goes round",
      press: () => (isHeld = stage.pointer.distanceToPoint(ear.clone().setY(1)) < 1),
      release: () => (isHeld = false),
      step() {
        if (isHeld) ear.copy(stage.pointedAt(1) ?? ear);
        ear.add(stage.heading(keys, 4 * STEP)).clamp(from.set(-11.6, EAR, -5.6), to.set(11.6, EAR, 5.6));
        door.position.set(-9.75 + 0.016 * opening(), 1.5, 2.05);
        acoustics.setPose(doorId, door.position);
        acoustics.update(ear, STEP);
        sound.speaker.setListener(ear);
        for (const { id, voice } of sources) sound.speaker.setPropagation(voice, acoustics.heard(id).propagation);
        if (ticks++ % 6 === 0) sound.speaker.setReverb("room", acoustics.reverb());
      },
      draw() {
        const { count, stride, data } = acoustics.draw("paths");
        figure.position.copy(ear);
        beams.begin();
        for (let row = 0; paths.checked && row < count * stride; row += stride) {
          const length = from.fromArray(data, row).distanceTo(to.fromArray(data, row + 6));
          matrix
            .identity()
            .lookAt(from, to, beams.up)
            .scale(to.set(1, 1, length));
          beams.put(matrix.setPosition(from), color.fromArray(data, row + 3).convertSRGBToLinear());
        }
      },
      frame: sound.frame,
      figures: () => ({
        ...sound.figures(),
        "Room decay": `${acoustics.reverb().decay[1].toFixed(2)} s`,
        ...Object.fromEntries(
          sources.map(({ name, id }) => [name, `${(100 * acoustics.heard(id).occlusion).toFixed(0)}% hidden`]),
        ),
      }),
    };
  },
};
