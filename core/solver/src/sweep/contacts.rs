//! One pass over all contacts.

#![expect(
    unsafe_code,
    reason = "threads write to bodies and contacts that the plan has proved disjoint"
)]

use core::marker::PhantomData;

use sinew_jobs::Team;
use sinew_math::simd::prelude::*;
use sinew_math::simd::{f32x8, gather, prefetch};
use sinew_math::{SimdLevel, dispatch};

use super::{AHEAD, Halves, each_lane, prefetch_each, spatial};
use crate::Contact;
use crate::frame::State;
use crate::plan::{Batch, Plan};
use crate::rows::{Rows, Spatial};

/// The fewest batches in one task: about a microsecond.
const GRAIN: usize = 6;

/// What a sweep does to each batch.
pub(crate) trait Pass: Sync {
    /// The bytes of [`Rows`] that it works on.
    #[cfg_attr(simd, inline(always))]
    fn used(points: usize) -> core::ops::Range<usize> {
        Rows::bytes(points, true)
    }

    /// Whether it reads or writes the contacts themselves.
    fn uses_contacts(&self) -> bool;

    fn run<S: Simd, const ANCHORED: bool>(&self, simd: S, access: &mut Access<'_>, rows: &mut Rows);
}

/// All that a sweep works on.
pub(crate) struct Sweep<'a> {
    pub level: SimdLevel,
    pub plan: &'a Plan,
    pub rows: &'a mut [Rows],
    pub states: &'a mut [State],
    pub contacts: &'a mut [Contact],
}

impl Sweep<'_> {
    pub fn run(&mut self, team: &mut Team<'_>, pass: &impl Pass) {
        assert_eq!(self.plan.sizes(), (self.states.len(), self.contacts.len()));
        let shared = Shared {
            states: self.states.as_mut_ptr(),
            contacts: self.contacts.as_mut_ptr(),
        };
        let level = self.level;
        for stage in self.plan.stages() {
            let batches = &self.plan.batches()[stage.batches.clone()];
            let grain = stage.grain(team.threads(), GRAIN);
            team.for_each_chunk(&mut self.rows[stage.batches.clone()], grain, |start, rows| {
                let batches = &batches[start..];
                if stage.color.is_anchored() {
                    dispatch!(level, simd => run_batches::<_, _, true>(simd, pass, &shared, batches, rows));
                } else {
                    dispatch!(level, simd => run_batches::<_, _, false>(simd, pass, &shared, batches, rows));
                }
            });
        }
    }
}

#[cfg_attr(simd, inline(always))]
fn run_batches<S: Simd, P: Pass, const ANCHORED: bool>(
    simd: S,
    pass: &P,
    shared: &Shared,
    batches: &[Batch],
    rows: &mut [Rows],
) {
    for (index, (batch, rows)) in batches.iter().zip(rows).enumerate() {
        if let Some(next) = batches.get(index + 1) {
            let used = P::used(next.points());
            prefetch(
                simd,
                (&raw const *rows)
                    .wrapping_add(AHEAD)
                    .wrapping_byte_add(used.start),
                used.len(),
            );
            prefetch_each(
                simd,
                shared.states,
                next.bodies.as_flattened(),
                size_of::<State>(),
            );
            if pass.uses_contacts() {
                prefetch_each(simd, shared.contacts, &next.items, size_of::<Contact>());
            }
        }
        let mut access = Access {
            batch,
            anchored: ANCHORED,
            shared: *shared,
            borrow: PhantomData,
        };
        pass.run::<S, ANCHORED>(simd, &mut access, rows);
    }
}

#[derive(Clone, Copy)]
struct Shared {
    states: *mut State,
    contacts: *mut Contact,
}

// SAFETY: it is used only through an `Access`, and those that run together touch different items.
unsafe impl Sync for Shared {}

/// One batch's sole right to its contacts and to the bodies that it moves.
///
/// [`Plan`] guarantees that the indices are in bounds, and that no batch of the same stage writes
/// what this one reads: the first body of an anchored batch is not dynamic, and is never written.
pub(crate) struct Access<'a> {
    batch: &'a Batch,
    anchored: bool,
    shared: Shared,
    borrow: PhantomData<&'a mut State>,
}

impl Access<'_> {
    #[cfg_attr(simd, inline(always))]
    pub fn points(&self) -> usize {
        self.batch.points()
    }

    /// Whether each of its contacts has a body with locks, or a surface that moves.
    #[cfg_attr(simd, inline(always))]
    pub fn is_special(&self) -> bool {
        self.batch.is_special()
    }

    #[cfg_attr(simd, inline(always))]
    pub fn link(&self, lane: usize) -> usize {
        self.batch.links[lane] as usize
    }

    #[cfg_attr(simd, inline(always))]
    pub fn bodies(&self, side: usize) -> &[u32; 8] {
        &self.batch.bodies[side]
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

    #[cfg_attr(simd, inline(always))]
    pub fn velocities<S: Simd>(&self, simd: S) -> [Spatial<S>; 2] {
        [
            spatial(simd, each_lane!(lane => &self.state(0, lane).velocity)),
            spatial(simd, each_lane!(lane => &self.state(1, lane).velocity)),
        ]
    }

    #[cfg_attr(simd, inline(always))]
    pub fn displacements<S: Simd>(&self, simd: S) -> [Spatial<S>; 2] {
        [
            spatial(simd, each_lane!(lane => &self.state(0, lane).displacement)),
            spatial(simd, each_lane!(lane => &self.state(1, lane).displacement)),
        ]
    }

    /// Writes the velocities of the bodies that the batch moves.
    #[cfg_attr(simd, inline(always))]
    pub fn set_velocities<S: Simd>(&mut self, simd: S, velocities: &[Spatial<S>; 2]) {
        if !self.anchored {
            self.set_side(simd, 0, &velocities[0]);
        }
        self.set_side(simd, 1, &velocities[1]);
    }

    #[cfg_attr(simd, inline(always))]
    fn set_side<S: Simd>(&mut self, simd: S, side: usize, velocity: &Spatial<S>) {
        let halves = Halves::new(simd, velocity);
        for lane in 0..8 {
            // SAFETY: see the type. The reference ends before the next, which may be the same body.
            let state = unsafe {
                &mut *self
                    .shared
                    .states
                    .add(self.batch.bodies[side][lane] as usize)
            };
            halves.store(lane, &mut state.velocity);
        }
    }

    #[cfg_attr(simd, inline(always))]
    fn contact(&self, lane: usize) -> &[[f32; 4]; 8] {
        // SAFETY: see the type.
        bytemuck::cast_ref(unsafe { &*self.shared.contacts.add(self.batch.items[lane] as usize) })
    }

    /// One row of four floats from each contact.
    #[cfg_attr(simd, inline(always))]
    pub fn contact_row<S: Simd>(&self, simd: S, row: usize) -> [f32x8<S>; 4] {
        gather(simd, each_lane!(lane => &self.contact(lane)[row]))
    }

    #[cfg_attr(simd, inline(always))]
    pub fn contact_mut(&mut self, lane: usize) -> &mut Contact {
        // SAFETY: see the type. `&mut self` keeps two lanes from being borrowed at once.
        unsafe { &mut *self.shared.contacts.add(self.batch.items[lane] as usize) }
    }
}
