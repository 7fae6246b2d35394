//! Smoke on a grid, and matter as particles.

mod solid;

mod smoke;

mod matter;
