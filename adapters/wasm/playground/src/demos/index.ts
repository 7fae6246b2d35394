// Every sample, in the order of the list.

import type { Demo } from "../demo.js";
import { house } from "./acoustics.js";
import { circuit } from "./audio.js";
import { guards } from "./behavior.js";
import { drive } from "./drive.js";
import { game } from "./game.js";
import { level } from "./level.js";
import { matterDemos } from "./matter.js";
import { crowd, maze } from "./navigation.js";
import { prediction } from "./network.js";
import { physicsDemos } from "./physics.js";
import { tour } from "./planning.js";
import { lidar } from "./rays.js";
import { smoke } from "./smoke.js";

export function allDemos(): Demo[] {
  const others = [smoke, ...matterDemos, guards, crowd, maze, tour, circuit, house, prediction, game, lidar];
  return [...physicsDemos(), drive, level, ...others];
}
