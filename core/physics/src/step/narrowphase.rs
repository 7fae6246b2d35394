//! Tests the pairs whose bodies have moved far enough to matter, and updates their contacts.

use alloc::vec::Vec;

use super::test_pair::{Tester, Verdict};
use super::{Members, Sleep, Step, per_thread, prepare};
use crate::SensorEvent;
use crate::state::{Slot, State};

/// Blocks of 64 pairs in one task.
const GRAIN: usize = 2;

/// A contact that a pair did not have before.
#[derive(Clone, Copy, Debug)]
struct Begin {
    /// The colliders' keys, and then the contact's index in its tester.
    order: ([(u32, u32); 2], u32),
    pair: u32,
    tester: u8,
}

#[derive(Debug, Default)]
pub(super) struct Narrowphase {
    members: Members,
    testers: Vec<Tester>,
    begins: Vec<Begin>,
}

impl Narrowphase {
    pub fn run(&mut self, state: &mut State, sleep: &mut Sleep, step: &mut Step<'_, '_>) {
        let (testers, hooks) = (per_thread(&mut self.testers, step.team), step.hooks);
        let mut pairs = core::mem::take(&mut state.graph.pairs);
        let (awake, travel) = (
            (&state.graph.awake_pairs, pairs.slots_mut()),
            &state.travel[..],
        );
        self.members
            .for_each(step.team, awake, GRAIN, testers, |slot, pair, tester| {
                pair.slack -= travel[pair.bodies[0] as usize] + travel[pair.bodies[1] as usize];
                if pair.slack <= 0.0 {
                    tester.test(state, hooks, slot, pair);
                }
            });
        state.graph.pairs = pairs;

        // Colours are freed first and taken in the order of ids, so slots cannot affect them.
        for (index, tester) in (0..).zip(&*testers) {
            step.counters.tested_pairs += tester.tested;
            for &(pair, verdict) in &tester.verdicts {
                match verdict {
                    Verdict::Gone => {
                        state.remove_pair(pair);
                        continue;
                    }
                    Verdict::Sensed(false) => state.part(pair),
                    Verdict::Sensed(true) if state.graph.reported.contains(pair) => {}
                    Verdict::Sensed(true) => {
                        state.graph.reported.set(pair, true);
                        let [sensor, visitor] = state.parties(pair);
                        step.events.entered.push(SensorEvent { sensor, visitor });
                    }
                    Verdict::Contacts {
                        first,
                        count,
                        passing,
                    } => {
                        let end = first + u32::from(count);
                        for fresh in overwrite(state, pair, tester, first, end)..end {
                            self.begins.push(Begin {
                                order: (state.pair_key(pair), fresh),
                                pair,
                                tester: index,
                            });
                        }
                        if passing != state.graph.passing.contains(pair) {
                            state.graph.passing.set(pair, passing);
                        }
                    }
                }
                // A pair that is new, or that was disturbed, is tested once even if both bodies sleep.
                let [a, b] = state.graph.pairs[pair].bodies;
                if !state.awake.contains(b) && !state.awake.contains(a) {
                    state.graph.awake_pairs.set(pair, false);
                }
            }
        }
        self.begins.sort_unstable_by_key(|begin| begin.order);
        for &Begin {
            order: (_, index),
            pair,
            tester,
        } in &self.begins
        {
            let (tester, index) = (&testers[usize::from(tester)], index as usize);
            let color = state.graph.free_color(pair, &state.bodies);
            state.graph.add_contact(
                pair,
                &tester.contacts[index],
                &tester.details[index],
                color,
                &mut state.bodies,
            );
            for body in state.graph.pairs[pair].bodies {
                if !state.awake.contains(body) && state.bodies[body].is_dynamic() {
                    sleep.wake(state, body);
                }
            }
        }

        let triangles = testers.iter().map(Tester::capacity).max().unwrap_or(0);
        prepare(&mut self.begins, state.graph.contacts.slots().len());
        for tester in testers {
            tester.reset(state, triangles);
        }
    }
}

/// Overwrites a pair's contacts with a tester's from `first` to `end`, and frees those left over.
/// Gives the first of the tester's for which the pair had none.
#[inline]
fn overwrite(state: &mut State, pair: u32, tester: &Tester, first: u32, end: u32) -> u32 {
    let graph = &mut state.graph;
    let (mut index, mut last, mut next) = (first, None, graph.pairs[pair].first_contact);
    while index < end
        && let Some(slot) = next.get()
    {
        graph.contacts[slot] = tester.contacts[index as usize];
        graph.set_details(slot, &tester.details[index as usize]);
        (index, last, next) = (index + 1, Some(slot), graph.touches[slot as usize].next);
    }
    if next != Slot::NONE {
        match last {
            Some(slot) => graph.touches[slot as usize].next = Slot::NONE,
            None => graph.pairs[pair].first_contact = Slot::NONE,
        }
        graph.remove_contacts(next, &mut state.bodies);
        if last.is_none() {
            state.part(pair);
        }
    }
    index
}
