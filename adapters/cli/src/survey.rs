//! Looks over a world: what is in it, what has fallen out of it, and what a picture should show.

use sinew_math::{Aabb, Color, DVec3, Draw, Pose};
use sinew_physics::{Body, BodyKind, ColliderView, Response, ShapeView, World};

use crate::fittings;
use crate::picture::{self, Figure, Paint, Scene, Subject};

const SENSOR: Color = [200, 90, 220];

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
            .filter(|it| !is_loose(world, it.body()) && !is_sensor(it))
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

    /// What a picture shows: a sample's `stage` if there is one, and with `lines` the debug lines.
    pub fn scene(&self, stage: Option<Aabb>, lines: bool) -> Scene<'a> {
        let mut scene = Scene {
            figures: self.figures(),
            subjects: self.subjects(),
            stage,
            lines: Vec::new(),
        };
        if lines {
            self.world.draw(&mut scene.lines);
        } else {
            for sensor in self.colliders.iter().filter(|it| is_sensor(it)) {
                (sensor.shape()).draw_in(SENSOR, &sensor.pose(), &mut scene.lines);
            }
            for joint in self.world.joints() {
                fittings::joint(self.world, &joint, &mut scene.figures);
            }
        }
        for vehicle in self.world.vehicles() {
            let paint = Paint::Bright(vehicle.id().index() as usize);
            for wheel in vehicle.wheels() {
                fittings::wheel(&wheel, paint, &mut scene.figures);
            }
        }
        scene
    }

    fn figures(&self) -> Vec<Figure<'a>> {
        let figure = |collider: &ColliderView<'a>| Figure {
            collider: Some(*collider),
            shape: collider.shape(),
            pose: collider.pose(),
            paint: match collider.body().kind() {
                _ if is_sensor(collider) => Paint::Haze,
                BodyKind::Static => Paint::Scenery,
                _ if !is_loose(self.world, collider.body()) => Paint::Machine,
                _ => Paint::Bright(collider.body_id().index() as usize),
            },
        };
        self.colliders.iter().map(figure).collect()
    }

    /// The moving bodies that are still in the level. Failing that, what never moves.
    fn subjects(&self) -> Vec<Subject> {
        let (fixed, moving): (Vec<&ColliderView<'_>>, Vec<_>) = (self.colliders.iter())
            .filter(|it| !self.has_fallen(it.body()) && !matches!(it.shape(), ShapeView::Plane))
            .partition(|collider| collider.body().kind() == BodyKind::Static);
        let shown = if moving.is_empty() { fixed } else { moving };
        let mut subjects = Vec::new();
        for collider in &shown {
            let (shape, Pose { position, rotation }) = (collider.shape(), collider.pose());
            let local = match shape {
                ShapeView::Mesh(mesh)
                    if shown.len() == 1 && collider.body().kind() == BodyKind::Static =>
                {
                    picture::sights(mesh)
                }
                ShapeView::Primitive(primitive) => vec![Subject {
                    center: DVec3::ZERO,
                    radius: primitive.outer_radius(),
                    is_scenery: collider.body().kind() == BodyKind::Static,
                }],
                _ => vec![Subject {
                    is_scenery: collider.body().kind() == BodyKind::Static,
                    ..Subject::around(&shape.bounds(&Pose::IDENTITY))
                }],
            };
            subjects.extend(local.into_iter().map(|subject| Subject {
                center: position + rotation.rotate_f64(subject.center),
                ..subject
            }));
        }
        subjects
    }

    fn has_fallen(&self, body: &Body) -> bool {
        let is_below = |ground: f32| body.center_of_mass().y < f64::from(ground - 0.01);
        is_loose(self.world, body) && self.ground.is_some_and(is_below)
    }
}

/// Whether it can fall.
fn is_loose(world: &World, body: &Body) -> bool {
    body.kind() == BodyKind::Dynamic || world.character(body.id()).is_ok()
}

fn is_sensor(collider: &ColliderView<'_>) -> bool {
    collider.response() == Response::Sensor
}
