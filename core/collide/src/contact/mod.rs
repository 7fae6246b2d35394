//! Contact manifolds between two shapes.

mod box_box;
mod box_round;
mod manifold;
mod mesh;
mod patch;
mod round_round;
mod triangle;

use sinew_math::{Aabb, Pose, Rotation, Transform, Vec3};

pub use manifold::{Manifold, ManifoldPoint};
pub(crate) use patch::{Gap, Patch, sign};
pub(crate) use round_round::Round;
pub(crate) use triangle::{Solid, Triangle, TurnedBox};

use crate::segment::Segment;
use crate::shape::MeshView;
use crate::{Primitive, ShapeView};
use mesh::MeshContacts;

/// The most manifolds between two shapes. Two primitives have one at most.
pub const MAX_MANIFOLDS: usize = 8;

/// Finds where two shapes touch, and holds the answer. Keep one for each thread, and reuse it.
///
/// It allocates only when more triangles touch one shape than ever before.
#[derive(Debug, Default)]
pub struct Contacts {
    manifolds: heapless::Vec<Manifold, MAX_MANIFOLDS>,
    clearance: f32,
    creased: bool,
    mesh: MeshContacts,
}

impl Contacts {
    /// One that holds no answer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the points at which the shapes are at most `margin` apart.
    ///
    /// A triangle has two faces, and pushes toward the side that the centre of `b` is on.
    #[inline]
    pub fn find(
        &mut self,
        a: ShapeView<'_>,
        pose_a: &Pose,
        b: &Primitive,
        pose_b: &Pose,
        margin: f32,
    ) {
        self.manifolds.clear();
        self.creased = false;
        match a {
            ShapeView::Primitive(a) => {
                let mut patch = Patch::new(margin);
                let (gap, frame) = collide(
                    &a,
                    &pose_a.relative_to(pose_b.position),
                    b,
                    pose_b.rotation,
                    &mut patch,
                );
                self.clearance = gap.distance;
                if let Some(mut manifold) = Manifold::reduce(gap.normal, &patch.points) {
                    frame.leave(&mut manifold);
                    self.manifolds.extend([manifold]);
                }
            }
            ShapeView::Mesh(mesh) => {
                let view = mesh.seen_from(pose_a, pose_b);
                match Form::new(b, Vec3::ZERO, view.rotation) {
                    Form::Round(round) => self.find_on_mesh(&view, &round, margin),
                    Form::Box(half_extents) => {
                        self.find_on_mesh(
                            &view,
                            &TurnedBox {
                                axes: view.rotation.to_matrix(),
                                half_extents,
                            },
                            margin,
                        );
                    }
                }
                for manifold in &mut self.manifolds {
                    manifold.leave_frame(Vec3::ZERO, pose_a.rotation);
                }
            }
        }
    }

    fn find_on_mesh(&mut self, view: &MeshView<'_>, solid: &impl Solid, margin: f32) {
        self.mesh.clear();
        let reach = Vec3::from_array(Vec3::AXES.map(|axis| solid.reach(axis) + margin));
        view.for_each_near(&Aabb::new(-reach, reach), |index, corners| {
            self.mesh.consider(solid, index, corners, margin);
        });
        self.clearance = self.mesh.clearance(margin);
        self.creased = !self.mesh.finish(solid, margin, &mut self.manifolds);
    }

    /// What the last search found.
    #[inline]
    pub fn manifolds(&self) -> &[Manifold] {
        &self.manifolds
    }

    /// After a search that found nothing: a distance that the shapes are at least apart.
    #[inline]
    pub fn clearance(&self) -> f32 {
        self.clearance
    }

    /// Whether the last search met a mesh where it is not one plane. Manifolds found there go out
    /// of date with less movement than others.
    #[inline]
    pub fn is_creased(&self) -> bool {
        self.creased
    }

    /// How many triangles can touch one shape before it allocates.
    pub fn capacity(&self) -> usize {
        self.mesh.capacity()
    }

    /// Makes room for so many triangles to touch one shape.
    pub fn reserve(&mut self, triangles: usize) {
        self.mesh.reserve(triangles);
    }
}

/// The two kinds of primitive that contact tests tell apart.
pub(crate) enum Form {
    Round(Round),
    Box(Vec3),
}

impl Form {
    #[inline]
    pub fn new(primitive: &Primitive, center: Vec3, rotation: Rotation) -> Self {
        match *primitive {
            Primitive::Sphere { radius } => Self::Round(Round {
                core: Segment {
                    center,
                    half: Vec3::ZERO,
                },
                radius,
            }),
            Primitive::Capsule {
                radius,
                half_height,
            } => Self::Round(Round {
                core: Segment {
                    center,
                    half: rotation * Vec3::Y * half_height,
                },
                radius,
            }),
            Primitive::Cuboid { half_extents } => Self::Box(half_extents),
        }
    }
}

/// The frame in which a pair was tested.
#[derive(Clone, Copy)]
pub(crate) enum Frame {
    /// The world's axes, at the second shape.
    World,
    /// The first shape's. The second is at `center` in it.
    First { rotation: Rotation, center: Vec3 },
    /// The second shape's, with the roles swapped.
    Second { rotation: Rotation },
}

impl Frame {
    #[inline]
    fn leave(self, manifold: &mut Manifold) {
        match self {
            Self::World => {}
            Self::First { rotation, center } => manifold.leave_frame(-center, rotation),
            Self::Second { rotation } => {
                manifold.leave_frame(Vec3::ZERO, rotation);
                manifold.flip();
            }
        }
    }

    /// A gap's normal along the world's axes, from the first shape to the second.
    pub fn normal(self, gap: Gap) -> Vec3 {
        match self {
            Self::World => gap.normal,
            Self::First { rotation, .. } => rotation * gap.normal,
            Self::Second { rotation } => -(rotation * gap.normal),
        }
    }
}

/// Tests `a` at `place_a` against `b` at the origin. A box's frame is used if there is one.
#[inline]
pub(crate) fn collide(
    a: &Primitive,
    place_a: &Transform,
    b: &Primitive,
    rotation_b: Rotation,
    patch: &mut Patch,
) -> (Gap, Frame) {
    let place_b = Transform::new(Vec3::ZERO, rotation_b);
    if let Primitive::Cuboid { half_extents } = *a {
        let b_in_a = place_a.inverse_mul(&place_b);
        let gap = match Form::new(b, b_in_a.translation, b_in_a.rotation) {
            Form::Round(round) => box_round::collide(half_extents, &round, patch),
            Form::Box(other) => box_box::collide(half_extents, other, &b_in_a, patch),
        };
        return (
            gap,
            Frame::First {
                rotation: place_a.rotation,
                center: b_in_a.translation,
            },
        );
    }
    match Form::new(b, Vec3::ZERO, rotation_b) {
        Form::Box(half_extents) => {
            let a_in_b = place_b.inverse_mul(place_a);
            let gap = box_round::collide(half_extents, &round(a, &a_in_b), patch);
            (
                gap,
                Frame::Second {
                    rotation: rotation_b,
                },
            )
        }
        Form::Round(second) => (
            round_round::collide(&round(a, place_a), &second, patch),
            Frame::World,
        ),
    }
}

/// A sphere or capsule as such. A box gives its inner ball.
#[inline]
fn round(primitive: &Primitive, place: &Transform) -> Round {
    match Form::new(primitive, place.translation, place.rotation) {
        Form::Round(round) => round,
        Form::Box(_) => Round {
            core: Segment {
                center: place.translation,
                half: Vec3::ZERO,
            },
            radius: primitive.inner_radius(),
        },
    }
}
