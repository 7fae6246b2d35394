//! Descriptions of entities, alone and joined.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_acoustics::Occluder;
use sinew_audio::Emitter;
use sinew_math::{DVec3, Pose, Transform};
use sinew_nav::{AgentDef, OccupantDef};
use sinew_physics::{BodyDef, CharacterDef, ColliderDef, JointDef, VehicleDef};
use sinew_state::{FileFormat, setters};

use super::{Component, Error};
use crate::placement::PlacerSettings;

const FORMAT: FileFormat = FileFormat::new("template of entities", *b"SINEWENT", 1);

/// What physics moves an entity as. The description's own pose is not used.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Physique {
    /// A body of any kind.
    Rigid(BodyDef),
    /// A character.
    Character(CharacterDef),
    /// A body on wheels.
    Vehicle(BodyDef, VehicleDef),
}

impl From<BodyDef> for Physique {
    fn from(body: BodyDef) -> Self {
        Self::Rigid(body)
    }
}

impl From<CharacterDef> for Physique {
    fn from(character: CharacterDef) -> Self {
        Self::Character(character)
    }
}

/// An entity to spawn. Each component is as the [`World`](super::World)'s setter of its name takes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EntityDef {
    /// Where it is: in the world, in its template's frame, or with a parent from its socket.
    pub pose: Pose,
    /// In a template, the index of the part that it is attached to, and the socket.
    pub parent: Option<(u32, String)>,
    /// Where children can be attached, by name.
    pub sockets: BTreeMap<String, Transform>,
    /// Its body.
    pub body: Option<Physique>,
    /// A collider, which is on the body of its root.
    pub collider: Option<ColliderDef>,
    /// In a template, a joint, with the indices of the parts that it joins.
    pub joint: Option<([u32; 2], JointDef)>,
    /// The name of its tree in the catalog.
    pub behavior: Option<String>,
    /// How it walks the navmesh.
    pub agent: Option<AgentDef>,
    /// How it stands on the grid.
    pub occupant: Option<OccupantDef>,
    /// What it plays.
    pub emitter: Option<Emitter>,
    /// How it blocks sound.
    pub occluder: Option<Occluder>,
    /// How it blocks fluids.
    pub obstacle: Option<sinew_fluid::Shape>,
    /// How it takes a server's positions.
    pub placer: Option<PlacerSettings>,
    /// Whether cells are streamed round it.
    pub focus: bool,
    /// Whether it begins hidden.
    pub hidden: bool,
    /// Components of yours, by name, as `postcard` writes them.
    pub components: BTreeMap<String, Vec<u8>>,
}

setters!(EntityDef {
    with_pose => pose: Pose,
    with_agent => agent: AgentDef,
    with_occupant => occupant: OccupantDef,
    with_emitter => emitter: Emitter,
    with_occluder => occluder: Occluder,
    with_obstacle => obstacle: sinew_fluid::Shape,
    with_placer => placer: PlacerSettings,
    with_focus => focus: bool,
    with_hidden => hidden: bool,
});

impl EntityDef {
    /// One with no components, at a position.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self::default().with_pose(Pose::at(position))
    }

    /// Sets [`parent`](Self::parent).
    #[must_use]
    pub fn with_parent(mut self, part: u32, socket: &str) -> Self {
        self.parent = Some((part, socket.into()));
        self
    }

    /// Adds to [`sockets`](Self::sockets).
    #[must_use]
    pub fn with_socket(mut self, name: &str, offset: Transform) -> Self {
        self.sockets.insert(name.into(), offset);
        self
    }

    /// Sets [`body`](Self::body), from a `BodyDef` or a `CharacterDef` too.
    #[must_use]
    pub fn with_body(mut self, body: impl Into<Physique>) -> Self {
        self.body = Some(body.into());
        self
    }

    /// Sets [`collider`](Self::collider), from a bare shape too.
    #[must_use]
    pub fn with_collider(mut self, collider: impl Into<ColliderDef>) -> Self {
        self.collider = Some(collider.into());
        self
    }

    /// Sets [`joint`](Self::joint).
    #[must_use]
    pub fn with_joint(mut self, parts: [u32; 2], joint: JointDef) -> Self {
        self.joint = Some((parts, joint));
        self
    }

    /// Sets [`behavior`](Self::behavior).
    #[must_use]
    pub fn with_behavior(mut self, tree: &str) -> Self {
        self.behavior = Some(tree.into());
        self
    }

    /// Adds to [`components`](Self::components).
    #[must_use]
    pub fn with<T: Component>(mut self, component: T) -> Self {
        // One that cannot be written is refused as it is spawned.
        let bytes = postcard::to_allocvec(&component).unwrap_or_default();
        self.components.insert(T::NAME.into(), bytes);
        self
    }

    /// One of [`components`](Self::components).
    pub fn get<T: Component>(&self) -> Option<T> {
        FileFormat::decode(self.components.get(T::NAME)?).ok()
    }
}

/// Entities that are spawned together, and name each other by index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Template {
    /// The entities.
    pub parts: Vec<EntityDef>,
}

impl Template {
    /// Adds an entity, under the next index.
    #[must_use]
    pub fn with_part(mut self, part: EntityDef) -> Self {
        self.parts.push(part);
        self
    }

    /// It as a portable, versioned file. For JSON, use `serde`.
    ///
    /// # Errors
    ///
    /// None is expected.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(self)?)
    }

    /// What [`save`](Self::save) wrote. Its values are checked when it is spawned or put in a catalog.
    ///
    /// # Errors
    ///
    /// If it is not such a file, or is damaged.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        Ok(FileFormat::decode(FORMAT.open(bytes)?.1)?)
    }
}

impl From<EntityDef> for Template {
    fn from(part: EntityDef) -> Self {
        Self::default().with_part(part)
    }
}

/// A ragdoll, a car or the like: an entity for each body, in the same order, and then one for each joint.
impl From<sinew_physics::Template> for Template {
    fn from(template: sinew_physics::Template) -> Self {
        let bodies = template.bodies.into_iter();
        let mut parts: Vec<_> = bodies
            .map(|it| EntityDef::default().with_pose(it.pose).with_body(it))
            .collect();
        for wheels in template.vehicles {
            if let Some(part) = parts.get_mut(wheels.body as usize)
                && let Some(Physique::Rigid(body) | Physique::Vehicle(body, _)) = part.body.take()
            {
                part.body = Some(Physique::Vehicle(body, wheels.vehicle));
            }
        }
        for joint in template.joints {
            let pose = parts
                .get(joint.bodies[1] as usize)
                .map(|it| it.pose)
                .unwrap_or_default();
            parts.push(
                EntityDef::default()
                    .with_pose(pose)
                    .with_joint(joint.bodies, joint.joint),
            );
        }
        Self { parts }
    }
}
