//! Looks over a world: what is in it, what has fallen out of it, and what a picture should show.

use sinew_math::{DVec3, Pose};
use sinew_physics::{Body, BodyKind, ColliderView, ShapeView, World};

use crate::picture::{self, Figure, Paint, Subject};

#[derive(Debug)]
pub struct Survey<'a> {
    world: &'a World,
    colliders: Vec<ColliderView<'a>>,
    /// The lowest point of what could carry a body, if there is any such thing and gravity is down.
    ground: Option<f32>,
}

impl<'a> Survey<'a> {
    pub fn new(world: &'a World) -> Self {
        let colliders: Vec<_> = (world.bodies())
            .flat_map(|body| world.colliders(body.id()).into_iter().flatten())
            .collect();
        let ground = (colliders.iter())
            .filter(|collider| collider.body().kind() != BodyKind::Dynamic)
            .map(|collider| collider.bounds().min.y)
            .reduce(f32::min)
            .filter(|_| world.settings().gravity.y < 0.0);
        Self {
            world,
            colliders,
            ground,
        }
    }

    pub fn triangles(&self) -> usize {
        let count = |collider: &ColliderView<'_>| match collider.shape() {
            ShapeView::Mesh(mesh) => mesh.triangle_count(),
            _ => 0,
        };
        self.colliders.iter().map(count).sum()
    }

    /// How many bodies are below all that could carry them.
    pub fn fallen(&self) -> usize {
        self.world
            .bodies()
            .filter(|body| self.has_fallen(body))
            .count()
    }

    pub fn figures(&self) -> Vec<Figure<'a>> {
        let figure = |collider: &ColliderView<'a>| Figure {
            shape: collider.shape(),
            pose: collider.pose(),
            paint: match collider.body().kind() {
                BodyKind::Dynamic => Paint::Bright(collider.body_id().index() as usize),
                BodyKind::Kinematic => Paint::Machine,
                BodyKind::Static => Paint::Scenery,
            },
        };
        self.colliders.iter().map(figure).collect()
    }

    /// The moving bodies that are still in the level. Failing that, what never moves.
    pub fn subjects(&self) -> Vec<Subject> {
        let (fixed, moving): (Vec<&ColliderView<'_>>, Vec<_>) = (self.colliders.iter())
            .filter(|collider| !self.has_fallen(collider.body()))
            .partition(|collider| collider.body().kind() == BodyKind::Static);
        let shown = if moving.is_empty() { fixed } else { moving };
        let mut subjects = Vec::new();
        for collider in &shown {
            let (shape, Pose { position, rotation }) = (collider.shape(), collider.pose());
            let local = match shape {
                ShapeView::Mesh(mesh) if shown.len() == 1 => picture::sights(mesh),
                ShapeView::Primitive(primitive) => vec![Subject {
                    center: DVec3::ZERO,
                    radius: primitive.outer_radius(),
                    is_scenery: collider.body().kind() == BodyKind::Static,
                }],
                _ => vec![Subject::around(&shape.bounds(&Pose::IDENTITY))],
            };
            subjects.extend(local.into_iter().map(|subject| Subject {
                center: position + rotation.rotate_f64(subject.center),
                ..subject
            }));
        }
        subjects
    }

    fn has_fallen(&self, body: &Body) -> bool {
        let is_below = |ground: f32| body.center_of_mass().y < f64::from(ground);
        body.kind() == BodyKind::Dynamic && self.ground.is_some_and(is_below)
    }
}
