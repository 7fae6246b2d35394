//! Where matter meets solids: at the nodes that are in them, or within half a cell.

use alloc::vec::Vec;

use sinew_math::{Aabb, DVec3, Mat3, SimdLevel, Vec3, dispatch, max};

use super::blocks::Block;
use super::nodes::{LEAST_MASS, Walls, confine, set_velocity, velocity};
use super::tiles::bits;
use super::{MatterSettings, State};
use crate::shape::{Placed, length};
use crate::solid::limited;
use crate::{MAX_SPEED, Mass, Solid, SolidId};

/// How often the contacts of a solid that has a mass are visited in a sub-step.
const PASSES: usize = 3;

/// A [`Tally`] counts in steps of one over this.
const FINENESS: f64 = (1_u64 << 32) as f64;

/// What matter did to a solid over the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// The solid.
    pub solid: SolidId,
    /// Its [`user_data`](Solid::user_data).
    pub user_data: u64,
    /// In newton seconds.
    pub linear: Vec3,
    /// About the solid's position, in newton metre seconds.
    pub angular: Vec3,
}

/// A sum of linear and angular impulses, in whole numbers so that it does not depend on their order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally([i128; 6]);

impl Tally {
    fn add(&mut self, linear: Vec3, angular: Vec3) {
        let parts = [linear.to_array(), angular.to_array()];
        for (sum, &part) in self.0.iter_mut().zip(parts.as_flattened()) {
            *sum = sum.wrapping_add((f64::from(part) * FINENESS) as i128);
        }
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self(core::array::from_fn(|it| {
            self.0[it].wrapping_add(other.0[it])
        }))
    }

    pub fn report(self, collider: &Collider, cell: f32) -> Impulse {
        let scale = f64::from(cell * cell * cell) / FINENESS;
        let [x, y, z, p, q, r] = self.0.map(|sum| sum as f64 * scale);
        Impulse {
            solid: collider.id,
            user_data: collider.solid.user_data,
            linear: DVec3::new(x, y, z).as_vec3(),
            angular: DVec3::new(p, q, r).as_vec3(),
        }
    }
}

/// The nearest that a contact can give to the impulse `wanted`: it only pushes, and grips by friction.
#[inline(always)]
fn within_cone(wanted: Vec3, normal: Vec3, friction: f32) -> Vec3 {
    let push = wanted.dot(normal);
    if push <= 0.0 {
        return Vec3::ZERO;
    }
    let grip = wanted - normal * push;
    let size = length(grip);
    if size <= friction * push {
        wanted
    } else {
        normal * push + grip * (friction * push / size)
    }
}

/// A solid during a step.
#[derive(Debug)]
pub struct Collider {
    pub id: SolidId,
    pub solid: Solid,
    pub placed: Placed,
}

/// A node in a solid that has a mass.
#[derive(Debug)]
pub struct Contact {
    block: usize,
    node: usize,
    normal: Vec3,
    arm: Vec3,
    /// No more than the mass that an impulse between the two meets, in any direction.
    mass: f32,
    /// What the node has been given so far.
    impulse: Vec3,
}

impl Collider {
    pub fn all(state: &State) -> impl Iterator<Item = Self> {
        state.solids.iter().map(|(id, shape, &solid)| Self {
            id: SolidId(id),
            solid,
            placed: Placed::new(shape, &solid.pose, state.settings.origin),
        })
    }

    /// No less than the speed of any part of it that is in the grid.
    pub fn speed(&self, settings: &MatterSettings) -> f32 {
        let grid = Aabb::new(Vec3::ZERO, settings.size());
        self.placed.bounds.intersection(&grid).map_or(0.0, |part| {
            let speed = |corner: Vec3| length(self.solid.velocity_at(corner - self.placed.center));
            part.corners().map(speed).into_iter().fold(0.0, max)
        })
    }

    /// Whether it may hold any of a block's nodes.
    #[inline]
    pub fn nears(&self, block: &Block, cell: f32) -> bool {
        let region = Aabb::new(block.corner * cell, (block.corner + 3.0) * cell);
        self.placed.nears(&region, 0.5 * cell)
    }

    /// Calls `touch` with the index, the normal and the arm of each node that it holds.
    #[inline]
    fn touches(
        &self,
        block: &mut Block,
        cell: f32,
        mut touch: impl FnMut(&mut Block, usize, Vec3, Vec3),
    ) {
        if !self.nears(block, cell) {
            return;
        }
        for index in bits(block.live.into()).flat_map(|eighth| 8 * eighth..8 * eighth + 8) {
            let point = block.place(index) * cell;
            if block.nodes[index][3] > LEAST_MASS && self.placed.distance(point) < 0.5 * cell {
                let normal = self.placed.normal(point, 0.25 * cell);
                touch(block, index, normal, point - self.placed.center);
            }
        }
    }

    /// Stops a block's nodes at a solid that has no mass.
    pub fn stop(&self, block: &mut Block, cell: f32, tally: &mut Tally) {
        let (mut linear, mut angular) = (Vec3::ZERO, Vec3::ZERO);
        self.touches(block, cell, |block, index, normal, arm| {
            let node = &mut block.nodes[index];
            let wanted = limited(self.solid.velocity_at(arm), MAX_SPEED) - velocity(node);
            let change = within_cone(wanted, normal, self.solid.friction);
            set_velocity(node, velocity(node) + change);
            linear -= change * node[3];
            angular -= arm.cross(change) * node[3];
        });
        if linear != Vec3::ZERO || angular != Vec3::ZERO {
            tally.add(linear, angular);
        }
    }

    /// Trades momentum between nodes and a solid that has a mass, one node after another. No trade adds
    /// energy, so the lightest solid is stable. Gives how many nodes came out too fast.
    pub fn trade(
        &mut self,
        (mass, settings, level): (Mass, &MatterSettings, SimdLevel),
        blocks: &mut [Block],
        contacts: &mut Vec<Contact>,
        tally: &mut Tally,
    ) -> u64 {
        let cell = settings.cell_size;
        // In the nodes' unit of mass.
        let volume = cell * cell * cell;
        let (inverse_mass, inverse_moments) = (volume / mass.kilograms, volume / mass.moments);
        let rotation = self.placed.rotation;
        let turning = rotation * Mat3::from_diagonal(inverse_moments) * rotation.transpose();
        let easiest = inverse_moments.to_array().into_iter().fold(0.0, max);
        contacts.clear();
        for (index, block) in blocks.iter_mut().enumerate() {
            self.touches(block, cell, |block, node, normal, arm| {
                let give = 1.0 / block.nodes[node][3] + inverse_mass + easiest * arm.dot(arm);
                contacts.push(Contact {
                    block: index,
                    node,
                    normal,
                    arm,
                    mass: 1.0 / give,
                    impulse: Vec3::ZERO,
                });
            });
        }
        let solid = &mut self.solid;
        for _ in 0..PASSES {
            for contact in contacts.iter_mut() {
                let node = &mut blocks[contact.block].nodes[contact.node];
                let slip = solid.velocity_at(contact.arm) - velocity(node);
                let wanted = contact.impulse + limited(slip, 4.0 * MAX_SPEED) * contact.mass;
                let impulse = within_cone(wanted, contact.normal, solid.friction);
                let change = impulse - core::mem::replace(&mut contact.impulse, impulse);
                set_velocity(node, velocity(node) + change / node[3]);
                solid.velocity -= change * inverse_mass;
                solid.angular_velocity -= turning * contact.arm.cross(change);
            }
        }
        let mut slowed = 0;
        for same in contacts.chunk_by(|a, b| a.block == b.block) {
            let linear: Vec3 = same.iter().map(|it| it.impulse).sum();
            let angular: Vec3 = same.iter().map(|it| it.arm.cross(it.impulse)).sum();
            tally.add(-linear, -angular);
            let block = &mut blocks[same[0].block];
            slowed += dispatch!(level, simd => confine(simd, &Walls::new(settings, block), block));
        }
        slowed
    }

    pub fn advance(&mut self, seconds: f32, origin: DVec3) {
        let solid = &mut self.solid;
        if solid.moves() {
            solid.velocity = limited(solid.velocity, MAX_SPEED);
            solid.angular_velocity = limited(solid.angular_velocity, MAX_SPEED);
            solid.advance(seconds);
            self.placed = Placed::new(&self.placed.shape, &solid.pose, origin);
        }
    }
}
