//! Trees of triangles and of boxes, and the queries on them.

mod queries;

mod triangles;

mod boxes;
