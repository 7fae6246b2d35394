//! The ticks that a client can rewind to, and what it predicted in each.

use alloc::vec::Vec;
use core::ops::Range;

use super::Cause;
use crate::limits::MAX_NUMBERS;
use crate::schema::{Record, Registry, View};
use crate::simulation::{Frame, Machine};
use crate::{NetId, Simulation};

/// The simulated entities' records at one tick.
#[derive(Debug, Default)]
pub(super) struct States {
    /// By id.
    pub list: Vec<(NetId, u64, Range<usize>)>,
    words: Vec<i64>,
}

sinew_state::reusing_clone!(States { list, words });

impl States {
    pub fn get(&self, id: NetId) -> Option<Record<'_>> {
        let (_, mask, span) = &self.list[self.list.binary_search_by_key(&id, |it| it.0).ok()?];
        let (mask, words) = (*mask, &self.words[span.clone()]);
        Some(Record { mask, words })
    }

    pub fn ids(&self) -> impl Iterator<Item = NetId> {
        self.list.iter().map(|it| it.0)
    }
}

#[derive(Default)]
pub(super) struct Kept<T> {
    tick: Option<u64>,
    pub frame: Frame<T>,
    pub states: States,
}

pub(super) struct Past<T>(pub Vec<Kept<T>>);

impl<T: Default> Past<T> {
    pub fn new(history: u32) -> Self {
        Self((0..=history).map(|_| Kept::default()).collect())
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|kept| kept.tick = None);
    }

    fn place(&self, tick: u64) -> usize {
        (tick % self.0.len() as u64) as usize
    }

    pub fn get(&self, tick: u64) -> Option<&Kept<T>> {
        Some(&self.0[self.place(tick)]).filter(|kept| kept.tick == Some(tick))
    }

    pub fn keep<S: Simulation<Snapshot = T>>(&mut self, tick: u64, machine: &Machine<S>) {
        let place = self.place(tick);
        let Kept { frame, states, .. } = &mut self.0[place];
        machine.snapshot_into(frame);
        states.list.clear();
        states.words.clear();
        for (id, _) in machine.stage.roster.entities.iter() {
            let start = states.words.len();
            let mask = machine.read(id, &mut states.words);
            states.list.push((id, mask, start..states.words.len()));
        }
        self.0[place].tick = Some(tick);
    }
}

/// The first way in which a prediction is beyond its tolerances, in what the view has.
pub(super) fn compare(
    registry: &Registry,
    view: View,
    predicted: Record<'_>,
    truth: Record<'_>,
) -> Option<Cause> {
    if predicted == truth {
        return None;
    } else if predicted.mask & registry.visible(view) != truth.mask {
        return Some(Cause::Changed);
    }
    let (mut a, mut b) = ([0.0; MAX_NUMBERS], [0.0; MAX_NUMBERS]);
    registry.walk(truth.mask).find_map(|(kind, layout, start)| {
        let (own, theirs) = (registry.part(predicted, kind)?, &truth.words[start..]);
        layout.fields.iter().find_map(|field| {
            let (own, theirs) = (&own[field.span.clone()], &theirs[field.span.clone()]);
            (field.is_in(view) && own != theirs).then_some(())?;
            let (a, b) = (&mut a[..own.len()], &mut b[..own.len()]);
            field.restore(own, a);
            field.restore(theirs, b);
            let error = field.distance(a, b);
            (error > field.tolerance).then_some(Cause::Field {
                component: layout.name,
                field: field.name,
                error,
            })
        })
    })
}
