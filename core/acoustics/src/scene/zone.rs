//! Volumes with a medium or a reverberation of their own.

use serde::{Deserialize, Serialize};
use sinew_bvh::{LeafId, Tree};
use sinew_math::{Aabb, DVec3, Pose, Rotation, Vec3, max, min};

use super::{Scene, hash_of, world_bounds};
use crate::error::{check_count, check_pose, check_range};
use crate::{Bands, Error, MAX_NESTED_ZONES, MAX_OBJECTS, MAX_SIZE, Medium, Room};

/// A path's medium is the mean of this many points of it.
const SAMPLES: u8 = 8;

sinew_state::id! {
    /// Names a zone of a scene.
    ZoneId, Placed
}

/// A volume with a medium or a reverberation of its own, such as a lake or a cathedral.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Zone {
    /// Its shape.
    pub shape: ZoneShape,
    /// Where it is.
    pub pose: Pose,
    /// Where zones overlap, the higher is laid over the lower. Of equals, the later id is.
    pub priority: i32,
    /// How many metres inside its surface it has its full effect.
    pub blend: f32,
    /// What fills it, if not what is around it.
    pub medium: Option<Medium>,
    /// How it reverberates, if not as the probes say.
    pub room: Option<Room>,
    /// The share of energy that gets from inside to outside, or back: 1 by default.
    pub boundary: Bands,
}

/// The shape of a zone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum ZoneShape {
    /// A box.
    Cuboid {
        /// Half of its size.
        half_extents: Vec3,
    },
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
}

impl Zone {
    /// A box that changes nothing yet.
    pub fn cuboid(center: impl Into<DVec3>, half_extents: impl Into<Vec3>) -> Self {
        let shape = ZoneShape::Cuboid {
            half_extents: half_extents.into(),
        };
        Self {
            shape,
            pose: Pose::at(center),
            ..Self::default()
        }
    }

    /// A ball that changes nothing yet.
    pub fn sphere(center: impl Into<DVec3>, radius: f32) -> Self {
        Self {
            shape: ZoneShape::Sphere { radius },
            pose: Pose::at(center),
            ..Self::default()
        }
    }

    /// Fills it with water, which muffles what comes from outside, and has a short, dull ring.
    #[must_use]
    pub fn under_water(self) -> Self {
        self.with_medium(Medium::WATER)
            .with_room(Room::new([1.5, 1.0, 0.2], 0.7))
            .with_boundary([0.25, 0.2, 0.1, 0.03, 6e-3, 1e-3, 2e-4, 4e-5])
    }

    /// Sets the rotation of its pose.
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<Rotation>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets [`medium`](Self::medium).
    #[must_use]
    pub fn with_medium(self, medium: Medium) -> Self {
        Self {
            medium: Some(medium),
            ..self
        }
    }

    /// Sets [`room`](Self::room).
    #[must_use]
    pub fn with_room(self, room: Room) -> Self {
        Self {
            room: Some(room),
            ..self
        }
    }

    /// Sets [`boundary`](Self::boundary).
    #[must_use]
    pub fn with_boundary(self, boundary: impl Into<Bands>) -> Self {
        Self {
            boundary: boundary.into(),
            ..self
        }
    }

    pub(super) fn extent(&self) -> Aabb {
        Aabb::from_center(
            Vec3::ZERO,
            match self.shape {
                ZoneShape::Cuboid { half_extents } => half_extents,
                ZoneShape::Sphere { radius } => Vec3::splat(radius),
            },
        )
    }

    /// How much of its effect it has at a point.
    fn weight(&self, point: DVec3) -> f32 {
        let local = self.pose.to_local(point);
        let depth = match self.shape {
            ZoneShape::Cuboid { half_extents } => (half_extents - local.abs()).min_element(),
            ZoneShape::Sphere { radius } => radius - local.length(),
        };
        min(max(depth, 0.0) / max(self.blend, 1e-9), 1.0)
    }

    fn checked(mut self) -> Result<Self, Error> {
        self.pose = check_pose(self.pose)?;
        for half in self.extent().max.to_array() {
            check_range("a zone's half size", half, 0.0, MAX_SIZE)?;
        }
        check_range("a zone's blend", self.blend, 0.0, MAX_SIZE)?;
        self.medium.iter().try_for_each(Medium::validate)?;
        self.room.iter().try_for_each(Room::validate)?;
        self.boundary.check("a zone's boundary", 1.0)?;
        Ok(self)
    }
}

sinew_state::setters!(Zone { with_priority => priority: i32, with_blend => blend: f32 });

impl Default for Zone {
    fn default() -> Self {
        Self {
            shape: ZoneShape::Sphere { radius: 1.0 },
            pose: Pose::IDENTITY,
            priority: 0,
            blend: 0.0,
            medium: None,
            room: None,
            boundary: Bands::ONE,
        }
    }
}

/// A zone in a scene.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub zone: Zone,
    index: u32,
    leaf: LeafId,
}

impl Scene {
    /// Adds a zone.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, or there are too many.
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, Error> {
        let id = ZoneId(self.zones.next_handle());
        self.place_zone(id, zone).map(|()| id)
    }

    /// Changes a zone.
    ///
    /// # Errors
    ///
    /// If the id is stale, or one of its numbers is out of range.
    pub fn set_zone(&mut self, id: ZoneId, zone: Zone) -> Result<(), Error> {
        zone.checked()?;
        self.remove_zone(id)?;
        self.place_zone(id, zone)
    }

    /// Removes a zone.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_zone(&mut self, id: ZoneId) -> Result<Zone, Error> {
        let Placed { zone, leaf, .. } = self.zones.remove(id.0)?;
        self.zone_tree.remove(leaf).map_err(super::tree_error)?;
        self.zone_stamp = self.zone_stamp.wrapping_sub(hash_of(&zone));
        Ok(zone)
    }

    /// A zone.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn zone(&self, id: ZoneId) -> Result<&Zone, Error> {
        Ok(&self.zones.get(id.0)?.zone)
    }

    /// What sound travels through at a point.
    pub fn medium_at(&self, point: impl Into<DVec3>) -> Medium {
        (self.zones_at(point.into())).fold(self.medium, |below, (zone, weight)| {
            zone.medium.map_or(below, |it| below.lerp(it, weight))
        })
    }

    pub(super) fn place_zone(&mut self, id: ZoneId, zone: Zone) -> Result<(), Error> {
        let zone = zone.checked()?;
        check_count("zones", self.zones.len() + 1, MAX_OBJECTS)?;
        let placed = Placed {
            zone,
            index: id.index(),
            leaf: LeafId::default(),
        };
        let slot = self.zones.insert_at(id.0, placed)?;
        let leaf = self
            .zone_tree
            .insert(world_bounds(&zone.extent(), &zone.pose), slot);
        self.zones[slot].leaf = leaf.map_err(super::tree_error)?;
        self.zone_stamp = self.zone_stamp.wrapping_add(hash_of(&zone));
        Ok(())
    }

    /// Fills a room that the probes give with the medium there, and lays the zones' rooms over it.
    pub(crate) fn furnish(&self, bare: Room, point: DVec3) -> Room {
        (self.zones_at(point)).fold(
            bare.filled_with(&self.medium_at(point)),
            |below, (zone, weight)| zone.room.map_or(below, |it| below.lerp(it, weight)),
        )
    }

    /// The mean medium between two points, and the energy that the zones' boundaries let from one to the other.
    pub(crate) fn medium_between(&self, from: DVec3, to: DVec3) -> (Medium, Bands) {
        let (mut medium, mut passed) = (self.medium, Bands::ONE);
        if self.zones.is_empty() {
            return (medium, passed);
        }
        for sample in 0..SAMPLES {
            let point = from.lerp(to, (f64::from(sample) + 0.5) / f64::from(SAMPLES));
            medium = medium.lerp(self.medium_at(point), 1.0 / f32::from(sample + 1));
        }
        for (here, there) in [(from, to), (to, from)] {
            for (zone, weight) in self.zones_at(here) {
                let crossed = max(weight - zone.weight(there), 0.0);
                // Evenly in amplitude: in energy, the treble would go all at once at the end.
                let gain = Bands::ONE.lerp(zone.boundary.sqrt(), crossed);
                passed = passed * gain * gain;
            }
        }
        (medium, passed)
    }

    /// The zones at a point with their weights, from the lowest priority up.
    fn zones_at(&self, point: DVec3) -> impl Iterator<Item = (&Zone, f32)> {
        let mut found = heapless::Vec::<(u32, f32), { MAX_NESTED_ZONES + 1 }>::new();
        let rank = |slot: u32| (self.zones[slot].zone.priority, self.zones[slot].index);
        self.zone_tree
            .query(&Aabb::enclosing(point, point), |slot, _| {
                let weight = self.zones[slot].zone.weight(point);
                if weight > 0.0 {
                    let _ = found.insert(
                        found.partition_point(|it| rank(it.0) < rank(slot)),
                        (slot, weight),
                    );
                }
                if found.is_full() {
                    found.remove(0);
                }
            });
        found
            .into_iter()
            .map(|(slot, weight)| (&self.zones[slot].zone, weight))
    }
}
