//! Makes a level of any triangles and marks: cuts it into cells, bakes it, and adds what it lacks.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use sinew_jobs::{Jobs, Serial};
use sinew_math::{DVec3, Pose, Random, Vec3, min};
use sinew_nav::{Areas, BakeSettings, MeshSearch, NavMesh, Place, Request, Status};
use sinew_physics::BodyKind;
use sinew_state::StateHasher;
use sinew_world::streaming::Window;
use sinew_world::{Atlas, Catalog, Error, Physique, Scenery, Template};

use super::things::{self, Thing};
use super::village;

/// The heaviest prop that can be carried, in kilograms.
const LOAD: f32 = 250.0;

/// What stands at a point of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// Where players begin.
    Spawn,
    /// A crate, to carry and to throw.
    Crate,
    /// A car, for one driver.
    Car,
    /// A door for a doorway of 1.8 by 2.3 m, which runs along its X.
    Door,
    /// The post of a guard.
    Guard,
    /// A portal to the island.
    Portal,
    /// A radio, which plays a tune.
    Radio,
    /// A fire, which smokes.
    Fire,
}

impl Mark {
    const ALL: [Self; 8] = [
        Self::Spawn,
        Self::Crate,
        Self::Car,
        Self::Door,
        Self::Guard,
        Self::Portal,
        Self::Radio,
        Self::Fire,
    ];

    /// Its name, which is its template's too.
    pub const fn name(self) -> &'static str {
        [
            "spawn", "crate", "car", "door", "guard", "portal", "radio", "fire",
        ][self as usize]
    }

    /// The one whose name is a word of a marker's, in any case, as in `PlayerSpawn.003` or `guard_north`.
    pub fn named(name: &str) -> Option<Self> {
        let mut words = String::new();
        for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
            words.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
            words.push(if letter.is_alphabetic() {
                letter.to_ascii_lowercase()
            } else {
                ' '
            });
        }
        words
            .split(' ')
            .find_map(|word| Self::ALL.into_iter().find(|it| it.name() == word))
    }
}

/// A level as its designer gives it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// What to call it.
    pub name: String,
    /// What never moves. Its materials' tags are [`Stuff`](super::Stuff).
    pub scenery: Scenery,
    /// Bodies and joints of its own, in the world's frame. A dynamic body on a joint opens as a door does,
    /// and any other of up to 250 kg can be carried.
    pub props: Template,
    /// What stands where. Spawn points, crates, guards, a portal, a radio and a fire are strewn over a level
    /// that has none.
    pub marks: Vec<(Mark, Pose)>,
}

impl Plan {
    /// One with no props and no marks.
    pub fn new(name: impl Into<String>, scenery: impl Into<Scenery>) -> Self {
        Self {
            name: name.into(),
            scenery: scenery.into(),
            props: Template::default(),
            marks: Vec::new(),
        }
    }

    sinew_state::setters! {
        with_props => props: Template,
        with_marks => marks: Vec<(Mark, Pose)>,
    }
}

#[derive(Debug)]
struct Built {
    name: String,
    catalog: Arc<Catalog>,
    atlas: Atlas,
    navmesh: NavMesh,
    marks: Vec<(Mark, Pose)>,
    island: DVec3,
    bottom: f64,
}

/// A level that is ready to play. Clones share it.
#[derive(Clone, Debug)]
pub struct Level(Arc<Built>);

impl Level {
    /// The game's own level.
    ///
    /// # Errors
    ///
    /// None are known.
    pub fn village() -> Result<Self, Error> {
        Self::new(village::plan()?, &Serial)
    }

    /// Cuts and bakes a level, and gives it an island 100 km to the east.
    ///
    /// # Errors
    ///
    /// If it has no floor to walk on, or is beyond a part's limits.
    pub fn new(mut plan: Plan, jobs: &dyn Jobs) -> Result<Self, Error> {
        let soup = &plan.scenery.soup;
        let name = format!("{} #{:08x}", plan.name, fingerprint(&plan));
        let lowest = soup
            .vertices()
            .iter()
            .fold(0.0, |lowest, it| min(lowest, it.y));
        let island = (soup.origin() + DVec3::X * 100_000.0).round();

        let window =
            Window::new(48.0, 1).map_err(|_| Error::Mismatch("the window is out of range"))?;
        let walker = BakeSettings::default()
            .with_radius(0.35)
            .with_height(1.8)
            .with_step(0.35)
            .with_cell_size(0.25)
            .with_tile_cells(48);
        let mut atlas = Atlas::new(window);
        atlas.add_scenery(&plan.scenery, jobs)?;
        let mut navmesh = atlas.add_navmesh(soup, walker, jobs)?;
        let has_crates = mark_props(&mut plan.props);
        strew(&mut plan.marks, &navmesh, has_crates)?;

        let (far, marks) = village::island(island)?;
        atlas.add_scenery(&far, jobs)?;
        atlas
            .add_navmesh(&far.soup, walker, jobs)?
            .tiles()
            .try_for_each(|tile| navmesh.insert_tile(tile.clone()))?;
        plan.marks.extend(marks);
        Ok(Self(Arc::new(Built {
            name,
            bottom: soup.origin().y + f64::from(lowest) - 30.0,
            catalog: things::catalog(plan.props)?.into(),
            marks: plan.marks,
            atlas,
            navmesh,
            island,
        })))
    }

    /// Its name, with a hash of its triangles, its marks and its props' places and sizes: a client refuses a server whose level is another.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The game's components, trees and templates, with the level's props.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.0.catalog
    }

    /// Its cells.
    pub fn atlas(&self) -> &Atlas {
        &self.0.atlas
    }

    /// The navmesh of all its cells.
    pub fn navmesh(&self) -> &NavMesh {
        &self.0.navmesh
    }

    /// What stands where.
    pub fn marks(&self) -> &[(Mark, Pose)] {
        &self.0.marks
    }

    /// The height under which a thing has fallen off it.
    pub(super) fn bottom(&self) -> f64 {
        self.0.bottom
    }

    /// Spawn points are taken in turn, and each player has a spot of their own round one.
    pub(super) fn spawn_point(&self, number: u64) -> Pose {
        let spawns = self.marks().iter().filter(|it| it.0 == Mark::Spawn);
        let turn = number % spawns.clone().count().max(1) as u64;
        let pose = spawns.map(|it| it.1).nth(turn as usize).unwrap_or_default();
        let spot = self.navmesh().nearest(pose.position, 2.0, &Areas::ALL);
        let spot = spot.and_then(|it| {
            self.navmesh()
                .move_along(it, it.position() + spread(number), &Areas::ALL)
        });
        Pose::new(
            spot.map_or(pose.position, |it| it.position()) + DVec3::Y * 0.1,
            pose.rotation,
        )
    }

    /// Where a portal leads.
    pub(super) fn beyond(&self, portal: DVec3) -> DVec3 {
        let is_on_island = portal.distance(self.0.island) < 100.0;
        if is_on_island {
            self.spawn_point(0).position
        } else {
            self.0.island + DVec3::Y * 0.1
        }
    }
}

/// Saved worlds hold this, so it covers plain numbers, whose form never changes, and no part's own types.
fn fingerprint(plan: &Plan) -> u32 {
    let (mut hasher, soup) = (StateHasher::new(), &plan.scenery.soup);
    hasher.write_serialized(&(
        soup.origin(),
        soup.vertices(),
        soup.triangles(),
        &plan.scenery.by_triangle,
    ));
    for (material, _) in &plan.scenery.surfaces {
        hasher.write_serialized(&(material.friction, material.restitution, material.tag));
    }
    plan.marks
        .iter()
        .for_each(|it| hasher.write_serialized(&(it.0.name(), it.1)));
    for part in &plan.props.parts {
        hasher.write_serialized(&(part.pose, part.joint.map(|it| (it.0, it.1.frames))));
        let Some(Physique::Rigid(body)) = &part.body else {
            continue;
        };
        hasher.write_serialized(&(body.kind == BodyKind::Dynamic, body.mass.mass));
        for it in &body.colliders {
            hasher.write_serialized(&(
                it.offset,
                it.shape.view().outer_radius(),
                it.density,
                it.material.friction,
            ));
        }
    }
    hasher.finish() as u32
}

/// A level offset of up to 1.5 m each way, so that those who are put at one point do not stand in each other.
pub(super) fn spread(number: u64) -> DVec3 {
    Random::new(number).in_cube(1.5).with_y(0.0).as_dvec3()
}

/// Says what each prop is to the rules, and whether any is a crate.
fn mark_props(props: &mut Template) -> bool {
    let joined: alloc::collections::BTreeSet<u32> = props
        .parts
        .iter()
        .filter_map(|it| it.joint)
        .flat_map(|it| it.0)
        .collect();
    let mut scale = sinew_physics::World::new();
    for (index, part) in (0..).zip(&mut props.parts) {
        let Some(Physique::Rigid(body)) = part.body.as_ref() else {
            continue;
        };
        let is_dynamic = body.kind == BodyKind::Dynamic;
        let mut is_light = || {
            scale
                .add_body(body)
                .is_ok_and(|id| scale.body(id).is_ok_and(|it| it.mass() <= Some(LOAD)))
        };
        if is_dynamic && (joined.contains(&index) || is_light()) {
            *part = core::mem::take(part).with(if joined.contains(&index) {
                Thing::Door
            } else {
                Thing::Crate
            });
        }
    }
    props.parts.iter().any(|it| it.get() == Some(Thing::Crate))
}

fn strew(marks: &mut Vec<(Mark, Pose)>, navmesh: &NavMesh, has_crates: bool) -> Result<(), Error> {
    let (mut search, mut random) = (MeshSearch::new(), Random::new(1));
    let spawn = marks
        .iter()
        .find(|it| it.0 == Mark::Spawn)
        .and_then(|it| navmesh.nearest(it.1.position, 3.0, &Areas::ALL).ok());
    let heart = spawn
        .or_else(|| heart(navmesh, &mut search))
        .ok_or(Error::Mismatch(
            "the level has no floor that a person can walk on",
        ))?;
    let crates = if has_crates { 0 } else { 24 };
    for (mark, count, radius) in [
        (Mark::Spawn, 16, 40.0),
        (Mark::Crate, crates, 40.0),
        (Mark::Guard, 3, 40.0),
        (Mark::Portal, 1, 25.0),
        (Mark::Radio, 1, 15.0),
        (Mark::Fire, 1, 15.0),
    ] {
        let mut left = if marks.iter().any(|it| it.0 == mark) {
            0
        } else {
            count
        };
        // A small level gets fewer. Nothing is put within reach of a spawn point's spread.
        for _ in 0..20 * left {
            let position = search
                .random_place(navmesh, heart, radius, &Areas::ALL, &mut random)?
                .position();
            if left > 0
                && marks
                    .iter()
                    .all(|it| it.1.position.distance(position) > 3.5)
                || mark == Mark::Spawn && left == count
            {
                marks.push((mark, Pose::at(position + Vec3::Y.as_dvec3() * 0.05)));
                left -= 1;
            }
        }
    }
    Ok(())
}

/// Of some places all over a navmesh, the one from which most of the others can be reached.
fn heart(navmesh: &NavMesh, search: &mut MeshSearch) -> Option<Place> {
    let polygons = navmesh
        .polygons()
        .step_by(navmesh.polygon_count().div_ceil(24).max(1));
    let places: Vec<_> = polygons
        .filter_map(|it| navmesh.place_in(it, navmesh.corners(it).ok()?.next()?).ok())
        .collect();
    let middle = places.iter().map(Place::position).sum::<DVec3>() / places.len() as f64;
    places.iter().copied().max_by_key(|&from| {
        let reached = places
            .iter()
            .filter(|&&to| search.find(navmesh, &Request::corridor(from, to)) == Ok(Status::Found));
        (
            reached.count(),
            core::cmp::Reverse(from.position().distance(middle).to_bits()),
        )
    })
}
