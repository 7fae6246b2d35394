//! The cells of a streamed world, and the bodies that wait for them.

use alloc::vec::Vec;
use core::task::Poll;

use serde::{Deserialize, Serialize};
use sinew_acoustics::{FieldId, Occluder, OccluderId, ProbeField};
use sinew_math::{DVec3, Pose, Vec3, min};
use sinew_nav::{Tile, TileKey};
use sinew_physics::{BodyDef, BodyId, BodyKind};

use super::{Entity, Error, Notice, Parts, Presence, World};
use crate::streaming::{CellFault, CellKey, CellSource, Change, Streamer};

/// A body needs the cells within so many metres, and those that it reaches in so many seconds.
const MARGIN: f64 = 2.0;
const FORESIGHT: f64 = 0.1;

/// What is in one cell, placed in the world. Clones share meshes, tiles and probes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cell {
    /// Its ground and its walls, as one static body.
    pub collision: Option<BodyDef>,
    /// Its part of the navmesh.
    pub tiles: Vec<Tile>,
    /// What sound meets in it.
    pub occluders: Vec<Occluder>,
    /// Its baked acoustics.
    pub field: Option<ProbeField>,
}

sinew_state::setters!(Cell {
    with_collision => collision: BodyDef,
    with_tiles => tiles: Vec<Tile>,
    with_occluders => occluders: Vec<Occluder>,
    with_field => field: ProbeField,
});

/// What a cell has put in each part.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Loaded {
    pub body: Option<BodyId>,
    tiles: Vec<TileKey>,
    occluders: Vec<OccluderId>,
    field: Option<FieldId>,
}

pub(crate) type Ground = Result<Loaded, CellFault>;

impl World {
    /// Has cells streamed round an entity, or no longer. A hidden one is no focus meanwhile.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn set_focus(&mut self, entity: Entity, is_focus: bool) -> Result<(), Error> {
        self.record(entity)?;
        self.state.ledger.foci.remove(entity.id);
        if is_focus {
            self.state.ledger.foci.set(entity.id, ());
        }
        Ok(())
    }

    /// Where cells are needed: at each focus, or where its placement waits.
    pub fn foci(&self) -> impl Iterator<Item = DVec3> {
        let ledger = &self.state.ledger;
        let own = ledger.foci.ids().filter_map(|id| {
            let is_leaving = ledger
                .placers
                .get(id)
                .is_some_and(|it| it.focus().is_some());
            let record = ledger.records.get(id)?;
            // A rider's placement is kept until it gets off, and its mount needs ground meanwhile.
            let is_needed = record.presence == Presence::Attached
                || !is_leaving && record.presence != Presence::Hidden;
            is_needed.then_some(record.pose.position)
        });
        own.chain(ledger.placers.iter().filter_map(|it| it.1.focus()))
    }

    /// Asks a source for the cells round the foci, loads those that have come, and unloads those that are
    /// no longer near. Call it before each step, with a streamer that has the world's window.
    pub fn stream(
        &mut self,
        streamer: &mut Streamer<Cell>,
        source: &mut (impl CellSource<Cell> + ?Sized),
    ) {
        streamer.update(self.foci(), source);
        self.mirror(streamer);
    }

    /// Takes on a streamer's cells. It compares, and so is right after a rewind too.
    pub(crate) fn mirror(&mut self, streamer: &Streamer<Cell>) {
        let changes: Vec<_> = self.differences(streamer).collect();
        for change in changes {
            match change {
                Change::Arrived(key) => {
                    if let Some(Poll::Ready(cell)) = streamer.get(key) {
                        self.take_cell(key, cell);
                    }
                }
                Change::Failed(key, fault) => self.fail_cell(key, fault),
                Change::Unloaded(key) => self.unload_cell(key),
            }
        }
    }

    pub(crate) fn differences(&self, streamer: &Streamer<Cell>) -> impl Iterator<Item = Change> {
        let gone = self
            .state
            .defs
            .cells
            .keys()
            .filter(|&key| streamer.get(key).is_none());
        gone.map(Change::Unloaded)
            .chain(
                streamer
                    .cells()
                    .filter_map(|(key, cell)| match (cell, self.cell(key)) {
                        (Poll::Ready(Ok(_)), Some(Ok(()) | Err(CellFault::Refused))) => None,
                        (Poll::Ready(Ok(_)), _) => Some(Change::Arrived(key)),
                        (Poll::Pending, Some(Err(CellFault::Refused))) => {
                            Some(Change::Unloaded(key))
                        }
                        (Poll::Ready(Err(fault)), None) => Some(Change::Failed(key, fault)),
                        _ => None,
                    }),
            )
    }

    pub(crate) fn take_cell(&mut self, key: CellKey, cell: Result<&Cell, CellFault>) {
        if let Err(fault) =
            cell.and_then(|cell| self.load_cell(key, cell).map_err(|_| CellFault::Refused))
        {
            self.fail_cell(key, fault);
        }
    }

    /// Loads a cell, in place of what was there.
    ///
    /// # Errors
    ///
    /// If a part refuses what it holds. The cell is then not loaded.
    pub fn load_cell(&mut self, key: CellKey, cell: &Cell) -> Result<(), Error> {
        self.unload_cell(key);
        let mut loaded = Loaded::default();
        let result = self.unpack(cell, &mut loaded);
        self.state.defs.cells.set(key, Ok(loaded));
        self.state.ledger.has_new_ground = true;
        result.inspect_err(|_| self.unload_cell(key))
    }

    fn unpack(&mut self, cell: &Cell, loaded: &mut Loaded) -> Result<(), Error> {
        if let Some(def) = cell
            .collision
            .as_ref()
            .filter(|_| self.runs(Parts::PHYSICS))
        {
            if def.kind != BodyKind::Static {
                return Err(Error::Mismatch("a cell's body must be static"));
            }
            let mut ids = (0..super::MAX_ENTITIES).map(|it| BodyId::new(2 * it + 1, 0));
            let id = ids.find(|&id| self.physics.body(id).is_err());
            let id = id.ok_or(Error::over("cells", super::MAX_ENTITIES as usize))?;
            self.physics.add_body_with_id(id, def)?;
            loaded.body = Some(id);
        }
        if self.runs(Parts::NAVIGATION) {
            for tile in &cell.tiles {
                self.state.navmesh.insert_tile(tile.clone())?;
                loaded.tiles.push(tile.key());
            }
        }
        if self.runs(Parts::SOUND) {
            for occluder in &cell.occluders {
                loaded.occluders.push(self.state.scene.add(occluder)?);
            }
            loaded.field = cell
                .field
                .as_ref()
                .map(|it| self.state.scene.add_field(it))
                .transpose()?;
        }
        Ok(())
    }

    /// Says that a cell will not come. Bodies beside it no longer wait for it, and cannot enter it.
    pub fn fail_cell(&mut self, key: CellKey, fault: CellFault) {
        self.unload_cell(key);
        self.state.defs.cells.set(key, Err(fault));
        self.state.ledger.has_new_ground = true;
        self.notify(Notice::CellFailed(key, fault));
    }

    /// Forgets a cell, whether it was loaded or had failed.
    pub fn unload_cell(&mut self, key: CellKey) {
        let Some(entry) = self.state.defs.cells.remove(key) else {
            return;
        };
        self.state.ledger.has_new_ground = true;
        let Ok(loaded) = &entry.0 else { return };
        // The only error of each is that the host has removed it.
        let _ = loaded.body.map(|body| self.physics.remove_body(body));
        let _ = loaded
            .field
            .map(|field| self.state.scene.remove_field(field));
        for &occluder in &loaded.occluders {
            let _ = self.state.scene.remove(occluder);
        }
        for &tile in &loaded.tiles {
            self.state.navmesh.remove_tile(tile);
        }
    }

    /// Whether a cell is loaded, or why it failed. It is `None` until one or the other.
    pub fn cell(&self, key: CellKey) -> Option<Result<(), CellFault>> {
        self.state
            .defs
            .cells
            .get(key)
            .map(|it| it.as_ref().map(drop).map_err(|&fault| fault))
    }

    /// Every cell that is loaded or has failed, by key.
    pub fn cells(&self) -> impl Iterator<Item = CellKey> {
        self.state.defs.cells.keys()
    }

    /// The cell that an entity is in. A child is in its root's, wherever it reaches to.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn cell_of(&self, entity: Entity) -> Result<CellKey, Error> {
        Ok(self
            .state
            .ledger
            .window
            .unwrap_or_default()
            .cell_at(self.pose(self.root(entity))?.position))
    }

    /// Whether there is ground for something at a point, which goes at a speed.
    pub(super) fn ground_at(&self, point: DVec3, speed: f32) -> Poll<Result<(), CellFault>> {
        let Some(window) = self.state.ledger.window else {
            return Poll::Ready(Ok(()));
        };
        let reach = min(MARGIN + f64::from(speed) * FORESIGHT, window.cell_size());
        match self.cell(window.cell_at(point)) {
            Some(Ok(()))
                if window
                    .near(point, reach)
                    .cells()
                    .any(|key| self.cell(key).is_none()) =>
            {
                Poll::Pending
            }
            own => own.map_or(Poll::Pending, Poll::Ready),
        }
    }

    pub(super) fn lacks_ground(&self, entity: Entity, position: DVec3) -> bool {
        self.state.ledger.window.is_some()
            && self.is_mobile(entity)
            && self.ground_at(position, self.velocity(entity).with_y(0.0).length())
                != Poll::Ready(Ok(()))
    }

    pub(super) fn review_ground(&mut self) {
        if core::mem::take(&mut self.state.ledger.has_new_ground) {
            let is_due = |world: &Self, entity| {
                let (presence, position) = world
                    .record(entity)
                    .map(|it| (it.presence, it.pose.position))
                    .unwrap_or_default();
                match presence {
                    Presence::Simulated => world.lacks_ground(entity, position),
                    Presence::Waiting => !world.lacks_ground(entity, position),
                    _ => false,
                }
            };
            self.visit(
                |world, list| list.extend(world.entities().filter(|&it| is_due(world, it))),
                Self::refresh,
            );
        }
    }

    /// Holds a body that has moved to `pose` out of cells that have failed, and gives where it then is.
    pub(super) fn fence(
        &mut self,
        entity: Entity,
        body: BodyId,
        pose: Pose,
    ) -> Result<Pose, Error> {
        let (Some(window), from) = (self.state.ledger.window, self.pose(entity)?.position) else {
            return Ok(pose);
        };
        let is_barred = |point| {
            window.cell_at(point) != window.cell_at(from)
                && matches!(self.cell(window.cell_at(point)), Some(Err(_)))
        };
        if !is_barred(pose.position) || !self.is_mobile(entity) {
            return Ok(pose);
        }
        // It slides along the border if it can.
        let back = |free: Vec3| DVec3::select(free.cmpgt(Vec3::ZERO), pose.position, from);
        let slides = [Vec3::ONE.with_x(0.0), Vec3::ONE.with_z(0.0)];
        let free = slides
            .into_iter()
            .find(|&free| !is_barred(back(free)))
            .unwrap_or(Vec3::Y);
        let mut state = self.physics.body_state(body)?;
        (state.pose.position, state.velocity) = (back(free), state.velocity * free);
        self.physics.set_body_state(body, &state)?;
        Ok(state.pose)
    }
}
