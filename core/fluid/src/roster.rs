//! Things that have a shape, behind handles: solids, effectors, emitters and sinks.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;

use serde::{Deserialize, Serialize};
use sinew_state::{Arena, FileError, Handle, SavedArena, StateHasher};

use crate::error::check_count;
use crate::{Error, MAX_OBJECTS, Shape};

/// Flat values, and the shape of each. A distance field is shared, so a copy allocates nothing.
#[derive(Debug)]
pub struct Roster<T> {
    values: Arena<T>,
    /// By the handle's index. That of a free one is [`Shape::Everywhere`].
    shapes: Vec<Shape>,
}

sinew_state::reusing_clone!(Roster<T> { values, shapes });

impl<T: Copy + Serialize> Roster<T> {
    pub const fn new() -> Self {
        Self {
            values: Arena::new(),
            shapes: Vec::new(),
        }
    }

    pub fn add(&mut self, shape: &Shape, value: T, what: &'static str) -> Result<Handle<T>, Error> {
        check_count(self.values.len() as u64 + 1, MAX_OBJECTS, what)?;
        shape.validate()?;
        let handle = self.values.insert(value)?;
        let index = handle.index() as usize;
        if index >= self.shapes.len() {
            self.shapes.resize(index + 1, Shape::Everywhere);
        }
        self.shapes[index] = shape.clone();
        Ok(handle)
    }

    pub fn remove(&mut self, handle: Handle<T>) -> Result<T, Error> {
        let value = self.values.remove(handle)?;
        self.shapes[handle.index() as usize] = Shape::Everywhere;
        Ok(value)
    }

    pub fn get(&self, handle: Handle<T>) -> Result<&T, Error> {
        Ok(self.values.get(handle)?)
    }

    pub fn get_mut(&mut self, handle: Handle<T>) -> Result<&mut T, Error> {
        Ok(self.values.get_mut(handle)?)
    }

    /// In the order of the handles.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &Shape, &T)> {
        (self.values.iter()).map(|(id, value)| (id, &self.shapes[id.index() as usize], value))
    }

    /// Every value in no set order, removed ones included.
    pub fn slots_mut(&mut self) -> &mut [T] {
        self.values.slots_mut()
    }

    pub fn hash(&self, hasher: &mut StateHasher) {
        hasher.write(self.values.len() as u64);
        for (id, shape, value) in self.iter() {
            hasher.write_serialized(&(id, shape.digest(), value));
        }
    }

    pub fn save(&self) -> SavedRoster<T> {
        let (mut shapes, mut known) = (Vec::new(), BTreeMap::new());
        let places = RefCell::new(self.iter().map(|(_, shape, _)| {
            let place = known.entry(shape.digest()).or_insert(u32::MAX);
            if shapes.get(*place as usize) != Some(shape) {
                *place = shapes.len() as u32;
                shapes.push(shape.clone());
            }
            *place
        }));
        // Both go in the order of the handles.
        let place = || places.borrow_mut().next().unwrap_or(u32::MAX);
        let values = SavedArena::new(&self.values, |value| (place(), *value));
        drop(places);
        SavedRoster { shapes, values }
    }
}

/// A roster in a file, in which equal shapes stand once.
#[derive(Serialize, Deserialize)]
pub struct SavedRoster<T> {
    shapes: Vec<Shape>,
    /// Each with the place of its shape.
    values: SavedArena<(u32, T)>,
}

impl<T: Copy + Serialize> SavedRoster<T> {
    pub fn open(self, check: impl Fn(&T) -> Result<(), Error>) -> Result<Roster<T>, Error> {
        let mut places = Vec::new();
        let values = self.values.open(|(place, value)| {
            places.push(place as usize);
            check(&value).map(|()| value)
        })?;
        let ids = values.iter().map(|(id, _)| id).chain(values.retired());
        let count = ids.map(|id| id.index() as usize + 1).max().unwrap_or(0);
        if count > MAX_OBJECTS {
            return Err(FileError::Contents.into());
        }
        let mut shapes = vec![Shape::Everywhere; count];
        for ((id, _), place) in values.iter().zip(places) {
            let shape = self.shapes.get(place).ok_or(FileError::Contents)?;
            shape.validate()?;
            shapes[id.index() as usize] = shape.clone();
        }
        Ok(Roster { values, shapes })
    }
}
