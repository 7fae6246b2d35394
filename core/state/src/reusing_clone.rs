//! A `Clone` that snapshots without allocating.

/// Implements `Clone` for a struct so that `clone_from` reuses the memory of every field.
///
/// The derived `clone_from` allocates anew. Leaving a field out does not compile.
///
/// ```
/// struct Trail {
///     points: Vec<[f32; 3]>,
///     tick: u64,
/// }
/// sinew_state::reusing_clone!(Trail { points, tick });
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! reusing_clone {
    ($name:ident $(<$($parameter:ident),+>)? { $($field:ident),+ $(,)? }) => {
        impl $(<$($parameter: Clone),+>)? Clone for $name $(<$($parameter),+>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)+
            }
        }
    };
}
