//! A step of smoke: carry, push, diffuse and project.

use alloc::vec::Vec;
use core::mem::{swap, take};

use sinew_jobs::{Jobs, Serial};
use sinew_math::simd::prelude::*;
use sinew_math::simd::{self, f32x8};
use sinew_math::{clamp, dispatch, max, min};

use super::advect::{Cargo, Flow, mark_solids};
use super::effectors::{Acting, Effect};
use super::forces::{Eddies, Forces, diffuse};
use super::ghosts::Ghosts;
use super::layout::{Array, Layout, Runner};
use super::obstacles::{self, Obstacles};
use super::pressure::Solver;
use super::{Smoke, SmokeCounters, State};
use crate::error::check_step;
use crate::{Error, MAX_STEP, MAX_SUBSTEPS};

/// The most that one pass of viscosity spreads, as the viscosity times its time over a cell squared.
const SPREAD: f32 = 0.125;

/// The memory of a step. No result depends on what an earlier step left in it.
#[derive(Debug)]
pub struct Scratch {
    layout: Layout,
    /// The next velocity, before it trades places with the state's.
    next: [Array; 3],
    guess: Array,
    eddies: Eddies,
    obstacles: Obstacles,
    solver: Solver,
    acting: Vec<Acting>,
}

impl Scratch {
    /// Where an edit waits until all of it is known to be valid.
    pub fn staged(&mut self) -> &mut [Array; 3] {
        &mut self.next
    }

    pub fn fit(slot: &mut Option<Self>, layout: Layout) -> &mut Self {
        slot.take_if(|scratch| scratch.layout != layout);
        slot.get_or_insert_with(|| Self {
            layout,
            next: [(); 3].map(|()| layout.array()),
            guess: layout.array(),
            eddies: Eddies::default(),
            obstacles: Obstacles::new(layout),
            solver: Solver::new(layout),
            acting: Vec::new(),
        })
    }
}

impl Smoke {
    /// The longest step that is taken. It follows from the settings alone.
    pub fn longest_step(&self) -> f32 {
        let (settings, cell) = (&self.state.settings, self.state.settings.cell_size);
        let mut sub_step = settings.max_travel * cell / settings.max_speed;
        if settings.viscosity > 0.0 {
            sub_step = min(sub_step, SPREAD * cell * cell / settings.viscosity);
        }
        min(sub_step * MAX_SUBSTEPS as f32, MAX_STEP)
    }

    /// Moves on by `seconds` on the calling thread, in as many sub-steps as the flow needs.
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
        self.counters = SmokeCounters::default();
        if seconds > 0.0 {
            self.begin(jobs).run(seconds);
        }
        Ok(())
    }

    /// Makes the velocity free of divergence now, as each sub-step does at its end.
    pub fn project(&mut self, jobs: &dyn Jobs) {
        self.counters = SmokeCounters::default();
        self.begin(jobs).project(|_, _, _, _| {});
    }

    fn begin<'a>(&'a mut self, jobs: &'a dyn Jobs) -> Step<'a> {
        let mut step = Step {
            runner: Runner {
                team: self.crew.team(jobs),
                level: self.level,
            },
            scratch: Scratch::fit(&mut self.scratch, self.state.layout),
            state: &mut self.state,
            counters: &mut self.counters,
        };
        step.update_obstacles();
        step
    }
}

/// In seconds. Still air gives no other bound, though emitters and buoyancy may be about to stir it.
const LONGEST_SUB_STEP: f32 = 0.0625;

struct Step<'a> {
    runner: Runner<'a>,
    state: &'a mut State,
    scratch: &'a mut Scratch,
    counters: &'a mut SmokeCounters,
}

impl Step<'_> {
    fn update_obstacles(&mut self) {
        (self.scratch.obstacles).update(&mut self.runner, self.state, &mut self.scratch.solver);
    }

    fn run(&mut self, mut left: f32) {
        let settings = self.state.settings;
        self.scratch.acting.extend(Acting::all(self.state));
        let mut speed = (self.scratch.solver).measure(&mut self.runner, &self.state.velocity);
        while left > 0.0 {
            let solids = self.state.solids.iter();
            let solids =
                solids.map(|(_, shape, it)| obstacles::speed((shape, it), &settings, left));
            let travel =
                min(solids.fold(speed, max), settings.max_speed) * left / settings.cell_size;
            let needed = libm::ceilf(max(travel / settings.max_travel, left / LONGEST_SUB_STEP));
            // Rounding aside, the limit holds already, since the step is no longer than the longest.
            let allowed = (2 * MAX_SUBSTEPS - self.counters.substeps) as f32;
            let seconds = left / clamp(needed, 1.0, allowed);
            speed = self.sub_step(seconds);
            left -= seconds;
            self.counters.substeps += 1;
        }
        self.scratch.acting.clear();
    }

    /// Gives the highest speed after it.
    fn sub_step(&mut self, seconds: f32) -> f32 {
        self.surround();
        if self.state.solids.iter().any(|(_, _, solid)| solid.moves()) {
            let solids = self.state.solids.slots_mut().iter_mut();
            (solids.filter(|it| it.moves())).for_each(|solid| solid.advance(seconds));
            self.update_obstacles();
        }
        self.advect(seconds);
        let (mut eddies, mut acting) = (
            take(&mut self.scratch.eddies),
            take(&mut self.scratch.acting),
        );
        if self.state.settings.vorticity_confinement > 0.0 {
            eddies.find(&mut self.runner, self.state, &self.scratch.obstacles.air);
        }
        self.diffuse(seconds);
        let level = self.runner.level;
        let speed = self.project(|state, axis, z, layer| {
            let forces = Forces {
                state,
                eddies: &eddies,
                axis,
                seconds,
            };
            dispatch!(level, simd => forces.act(simd, z, layer));
            for effector in &acting {
                effector.push(state, (axis, z), seconds, layer);
            }
        });
        acting.retain(|it| {
            let is_spent = matches!(it.effector.effect, Effect::Impulse { .. });
            !(is_spent && self.state.effectors.remove(it.id.0).is_ok())
        });
        (self.scratch.eddies, self.scratch.acting) = (eddies, acting);
        speed
    }

    /// Sets what a look back finds beyond the walls, and in the solids as they stand before they move.
    fn surround(&mut self) {
        let (state, runner, obstacles) =
            (&mut *self.state, &mut self.runner, &self.scratch.obstacles);
        let (settings, layout) = (state.settings, state.layout);
        let moves = state.solids.iter().any(|(_, _, solid)| solid.moves());
        for (axis, faces) in state.velocity.iter_mut().enumerate() {
            Ghosts::new(&settings, layout, Some(axis), true).after(runner, faces, |z, layer| {
                // A solid may have set off since the last projection.
                if moves {
                    obstacles.impose((&layout, settings.cell_size), (axis, z), layer);
                }
            });
        }
        let has_solids = state.solids.iter().next().is_some();
        for scalar in &mut state.scalars {
            let ghosts = Ghosts::new(&settings, layout, None, true);
            ghosts.after(runner, &mut scalar.values, |z, layer| {
                if has_solids {
                    mark_solids(&layout, &obstacles.air, z, layer);
                }
            });
        }
    }

    /// Carries the fields and the velocity, and then emits.
    fn advect(&mut self, seconds: f32) {
        let (state, scratch, runner) = (&mut *self.state, &mut *self.scratch, &mut self.runner);
        let (settings, layout, air) = (state.settings, state.layout, &scratch.obstacles.air[..]);
        let has_solids = state.solids.iter().next().is_some();
        for index in 0..state.scalars.len() {
            let values = take(&mut state.scalars[index].values);
            let cargo = Cargo {
                values: &values,
                across: None,
                has_solids,
                kept: libm::expf(-state.scalars[index].field.dissipation * seconds),
            };
            let next = &mut scratch.next[0];
            state
                .flow(seconds, air)
                .carry(runner, cargo, &mut scratch.guess, next);
            Ghosts::new(&settings, layout, None, false).after(runner, next, |z, layer| {
                (scratch.acting.iter())
                    .for_each(|it| it.emit((state, air), (index, z), seconds, layer));
            });
            state.scalars[index].values = core::mem::replace(next, values);
        }
        for (axis, next) in scratch.next.iter_mut().enumerate() {
            let cargo = Cargo {
                values: &state.velocity[axis],
                across: Some(axis),
                has_solids: false,
                kept: 1.0,
            };
            state
                .flow(seconds, air)
                .carry(runner, cargo, &mut scratch.guess, next);
        }
        swap(&mut state.velocity, &mut scratch.next);
    }

    fn diffuse(&mut self, seconds: f32) {
        let (settings, layout) = (&self.state.settings, &self.state.layout);
        let (cell, level, scratch) = (settings.cell_size, self.runner.level, &mut *self.scratch);
        let spread = settings.viscosity * seconds / (cell * cell);
        let passes = libm::ceilf(spread / SPREAD);
        for (axis, faces) in self.state.velocity.iter_mut().enumerate() {
            let ghosts = Ghosts::new(settings, *layout, Some(axis), false);
            for _ in 0..passes as u32 {
                ghosts.after(&mut self.runner, &mut scratch.guess, |z, layer| {
                    let sweep = (layout, layout.sweep(ghosts.extent[1], z));
                    dispatch!(level, simd => diffuse(simd, sweep, faces, spread / passes, layer));
                    scratch.obstacles.impose((layout, cell), (axis, z), layer);
                });
                swap(faces, &mut scratch.guess);
            }
        }
    }

    /// Has `push` change each layer of the faces across each axis, holds them to the highest speed, the
    /// solids and the walls, and projects. Gives the highest speed after it.
    fn project(&mut self, push: impl Fn(&State, usize, usize, &mut [f32]) + Sync) -> f32 {
        let (state, scratch, runner) = (&mut *self.state, &mut *self.scratch, &mut self.runner);
        let (settings, layout, level) = (state.settings, state.layout, runner.level);
        let mut velocity = take(&mut state.velocity);
        for (axis, faces) in velocity.iter_mut().enumerate() {
            let ghosts = Ghosts::new(&settings, layout, Some(axis), false);
            ghosts.after(runner, faces, |z, layer| {
                push(state, axis, z, layer);
                dispatch!(level, simd => {
                    let most = f32x8::splat(simd, settings.max_speed);
                    for face in layout.sweep(ghosts.extent[1], z).write(layer) {
                        simd::min(simd::max(f32x8::load_array_ref(simd, face), -most), most).store_array(face);
                    }
                });
                (scratch.obstacles).impose((&layout, settings.cell_size), (axis, z), layer);
            });
        }
        let pockets = scratch.obstacles.pockets(state, &scratch.solver);
        let speed =
            (scratch.solver).project(runner, (&settings, pockets), &mut velocity, self.counters);
        state.velocity = velocity;
        speed
    }
}

impl State {
    fn flow<'a>(&'a self, seconds: f32, air: &'a [f32]) -> Flow<'a> {
        Flow {
            settings: &self.settings,
            layout: self.layout,
            velocity: &self.velocity,
            seconds,
            air,
        }
    }
}
