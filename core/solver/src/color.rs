//! Graph colours: no body moves under two contacts, or two joints, of one colour.

const MOVING_OVERFLOW: u8 = 47;
const ANCHORED_OVERFLOW: u8 = 63;

/// A set of contacts, or of joints, that can be solved at the same time. Colours are solved in rising order.
///
/// 47 colours are for contacts between two dynamic bodies. 15 are for *anchored* contacts, whose
/// first body is static or kinematic; they come last, so that a pile cannot push a body through
/// the floor. Each kind has an overflow colour, whose contacts are solved one at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Color(u8);

impl Color {
    pub(crate) const COUNT: usize = 64;

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=ANCHORED_OVERFLOW).map(Self)
    }

    /// The colour with this [`index`](Self::index), if there is one.
    pub fn from_index(index: u8) -> Option<Self> {
        (index <= ANCHORED_OVERFLOW).then_some(Self(index))
    }

    /// The colour's place in the order of solving.
    #[inline]
    pub const fn index(self) -> u8 {
        self.0
    }

    /// Whether its contacts leave their first body unmoved.
    #[inline]
    pub const fn is_anchored(self) -> bool {
        self.0 > MOVING_OVERFLOW
    }

    /// Whether its contacts may share bodies, so that their order matters.
    #[inline]
    pub const fn is_overflow(self) -> bool {
        self.0 == MOVING_OVERFLOW || self.0 == ANCHORED_OVERFLOW
    }
}

/// The colours of one dynamic body's contacts. It never holds an overflow colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColorSet(u64);

impl ColorSet {
    /// The set of a body that touches nothing.
    pub const EMPTY: Self = Self(0);

    /// The first colour that is free for a contact between this body and another dynamic one.
    #[inline]
    pub fn free_with(self, other: Self) -> Color {
        Color((self.0 | other.0).trailing_ones() as u8)
    }

    /// The first colour that is free for a contact with a static or kinematic body.
    #[inline]
    pub fn free_anchored(self) -> Color {
        let first = MOVING_OVERFLOW + 1;
        Color(first + (self.0 >> first).trailing_ones() as u8)
    }

    /// Adds a colour. It gives `false` if the body already had it.
    #[inline]
    pub fn insert(&mut self, color: Color) -> bool {
        let bit = u64::from(!color.is_overflow()) << color.0;
        let fresh = self.0 & bit == 0;
        self.0 |= bit;
        fresh
    }

    /// Takes a colour out.
    #[inline]
    pub fn remove(&mut self, color: Color) {
        self.0 &= !(1 << color.0);
    }
}
