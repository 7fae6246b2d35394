//! What a straight line meets in a scene.

use sinew_bvh::Tree;
use sinew_math::{Aabb, DVec3, Ray, Vec3, max, min};

use super::{Form, Placed, Scene};
use crate::error::check_position;
use crate::material::Finish;
use crate::{Bands, Error};

/// Tells a tree to stop.
const STOP: f32 = -1.0;

/// Less energy than this, 90 dB down, is none.
const SILENCE: f32 = 1e-9;

/// Surfaces that are nearer to each other than this, in metres, are one.
const COINCIDENT: f32 = 2e-4;

/// Where a ray is reflected.
pub struct Contact<'a> {
    pub distance: f32,
    /// A unit vector, to either side.
    pub normal: Vec3,
    pub finish: &'a Finish,
}

impl Scene {
    /// The share of energy that gets through every surface on the straight line between two points.
    ///
    /// # Errors
    ///
    /// If a position is not valid.
    pub fn transmission(
        &self,
        from: impl Into<DVec3>,
        to: impl Into<DVec3>,
    ) -> Result<Bands, Error> {
        let (from, to) = (check_position(from.into())?, check_position(to.into())?);
        Ok(self.crossing(from, to).unwrap_or(Bands::ONE))
    }

    /// As `transmission`, or none if nothing is in the way.
    pub(crate) fn crossing(&self, from: DVec3, to: DVec3) -> Option<Bands> {
        let travel = (to - from).as_vec3();
        let mut crossed = Crossed {
            surfaces: heapless::Vec::new(),
            more: Bands::ONE,
            least: 1.0,
            length: travel.length(),
        };
        let mut boxes = None;
        self.along(from, travel, 1.0, |placed| {
            let ray = placed.ray(from, travel, 1.0);
            match &placed.form {
                Form::Cuboid(_, finish) if span(&placed.extent, &ray).is_some() => {
                    boxes = Some(boxes.unwrap_or(Bands::ONE) * finish.transmission);
                }
                Form::Cuboid(..) => {}
                Form::Mesh(slot) => self.cross_mesh(*slot, &ray, &mut crossed),
            }
            if crossed.least < SILENCE { STOP } else { 1.0 }
        });
        if boxes.is_none() && crossed.surfaces.is_empty() {
            return None;
        }
        let passed = (crossed.surfaces.iter())
            .fold(crossed.more * boxes.unwrap_or(Bands::ONE), |all, it| {
                all * *it.1
            });
        Some(passed.map(|it| if it < SILENCE { 0.0 } else { it }))
    }

    #[inline(never)]
    fn cross_mesh<'a>(&'a self, slot: u32, ray: &Ray, crossed: &mut Crossed<'a>) {
        let mesh = &self.meshes[slot];
        let _ = mesh.tree().any_hit_where(ray, |hit| {
            crossed.add(hit.distance, &mesh.finish(hit.index).transmission);
            crossed.least < SILENCE
        });
    }

    /// Whether anything is between two points.
    #[inline]
    pub(crate) fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        let (travel, mut is_blocked) = ((to - from).as_vec3(), false);
        self.along(from, travel, 1.0, |placed| {
            is_blocked = self.is_met(placed, from, travel);
            if is_blocked { STOP } else { 1.0 }
        });
        is_blocked
    }

    #[inline(never)]
    pub(crate) fn is_met(&self, placed: &Placed, from: DVec3, travel: Vec3) -> bool {
        let ray = placed.ray(from, travel, 1.0);
        match placed.form {
            Form::Cuboid(..) => span(&placed.extent, &ray).is_some(),
            Form::Mesh(slot) => matches!(self.meshes[slot].tree().any_hit(&ray), Ok(Some(_))),
        }
    }

    /// The first surface along a unit vector. From inside a box, that is one of its own.
    pub(crate) fn cast(&self, from: DVec3, direction: Vec3, mut reach: f32) -> Option<Contact<'_>> {
        let mut nearest = None;
        self.along(from, direction, reach, |placed| {
            if let Some(contact) = self.meet(placed, &placed.ray(from, direction, reach)) {
                reach = contact.distance;
                nearest = Some(Contact {
                    normal: placed.pose.rotation * contact.normal,
                    ..contact
                });
            }
            reach
        });
        nearest
    }

    #[inline(never)]
    fn meet<'a>(&'a self, placed: &'a Placed, ray: &Ray) -> Option<Contact<'a>> {
        match &placed.form {
            Form::Cuboid(_, finish) => {
                let [enter, leave] = span(&placed.extent, ray)?;
                let distance = if enter > 0.0 { enter } else { leave };
                let side = (ray.at(distance).abs() - placed.extent.max).max_position();
                (distance <= ray.max_distance).then(|| Contact {
                    distance,
                    normal: Vec3::AXES[side],
                    finish,
                })
            }
            Form::Mesh(slot) => {
                let mesh = &self.meshes[*slot];
                let hit = mesh.tree().cast_ray(ray).ok()??;
                let normal = Some(hit.primitive.normal()).filter(|&it| it != Vec3::ZERO);
                Some(Contact {
                    distance: hit.distance,
                    normal: normal.unwrap_or(ray.direction),
                    finish: mesh.finish(hit.index),
                })
            }
        }
    }

    /// The direction of the edge that is nearest to where a line is first blocked.
    pub(crate) fn edge_near(&self, from: DVec3, to: DVec3) -> Option<Vec3> {
        let (travel, mut reach, mut edge) = ((to - from).as_vec3(), 1.0, None);
        self.along(from, travel, reach, |placed| {
            if let Some((share, direction)) = self.edge_of(placed, &placed.ray(from, travel, reach))
            {
                (reach, edge) = (share, Some(placed.pose.rotation * direction));
            }
            reach
        });
        edge?.try_normalize()
    }

    #[inline(never)]
    fn edge_of(&self, placed: &Placed, ray: &Ray) -> Option<(f32, Vec3)> {
        let Form::Mesh(slot) = placed.form else {
            let share = max(span(&placed.extent, ray)?[0], 0.0);
            return Some((
                share,
                Vec3::AXES[(placed.extent.max - ray.at(share).abs()).max_position()],
            ));
        };
        let hit = self.meshes[slot].tree().cast_ray(ray).ok()??;
        let (point, [a, b, c]) = (ray.at(hit.distance), hit.primitive.vertices);
        let sides = [(a, b - a), (b, c - b), (c, a - c)];
        let gaps = sides.map(|(start, side)| {
            (point - start).cross(side).length_squared() / side.length_squared()
        });
        Some((hit.distance, sides[Vec3::from(gaps).min_position()].1))
    }

    /// Shows each occluder that a ray may meet. It answers with the ray's new length, or `STOP`.
    #[inline(always)]
    fn along<'a>(
        &'a self,
        from: DVec3,
        travel: Vec3,
        mut reach: f32,
        mut visit: impl FnMut(&'a Placed) -> f32,
    ) {
        for group in &self.groups {
            for &slot in &group.few {
                reach = visit(&self.occluders[slot]);
                if reach < 0.0 {
                    return;
                }
            }
            if group.tree.len() > group.few.len() {
                let ray = Ray::new(from.as_vec3(), travel).with_max_distance(reach);
                let _ = group.tree.visit_ray(&ray, |hit| {
                    reach = visit(&self.occluders[hit.index]);
                    reach
                });
                if reach < 0.0 {
                    return;
                }
            }
        }
    }
}

impl Placed {
    #[inline]
    fn ray(&self, from: DVec3, travel: Vec3, reach: f32) -> Ray {
        let (origin, direction) = self.localize(from, travel);
        Ray::new(origin, direction).with_max_distance(reach)
    }
}

/// The triangles that a line has crossed.
struct Crossed<'a> {
    /// The last ones, each with its share of the way.
    surfaces: heapless::Vec<(f32, &'a Bands), 32>,
    /// The product of any others.
    more: Bands,
    /// No band has more left than this.
    least: f32,
    length: f32,
}

impl<'a> Crossed<'a> {
    /// A line through an edge meets both of its triangles. Of such twins, the more opaque counts.
    #[inline(never)]
    fn add(&mut self, share: f32, transmission: &'a Bands) {
        let near = COINCIDENT + 1e-6 * self.length;
        if let Some(twin) = self
            .surfaces
            .iter_mut()
            .find(|it| (it.0 - share).abs() * self.length < near)
        {
            if transmission.middle() < twin.1.middle() {
                twin.1 = transmission;
            }
            return;
        }
        self.least *= transmission.peak();
        if self.surfaces.is_full() {
            self.more = self.more * *self.surfaces.remove(0).1;
        }
        let _ = self.surfaces.push((share, transmission));
    }
}

/// Where a line enters a box and where it leaves, if the ray crosses one of its faces.
#[inline]
fn span(extent: &Aabb, ray: &Ray) -> Option<[f32; 2]> {
    let (mut enter, mut leave) = (f32::MIN, f32::MAX);
    for axis in 0..3 {
        let (start, step, half) = (ray.origin[axis], ray.direction[axis], extent.max[axis]);
        if step.abs() > 1e-20 {
            let (a, b) = ((-half - start) / step, (half - start) / step);
            (enter, leave) = (max(enter, min(a, b)), min(leave, max(a, b)));
        } else if start.abs() > half {
            return None;
        }
    }
    let is_within = enter < 0.0 && leave > ray.max_distance;
    (max(enter, 0.0) <= min(leave, ray.max_distance) && !is_within).then_some([enter, leave])
}
