//! Puts entities where a server says, by the rule of [`placement`](crate::placement).

use core::task::Poll;

use sinew_math::{DVec3, Pose, Vec3};
use sinew_physics::{BodyId, Hit, Response};

use super::{Entity, Error, Presence, World};
use crate::placement::{
    Collision, Host, Placer, PlacerSettings, PositionKind, Received, Report, ServerPosition,
};

/// A body that overlaps by less than so many metres has room.
const SLOP: f32 = 0.02;
/// How many times it is pushed out, and how many metres in all.
const PUSHES: usize = 12;
const FURTHEST: f64 = 2.0;
/// A character that is within so many metres of ground is not airborne.
const FOOTING: f32 = 0.4;

/// One entity, as its placer sees it.
struct Seat<'a>(&'a mut World, Entity);

impl Host for Seat<'_> {
    fn pose(&self) -> Option<Pose> {
        self.0.pose(self.1).ok()
    }

    fn collision(&self, point: DVec3) -> Collision {
        match self
            .0
            .ground_at(point, self.0.velocity(self.1).with_y(0.0).length())
        {
            Poll::Ready(Ok(())) => Collision::Ready,
            Poll::Ready(Err(_)) => Collision::Never,
            Poll::Pending => Collision::Coming,
        }
    }

    fn place(&mut self, pose: Pose) -> bool {
        let placed = self.0.place(self.1, pose);
        self.0.note(self.1, placed) == Some(true)
    }

    fn shift(&mut self, offset: DVec3) {
        let shifted = self.0.shift(self.1, offset.as_vec3());
        self.0.note(self.1, shifted);
    }

    fn report(&mut self, report: Report) {
        self.0.state.ledger.reports.push((self.1, report));
    }

    fn is_airborne(&self) -> bool {
        let physics = self.0.physics();
        // One that has just been placed has no ground yet, wherever it stands.
        self.0
            .body(self.1)
            .and_then(|body| physics.character(body).ok())
            .is_some_and(|it| {
                let under = physics.query().without(it.id()).cast_ray(
                    it.position() + DVec3::Y * 0.1,
                    Vec3::NEG_Y,
                    FOOTING + 0.1,
                );
                it.ground().is_none() && !matches!(under, Ok(Some(_)))
            })
    }

    fn is_held(&self) -> bool {
        matches!(
            self.0.presence(self.1),
            Ok(Presence::Attached | Presence::Hidden)
        )
    }
}

impl World {
    /// Has an entity take a server's positions, or cease to. Any placement that waits is ended. Its
    /// reports come as [notices](super::Notice::Report).
    ///
    /// # Errors
    ///
    /// If the entity is not there, or a setting is out of range.
    pub fn set_placer(
        &mut self,
        entity: Entity,
        settings: Option<PlacerSettings>,
    ) -> Result<(), Error> {
        self.record(entity)?;
        let new = settings.map(Placer::new).transpose()?;
        if let Some(mut old) = self.state.ledger.placers.remove(entity.id) {
            old.reset(&mut Seat(self, entity));
        }
        if let Some(new) = new {
            self.state.ledger.placers.set(entity.id, new);
        }
        Ok(())
    }

    /// An entity's placer.
    pub fn placer(&self, entity: Entity) -> Option<&Placer> {
        self.state
            .ledger
            .placers
            .get(entity.id)
            .filter(|_| self.contains(entity))
    }

    /// Gives an entity's placer a position from the server.
    ///
    /// # Errors
    ///
    /// If the entity has no placer, or the position is out of range.
    pub fn receive_position(
        &mut self,
        entity: Entity,
        position: ServerPosition,
    ) -> Result<Received, Error> {
        self.with_placer(entity, |placer, seat| placer.receive(position, seat))
    }

    /// Gives an entity's placer its next position, as a server does with its own. The entity goes there
    /// once the cells have come.
    ///
    /// # Errors
    ///
    /// As [`receive_position`](Self::receive_position).
    pub fn order_position(
        &mut self,
        entity: Entity,
        kind: PositionKind,
        pose: Pose,
    ) -> Result<(), Error> {
        self.with_placer(entity, |placer, seat| {
            placer
                .receive(
                    ServerPosition::new(placer.next_sequence(), kind, pose),
                    seat,
                )
                .map(drop)
        })
    }

    fn with_placer<T>(
        &mut self,
        entity: Entity,
        run: impl FnOnce(&mut Placer, &mut Seat<'_>) -> Result<T, crate::placement::PlacementError>,
    ) -> Result<T, Error> {
        self.record(entity)?;
        let mut placer = *self.placer(entity).ok_or(Error::Lacks(entity, "placer"))?;
        let result = run(&mut placer, &mut Seat(self, entity));
        self.state.ledger.placers.set(entity.id, placer);
        Ok(result?)
    }

    pub(super) fn tick_placers(&mut self, seconds: f32) {
        self.visit_column(
            |ledger| &ledger.placers,
            |world, entity| {
                let ticked = world.with_placer(entity, |placer, seat| placer.step(seconds, seat));
                world.note(entity, ticked);
            },
        );
    }

    /// As [`set_pose`](Self::set_pose), and slides the entity's body up to 2 m out of what it would
    /// overlap. If there is no room, it stays where it was, and this gives `false`.
    ///
    /// # Errors
    ///
    /// As [`set_pose`](Self::set_pose).
    pub fn place(&mut self, entity: Entity, pose: Pose) -> Result<bool, Error> {
        let (old, mut position) = (*self.record(entity)?, pose.position);
        for _ in 0..PUSHES {
            self.set_pose(entity, Pose::new(position, pose.rotation))?;
            let Some(hit) = self
                .body(entity)
                .map(|body| self.deepest(body))
                .transpose()?
                .flatten()
            else {
                return Ok(true);
            };
            position += (hit.normal * (0.5 * SLOP - hit.distance)).as_dvec3();
            if position.distance_squared(pose.position) > FURTHEST * FURTHEST
                || super::error::checked_pose(Pose::at(position)).is_err()
            {
                break;
            }
        }
        self.set_pose(entity, old.pose)?;
        self.record_mut(entity)?.before = old.before;
        Ok(false)
    }

    /// Where a body is furthest inside another that it collides with.
    fn deepest(&self, body: BodyId) -> Result<Option<Hit>, Error> {
        let mut deepest: Option<Hit> = None;
        for own in self
            .physics
            .colliders(body)?
            .filter(|it| it.response() != Response::Sensor)
        {
            let solids = self.physics.query().with_filter(|it| {
                it.response() == Response::Solid && it.filter().meets(own.filter())
            });
            solids.without(body).for_each_contact(
                &own.to_def().shape,
                &own.pose(),
                0.0,
                |hit| {
                    if hit.distance < -SLOP && deepest.is_none_or(|it| hit.order(&it).is_lt()) {
                        deepest = Some(hit);
                    }
                },
            )?;
        }
        Ok(deepest)
    }

    /// Moves an entity as far along `travel` as its body goes.
    fn shift(&mut self, entity: Entity, travel: Vec3) -> Result<(), Error> {
        let (mut pose, mut length) = (self.pose(entity)?, travel.length());
        if let Some(body) = self.body(entity) {
            for own in self
                .physics
                .colliders(body)?
                .filter(|it| it.response() != Response::Sensor && it.shape().is_convex())
            {
                let solids = self
                    .physics
                    .query()
                    .with_filter(|it| it.filter().meets(own.filter()))
                    .without(body);
                let hit = solids.cast_shape(&own.to_def().shape, &own.pose(), travel)?;
                length = hit.map_or(length, |hit| sinew_math::min(hit.distance, length));
            }
        }
        pose.position += (travel.normalize_or_zero() * length).as_dvec3();
        let pose = super::error::checked_pose(pose)?;
        if let Some(body) = self.body(entity) {
            let mut state = self.physics.body_state(body)?;
            (state.pose, state.rest) = (pose, 0.0);
            self.physics.set_body_state(body, &state)?;
        }
        self.glide(entity, pose);
        Ok(())
    }
}
