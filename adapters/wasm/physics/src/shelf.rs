//! Things that an object keeps for JavaScript, such as its snapshots, so that only it need be freed.

use std::collections::BTreeMap;

use wasm_bindgen::JsError;

use crate::{Result, whole};

/// No id is used twice.
#[derive(Debug)]
pub struct Shelf<T> {
    name: &'static str,
    things: BTreeMap<u64, T>,
    next: u64,
}

impl<T> Shelf<T> {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            things: BTreeMap::new(),
            next: 0,
        }
    }

    pub fn add(&mut self, thing: T) -> f64 {
        self.next += 1;
        self.things.insert(self.next, thing);
        self.next as f64
    }

    pub fn get(&self, id: f64) -> Result<&T> {
        self.things
            .get(&whole(id)?)
            .ok_or_else(|| stale(self.name, id))
    }

    pub fn remove(&mut self, id: f64) -> Result<T> {
        self.things
            .remove(&whole(id)?)
            .ok_or_else(|| stale(self.name, id))
    }

    /// Refills the thing with this id, or with none adds a fresh one.
    pub fn store(
        &mut self,
        id: Option<f64>,
        fresh: impl FnOnce() -> T,
        refill: impl FnOnce(&mut T),
    ) -> Result<f64> {
        let Some(id) = id else {
            return Ok(self.add(fresh()));
        };
        refill(
            self.things
                .get_mut(&whole(id)?)
                .ok_or_else(|| stale(self.name, id))?,
        );
        Ok(id)
    }
}

fn stale(name: &str, id: f64) -> JsError {
    JsError::new(&format!(
        "{name} {id} is stale: it was removed, or never existed"
    ))
}

/// The calls of a part that rewinds, for a type with that part in one field, and its `snapshots`.
#[macro_export]
macro_rules! rewinding {
    ($type:ident, $part:ident) => {
        #[wasm_bindgen]
        impl $type {
            pub fn snapshot(&mut self, into: Option<f64>) -> $crate::Result<f64> {
                let part = &self.$part;
                (self.snapshots).store(into, || part.snapshot(), |it| part.snapshot_into(it))
            }

            pub fn restore(&mut self, snapshot: f64) -> $crate::Result {
                self.$part.restore(self.snapshots.get(snapshot)?);
                Ok(())
            }

            pub fn drop_snapshot(&mut self, snapshot: f64) -> $crate::Result {
                self.snapshots.remove(snapshot).map(drop)
            }

            pub fn hash(&self) -> String {
                $crate::hex(self.$part.hash())
            }

            pub fn save(&self) -> $crate::Result<Vec<u8>> {
                Ok(self.$part.save()?)
            }
        }
    };
}
