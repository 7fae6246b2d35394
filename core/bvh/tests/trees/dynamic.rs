//! The dynamic tree, beside a plain list of boxes.

use std::collections::BTreeMap;

use sinew_bvh::{DynamicTree, LeafId};
use sinew_math::{Aabb, Draw, Random, SimdLevel, Vec3};

use crate::brute::Brute;
use crate::scenes::{dynamic, some_box, unit_cube, wide};

#[derive(Clone, Default)]
pub struct Model {
    pub tree: DynamicTree,
    pub leaves: BTreeMap<u32, (LeafId, Aabb)>,
    next_value: u32,
}

impl Model {
    pub fn filled(random: &mut Random, count: usize, reach: f32) -> Self {
        let mut model = Self::default();
        for _ in 0..count {
            model.insert(some_box(random, reach, 1.0));
        }
        model
    }

    fn insert(&mut self, bounds: Aabb) {
        let leaf = self.tree.insert(bounds, self.next_value).unwrap();
        self.leaves.insert(self.next_value, (leaf, bounds));
        self.next_value += 1;
    }

    fn remove(&mut self, rank: usize) {
        let value = *self.leaves.keys().nth(rank).unwrap();
        let (leaf, _) = self.leaves.remove(&value).unwrap();
        assert_eq!(self.tree.remove(leaf), Ok(value));
    }

    /// Moves each leaf by what `travel` gives for it, if anything.
    pub fn shift(
        &mut self,
        mut travel: impl FnMut(u32, &Aabb) -> Option<Vec3>,
    ) -> Vec<(LeafId, Aabb)> {
        let moved = |(&value, (leaf, bounds)): (&u32, &mut (LeafId, Aabb))| {
            let travel = travel(value, bounds)?;
            *bounds = Aabb::new(bounds.min + travel, bounds.max + travel);
            Some((*leaf, *bounds))
        };
        self.leaves.iter_mut().filter_map(moved).collect()
    }

    fn boxes(&self) -> impl Iterator<Item = (u32, Aabb)> {
        self.leaves.iter().map(|(&value, leaf)| (value, leaf.1))
    }

    fn overlaps_with(&self, other: &Self) -> Vec<(u32, u32)> {
        let partners = |(a, first): (u32, Aabb)| {
            let touching = other
                .boxes()
                .filter(move |(_, second)| first.overlaps(second));
            touching.map(move |(b, _)| (a, b))
        };
        self.boxes().flat_map(partners).collect()
    }

    fn check(&self, random: &mut Random, reach: f32) {
        self.tree.validate().unwrap();
        assert_eq!(self.tree.len(), self.leaves.len());
        for (&value, &(leaf, bounds)) in &self.leaves {
            assert_eq!(
                (self.tree.value(leaf), self.tree.bounds(leaf)),
                (Ok(value), Ok(bounds))
            );
        }
        Brute::numbered(self.boxes()).check(&self.tree, random, reach);

        let (mut expected, mut found) = (self.overlaps_with(self), Vec::new());
        expected.retain(|(a, b)| a < b);
        self.tree.pairs(|a, b| found.push((a, b)));
        found.sort_unstable();
        assert_eq!(found, expected);
    }
}

#[test]
fn removing_any_leaf_of_a_small_tree_leaves_every_query_right() {
    let mut random = Random::new(1);
    for count in [0, 1, 2, 3, 5, 6, 8, 9, 10, 30] {
        let whole = Model::filled(&mut random, count, 2.0);
        whole.check(&mut random, 2.0);
        for first in 0..count {
            let mut model = whole.clone();
            for left in (1..=count).rev() {
                model.remove(first % left);
                model.check(&mut random, 2.0);
            }
        }
    }
}

#[test]
fn any_mix_of_insertions_removals_and_moves_agrees_with_brute_force() {
    for (level, seed) in SimdLevel::available().zip(0..) {
        let mut random = Random::new(seed);
        let mut model = Model::default();
        model.tree.set_simd_level(level);
        for round in 0..300 {
            let (more, fewer) = if round % 100 < 60 { (24, 8) } else { (6, 32) };
            for _ in 0..random.below(more) {
                let size = [0.0, 1.0, 1.0, 1.0, 8.0][random.below(5) as usize];
                model.insert(some_box(&mut random, 12.0, size));
            }
            for _ in 0..(random.below(fewer) as usize).min(model.leaves.len()) {
                model.remove(random.below(model.leaves.len() as u32) as usize);
            }
            let (share, step) = (random.unit(), [0.1, 1.0, 6.0][round % 3]);
            let mut travel = |_, bounds: &Aabb| {
                (random.unit() < share)
                    .then(|| random.in_cube(step) - bounds.center() * 0.02 * step)
            };
            // Some leaves are named twice.
            let moves = [model.shift(&mut travel), model.shift(&mut travel)].concat();
            if round % 7 == 0 {
                model.tree.refit(&moves).unwrap();
            } else {
                model.tree.set_bounds(&moves).unwrap();
            }
            model.check(&mut random, 12.0);
        }
    }
}

#[test]
fn pairs_between_trees_of_any_heights_agree_with_brute_force() {
    let mut random = Random::new(2);
    let models = [0, 1, 8, 9, 70, 900].map(|count| Model::filled(&mut random, count, 6.0));
    for first in &models {
        for second in &models {
            let mut found = Vec::new();
            (first.tree).pairs_with(&second.tree, |a, b| found.push((a, b)));
            found.sort_unstable();
            assert_eq!(found, first.overlaps_with(second));
        }
    }
}

#[test]
fn a_fat_box_changes_only_when_its_object_leaves_it_or_shrinks_within_it() {
    let cube = |x| unit_cube(x, 0.0, 0.0);
    let (mut tree, leaves) = dynamic(&[cube(0.0).grown(5.0)]);
    for (x, has_changed, fat_at) in [(0.0, true, 0.0), (0.25, false, 0.0), (0.5, true, 0.5)] {
        assert_eq!(tree.move_leaf(leaves[0], cube(x), 0.25), Ok(has_changed));
        assert_eq!(tree.bounds(leaves[0]), Ok(cube(fat_at).grown(0.25)));
    }
}

/// Boxes that fly straight through one another, until none is near its first neighbours.
fn mix(level: SimdLevel, reshape: bool) -> Model {
    let mut random = Random::new(3);
    let mut model = Model::default();
    model.tree.set_simd_level(level);
    for _ in 0..2000 {
        model.insert(some_box(&mut random, 20.0, 1.0));
    }
    let mut velocities: Vec<_> = (0..2000).map(|_| random.in_cube(0.3)).collect();
    for _ in 0..150 {
        let moves = model.shift(|value, bounds| {
            let velocity = &mut velocities[value as usize];
            let is_out = (bounds.center() + *velocity).abs().cmpgt(Vec3::splat(20.0));
            *velocity = Vec3::select(is_out, -*velocity, *velocity);
            Some(*velocity)
        });
        if reshape {
            model.tree.set_bounds(&moves).unwrap();
        } else {
            model.tree.refit(&moves).unwrap();
        }
    }
    model
}

#[test]
fn a_tree_whose_leaves_mix_stays_nearly_as_good_as_a_new_one() {
    let kept = mix(SimdLevel::best(), true);
    let boxes: Vec<_> = kept.boxes().map(|(_, bounds)| bounds).collect();
    let new = wide(&boxes).quality().sah_cost;
    let kept = kept.tree.quality().sah_cost;
    let refitted = mix(SimdLevel::best(), false).tree.quality().sah_cost;
    assert!(
        kept < 2.0 * new && refitted > 5.0 * new,
        "{new}, {kept}, {refitted}"
    );
}

#[test]
fn a_dynamic_tree_takes_the_same_shape_at_every_simd_level() {
    let shape = |level| {
        let mut lines = Vec::new();
        mix(level, true).tree.draw(&mut lines);
        lines
    };
    let expected = shape(SimdLevel::best());
    assert!(SimdLevel::available().all(|level| shape(level) == expected));
}
