//! Things that have a place both on a grid and in the world, and the index of what stands where.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::glam::DVec2;
use sinew_math::{DVec3, Vec3};
use sinew_state::{Arena, FileFormat, PairMap, Pool, SavedArena, StateHasher, id, setters};

use super::footprint::check_sides;
use super::frame::{cell_of, middle_of};
use super::{Cell, GridFrame};
use crate::Error;
use crate::error::{check_position, check_saved};
use crate::saved::{hash_arena, read};

const FORMAT: FileFormat = FileFormat::new("set of occupants", *b"SINEWOCC", 1);

/// Ends a cell's list.
const END: u32 = u32::MAX;

id! {
    /// Names one of some [`Occupants`].
    OccupantId, Occupant
}

/// How an occupant's two positions are tied.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OccupantDef {
    /// Whether the position that follows moves by whole cells, from middle to middle. The one that
    /// was set is kept as it is. Default: `true`.
    pub snaps: bool,
    /// From its place on the grid to its place in the world. Default: zero.
    pub offset: Vec3,
    /// How many columns and rows it stands on, counted upward from its own cell. Default: one each.
    pub size: [u32; 2],
    /// The host's own.
    pub user_data: u64,
}

impl Default for OccupantDef {
    fn default() -> Self {
        Self {
            snaps: true,
            offset: Vec3::ZERO,
            size: [1, 1],
            user_data: 0,
        }
    }
}

setters!(OccupantDef {
    with_snaps => snaps: bool,
    with_offset => offset: Vec3,
    with_size => size: [u32; 2],
    with_user_data => user_data: u64,
});

/// A thing on a grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occupant {
    /// How its positions are tied.
    pub def: OccupantDef,
    /// Where it is on the grid, in cells.
    pub grid_position: DVec2,
    /// Where it is in the world.
    pub world_position: DVec3,
}

impl Occupant {
    /// The cell that its grid position is in.
    pub fn cell(&self) -> Cell {
        cell_of(self.grid_position)
    }

    /// The cells that it stands on, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (corner, [width, height]) = (self.cell(), self.def.size.map(u32::cast_signed));
        (0..height).flat_map(move |y| (0..width).map(move |x| corner.offset([x, y])))
    }

    fn on_grid(frame: &GridFrame, def: OccupantDef, position: DVec2) -> Result<Self, Error> {
        check_position(frame.to_world(position))?;
        let world = frame.to_world(def.snap(position)) + def.offset.as_dvec3();
        Self::checked(frame, def, position, world)
    }

    fn in_world(frame: &GridFrame, def: OccupantDef, point: DVec3) -> Result<Self, Error> {
        let position = frame.to_grid(point - def.offset.as_dvec3());
        Self::checked(frame, def, def.snap(position), point)
    }

    fn checked(
        frame: &GridFrame,
        def: OccupantDef,
        grid_position: DVec2,
        world: DVec3,
    ) -> Result<Self, Error> {
        check_sides(def.size)?;
        check_position(def.offset)?;
        let world_position = check_position(world)?;
        check_position(frame.to_world(grid_position))?;
        Ok(Self {
            def,
            grid_position,
            world_position,
        })
    }
}

impl OccupantDef {
    fn snap(&self, position: DVec2) -> DVec2 {
        if self.snaps {
            middle_of(cell_of(position))
        } else {
            position
        }
    }
}

/// Keeps things' grid and world positions in step, whichever is set, and finds them by cell.
///
/// It has no bounds, and needs no [`Grid`](crate::Grid). A snapshot is a clone.
#[derive(Debug, Default)]
pub struct Occupants {
    frame: GridFrame,
    all: Arena<Occupant>,
    /// The first entry of each cell that has any.
    heads: PairMap<u32>,
    /// An occupant and the next entry. Each cell's are in the order of their ids.
    entries: Pool<(OccupantId, u32)>,
}

sinew_state::reusing_clone!(Occupants {
    frame,
    all,
    heads,
    entries
});

/// The map has no room for one key. This makes it that of a cell beyond the world.
fn key(cell: Cell) -> [u32; 2] {
    [cell.x, cell.y].map(|it| it.min(i32::MAX - 1) as u32 ^ 1 << 31)
}

impl Occupants {
    /// None yet, on a grid that lies so in the world.
    ///
    /// # Errors
    ///
    /// If the origin is beyond the world, or the cell size is not from 0.01 to 10,000 m.
    pub fn new(frame: GridFrame) -> Result<Self, Error> {
        frame.validate()?;
        Ok(Self {
            frame,
            ..Self::default()
        })
    }

    /// Where the grid lies.
    pub fn frame(&self) -> GridFrame {
        self.frame
    }

    /// Adds one at a grid position.
    ///
    /// # Errors
    ///
    /// If a position is not finite or is beyond the world, or its size is beyond the limit.
    pub fn add_on_grid(
        &mut self,
        def: OccupantDef,
        position: impl Into<DVec2>,
    ) -> Result<OccupantId, Error> {
        self.add(Occupant::on_grid(&self.frame, def, position.into())?)
    }

    /// Adds one at a point of the world.
    ///
    /// # Errors
    ///
    /// As [`add_on_grid`](Self::add_on_grid).
    pub fn add_in_world(
        &mut self,
        def: OccupantDef,
        point: impl Into<DVec3>,
    ) -> Result<OccupantId, Error> {
        self.add(Occupant::in_world(&self.frame, def, point.into())?)
    }

    /// Moves one on the grid. Its world position follows.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a position is not finite or is beyond the world.
    pub fn set_grid_position(
        &mut self,
        id: OccupantId,
        position: impl Into<DVec2>,
    ) -> Result<&Occupant, Error> {
        let moved = Occupant::on_grid(&self.frame, self.get(id)?.def, position.into())?;
        self.replace(id, moved)
    }

    /// Moves one in the world. Its grid position follows.
    ///
    /// # Errors
    ///
    /// As [`set_grid_position`](Self::set_grid_position).
    pub fn set_world_position(
        &mut self,
        id: OccupantId,
        point: impl Into<DVec3>,
    ) -> Result<&Occupant, Error> {
        let moved = Occupant::in_world(&self.frame, self.get(id)?.def, point.into())?;
        self.replace(id, moved)
    }

    /// Removes one.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove(&mut self, id: OccupantId) -> Result<Occupant, Error> {
        let old = self.all.remove(id.0)?;
        self.unlist(id, &old);
        Ok(old)
    }

    /// One of them.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn get(&self, id: OccupantId) -> Result<&Occupant, Error> {
        Ok(self.all.get(id.0)?)
    }

    /// All of them, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (OccupantId, &Occupant)> {
        self.all.iter().map(|(id, it)| (OccupantId(id), it))
    }

    /// Those that stand on a cell, in the order of their ids.
    pub fn at(&self, cell: impl Into<Cell>) -> impl Iterator<Item = OccupantId> {
        (self.list(cell.into())).map(|entry| self.entries[entry].0)
    }

    /// A hash of the frame and of every occupant.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write_serialized(&self.frame);
        hash_arena(&mut hasher, &self.all);
        hasher.finish()
    }

    /// All of it, as a portable, versioned file.
    ///
    /// # Errors
    ///
    /// None is known: they can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(&(self.frame, SavedArena::new(&self.all, |it| *it)))?)
    }

    /// What [`save`](Self::save) wrote, with the same hash and ids.
    ///
    /// # Errors
    ///
    /// If the bytes are not such a file, whole and valid.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (frame, saved): (_, SavedArena<Occupant>) = read(&FORMAT, bytes)?;
        let mut loaded = Self::new(frame)?;
        loaded.all = saved.open(|it| {
            let follows = |other: Result<Occupant, Error>| other == Ok(it);
            check_saved(
                follows(Occupant::on_grid(&frame, it.def, it.grid_position))
                    || follows(Occupant::in_world(&frame, it.def, it.world_position)),
            )
            .map(|()| it)
        })?;
        // The last first, so that each goes to the head of its lists.
        let all: Vec<_> = loaded.iter().map(|(id, it)| (id, *it)).collect();
        for (id, occupant) in all.iter().rev() {
            loaded.enlist(*id, occupant);
        }
        Ok(loaded)
    }

    fn add(&mut self, occupant: Occupant) -> Result<OccupantId, Error> {
        let id = OccupantId(self.all.insert(occupant)?);
        self.enlist(id, &occupant);
        Ok(id)
    }

    fn replace(&mut self, id: OccupantId, new: Occupant) -> Result<&Occupant, Error> {
        let old = core::mem::replace(self.all.get_mut(id.0)?, new);
        if old.cell() != new.cell() {
            self.unlist(id, &old);
            self.enlist(id, &new);
        }
        self.get(id)
    }

    fn list(&self, cell: Cell) -> impl Iterator<Item = u32> {
        let next = |&entry: &u32| Some(self.entries[entry].1).filter(|&next| next != END);
        core::iter::successors(self.heads.get(key(cell)), next)
    }

    /// The entry of a cell before where `id` belongs, and the one from there on.
    fn seek(&self, cell: Cell, id: OccupantId) -> (Option<u32>, u32) {
        let before = (self.list(cell).take_while(|&it| self.entries[it].0 < id)).last();
        let next = before.map_or(self.heads.get(key(cell)), |it| Some(self.entries[it].1));
        (before, next.unwrap_or(END))
    }

    fn join(&mut self, cell: Cell, before: Option<u32>, next: u32) {
        match before {
            Some(before) => self.entries[before].1 = next,
            None if next == END => drop(self.heads.remove(key(cell))),
            None => self.heads.insert(key(cell), next),
        }
    }

    fn enlist(&mut self, id: OccupantId, occupant: &Occupant) {
        for cell in occupant.cells() {
            let (before, next) = self.seek(cell, id);
            let entry = self.entries.insert((id, next));
            self.join(cell, before, entry);
        }
    }

    fn unlist(&mut self, id: OccupantId, occupant: &Occupant) {
        for cell in occupant.cells() {
            let (before, entry) = self.seek(cell, id);
            self.join(cell, before, self.entries[entry].1);
            self.entries.remove(entry);
        }
    }
}
