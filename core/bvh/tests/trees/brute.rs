//! Brute force: each primitive is asked alone, in a tree that has no node to cull it.
//!
//! A tree must agree with this to the bit. Whether the answers for one primitive are themselves
//! right is the matter of the `exact` tests.

use sinew_bvh::{
    BuildSettings, ConvexVolume, Hit, Predicate, Primitive, Region, Sphere, Tree, WideTree,
};
use sinew_jobs::Serial;
use sinew_math::{Aabb, Random, Ray, Vec3};

use crate::scenes::some_box;

pub struct Brute<P> {
    singles: Vec<(u32, WideTree<P>)>,
}

fn summary<P>(hit: Hit<P>) -> (u32, u32, P) {
    (hit.distance.to_bits(), hit.index, hit.primitive)
}

impl<P: Primitive> Brute<P> {
    pub fn new(primitives: &[P]) -> Self {
        Self::numbered((0..).zip(primitives.iter().copied()))
    }

    /// The indices must ascend.
    pub fn numbered(primitives: impl Iterator<Item = (u32, P)>) -> Self {
        let alone = |primitive| WideTree::build(&[primitive], &BuildSettings::default(), &Serial);
        let singles = primitives.map(|(index, primitive)| (index, alone(primitive).unwrap()));
        Self {
            singles: singles.collect(),
        }
    }

    /// Asks one query of each kind, around a point within `reach`. Every other time, the numbers
    /// are whole, so that they land on faces, edges and ties.
    pub fn check(&self, tree: &impl Tree<P>, random: &mut Random, reach: f32) {
        let is_whole = random.below(2) == 0;
        let snap = |point: Vec3| if is_whole { point.round() } else { point };
        let point = snap(random.in_cube(reach));
        let direction = snap(random.direction() * 1.4);
        let size = random.range(0.0, reach * 0.5);
        let bounds = some_box(random, reach, size);
        let bounds = Aabb::new(snap(bounds.min), snap(bounds.max));

        self.check_ray(tree, &Ray::new(point, direction));
        self.check_ray(
            tree,
            &Ray::new(point, direction).with_max_distance(size.round()),
        );
        self.check_sweep(tree, &bounds, direction * size.round());
        self.check_nearest(tree, point, f32::INFINITY);
        self.check_nearest(tree, point, size * 0.3);

        let sphere = Sphere::new(point, size).unwrap();
        let frustum =
            ConvexVolume::frustum(point, random.rotation(), 1.0, 1.5, 0.0, reach).unwrap();
        let low = Predicate(|bounds: &Aabb| bounds.min.y <= point.y);
        self.check_region(tree, &bounds);
        self.check_region(tree, &sphere);
        self.check_region(tree, &frustum);
        self.check_region(tree, &bounds.or(sphere).and(low));
        self.check_clipped(tree, &frustum);
    }

    fn hits(&self, cast: impl Fn(&WideTree<P>) -> Option<Hit<P>>) -> Vec<(u32, u32, P)> {
        let hit = |(index, single): &(u32, WideTree<P>)| {
            cast(single).map(|hit| (hit.distance.to_bits(), *index, hit.primitive))
        };
        let mut hits: Vec<_> = self.singles.iter().filter_map(hit).collect();
        hits.sort_by_key(|hit| (hit.0, hit.1));
        hits
    }

    pub fn check_ray(&self, tree: &impl Tree<P>, ray: &Ray) {
        let expected = self.hits(|single| single.cast_ray(ray).unwrap());
        let mut all = Vec::new();
        tree.all_hits(ray, |_| true, &mut all).unwrap();
        assert_eq!(
            all.into_iter().map(summary).collect::<Vec<_>>(),
            expected,
            "{ray:?}"
        );

        let nearest = tree.cast_ray(ray).unwrap().map(summary);
        assert_eq!(nearest.as_ref(), expected.first(), "{ray:?}");
        let odd = tree.cast_ray_where(ray, |hit| hit.index % 2 == 1).unwrap();
        let first_odd = expected.iter().find(|hit| hit.1 % 2 == 1);
        assert_eq!(odd.map(summary).as_ref(), first_odd, "{ray:?}");

        let any = tree.any_hit(ray).unwrap().map(summary);
        assert!(any.map_or(expected.is_empty(), |hit| expected.contains(&hit)));
        let any_odd = tree.any_hit_where(ray, |hit| hit.index % 2 == 1).unwrap();
        assert_eq!(any_odd.map(|hit| hit.index % 2), first_odd.map(|_| 1));
    }

    fn check_sweep(&self, tree: &impl Tree<P>, moving: &Aabb, travel: Vec3) {
        let expected = self.hits(|single| single.cast_box(moving, travel).unwrap());
        let first = tree.cast_box(moving, travel).unwrap().map(summary);
        assert_eq!(first.as_ref(), expected.first(), "{moving:?} by {travel}");
        let mut all = Vec::new();
        let keep = |hit| {
            all.push(summary(hit));
            1.0
        };
        tree.visit_sweep(moving, travel, keep).unwrap();
        all.sort_by_key(|hit| (hit.0, hit.1));
        assert_eq!(all, expected, "{moving:?} by {travel}");
    }

    fn check_nearest(&self, tree: &impl Tree<P>, point: Vec3, within: f32) {
        let find = |(index, single): &(u32, WideTree<P>)| {
            let found = single.nearest_point(point, within).unwrap()?;
            Some((*index, found.point, found.distance))
        };
        let all: Vec<_> = self.singles.iter().filter_map(find).collect();
        for step in [1, 2] {
            let allowed = all.iter().filter(|found| found.0 % step == 0);
            let expected = allowed.min_by_key(|found| found.1.distance_squared(point).to_bits());
            let found = tree.nearest_point_where(point, within, |index, _| index % step == 0);
            let found = (found.unwrap()).map(|found| (found.index, found.point, found.distance));
            assert_eq!(found.as_ref(), expected, "{point}");
        }
    }

    fn check_region(&self, tree: &impl Tree<P>, region: &impl Region) {
        let touches = |(index, single): &(u32, WideTree<P>)| {
            // The one-box form of the test stands in for the eight-box form that trees use.
            let may_touch = region.may_touch(&single.total_bounds());
            let is_found = single.find(region, |_, _| true).is_some();
            assert!(may_touch || !is_found);
            is_found.then_some(*index)
        };
        let expected: Vec<_> = self.singles.iter().filter_map(touches).collect();
        let mut found = Vec::new();
        tree.collect(region, &mut found);
        assert_eq!(found, expected);
    }

    fn check_clipped(&self, tree: &impl Tree<P>, volume: &ConvexVolume) {
        let (mut expected, mut found) = (Vec::new(), Vec::new());
        for (index, single) in &self.singles {
            single.query_clipped(volume, |_, _, part| expected.push((*index, part)));
        }
        tree.query_clipped(volume, |index, _, part| found.push((index, part)));
        found.sort_by_key(|found| found.0);
        assert_eq!(found, expected);
    }
}
