//! Vectors, poses, boxes and lines. These never grow.

use bytemuck::{Pod, Zeroable};
use sinew_math::{Aabb, DVec3, Pose, Rotation, Transform, Vec3};

use crate::prelude::*;

/// In place of an index, where there is none.
pub const SINEW_NO_INDEX: u32 = 0xffff_ffff;

/// A direction, a velocity, or an offset from something near.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct SinewVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A position in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewDVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A quaternion. No rotation is `{0, 0, 0, 1}`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewRotation {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A position and a rotation in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewPose {
    pub position: SinewDVec3,
    pub rotation: SinewRotation,
}

/// A rotation, and then a short translation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewTransform {
    pub translation: SinewVec3,
    pub rotation: SinewRotation,
}

/// A box along the axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewAabb {
    pub min: SinewVec3,
    pub max: SinewVec3,
}

/// One line of a debug drawing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewLine {
    pub from: SinewDVec3,
    pub to: SinewDVec3,
    /// `0xRRGGBB`, in sRGB.
    pub color: u32,
}

/// Text that is lent, and does not end in a zero. Print it with `"%.*s", (int)size, bytes`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewText {
    pub bytes: *const c_char,
    pub size: usize,
}

/// Triangles that share vertices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewTriangles {
    pub vertices: *const SinewVec3,
    pub vertex_count: usize,
    /// Three for each triangle, anticlockwise from its front.
    pub indices: *const u32,
    pub triangle_count: usize,
}

macro_rules! same_bits {
    ($($c:ident: $rust:ident, |$from_c:pat_param| $to_rust:expr, |$from_rust:pat_param| $to_c:expr;)+) => {$(
        impl From<$c> for $rust {
            fn from($from_c: $c) -> Self {
                $to_rust
            }
        }

        impl From<$rust> for $c {
            fn from($from_rust: $rust) -> Self {
                $to_c
            }
        }

        impl ToRust<$rust> for $c {
            fn to_rust(&self) -> Result<$rust> {
                Ok((*self).into())
            }
        }

        impl ToC<$c> for $rust {
            fn to_c(&self) -> $c {
                (*self).into()
            }
        }
    )+};
}

same_bits! {
    SinewVec3: Vec3, |it| Self::new(it.x, it.y, it.z), |it| Self { x: it.x, y: it.y, z: it.z };
    SinewDVec3: DVec3, |it| Self::new(it.x, it.y, it.z), |it| Self { x: it.x, y: it.y, z: it.z };
    SinewRotation: Rotation, |it| [it.x, it.y, it.z, it.w].into(), |it| {
        let [x, y, z, w] = it.to_array();
        Self { x, y, z, w }
    };
    SinewPose: Pose, |it| Self::new(it.position, it.rotation), |it| Self {
        position: it.position.into(),
        rotation: it.rotation.into(),
    };
    SinewTransform: Transform, |it| Self::new(it.translation, it.rotation), |it| Self {
        translation: it.translation.into(),
        rotation: it.rotation.into(),
    };
    SinewAabb: Aabb, |it| Self::new(it.min, it.max), |it| Self {
        min: it.min.into(),
        max: it.max.into(),
    };
}

/// A direction, which is zero where there is none.
impl ToC<SinewVec3> for Option<Vec3> {
    fn to_c(&self) -> SinewVec3 {
        self.unwrap_or_default().into()
    }
}

impl ToRust<Option<Vec3>> for SinewVec3 {
    fn to_rust(&self) -> Result<Option<Vec3>> {
        Ok(Some(Vec3::from(*self)).filter(|it| *it != Vec3::ZERO))
    }
}

/// An index.
impl ToC<u32> for Option<u32> {
    fn to_c(&self) -> u32 {
        self.unwrap_or(SINEW_NO_INDEX)
    }
}

impl From<&str> for SinewText {
    fn from(text: &str) -> Self {
        Self {
            bytes: text.as_ptr().cast(),
            size: text.len(),
        }
    }
}

impl Default for SinewText {
    fn default() -> Self {
        c"".to_str().unwrap_or_default().into()
    }
}

impl SinewTriangles {
    pub(crate) const NONE: Self = Self {
        vertices: std::ptr::null(),
        vertex_count: 0,
        indices: std::ptr::null(),
        triangle_count: 0,
    };

    pub(crate) fn slices<'a>(&self) -> Result<(&'a [Vec3], &'a [[u32; 3]])> {
        let vertices = slice(self.vertices, self.vertex_count)?;
        let indices = slice(self.indices, self.triangle_count.saturating_mul(3))?;
        Ok((bytemuck::cast_slice(vertices), indices.as_chunks().0))
    }
}

/// A turn of `angle` about the unit vector `axis`. Unlike one made with `sinf`, it has the same bits everywhere.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_rotation_from_axis_angle(axis: SinewVec3, angle: f32) -> SinewRotation {
    Rotation::from_axis_angle(axis, angle).into()
}

/// At a position, and not turned.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_pose_at(x: f64, y: f64, z: f64) -> SinewPose {
    Pose::at([x, y, z]).into()
}
