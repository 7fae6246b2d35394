//! The `with_*` methods of descriptions.

/// Writes a method that replaces each field. A type after `into` is taken as anything that converts.
macro_rules! setters {
    ($($method:ident($field:ident: $(into $loose:ty)? $(= $exact:ty)?);)+) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $method(mut self, $field: $(impl Into<$loose>)? $($exact)?) -> Self {
            self.$field = $field.into();
            self
        }
    )+};
}
pub(crate) use setters;
