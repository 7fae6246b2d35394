//! Which rows a joint has. Joints share a batch only when they have the same.

/// Axes 0 to 2 are linear, and 3 to 5 angular.
pub(crate) const TWIST: usize = 3;
pub(crate) const DISTANCE: usize = 6;
/// How far the swing is outside its cone. It can only be limited.
pub(crate) const CONE: usize = 7;

/// Each field has a bit for each axis.
///
/// The rows come in this order: one for each locked axis, one for each driven one, and one for each
/// *open* axis, which has any of three *terms*: a spring, a motor and a limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub locked: u8,
    pub driven: u8,
    pub sprung: u8,
    pub motored: u8,
    pub limited: u8,
}

impl Layout {
    pub const LINEAR: u8 = 0b111;
    pub const ANGULAR: u8 = 0b111 << TWIST;
    pub const SWING: u8 = 0b110 << TWIST;
    pub const BALL: Self = Self {
        locked: Self::LINEAR,
        driven: 0,
        sprung: 0,
        motored: 0,
        limited: 0,
    };

    #[inline(always)]
    pub fn open(self) -> u8 {
        self.sprung | self.motored | self.limited
    }

    /// The number of locked, driven and open rows.
    #[inline(always)]
    pub fn rows(self) -> [usize; 3] {
        [count(self.locked), count(self.driven), count(self.open())]
    }

    #[inline(always)]
    pub fn terms(self) -> usize {
        count(self.sprung) + count(self.motored) + count(self.limited)
    }

    #[inline(always)]
    pub fn from_key(key: u64) -> Self {
        let [locked, driven, sprung, motored, limited, ..] = key.to_le_bytes();
        Self {
            locked,
            driven,
            sprung,
            motored,
            limited,
        }
    }

    /// Forty bits that tell layouts apart.
    #[inline]
    pub fn key(self) -> u64 {
        u64::from_le_bytes([
            self.locked,
            self.driven,
            self.sprung,
            self.motored,
            self.limited,
            0,
            0,
            0,
        ])
    }
}

#[inline(always)]
fn count(bits: u8) -> usize {
    bits.count_ones() as usize
}

/// The axes whose bits are set, in rising order.
#[inline(always)]
pub(crate) fn axes(bits: u8) -> Axes {
    Axes(bits)
}

pub(crate) struct Axes(u8);

impl Iterator for Axes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let axis = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(axis)
    }
}
