//! Upright shapes that block the ground in them, or give it a kind of area.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::glam::DVec2;
use sinew_math::{Aabb, DVec3, Pose, Vec3, max, min};

use crate::error::{check_area, check_count, check_position, check_range};
use crate::plan::{flat, hull, nearest_on_segment, raise, sides, turn};
use crate::{Error, MAX_CORNERS};

/// An upright shape. It is an obstacle, unless it is given an [area](Self::with_area).
///
/// An obstacle is kept clear of by the agent's radius, and is not stood on. An area is given to all
/// ground inside the shape. Where such shapes overlap, the highest kind counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volume {
    /// As (x, z). One point or two will do, with a radius.
    outline: Vec<DVec2>,
    /// How far it reaches beyond its outline.
    radius: f32,
    pub(super) bottom: f64,
    pub(super) top: f64,
    pub(super) area: Option<u8>,
}

impl Volume {
    /// A cylinder that stands on a point.
    pub fn cylinder(base: impl Into<DVec3>, radius: f32, height: f32) -> Self {
        let base = base.into();
        Self {
            radius,
            ..Self::prism([flat(base)], base.y, base.y + f64::from(height))
        }
    }

    /// All that is within the outline of a box, as seen from above, from its lowest point to its highest.
    pub fn cuboid(pose: Pose, half_extents: impl Into<Vec3>) -> Self {
        let corners = Aabb::from_center(Vec3::ZERO, half_extents).corners();
        let corners = corners.map(|corner| pose.to_world(corner));
        let [bottom, top] =
            [min, max].map(|pick| corners.iter().map(|it| it.y).fold(corners[0].y, pick));
        Self::prism(hull(&mut corners.map(flat)), bottom, top)
    }

    /// All that is within an outline of (x, z) points, between two heights. It may be concave.
    pub fn prism(
        outline: impl IntoIterator<Item = impl Into<DVec2>>,
        bottom: f64,
        top: f64,
    ) -> Self {
        let outline = outline.into_iter().take(MAX_CORNERS + 1);
        Self {
            outline: outline.map(Into::into).collect(),
            bottom,
            top,
            ..Self::default()
        }
    }

    /// Makes it a kind of area, and no obstacle.
    #[must_use]
    pub fn with_area(mut self, area: u8) -> Self {
        self.area = Some(area);
        self
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_count(self.outline.len(), MAX_CORNERS, "corners in an outline")?;
        let corners = self.outline.len() as f32;
        check_range("an outline's number of corners", corners, 1.0, 255.0)?;
        check_range("a volume's radius", self.radius, 0.0, 1e6)?;
        for &corner in &self.outline {
            check_position(raise(corner, self.bottom))?;
        }
        let height = (self.top - self.bottom) as f32;
        check_range("a volume's height", height, 0.0, 1e7)?;
        self.area.map_or(Ok(()), check_area)
    }

    /// Its least and its greatest corner, as seen from above, with a margin.
    pub(super) fn bounds(&self, margin: f64) -> [DVec2; 2] {
        let (corners, margin) = (
            || self.outline.iter().copied(),
            margin + f64::from(self.radius),
        );
        let low = corners().fold(DVec2::INFINITY, DVec2::min) - margin;
        [
            low,
            corners().fold(DVec2::NEG_INFINITY, DVec2::max) + margin,
        ]
    }

    /// Whether a point is within it or the margin, as seen from above.
    pub(super) fn holds(&self, point: DVec2, margin: f64) -> bool {
        let reach = margin + f64::from(self.radius);
        let mut is_inside = false;
        for (a, b) in sides(&self.outline) {
            if nearest_on_segment(a, b, point).distance_squared(point) <= reach * reach {
                return true;
            }
            is_inside ^=
                (a.y > point.y) != (b.y > point.y) && (turn(a, b, point) > 0.0) == (b.y > a.y);
        }
        is_inside
    }
}
