//! Only this crate's manifest matters.
//!
//! Cargo builds a crate again when a feature of any of its dependencies changes. The members that a
//! plain `cargo test` leaves out add features to `syn` and a few others, which would have every part built
//! twice. To see what is missing here, compare `cargo tree --prefix none --format '{p} {f}'` with and without
//! the arguments in `.ci/test-all`.
