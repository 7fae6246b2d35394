//! Macros with which Sinew's crates declare their ids and their setters.

/// Declares a public id, round the handle of an arena of `$value`.
#[doc(hidden)]
#[macro_export]
macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $value:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub(crate) $crate::Handle<$value>);

        $crate::id_methods!($name);
    };
}

/// Gives an id, which is a handle in a tuple struct, the methods that all ids have.
#[doc(hidden)]
#[macro_export]
macro_rules! id_methods {
    ($name:ident) => {
        impl $name {
            /// A small number that no other live id of this kind has, for indexing the host's arrays.
            pub const fn index(self) -> u32 {
                self.0.index()
            }

            /// It as one number, for a script or another language.
            pub const fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// Undoes [`to_bits`](Self::to_bits). Any other number gives an id that is stale, or another's.
            pub const fn from_bits(bits: u64) -> Self {
                Self($crate::Handle::from_bits(bits))
            }
        }
    };
}

/// Writes a `with_` method for each `method => field: type`, inside an `impl` or for the struct named.
///
/// The argument is converted to the field's type. After `as number`, it is converted to a unit,
/// whose number the field keeps. After `as item`, it is added to a list.
#[doc(hidden)]
#[macro_export]
macro_rules! setters {
    ($name:ident { $($fields:tt)+ }) => {
        impl $name {
            $crate::setters! { $($fields)+ }
        }
    };
    ($($method:ident => $field:ident: $kind:ty $(as $how:ident)?),+ $(,)?) => {
        $($crate::setters! { @$($how)? $method($field: $kind) })+
    };
    (@$method:ident($field:ident: $kind:ty)) => {
        $crate::setters! { @"Sets" $method($field: $kind) |it| it.$field = $field.into() }
    };
    (@number $method:ident($field:ident: $kind:ty)) => {
        $crate::setters! { @"Sets" $method($field: $kind) |it| it.$field = $field.into().0 }
    };
    (@item $method:ident($field:ident: $kind:ty)) => {
        $crate::setters! { @"Adds to" $method($field: $kind) |it| it.$field.push($field) }
    };
    (@$verb:literal $method:ident($field:ident: $kind:ty) |$it:ident| $change:expr) => {
        #[doc = concat!($verb, " `", stringify!($field), "`.")]
        #[inline]
        #[must_use]
        pub fn $method(self, $field: $kind) -> Self {
            let mut $it = self;
            $change;
            $it
        }
    };
}
