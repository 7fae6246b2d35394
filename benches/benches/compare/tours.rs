//! Tours beside `elkai`, which is LKH under Python. Each side is timed from the nodes to the order.

use sinew_assets::Loader;
use sinew_benches::planning::stops;
use sinew_peer_protocol::Timed;
use sinew_planning::{Costs, Tour, TourSettings};

use crate::report::{Report, Unit};
use crate::rounds::{Contender, best_of};
use crate::{Options, Result, python};

/// How much longer than the peer's our tour may be, for the times to be compared.
const TOLERANCE: f64 = 1.02;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    if !options.wants("elkai") || !python::has("elkai", report) {
        return Ok(());
    }
    for (name, text) in problems()? {
        let mut contenders: [Box<dyn Contender<_, _>>; 2] = [Box::new(Ours), Box::new(Elkai)];
        let replies = best_of(options.rounds, &mut contenders, &text)?;
        let mut tour = Tour::new(&costs(&text)?, TourSettings::default());
        let mut length = |order: &[usize]| {
            tour.set_order(order.iter().copied())
                .map(|()| tour.length())
        };
        let (ours, theirs) = (length(&replies[0].outcome)?, length(&replies[1].outcome)?);
        if ours > theirs * TOLERANCE {
            return Err(format!("{name}: our tour is {ours} long, and elkai's {theirs}").into());
        }
        let [our_time, their_time] = [0, 1].map(|side| replies[side].seconds * 1000.0);
        let work = format!("tour of {name}");
        report.add(&work, "elkai", Unit::Less("ms"), our_time, their_time);
        report.add(&work, "elkai", Unit::Less("length"), ours, theirs);
    }
    Ok(())
}

/// Each one's name and TSPLIB text.
fn problems() -> Result<Vec<(&'static str, String)>> {
    let header = "DIMENSION: 300\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION".to_owned();
    let nodes = (1..)
        .zip(stops(300))
        .map(|(node, at)| format!("{node} {} {}", at.x, at.y));
    let lines: Vec<_> = [header].into_iter().chain(nodes).collect();
    let mut problems = vec![("300 random stops", lines.join("\n"))];
    if let Some(data) = sinew_benches::level::data_folder() {
        for name in ["pcb442", "pr1002"] {
            let path = data.join(format!("tours/{name}.tsp"));
            let text = std::fs::read_to_string(&path);
            problems.push((
                name,
                text.map_err(|error| format!("{}: {error}", path.display()))?,
            ));
        }
    }
    Ok(problems)
}

fn costs(text: &str) -> Result<Costs> {
    Ok(Loader::new()
        .tsplib_from_bytes("tour", text.as_bytes())?
        .costs)
}

struct Ours;

impl Contender<String, Vec<usize>> for Ours {
    fn name(&self) -> &'static str {
        "Sinew"
    }

    fn ask(&mut self, text: &String) -> Result<Timed<Vec<usize>>> {
        let Timed { seconds, outcome } = Timed::run(|| {
            costs(text).map(|costs| {
                let mut tour = Tour::new(&costs, TourSettings::default());
                tour.run(u64::MAX);
                tour.order().collect()
            })
        });
        outcome.map(|outcome| Timed { seconds, outcome })
    }
}

struct Elkai;

impl Contender<String, Vec<usize>> for Elkai {
    fn name(&self) -> &'static str {
        "elkai"
    }

    fn ask(&mut self, text: &String) -> Result<Timed<Vec<usize>>> {
        python::ask("elkai/tour.py", text)
    }
}
