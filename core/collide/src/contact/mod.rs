//! Contact manifolds between two shapes.

mod box_box;
mod box_round;
mod convex;
mod group;
mod manifold;
mod mesh;
mod mesh_mesh;
mod patch;
mod plane;
mod round_round;
mod triangle;

use sinew_math::{Pose, Rotation, Transform, Vec3};

pub(crate) use manifold::{LEVEL, SAME_DEPTH};
pub use manifold::{Manifold, ManifoldPoint};
pub(crate) use mesh::{NEARLY_LEVEL, SUNK_RATIO};
pub(crate) use patch::{Gap, Patch, sign};
pub(crate) use round_round::Round;
pub(crate) use triangle::{Solid, Triangle, TurnedBox};

use crate::convex::Convex;
use crate::segment::Segment;
use crate::shape::{Level, Surface, SurfaceView};
use crate::{Primitive, ShapeView, TriangleMesh};
use mesh::MeshContacts;
use mesh_mesh::MeshPairs;
use patch::WidePatch;

/// The most manifolds between two shapes. Two convex ones have one at most.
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
    meshes: MeshPairs,
}

impl Contacts {
    /// One that holds no answer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the points at which any two shapes are at most `margin` apart.
    ///
    /// A triangle has two faces, and pushes a convex shape toward the side that its centroid is on.
    /// Two shapes of which neither [can move](ShapeView::can_move) have no contacts.
    #[inline]
    pub fn find(
        &mut self,
        a: ShapeView<'_>,
        pose_a: &Pose,
        b: ShapeView<'_>,
        pose_b: &Pose,
        margin: f32,
    ) {
        self.manifolds.clear();
        self.creased = false;
        if let (ShapeView::Primitive(a), ShapeView::Primitive(b)) = (&a, &b)
            && Form::is_simple(a)
            && Form::is_simple(b)
        {
            let mut patch = Patch::new(margin);
            let (gap, frame) = collide(
                a,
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
        } else {
            self.find_any(a, pose_a, b, pose_b, margin);
        }
    }

    fn find_any(
        &mut self,
        a: ShapeView<'_>,
        pose_a: &Pose,
        b: ShapeView<'_>,
        pose_b: &Pose,
        margin: f32,
    ) {
        // The second shape is the one that is likelier to lie on the other. Work is done near it.
        let rank = |shape: ShapeView<'_>| match shape {
            ShapeView::Primitive(_) | ShapeView::Hull(_) => (0, 0.0),
            ShapeView::Mesh(mesh) => (1, mesh.local_bounds().size().length_squared()),
            ShapeView::Plane | ShapeView::Heightfield(_) => (2, 0.0),
        };
        if rank(a) >= rank(b) {
            return self.find_in_order(a, pose_a, b, pose_b, margin);
        }
        self.find_in_order(b, pose_b, a, pose_a, margin);
        for manifold in &mut self.manifolds {
            manifold.flip();
            manifold.shift((pose_a.position - pose_b.position).as_vec3());
        }
    }

    fn find_in_order(
        &mut self,
        a: ShapeView<'_>,
        pose_a: &Pose,
        b: ShapeView<'_>,
        pose_b: &Pose,
        margin: f32,
    ) {
        self.clearance = margin;
        if let ShapeView::Mesh(mesh) = b {
            return self.find_for_mesh(a, pose_a, mesh, pose_b, margin);
        }
        if let Some(surface) = a.surface() {
            let (view, mut shift) = (surface.seen_from(pose_a, pose_b), Vec3::ZERO);
            match Form::of(b, view.rotation) {
                Some(Form::Round(round)) => self.find_on_surface(&view, &round, margin),
                Some(Form::Box(half_extents)) => {
                    self.find_on_surface(
                        &view,
                        &TurnedBox {
                            axes: view.rotation.to_matrix(),
                            half_extents,
                        },
                        margin,
                    );
                }
                None => {
                    if let Some(shape) = Convex::centered(b, view.rotation) {
                        shift = -shape.origin;
                        self.find_on_surface(&view.centered_on(shift), &shape, margin);
                    }
                }
            }
            for manifold in &mut self.manifolds {
                manifold.leave_frame(shift, pose_a.rotation);
            }
        } else if let Some(second) = Convex::new(b, Vec3::ZERO, pose_b.rotation) {
            let (place, mut patch) = (
                pose_a.relative_to(pose_b.position),
                WidePatch::with_margin(margin),
            );
            let gap = match Convex::new(a, place.translation, place.rotation) {
                Some(first) => convex::collide(&first, &second, &mut patch),
                None => plane::collide(&Level::new(pose_a, pose_b.position), &second, &mut patch),
            };
            self.clearance = gap.distance;
            self.manifolds
                .extend(Manifold::reduce_rim(gap.normal, &patch.points));
        }
    }

    fn find_on_surface(&mut self, view: &SurfaceView<'_>, solid: &impl Solid, margin: f32) {
        self.mesh.clear();
        view.for_each_near(&solid.bounds().grown(margin), |index, corners| {
            self.mesh.consider(solid, index, corners, margin);
        });
        self.clearance = self.mesh.clearance(margin);
        self.creased = !self
            .mesh
            .finish(solid, view.surface, margin, &mut self.manifolds);
    }

    /// `a` is a plane, a heightfield or a larger mesh.
    fn find_for_mesh(
        &mut self,
        a: ShapeView<'_>,
        pose_a: &Pose,
        mesh: &TriangleMesh,
        pose_b: &Pose,
        margin: f32,
    ) {
        let own = Surface::Mesh(mesh);
        let frame = own.frame(pose_b);
        let center = Pose::new(frame.to_world(mesh.local_centroid()), pose_b.rotation);
        let view = own.seen_from(pose_b, &center);
        if let Some(surface) = a.surface() {
            let still = surface.seen_from(pose_a, &center);
            self.meshes
                .find(&still, mesh, &view, margin, &mut self.manifolds);
            // Two corners can be near without giving a point.
            (self.clearance, self.creased) = (0.0, self.manifolds.len() > 1);
        } else {
            let level = Level::new(pose_a, center.position).along(pose_b.rotation);
            let deepest = plane::collide_surface(&level, &view, &mut self.mesh.grouped, margin);
            let manifold = Manifold::reduce_rim(level.up, &self.mesh.grouped);
            self.manifolds
                .extend(manifold.map(|manifold| manifold.with_triangles([None, deepest])));
        }
        for manifold in &mut self.manifolds {
            manifold.leave_frame(ShapeView::Mesh(mesh).centroid(), pose_b.rotation);
        }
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
    #[doc(hidden)]
    pub fn is_creased(&self) -> bool {
        self.creased
    }

    /// How many triangles, or pairs of them, can be near before it allocates.
    #[doc(hidden)]
    pub fn capacity(&self) -> usize {
        self.mesh.capacity().max(self.meshes.capacity())
    }

    /// Makes room for so many triangles to touch one shape.
    #[doc(hidden)]
    pub fn reserve(&mut self, triangles: usize) {
        self.mesh.reserve(triangles);
        self.meshes.reserve(triangles);
    }
}

/// The two kinds of simple primitive, whose pairs have tests of their own.
pub(crate) enum Form {
    Round(Round),
    Box(Vec3),
}

impl Form {
    #[inline]
    pub fn is_simple(primitive: &Primitive) -> bool {
        matches!(
            primitive,
            Primitive::Sphere { .. } | Primitive::Capsule { .. } | Primitive::Cuboid { .. }
        )
    }

    /// A shape at the origin, if it is simple.
    #[inline]
    pub fn of(shape: ShapeView<'_>, rotation: Rotation) -> Option<Self> {
        match shape {
            ShapeView::Primitive(primitive) if Self::is_simple(&primitive) => {
                Some(Self::new(&primitive, Vec3::ZERO, rotation))
            }
            _ => None,
        }
    }

    /// The primitive is simple.
    #[inline]
    fn new(primitive: &Primitive, center: Vec3, rotation: Rotation) -> Self {
        let round = |half, radius| {
            Self::Round(Round {
                core: Segment { center, half },
                radius,
            })
        };
        match *primitive {
            Primitive::Sphere { radius } => round(Vec3::ZERO, radius),
            Primitive::Capsule {
                radius,
                half_height,
            }
            | Primitive::Cylinder {
                radius,
                half_height,
            }
            | Primitive::Cone {
                radius,
                half_height,
            } => round(rotation * Vec3::Y * half_height, radius),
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

/// Tests simple primitives: `a` at `place_a`, and `b` at the origin. A box's frame is used if there is one.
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
