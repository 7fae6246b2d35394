//! What rays can meet: the figures in two trees, around an origin that is near the camera.

use anyhow::ensure;
use sinew_bvh::{BuildError, BuildSettings, Hit, MAX_PRIMITIVES, Tree, Triangle, WideTree};
use sinew_jobs::Jobs;
use sinew_math::{Aabb, DVec3, Pose, Ray, Vec3};
use sinew_physics::{ColliderView, ShapeView};

use super::{Figure, Paint};

/// What a ray met.
#[derive(Clone, Copy, Debug)]
pub struct Surface<'a> {
    pub distance: f32,
    /// Of unit length, and on the ray's side.
    pub normal: Vec3,
    pub paint: Paint,
    pub collider: Option<ColliderView<'a>>,
    pub triangle: Option<u32>,
}

/// The meshes that are scenery, as one list of triangles, and the other figures.
pub struct Stage<'a> {
    pub triangles: Vec<Triangle>,
    pub triangle_tree: WideTree<Triangle>,
    /// For each triangle, its place in `meshes`, and its number in that mesh.
    sources: Vec<[u32; 2]>,
    meshes: Vec<Option<ColliderView<'a>>>,

    solids: Vec<Figure<'a>>,
    solid_tree: WideTree<Aabb>,
    hazes: Vec<Figure<'a>>,
    haze_tree: WideTree<Aabb>,
    /// Their boxes would swallow the rest of a tree.
    planes: Vec<Figure<'a>>,

    pub origin: DVec3,
}

impl<'a> Stage<'a> {
    pub fn new(figures: &[Figure<'a>], origin: DVec3, jobs: &dyn Jobs) -> anyhow::Result<Self> {
        let (mut triangles, mut sources, mut meshes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut solids, mut hazes, mut planes) = (Vec::new(), Vec::new(), Vec::new());
        for figure in figures {
            let pose = Pose::new(figure.pose.position - origin, figure.pose.rotation);
            let (ShapeView::Mesh(mesh), Paint::Scenery) = (figure.shape, figure.paint) else {
                let list = match (figure.shape, figure.paint) {
                    (_, Paint::Haze) => &mut hazes,
                    (ShapeView::Plane, _) => &mut planes,
                    _ => &mut solids,
                };
                list.push(Figure { pose, ..*figure });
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
            for index in 0..mesh.triangle_count() as u32 {
                let vertices = mesh.triangle(index).unwrap_or_default().map(place);
                triangles.push(Triangle { vertices });
                sources.push([meshes.len() as u32, index]);
            }
            meshes.push(figure.collider);
        }

        Ok(Self {
            triangle_tree: WideTree::build(&triangles, &BuildSettings::default(), jobs)?,
            triangles,
            sources,
            meshes,

            solid_tree: solid_tree(&solids, jobs)?,
            solids,
            haze_tree: solid_tree(&hazes, jobs)?,
            hazes,
            planes,

            origin,
        })
    }

    /// Takes away the marked triangles, and their shadows with them.
    pub fn lift(&mut self, marks: &[bool], jobs: &dyn Jobs) -> anyhow::Result<()> {
        let (mut first, mut second) = (marks.iter(), marks.iter());
        self.triangles.retain(|_| first.next() != Some(&true));
        self.sources.retain(|_| second.next() != Some(&true));
        self.triangle_tree = WideTree::build(&self.triangles, &BuildSettings::default(), jobs)?;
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
                let is_met = meet(&self.solids[candidate.index as usize], &ray).is_some();
                counts[candidate.index as usize] += usize::from(is_met);
                f32::INFINITY
            })?;
        }
        let mut counts = counts.into_iter();
        self.solids.retain(|solid| {
            let is_ground = matches!(solid.shape, ShapeView::Heightfield(_));
            counts.next() < Some(least) || solid.paint != Paint::Scenery || is_ground
        });
        self.solid_tree = solid_tree(&self.solids, jobs)?;
        Ok(())
    }

    /// The first surface along a ray, of the triangles that are not open and the paints wanted.
    pub fn look(
        &self,
        ray: &Ray,
        is_open: impl Fn(&Triangle) -> bool,
        wanted: impl Fn(Paint) -> bool,
    ) -> Option<Surface<'a>> {
        // A ray that a tree refuses meets nothing.
        let hit = self
            .triangle_tree
            .cast_ray_where(ray, |hit| !is_open(&hit.primitive))
            .ok()?;
        let mut nearest = hit.map(|hit| {
            let (normal, [mesh, triangle]) =
                (hit.primitive.normal(), self.sources[hit.index as usize]);
            Surface {
                distance: hit.distance,
                normal: normal * -normal.dot(ray.direction).signum(),
                paint: Paint::Scenery,
                collider: self.meshes[mesh as usize],
                triangle: Some(triangle),
            }
        });
        let mut ray = ray.with_max_distance(hit.map_or(ray.max_distance, |hit| hit.distance));
        for plane in self.planes.iter().filter(|plane| wanted(plane.paint)) {
            if let Some(surface) = meet(plane, &ray) {
                (nearest, ray.max_distance) = (Some(surface), surface.distance);
            }
        }
        let visited = self.solid_tree.visit_ray(&{ ray }, |candidate| {
            let surface = meet(&self.solids[candidate.index as usize], &ray);
            if let Some(surface) = surface.filter(|surface| wanted(surface.paint)) {
                (nearest, ray.max_distance) = (Some(surface), surface.distance);
            }
            ray.max_distance
        });
        visited.ok().and(nearest)
    }

    /// Whether anything stops light along a ray.
    pub fn blocks(&self, ray: &Ray) -> bool {
        let is_met =
            |candidate: &Hit<Aabb>| meet(&self.solids[candidate.index as usize], ray).is_some();
        matches!(self.triangle_tree.any_hit(ray), Ok(Some(_)))
            || matches!(self.solid_tree.any_hit_where(ray, is_met), Ok(Some(_)))
    }

    /// Whether a ray enters any haze.
    pub fn is_hazy(&self, ray: &Ray) -> bool {
        let is_met =
            |candidate: &Hit<Aabb>| meet(&self.hazes[candidate.index as usize], ray).is_some();
        !self.hazes.is_empty() && matches!(self.haze_tree.any_hit_where(ray, is_met), Ok(Some(_)))
    }
}

fn meet<'a>(figure: &Figure<'a>, ray: &Ray) -> Option<Surface<'a>> {
    let origin = ray.origin.as_dvec3();
    let hit = (figure.shape).cast_ray(&figure.pose, origin, ray.direction, ray.max_distance)?;
    Some(Surface {
        distance: hit.distance,
        normal: hit.normal,
        paint: figure.paint,
        collider: figure.collider,
        triangle: hit.triangle,
    })
}

fn solid_tree(solids: &[Figure<'_>], jobs: &dyn Jobs) -> Result<WideTree<Aabb>, BuildError> {
    let boxes: Vec<Aabb> = solids
        .iter()
        .map(|solid| solid.shape.bounds(&solid.pose))
        .collect();
    WideTree::build(&boxes, &BuildSettings::default(), jobs)
}

/// Whether a face is too steep to be a floor, a ceiling or a roof.
pub fn is_wall(normal: Vec3) -> bool {
    normal.y.abs() < 0.3
}
