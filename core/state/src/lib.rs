//! The containers in which Sinew keeps changing state, so that all of it rewinds.
//!
//! Each is a few flat arrays. A snapshot is [`Clone::clone_from`]: some copies into memory that is
//! already there.
//!
//! ```
//! use sinew_state::Arena;
//!
//! let mut health = Arena::new();
//! let ogre = health.insert(100)?;
//!
//! let mut snapshot = Arena::new();
//! snapshot.clone_from(&health);
//! health.remove(ogre)?;
//! assert!(health.get(ogre).is_err());
//!
//! health.clone_from(&snapshot);
//! assert_eq!(health.get(ogre), Ok(&100));
//! # Ok::<(), sinew_state::HandleError>(())
//! ```

#![no_std]

extern crate alloc;

mod arena;
mod bit_set;
mod counter;
mod declare;
mod file;
mod handle;
mod hash;
#[cfg(feature = "laws")]
#[doc(hidden)]
pub mod laws;
mod limits;
mod pair_map;
mod pool;
mod reusing_clone;
mod saved_arena;
mod shared_table;
mod stamped;

pub use arena::Arena;
pub use bit_set::BitSet;
pub use counter::{Counter16, Counter32};
pub use file::{FileError, FileFormat};
pub use handle::{Handle, HandleError, MAX_HANDLES};
pub use hash::StateHasher;
pub use limits::{LimitError, RangeError};
pub use pair_map::PairMap;
pub use pool::Pool;
pub use saved_arena::SavedArena;
pub use shared_table::SharedTable;
pub use stamped::Stamped;
