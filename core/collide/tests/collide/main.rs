//! Shapes against slow references.

mod contacts;
mod meshes;
mod queries;
mod reference;
