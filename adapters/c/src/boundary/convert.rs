//! Values between their C and Rust forms. `cbindgen` sees no macros, so these write only conversions.

use std::time::Duration;

use super::pointers::name_of;
use super::status::{Result, invalid};

/// From C, which may have given anything.
pub(crate) trait ToRust<T> {
    fn to_rust(&self) -> Result<T>;
}

pub(crate) trait ToC<T> {
    fn to_c(&self) -> T;
}

/// The room in which a struct can grow.
pub(crate) trait Reserved {
    const NEW: Self;

    /// `T` is the struct.
    fn check<T>(&self) -> Result;
}

/// The room of a definition. Its last word shows that a constructor made it.
pub(crate) const FRESH: [u64; 8] = [0, 0, 0, 0, 0, 0, 0, u64::from_le_bytes(*b"SinewDef")];

impl Reserved for [u64; 8] {
    const NEW: Self = FRESH;

    fn check<T>(&self) -> Result {
        if *self == FRESH {
            return Ok(());
        }
        let name = name_of::<T>();
        Err(invalid(format_args!(
            "a {name} must start from its default, with `reserved` left alone"
        )))
    }
}

impl<const N: usize> Reserved for [u32; N] {
    const NEW: Self = [0; N];

    fn check<T>(&self) -> Result {
        if *self == [0; N] {
            return Ok(());
        }
        let name = name_of::<T>();
        Err(invalid(format_args!(
            "`reserved` in a {name} must be zeros"
        )))
    }
}

macro_rules! unchanged {
    ($($type:ty),+) => {$(
        impl ToRust<Self> for $type {
            fn to_rust(&self) -> Result<Self> {
                Ok(*self)
            }
        }

        impl ToC<Self> for $type {
            fn to_c(&self) -> Self {
                *self
            }
        }
    )+};
}

unchanged!(bool, u8, i8, u32, i32, u64, usize, f32, f64);

impl<C: ToRust<T>, T: Copy, const N: usize> ToRust<[T; N]> for [C; N] {
    fn to_rust(&self) -> Result<[T; N]> {
        let mut values = [self[0].to_rust()?; N];
        for (value, raw) in values.iter_mut().zip(self).skip(1) {
            *value = raw.to_rust()?;
        }
        Ok(values)
    }
}

impl<C: ToRust<T>, T> ToRust<Vec<T>> for [C] {
    fn to_rust(&self) -> Result<Vec<T>> {
        self.iter().map(ToRust::to_rust).collect()
    }
}

impl<T: ToC<C>, C, const N: usize> ToC<[C; N]> for [T; N] {
    fn to_c(&self) -> [C; N] {
        self.each_ref().map(ToC::to_c)
    }
}

impl ToRust<Duration> for f64 {
    fn to_rust(&self) -> Result<Duration> {
        Duration::try_from_secs_f64(*self)
            .map_err(|_| invalid(format_args!("{self} is not a length of time")))
    }
}

impl ToC<f64> for Duration {
    fn to_c(&self) -> f64 {
        self.as_secs_f64()
    }
}

/// A limit, which is infinite where there is none.
impl ToRust<Option<f32>> for f32 {
    fn to_rust(&self) -> Result<Option<f32>> {
        Ok((*self != f32::INFINITY).then_some(*self))
    }
}

impl ToC<f32> for Option<f32> {
    fn to_c(&self) -> f32 {
        self.unwrap_or(f32::INFINITY)
    }
}

/// The Rust field for a C one: that of the same name, unless another is given.
macro_rules! field {
    ($value:ident, $field:ident) => { $value.$field };
    ($value:ident, $field:ident, $($path:ident).+) => { $value.$($path).+ };
}
pub(crate) use field;

/// Converts a struct to C, field by field.
macro_rules! report {
    ($c:ident: $rust:ty { $($field:ident $(= $($path:ident).+)?),+ $(,)? }) => {
        impl ToC<$c> for $rust {
            fn to_c(&self) -> $c {
                let value = self;
                $c {
                    $($field: crate::boundary::convert::field!(value, $field $(, $($path).+)?).to_c(),)+
                    reserved: Reserved::NEW,
                }
            }
        }
    };
}
pub(crate) use report;

/// Converts a struct both ways. What C does not have keeps its default.
macro_rules! mirror {
    ($c:ident: $rust:ty { $($field:ident $(= $($path:ident).+)?),+ $(,)? }) => {
        report!($c: $rust { $($field $(= $($path).+)?),+ });

        impl ToRust<$rust> for $c {
            fn to_rust(&self) -> Result<$rust> {
                self.reserved.check::<Self>()?;
                let mut value = <$rust>::default();
                $(crate::boundary::convert::field!(value, $field $(, $($path).+)?) = self.$field.to_rust()?;)+
                Ok(value)
            }
        }
    };
}
pub(crate) use mirror;

/// Checks an enum from C, which is held as `MaybeUninit` because it may be any number. With a Rust enum
/// of the same variants, it converts both ways. One that C does not have yet shows as the first.
macro_rules! choices {
    ($c:ident { $($variant:ident),+ $(,)? }) => {
        impl $c {
            pub(crate) fn check(raw: MaybeUninit<Self>) -> Result<Self> {
                let number = crate::boundary::pointers::number_of(raw);
                [$(Self::$variant),+].into_iter().find(|variant| *variant as u32 == number)
                    .ok_or_else(|| invalid(format_args!("{number} is not a {}", stringify!($c))))
            }
        }
    };
    ($c:ident: $rust:ty { $first:ident, $($variant:ident),+ $(,)? }) => {
        choices!($c { $first, $($variant),+ });

        impl ToRust<$rust> for MaybeUninit<$c> {
            fn to_rust(&self) -> Result<$rust> {
                Ok(match $c::check(*self)? {
                    $c::$first => <$rust>::$first,
                    $($c::$variant => <$rust>::$variant,)+
                })
            }
        }

        impl ToC<MaybeUninit<$c>> for $rust {
            fn to_c(&self) -> MaybeUninit<$c> {
                $(if matches!(self, Self::$variant) {
                    return MaybeUninit::new($c::$variant);
                })+
                MaybeUninit::new($c::$first)
            }
        }
    };
}
pub(crate) use choices;

/// C has the generation in the upper half, and one more than the index in the lower, so that zero is no id.
pub(crate) fn id_to_c(bits: u64) -> u64 {
    bits.wrapping_add(1 << 32).rotate_left(32)
}

pub(crate) fn id_to_rust(bits: u64) -> u64 {
    bits.rotate_left(32).wrapping_sub(1 << 32)
}

/// Converts ids: to C by `to_c`, and to Rust by `id`.
macro_rules! ids {
    ($($c:ident: $rust:ty),+ $(,)?) => {$(
        impl $c {
            pub(crate) fn id(self) -> $rust {
                <$rust>::from_bits(crate::boundary::convert::id_to_rust(self.bits))
            }
        }

        impl ToC<$c> for $rust {
            fn to_c(&self) -> $c {
                $c { bits: crate::boundary::convert::id_to_c(self.to_bits()) }
            }
        }

        impl ToC<$c> for Option<$rust> {
            fn to_c(&self) -> $c {
                self.as_ref().map_or($c { bits: 0 }, ToC::to_c)
            }
        }
    )+};
}
pub(crate) use ids;
