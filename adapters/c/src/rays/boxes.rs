//! A tree of boxes that move.

use std::cell::Cell;

use sinew_bvh::{ConvexVolume, DynamicTree, LeafId};
use sinew_math::Aabb;

use super::queries::{self, SinewRay, SinewTreeFilter, SinewTreeHit};
use crate::boundary::objects::copy;
use crate::boundary::results::with_scratch;
use crate::prelude::*;

/// Boxes that come, go and move. Queries know each by a value of yours, which should be its own.
pub struct SinewDynamicTree(DynamicTree);
objects!(SinewDynamicTree: DynamicTree);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewLeafId {
    pub bits: u64,
}
ids!(SinewLeafId: LeafId);

/// The values of two leaves, the lower first.
#[repr(C)]
pub struct SinewLeafPair {
    pub values: [u32; 2],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_create(tree: *mut *mut SinewDynamicTree) -> SinewStatus {
    create(tree, || Ok(DynamicTree::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_destroy(tree: *mut SinewDynamicTree) -> SinewStatus {
    destroy(tree)
}

/// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_copy(
    tree: *const SinewDynamicTree,
    target: *mut *mut SinewDynamicTree,
) -> SinewStatus {
    copy(tree, target)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_insert(
    tree: *mut SinewDynamicTree,
    bounds: SinewAabb,
    value: u32,
    leaf: *mut SinewLeafId,
) -> SinewStatus {
    give_id(leaf, || {
        Ok(write(tree)?.insert(bounds.into(), value)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_remove(
    tree: *mut SinewDynamicTree,
    leaf: SinewLeafId,
) -> SinewStatus {
    run(|| Ok(write(tree)?.remove(leaf.id()).map(drop)?))
}

/// Gives `count` leaves their boxes at once.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_set_bounds(
    tree: *mut SinewDynamicTree,
    leaves: *const SinewLeafId,
    bounds: *const SinewAabb,
    count: usize,
) -> SinewStatus {
    thread_local!(static MOVES: Cell<Vec<(LeafId, Aabb)>> = const { Cell::new(Vec::new()) });
    run(|| {
        let given = slice(leaves, count)?.iter().zip(slice(bounds, count)?);
        with_scratch(&MOVES, |moves| {
            moves.extend(given.map(|(leaf, bounds)| (leaf.id(), Aabb::from(*bounds))));
            Ok(write(tree)?.set_bounds(moves)?)
        })
    })
}

/// Keeps a box round `tight` with about `margin` to spare. `changed`, which may be NULL, says if it had to move.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_move_leaf(
    tree: *mut SinewDynamicTree,
    leaf: SinewLeafId,
    tight: SinewAabb,
    margin: f32,
    changed: *mut bool,
) -> SinewStatus {
    give_id(changed, || {
        Ok(write(tree)?.move_leaf(leaf.id(), tight.into(), margin)?)
    })
}

/// The nearest hit. A ray that starts in a box hits it at once.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_cast_ray(
    tree: *const SinewDynamicTree,
    ray: *const SinewRay,
    filter: *const SinewTreeFilter,
    hit: *mut SinewTreeHit,
) -> SinewStatus {
    give(hit, || queries::cast_ray(&*read(tree)?, get(ray)?, filter))
}

/// What a box touches first as it moves by `travel`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_cast_box(
    tree: *const SinewDynamicTree,
    bounds: SinewAabb,
    travel: SinewVec3,
    hit: *mut SinewTreeHit,
) -> SinewStatus {
    give(hit, || {
        queries::cast_box(&*read(tree)?, bounds.into(), travel)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_nearest_point(
    tree: *const SinewDynamicTree,
    point: SinewVec3,
    max_distance: f32,
    hit: *mut SinewTreeHit,
) -> SinewStatus {
    give(hit, || {
        queries::nearest_point(&*read(tree)?, point, max_distance)
    })
}

/// The values of the leaves that touch a box, in rising order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_overlap_box(
    tree: *const SinewDynamicTree,
    bounds: SinewAabb,
    values: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((values, capacity, count), |list| {
        queries::overlap(&*read(tree)?, &queries::region(bounds)?, list);
        Ok(())
    })
}

/// As `sinew_tree_overlap_frustum`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_overlap_frustum(
    tree: *const SinewDynamicTree,
    view_projection: *const f32,
    values: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((values, capacity, count), |list| {
        let frustum = ConvexVolume::from_view_projection(get(view_projection.cast())?)?;
        queries::overlap(&*read(tree)?, &frustum, list);
        Ok(())
    })
}

/// Each two leaves that overlap, once, in an order that follows the tree's shape.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_pairs(
    tree: *const SinewDynamicTree,
    pairs: *mut SinewLeafPair,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((pairs, capacity, count), |list| {
        read(tree)?.pairs(|a, b| list.push(SinewLeafPair { values: [a, b] }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_dynamic_tree_draw(
    tree: *const SinewDynamicTree,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(tree, (lines, capacity, count))
}
