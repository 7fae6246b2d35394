//! The solver alone. Whole scenes are tested through `sinew-physics`.

mod contacts;
