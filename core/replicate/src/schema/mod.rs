//! What can be replicated, and how it is turned into whole numbers.
//!
//! A value is first *numbers*, which are `f64` in its own units, and then *words*, which are those in
//! whole steps. Only words are kept, compared and sent, so nothing that comes from a peer can be a NaN.

mod field;
mod layout;
mod registry;
mod state;
mod value;

pub use field::Field;
pub(crate) use layout::{FieldLayout, Form, Layout, View};
pub use registry::Registry;
pub(crate) use registry::{Kind, Use};
pub(crate) use state::{Numbers, Record, load};
pub use state::{Payload, StateReader, StateWriter};
pub use value::Value;

/// A type that can be sent: a component, an input, an action, an effect or a message.
///
/// ```
/// use sinew_replicate::{Field, Fields, Replicated};
///
/// #[derive(Clone, Default)]
/// struct Tank {
///     fuel: f32,
///     shells: u8,
/// }
///
/// impl Replicated for Tank {
///     const NAME: &'static str = "tank";
///
///     fn fields(&mut self, fields: &mut impl Fields) {
///         fields.add("fuel", &mut self.fuel, Field::real(0.01, 100.0));
///         fields.add("shells", &mut self.shells, Field::range(0, 40).owner_only());
///     }
/// }
/// ```
pub trait Replicated: Clone + Default + 'static {
    /// Its name in statistics and errors. No two registered types may share one.
    const NAME: &'static str;

    /// Names each field that is sent, the same ones in every call. The rest arrive as their defaults.
    fn fields(&mut self, fields: &mut impl Fields);

    /// For a binding to another language, where one Rust type stands for all that are declared at run
    /// time: the name of the one that it stands for in this call.
    #[doc(hidden)]
    #[inline]
    fn stands_for() -> Option<&'static str> {
        None
    }
}

/// Whether `T` is the type that was registered so.
#[inline]
fn is<T: Replicated>(type_id: core::any::TypeId, name: &str) -> bool {
    type_id == core::any::TypeId::of::<T>() && T::stands_for().is_none_or(|own| own == name)
}

fn name_of<T: Replicated>() -> &'static str {
    T::stands_for().unwrap_or(T::NAME)
}

/// What reads, writes or describes the fields of a [`Replicated`] type.
pub trait Fields {
    /// Takes the next field.
    fn add<V: Value>(&mut self, name: &'static str, value: &mut V, field: Field);
}
