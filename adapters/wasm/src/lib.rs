//! The whole module of the npm package: physics, and every other part beside it.
//!
//! This is the package's inside, with the conventions of `sinew-wasm-physics`. The TypeScript in
//! `../api` is what users call. A new part is a module here, a class there, and a line of `index.ts`.

mod acoustics;
mod audio;
mod behavior;
mod files;
mod fluids;
mod game;
mod grid;
mod ids;
mod navigation;
mod party;
mod planning;
mod puppets;
mod rays;
mod samples;
