//! Chooses where in a level to drop bodies, and how large they should be.

use alloc::vec::Vec;

use sinew_bvh::{BuildSettings, DynamicTree, Tree, Triangle, WideTree};
use sinew_math::{Aabb, DVec3, Random, Vec3, clamp, max, sqrt};
use sinew_physics::{Serial, TriangleMesh};

use super::floors::{Floors, Winding};

/// The share of the floor that a thousand places cover.
const COVERAGE: f32 = 0.5;
/// The least and the greatest radius of a place, in metres.
const RADII: [f32; 2] = [0.1, 8.0];
/// How many columns are looked at to measure the floor.
const SURVEY: u32 = 2000;

/// A ball of free space above a floor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// Its centre, in the world.
    pub center: DVec3,
    /// Its radius, in metres.
    pub radius: f32,
}

/// Up to `count` places above the floors of a level, also under its roofs. None touches the level
/// or another place. There are fewer only when the floors have no room for more.
///
/// Levels come in any unit, so the radius follows the area of the floors.
pub fn scatter(level: &TriangleMesh, count: usize) -> Vec<Place> {
    let scaled = scaled_tree(level);
    let tree = scaled.as_ref().unwrap_or(level.tree());
    let mut scatter = Scatter {
        floors: Floors::new(tree),
        site: built_up_part(tree),
        radius: 0.0,
        height: 10.0,
        shuns_edges: true,
        random: Random::new(1),
        centers: Vec::new(),
        taken: DynamicTree::new(),
    };
    if !scatter.measure(count) {
        scatter.site = tree.total_bounds();
        if !scatter.measure(count) {
            scatter.floors.winding = Winding::Unknown;
            scatter.measure(count);
        }
    }
    // A round that leaves some over is followed by one that reaches farther and higher.
    for round in 0..6 {
        // A catwalk is all edge.
        scatter.shuns_edges = round < 3;
        for _ in 0..30 * (count - scatter.centers.len()) + 1000 {
            if scatter.centers.len() < count {
                scatter.attempt();
            }
        }
        let grown = scatter.site.grown(0.25 * scatter.site.size().max_element());
        scatter.site = (grown.intersection(&tree.total_bounds())).unwrap_or(grown);
        scatter.height *= 1.6;
    }
    let place = |center: &Vec3| Place {
        center: level.origin() + center.as_dvec3(),
        radius: scatter.radius,
    };
    scatter.centers.iter().map(place).collect()
}

/// A scaled mesh shares the tree of the one that it was made from, and so needs one of its own.
fn scaled_tree(level: &TriangleMesh) -> Option<WideTree<Triangle>> {
    if level.scale() == Vec3::ONE {
        return None;
    }
    // A mirror would turn its faces inside out.
    let is_mirrored = level.scale().element_product() < 0.0;
    let triangles: Vec<Triangle> = (0..)
        .map_while(|index| level.triangle(index))
        .map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }.into())
        .collect();
    // A mesh's corners are in range at any scale that it can have.
    WideTree::build(&triangles, &BuildSettings::default(), &Serial).ok()
}

/// The box around most of a level's corners. It leaves out a vast ground plane or a sky box.
fn built_up_part(tree: &WideTree<Triangle>) -> Aabb {
    let mut corners = Vec::with_capacity(3 * tree.len());
    tree.query(&tree.total_bounds(), |_, triangle| {
        corners.extend(triangle.vertices);
    });
    let Some(last) = corners.len().checked_sub(1) else {
        return Aabb::new(Vec3::ZERO, Vec3::ZERO);
    };
    let mut ranked = |rank: usize| {
        [0, 1, 2].map(|axis| {
            corners
                .select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis]))
                .1[axis]
        })
    };
    Aabb::new(ranked(last / 50), ranked(last - last / 50))
}

struct Scatter<'a> {
    floors: Floors<'a>,
    /// Where to look for floors, seen from above.
    site: Aabb,
    radius: f32,
    /// The highest that a place may be above its floor, in radii.
    height: f32,
    shuns_edges: bool,
    random: Random,
    centers: Vec<Vec3>,
    taken: DynamicTree,
}

impl Scatter<'_> {
    /// Sets the radius from the area of the site's floors, and tells whether it has any.
    fn measure(&mut self, count: usize) -> bool {
        let size = self.site.size();
        let radius_for = |area: f32| sqrt(area * COVERAGE / (4.0 * count.max(1000) as f32));
        let room = 3.0 * clamp(radius_for(size.x * size.z), RADII[0], RADII[1]);
        for _ in 0..SURVEY {
            let column = self.column();
            self.floors.look_for_roof(column, room);
        }
        let mut points = Vec::new();
        for _ in 0..SURVEY {
            let column = self.column();
            points.extend(
                self.floors
                    .in_column(column, room)
                    .iter()
                    .map(|floor| floor.point),
            );
        }
        let wanted = radius_for(size.x * size.z * points.len() as f32 / SURVEY as f32);
        self.radius = clamp(wanted, RADII[0], RADII[1]);

        // Spread over all of a vast level, bodies would be specks. They keep to its middle.
        let middle = self.site.center();
        let distance = |point: &&Vec3| (**point - middle).with_y(0.0).length_squared();
        let nearest = points
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(&nearest) = nearest.filter(|_| wanted > self.radius) {
            self.site = Aabb::from_center(nearest, size * (0.5 * self.radius / wanted));
        }
        nearest.is_some()
    }

    fn column(&mut self) -> Vec3 {
        let Aabb { min, max } = self.site;
        Vec3::new(
            self.random.range(min.x, max.x),
            0.0,
            self.random.range(min.z, max.z),
        )
    }

    fn attempt(&mut self) {
        // Half of the places are beside an earlier one, so that bodies land in heaps.
        let is_alone = self.centers.is_empty() || self.random.below(2) == 0;
        let center = if is_alone {
            self.over_a_floor()
        } else {
            self.beside_another()
        };
        let Some(center) = center else { return };

        let bounds = Aabb::from_center(center, Vec3::splat(self.radius));
        let touches = |index: u32, _: &Aabb| {
            self.centers[index as usize].distance(center) <= 2.0 * self.radius
        };
        if self.floors.has_room(center, self.radius)
            && self.taken.find(&bounds, touches).is_none()
            && !(self.shuns_edges && self.floors.leads_off_the_edge(center, self.radius))
            && self.taken.insert(bounds, self.centers.len() as u32).is_ok()
        {
            self.centers.push(center);
        }
    }

    fn over_a_floor(&mut self) -> Option<Vec3> {
        let column = self.column();
        let floors = self.floors.in_column(column, 3.0 * self.radius);
        let floor = *floors.get(self.random.below(floors.len() as u32) as usize)?;
        let highest = clamp(floor.headroom - self.radius, 0.0, self.height * self.radius);
        let lowest = 1.4 * self.radius;
        Some(floor.point + Vec3::Y * self.random.range(lowest, max(highest, lowest)))
    }

    fn beside_another(&mut self) -> Option<Vec3> {
        let other = self.centers[self.random.below(self.centers.len() as u32) as usize];
        let center = other + self.random.direction() * (2.2 * self.radius);
        let is_good = self.floors.is_clear(other, center)
            && self.floors.is_over_floor(center, self.height * self.radius);
        is_good.then_some(center)
    }
}
