//! What the tree targets share: numbers from bytes, and queries beside brute force.

use libfuzzer_sys::arbitrary::Unstructured;
use sinew_bvh::{BuildSettings, ConvexVolume, Hit, Plane, Primitive, Sphere, Tree, WideTree};
use sinew_jobs::Serial;
use sinew_math::{Aabb, Ray, Vec3};

/// Gives numbers from bytes, and zeros once those run out.
pub struct Numbers<'a>(pub Unstructured<'a>);

impl Numbers<'_> {
    /// The next byte.
    pub fn byte(&mut self) -> u8 {
        self.0.arbitrary().unwrap_or(0)
    }

    /// Mostly a point of a coarse grid, so that things touch and tie. Sometimes any bits at all.
    pub fn float(&mut self) -> f32 {
        match self.byte() {
            255 => self.0.arbitrary().unwrap_or(0.0),
            254 => -0.0,
            byte => {
                f32::from(byte.cast_signed() << 3 >> 3)
                    * [1.0, 0.25, 0.1, 1e5][usize::from(byte >> 6)]
            }
        }
    }

    /// A point or a direction.
    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.float(), self.float(), self.float())
    }

    /// A box.
    pub fn bounds(&mut self) -> Aabb {
        let corner = self.vector();
        Aabb::new(corner, corner + self.vector().abs())
    }
}

/// One query of each kind. Any of them may make no sense.
#[derive(Debug)]
pub struct Queries {
    ray: Ray,
    bounds: Aabb,
    radius: f32,
    planes: [Plane; 2],
}

/// What each query finds, as the bits of a distance and an index.
#[derive(Debug, Default, PartialEq)]
struct Answers {
    nearest: [Vec<(u32, u32)>; 3],
    all: [Vec<(u32, u32)>; 4],
}

impl Queries {
    /// Reads them.
    pub fn new(numbers: &mut Numbers<'_>) -> Self {
        let ray = Ray::new(numbers.vector(), numbers.vector());
        let length = numbers.float();
        Self {
            ray: ray.with_max_distance(if length == 0.0 { f32::INFINITY } else { length }),
            bounds: numbers.bounds(),
            radius: numbers.float(),
            planes: [(); 2].map(|()| Plane::new(numbers.vector(), numbers.float())),
        }
    }

    /// Checks that a tree finds what its primitives give when each is asked alone.
    ///
    /// # Panics
    ///
    /// If it does not.
    pub fn check<P: Primitive>(&self, tree: &impl Tree<P>, held: impl Iterator<Item = (u32, P)>) {
        let mut expected = Answers::default();
        for (index, primitive) in held {
            let alone = WideTree::build(&[primitive], &BuildSettings::default(), &Serial).unwrap();
            let Answers { nearest, all } = self.ask(&alone);
            let lists = expected.nearest.iter_mut().chain(&mut expected.all);
            for (list, found) in lists.zip(nearest.into_iter().chain(all)) {
                list.extend(found.into_iter().map(|(distance, _)| (distance, index)));
                list.sort_unstable();
            }
        }
        for list in &mut expected.nearest {
            list.truncate(1);
        }
        assert_eq!(self.ask(tree), expected, "{self:?}");
    }

    fn ask<P: Primitive>(&self, tree: &impl Tree<P>) -> Answers {
        let Ray {
            origin, direction, ..
        } = self.ray;
        let key = |hit: Hit<P>| (hit.distance.to_bits(), hit.index);
        let point = tree
            .nearest_point(origin, self.ray.max_distance)
            .unwrap_or(None);
        let nearest = [
            tree.cast_ray(&self.ray).unwrap_or(None).map(key),
            tree.cast_box(&self.bounds, direction)
                .unwrap_or(None)
                .map(key),
            point.map(|found| (found.point.distance_squared(origin).to_bits(), found.index)),
        ];

        let mut hits = Vec::new();
        let is_sound = tree.all_hits(&self.ray, |_| true, &mut hits).is_ok();
        let any = tree.any_hit(&self.ray);
        assert_eq!(any.is_ok(), is_sound);
        assert!((any.unwrap_or(None)).map_or(hits.is_empty(), |hit| hits.contains(&hit)));

        let mut touching = [const { Vec::new() }; 3];
        tree.collect(&self.bounds, &mut touching[0]);
        if let Ok(sphere) = Sphere::new(origin, self.radius) {
            tree.collect(&sphere, &mut touching[1]);
        }
        if let Ok(volume) = ConvexVolume::new(&self.planes) {
            tree.collect(&volume, &mut touching[2]);
        }
        let [a, b, c] = touching.map(|found| found.into_iter().map(|index| (0, index)).collect());
        Answers {
            nearest: nearest.map(Vec::from_iter),
            all: [hits.into_iter().map(key).collect(), a, b, c],
        }
    }
}
