//! One update of a listener: who gets rays, and what they find.

use sinew_math::{DVec3, Lines, clamp};

use super::detour::{Detour, Finder};
use super::rays::Rays;
use super::sight::look;
use super::{Finding, Listener};
use crate::error::{check_position, check_range};
use crate::{Error, MAX_SOURCE_RAYS, ProbeField, Scene};

/// What an update did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// The rays that it cast.
    pub rays: u32,
    /// The sources that it looked at.
    pub refreshed: u32,
    /// Those that it had no rays left for. They go on from what was last found.
    pub waiting: u32,
    /// Whether the listener's probe field was passed over, since the static occluders have changed.
    pub is_field_stale: bool,
}

impl Listener {
    /// Listens from a position, some seconds after the last update.
    ///
    /// New sources get rays first. The rest of the budget goes round those for which anything has
    /// moved, to each as often as its priority says. When nothing moves, no ray is cast.
    ///
    /// # Errors
    ///
    /// If the position is not valid, or the time is negative or NaN.
    pub fn update(
        &mut self,
        scene: &Scene,
        position: impl Into<DVec3>,
        seconds: f32,
    ) -> Result<Counters, Error> {
        self.listen(scene, position.into(), seconds, None)
    }

    /// As [`update`](Self::update), and draws each ray: green if it is clear, red if it is blocked, and
    /// yellow if it is one that goes through all that it meets.
    ///
    /// # Errors
    ///
    /// As [`update`](Self::update).
    pub fn update_and_draw_rays(
        &mut self,
        scene: &Scene,
        position: impl Into<DVec3>,
        seconds: f32,
        lines: &mut dyn Lines,
    ) -> Result<Counters, Error> {
        self.listen(scene, position.into(), seconds, Some(lines))
    }

    fn listen(
        &mut self,
        scene: &Scene,
        position: DVec3,
        seconds: f32,
        lines: Option<&mut dyn Lines>,
    ) -> Result<Counters, Error> {
        check_position(position)?;
        check_range(
            "the time since the last update",
            seconds,
            0.0,
            f32::INFINITY,
        )?;
        let share = |time: f32| {
            if time > 0.0 {
                -libm::expm1f(-seconds / time)
            } else {
                1.0
            }
        };
        let position = scene.off_surfaces(position, None);
        let last = self.view.replace((position, scene.hash()));
        let (has_changed, (field, is_field_stale)) = (last != self.view, scene.field_at(position));
        let mut rays = Rays {
            scene,
            cast: 0,
            limit: MAX_SOURCE_RAYS,
            lines,
        };

        if has_changed {
            let bare = field.map(|field| {
                self.search
                    .update(&mut rays, field, position, self.settings.range);
                field.blend(self.search.anchors(), position)
            });
            self.true_room = scene.furnish(bare.unwrap_or_default(), position);
        }
        let room_share = last.map_or(1.0, |_| share(self.settings.room_smoothing));
        self.room = self.room.lerp(self.true_room, room_share);
        if (self.room.gain - self.true_room.gain).abs() < 1e-6 && self.true_room.gain == 0.0 {
            self.room = self.true_room;
        }

        self.line_up(has_changed);
        let refreshed = self.serve(&mut rays, field, position);

        let share = share(self.settings.smoothing);
        let (diffraction, waiting) = (self.settings.diffraction, self.queue.len() - refreshed);
        self.queue.clear();
        self.queue.extend(self.sources.slots().map(u64::from));
        for &slot in &self.queue {
            self.sources[slot as u32].follow(position, share, diffraction);
        }
        Ok(Counters {
            rays: rays.cast,
            refreshed: refreshed as u32,
            waiting: waiting as u32,
            is_field_stale,
        })
    }

    /// Lists the slots of the sources that want rays, in the low halves of `queue`, the most urgent first.
    fn line_up(&mut self, has_changed: bool) {
        self.queue.clear();
        self.queue.extend(self.sources.slots().map(u64::from));
        self.queue.retain_mut(|entry| {
            let tracked = &mut self.sources[*entry as u32];
            tracked.is_stale |= has_changed;
            if tracked.is_stale {
                tracked.urgency += tracked.source.priority;
                let rank = u32::from(tracked.finding.is_none()) << 31 | tracked.urgency.to_bits();
                *entry |= u64::from(!rank) << 32;
            }
            tracked.is_stale
        });
        self.queue.sort_unstable();
    }

    /// Gives rays to the sources in the queue while there are any. Says how many it served.
    fn serve(
        &mut self,
        rays: &mut Rays<'_, '_>,
        field: Option<&ProbeField>,
        listener: DVec3,
    ) -> usize {
        let mut served = 0;
        while served < self.queue.len() && rays.cast < self.settings.rays {
            let (slot, share) = (
                self.queue[served] as u32,
                rays.cast.saturating_add(MAX_SOURCE_RAYS),
            );
            rays.limit = share.min(self.settings.rays);
            let finding = self.examine(slot, rays, field, listener);
            let tracked = &mut self.sources[slot];
            if rays.is_spent() && rays.limit < share {
                // It was cut short by those before it, and starts again next time.
                tracked.mooring = None;
                break;
            }
            (tracked.finding, tracked.is_stale, served) = (Some(finding), false, served + 1);
        }
        // Each keeps what it had over the first that waits, so turns follow priority between updates too.
        let price = self
            .queue
            .get(served)
            .map_or(0.0, |&it| self.sources[it as u32].urgency);
        for &entry in &self.queue[..served] {
            let urgency = &mut self.sources[entry as u32].urgency;
            *urgency = clamp(*urgency - price, 0.0, price);
        }
        served
    }

    fn examine(
        &mut self,
        slot: u32,
        rays: &mut Rays<'_, '_>,
        field: Option<&ProbeField>,
        listener: DVec3,
    ) -> Finding {
        let tracked = &mut self.sources[slot];
        let (source, middle) = (
            &tracked.source,
            rays.scene
                .off_surfaces(tracked.source.position, Some(listener)),
        );
        let sight = look(rays, listener, middle, source.radius);
        let detour = match field {
            Some(field) if sight.is_middle_hidden => {
                let mut finder = Finder {
                    rays,
                    field,
                    search: &self.search,
                    points: &mut self.points,
                };
                finder.find(middle, listener, &mut tracked.mooring)
            }
            Some(_) if sight.occlusion > 0.0 => Some(Detour::default()),
            _ => None,
        };
        let (medium, boundary) = rays.scene.medium_between(listener, source.position);
        Finding {
            sight,
            detour,
            medium,
            boundary,
            power: source.directivity.power(),
        }
    }
}
