//! `sinew samples`: lists the built-in scenes.

use std::fmt;

use serde::Serialize;
use sinew_samples::Sample;
use sinew_samples::fluids::FluidSample;

#[derive(Debug, Serialize)]
pub struct Report {
    /// For `sinew run`.
    samples: Vec<Entry>,
    /// For `sinew fluid`.
    fluids: Vec<Entry>,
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
    let fluid = |sample: &FluidSample| Entry {
        name: sample.name(),
        description: sample.description(),
    };
    Report {
        samples: Sample::ALL.iter().map(entry).collect(),
        fluids: FluidSample::ALL.iter().map(fluid).collect(),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (command, entries) in [("run", &self.samples), ("fluid", &self.fluids)] {
            writeln!(out, "For `sinew {command}`:")?;
            for entry in entries {
                writeln!(out, "  {:<11}{}", entry.name, entry.description)?;
            }
        }
        Ok(())
    }
}
