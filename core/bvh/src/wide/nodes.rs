//! The two forms of a wide node. Both end in eight links.
//!
//! ```text
//! float, 224 bytes:      6 rows of 8 floats | 8 links
//! quantized, 104 bytes:  origin XYZ | step XYZ | 6 rows of 8 bytes | 8 links
//! ```
//!
//! A quantized plane lies at `origin + byte * step`, each operation rounded to `f32`.

use sinew_math::simd::fearless_simd::i32x8;
use sinew_math::simd::{Simd, f32x8, prelude::*};
use sinew_math::{Aabb, Vec3};

use super::collapse::Children;
use crate::packs::{read_row, read_word, write_word};
use crate::primitive::Exact;
use crate::query::{Link, Node, Rows, WIDTH};

/// A link to a node counts these many bytes from the first node, so that following it takes no
/// multiplication.
pub const LINK_UNIT: usize = 8;

/// How a [`WideTree`](super::WideTree) stores the boxes of a node's children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeFormat {
    /// As floats, in 224 bytes a node. The faster to query.
    #[default]
    Float,
    /// As bytes on a grid over the node, rounded outward, in 104 bytes a node.
    Quantized,
}

impl NodeFormat {
    #[inline(always)]
    pub(super) fn size(self) -> usize {
        match self {
            Self::Float => size_of::<Float>(),
            Self::Quantized => size_of::<Quantized>(),
        }
    }

    pub(super) fn write(self, children: &Children, bytes: &mut [u8]) {
        let (boxes, links) = bytes.split_at_mut(self.size() - 4 * WIDTH);
        for (lane, link) in children.links.iter().enumerate() {
            let scale = if link.is_leaf() {
                1
            } else {
                self.size() / LINK_UNIT
            };
            write_word(links, 4 * lane, link.0 * scale as u32);
        }
        match self {
            Self::Float => write_floats(&children.bounds, boxes),
            Self::Quantized => write_quantized(&children.bounds, boxes),
        }
    }
}

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Float([u8; 224]);

fn write_floats(children: &[Aabb; WIDTH], bytes: &mut [u8]) {
    for (lane, bounds) in children.iter().enumerate() {
        for row in 0..6 {
            write_word(bytes, (row * WIDTH + lane) * 4, bounds.row(row).to_bits());
        }
    }
}

impl Rows for &Float {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        read_row(simd, &self.0, row * WIDTH * 4)
    }
}

impl Node for &Float {
    #[inline(always)]
    fn link(self, lane: usize) -> Link {
        Link(read_word(&self.0, 192 + 4 * lane))
    }
}

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Quantized([u8; 104]);

fn write_quantized(children: &[Aabb; WIDTH], bytes: &mut [u8]) {
    let whole = children.iter().fold(Aabb::EMPTY, |a, b| a.union(b));
    let (origins, ends): (Vec3, Vec3) = (whole.min, whole.max);
    for axis in 0..3 {
        let origin = origins[axis];
        // Subtraction rounds, so the last plane is checked as it will be decoded.
        let mut step = sinew_math::max((ends[axis] - origin) / 255.0, f32::MIN_POSITIVE);
        while origin + 255.0 * step < ends[axis] {
            step *= 1.001;
        }
        write_word(bytes, 4 * axis, origin.to_bits());
        write_word(bytes, 12 + 4 * axis, step.to_bits());

        let decode = |byte: u8| origin + f32::from(byte) * step;
        for (lane, child) in children.iter().enumerate() {
            // These casts saturate, and turn an unused lane's box inside out.
            let mut low = ((child.min[axis] - origin) / step) as u8;
            let mut high = ((child.max[axis] - origin) / step) as u8;
            while low > 0 && decode(low) > child.min[axis] {
                low -= 1;
            }
            while high < u8::MAX && decode(high) < child.max[axis] {
                high += 1;
            }
            bytes[24 + axis * WIDTH + lane] = low;
            bytes[24 + (axis + 3) * WIDTH + lane] = high;
        }
    }
}

impl Rows for &Quantized {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        let axis = if row < 3 { row } else { row - 3 };
        let origin = f32::from_bits(read_word(&self.0, 4 * axis));
        let step = f32::from_bits(read_word(&self.0, 12 + 4 * axis));
        let bytes = &self.0[24 + row * WIDTH..][..WIDTH];
        let mut steps = [0; WIDTH];
        for lane in 0..WIDTH {
            steps[lane] = i32::from(bytes[lane]);
        }
        let steps: f32x8<S> = i32x8::load_array(simd, steps).to_float();
        steps * step + origin
    }
}

impl Node for &Quantized {
    #[inline(always)]
    fn link(self, lane: usize) -> Link {
        Link(read_word(&self.0, 72 + 4 * lane))
    }
}
