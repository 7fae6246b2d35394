//! What happens to every call on its way between C and Rust.

pub(crate) mod status;

pub(crate) mod jobs;

pub(crate) mod convert;
mod errors;
pub(crate) mod handles;
pub(crate) mod objects;
pub(crate) mod pointers;
pub(crate) mod results;

#[cfg(test)]
mod tests;
