//! The sparse grid: sorts particles into blocks, and finds the nodes that those reach.
//!
//! A particle touches three nodes along each axis. Its *home* is the block of 4³ cells in which
//! the first of them lies. Each home scatters into a *tile* of 8³ nodes of its own, which leaves a
//! cell to spare on each side: so particles are sorted again only when one has strayed that far.
//! A tile covers exactly eight *blocks* of 4³ nodes. Each block adds up the tiles over it in a fixed
//! order, so no two threads write to one node, and no sum depends on the threads.

use alloc::vec::Vec;
use core::ops::Range;

use bytemuck::Zeroable;
use sinew_jobs::Team;
use sinew_math::simd::prefetch;
use sinew_math::{SimdLevel, Vec3, dispatch, max};

use super::material::Law;
use super::particle::{Deformation, Pack, Particle};
use super::tiles::{Rows, Scattered};
use super::{Model, State};

/// Bits of a key for each axis, and for the material.
const AXIS_BITS: u32 = 9;
const MATERIAL_BITS: u32 = 5;

/// How many packs make a task.
pub const PACKS: usize = 64;

/// Momentum, or later velocity, and then mass. Masses are in kilograms over the volume of a cell.
pub type Node = [f32; 4];

#[derive(Clone, Debug)]
pub struct Home {
    /// One more than that of the home before it along X.
    pub key: u32,
    pub packs: Range<usize>,
    /// The blocks under its tile.
    pub blocks: [u32; 8],
    /// The highest density of its own particles, and of any that share a block with them.
    densest: f32,
    pub densest_near: f32,
}

/// 4³ nodes, with X changing fastest.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Block {
    pub nodes: [Node; 64],
    /// A bit for each eight nodes of which a particle reaches any. The others hold old values.
    pub live: u8,
    /// For each octant, the home whose tile has this block there. It is out of range if there is none.
    pub homes: [u32; 8],
    /// Its first node, in cells from the origin.
    pub corner: Vec3,
}

impl Block {
    /// Where a node is, in cells from the origin.
    #[inline(always)]
    pub fn place(&self, node: usize) -> Vec3 {
        self.corner + Vec3::new((node % 4) as f32, (node / 4 % 4) as f32, (node / 16) as f32)
    }
}

#[derive(Debug, Default)]
pub struct Sparse {
    /// Each particle's key above its index, sorted.
    order: Vec<u64>,
    /// Each block's key above a home and its octant, sorted.
    links: Vec<u64>,
    /// These four are kept at their peak length, of which only the start is in use.
    packs: Vec<Pack>,
    rows: Vec<Rows>,
    scattered: Vec<Scattered>,
    blocks: Vec<Block>,
    homes: Vec<Home>,
    pack_count: usize,
    block_count: usize,
}

/// The parts of [`Sparse`] that are in use.
pub struct Parts<'a> {
    pub packs: &'a mut [Pack],
    pub homes: &'a [Home],
    pub rows: &'a mut [Rows],
    pub scattered: &'a mut [Scattered],
    pub blocks: &'a mut [Block],
}

/// The first node of a block, or of a home's tile.
fn corner(key: u32) -> Vec3 {
    let index = |axis: u32| (key >> (AXIS_BITS * axis) & ((1 << AXIS_BITS) - 1)) as f32;
    Vec3::from([0, 1, 2].map(index)) * 4.0 - 5.0
}

fn slot<T>(items: &mut Vec<T>, index: usize, new: impl FnOnce() -> T) -> &mut T {
    if index == items.len() {
        items.push(new());
    }
    &mut items[index]
}

impl Sparse {
    pub fn parts(&mut self) -> Parts<'_> {
        Parts {
            packs: &mut self.packs[..self.pack_count],
            homes: &self.homes,
            rows: &mut self.rows[..self.homes.len()],
            scattered: &mut self.scattered[..self.homes.len()],
            blocks: &mut self.blocks[..self.block_count],
        }
    }

    /// Takes in the particles that are in the grid, and says how many are not.
    pub fn sort(&mut self, state: &State, level: SimdLevel, team: &mut Team<'_>) -> u32 {
        let (settings, particles) = (&state.settings, &state.particles);
        self.order.resize(particles.len(), 0);
        team.for_each_chunk(&mut self.order, 4096, |start, entries| {
            for (index, entry) in (start..).zip(entries) {
                let particle = &particles[index];
                let first = particle.position / settings.cell_size + 3.5;
                let [x, y, z] = first.to_array().map(|it| it as u32 / 4);
                *entry = if settings.holds(particle.position) {
                    let home = (z << AXIS_BITS | y) << AXIS_BITS | x;
                    u64::from(home << MATERIAL_BITS | particle.material) << 32 | index as u64
                } else {
                    u64::MAX
                };
            }
        });
        self.order.sort_unstable();
        let kept = self.order.partition_point(|&entry| entry != u64::MAX);
        self.order.truncate(kept);
        self.cut_packs(state);
        self.link();

        let order = &self.order;
        team.for_each_chunk(&mut self.packs[..self.pack_count], PACKS, |_, packs| {
            dispatch!(level, simd => for pack in packs {
                for &entry in order.iter().skip(pack.first as usize + 24).take(pack.count as usize) {
                    prefetch(simd, &raw const state.deformations[entry as u32 as usize], 128);
                }
                let members = &order[pack.first as usize..][..pack.count as usize];
                let indices = core::array::from_fn(|lane| members[lane.min(members.len() - 1)] as u32);
                let from = (&particles[..], &state.deformations[..]);
                pack.put(simd, (from, indices), settings.cell_size, is_solid(&state.laws, pack));
            });
        });
        (particles.len() - kept) as u32
    }

    fn cut_packs(&mut self, state: &State) {
        self.homes.clear();
        let (mut count, mut first) = (0, 0);
        for alike in self.order.chunk_by(|a, b| a >> 32 == b >> 32) {
            let key = (alike[0] >> 32) as u32;
            let (key, material) = (key >> MATERIAL_BITS, key & ((1 << MATERIAL_BITS) - 1));
            if self.homes.last().is_none_or(|home| home.key != key) {
                slot(&mut self.rows, self.homes.len(), Rows::zeroed);
                slot(&mut self.scattered, self.homes.len(), Scattered::default);
                self.homes.push(Home {
                    key,
                    packs: count..count,
                    blocks: [0; 8],
                    densest: 0.0,
                    densest_near: 0.0,
                });
            }
            let home = self.homes.len() - 1;
            for members in alike.chunks(8) {
                let pack = slot(&mut self.packs, count, Pack::zeroed);
                (pack.home, pack.material, pack.corner) = (home as u32, material, corner(key));
                (pack.first, pack.count) = (first, members.len() as u32);
                (count, first) = (count + 1, first + pack.count);
            }
            let (home, law) = (&mut self.homes[home], &state.laws[material as usize]);
            (home.packs.end, home.densest) = (count, max(home.densest, law.material.density));
        }
        self.pack_count = count;
    }

    fn link(&mut self) {
        self.links.clear();
        for (index, home) in (0_u64..).zip(&self.homes) {
            self.links.extend((0..8).map(|octant: u32| {
                let step = ((octant >> 2) << AXIS_BITS | octant >> 1 & 1) << AXIS_BITS | octant & 1;
                u64::from(home.key + step) << 32 | index << 3 | u64::from(octant)
            }));
        }
        self.links.sort_unstable();
        self.block_count = 0;
        for links in self.links.chunk_by(|a, b| a >> 32 == b >> 32) {
            let block = slot(&mut self.blocks, self.block_count, || Block {
                nodes: [[0.0; 4]; 64],
                live: 0,
                homes: [0; 8],
                corner: Vec3::ZERO,
            });
            (block.homes, block.corner) = ([u32::MAX; 8], corner((links[0] >> 32) as u32));
            let densest = |&link: &u64| self.homes[(link as u32 >> 3) as usize].densest;
            let densest = links.iter().map(densest).fold(0.0, max);
            for &link in links {
                let (home, octant) = (link as u32 >> 3, link as usize & 7);
                block.homes[octant] = home;
                let home = &mut self.homes[home as usize];
                home.blocks[octant] = self.block_count as u32;
                home.densest_near = max(home.densest_near, densest);
            }
            self.block_count += 1;
        }
    }

    /// Gives the particles back, in their sorted order.
    pub fn unpack(&self, state: &mut State, level: SimdLevel, team: &mut Team<'_>) {
        let (laws, cell) = (&state.laws, state.settings.cell_size);
        state.particles.truncate(self.order.len());
        state.deformations.truncate(self.order.len());
        let packs = &self.packs[..self.pack_count];
        let both = (&mut state.particles[..], &mut state.deformations[..]);
        let take = |start: usize, particles: &mut [Particle], deformations: &mut [Deformation]| {
            let first = packs.partition_point(|pack| pack.first as usize <= start) - 1;
            let (mut pack, mut done) = (first, 0);
            dispatch!(level, simd => while done < particles.len() {
                let (from, out) = (&packs[pack], (&mut particles[done..], &mut deformations[done..]));
                let skipped = start + done - from.first as usize;
                done += from.take(simd, (skipped, out), cell, is_solid(laws, from));
                pack += 1;
            });
        };
        team.for_each_chunk_pair(both, 8 * PACKS, take);
    }
}

#[inline(always)]
fn is_solid(laws: &[Law], pack: &Pack) -> bool {
    laws[pack.material as usize].material.model != Model::Liquid
}
