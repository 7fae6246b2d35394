//! Debug drawing, as coloured lines in the world.

use alloc::vec::Vec;

use crate::{Aabb, DVec3, Pose};

/// An sRGB colour: red, green and blue.
pub type Color = [u8; 3];

/// One line of a debug drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// One end.
    pub from: DVec3,
    /// The other end.
    pub to: DVec3,
    /// Its colour.
    pub color: Color,
}

/// Takes the lines of a debug drawing. Implement it for your renderer, or use a `Vec<Line>`.
pub trait Lines {
    /// Draws one line.
    fn line(&mut self, from: DVec3, to: DVec3, color: Color);

    /// Draws the twelve edges of a box that is given in the frame of `pose`.
    fn aabb(&mut self, pose: &Pose, bounds: &Aabb, color: Color) {
        let corners = bounds.corners().map(|corner| pose.to_world(corner));
        for (index, &corner) in corners.iter().enumerate() {
            for axis in [1, 2, 4] {
                if index & axis == 0 {
                    self.line(corner, corners[index | axis], color);
                }
            }
        }
    }
}

impl Lines for Vec<Line> {
    fn line(&mut self, from: DVec3, to: DVec3, color: Color) {
        self.push(Line { from, to, color });
    }
}

/// Something that can draw itself as lines.
pub trait Draw {
    /// Draws it with its own frame placed at `pose`.
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines);

    /// Draws it where it is.
    fn draw(&self, lines: &mut dyn Lines) {
        self.draw_at(&Pose::IDENTITY, lines);
    }
}
