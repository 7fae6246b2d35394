//! A navmesh, with its baker, its searches and the crowd on it.

use serde::Deserialize;
use sinew_math::{DVec3, Draw, Pose, Rotation, Vec3};
use sinew_nav::{
    AgentDef, AgentEvent, AgentState, Areas, Baker, Crowd, Link, MeshSearch, NavMesh, Place,
    Request, Serial, Soup, Status, Volume,
};
use sinew_state::StateHasher;
use sinew_wasm_physics::{Numbers, Result, Shelf, hex, parse, reply, triples};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::ids::{from_number, to_number};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Obstacle {
    Cylinder {
        position: DVec3,
        radius: f32,
        height: f32,
    },
    Box {
        position: DVec3,
        #[serde(default)]
        rotation: Rotation,
        half_extents: Vec3,
    },
}

/// Its place in `PathStatus`, in the TypeScript.
pub fn status_code(status: Status) -> u8 {
    match status {
        Status::Found | Status::OutOfRoom => 0,
        Status::Partial => 1,
        _ => 2,
    }
}

/// A baker is shared by snapshots until it changes, since it holds the level's triangles.
type State = (NavMesh, Crowd, Option<std::rc::Rc<Baker>>);

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawNavigation {
    state: State,
    search: MeshSearch,
    points: Vec<DVec3>,
    snapshots: Shelf<State>,
}

impl RawNavigation {
    fn new(mesh: NavMesh, baker: Option<Baker>) -> Self {
        Self {
            state: (mesh, Crowd::default(), baker.map(Into::into)),
            search: MeshSearch::new(),
            points: Vec::new(),
            snapshots: Shelf::new("snapshot"),
        }
    }

    fn place(&self, point: DVec3, reach: f32) -> Result<Place> {
        Ok(self.state.0.nearest(point, reach, &Areas::ALL)?)
    }

    fn rebake<T>(&mut self, edit: impl FnOnce(&mut Baker) -> Result<T>) -> Result<T> {
        let (mesh, _, Some(baker)) = &mut self.state else {
            return Err(JsError::new(
                "a loaded navmesh has no triangles to bake again",
            ));
        };
        let baker = std::rc::Rc::make_mut(baker);
        let result = edit(baker)?;
        baker.update(mesh, usize::MAX, &Serial)?;
        Ok(result)
    }
}

#[wasm_bindgen]
impl RawNavigation {
    pub fn bake(vertices: &[f32], indices: &[u32], origin: &[f64], settings: &str) -> Result<Self> {
        let (vertices, triangles) = (triples("vertices", vertices)?, triples("indices", indices)?);
        let soup = Soup::at(
            Numbers(origin).position(),
            vertices.iter().copied(),
            triangles.iter().copied(),
        )?;
        let mut navigation = Self::new(NavMesh::new(), Some(Baker::new(parse(settings)?)?));
        navigation.rebake(|baker| Ok(baker.add_soup(&soup)?))?;
        Ok(navigation)
    }

    pub fn load(bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(NavMesh::load(bytes)?, None))
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        Ok(self.state.0.save()?)
    }

    pub fn add_obstacle(&mut self, options: &str) -> Result<f64> {
        let volume = match parse(options)? {
            Obstacle::Cylinder {
                position,
                radius,
                height,
            } => Volume::cylinder(position, radius, height),
            Obstacle::Box {
                position,
                rotation,
                half_extents,
            } => Volume::cuboid(Pose::new(position, rotation), half_extents),
        };
        let mut added = None;
        let baked = self.rebake(|baker| Ok(*added.insert(baker.add_volume(volume)?)));
        // One that cannot be baked would fail every later edit too.
        if let (Err(_), Some(id)) = (&baked, added) {
            self.remove_obstacle(to_number(id))?;
        }
        baked.map(to_number)
    }

    pub fn remove_obstacle(&mut self, obstacle: f64) -> Result {
        self.rebake(|baker| Ok(baker.remove_volume(from_number(obstacle)?).map(drop)?))
    }

    pub fn add_link(&mut self, numbers: &[f64]) -> Result<f64> {
        let mut it = Numbers(numbers);
        let link = Link::new(it.position(), it.position()).with_two_way(it.wide() == 1.0);
        Ok(to_number(self.state.0.add_link(&link)?))
    }

    pub fn remove_link(&mut self, link: f64) -> Result {
        Ok(self.state.0.remove_link(from_number(link)?).map(drop)?)
    }

    pub fn nearest(&self, numbers: &[f64]) -> Result<usize> {
        let mut it = Numbers(numbers);
        let place = match self
            .state
            .0
            .nearest(it.position(), it.scalar(), &Areas::ALL)
        {
            Err(sinew_nav::Error::OffMesh { .. }) => None,
            other => Some(other?),
        };
        Ok(reply(|out| out.each(place.map(|it| it.position()))))
    }

    pub fn find_path(&mut self, numbers: &[f64]) -> Result<usize> {
        let mut it = Numbers(numbers);
        let (from, to, reach) = (it.position(), it.position(), it.scalar());
        let request = Request::shortest(self.place(from, reach)?, self.place(to, reach)?);
        let status = self
            .search
            .find(&self.state.0, &request.with_partial(true))?;
        let route = self.search.route();
        route.drape(&self.state.0, 0.05, &mut self.points)?;
        Ok(reply(|out| {
            out.put((status_code(status), route.length()));
            out.each(self.points.iter().copied());
        }))
    }

    pub fn add_agent(&mut self, position: &[f64], options: &str) -> Result<f64> {
        let ((mesh, crowd, _), def): (_, AgentDef) = (&mut self.state, parse(options)?);
        Ok(to_number(crowd.add(
            mesh,
            &def,
            Numbers(position).position(),
        )?))
    }

    pub fn remove_agent(&mut self, agent: f64) -> Result {
        Ok(self.state.1.remove(from_number(agent)?).map(drop)?)
    }

    pub fn set_goal(&mut self, agent: f64, goal: &[f64]) -> Result {
        Ok(self
            .state
            .1
            .set_goal(from_number(agent)?, Numbers(goal).position())?)
    }

    pub fn stop(&mut self, agent: f64) -> Result {
        Ok(self.state.1.stop(from_number(agent)?)?)
    }

    pub fn set_position(&mut self, agent: f64, position: &[f64]) -> Result {
        let (mesh, crowd, _) = &mut self.state;
        Ok(crowd.set_position(mesh, from_number(agent)?, Numbers(position).position())?)
    }

    pub fn step(&mut self, seconds: f32) -> Result {
        Ok(self.state.1.step(&self.state.0, seconds)?)
    }

    pub fn agent(&self, agent: f64) -> Result<usize> {
        let it = self.state.1.agent(from_number(agent)?)?;
        let state: u8 = match it.state() {
            AgentState::Idle => 0,
            AgentState::Walking => 1,
            AgentState::OnLink(_) => 2,
            AgentState::Blocked => 3,
            _ => 4,
        };
        Ok(reply(|out| out.put((it.position(), it.velocity(), state))))
    }

    pub fn agents(&self) -> usize {
        let agents = self.state.1.agents();
        reply(|out| out.each(agents.map(|(id, it)| (to_number(id), it.position(), it.velocity()))))
    }

    pub fn arrivals(&self) -> usize {
        let arrivals = self
            .state
            .1
            .events()
            .iter()
            .filter_map(|event| match event {
                AgentEvent::Arrived(id) => Some(to_number(*id)),
                _ => None,
            });
        reply(|out| out.each(arrivals))
    }

    pub fn triangles(&self) -> usize {
        let (mesh, mut ring) = (&self.state.0, Vec::new());
        reply(|out| {
            for corners in mesh.polygons().flat_map(|it| mesh.corners(it)) {
                ring.clear();
                ring.extend(corners);
                out.each(ring.windows(2).skip(1).map(|it| [ring[0], it[0], it[1]]));
            }
        })
    }

    pub fn draw(&self) -> usize {
        reply(|out| self.state.0.draw(out))
    }

    pub fn snapshot(&mut self, into: Option<f64>) -> Result<f64> {
        let state = &self.state;
        self.snapshots
            .store(into, || state.clone(), |it| copy(state, it))
    }

    pub fn restore(&mut self, snapshot: f64) -> Result {
        copy(self.snapshots.get(snapshot)?, &mut self.state);
        Ok(())
    }

    pub fn drop_snapshot(&mut self, snapshot: f64) -> Result {
        self.snapshots.remove(snapshot).map(drop)
    }

    pub fn hash(&self) -> String {
        let mut hasher = StateHasher::new();
        hasher.write(self.state.0.hash());
        hasher.write(self.state.1.hash());
        hex(hasher.finish())
    }
}

/// A tuple's own `clone_from` would not use the memory that is there.
fn copy(from: &State, to: &mut State) {
    to.0.clone_from(&from.0);
    to.1.clone_from(&from.1);
    to.2.clone_from(&from.2);
}
