//! Rigid bodies, characters and vehicles.

mod world;

mod colliders;

mod bodies;

mod motion;

mod joints;

mod characters;

mod vehicles;

mod queries;

mod events;

mod hooks;
