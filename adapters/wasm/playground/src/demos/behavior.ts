// Guards who patrol, chase and search by a behavior tree, which is shown as it runs.

import {
  type AgentId,
  Agents,
  type Call,
  type Leaf,
  MeshTree,
  type NavMesh,
  type TreeDefinition,
  type Vec3,
  type WalkerId,
} from "sinew";
import * as THREE from "three";

import { type Demo, STEP } from "../demo.js";
import { element } from "../page/dom.js";
import type { Panel } from "../page/panel.js";
import { colorOf } from "../view/looks.js";
import { type Block, meshOf } from "./blocks.js";
import { showNavMesh, WALKER } from "./walkers.js";

const SIGHT = 7;

const GUARD: TreeDefinition = {
  root: {
    type: "reactive_selector",
    name: "guard",
    children: [
      { type: "reactive_sequence", name: "chase", children: [{ call: "see_thief" }, { call: "run_at_thief" }] },
      {
        type: "sequence",
        name: "search",
        children: [
          { type: "check", name: "is alarmed", if: "alarmed" },
          { call: "walk", name: "go to last sighting" },
          { type: "delay", name: "look around", seconds: 1.5 },
          { type: "script", name: "calm down", code: "alarmed := false" },
        ],
      },
      {
        type: "sequence",
        name: "patrol",
        children: [{ call: "pick_post" }, { call: "walk" }, { type: "delay", name: "rest", seconds: 1 }],
      },
    ],
  },
};

/** The thief is the first walker, and entity 0. */
function leaves(navMesh: NavMesh, walls: MeshTree, walkers: WalkerId[]): Record<string, Leaf> {
  const walker = ({ entity }: Pick<Call, "entity">) => walkers[entity] as WalkerId;
  const eye = (entity: number) => new THREE.Vector3(...navMesh.walker(walker({ entity })).position).setY(1.4);
  const setOut = (call: Call) => navMesh.setGoal(walker(call), call.get("goal") as Vec3);
  return {
    see_thief(call) {
      const [from, to] = [eye(call.entity), eye(0)];
      if (from.distanceTo(to) > SIGHT || walls.isBlocked(from, to.clone().sub(from), 1)) return false;
      call.set("goal", to.setY(0));
      call.set("alarmed", true);
      return true;
    },
    run_at_thief: (call) => (setOut(call), "running"),
    pick_post(call) {
      const post = navMesh.nearest([26 * call.random() - 13, 0, 18 * call.random() - 9], 1);
      if (post) call.set("goal", post);
      return post !== undefined;
    },
    walk: {
      enter: setOut,
      tick: (call) => (navMesh.walker(walker(call)).state === "walking" ? "running" : "success"),
    },
  };
}

/** Lists an agent's nodes, and gives what colours them by what they last did. */
function showTree(panel: Panel, agents: Agents, agent: AgentId): { note: () => void; draw: () => void } {
  const [toggle, depths] = [panel.toggle("Behavior tree", true), [] as number[]];
  const rows = agents.outline(agent).map(({ label, parent }) => {
    const row = element("div", {}, label.replaceAll("_", " "));
    const depth = parent === null ? 0 : (depths[parent] ?? 0) + 1;
    depths.push(depth);
    row.style.marginLeft = `${String(12 * depth)}px`;
    return row;
  });
  const list = panel.add(element("div", { className: "tree" }, ...rows));
  agents.setTraced(agent, true);
  // The states are kept on the blackboard, a letter for each node, so that they rewind with the agent.
  const names: Record<string, string> = { r: "running", s: "success", f: "failure" };
  const read = () => (agents.get(agent, "shown") as string | undefined) ?? "-".repeat(rows.length);
  return {
    note() {
      const letters = read().split("");
      for (const { node, what } of agents.drainTrace()) letters[node] = what === "skipped" ? "-" : what.charAt(0);
      agents.set(agent, "shown", letters.join(""));
    },
    draw() {
      const letters = read();
      list.hidden = !toggle.checked;
      rows.forEach((row, node) => (row.dataset.state = names[letters.charAt(node)] ?? ""));
    },
  };
}

export const guards: Demo = {
  name: "guards",
  part: "Minds and paths",
  about:
    "Guards patrol, chase the thief whom they see, and search where they lost sight. All of it rewinds in mid-action.",
  start(context) {
    const { stage, panel, own } = context;
    const walls: Block[] = [
      [
        [-9, -2],
        [0, 2],
        [-5, -4.4],
      ],
      [
        [-9, -8.4],
        [0, 2],
        [-4.4, 2],
      ],
      [
        [2, 2.6],
        [0, 2],
        [-10, -2],
      ],
      [
        [6, 14],
        [0, 2],
        [-2.6, -2],
      ],
      [
        [-4, 5],
        [0, 2],
        [3, 3.6],
      ],
      [
        [8, 10],
        [0, 2],
        [3, 7],
      ],
      [
        [-4, -3.4],
        [0, 2],
        [3.6, 7],
      ],
    ];
    const paint = (_: WalkerId, row: number) =>
      colorOf(row === 0 ? 2 : agents.get(ids[row - 1] as AgentId, "alarmed") ? 4 : 1);
    const { navMesh, level, draw } = showNavMesh(context, [14, 10], walls, paint);
    const starts: Vec3[] = [
      [-11, 0, 7],
      [-1, 0, 7],
      [10, 0, -7],
      [-5, 0, -8],
      [6, 0, 1],
    ];
    const walkers = starts.map((it, index) => navMesh.addWalker(it, { ...WALKER, maxSpeed: index === 0 ? 5 : 2.6 }));
    const agents = own(new Agents(leaves(navMesh, own(new MeshTree(meshOf(level))), walkers)));
    const tree = agents.addTree(GUARD);
    const ids = walkers.slice(1).map((_, index) => agents.add(tree, index + 1));
    const [thief, watched] = walkers as [WalkerId, WalkerId];
    const live = showTree(panel, agents, ids[0] as AgentId);
    const heads = [thief, watched].map((id) => ({ id, position: new THREE.Vector3() }));
    for (const { id, position } of heads)
      stage.caption(id === thief ? "Thief" : "This guard's tree is shown", position);
    stage.look([3, 0, 0], 39, 0.15, 0.85);
    return {
      parts: [agents, navMesh],
      help: "Click the floor to move the thief",
      step() {
        agents.tick(STEP);
        navMesh.step(STEP);
        live.note();
      },
      click() {
        const goal = navMesh.nearest(stage.pointedAt() ?? [0, 0, 0], 1);
        if (goal) navMesh.setGoal(thief, goal);
      },
      draw() {
        draw();
        live.draw();
        for (const { id, position } of heads) position.set(...navMesh.walker(id).position).setY(2.2);
      },
    };
  },
};
