//! A character's shape as plain data, standing and crouched.

use serde::{Deserialize, Serialize};
use sinew_collide::Primitive;
use sinew_math::{Vec3, max, min};

use super::{Ball, CharacterShape};
use crate::Error;
use crate::limits::{MAX_CHARACTER_SIZE, MAX_CHARACTER_SPHERES, check_length, check_range};
use crate::world::require;

const LEAST_RADIUS: f32 = 0.01;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Figure {
    balls: [Ball; MAX_CHARACTER_SPHERES],
    count: u8,
    /// Whether its two balls are the ends of a capsule.
    capsule: bool,
    crouch_depth: f32,
}

impl Figure {
    pub fn new(shape: &CharacterShape, crouch_depth: f32) -> Result<Self, Error> {
        let ends;
        let given = match *shape {
            CharacterShape::Capsule { radius, height } => {
                check_radius(radius)?;
                check_range(
                    "a character's height",
                    height,
                    2.0 * radius,
                    MAX_CHARACTER_SIZE,
                )?;
                ends = [radius, height - radius].map(|y| Ball::new(Vec3::Y * y, radius));
                &ends[..]
            }
            CharacterShape::Spheres(ref balls) => &balls[..],
        };
        check_count(given.len())?;
        let mut balls = [Ball::default(); MAX_CHARACTER_SPHERES];
        balls[..given.len()].copy_from_slice(given);
        let figure = Self {
            balls,
            count: given.len() as u8,
            capsule: matches!(shape, CharacterShape::Capsule { .. }),
            crouch_depth,
        };
        figure.validate().map(|()| figure)
    }

    pub fn validate(&self) -> Result<(), Error> {
        check_count(self.count.into())?;
        require(!self.capsule || self.count == 2, "a capsule has two ends")?;
        check_range("crouch_depth", self.crouch_depth, 0.0, MAX_CHARACTER_SIZE)?;
        self.balls().iter().try_for_each(|ball| {
            check_radius(ball.radius)?;
            check_length(
                "the offset of a character's sphere",
                ball.center,
                MAX_CHARACTER_SIZE,
            )
        })
    }

    fn balls(&self) -> &[Ball] {
        &self.balls[..usize::from(self.count)]
    }

    /// The ball that reaches the lowest.
    pub fn foot(&self) -> Ball {
        let sole = |ball: &Ball| ball.center.y - ball.radius;
        self.balls().iter().fold(self.balls[0], |foot, ball| {
            if sole(ball) < sole(&foot) {
                *ball
            } else {
                foot
            }
        })
    }

    /// From the foot's centre up to the highest one.
    fn span(&self) -> f32 {
        let foot = self.foot().center.y;
        self.balls()
            .iter()
            .fold(0.0, |span, ball| max(ball.center.y - foot, span))
    }

    /// How far its top comes down when it crouches.
    pub fn drop(&self) -> f32 {
        min(self.crouch_depth, self.span())
    }

    /// How far a ball's centre is from the axis that it turns about, at most.
    pub fn sweep(&self) -> f32 {
        self.balls().iter().fold(0.0, |most, ball| {
            max(ball.center.with_y(0.0).length(), most)
        })
    }

    /// How many colliders it is. They are its body's first.
    pub fn part_count(&self) -> u32 {
        if self.capsule { 1 } else { self.count.into() }
    }

    /// Each collider's shape, grown by `skin`, and its offset.
    pub fn parts(&self, crouched: bool, skin: f32) -> impl Iterator<Item = (Primitive, Vec3)> {
        let (foot, drop) = (
            self.foot().center.y,
            if crouched { self.drop() } else { 0.0 },
        );
        let share = if drop > 0.0 { drop / self.span() } else { 0.0 };
        let lowered = move |center: Vec3| center - Vec3::Y * (max(center.y - foot, 0.0) * share);
        self.balls[..self.part_count() as usize]
            .iter()
            .map(move |ball| {
                let (center, radius) = (lowered(ball.center), ball.radius + skin);
                if self.capsule {
                    let half_height = max(0.5 * (lowered(self.balls[1].center).y - center.y), 0.0);
                    (
                        Primitive::Capsule {
                            radius,
                            half_height,
                        },
                        center + Vec3::Y * half_height,
                    )
                } else {
                    (Primitive::Sphere { radius }, center)
                }
            })
    }
}

fn check_radius(radius: f32) -> Result<(), Error> {
    check_range(
        "a character's radius",
        radius,
        LEAST_RADIUS,
        MAX_CHARACTER_SIZE,
    )
}

fn check_count(count: usize) -> Result<(), Error> {
    check_range(
        "the number of a character's spheres",
        count as f64,
        1,
        MAX_CHARACTER_SPHERES as f64,
    )
}
