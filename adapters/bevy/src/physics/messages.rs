//! What happened in a step, as messages that name entities.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use sinew_physics::{BodyId, ColliderView, Material};

use super::Physics;
use crate::convert::{from_position, from_vector, to_entity};

/// A collider and its body. In a message, either may have been despawned since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Party {
    /// The entity that has the collider, or the character.
    pub collider: Entity,
    /// The entity that has its body. For scenery with none, that is the same.
    pub body: Entity,
}

impl Party {
    fn new(collider: u64, body: u64) -> Self {
        let body = to_entity(body);
        // A character's own colliders have no user data.
        let collider = Entity::try_from_bits(collider).unwrap_or(body);
        Self { collider, body }
    }

    fn of_event(party: sinew_physics::Party) -> Self {
        Self::new(party.user_data, party.body_user_data)
    }

    pub(super) fn of(collider: ColliderView<'_>) -> Self {
        Self::new(collider.user_data(), collider.body().user_data())
    }

    /// Each once, in order.
    pub(super) fn list<'a>(colliders: impl Iterator<Item = ColliderView<'a>>) -> Vec<Self> {
        let mut parties: Vec<_> = colliders.map(Self::of).collect();
        parties.sort_unstable();
        parties.dedup();
        parties
    }
}

/// Where and how two colliders met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// A static or kinematic body's collider is first.
    pub parties: [Party; 2],
    /// Each one's material there.
    pub materials: [Material; 2],
    /// The point at which they met the fastest.
    pub position: Vec3,
    /// The unit vector from the first toward the second.
    pub normal: Vec3,
    /// How fast they were coming together there.
    pub speed: f32,
}

impl Contact {
    fn of(event: &sinew_physics::ContactEvent) -> Self {
        Self {
            parties: event.parties.map(Party::of_event),
            materials: event.materials,
            position: from_position(event.position),
            normal: from_vector(event.normal),
            speed: event.speed,
        }
    }
}

/// Two colliders meeting or parting. Each beginning has one end, even if one of them is despawned.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ContactMessage {
    /// They began to touch.
    Begun(Contact),
    /// They are about 2 cm apart again, or one is gone.
    Ended([Party; 2]),
    /// They met faster than the settings' `hit_speed`, even if they already touched elsewhere.
    Hit(Contact),
}

/// A collider entering or leaving a sensor. It also leaves when either is despawned.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SensorMessage {
    /// The sensor.
    pub sensor: Party,
    /// What entered or left it.
    pub visitor: Party,
    /// Whether it entered.
    pub entered: bool,
}

/// A dynamic body falling asleep or waking.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SleepMessage {
    /// The body.
    pub body: Entity,
    /// Whether it fell asleep.
    pub slept: bool,
}

/// A joint that passed its break force or torque. Its [`Joint`](crate::Joint) is removed.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// The entity that had it.
    pub joint: Entity,
    /// The bodies that it joined.
    pub bodies: [Entity; 2],
    /// The force that it put on the second.
    pub force: Vec3,
    /// The torque that it put on the second.
    pub torque: Vec3,
}

/// A character landing, running into something, or being knocked along by it.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bump {
    /// The character.
    pub character: Entity,
    /// What it met.
    pub other: Party,
    /// That one's material there.
    pub material: Material,
    /// Where they met.
    pub position: Vec3,
    /// The unit vector toward the character.
    pub normal: Vec3,
    /// How fast they were coming together.
    pub speed: f32,
}

#[derive(SystemParam)]
pub(crate) struct Writers<'w> {
    contacts: MessageWriter<'w, ContactMessage>,
    sensors: MessageWriter<'w, SensorMessage>,
    sleep: MessageWriter<'w, SleepMessage>,
    joints: MessageWriter<'w, BrokenJoint>,
    bumps: MessageWriter<'w, Bump>,
}

impl Writers<'_> {
    /// Where a pair both ends and begins, it ended first.
    pub(super) fn write(&mut self, physics: &Physics) {
        let (world, events) = (&physics.world, physics.world.events());
        let entity =
            |id: BodyId| to_entity(world.body(id).map_or(0, sinew_physics::Body::user_data));

        let ended = events.ended().iter().map(|it| it.map(Party::of_event));
        self.contacts.write_batch(ended.map(ContactMessage::Ended));
        let begun = events.begun().iter().map(Contact::of);
        self.contacts.write_batch(begun.map(ContactMessage::Begun));
        let hits = events.hits().iter().map(Contact::of);
        self.contacts.write_batch(hits.map(ContactMessage::Hit));

        for (events, entered) in [(events.left(), false), (events.entered(), true)] {
            (self.sensors).write_batch(events.iter().map(|event| SensorMessage {
                sensor: Party::of_event(event.sensor),
                visitor: Party::of_event(event.visitor),
                entered,
            }));
        }
        // A new body is static until it is whole, and then seems to wake.
        let is_new = |it: &Entity| {
            physics
                .bodies
                .get(it)
                .is_some_and(|it| it.birth + 1 == world.tick())
        };
        for (bodies, slept) in [(events.woke(), false), (events.slept(), true)] {
            let bodies = bodies
                .iter()
                .map(|&id| entity(id))
                .filter(|it| slept || !is_new(it));
            (self.sleep).write_batch(bodies.map(|body| SleepMessage { body, slept }));
        }
        (self.joints).write_batch(events.broken().iter().map(|event| BrokenJoint {
            joint: to_entity(event.user_data),
            bodies: event.bodies.map(entity),
            force: from_vector(event.force),
            torque: from_vector(event.torque),
        }));
        (self.bumps).write_batch(events.bumps().iter().map(|event| Bump {
            character: entity(event.character),
            other: Party::of_event(event.other),
            material: event.material,
            position: from_position(event.position),
            normal: from_vector(event.normal),
            speed: event.speed,
        }));
    }
}
