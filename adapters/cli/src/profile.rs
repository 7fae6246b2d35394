//! `--profile`: where the steps' time went, and how much work they did.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use sinew_physics::{ColliderView, ContactEdit, Counters, Hooks, Stage};

use crate::report::milliseconds;

/// Hooks that time each stage, and leave every decision to others.
pub struct Profiler<'a> {
    others: &'a dyn Hooks,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    running: Option<(Stage, Instant)>,
    /// In the order of [`Stage::ALL`].
    times: [Duration; Stage::ALL.len()],
    counts: BTreeMap<&'static str, usize>,
    steps: u32,
}

impl Tally {
    fn switch_to(&mut self, next: Option<Stage>) {
        let now = Instant::now();
        if let Some((stage, start)) = self.running
            && let Some(index) = Stage::ALL.iter().position(|&known| known == stage)
        {
            self.times[index] += now - start;
        }
        self.running = next.map(|stage| (stage, now));
    }
}

/// Means over the steps.
#[derive(Debug, Serialize)]
pub struct Report {
    stages: Vec<StageReport>,
    counters: BTreeMap<&'static str, f64>,
}

#[derive(Debug, Serialize)]
struct StageReport {
    name: String,
    mean_ms: f64,
}

impl<'a> Profiler<'a> {
    pub fn new(others: &'a dyn Hooks) -> Self {
        let tally = Mutex::default();
        Self { others, tally }
    }

    pub fn end_step(&self, counters: &Counters) {
        let mut tally = self.tally();
        tally.switch_to(None);
        tally.steps += 1;
        for (name, count) in [
            ("broadphase_queries", counters.broadphase_queries),
            ("new_pairs", counters.new_pairs),
            ("tested_pairs", counters.tested_pairs),
            ("solved_bodies", counters.solved_bodies),
            ("solved_contacts", counters.solved_contacts),
            ("solved_joints", counters.solved_joints),
            ("overflow", counters.overflow),
            ("swept_bodies", counters.swept_bodies),
            ("moved_boxes", counters.moved_boxes),
        ] {
            *tally.counts.entry(name).or_default() += count;
        }
    }

    pub fn report(&self) -> Report {
        let tally = self.tally();
        let steps = tally.steps.max(1);
        let stage = |(stage, &time): (&Stage, &Duration)| StageReport {
            name: format!("{stage:?}").to_lowercase(),
            mean_ms: milliseconds(time / steps),
        };
        let mean = |(&name, &count): (_, &usize)| (name, count as f64 / f64::from(steps));
        Report {
            stages: Stage::ALL.iter().zip(&tally.times).map(stage).collect(),
            counters: tally.counts.iter().map(mean).collect(),
        }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Hooks for Profiler<'_> {
    fn filter_pair(&self, first: ColliderView<'_>, second: ColliderView<'_>) -> bool {
        self.others.filter_pair(first, second)
    }

    fn edit_contact(&self, contact: &mut ContactEdit<'_>) {
        self.others.edit_contact(contact);
    }

    fn begin_stage(&self, stage: Stage) {
        self.tally().switch_to(Some(stage));
        self.others.begin_stage(stage);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: f64 = self.stages.iter().map(|stage| stage.mean_ms).sum();
        let mut label = "stages";
        for StageReport { name, mean_ms } in &self.stages {
            let share = 100.0 * mean_ms / total.max(f64::MIN_POSITIVE);
            writeln!(out, "{label:<9}{name:<19}{mean_ms:>9.3} ms {share:>3.0}%")?;
            label = "";
        }
        label = "work";
        for (name, mean) in &self.counters {
            writeln!(
                out,
                "{label:<9}{:<19}{mean:>9.1} a step",
                name.replace('_', " ")
            )?;
            label = "";
        }
        Ok(())
    }
}
