//! Baked probes: points in open space, the straight links between them, and the room at each.

mod bake;
mod saved;

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_bvh::{BuildSettings, Tree, WideTree};
use sinew_jobs::{Jobs, Serial};
use sinew_math::{Aabb, Color, DVec3, Draw, Lines, Pose, Vec3};

pub use self::bake::{BakeSettings, ProbeBaker};
use self::saved::Baked;
use crate::scene::{Print, hash_of, placed};
use crate::{Error, Room, Scene};

/// A probe stands for the cells that it sees within this many spacings.
const REACH: f32 = 1.5;

/// The most probes that are tried, to find some that a point sees.
pub const CANDIDATES: usize = 32;

/// The nearest probes that a point sees.
pub type Anchors = heapless::Vec<u32, 6>;

const PROBE: Color = [40, 200, 120];
const LINK: Color = [70, 130, 200];

/// What a bake finds in a level's static occluders. It never changes, and clones share it.
///
/// [`Scene::add_field`] puts it to use.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Baked", into = "Baked")]
pub struct ProbeField(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    baked: Baked,
    hash: u64,
    /// From the grid's origin.
    points: Vec<Vec3>,
    /// With times in metres of travel, and no medium.
    rooms: Vec<Room>,
    links: Vec<[u32; 2]>,
    /// Where each probe's steps begin, and where the last one's end.
    starts: Vec<u32>,
    steps: Vec<Step>,
    point_tree: WideTree<Aabb>,
    link_tree: WideTree<Aabb>,
}

/// A link, from one of its ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    pub to: u32,
    pub link: u32,
    pub length: f32,
}

impl ProbeField {
    /// Bakes the static occluders of a scene. A [`ProbeBaker`] does the same a step at a time.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the level needs too many probes.
    pub fn bake(scene: &Scene, settings: &BakeSettings, jobs: &dyn Jobs) -> Result<Self, Error> {
        let mut baker = ProbeBaker::new(scene, settings)?;
        loop {
            if let Some(field) = baker.step(jobs)? {
                return Ok(field);
            }
        }
    }

    /// Where its probes are.
    pub fn probes(&self) -> impl ExactSizeIterator<Item = DVec3> {
        (0..self.0.points.len() as u32).map(|probe| self.position(probe))
    }

    /// The probes that see each other, by their indices.
    pub fn links(&self) -> &[[u32; 2]] {
        &self.0.links
    }

    /// The size of the cells that it was baked in, in metres.
    pub fn cell_size(&self) -> f32 {
        self.0.baked.lattice.cell
    }

    /// How far apart its probes are in open space, in metres.
    pub fn spacing(&self) -> f32 {
        self.0.baked.spacing
    }

    /// The part of the world that it covers.
    pub fn bounds(&self) -> Aabb {
        self.0.baked.lattice.bounds()
    }

    /// A hash of all of it.
    pub fn hash(&self) -> u64 {
        self.0.hash
    }

    #[inline]
    pub(crate) fn position(&self, probe: u32) -> DVec3 {
        self.0.baked.lattice.origin + self.0.points[probe as usize].as_dvec3()
    }

    #[inline]
    pub(crate) fn steps(&self, probe: u32) -> &[Step] {
        let starts = &self.0.starts[probe as usize..];
        &self.0.steps[starts[0] as usize..starts[1] as usize]
    }

    pub(crate) fn check_fit(&self, print: Print) -> Result<(), Error> {
        match self.0.baked.print {
            baked if baked.shape != print.shape => Err(Error::Mismatch("geometry")),
            baked if baked.lining != print.lining => Err(Error::Mismatch("materials")),
            _ => Ok(()),
        }
    }

    /// Shows each link that may touch a box of the world, and its ends.
    pub(crate) fn for_each_link(&self, bounds: &Aabb, mut visit: impl FnMut(u32, [DVec3; 2])) {
        let local = bounds.placed_at(-self.0.baked.lattice.origin);
        (self.0.link_tree).query(&local, |link, _| {
            visit(
                link,
                self.0.links[link as usize].map(|it| self.position(it)),
            );
        });
    }

    /// The nearest probes for which `sees` holds, up to `most`.
    pub(crate) fn anchors(
        &self,
        point: DVec3,
        most: usize,
        mut sees: impl FnMut(DVec3) -> bool,
    ) -> Anchors {
        let (tree, local) = (
            &self.0.point_tree,
            (point - self.0.baked.lattice.origin).as_vec3(),
        );
        let reach = REACH * self.spacing() + self.cell_size();
        let mut near = nearest::<CANDIDATES>(tree, local, reach);
        if near.len() < Anchors::new().capacity() {
            // Probes keep near surfaces, and it may be in mid-air.
            let gap = tree.nearest_point(local, f32::INFINITY).ok().flatten();
            near = nearest(tree, local, gap.map_or(0.0, |it| it.distance) + reach);
        }
        let seen = near
            .iter()
            .map(|it| it.1)
            .filter(|&probe| sees(self.position(probe)));
        seen.take(most.min(Anchors::new().capacity())).collect()
    }

    /// The room at a point, from the probes that it sees.
    pub(crate) fn blend(&self, anchors: &Anchors, point: DVec3) -> Room {
        let (mut room, mut total) = (Room::default(), 0.0);
        for &probe in anchors {
            let away = (self.position(probe).distance(point) / f64::from(self.spacing())) as f32;
            let softened = away * away + 0.05;
            let weight = 1.0 / (softened * softened) + 1e-30;
            total += weight;
            room = room.lerp(self.0.rooms[probe as usize], weight / total);
        }
        room
    }

    /// Takes what has been checked.
    fn assemble(baked: Baked, points: Vec<Vec3>, links: Vec<[u32; 2]>) -> Result<Self, Error> {
        let mut starts = vec![0_u32; points.len() + 1];
        for &probe in links.as_flattened() {
            starts[probe as usize] += 1;
        }
        for probe in 0..points.len() {
            starts[probe + 1] += starts[probe];
        }
        let (mut steps, mut boxes) = (
            vec![Step::default(); 2 * links.len()],
            Vec::with_capacity(links.len()),
        );
        for (link, &[a, b]) in (0..).zip(&links) {
            let ends = [a, b].map(|it| points[it as usize]);
            boxes.push(Aabb::from_points(ends));
            for (from, to) in [(a, b), (b, a)] {
                starts[from as usize] -= 1;
                steps[starts[from as usize] as usize] = Step {
                    to,
                    link,
                    length: ends[0].distance(ends[1]),
                };
            }
        }
        Ok(Self(Arc::new(Shared {
            hash: hash_of(&baked),
            rooms: baked
                .probes
                .iter()
                .map(|it| saved::decode(it.room))
                .collect(),
            point_tree: tree_of(&points)?,
            link_tree: WideTree::build(&boxes, &BuildSettings::default(), &Serial)?,
            baked,
            points,
            links,
            starts,
            steps,
        })))
    }
}

fn tree_of(points: &[Vec3]) -> Result<WideTree<Aabb>, Error> {
    let boxes: Vec<Aabb> = points.iter().map(|&it| Aabb::new(it, it)).collect();
    Ok(WideTree::build(&boxes, &BuildSettings::default(), &Serial)?)
}

/// The nearest points within `reach`, nearest first, each after the bits of its squared distance.
fn nearest<const N: usize>(
    tree: &WideTree<Aabb>,
    point: Vec3,
    reach: f32,
) -> heapless::Vec<(u32, u32), N> {
    let mut found = heapless::Vec::<_, N>::new();
    tree.query(
        &Aabb::from_center(point, Vec3::splat(reach)),
        |index, at| {
            let square = at.min.distance_squared(point);
            let entry = (square.to_bits(), index);
            if square <= reach * reach && (!found.is_full() || entry < found[N - 1]) {
                found.truncate(N - 1);
                let _ = found.insert(found.partition_point(|&it| it < entry), entry);
            }
        },
    );
    found
}

impl PartialEq for ProbeField {
    fn eq(&self, other: &Self) -> bool {
        self.0.baked == other.0.baked
    }
}

/// Probes are green crosses, and links are blue.
impl Draw for ProbeField {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        for ends in self.links() {
            let [from, to] = ends.map(|it| placed(pose, self.position(it)));
            lines.line(from, to, LINK);
        }
        for probe in self.probes() {
            for arm in DVec3::AXES.map(|it| it * f64::from(0.05 * self.spacing())) {
                lines.line(placed(pose, probe - arm), placed(pose, probe + arm), PROBE);
            }
        }
    }
}
