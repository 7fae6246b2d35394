//! A search of a navmesh, from its request to its route.

use sinew_math::Random;
use sinew_state::setters;

use super::Route;
use super::corridor::{self, Corridor};
use super::shortest::{self, Shortest};
use crate::mesh::{Flood, Spot};
use crate::{Areas, Error, NavMesh, Place, Status};

/// A corridor that only bounds the shortest route is better found soon than found short.
const BOUND_HASTE: f64 = 1.5;

/// What a [`MeshSearch`] is to find.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Where the route starts. Its own polygon may be in a closed area, but none that it goes on to.
    pub from: Place,
    /// Where it should end.
    pub to: Place,
    /// What it may enter, and at what cost. Default: [`Areas::ALL`].
    pub areas: Areas,
    /// Whether a goal out of reach gives a route to the nearest place that can be reached.
    pub partial: bool,
    is_shortest: bool,
}

impl Request {
    /// A cheap route, found fast. It weighs the costs of areas, and may be a little longer than the best.
    pub fn corridor(from: Place, to: Place) -> Self {
        Self {
            from,
            to,
            areas: Areas::ALL,
            partial: false,
            is_shortest: false,
        }
    }

    /// The route with the least [`plan_length`](Route::plan_length). It keeps out of closed areas, and
    /// takes all others to cost the same.
    pub fn shortest(from: Place, to: Place) -> Self {
        Self {
            is_shortest: true,
            ..Self::corridor(from, to)
        }
    }
}

setters!(Request { with_areas => areas: Areas, with_partial => partial: bool });

/// Finds routes on navmeshes. Keep one, and its memory is used again.
#[derive(Clone, Debug, Default)]
pub struct MeshSearch {
    request: Option<Request>,
    /// The mesh's history when the search began.
    history: u64,
    status: Status,
    /// Where the route starts and ends, once a corridor has been found.
    ends: Option<[(Spot, Place); 2]>,
    corridor: Corridor,
    shortest: Shortest,
    flood: Flood,
    route: Route,
}

impl MeshSearch {
    /// A search with no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Begins a search, and runs it to its end.
    ///
    /// # Errors
    ///
    /// If either place is stale.
    pub fn find(&mut self, mesh: &NavMesh, request: &Request) -> Result<Status, Error> {
        self.begin(mesh, request)?;
        self.run(mesh, u32::MAX)
    }

    /// Begins a search.
    ///
    /// # Errors
    ///
    /// If either place is stale.
    pub fn begin(&mut self, mesh: &NavMesh, request: &Request) -> Result<(), Error> {
        let ends = [mesh.spot(request.from)?, mesh.spot(request.to)?];
        (self.corridor).begin(mesh, ends, request.partial.then(|| request.to.position()));
        (self.request, self.history) = (Some(*request), mesh.history);
        (self.status, self.ends) = (Status::Searching, None);
        self.route.clear();
        Ok(())
    }

    /// Goes on for at most `budget` nodes. How a budget is split over calls changes no result. If the
    /// mesh has changed since the last call, the search starts again.
    ///
    /// # Errors
    ///
    /// If such a change has made either place stale.
    pub fn run(&mut self, mesh: &NavMesh, mut budget: u32) -> Result<Status, Error> {
        self.spend(mesh, &mut budget)
    }

    /// As [`run`](Self::run), and leaves what is not spent.
    pub(crate) fn spend(&mut self, mesh: &NavMesh, budget: &mut u32) -> Result<Status, Error> {
        let Some(request) = self.request.filter(|_| self.status == Status::Searching) else {
            return Ok(self.status);
        };
        if mesh.history != self.history {
            self.begin(mesh, &request)?;
        }
        if self.ends.is_none() {
            self.find_corridor(mesh, &request, budget)?;
        }
        if let Some(ends) = self.ends.filter(|_| self.status == Status::Searching) {
            let strides = &mut self.route.strides;
            self.status = match self.shortest.run(mesh, &request.areas, budget, strides) {
                shortest::Progress::Searching => Status::Searching,
                shortest::Progress::OutOfRoom => Status::OutOfRoom,
                shortest::Progress::Exhausted => outcome(&request, ends[1].1),
                shortest::Progress::Found => {
                    self.route.pull(mesh, ends);
                    outcome(&request, ends[1].1)
                }
            };
        }
        Ok(self.status)
    }

    /// How far it has come.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The route. It is empty until one is known. A search for the shortest has a longer one early on.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// A place that can be walked to from another, without a link and without leaving a circle round
    /// it. All such ground is equally likely. A search that is under way is not disturbed.
    ///
    /// # Errors
    ///
    /// If the place is stale, or the radius is negative, NaN or wider than the world.
    pub fn random_place(
        &mut self,
        mesh: &NavMesh,
        from: Place,
        radius: f32,
        areas: &Areas,
        random: &mut Random,
    ) -> Result<Place, Error> {
        self.flood.random_place(mesh, from, radius, areas, random)
    }

    /// A corridor comes first for the shortest route too. It shows cheaply whether the goal can be
    /// reached, and its length bounds the search that follows.
    fn find_corridor(
        &mut self,
        mesh: &NavMesh,
        request: &Request,
        budget: &mut u32,
    ) -> Result<(), Error> {
        let areas = &request.areas;
        let prices = if request.is_shortest {
            (&Areas::ALL, BOUND_HASTE)
        } else {
            (areas, 1.0)
        };
        let ((serial, end), to) = match self.corridor.run(mesh, areas, prices, budget) {
            corridor::Progress::Searching => return Ok(()),
            corridor::Progress::Found(end) => (end, request.to),
            corridor::Progress::Exhausted(Some(end)) => (end, mesh.place(end.1)),
            corridor::Progress::Exhausted(None) => {
                self.status = Status::Unreachable;
                return Ok(());
            }
        };
        let start = mesh.spot(request.from)?;
        let ends = *self.ends.insert([(start, request.from), (end, to)]);
        self.corridor.trace(serial, &mut self.route.strides);
        self.route.pull(mesh, ends);
        if request.is_shortest && self.route.waypoints.len() > 2 {
            (self.shortest).begin(mesh, [start, end], self.route.plan_cost + 1e-3);
        } else {
            self.status = outcome(request, to);
        }
        Ok(())
    }
}

fn outcome(request: &Request, end: Place) -> Status {
    if end == request.to {
        Status::Found
    } else {
        Status::Partial
    }
}
