//! `sinew tour`: finds a short round trip through the nodes of a TSPLIB file.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use serde::Serialize;
use serde_json::Number;
use sinew_assets::{Printable, load_tsplib};
use sinew_planning::{Tour, TourSettings};

use crate::report::{milliseconds, progress};

/// The most stops that the summary lists.
const LISTED: usize = 20;

#[derive(Debug, Args)]
pub struct Arguments {
    /// A TSPLIB file of type TSP or ATSP
    file: PathBuf,
    /// How often to shake the tour and repair it; more gives a shorter one [default: 100, and one for each stop]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    kicks: Option<u64>,
    /// The seed of the kicks
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    seed: u64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    name: String,
    directed: bool,
    length: Number,
    order: Vec<usize>,
    kicks: u64,
    search_ms: f64,
}

pub fn tour(arguments: &Arguments) -> anyhow::Result<Report> {
    let problem = load_tsplib(&arguments.file)?;
    let options = TourSettings::default().with_seed(arguments.seed);
    let options = (arguments.kicks).map_or(options, |kicks| options.with_kicks(kicks));

    let start = Instant::now();
    let mut tour = Tour::new(&problem.costs, options);
    let kicks = tour.kicks_left();
    let bar = progress("searching", kicks);
    while !tour.is_finished() {
        tour.run(2000);
        bar.set_position(kicks - tour.kicks_left());
    }
    let name = problem.name.filter(|name| !name.is_empty());
    Ok(Report {
        name: name.unwrap_or_else(|| arguments.file.display().to_string()),
        directed: problem.costs.is_directed(),
        // Through text, so that a whole length has no `.0`.
        length: tour.length().to_string().parse()?,
        order: tour.order().collect(),
        kicks,
        search_ms: milliseconds(start.elapsed()),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, stops) = (Printable(&self.name), self.order.len());
        let costs = if self.directed {
            "directed"
        } else {
            "symmetric"
        };
        writeln!(formatter, "{name}: {stops} stops, {costs} costs")?;
        writeln!(
            formatter,
            "length {}, after {} kicks in {:.1} ms",
            self.length, self.kicks, self.search_ms
        )?;
        write!(formatter, "order, from 0:")?;
        for stop in self.order.iter().take(LISTED) {
            write!(formatter, " {stop}")?;
        }
        if stops > LISTED {
            write!(formatter, " ... (--json lists all)")?;
        }
        writeln!(formatter)
    }
}
