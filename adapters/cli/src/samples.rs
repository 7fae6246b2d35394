//! `sinew samples`: lists the built-in scenes.

use std::fmt;

use serde::Serialize;
use sinew_samples::Sample;

#[derive(Debug, Serialize)]
pub struct Report {
    samples: Vec<Entry>,
}

#[derive(Debug, Serialize)]
struct Entry {
    name: &'static str,
    description: &'static str,
}

pub fn list() -> Report {
    let entry = |sample: &Sample| Entry {
        name: sample.name(),
        description: sample.description(),
    };
    Report {
        samples: Sample::ALL.iter().map(entry).collect(),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.samples.iter())
            .try_for_each(|entry| writeln!(out, "{:<11}{}", entry.name, entry.description))
    }
}
