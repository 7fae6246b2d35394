//! What a collider can do to what touches it.

use alloc::vec::Vec;

use sinew_math::{DVec3, Rotation, Vec3};
use sinew_physics::{
    BodyDef, ColliderDef, Combine, Error, Filter, Material, Response, Serial, Shape, TriangleMesh,
    World,
};

use super::{ball, block, cube, fixed, loose, on_ground, part, row};
use crate::Sample;
use crate::masonry::Masonry;

pub(crate) const MATERIALS: Sample = Sample::new(
    "materials",
    "Friction by triangle on one ramp, restitution, and the rules by which materials combine",
    materials,
)
.shown(85, [14.0, 3.5, 6.0]);

pub(crate) const CONVEYORS: Sample = Sample::new(
    "conveyors",
    "Four static belts, whose surfaces carry parcels round and round",
    conveyors,
)
.shown(200, [9.0, 1.0, 7.0]);

pub(crate) const ONE_WAY: Sample = Sample::new(
    "one-way",
    "Bodies thrown upward pass through one-way shelves and land on them, and not a solid one",
    one_way,
)
.shown(200, [12.0, 4.6, 3.0]);

pub(crate) const LAYERS: Sample = Sample::new(
    "layers",
    "Layers and masks: each shelf catches one kind of shape, and lets the others through",
    layers,
)
.shown(200, [8.0, 5.2, 2.5]);

pub(crate) const SEAMS: Sample = Sample::new(
    "seams",
    "Bodies slide level with one another over one slab, over flush tiles, and over a mesh's edges",
    seams,
)
.shown(150, [14.0, 0.8, 8.0]);

fn materials() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let lanes = [0.02, 0.2, 0.38, 1.2]
        .map(|friction| Material::new(friction, 0.0).with_friction_rule(Combine::Min));
    let (foot, climb) = (Vec3::new(0.5, 0.0, 0.0), Vec3::new(-7.0, 3.5, 0.0));
    let slope = Rotation::from_arc(Vec3::NEG_X, climb.normalize());
    let (mut ramp, mut indices) = (Masonry::default(), Vec::new());
    for (lane, z) in (0..).zip(row(4, 1.4)) {
        let foot = foot + Vec3::Z * z as f32;
        ramp.ramp(foot - Vec3::Z * 0.7, climb, Vec3::Z * 1.4);
        indices.resize(ramp.triangles.len(), lane);
        let sled = loose(cube(0.3), foot + climb * 0.9 + slope * Vec3::Y * 0.3);
        world.add_body(&sled.with_rotation(slope))?;
    }
    let ramp = TriangleMesh::new(DVec3::ZERO, &ramp.vertices, &ramp.triangles, &Serial)?;
    let ramp = ColliderDef::new(ramp.with_materials(&indices)?).with_triangle_materials(lanes);
    world.add_body(&fixed(ramp, DVec3::ZERO))?;

    // The same dead ball on the same springy mat, by four rules.
    let mat = block([2.2, 0.1, 0.9]).with_restitution(0.95);
    world.add_body(&fixed(mat, [4.4, 0.1, 0.0]))?;
    let rules = [
        Combine::Product,
        Combine::GeometricMean,
        Combine::Mean,
        Combine::Max,
    ];
    for (rule, x) in rules.into_iter().zip(row(4, 1.0)) {
        let material = Material::new(0.6, 0.3).with_restitution_rule(rule);
        world.add_body(&loose(
            ball(0.3).with_material(material),
            [4.4 + x, 3.6, 0.0],
        ))?;
    }
    Ok(world)
}

fn conveyors() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    // Each belt starts in a corner, and ends at the side of the next.
    let belts = [
        (Vec3::X, 3.5, [-0.8, 2.5]),
        (Vec3::NEG_Z, 2.5, [3.5, 0.8]),
        (Vec3::NEG_X, 3.5, [0.8, -2.5]),
        (Vec3::Z, 2.5, [-3.5, -0.8]),
    ];
    let parcels = [
        Shape::cuboid([0.3; 3]),
        Shape::cylinder(0.3, 0.2),
        Shape::cone(0.35, 0.3),
    ];
    for (way, half_length, [x, z]) in belts {
        let half_extents = way.abs() * (half_length - 0.8) + Vec3::new(0.8, 0.2, 0.8);
        let belt = block(half_extents.into()).with_surface_velocity(way * 1.5);
        world.add_body(&fixed(belt, [x, 0.2, z]))?;
        for (parcel, along) in parcels.iter().zip(row(3, 1.4)) {
            let position = DVec3::new(x, 0.8, z) + way.as_dvec3() * along;
            world.add_body(&loose(parcel.clone(), position))?;
        }
    }
    Ok(world)
}

fn one_way() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let shelves = [
        (1.5, Response::OneWay),
        (2.6, Response::OneWay),
        (3.7, Response::OneWay),
        (2.6, Response::Solid),
    ];
    for ((height, response), x) in shelves.into_iter().zip(row(4, 3.0)) {
        let shelf = block([1.2, 0.08, 1.0]).with_response(response);
        world.add_body(&fixed(shelf, [x, height, 0.0]))?;
        for (collider, side) in [(cube(0.3), -0.5), (ball(0.3), 0.5)] {
            world.add_body(&loose(collider, [x + side, 0.3, 0.3]).with_velocity(Vec3::Y * 9.5))?;
        }
    }
    Ok(world)
}

fn layers() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let kinds = [
        Shape::sphere(0.3),
        Shape::cuboid([0.28; 3]),
        Shape::cone(0.33, 0.3),
    ];
    for (layer, height) in [(2, 4.2), (4, 2.6), (8, 1.0)] {
        let shelf = block([3.8, 0.06, 0.8]).with_filter(Filter::new(layer, layer));
        world.add_body(&fixed(shelf, [0.0, height, 0.0]))?;
    }
    for (column, x) in row(7, 1.0).enumerate() {
        for (place, height) in [5.0, 5.8, 6.6].into_iter().enumerate() {
            let kind = (column + place) % 3;
            let filter = Filter::new(2 << kind, 1 | 2 << kind);
            let collider = ColliderDef::new(kinds[kind].clone()).with_filter(filter);
            world.add_body(&loose(collider, [x, height, 0.0]))?;
        }
    }
    Ok(world)
}

fn seams() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let slick = |collider: ColliderDef| collider.with_friction(0.0);
    world.add_body(&fixed(slick(block([6.5, 0.2, 1.2])), [0.0, 0.2, -2.8]))?;

    let (mut tiles, mut paving) = (BodyDef::fixed(), Masonry::default());
    for (index, x) in row(13, 1.0).enumerate() {
        // They differ in width alone, so that a picture shows where they meet.
        let half_width = if index % 2 == 0 { 1.2 } else { 1.05 };
        let tile = part(Shape::cuboid([0.5, 0.2, half_width]), [x as f32, 0.2, 0.0]);
        tiles = tiles.with_collider(slick(tile));
        let x = x as f32;
        paving.block([x - 0.5, x + 0.5], [0.0, 0.4], [-half_width, half_width]);
    }
    world.add_body(&tiles)?;
    let paving = TriangleMesh::new(DVec3::ZERO, &paving.vertices, &paving.triangles, &Serial)?;
    world.add_body(&fixed(slick(ColliderDef::new(paving)), [0.0, 0.0, 2.8]))?;

    let sliders = [cube(0.25), ball(0.25), Shape::cylinder(0.25, 0.25).into()];
    for lane in row(3, 2.8) {
        for (slider, z) in sliders.iter().zip(row(3, 0.7)) {
            let slider = loose(slider.clone(), [-6.0, 0.65, lane + z]);
            world.add_body(&slider.with_velocity(Vec3::X * 3.5))?;
        }
    }
    Ok(world)
}
