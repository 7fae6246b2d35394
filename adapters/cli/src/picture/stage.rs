//! What rays can meet: the figures in two trees, around an origin that is near the camera.

use anyhow::ensure;
use sinew_bvh::{BuildError, BuildOptions, Hit, MAX_PRIMITIVES, Tree, Triangle, WideTree};
use sinew_jobs::Jobs;
use sinew_math::{Aabb, DVec3, Pose, Ray, Vec3};
use sinew_physics::ShapeView;

use super::{Figure, Paint};

/// What a ray met.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub distance: f32,
    /// Of unit length, and on the ray's side.
    pub normal: Vec3,
    pub paint: Paint,
}

/// The meshes as one list of triangles, which are all scenery, and the other figures.
pub struct Stage<'a> {
    pub triangles: Vec<Triangle>,
    pub triangle_tree: WideTree<Triangle>,

    solids: Vec<Figure<'a>>,
    solid_tree: WideTree<Aabb>,
}

impl<'a> Stage<'a> {
    pub fn new(figures: &[Figure<'a>], origin: DVec3, jobs: &dyn Jobs) -> anyhow::Result<Self> {
        let (mut triangles, mut solids) = (Vec::new(), Vec::new());
        for figure in figures {
            let pose = Pose::new(figure.pose.position - origin, figure.pose.rotation);
            let ShapeView::Mesh(mesh) = figure.shape else {
                solids.push(Figure { pose, ..*figure });
                continue;
            };
            ensure!(
                triangles.len() + mesh.triangle_count() <= MAX_PRIMITIVES,
                "it has more than the limit of {MAX_PRIMITIVES} triangles"
            );
            let place = |vertex: Vec3| {
                let turned = pose.rotation.rotate_f64(mesh.origin() + vertex.as_dvec3());
                (pose.position + turned).as_vec3()
            };
            mesh.tree().query(&mesh.local_bounds(), |_, triangle| {
                let vertices = triangle.vertices.map(place);
                triangles.push(Triangle { vertices });
            });
        }

        Ok(Self {
            triangle_tree: WideTree::build(&triangles, &BuildOptions::default(), jobs)?,
            triangles,

            solid_tree: solid_tree(&solids, jobs)?,
            solids,
        })
    }

    /// Takes away the marked triangles, and their shadows with them.
    pub fn lift(&mut self, marks: &[bool], jobs: &dyn Jobs) -> anyhow::Result<()> {
        let mut marks = marks.iter();
        self.triangles.retain(|_| marks.next() != Some(&true));
        self.triangle_tree = WideTree::build(&self.triangles, &BuildOptions::default(), jobs)?;
        Ok(())
    }

    /// Takes away the solid scenery, such as a static box, that `least` or more of the rays meet.
    pub fn lift_solids(
        &mut self,
        rays: impl Iterator<Item = Ray>,
        least: usize,
        jobs: &dyn Jobs,
    ) -> anyhow::Result<()> {
        let mut counts = vec![0; self.solids.len()];
        for ray in rays {
            self.solid_tree.visit_ray(&ray, |candidate| {
                let is_met = self.meet_solid(candidate.index, &ray).is_some();
                counts[candidate.index as usize] += usize::from(is_met);
                f32::INFINITY
            })?;
        }
        let mut counts = counts.into_iter();
        self.solids
            .retain(|solid| counts.next() < Some(least) || solid.paint != Paint::Scenery);
        self.solid_tree = solid_tree(&self.solids, jobs)?;
        Ok(())
    }

    /// The first surface along a ray, of the triangles that are not open and the paints wanted.
    pub fn look(
        &self,
        ray: &Ray,
        is_open: impl Fn(&Triangle) -> bool,
        wanted: impl Fn(Paint) -> bool,
    ) -> Option<Surface> {
        // A ray that a tree refuses meets nothing.
        let hit = self
            .triangle_tree
            .cast_ray_where(ray, |hit| !is_open(&hit.primitive))
            .ok()?;
        let mut nearest = hit.map(|hit| {
            let normal = hit.primitive.normal();
            Surface {
                distance: hit.distance,
                normal: normal * -normal.dot(ray.direction).signum(),
                paint: Paint::Scenery,
            }
        });
        let mut ray = ray.with_max_distance(hit.map_or(ray.max_distance, |hit| hit.distance));
        let visited = self.solid_tree.visit_ray(&{ ray }, |candidate| {
            let surface = self.meet_solid(candidate.index, &ray);
            if let Some(surface) = surface.filter(|surface| wanted(surface.paint)) {
                (nearest, ray.max_distance) = (Some(surface), surface.distance);
            }
            ray.max_distance
        });
        visited.ok().and(nearest)
    }

    /// Whether anything stops light along a ray.
    pub fn blocks(&self, ray: &Ray) -> bool {
        let is_met = |candidate: &Hit<Aabb>| self.meet_solid(candidate.index, ray).is_some();
        matches!(self.triangle_tree.any_hit(ray), Ok(Some(_)))
            || matches!(self.solid_tree.any_hit_where(ray, is_met), Ok(Some(_)))
    }

    fn meet_solid(&self, index: u32, ray: &Ray) -> Option<Surface> {
        let Figure { shape, pose, paint } = self.solids[index as usize];
        let hit = shape.cast_ray(
            &pose,
            ray.origin.as_dvec3(),
            ray.direction,
            ray.max_distance,
        )?;
        Some(Surface {
            distance: hit.distance,
            normal: hit.normal,
            paint,
        })
    }
}

fn solid_tree(solids: &[Figure<'_>], jobs: &dyn Jobs) -> Result<WideTree<Aabb>, BuildError> {
    let boxes: Vec<Aabb> = solids
        .iter()
        .map(|solid| solid.shape.bounds(&solid.pose))
        .collect();
    WideTree::build(&boxes, &BuildOptions::default(), jobs)
}

/// Whether a face is too steep to be a floor, a ceiling or a roof.
pub fn is_wall(normal: Vec3) -> bool {
    normal.y.abs() < 0.3
}
