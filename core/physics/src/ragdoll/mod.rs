//! Ragdolls, and the skeletons that they are built from.

mod skeleton;

pub use skeleton::{Bone, Skeleton};
