//! What the end of a node's name says. Godot's suffixes mean here what they mean there.

use serde::Deserialize;

use crate::spelling::split_copy_number;
use crate::{BodyKind, JointKind};

/// How a node's mesh becomes a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fit {
    None,
    Mesh,
    Hull,
    Decomposition,
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Cone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Suffix {
    Skip,
    Body(BodyKind),
    Shape(Fit),
    /// A shape that takes the place of the meshes around it.
    StandIn(Fit),
    Sensor,
    OneWay,
    Bullet,
    Marker,
    Joint(JointKind),
}

/// Godot also takes an underscore before these.
const GODOT: [(&str, Suffix); 8] = [
    ("noimp", Suffix::Skip),
    ("rigid", Suffix::Body(BodyKind::Dynamic)),
    ("col", Suffix::Shape(Fit::Mesh)),
    ("convcol", Suffix::Shape(Fit::Hull)),
    ("colonly", Suffix::StandIn(Fit::Mesh)),
    ("convcolonly", Suffix::StandIn(Fit::Hull)),
    ("navmesh", Suffix::Shape(Fit::None)),
    ("occonly", Suffix::Shape(Fit::None)),
];

/// After an underscore, these would be found in ordinary names, such as `door_hinge`.
const OURS: [(&str, Suffix); 27] = [
    ("kinematic", Suffix::Body(BodyKind::Kinematic)),
    ("static", Suffix::Body(BodyKind::Static)),
    ("nocol", Suffix::Shape(Fit::None)),
    ("decompcol", Suffix::Shape(Fit::Decomposition)),
    ("boxcol", Suffix::Shape(Fit::Box)),
    ("spherecol", Suffix::Shape(Fit::Sphere)),
    ("capsulecol", Suffix::Shape(Fit::Capsule)),
    ("cylindercol", Suffix::Shape(Fit::Cylinder)),
    ("conecol", Suffix::Shape(Fit::Cone)),
    ("decompcolonly", Suffix::StandIn(Fit::Decomposition)),
    ("boxcolonly", Suffix::StandIn(Fit::Box)),
    ("spherecolonly", Suffix::StandIn(Fit::Sphere)),
    ("capsulecolonly", Suffix::StandIn(Fit::Capsule)),
    ("cylindercolonly", Suffix::StandIn(Fit::Cylinder)),
    ("conecolonly", Suffix::StandIn(Fit::Cone)),
    ("sensor", Suffix::Sensor),
    ("trigger", Suffix::Sensor),
    ("oneway", Suffix::OneWay),
    ("bullet", Suffix::Bullet),
    ("marker", Suffix::Marker),
    ("weld", Suffix::Joint(JointKind::Fixed)),
    ("balljoint", Suffix::Joint(JointKind::Ball)),
    ("hinge", Suffix::Joint(JointKind::Hinge)),
    ("slider", Suffix::Joint(JointKind::Slider)),
    ("rod", Suffix::Joint(JointKind::Distance)),
    ("rope", Suffix::Joint(JointKind::Rope)),
    ("spring", Suffix::Joint(JointKind::Spring)),
];

pub(super) fn words() -> impl Iterator<Item = &'static str> {
    GODOT.iter().chain(&OURS).map(|entry| entry.0)
}

/// A name without its suffixes, and those. Blender's `.001` may be before, among or after them,
/// and stays in the name. Only an empty can be a joint: a mesh called `door-hinge` is a model of one.
pub(super) fn split(name: &str, is_empty: bool) -> (String, Vec<Suffix>) {
    let (mut stem, mut number, mut suffixes) = (name.trim_end(), "", Vec::new());
    loop {
        let (rest, copy) = split_copy_number(stem);
        let Some(at) = rest.rfind(['-', '$', '_']) else {
            break;
        };
        let ours = OURS.iter().filter(|_| !rest[at..].starts_with('_'));
        let found = (GODOT.iter().chain(ours))
            .find(|(word, _)| word.eq_ignore_ascii_case(rest[at + 1..].trim()))
            .filter(|(_, suffix)| is_empty || !matches!(suffix, Suffix::Joint(_)));
        let Some(&(_, suffix)) = found else { break };
        suffixes.push(suffix);
        stem = rest[..at].trim_end();
        if number.is_empty() {
            number = copy;
        }
    }
    (format!("{stem}{number}"), suffixes)
}
