//! From a skeleton to bodies and joints.

use alloc::vec;
use alloc::vec::Vec;

use sinew_math::{Aabb, Mat3, Pose, Rotation, Transform, Vec3, clamp, max, sqrt};

use super::anatomy::{Role, bending_axis};
use super::{BoneDef, BoneLimit, Limb, Ragdoll, RagdollDef, Skeleton};
use crate::limits::{
    MAX_BONES, MAX_MASS, MAX_RAGDOLL_BODIES, MAX_SIZE, MIN_SIZE, check_length, check_range,
    unit_rotation,
};
use crate::{BodyDef, ColliderDef, Error, JointDef, Shape, Template};

/// A bone with an unknown name gets a body if it is this share of the skeleton's size.
const SHORTEST: f32 = 0.04;
/// Parts that rest within this share of the skeleton's size of one another never collide.
const CROWDED: f32 = 0.005;
/// What strengths and friction are measured against, in m/s².
const GRAVITY: f32 = 9.81;

/// A checked skeleton at rest, in the model's frame.
struct Rig<'a> {
    def: &'a RagdollDef,
    forward: Vec3,
    /// The longest side of the box round it.
    size: f32,
    /// The bones' indices, parents first.
    order: Vec<usize>,
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    places: Vec<Transform>,
    roles: Vec<Role>,
    given: Vec<Option<&'a BoneDef>>,
    simulated: Vec<bool>,
}

impl<'a> Rig<'a> {
    fn new(skeleton: &Skeleton, def: &'a RagdollDef) -> Result<Self, Error> {
        let (bones, count) = (&skeleton.bones, skeleton.bones.len());
        check_range("the number of bones", count as f64, 1, MAX_BONES)?;
        check_range("a ragdoll's mass", def.mass, 1e-3_f32, MAX_MASS)?;
        check_range("joint_friction", def.joint_friction, 0, 100)?;
        if let Some(name) = def.bones.keys().find(|name| skeleton.find(name).is_none()) {
            return Err(Error::UnknownBone(name.clone()));
        }
        let (mut order, mut children, mut places) =
            (Vec::new(), vec![Vec::new(); count], Vec::new());
        for (index, bone) in bones.iter().enumerate() {
            let checked = check_range(
                "its parent's index",
                bone.parent.unwrap_or(0),
                0,
                count as f64 - 1.0,
            )
            .and_then(|()| unit(&bone.rest));
            places.push(checked.map_err(|error| error.in_part("bone", index))?);
            bone.parent
                .map_or(&mut order, |parent| &mut children[parent as usize])
                .push(index);
        }
        let mut done = 0;
        while let Some(&bone) = order.get(done) {
            for &child in &children[bone] {
                places[child] = places[bone] * places[child];
                order.push(child);
            }
            done += 1;
        }
        if order.len() < count {
            return Err(Error::Mismatch("a bone is its own ancestor"));
        }
        let mut rig = Self {
            def,
            forward: def.forward.try_normalize().ok_or(Error::Mismatch(
                "a ragdoll's forward must be finite and not zero",
            ))?,
            size: max(
                Aabb::from_points(places.iter().map(|place| place.translation))
                    .size()
                    .max_element(),
                0.1,
            ),
            order,
            parents: bones
                .iter()
                .map(|bone| bone.parent.map(|parent| parent as usize))
                .collect(),
            children,
            places,
            roles: bones.iter().map(|bone| Role::of(&bone.name)).collect(),
            given: bones.iter().map(|bone| def.bones.get(&bone.name)).collect(),
            simulated: Vec::new(),
        };
        rig.simulated = (0..count)
            .map(|bone| {
                rig.given[bone]
                    .and_then(|given| given.simulated)
                    .unwrap_or_else(|| rig.matters(bone))
            })
            .collect();
        Ok(rig)
    }

    fn at(&self, bone: usize) -> Vec3 {
        self.places[bone].translation
    }

    fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(self.parents[bone], |&bone| self.parents[bone])
    }

    fn matters(&self, bone: usize) -> bool {
        let children = &self.children[bone];
        match self.roles[bone] {
            Role::Helper => false,
            Role::Unknown => {
                let is_stand = self.parents[bone].is_none()
                    && children.len() == 1
                    && self.at(bone) == Vec3::ZERO
                    && self.at(children[0]).y > 0.3 * self.size;
                let on_extremity = self
                    .ancestors(bone)
                    .any(|above| matches!(self.roles[above], Role::Head | Role::Hand | Role::Foot));
                // Where limbs branch, a body must hold them together.
                let long = children.len() > 1
                    || children.iter().any(|&child| {
                        self.at(child).distance(self.at(bone)) >= SHORTEST * self.size
                    });
                long && !is_stand && !on_extremity
            }
            // Some rigs cut a limb in pieces of one name, to twist its skin.
            role => {
                role == Role::Spine
                    || self.parents[bone].is_none_or(|parent| self.roles[parent] != role)
            }
        }
    }

    /// Where a bone ends: at the next bodies, or else at the furthest bone that moves with it.
    fn tip(&self, bone: usize) -> Vec3 {
        let (origin, role) = (self.at(bone), self.roles[bone]);
        let (mut next, mut furthest, mut pending) =
            (Vec::new(), origin, self.children[bone].clone());
        while let Some(other) = pending.pop() {
            if self.simulated[other] {
                next.push(other);
            } else {
                pending.extend(&self.children[other]);
                if self.at(other).distance(origin) > furthest.distance(origin) {
                    furthest = self.at(other);
                }
            }
        }
        let is_trunk = |other: &usize| matches!(self.roles[*other], Role::Spine | Role::Head);
        if role == Role::Spine && next.iter().any(is_trunk) {
            next.retain(is_trunk);
        }
        let mean =
            next.iter().map(|&other| self.at(other)).sum::<Vec3>() / max(next.len() as f32, 1.0);
        let tip = if next.is_empty() { furthest } else { mean };
        let onward = self.parents[bone]
            .and_then(|parent| (origin - self.at(parent)).try_normalize())
            .unwrap_or(Vec3::Y);
        match role {
            // What is under a head is its face.
            Role::Head if next.is_empty() => origin + onward * (0.11 * self.size),
            _ if tip.distance(origin) > 0.005 * self.size => tip,
            Role::Foot => origin + (0.07 * self.forward - 0.04 * Vec3::Y) * self.size,
            _ => origin + onward * (0.08 * self.size),
        }
    }

    fn direction(&self, bone: usize) -> Vec3 {
        (self.tip(bone) - self.at(bone)).normalize_or(Vec3::Y)
    }

    fn collider(&self, bone: usize) -> ColliderDef {
        let (given, role) = (self.given[bone], self.roles[bone]);
        if let Some(collider) = given.and_then(|given| given.collider.clone()) {
            return collider;
        }
        let (origin, tip, along) = (self.at(bone), self.tip(bone), self.direction(bone));
        let (length, middle) = (origin.distance(tip), 0.5 * (origin + tip));
        let radius = given
            .and_then(|given| given.radius)
            .unwrap_or_else(|| max(role.radius(length, self.size), MIN_SIZE));
        let (center, half) = match role {
            Role::Head => (middle, along * (0.1 * radius)),
            // A trunk is wider than it is deep, and each piece of it is short.
            Role::Pelvis | Role::Spine if length < 4.0 * radius => (
                middle,
                Vec3::Y.cross(self.forward).normalize_or(Vec3::X) * (0.45 * radius),
            ),
            // It lies flat, from under the ankle to beyond the ball.
            Role::Foot => {
                let half = 0.6 * (tip - origin).with_y(0.0);
                (origin.with_y(tip.y + 0.6 * radius) + half, half)
            }
            _ => (middle, along * max(0.5 * (length - radius), 0.0)),
        };
        let offset = Transform::new(
            center,
            Rotation::from_arc(Vec3::Y, half.normalize_or(Vec3::Y)),
        );
        ColliderDef::new(Shape::capsule(radius, half.length()))
            .with_offset(self.places[bone].inverse_mul(&offset))
            .with_filter(self.def.filter)
            .with_material(self.def.material)
    }

    fn joint(&self, bone: usize, parent: usize) -> JointDef {
        let along = self.direction(bone);
        let limit = self.given[bone].and_then(|given| given.limit);
        let limit = limit
            .unwrap_or_else(|| self.roles[bone].limit(along, self.direction(parent), self.forward));
        let (zero, side) = ([Vec3::ZERO; 2], bending_axis(along, self.forward));
        let (def, basis, lean) = match limit {
            BoneLimit::SwingTwist { swing, lean, twist } => (
                JointDef::ball(zero)
                    .with_swing_cone(swing[0], swing[1])
                    .with_twist_limits(twist[0], twist[1]),
                Rotation::from_matrix(&Mat3::from_cols(along, side, along.cross(side))),
                lean,
            ),
            BoneLimit::Hinge { axis, range } => {
                let def = JointDef::hinge(zero, [axis; 2]).with_limits(range[0], range[1]);
                (def, def.frames[0].rotation, 0.0)
            }
            BoneLimit::Fixed => (JointDef::fixed(zero), Rotation::IDENTITY, 0.0),
        };
        let frames = [
            (parent, Rotation::from_axis_angle(side, lean) * basis),
            (bone, basis),
        ];
        def.with_frames(frames.map(|(on, rotation)| {
            self.places[on].inverse_mul(&Transform::new(self.at(bone), rotation))
        }))
    }
}

/// A checked transform, with its rotation at unit length.
pub(super) fn unit(transform: &Transform) -> Result<Transform, Error> {
    check_length("a bone's offset", transform.translation, MAX_SIZE)?;
    Ok(Transform::new(
        transform.translation,
        unit_rotation(transform.rotation)?,
    ))
}

/// A body's mass, where that is, and the square of its radius of gyration.
#[derive(Clone, Copy)]
struct Lump(f32, Vec3, f32);

impl Lump {
    fn inertia_about(self, point: Vec3) -> f32 {
        self.0 * (self.1.distance_squared(point) + self.2)
    }
}

/// The bodies for these bones.
fn bodies(rig: &Rig<'_>, bones: &[usize]) -> Result<(Template, Vec<Lump>), Error> {
    let (mut template, mut lumps) = (Template::default(), Vec::new());
    for &bone in bones {
        let (collider, place) = (rig.collider(bone), rig.places[bone]);
        collider
            .validate(crate::BodyKind::Dynamic)
            .map_err(|error| error.in_part("bone", bone))?;
        let unit = collider
            .shape
            .view()
            .mass(1.0)
            .ok_or(Error::ImmovableShape)?;
        let gyration =
            (0..3).map(|axis| unit.tensor.col(axis)[axis]).sum::<f32>() / (3.0 * unit.mass);
        lumps.push(Lump(
            unit.mass,
            place * (collider.unit_offset() * unit.center),
            gyration,
        ));
        let body = BodyDef::dynamic().with_pose(Pose::new(place.translation, place.rotation));
        template.bodies.push(
            body.with_collider(collider)
                .with_angular_damping(0.5)
                .with_user_data(rig.def.user_data),
        );
    }
    let density = rig.def.mass / lumps.iter().map(|lump| lump.0).sum::<f32>();
    for ((body, lump), &bone) in template.bodies.iter_mut().zip(&mut lumps).zip(bones) {
        lump.0 = rig.given[bone]
            .and_then(|given| given.mass)
            .unwrap_or(lump.0 * density);
        body.mass = lump.0.into();
        body.mass
            .validate()
            .map_err(|error| error.in_part("bone", bone))?;
    }
    Ok((template, lumps))
}

pub(super) fn build(skeleton: &Skeleton, def: &RagdollDef) -> Result<Ragdoll, Error> {
    let rig = Rig::new(skeleton, def)?;
    let bones: Vec<_> = rig
        .order
        .iter()
        .copied()
        .filter(|&bone| rig.simulated[bone])
        .collect();
    check_range(
        "the number of bones that get a body",
        bones.len() as f64,
        1,
        MAX_RAGDOLL_BODIES,
    )?;
    let mut body_of = vec![None; skeleton.bones.len()];
    for (body, &bone) in bones.iter().enumerate() {
        body_of[bone] = Some(body);
    }
    let above: Vec<_> = bones
        .iter()
        .map(|&bone| rig.ancestors(bone).find_map(|above| body_of[above]))
        .collect();
    let (mut template, lumps) = bodies(&rig, &bones)?;

    let mut limbs = Vec::new();
    for (body, &bone) in bones.iter().enumerate() {
        let Some(parent) = above[body] else { continue };
        let anchor = rig.at(bone);
        let hangs = |&other: &usize| {
            core::iter::successors(Some(other), |&other| above[other]).any(|other| other == body)
        };
        let hanging = (body..bones.len()).filter(hangs).map(|other| lumps[other]);
        let torque = GRAVITY
            * hanging
                .clone()
                .map(|lump| sqrt(lump.0 * lump.inertia_about(anchor)))
                .sum::<f32>();
        let inertia: f32 = hanging.map(|lump| lump.inertia_about(anchor)).sum();
        let response: f32 = [parent, body]
            .map(|end| 1.0 / lumps[end].inertia_about(anchor))
            .iter()
            .sum();
        let mut joint = rig.joint(bone, bones[parent]);
        if def.joint_friction > 0.0 {
            joint = joint.with_friction(def.joint_friction * torque);
        }
        joint
            .validate()
            .map_err(|error| Error::from(error).in_part("bone", bone))?;
        template = template.with_joint([parent as u32, body as u32], joint);
        limbs.push(Limb {
            bones: [bones[parent], bone],
            torque,
            leverage: clamp(sqrt(inertia * response), 1.0, 100.0),
        });
    }

    // A joint that holds nothing keeps crowded parts from pushing one another apart.
    let placed = |body: usize| {
        let body = &template.bodies[body];
        (
            body.colliders[0].shape.view(),
            body.pose * body.colliders[0].unit_offset(),
        )
    };
    let pairs = (0..bones.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let crowded = pairs.filter(|&[first, second]| {
        let (a, b) = (placed(first), placed(second));
        above[second] != Some(first)
            && a.0
                .separation(&a.1, b.0, &b.1, CROWDED * rig.size)
                .is_some()
    });
    for pair in crowded.collect::<Vec<_>>() {
        template = template.with_joint(pair.map(|body| body as u32), JointDef::default());
    }
    template.validate()?;
    Ok(Ragdoll {
        template,
        parents: rig.parents,
        bones,
        body_of,
        limbs,
    })
}
