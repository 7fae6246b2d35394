//! Boxes that drift through one another.

use sinew_math::{Aabb, Random, Vec3};

/// Boxes of 0.5 to 1.5 m in a cube, each overlapping about one other.
#[derive(Clone, Debug)]
pub struct Swarm {
    /// Where they are now.
    pub boxes: Vec<Aabb>,
    velocities: Vec<Vec3>,
    reach: f32,
}

impl Swarm {
    /// So many boxes, each with a speed of up to 0.25 m a step along each axis.
    pub fn new(count: usize) -> Self {
        let mut random = Random::new(3);
        let reach = (count as f32).cbrt();
        let mut some_box = || Aabb::from_center(random.in_cube(reach), random.in_cube(0.25) + 0.5);
        Self {
            boxes: (0..count).map(|_| some_box()).collect(),
            velocities: (0..count).map(|_| random.in_cube(0.25)).collect(),
            reach,
        }
    }

    /// Moves every `stride`th box, and gives the indices of those and their new boxes. They turn
    /// back at the cube's walls.
    pub fn step(&mut self, stride: usize) -> Vec<(u32, Aabb)> {
        let moving = self.boxes.iter_mut().zip(&mut self.velocities).zip(0..);
        let advance = |((bounds, velocity), index): ((&mut Aabb, &mut Vec3), u32)| {
            let is_out = (bounds.center() + *velocity)
                .abs()
                .cmpgt(Vec3::splat(self.reach));
            *velocity = Vec3::select(is_out, -*velocity, *velocity);
            *bounds = Aabb::new(bounds.min + *velocity, bounds.max + *velocity);
            (index, *bounds)
        };
        moving.step_by(stride).map(advance).collect()
    }
}
