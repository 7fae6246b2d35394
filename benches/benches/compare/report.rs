//! The table of results.

use serde::Serialize;

use crate::Result;

/// What a figure is measured in, and which way is better.
#[derive(Clone, Copy)]
pub enum Unit {
    Less(&'static str),
    More(&'static str),
}

#[derive(Serialize)]
struct Row {
    work: String,
    peer: String,
    unit: &'static str,
    ours: f64,
    theirs: f64,
    /// Above 1 when ours is better.
    ratio: f64,
}

#[derive(Default)]
pub struct Report {
    rows: Vec<Row>,
    missing: Vec<String>,
}

impl Report {
    pub fn add(&mut self, work: &str, peer: &str, unit: Unit, ours: f64, theirs: f64) {
        let (unit, ratio) = match unit {
            Unit::Less(unit) => (unit, theirs / ours),
            Unit::More(unit) => (unit, ours / theirs),
        };
        self.rows.push(Row {
            work: work.to_owned(),
            peer: peer.to_owned(),
            unit,
            ours,
            theirs,
            ratio,
        });
    }

    /// Names a peer that could not be run, and says how to install it.
    pub fn missing(&mut self, peer: &str, remedy: &str) {
        self.missing.push(format!("{peer} is missing: {remedy}"));
    }

    /// Only the results go to standard output.
    pub fn print(&self, as_json: bool) -> Result<()> {
        if as_json {
            println!("{}", serde_json::to_string_pretty(&self.rows)?);
        } else {
            self.print_table();
        }
        for line in &self.missing {
            eprintln!("{line}");
        }
        Ok(())
    }

    fn print_table(&self) {
        let header = ["work", "peer", "unit", "ours", "theirs", "ratio"].map(str::to_owned);
        let cells = |row: &Row| {
            let [ours, theirs, ratio] =
                [row.ours, row.theirs, row.ratio].map(|x| format!("{x:.2}"));
            [
                row.work.clone(),
                row.peer.clone(),
                row.unit.to_owned(),
                ours,
                theirs,
                ratio,
            ]
        };
        let lines: Vec<_> = [header]
            .into_iter()
            .chain(self.rows.iter().map(cells))
            .collect();
        let widest = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
        let [a, b, c, d, e, f] = std::array::from_fn(|column| widest(column).unwrap_or(0));
        for [work, peer, unit, ours, theirs, ratio] in &lines {
            println!("{work:a$}  {peer:b$}  {unit:c$}  {ours:>d$}  {theirs:>e$}  {ratio:>f$}");
        }
    }
}
