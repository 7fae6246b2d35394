//! The hash by which two simulations are compared.

/// A fast 64-bit hash that is the same on every target. It finds accidents, not forgeries.
///
/// Floats are hashed by their bits. There is no way to write a `usize`, whose width varies.
#[derive(Clone, Copy, Debug)]
pub struct StateHasher {
    state: u64,
}

impl StateHasher {
    /// A hasher that has seen nothing.
    pub const fn new() -> Self {
        // The fraction of pi.
        Self {
            state: 0x243f_6a88_85a3_08d3,
        }
    }

    /// Adds a whole number.
    #[inline]
    pub fn write(&mut self, value: impl Into<u64>) {
        // Each step can be undone, so a change to one value always changes the hash.
        let mixed = (self.state ^ value.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.state = (mixed ^ (mixed >> 29))
            .wrapping_mul(0xbf58_476d_1ce4_e5b9)
            .rotate_left(32);
    }

    /// Adds floats. Their number is not added, so write it first where it can vary.
    #[inline]
    pub fn write_f32s(&mut self, values: &[f32]) {
        let (pairs, rest) = values.as_chunks();
        for [low, high] in pairs {
            self.write(u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32);
        }
        for value in rest {
            self.write(value.to_bits());
        }
    }

    /// Adds doubles, as [`write_f32s`](Self::write_f32s) adds floats.
    #[inline]
    pub fn write_f64s(&mut self, values: &[f64]) {
        for value in values {
            self.write(value.to_bits());
        }
    }

    /// Adds bytes, and their number.
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.write(bytes.len() as u64);
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            self.write(u64::from_le_bytes(word));
        }
        for &byte in rest {
            self.write(byte);
        }
    }

    /// Adds all of a value, as `postcard` would write it. It is slower than adding the fields, and
    /// cannot leave one out. The value must hold no `usize` above `u32::MAX`, and no hash map.
    pub fn write_serialized(&mut self, value: &impl serde::Serialize) {
        let finished = postcard::serialize_with_flavor(value, Sink(self));
        self.write(finished.is_ok());
    }

    /// The hash of all that was written.
    #[inline]
    pub fn finish(&self) -> u64 {
        let mixed = self.state.wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }
}

struct Sink<'a>(&'a mut StateHasher);

impl postcard::ser_flavors::Flavor for Sink<'_> {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.write(byte);
        Ok(())
    }

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        for piece in bytes.chunks(7) {
            self.0.write(
                piece
                    .iter()
                    .fold(1, |word, &byte| word << 8 | u64::from(byte)),
            );
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

impl Default for StateHasher {
    fn default() -> Self {
        Self::new()
    }
}
