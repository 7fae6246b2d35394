//! An entity's components out of a world, and the server's into it.

use sinew_math::{Pose, Vec3};
use sinew_physics::{BodyKind, BodyState, JointDef};
use sinew_replicate::{Registry, Replicated, Role, StateReader, StateWriter};

use super::{Attached, Body, Hidden, Rules, Sharing, Tie, Tracks};
use crate::entities::{Batch, Joint};
use crate::replication::transfer::{read_controller, write_body};
use crate::{Component, Entity, EntityDef, Error, Kind, Presence, World};

/// The prefab of an entity that is of no template. A client gets its pose and its shared components.
const NO_KIND: u16 = u16::MAX;

impl Sharing for Registry {
    fn share<T: Component + Replicated>(&mut self) {
        self.component::<T>();
    }
}

struct Reading<'a, 'b>(&'a World, Entity, &'a mut StateWriter<'b>);

impl Sharing for Reading<'_, '_> {
    fn share<T: Component + Replicated>(&mut self) {
        if let Some(component) = self.0.get::<T>(self.1) {
            self.2.put(component);
        }
    }
}

/// Where a client finds the components of one entity.
pub(super) trait Given {
    fn get<T: Replicated>(&self) -> Option<T>;
}

impl Given for StateReader<'_> {
    fn get<T: Replicated>(&self) -> Option<T> {
        StateReader::get(self)
    }
}

struct Writing<'a, G>(&'a mut World, Entity, &'a G, Result<(), Error>);

impl<G: Given> Sharing for Writing<'_, G> {
    fn share<T: Component + Replicated>(&mut self) {
        match self.2.get::<T>().map(|it| self.0.insert(self.1, it)) {
            None => drop(self.0.remove::<T>(self.1)),
            Some(Ok(())) => {}
            Some(error) => self.3 = error,
        }
    }
}

pub(super) fn write_shared<R: Rules>(
    world: &mut World,
    entity: Entity,
    given: &impl Given,
) -> Result<(), Error> {
    let mut writing = Writing(world, entity, given, Ok(()));
    R::share(&mut writing);
    writing.3
}

fn def_of(world: &World, kind: Option<Kind>) -> Option<&EntityDef> {
    world.catalog().part(kind?).map(|it| it.2)
}

/// The part of the catalog from which a client can build a joint: the entity's own, or else one that differs
/// only in its anchors.
fn joint_kind(world: &World, own: Option<Kind>, joint: &JointDef) -> Option<Kind> {
    let anchors = joint.frames.map(|it| it.translation);
    let mut parts = (0..NO_KIND).map_while(|it| Some((Kind(it), def_of(world, Some(Kind(it)))?)));
    (own.filter(|_| def_of(world, own).is_some_and(|it| it.joint.is_some()))).or_else(|| {
        parts
            .find(|it| {
                it.1.joint
                    .is_some_and(|it| anchored(it.1, anchors) == *joint)
            })
            .map(|it| it.0)
    })
}

fn anchored(mut joint: JointDef, anchors: [Vec3; 2]) -> JointDef {
    [joint.frames[0].translation, joint.frames[1].translation] = anchors;
    joint
}

pub(super) fn read<R: Rules>(
    world: &World,
    entity: Entity,
    (tick, seconds): (u64, f32),
    writer: &mut StateWriter<'_>,
) {
    let Ok(record) = world.record(entity) else {
        return;
    };
    let prefab = record.kind.map_or(NO_KIND, |it| it.0);
    let mut state = BodyState::default();
    (state.pose, state.rest) = (record.pose, 1.0);
    if let Some(body) = world
        .body(entity)
        .filter(|_| record.presence == Presence::Simulated)
    {
        state = world.physics().body_state(body).unwrap_or(state);
        read_controller(world.physics(), body, writer);
    }
    writer.put(&Body { prefab, state });
    if let Some(bond) = world.bond(entity) {
        let socket = bond.socket.as_str().try_into().unwrap_or_default();
        writer.put(&Attached {
            parent: Some(bond.parent.into()),
            socket,
            seat: world
                .socket(bond.parent, bond.socket.as_str())
                .unwrap_or_default(),
            offset: bond.offset,
        });
    }
    if let Some(Joint { ends, def }) = world.joint_now(entity) {
        writer.put(&Tie {
            prefab: joint_kind(world, record.kind, &def).map_or(NO_KIND, |it| it.0),
            ends: ends.map(|it| Some(it.into())),
            anchors: def.frames.map(|it| it.translation),
        });
    }
    if record.presence == Presence::Hidden {
        writer.put(&Hidden {
            itself: record.hides,
        });
    }
    if def_of(world, record.kind).is_some_and(|it| it.emitter.is_some()) {
        let (mut tracks, now) = (Tracks::default(), world.state.ledger.seconds);
        for (sent, (_, cue)) in tracks.0.iter_mut().zip(world.tracks(entity)) {
            *sent = cue
                .began
                .map(|began| tick as f64 - (now - began) / f64::from(seconds));
        }
        writer.put(&tracks);
    }
    R::share(&mut Reading(world, entity, writer));
}

/// Makes an entity of its kind, unless it is there, and says whether it did.
pub(super) fn embody(
    world: &mut World,
    entity: Entity,
    prefab: u16,
    pose: Pose,
) -> Result<bool, Error> {
    let kind = (prefab != NO_KIND).then_some(Kind(prefab));
    if world.contains(entity) && world.kind(entity) == kind {
        return Ok(false);
    }
    world
        .holder(entity.id)
        .map(|old| world.despawn(old))
        .transpose()?;
    let (catalog, bare) = (world.settings().catalog, EntityDef::default());
    let def = kind.map_or(Some(&bare), |kind| catalog.part(kind).map(|it| it.2));
    let def = def.ok_or(Error::Mismatch(
        "the server has a kind of entity that this catalog lacks",
    ))?;
    let batch = Batch {
        parts: core::slice::from_ref(def),
        frame: Some(pose),
        kind: kind.map(|it| it.0),
        is_linked: false,
    };
    world.create(batch, &[entity]).map(|()| true)
}

pub(super) fn write<R: Rules>(
    world: &mut World,
    entity: Entity,
    reader: &StateReader<'_>,
) -> Result<(), Error> {
    let Some(Body { prefab, state }) = reader.get() else {
        return Ok(());
    };
    let is_new = embody(world, entity, prefab, state.pose)?;
    let was_live = !is_new && world.presence(entity)? == Presence::Simulated;
    write_shared::<R>(world, entity, reader)?;
    world.set_hidden(entity, reader.get::<Hidden>().is_some_and(|it| it.itself))?;
    let joined = write_joint(world, entity, reader);
    if let Some(Attached {
        parent: Some(parent),
        socket,
        seat,
        offset,
    }) = reader.get()
    {
        if world
            .bond(entity)
            .is_none_or(|it| it.parent != parent.into())
            || reader.differs::<Attached>()
        {
            if !socket.is_empty() && world.contains(parent.into()) {
                world.set_socket(parent.into(), &socket, seat)?;
            }
            write_attachment(world, entity, (parent.into(), &socket, offset))?;
        }
        return joined;
    }
    world.detach(entity)?;
    let live = |world: &World| {
        world
            .body(entity)
            .filter(|_| world.presence(entity) == Ok(Presence::Simulated))
    };
    if live(world).is_none() && (is_new || reader.differs::<Body>()) {
        world.set_pose(entity, state.pose)?;
    }
    let Some(body) = live(world) else {
        return joined;
    };
    let (is_pinned, kind) = (
        reader.role() == Role::Pinned,
        world.physics.body(body)?.kind(),
    );
    if world.record(entity)?.is_pinned != is_pinned
        && kind == [BodyKind::Kinematic, BodyKind::Dynamic][usize::from(is_pinned)]
    {
        world.physics.set_kind(
            body,
            [BodyKind::Dynamic, BodyKind::Kinematic][usize::from(is_pinned)],
        )?;
        world.record_mut(entity)?.is_pinned = is_pinned;
    }
    write_body(&mut world.physics, (body, !was_live), state, reader)?;
    let pose = world.physics.body(body)?.pose();
    if pose != world.pose(entity)? {
        world.glide(entity, pose);
    }
    joined
}

/// Entities are written one at a time, so a parent may still hang from what is now its child.
fn write_attachment(
    world: &mut World,
    child: Entity,
    (parent, socket, offset): (Entity, &str, sinew_math::Transform),
) -> Result<(), Error> {
    match world.attach(child, parent, socket, offset) {
        Err(Error::Cycle) if world.contains(parent) => world
            .detach(parent)
            .and_then(|()| world.attach(child, parent, socket, offset))
            .map(drop),
        result => result.map(drop),
    }
}

fn write_joint(world: &mut World, entity: Entity, reader: &StateReader<'_>) -> Result<(), Error> {
    let joint = match reader.get() {
        Some(Tie {
            prefab,
            ends: [Some(first), Some(second)],
            anchors,
        }) => {
            let given = def_of(world, Some(Kind(prefab)))
                .and_then(|it| it.joint)
                .map(|it| it.1);
            let def = given.or_else(|| world.joint_now(entity).map(|it| it.def));
            let def = def.ok_or(Error::Mismatch(
                "the server has a joint that is like none in the catalog",
            ))?;
            Some(Joint {
                ends: [first.into(), second.into()],
                def: anchored(def, anchors),
            })
        }
        _ => None,
    };
    if joint.map(|it| it.ends) == world.joint_ends(entity) && !reader.differs::<Tie>() {
        return Ok(());
    }
    world.tie(entity, joint.as_ref())
}
