//! A static tree of triangles.

use std::cell::Cell;

use sinew_bvh::{AlignedBytes, BuildMethod, BuildSettings, ConvexVolume, Hit, NodeFormat, Sphere};
use sinew_bvh::{Tree, Triangle, WideTree};

use super::queries::{self, SinewRay, SinewTreeFilter, SinewTreeHit, accepting};
use crate::boundary::handles::{Reading, glance};
use crate::boundary::pointers::Output;
use crate::boundary::results::with_scratch;
use crate::prelude::*;

/// Triangles that never move, for rays and other queries. A single query with no filter takes no lock, so that
/// threads share it for free: do not destroy it on another thread during one.
pub struct SinewTree(WideTree);
objects!(SinewTree: WideTree);

/// A filter could destroy it.
fn filtered(tree: *const SinewTree, filter: *const SinewTreeFilter) -> Result<Reading<SinewTree>> {
    if filter.is_null() {
        glance(tree)
    } else {
        read(tree)
    }
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewBuildMethod {
    /// The best trees.
    BinnedSah,
    /// The fastest build.
    Morton,
    Insertion,
}
choices!(SinewBuildMethod: BuildMethod { BinnedSah, Morton, Insertion });

#[repr(C)]
pub struct SinewTreeDef {
    pub triangles: SinewTriangles,
    pub method: MaybeUninit<SinewBuildMethod>,
    /// The most triangles in a leaf, held to 1 to 63: 8.
    pub leaf_size: u32,
    /// Whether nodes take half the memory, and are slower.
    pub is_quantized: bool,
    pub reserved: [u64; 8],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_tree_def() -> SinewTreeDef {
    SinewTreeDef {
        triangles: SinewTriangles::NONE,
        method: BuildMethod::default().to_c(),
        leaf_size: 8,
        is_quantized: false,
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_create(
    def: *const SinewTreeDef,
    jobs: *const SinewJobs,
    tree: *mut *mut SinewTree,
) -> SinewStatus {
    create(tree, || {
        let def = get(def)?;
        def.reserved.check::<SinewTreeDef>()?;
        let (vertices, triangles) = def.triangles.slices()?;
        let mut settings = BuildSettings::default()
            .with_method(def.method.to_rust()?)
            .with_leaf_size(def.leaf_size as usize);
        if def.is_quantized {
            settings = settings.with_node_format(NodeFormat::Quantized);
        }
        let jobs = host_jobs(jobs)?;
        Ok(WideTree::from_indexed(
            vertices, triangles, &settings, &jobs,
        )?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_destroy(tree: *mut SinewTree) -> SinewStatus {
    destroy(tree)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_save(
    tree: *const SinewTree,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((bytes, capacity, count), |list| {
        list.copy(read(tree)?.as_bytes());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_load(
    bytes: *const u8,
    size: usize,
    tree: *mut *mut SinewTree,
) -> SinewStatus {
    create(tree, || {
        let bytes = AlignedBytes::from(slice(bytes, size)?);
        Ok(WideTree::from_bytes(bytes)?)
    })
}

/// The box round all of it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_bounds(tree: *const SinewTree, bounds: *mut SinewAabb) -> SinewStatus {
    give(bounds, || Ok(glance(tree)?.total_bounds().into()))
}

/// The nearest hit. Both faces of a triangle count, and no ray slips between two.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_cast_ray(
    tree: *const SinewTree,
    ray: *const SinewRay,
    filter: *const SinewTreeFilter,
    hit: *mut SinewTreeHit,
) -> SinewStatus {
    give(hit, || {
        queries::cast_ray(&*filtered(tree, filter)?, get(ray)?, filter)
    })
}

/// The nearest hit of each of `count` rays. After an error, those before the bad ray are written.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_cast_rays(
    tree: *const SinewTree,
    rays: *const SinewRay,
    count: usize,
    hits: *mut SinewTreeHit,
) -> SinewStatus {
    run(|| {
        let (tree, hits) = (read(tree)?, Output::new(hits, count)?);
        for (index, ray) in slice(rays, count)?.iter().map(SinewRay::ray).enumerate() {
            hits.set(index, SinewTreeHit::along(&ray, tree.cast_ray(&ray)?));
        }
        Ok(())
    })
}

/// Some hit, as soon as one is found: for shadows and lines of sight.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_any_hit(
    tree: *const SinewTree,
    ray: *const SinewRay,
    filter: *const SinewTreeFilter,
    hit: *mut SinewTreeHit,
) -> SinewStatus {
    give(hit, || {
        let (tree, ray, accepts) = (filtered(tree, filter)?, get(ray)?.ray(), accepting(filter)?);
        let hit = tree.any_hit_where(&ray, |hit| accepts(hit.index))?;
        Ok(SinewTreeHit::along(&ray, hit))
    })
}

/// Every hit, nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_all_hits(
    tree: *const SinewTree,
    ray: *const SinewRay,
    filter: *const SinewTreeFilter,
    hits: *mut SinewTreeHit,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    thread_local!(static HITS: Cell<Vec<Hit<Triangle>>> = const { Cell::new(Vec::new()) });
    list((hits, capacity, count), |list| {
        let (tree, ray, accepts) = (filtered(tree, filter)?, get(ray)?.ray(), accepting(filter)?);
        with_scratch(&HITS, |hits| {
            tree.all_hits(&ray, |hit| accepts(hit.index), hits)?;
            list.extend(hits.iter().map(|it| SinewTreeHit::along(&ray, Some(*it))));
            Ok(())
        })
    })
}

/// What a box touches first as it moves by `travel`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_cast_box(
    tree: *const SinewTree,
    bounds: SinewAabb,
    travel: SinewVec3,
    hit: *mut SinewTreeHit,
) -> SinewStatus {
    give(hit, || {
        queries::cast_box(&*glance(tree)?, bounds.into(), travel)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_nearest_point(
    tree: *const SinewTree,
    point: SinewVec3,
    max_distance: f32,
    hit: *mut SinewTreeHit,
) -> SinewStatus {
    give(hit, || {
        queries::nearest_point(&*glance(tree)?, point, max_distance)
    })
}

/// The triangles that touch a box, in rising order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_overlap_box(
    tree: *const SinewTree,
    bounds: SinewAabb,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((indices, capacity, count), |list| {
        queries::overlap(&*glance(tree)?, &queries::region(bounds)?, list);
        Ok(())
    })
}

/// The triangles that touch a ball, in rising order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_overlap_sphere(
    tree: *const SinewTree,
    center: SinewVec3,
    radius: f32,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((indices, capacity, count), |list| {
        queries::overlap(&*glance(tree)?, &Sphere::new(center, radius)?, list);
        Ok(())
    })
}

/// The triangles that a camera sees, in rising order. The matrix is 16 floats by columns, and its depth runs
/// from 0 to 1 or from 1 to 0.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_overlap_frustum(
    tree: *const SinewTree,
    view_projection: *const f32,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((indices, capacity, count), |list| {
        let frustum = ConvexVolume::from_view_projection(get(view_projection.cast())?)?;
        queries::overlap(&*glance(tree)?, &frustum, list);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tree_draw(
    tree: *const SinewTree,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(tree, (lines, capacity, count))
}
