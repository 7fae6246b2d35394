//! A short round trip through many stops.

use sinew_planning::{Costs, Tour, TourSettings};
use sinew_wasm_physics::{Result, Shelf, reply, triples, whole};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawTour {
    tour: Tour,
    snapshots: Shelf<Tour>,
}

#[wasm_bindgen]
impl RawTour {
    pub fn create(stops: &[f64], seed: f64) -> Result<Self> {
        let costs = Costs::from_points(triples("stops", stops)?.iter().copied())?;
        Ok(Self {
            tour: Tour::new(&costs, TourSettings::default().with_seed(whole(seed)?)),
            snapshots: Shelf::new("snapshot"),
        })
    }

    pub fn run(&mut self, steps: f64) -> Result<bool> {
        self.tour.run(whole(steps)?);
        Ok(self.tour.is_finished())
    }

    pub fn length(&self) -> f64 {
        self.tour.length()
    }

    pub fn order(&self) -> usize {
        reply(|out| out.each(self.tour.order()))
    }

    pub fn snapshot(&mut self, into: Option<f64>) -> Result<f64> {
        let tour = &self.tour;
        (self.snapshots).store(into, || tour.clone(), |it| it.clone_from(tour))
    }

    pub fn restore(&mut self, snapshot: f64) -> Result {
        self.tour.clone_from(self.snapshots.get(snapshot)?);
        Ok(())
    }

    pub fn drop_snapshot(&mut self, snapshot: f64) -> Result {
        self.snapshots.remove(snapshot).map(drop)
    }

    pub fn hash(&self) -> String {
        sinew_wasm_physics::hex(self.tour.hash())
    }
}
