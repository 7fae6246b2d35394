//! Colliders: shapes with materials, on bodies.

use sinew_physics::{ColliderDef, ColliderId, Combine, Filter, Material, Response, Shape};

use super::bodies::SinewBodyId;
use super::world::SinewWorld;
use crate::prelude::*;
use crate::shapes::{SinewShape, sinew_sphere};

/// Those that a body is made with count from zero. Each that is added later gets the next index.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewColliderId {
    pub body: SinewBodyId,
    pub index: u32,
}

impl SinewColliderId {
    pub(super) fn id(self) -> ColliderId {
        ColliderId::new(self.body.id(), self.index)
    }
}

impl ToC<SinewColliderId> for ColliderId {
    fn to_c(&self) -> SinewColliderId {
        SinewColliderId {
            body: self.body().to_c(),
            index: self.index(),
        }
    }
}

/// How two materials' numbers make one. Of two rules, the later wins.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewCombine {
    /// The geometric mean of frictions, and the greater restitution.
    Usual,
    GeometricMean,
    Mean,
    Min,
    Product,
    Max,
}
choices!(SinewCombine: Combine { Usual, GeometricMean, Mean, Min, Product, Max });

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewMaterial {
    /// A collider's default is 0.6.
    pub friction: f32,
    /// From 0 to 1.
    pub restitution: f32,
    pub friction_rule: MaybeUninit<SinewCombine>,
    pub restitution_rule: MaybeUninit<SinewCombine>,
    /// Your own, to pick a sound or a decal by.
    pub tag: u32,
    pub reserved: [u32; 3],
}
mirror!(SinewMaterial: Material { friction, restitution, friction_rule, restitution_rule, tag });

impl Default for SinewMaterial {
    fn default() -> Self {
        Material::new(0.0, 0.0).to_c()
    }
}

/// Two colliders meet if each is on a layer that the other's mask has.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewFilter {
    /// A collider's default is the first alone.
    pub layers: u32,
    /// A collider's default is all.
    pub mask: u32,
    pub reserved: [u32; 2],
}
mirror!(SinewFilter: Filter { layers, mask });

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewResponse {
    Solid,
    /// It holds up what lands on it from its own +Y, and lets all else pass.
    OneWay,
    /// It tells what enters and leaves, and has no mass.
    Sensor,
}
choices!(SinewResponse: Response { Solid, OneWay, Sensor });

#[repr(C)]
pub struct SinewColliderDef {
    /// A sphere of 0.5 m.
    pub shape: SinewShape,
    /// Where it is on the body.
    pub offset: SinewTransform,
    /// 1,000 kg/m³.
    pub density: f32,
    pub material: SinewMaterial,
    /// By the material index of a mesh's triangle or a heightfield's cell.
    pub triangle_materials: *const SinewMaterial,
    pub triangle_material_count: usize,
    pub filter: SinewFilter,
    pub response: MaybeUninit<SinewResponse>,
    /// Whether `SinewHooks` are asked about its pairs.
    pub hooked: bool,
    /// How its surface slides, as a conveyor's does, along its own axes.
    pub surface_velocity: SinewVec3,
    pub user_data: u64,
    pub reserved: [u64; 8],
}

impl ToRust<ColliderDef> for SinewColliderDef {
    fn to_rust(&self) -> Result<ColliderDef> {
        self.reserved.check::<Self>()?;
        let materials = slice(self.triangle_materials, self.triangle_material_count)?;
        let mut def = ColliderDef::new(self.shape.solid()?);
        def.offset = self.offset.into();
        def.density = self.density;
        def.material = self.material.to_rust()?;
        def.triangle_materials = materials.to_rust()?;
        def.filter = self.filter.to_rust()?;
        def.response = self.response.to_rust()?;
        def.hooked = self.hooked;
        def.surface_velocity = self.surface_velocity.into();
        def.user_data = self.user_data;
        Ok(def)
    }
}

/// A collider as it is now.
#[repr(C)]
pub struct SinewColliderInfo {
    pub pose: SinewPose,
    pub offset: SinewTransform,
    /// In the world, rounded outward.
    pub bounds: SinewAabb,
    pub material: SinewMaterial,
    pub filter: SinewFilter,
    pub response: MaybeUninit<SinewResponse>,
    pub surface_velocity: SinewVec3,
    pub user_data: u64,
    pub reserved: [u32; 16],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_collider_def() -> SinewColliderDef {
    let def = ColliderDef::new(Shape::plane());
    SinewColliderDef {
        shape: sinew_sphere(0.5),
        offset: def.offset.into(),
        density: def.density,
        material: def.material.to_c(),
        triangle_materials: std::ptr::null(),
        triangle_material_count: 0,
        filter: def.filter.to_c(),
        response: def.response.to_c(),
        hooked: def.hooked,
        surface_velocity: def.surface_velocity.into(),
        user_data: def.user_data,
        reserved: FRESH,
    }
}

/// Attaches a collider, and weighs the body again. Give a large compound all of its own at the start.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_collider_add(
    world: *mut SinewWorld,
    body: SinewBodyId,
    def: *const SinewColliderDef,
    collider: *mut SinewColliderId,
) -> SinewStatus {
    give_id(collider, || {
        let def = get(def)?.to_rust()?;
        Ok(write(world)?.add_collider(body.id(), &def)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_collider_remove(
    world: *mut SinewWorld,
    collider: SinewColliderId,
) -> SinewStatus {
    run(|| Ok(write(world)?.remove_collider(collider.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_collider_info(
    world: *const SinewWorld,
    collider: SinewColliderId,
    info: *mut SinewColliderInfo,
) -> SinewStatus {
    give(info, || {
        let world = read(world)?;
        let collider = world.collider(collider.id())?;
        Ok(SinewColliderInfo {
            pose: collider.pose().into(),
            offset: collider.offset().into(),
            bounds: collider.bounds().into(),
            material: collider.material().to_c(),
            filter: collider.filter().to_c(),
            response: collider.response().to_c(),
            surface_velocity: collider.surface_velocity().into(),
            user_data: collider.user_data(),
            reserved: Reserved::NEW,
        })
    })
}

/// Replaces all of it but its id.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_collider_set_def(
    world: *mut SinewWorld,
    collider: SinewColliderId,
    def: *const SinewColliderDef,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_collider(collider.id(), &get(def)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_collider_set_material(
    world: *mut SinewWorld,
    collider: SinewColliderId,
    material: *const SinewMaterial,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_material(collider.id(), get(material)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_collider_set_filter(
    world: *mut SinewWorld,
    collider: SinewColliderId,
    filter: *const SinewFilter,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_filter(collider.id(), get(filter)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_collider_set_surface_velocity(
    world: *mut SinewWorld,
    collider: SinewColliderId,
    velocity: SinewVec3,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_surface_velocity(collider.id(), velocity)?))
}

/// What is in a sensor; or, for another collider, the sensors that it is in. They are in no set order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_collider_sensed(
    world: *const SinewWorld,
    collider: SinewColliderId,
    others: *mut SinewColliderId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((others, capacity, count), |list| {
        list.extend(read(world)?.sensed(collider.id())?.map(|it| it.id().to_c()));
        Ok(())
    })
}

/// A body's colliders, in the order of their indices.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_body_colliders(
    world: *const SinewWorld,
    body: SinewBodyId,
    colliders: *mut SinewColliderId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((colliders, capacity, count), |list| {
        list.extend(read(world)?.colliders(body.id())?.map(|it| it.id().to_c()));
        Ok(())
    })
}
