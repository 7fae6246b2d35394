//! The physics-only module of the npm package, and what the whole one shares with it.
//!
//! This is the package's inside. Definitions come in as JSON, vectors as a few [`Numbers`], and ids as
//! plain numbers. What is not one number goes out through the [`reply`]. The TypeScript in `../api`
//! is what users call, and documents each call and the layout of its reply.

#![expect(
    missing_docs,
    clippy::missing_errors_doc,
    reason = "the TypeScript has the docs"
)]

mod actors;
mod bodies;
mod input;
mod joints;
mod queries;
mod reply;
mod shapes;
mod shelf;
mod views;
mod world;

pub use input::{Numbers, handle, number, parse, parse_verbatim, triples, whole};
pub use reply::{Part, Reply, reply};
pub use shelf::Shelf;
pub use views::{write_colliders, write_triangles};
pub use world::RawWorld;

/// An error becomes an exception once the call has returned, so nothing is left borrowed.
pub type Result<T = ()> = std::result::Result<T, wasm_bindgen::JsError>;

/// A hash as text, since a number would lose its low bits.
pub fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
