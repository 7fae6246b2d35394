//! A particle as it is kept between steps, and eight as they are kept within one.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use sinew_math::Vec3;
use sinew_math::simd::prelude::*;
use sinew_math::simd::{self, Lanes, Lanes3, Wide3, f32x8, prefetch};

use super::MaterialId;

/// A particle, in 32 bytes that a renderer can take as they are: the position as three `f32`, the
/// material's index as a `u32`, the velocity as three `f32`, and the id as a `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Particle {
    pub(super) position: Vec3,
    pub(super) material: u32,
    pub(super) velocity: Vec3,
    pub(super) id: u32,
}

impl Particle {
    /// In metres from the grid's origin.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// In metres a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// What it is made of.
    pub fn material(&self) -> MaterialId {
        MaterialId(self.material)
    }

    /// How many particles were added before it, wrapping at 2³². Steps reorder particles, and keep this.
    pub fn id(&self) -> u32 {
        self.id
    }
}

/// The rest of a particle. All zeros is matter at rest.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Deformation {
    /// How the velocity changes along X, Y and Z, for each metre.
    pub gradient: [Vec3; 3],
    /// The share by which a liquid has swollen. For snow and sand, the part of that which is not elastic.
    pub swelling: f32,
    /// F Fᵀ − I of the elastic deformation F, as XX, YY, ZZ, XY, YZ and ZX. An isotropic material needs no more of F.
    pub strain: [f32; 6],
    /// Kirchhoff's stress, in the same order.
    pub stress: [f32; 6],
}

/// Up to eight particles of one material and one block. Spare lanes start as copies of the last, and
/// are never scattered.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Pack {
    /// Which of the blocks that hold particles it is in.
    pub home: u32,
    pub material: u32,
    pub count: u32,
    /// Where its particles start in the sorted order.
    pub first: u32,
    /// The first node of the block's tile, in cells from the origin.
    pub corner: Vec3,
    padding: u32,
    /// In cells from that node.
    pub place: Lanes3,
    pub velocity: Lanes3,
    pub ids: [u32; 8],
    /// These four are in the order of a [`Deformation`].
    pub gradient: [Lanes3; 3],
    pub swelling: Lanes,
    pub strain: [Lanes; 6],
    pub stress: [Lanes; 6],
}

/// The numbers of a [`Deformation`], and where each four of them start. A liquid needs the first three.
type Numbers = [f32; 22];
const FOURS: [usize; 6] = [0, 4, 8, 12, 16, 18];

/// Four numbers from each of eight records, with a register for each number.
#[inline(always)]
fn transpose<S: Simd, const N: usize>(
    simd: S,
    records: [&[f32; N]; 8],
    start: usize,
) -> [f32x8<S>; 4] {
    let mut fours = [&[0.0; 4]; 8];
    for (four, record) in fours.iter_mut().zip(records) {
        *four = &record[start..].as_chunks().0[0];
    }
    simd::gather(simd, fours)
}

impl Pack {
    /// Asks for the pack that will be worked on soon after this one, which is likely of its kind.
    #[inline(always)]
    pub fn expect_next<S: Simd>(&self, simd: S, solid: bool) {
        let ahead = core::ptr::from_ref(self).wrapping_add(3);
        let liquid = core::mem::offset_of!(Self, strain);
        prefetch(simd, ahead, if solid { size_of::<Self>() } else { liquid });
    }

    /// Where the lanes of a [`Deformation`] start.
    const DEFORMATION: usize = core::mem::offset_of!(Self, gradient) / size_of::<Lanes>();

    /// Takes in the particles at these indices.
    #[inline(always)]
    pub fn put<S: Simd>(
        &mut self,
        simd: S,
        ((particles, deformations), indices): ((&[Particle], &[Deformation]), [u32; 8]),
        cell: f32,
        solid: bool,
    ) {
        let (mut heads, mut tails): ([&[f32; 8]; 8], [&Numbers; 8]) =
            ([&[0.0; 8]; 8], [&[0.0; 22]; 8]);
        for (lane, index) in indices.into_iter().enumerate() {
            let particle = &particles[index as usize];
            (heads[lane], self.ids[lane]) = (bytemuck::cast_ref(particle), particle.id);
            tails[lane] = bytemuck::cast_ref(&deformations[index as usize]);
        }
        let [x, y, z, _] = transpose(simd, heads, 0);
        (self.place)
            .store(Wide3::new(x / cell, y / cell, z / cell) - Wide3::splat(simd, self.corner));
        let [x, y, z, _] = transpose(simd, heads, 4);
        self.velocity.store(Wide3::new(x, y, z));
        let lanes: &mut [Lanes] = bytemuck::cast_slice_mut(core::slice::from_mut(self));
        for (index, start) in FOURS.into_iter().enumerate() {
            if solid || index < 3 {
                let lanes = &mut lanes[Self::DEFORMATION + start..];
                for (lanes, value) in lanes.iter_mut().zip(transpose(simd, tails, start)) {
                    lanes.store(value);
                }
            }
        }
    }

    /// Gives out as many of its particles as there is room for, past some, and says how many.
    #[inline(always)]
    pub fn take<S: Simd>(
        &self,
        simd: S,
        (skipped, (particles, deformations)): (usize, (&mut [Particle], &mut [Deformation])),
        cell: f32,
        solid: bool,
    ) -> usize {
        let zero = f32x8::splat(simd, 0.0);
        let place = (self.place.load(simd) + Wide3::splat(simd, self.corner)) * (zero + cell);
        let velocity = self.velocity.load(simd);
        let positions = simd::scatter(simd, [place.x, place.y, place.z, zero]);
        let velocities = simd::scatter(simd, [velocity.x, velocity.y, velocity.z, zero]);
        let lanes: &[Lanes] = bytemuck::cast_slice(core::slice::from_ref(self));
        let mut fours = [simd::scatter(simd, [zero; 4]); 6];
        for (four, start) in fours.iter_mut().zip(FOURS) {
            let mut values = [zero; 4];
            for (number, value) in (start..).zip(&mut values) {
                if solid || number < 10 {
                    *value = lanes[Self::DEFORMATION + number].load(simd);
                }
            }
            *four = simd::scatter(simd, values);
        }
        let count = (self.count as usize - skipped).min(particles.len());
        for (lane, (particle, deformation)) in
            (skipped..skipped + count).zip(particles.iter_mut().zip(deformations))
        {
            *bytemuck::cast_mut(particle) =
                [positions[lane].to_array(), velocities[lane].to_array()];
            (particle.material, particle.id) = (self.material, self.ids[lane]);
            let numbers: &mut Numbers = bytemuck::cast_mut(deformation);
            for (four, start) in fours.iter().zip(FOURS) {
                numbers[start..][..4].copy_from_slice(&four[lane].to_array());
            }
        }
        count
    }
}
