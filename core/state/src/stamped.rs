//! State that seldom changes, which a snapshot copies only when it has.

use alloc::sync::Arc;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A value that takes a new stamp each time that it is borrowed to be changed.
///
/// [`clone_from`](Clone::clone_from) does nothing between two that have the same stamp. Unlike a
/// [`SharedTable`](crate::SharedTable), a change after a snapshot allocates nothing. The value must
/// not change through a shared reference.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Stamped<T> {
    value: T,
    stamp: usize,
    /// The last stamp given to this value or to any copy of it, so that no two changes get the same.
    latest: Arc<AtomicUsize>,
}

impl<T: Clone> Clone for Stamped<T> {
    fn clone(&self) -> Self {
        Self {
            value: self.value.clone(),
            stamp: self.stamp,
            latest: Arc::clone(&self.latest),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        let related = Arc::ptr_eq(&self.latest, &source.latest);
        if !related || self.stamp != source.stamp {
            self.value.clone_from(&source.value);
            self.stamp = source.stamp;
        }
        if !related {
            self.latest = Arc::clone(&source.latest);
        }
    }
}

impl<T> Deref for Stamped<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Stamped<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        let next = |stamp: usize| stamp.checked_add(1);
        if let Ok(latest) = self.latest.fetch_update(Relaxed, Relaxed, next) {
            self.stamp = latest + 1;
        } else {
            // The stamps have run out, so it is no longer related to its copies.
            (self.stamp, self.latest) = (0, Arc::default());
        }
        &mut self.value
    }
}
