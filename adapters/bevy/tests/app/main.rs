//! The plugin in a headless app. It is one program, because Bevy is slow to link.

mod audio;
mod behavior;
mod bodies;
mod characters;
mod colliders;
mod faults;
mod game;
mod gizmos;
mod interpolation;
mod joints;
mod meshes;
mod messages;
mod nav;
mod removal;
