//! A step of matter: emit, sort, take sub-steps, and remove what has gone.

use alloc::vec::Vec;

use bytemuck::Zeroable;
use sinew_jobs::{Jobs, Serial, Team};
use sinew_math::simd::Simd;
use sinew_math::{Aabb, SimdLevel, Vec3, clamp, dispatch, max, min};

use super::blocks::{Home, PACKS, Parts, Sparse};
use super::colliders::{Collider, Contact, Impulse, Tally};
use super::material::Law;
use super::nodes::Walls;
use super::particle::Pack;
use super::tiles::{Row, Rows, Scattered, Tile};
use super::transfer::{self, Scale, Survey};
use super::{Matter, MatterCounters, Model, Particle, State, nodes};
use crate::error::check_step;
use crate::shape::Placed;
use crate::{Error, MAX_STEP, MAX_SUBSTEPS};

/// The share of a cell that a signal may cross in a sub-step. A lone particle of liquid, which is
/// the first thing to ring, is stable up to 0.577.
const COURANT: f32 = 0.45;

/// How many homes make a task. It decides the order of sums, so it must not follow the threads.
const HOMES: usize = 16;

/// In place of a particle's material, these say that it is to be removed.
const DRAINED: u32 = u32::MAX;
const ESCAPED: u32 = u32::MAX - 1;

/// What one thread keeps.
#[derive(Debug)]
struct Worker {
    tile: Tile,
    survey: Survey,
    slowed: u64,
    removed: [u32; 2],
    /// For each collider.
    tallies: Vec<Tally>,
}

/// The memory of a step. Nothing in it outlasts one but the impulses.
#[derive(Debug, Default)]
pub struct Scratch {
    blocks: Sparse,
    workers: Vec<Worker>,
    colliders: Vec<Collider>,
    contacts: Vec<Contact>,
    sinks: Vec<Placed>,
    pub impulses: Vec<Impulse>,
    pub velocities: Vec<Vec3>,
}

impl Matter {
    /// The longest step that is taken. It follows from the settings and the materials alone.
    pub fn longest_step(&self) -> f32 {
        let settings = &self.state.settings;
        let signal = (self.state.laws.iter()).fold(0.0, |most, law| max(most, law.signal));
        let sub_step = COURANT * settings.cell_size / (signal + settings.max_speed);
        min(sub_step * MAX_SUBSTEPS as f32, MAX_STEP)
    }

    /// Moves on by `seconds` on the calling thread, in as many sub-steps as are needed to be stable.
    ///
    /// # Errors
    ///
    /// If `seconds` is NaN, negative, or above [`longest_step`](Self::longest_step).
    pub fn step(&mut self, seconds: f32) -> Result<(), Error> {
        self.step_with(seconds, &Serial)
    }

    /// As [`step`](Self::step), on the host's threads. The result is the same.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn step_with(&mut self, seconds: f32, jobs: &dyn Jobs) -> Result<(), Error> {
        check_step(seconds, self.longest_step())?;
        self.counters = MatterCounters::default();
        self.scratch.impulses.clear();
        if seconds == 0.0 {
            return Ok(());
        }
        let (state, scratch, counters) = (&mut self.state, &mut self.scratch, &mut self.counters);
        let team = &mut self.crew.team(jobs);
        scratch.begin(state, team.threads());
        counters.emitted = state.emit(seconds, &scratch.colliders);

        let (settings, mut left) = (state.settings, seconds);
        let mut survey = Survey {
            pace: state.pace(),
            strayed: true,
        };
        while left > 0.0 {
            if survey.strayed {
                if counters.sorts > 0 {
                    scratch.blocks.unpack(state, self.level, team);
                }
                counters.escaped += scratch.blocks.sort(state, self.level, team);
                counters.sorts += 1;
            }
            let speeds = scratch.colliders.iter().map(|it| it.speed(&settings));
            let pace = max(survey.pace, min(speeds.fold(0.0, max), settings.max_speed));
            let needed = libm::ceilf(left * pace / (COURANT * settings.cell_size));
            // Rounding aside, the limit holds already, since the step is no longer than the longest.
            let allowed = (2 * MAX_SUBSTEPS - counters.substeps) as f32;
            let sub_step = left / clamp(needed, 1.0, allowed);
            survey = scratch.sub_step(state, sub_step, self.level, team);
            left -= sub_step;
            counters.substeps += 1;
        }
        scratch.blocks.unpack(state, self.level, team);
        scratch.finish(state, counters, team);
        Ok(())
    }
}

impl State {
    fn pace(&self) -> f32 {
        self.particles.iter().fold(0.0, |pace, particle| {
            let [x, y, z] = particle.velocity.abs().to_array();
            let speed = min(max(max(x, y), z), self.settings.max_speed);
            max(pace, speed + self.laws[particle.material as usize].signal)
        })
    }
}

impl Scratch {
    fn begin(&mut self, state: &State, threads: usize) {
        self.colliders.extend(Collider::all(state));
        if self.workers.len() < threads {
            self.workers.resize_with(threads, || Worker {
                tile: Tile::EMPTY,
                survey: Survey::default(),
                slowed: 0,
                removed: [0; 2],
                tallies: Vec::new(),
            });
        }
        for worker in &mut self.workers {
            (worker.slowed, worker.removed) = (0, [0; 2]);
            worker.tallies.clear();
            (worker.tallies).resize(self.colliders.len(), Tally::default());
        }
    }

    fn sub_step(
        &mut self,
        state: &State,
        seconds: f32,
        level: SimdLevel,
        team: &mut Team<'_>,
    ) -> Survey {
        let Parts {
            packs,
            homes,
            rows,
            scattered,
            blocks,
        } = self.blocks.parts();
        let (settings, laws, cell) = (&state.settings, &state.laws, state.settings.cell_size);
        let (scale, fall) = (Scale::new(seconds, cell), settings.gravity * seconds);

        team.for_each_chunk_pair((rows, scattered), HOMES, |start, rows, scattered| {
            let out = (start * size_of::<Rows>() / size_of::<Row>(), rows.as_flattened_mut());
            let homes = &homes[start..][..scattered.len()];
            dispatch!(level, simd => scatter_homes(simd, (homes, packs), (laws, scale), scattered, out));
        });

        let (colliders, tiles) = (&self.colliders, (rows.as_flattened(), &*scattered));
        team.for_each_chunk_with(blocks, 64, &mut self.workers, |_, blocks, worker| {
            let mut totals = [Row::zeroed(); 16];
            dispatch!(level, simd => for index in 0..blocks.len() {
                nodes::expect(simd, tiles, &blocks[index + 1..]);
                let block = &mut blocks[index];
                nodes::collect(simd, tiles, block, &mut totals);
                if block.live == 0 {
                    continue;
                }
                let walls = Walls::new(settings, block);
                let is_met = colliders.iter().any(|it| it.solid.mass.is_none() && it.nears(block, cell));
                worker.slowed += nodes::divide(simd, &mut totals, (fall, (!is_met).then_some(&walls)), block);
                if is_met {
                    for (collider, tally) in colliders.iter().zip(&mut worker.tallies) {
                        if collider.solid.mass.is_none() {
                            collider.stop(block, cell, tally);
                        }
                    }
                    worker.slowed += nodes::confine(simd, &walls, block);
                }
            });
        });
        let first = &mut self.workers[0];
        for (collider, tally) in self.colliders.iter_mut().zip(&mut first.tallies) {
            if let Some(mass) = collider.solid.mass {
                collider.solid.velocity += fall;
                first.slowed +=
                    collider.trade((mass, settings, level), blocks, &mut self.contacts, tally);
            }
            collider.advance(seconds, settings.origin);
        }

        let room = settings.room();
        team.for_each_chunk_with(packs, PACKS, &mut self.workers, |_, packs, worker| {
            // Homes are told apart on the way: a look ahead for their ends would outrun the prefetching.
            let mut index = usize::MAX;
            dispatch!(level, simd => for pack in packs {
                if index != pack.home as usize {
                    index = pack.home as usize;
                    worker.tile.fetch(scattered[index].touched, &homes[index], blocks);
                    if let Some(next) = homes.get(index + 1) {
                        Tile::expect(simd, scattered[index + 1].touched, next, blocks);
                    }
                }
                let rules = (&laws[pack.material as usize], scale, room, homes[index].densest_near);
                if rules.0.material.model == Model::Liquid {
                    transfer::gather::<_, false>(simd, &worker.tile, rules, pack, &mut worker.survey);
                } else {
                    transfer::gather::<_, true>(simd, &worker.tile, rules, pack, &mut worker.survey);
                }
            });
        });
        let surveys = (self.workers.iter_mut()).map(|it| core::mem::take(&mut it.survey));
        surveys.fold(Survey::default(), |all, one| Survey {
            pace: max(all.pace, one.pace),
            strayed: all.strayed | one.strayed,
        })
    }

    /// Keeps particles off solids, removes those that have gone, and reports.
    fn finish(&mut self, state: &mut State, counters: &mut MatterCounters, team: &mut Team<'_>) {
        let (settings, cell) = (&state.settings, state.settings.cell_size);
        let sinks = state.sinks.iter();
        (self.sinks)
            .extend(sinks.map(|(_, shape, pose)| Placed::new(shape, pose, settings.origin)));
        let (colliders, sinks) = (&self.colliders, &self.sinks);
        let [low, high] = settings.room().map(|end| end * cell);
        let sweep = |_, particles: &mut [Particle], worker: &mut Worker| {
            let region = Aabb::from_points(particles.iter().map(Particle::position));
            for placed in colliders.iter().map(|it| &it.placed) {
                if !placed.nears(&region, 0.5 * cell) {
                    continue;
                }
                for Particle { position, .. } in particles.iter_mut() {
                    // Nodes stop at half a cell. Particles creep past them, and a float would sink into its own draught.
                    let depth = 0.5 * cell - placed.distance(*position);
                    if depth > 0.0 {
                        let lifted = *position + placed.normal(*position, 0.25 * cell) * depth;
                        *position = [0, 1, 2]
                            .map(|it| clamp(lifted[it], low[it], high[it]))
                            .into();
                    }
                }
            }
            for sink in sinks.iter().filter(|sink| sink.nears(&region, 0.0)) {
                let inside = |particle: &&mut Particle| sink.distance(particle.position) < 0.0;
                (particles.iter_mut().filter(inside)).for_each(|it| it.material = DRAINED);
            }
            for particle in particles {
                if particle.material == DRAINED {
                    worker.removed[0] += 1;
                } else if !settings.holds(particle.position) {
                    particle.material = ESCAPED;
                    worker.removed[1] += 1;
                }
            }
        };
        team.for_each_chunk_with(&mut state.particles, 512, &mut self.workers, sweep);

        for worker in &self.workers {
            counters.slowed += worker.slowed;
            counters.drained += worker.removed[0];
            counters.escaped += worker.removed[1];
        }
        counters.blocks = self.blocks.parts().homes.len() as u32;
        if counters.drained + counters.escaped > 0 {
            state.retain(|particle| particle.material < ESCAPED);
        }
        for (index, collider) in self.colliders.drain(..).enumerate() {
            let tallies = self.workers.iter().map(|worker| worker.tallies[index]);
            let tally = tallies.fold(Tally::default(), Tally::plus);
            self.impulses.push(tally.report(&collider, cell));
            if let Ok(solid) = state.solids.get_mut(collider.id.0) {
                *solid = collider.solid;
            }
        }
        self.sinks.clear();
    }
}

/// Scatters one task's homes, and writes their rows end to end into `rows`, whose first has the index `first`.
#[inline(always)]
fn scatter_homes<S: Simd>(
    simd: S,
    (homes, packs): (&[Home], &[Pack]),
    (laws, scale): (&[Law], Scale),
    scattered: &mut [Scattered],
    (first, rows): (usize, &mut [Row]),
) {
    let (mut tile, mut handed, mut used) = (Tile::EMPTY, 0, 0);
    for (index, (home, out)) in homes.iter().zip(scattered).enumerate() {
        let mut touched = [0; 2];
        for pack in &packs[home.packs.clone()] {
            let (law, into) = (&laws[pack.material as usize], (&mut tile, &mut touched));
            if law.material.model == Model::Liquid {
                transfer::scatter::<S, false>(simd, pack, law, scale, into);
            } else {
                transfer::scatter::<S, true>(simd, pack, law, scale, into);
            }
        }
        let hands_on = (homes.get(index + 1)).is_some_and(|next| next.key == home.key + 1);
        let lower = touched[0] | handed;
        handed = if hands_on { touched[1] } else { 0 };
        (out.touched, out.written) = (touched, [lower, touched[1] & !handed]);
        for half in 0..2 {
            out.starts[half] = (first + used) as u32;
            used += tile.drain(half, out.written[half], &mut rows[used..]);
        }
        tile.slide(handed);
    }
}
