//! The trees, through their public API.

mod agreement;
mod brute;
mod dynamic;
mod scenes;
