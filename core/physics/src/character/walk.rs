//! Going over the ground: what can be stood on, slopes, steps, and drops.

use sinew_math::{DVec3, Vec3, clamp, max};

use super::mover::{LEAST_MOTION, Mover, NEAR, ROUNDS, Touch, Touches};
use super::planes::{NUDGE, Planes, SAME};

/// The most strides in one step.
const MAX_STRIDES: f32 = 16.0;
/// The least cosine between up and the normal of an edge that is stood on.
const LEAST_LEAN: f32 = 0.01;
/// Metres in from an edge at which its top is first looked for.
const INSIDE_EDGE: f32 = 0.005;
/// Metres below an edge within which its top must be.
const BELOW_EDGE: f32 = 0.02;

/// What holds a character up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub touch: Touch,
    /// The normal of the plane that it walks along.
    pub floor: Vec3,
    /// The normal of the surface, which at an edge is that of its top.
    pub surface: Vec3,
    /// A point of that surface.
    top: DVec3,
}

/// Where a stride starts from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stance {
    pub floor: Vec3,
    pub foothold: DVec3,
}

impl Footing {
    pub fn stance(&self) -> Stance {
        Stance {
            floor: self.floor,
            foothold: self.touch.position,
        }
    }
}

impl Mover<'_> {
    fn height(&self, of: DVec3, above: DVec3) -> f32 {
        (of - above).as_vec3().dot(self.up)
    }

    /// Whether it can stand at `position`, where it has just met `touch` and the rest of `planes`.
    pub fn footing(
        &self,
        position: DVec3,
        touch: &Touch,
        planes: &Planes,
        climbing: bool,
    ) -> Option<Footing> {
        let on = |normal| Footing {
            touch: *touch,
            floor: normal,
            surface: normal,
            top: touch.position,
        };
        if self.is_walkable(touch.normal) {
            return Some(on(touch.normal));
        }
        self.edge(position, touch, climbing).or_else(|| {
            // Slopes that are each too steep may hold it between them.
            let support = (planes.clip(-self.up) + self.up).try_normalize()?;
            (planes.0.len() > 1 && self.is_walkable(support)).then(|| on(support))
        })
    }

    /// A round foot meets the edge of a step steeply, and stands on it if its top can be stood on.
    fn edge(&self, position: DVec3, touch: &Touch, climbing: bool) -> Option<Footing> {
        let (up, step) = (self.up, self.movement.step_height);
        let center = position + self.foot.center.as_dvec3();
        let height = self.height(touch.position, center) + self.foot.radius;
        let clearance = step + self.movement.skin - height;
        if touch.normal.dot(up) < LEAST_LEAN || clearance < 0.0 {
            return None;
        }
        let ray = |slot: u32, from: DVec3, length: f32| {
            let collider = &self.state.colliders[slot];
            collider
                .view(&self.state.shared)
                .cast_ray(&collider.pose, from, -up, length)
        };
        let inward = -self.flat(touch.normal).try_normalize()?;
        // The second finds the top of a rounded edge.
        let footing = [INSIDE_EDGE, 0.5 * self.foot.radius]
            .into_iter()
            .find_map(|depth| {
                let from = touch.position + (inward * depth + up * (clearance + NEAR)).as_dvec3();
                let hit = ray(touch.slot, from, clearance + BELOW_EDGE)?;
                self.is_walkable(hit.normal).then(|| Footing {
                    touch: Touch {
                        triangle: hit.triangle,
                        ..*touch
                    },
                    floor: up,
                    surface: hit.normal,
                    top: from - (up * hit.distance).as_dvec3(),
                })
            })?;
        // With no stair below, it is the edge of a drop, and the foot slips off.
        let depth = self.foot.radius - height + step + self.movement.snap_distance;
        (climbing
            || self
                .near
                .iter()
                .any(|&slot| ray(slot, center, depth).is_some()))
        .then_some(footing)
    }

    /// Goes down by at most `distance` to where it can stand. If there is no such place, it stays.
    fn descend(&self, position: &mut DVec3, distance: f32, climbing: bool) -> Option<Footing> {
        let mut lower = *position;
        let (footing, _) = self.slide(
            &mut lower,
            self.up * -(distance + NEAR),
            |at, touch, planes| self.footing(at, touch, planes, climbing),
        )?;
        *position = lower;
        Some(footing)
    }

    /// Goes by `across` as seen from above, up and down with the floor, and along walls.
    fn follow_floor(&self, position: &mut DVec3, mut across: Vec3, mut floor: Vec3) -> Touches {
        let (up, mut walls, mut touches, mut lift) =
            (self.up, Planes::default(), Touches::new(), 0.0);
        for round in 0..ROUNDS {
            // Each wall, as the line in which it meets the floor.
            let mut lines = Planes::default();
            for wall in &walls.0 {
                let line = wall.normal - floor * (wall.normal.dot(up) / floor.dot(up));
                if line.length() > 1e-3 {
                    lines.add(line.normalize(), wall.least);
                }
            }
            let allowed = lines.clip(across);
            if allowed == Vec3::ZERO || round > 0 && allowed.length() < LEAST_MOTION {
                break;
            }
            let way = allowed + up * (lift - allowed.dot(floor) / floor.dot(up));
            let Some(touch) = self.advance(position, way) else {
                break;
            };
            across *= 1.0 - touch.share;
            let left = way.length() * (1.0 - touch.share);
            if self.is_walkable(touch.normal) {
                lift = if touch.normal.dot(floor) > SAME {
                    lift + NUDGE * left
                } else {
                    0.0
                };
                floor = touch.normal;
            } else {
                walls.block(touch.normal, left);
                let _ = touches.push(touch);
            }
        }
        touches
    }

    /// Tries `across` again from a step higher. Gives where that ends, if it is further than `plain`.
    fn step_up(
        &self,
        start: DVec3,
        plain: DVec3,
        across: Vec3,
        stance: Stance,
    ) -> Option<(DVec3, Footing, Touches)> {
        let (step, length) = (self.movement.step_height, across.length());
        let gains = |end: DVec3| {
            (end - plain).as_vec3().dot(across) > length * (0.01 * length + LEAST_MOTION)
        };
        if step == 0.0 || !gains(start + across.as_dvec3()) {
            return None;
        }
        let mut end = start;
        self.advance(&mut end, self.up * step);
        let touches = self.follow_floor(&mut end, across, self.up);
        if !gains(end) {
            return None;
        }
        let drop = max(self.height(end, start), 0.0) + self.movement.snap_distance;
        let footing = self.descend(&mut end, drop, true)?;
        (gains(end) && self.height(footing.top, stance.foothold) <= step + 0.5 * NEAR)
            .then_some((end, footing, touches))
    }

    /// Walks by `across`, and gives what it then stands on. What stood in its way joins `walls`.
    pub fn walk(
        &self,
        position: &mut DVec3,
        across: Vec3,
        mut stance: Stance,
        walls: &mut Touches,
    ) -> Option<Footing> {
        // A short stride meets one stair at a time.
        let strides = clamp(
            libm::ceilf(2.0 * across.length() / self.foot.radius),
            1.0,
            MAX_STRIDES,
        );
        let (across, mut footing) = (across / strides, None);
        for _ in 0..strides as u32 {
            let start = *position;
            let mut touches = self.follow_floor(position, across, stance.floor);
            let stepped = if touches.is_empty() {
                None
            } else {
                self.step_up(start, *position, across, stance)
            };
            footing = if let Some((end, footing, higher)) = stepped {
                (*position, touches) = (end, higher);
                Some(footing)
            } else {
                let rise = max(self.height(*position, start), 0.0);
                self.descend(position, rise + self.movement.snap_distance, false)
            };
            stance = footing.map_or(
                Stance {
                    floor: self.up,
                    ..stance
                },
                |footing| footing.stance(),
            );
            for touch in touches {
                if !walls
                    .iter()
                    .any(|old| old.slot == touch.slot && old.normal.dot(touch.normal) > SAME)
                {
                    let _ = walls.push(touch);
                }
            }
        }
        footing
    }
}
