//! The saved form. Every number is little-endian, and a word is four bytes.
//!
//! ```text
//!  0  "SINEWBVH"
//!  8  version: 1
//! 12  floats in a primitive: 6 for boxes, 9 for triangles
//! 16  node format: 0 for floats, 1 for quantized
//! 20  number of primitives
//! 24  number of nodes
//! 28  link to the root
//! 32  bounds: least X, Y and Z, then greatest
//! 56  eight zero bytes
//! 64  the nodes (see `nodes`), then the primitives (see `packs`)
//! ```

use alloc::vec;
use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};
use sinew_math::Aabb;

use super::NodeFormat;
use crate::packs::{Packs, read_word, write_word};
use crate::primitive::Exact;
use crate::query::Link;
use crate::{LoadError, MAX_PRIMITIVES, Primitive};

const MAGIC: &[u8; 8] = b"SINEWBVH";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub format: NodeFormat,
    pub primitives: usize,
    pub nodes: usize,
    pub root: Link,
    pub bounds: Aabb,
}

impl Header {
    pub const SIZE: usize = 64;

    #[inline(always)]
    pub fn packs_start(&self) -> usize {
        Self::SIZE + self.nodes * self.format.size()
    }

    pub fn write<P: Primitive>(&self, bytes: &mut [u8]) {
        bytes[..MAGIC.len()].copy_from_slice(MAGIC);
        let counts = [
            VERSION,
            P::ROWS as u32,
            u32::from(self.format == NodeFormat::Quantized),
            self.primitives as u32,
            self.nodes as u32,
            self.root.0,
        ];
        let bounds = (0..6).map(|row| self.bounds.row(row).to_bits());
        for (word, at) in counts.into_iter().chain(bounds).zip((8..).step_by(4)) {
            write_word(bytes, at, word);
        }
    }

    /// Reads it, and checks that `bytes` are exactly as long as it says.
    pub fn read<P: Primitive>(bytes: &[u8]) -> Result<Self, LoadError> {
        let found = bytes.len() as u64;
        if !bytes.starts_with(MAGIC) {
            return Err(LoadError::NotATree);
        }
        if bytes.len() < Self::SIZE {
            let expected = Self::SIZE as u64;
            return Err(LoadError::Length { found, expected });
        }
        let word = |at| read_word(bytes, at);
        if word(8) != VERSION {
            return Err(LoadError::Version(word(8)));
        }
        if word(12) != P::ROWS as u32 {
            return Err(LoadError::Primitive);
        }
        let header = Self {
            format: match word(16) {
                0 => NodeFormat::Float,
                1 => NodeFormat::Quantized,
                _ => return Err(LoadError::Header),
            },
            primitives: word(20) as usize,
            nodes: word(24) as usize,
            root: Link(word(28)),
            bounds: Aabb::from_rows(|row| f32::from_bits(word(32 + 4 * row))),
        };
        // The validator checks the bounds of any tree that has a root.
        let is_rootless = header.root == Link::EMPTY;
        if header.primitives > MAX_PRIMITIVES
            || header.nodes > header.primitives
            || (is_rootless && header.bounds != Aabb::EMPTY)
            || word(56) | word(60) != 0
        {
            return Err(LoadError::Header);
        }
        let expected = (Self::SIZE + Packs::<P>::size(header.primitives)) as u64
            + header.nodes as u64 * header.format.size() as u64;
        (found == expected)
            .then_some(header)
            .ok_or(LoadError::Length { found, expected })
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// Bytes that start on a cache line. A built [`WideTree`](super::WideTree) lives in them.
///
/// To give a loaded tree the same type, copy its bytes in with `AlignedBytes::from`.
#[derive(Clone, Debug)]
pub struct AlignedBytes {
    lines: Vec<CacheLine>,
    length: usize,
}

impl AlignedBytes {
    pub(super) fn zeroed(length: usize) -> Self {
        Self {
            lines: vec![CacheLine::zeroed(); length.div_ceil(size_of::<CacheLine>())],
            length,
        }
    }

    pub(super) fn as_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.length]
    }
}

impl From<&[u8]> for AlignedBytes {
    fn from(bytes: &[u8]) -> Self {
        let mut copy = Self::zeroed(bytes.len());
        copy.as_mut().copy_from_slice(bytes);
        copy
    }
}

impl AsRef<[u8]> for AlignedBytes {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.lines)[..self.length]
    }
}
