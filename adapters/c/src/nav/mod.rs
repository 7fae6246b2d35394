//! Navmeshes, crowds and grids.

mod baker;

mod mesh;

mod search;

mod crowd;

mod grid;
