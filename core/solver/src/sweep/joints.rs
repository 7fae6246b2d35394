//! One pass over all joints.

#![expect(
    unsafe_code,
    reason = "threads write to bodies, joints and rows that the plan has proved disjoint"
)]

use core::marker::PhantomData;

use sinew_jobs::Team;
use sinew_math::simd::prelude::*;
use sinew_math::simd::{Lanes, Wide3, prefetch};
use sinew_math::{SimdLevel, dispatch};

use super::{AHEAD, Halves, each_lane, prefetch_each, spatial};
use crate::frame::{Frame, State};
use crate::joint::Layout;
use crate::plan::{Batch, Plan};
use crate::rows::Spatial;
use crate::{Joint, joint_rows};

/// The fewest batches in one task: about a microsecond.
const GRAIN: usize = 3;

/// What a sweep does to each batch.
pub(crate) trait JointPass: Sync {
    /// Whether it reads or writes the joints themselves.
    fn uses_joints(&self) -> bool;

    fn run<S: Simd>(
        &self,
        simd: S,
        layout: Layout,
        access: &mut JointAccess<'_>,
        memory: &mut [Lanes],
    );
}

/// All that a sweep works on, but the bodies.
pub(crate) struct JointSweep<'a> {
    pub level: SimdLevel,
    pub plan: &'a Plan,
    pub memory: &'a mut [Lanes],
    pub joints: &'a mut [Joint],
}

impl JointSweep<'_> {
    pub fn run(
        &mut self,
        team: &mut Team<'_>,
        (frames, states): (&mut [Frame], &mut [State]),
        pass: &impl JointPass,
    ) {
        assert_eq!(self.plan.sizes(), (states.len(), self.joints.len()));
        assert!(frames.len() == states.len() && self.plan.memory() <= self.memory.len());
        let shared = Shared {
            states: states.as_mut_ptr(),
            frames: frames.as_mut_ptr(),
            joints: self.joints.as_mut_ptr(),
            memory: self.memory.as_mut_ptr(),
        };
        let level = self.level;
        for stage in self.plan.stages() {
            let batches = &self.plan.batches()[stage.batches.clone()];
            let grain = stage.grain(team.threads(), GRAIN);
            team.for_each(batches.len().div_ceil(grain), |task| {
                let batches = &batches[task * grain..batches.len().min((task + 1) * grain)];
                for run in batches.chunk_by(|a, b| a.layout() == b.layout()) {
                    // The commonest joint gets code of its own, in which every loop is unrolled.
                    if run[0].layout() == Layout::BALL {
                        dispatch!(level, simd => run_batches(simd, pass, Layout::BALL, &shared, run));
                    } else {
                        dispatch!(level, simd => run_batches(simd, pass, run[0].layout(), &shared, run));
                    }
                }
            });
        }
    }
}

#[cfg_attr(simd, inline(always))]
fn run_batches<S: Simd>(
    simd: S,
    pass: &impl JointPass,
    layout: Layout,
    shared: &Shared,
    batches: &[Batch],
) {
    let length = joint_rows::memory(layout);
    let joint_bytes = if layout == Layout::BALL {
        core::mem::offset_of!(Joint, carried.springs)
    } else {
        size_of::<Joint>()
    };
    for (index, batch) in batches.iter().enumerate() {
        if let Some(next) = batches.get(index + 1) {
            prefetch(
                simd,
                shared.memory.wrapping_add(batch.memory + AHEAD * length),
                length * size_of::<Lanes>(),
            );
            prefetch_each(
                simd,
                shared.states,
                next.bodies.as_flattened(),
                size_of::<State>(),
            );
            if pass.uses_joints() {
                prefetch_each(simd, shared.joints, &next.items, joint_bytes);
            }
        }
        let mut access = JointAccess {
            batch,
            shared: *shared,
            borrow: PhantomData,
        };
        // SAFETY: the plan gives each batch a part of the memory to itself.
        let memory =
            unsafe { core::slice::from_raw_parts_mut(shared.memory.add(batch.memory), length) };
        pass.run(simd, layout, &mut access, memory);
    }
}

#[derive(Clone, Copy)]
struct Shared {
    states: *mut State,
    frames: *mut Frame,
    joints: *mut Joint,
    memory: *mut Lanes,
}

// SAFETY: it is used only for one batch at a time, and those that run together touch different items.
unsafe impl Sync for Shared {}

/// One batch's sole right to its joints and to the bodies that it moves.
///
/// [`Plan`] guarantees that the indices are in bounds, and that no batch of the same stage
/// writes what this one reads: a body that is not dynamic is never written.
pub(crate) struct JointAccess<'a> {
    batch: &'a Batch,
    shared: Shared,
    borrow: PhantomData<&'a mut State>,
}

impl JointAccess<'_> {
    #[cfg_attr(simd, inline(always))]
    pub fn link(&self, lane: usize) -> usize {
        self.batch.links[lane] as usize
    }

    #[cfg_attr(simd, inline(always))]
    pub fn joint(&self, lane: usize) -> &Joint {
        // SAFETY: see the type.
        unsafe { &*self.shared.joints.add(self.batch.items[lane] as usize) }
    }

    #[cfg_attr(simd, inline(always))]
    pub fn joint_mut(&mut self, lane: usize) -> &mut Joint {
        // SAFETY: see the type. `&mut self` keeps two lanes from being borrowed at once.
        unsafe { &mut *self.shared.joints.add(self.batch.items[lane] as usize) }
    }

    #[cfg_attr(simd, inline(always))]
    pub fn frame(&self, side: usize, lane: usize) -> &Frame {
        // SAFETY: see the type.
        unsafe {
            &*self
                .shared
                .frames
                .add(self.batch.bodies[side][lane] as usize)
        }
    }

    #[cfg_attr(simd, inline(always))]
    fn state(&self, side: usize, lane: usize) -> &State {
        // SAFETY: see the type.
        unsafe {
            &*self
                .shared
                .states
                .add(self.batch.bodies[side][lane] as usize)
        }
    }

    /// The second body's translation so far, less the first's.
    #[cfg_attr(simd, inline(always))]
    pub fn parted<S: Simd>(&self, simd: S) -> Wide3<S> {
        spatial(simd, each_lane!(lane => &self.state(1, lane).displacement)).linear
            - spatial(simd, each_lane!(lane => &self.state(0, lane).displacement)).linear
    }

    #[cfg_attr(simd, inline(always))]
    pub fn velocities<S: Simd>(&self, simd: S) -> [Spatial<S>; 2] {
        [
            spatial(simd, each_lane!(lane => &self.state(0, lane).velocity)),
            spatial(simd, each_lane!(lane => &self.state(1, lane).velocity)),
        ]
    }

    #[cfg_attr(simd, inline(always))]
    pub fn unconstrained<S: Simd>(&self, simd: S) -> [Spatial<S>; 2] {
        [
            spatial(simd, each_lane!(lane => &self.frame(0, lane).unconstrained)),
            spatial(simd, each_lane!(lane => &self.frame(1, lane).unconstrained)),
        ]
    }

    #[cfg_attr(simd, inline(always))]
    pub fn set_velocities<S: Simd>(&mut self, simd: S, [a, b]: &[Spatial<S>; 2]) {
        self.set_side::<S, false>(simd, 0, a);
        self.set_side::<S, false>(simd, 1, b);
    }

    #[cfg_attr(simd, inline(always))]
    pub fn set_unconstrained<S: Simd>(&mut self, simd: S, [a, b]: &[Spatial<S>; 2]) {
        self.set_side::<S, true>(simd, 0, a);
        self.set_side::<S, true>(simd, 1, b);
    }

    /// Writes to the bodies of one side, if the batch moves them.
    #[cfg_attr(simd, inline(always))]
    fn set_side<S: Simd, const UNCONSTRAINED: bool>(
        &mut self,
        simd: S,
        side: usize,
        values: &Spatial<S>,
    ) {
        if !self.batch.moves(side) {
            return;
        }
        let halves = Halves::new(simd, &values.or_stopped(simd));
        for lane in 0..8 {
            let body = self.batch.bodies[side][lane] as usize;
            // SAFETY: see the type. The reference ends before the next, which may be the same body.
            let place = unsafe {
                if UNCONSTRAINED {
                    &mut (*self.shared.frames.add(body)).unconstrained
                } else {
                    &mut (*self.shared.states.add(body)).velocity
                }
            };
            halves.store(lane, place);
        }
    }
}
