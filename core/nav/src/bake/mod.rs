//! Makes navmeshes from triangles, a tile at a time.
//!
//! As in Recast (Mononen, 2009), the level is sampled in columns of cells, and the floors with headroom
//! are joined and worn back by the agent's radius. Those cells are then covered exactly with triangles,
//! whose outlines are straightened in place. Heights come from the level's own triangles.

mod bins;
mod erosion;
mod field;
mod overhangs;
mod patches;
mod runs;
mod settings;
mod solids;
mod soup;
mod spans;
mod stages;
mod volume;
mod workshop;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use sinew_jobs::{Crew, Jobs};
use sinew_math::DVec3;
use sinew_state::{Arena, Handle, HandleError, id};

pub use self::overhangs::{Clipped, clip_under_overhangs};
pub use self::settings::BakeSettings;
use self::settings::Rules;
use self::solids::Shell;
pub use self::soup::Soup;
pub use self::stages::Stage;
pub use self::volume::Volume;
use self::workshop::Workshop;
use crate::plan::flat;
use crate::{Error, NavMesh, Tile, TileKey};

id! {
    /// Names a soup of a [`Baker`].
    SoupId, ()
}

id! {
    /// Names a volume of a [`Baker`].
    VolumeId, ()
}

#[derive(Clone, Debug)]
struct Source {
    soup: Soup,
    /// For each triangle, or for none if solids are not filled.
    shells: Arc<[Shell]>,
    keys: Arc<[TileKey]>,
}

#[derive(Clone, Debug)]
struct Placed {
    volume: Volume,
    /// The first and the last tile that it bears on.
    keys: [TileKey; 2],
}

/// A level's triangles and volumes, and the tiles that have to be baked again since those changed.
///
/// ```
/// # use sinew_nav::*;
/// # let corners = [[-9.0, 0.0, -9.0], [-9.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, -9.0]];
/// # let level = Soup::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// let (mut baker, mut mesh) = (Baker::new(BakeSettings::default())?, NavMesh::new());
/// baker.add_soup(&level)?;
/// baker.update(&mut mesh, usize::MAX, &Serial)?;
///
/// baker.add_volume(Volume::cylinder([4.0, 0.0, 4.0], 0.5, 1.0))?;
/// assert_eq!(baker.pending().len(), 1);
/// baker.update(&mut mesh, 2, &Serial)?; // A few tiles in each frame.
/// assert!(mesh.nearest([4.0, 0.0, 4.0], 0.5, &Areas::ALL).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Baker {
    rules: Rules,
    ids: Arena<()>,
    sources: BTreeMap<SoupId, Source>,
    volumes: BTreeMap<VolumeId, Placed>,
    /// The triangles that bear on each tile, soup by soup.
    bins: BTreeMap<TileKey, BTreeMap<SoupId, Arc<[u32]>>>,
    pending: BTreeSet<TileKey>,
}

impl Baker {
    /// A baker with nothing in it.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range.
    pub fn new(settings: BakeSettings) -> Result<Self, Error> {
        Ok(Self {
            rules: Rules::new(settings)?,
            ids: Arena::new(),
            sources: BTreeMap::new(),
            volumes: BTreeMap::new(),
            bins: BTreeMap::new(),
            pending: BTreeSet::new(),
        })
    }

    /// Its settings.
    pub fn settings(&self) -> &BakeSettings {
        &self.rules.settings
    }

    /// The tile that a point is in.
    pub fn key_at(&self, point: impl Into<DVec3>) -> TileKey {
        TileKey::at(flat(point.into()), self.rules.tile_size())
    }

    /// Adds a part of the level. A closed shape is solid only if one soup has all of it.
    ///
    /// # Errors
    ///
    /// If it is too large for the cell size.
    pub fn add_soup(&mut self, soup: &Soup) -> Result<SoupId, Error> {
        let bins = bins::sort(soup, &self.rules)?;
        let shells = (self.settings().fills_solids).then(|| solids::find_shells(soup));
        let id = SoupId(self.ids.insert(())?);
        let source = Source {
            soup: soup.clone(),
            shells: shells.unwrap_or_default().into(),
            keys: bins.keys().copied().collect(),
        };
        self.sources.insert(id, source);
        for (key, triangles) in bins {
            (self.bins.entry(key).or_default()).insert(id, triangles.into());
            self.pending.insert(key);
        }
        Ok(id)
    }

    /// Takes a part of the level away.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_soup(&mut self, id: SoupId) -> Result<Soup, Error> {
        let source = self.sources.remove(&id).ok_or(stale(id.0))?;
        self.ids.remove(id.0)?;
        for key in &*source.keys {
            let bins = self.bins.entry(*key).or_default();
            bins.remove(&id);
            if bins.is_empty() {
                self.bins.remove(key);
            }
            self.pending.insert(*key);
        }
        Ok(source.soup)
    }

    /// Adds an obstacle or an area.
    ///
    /// # Errors
    ///
    /// If it is not finite, is beyond the world, or has no corners or too many.
    pub fn add_volume(&mut self, volume: Volume) -> Result<VolumeId, Error> {
        let placed = self.place(volume)?;
        let id = VolumeId(self.ids.insert(())?);
        self.touch(placed.keys);
        self.volumes.insert(id, placed);
        Ok(id)
    }

    /// Moves or changes a volume.
    ///
    /// # Errors
    ///
    /// As [`add_volume`](Self::add_volume), or if the id is stale.
    pub fn set_volume(&mut self, id: VolumeId, volume: Volume) -> Result<(), Error> {
        let placed = self.place(volume)?;
        let old = self.volumes.get_mut(&id).ok_or(stale(id.0))?;
        if old.volume != placed.volume {
            for keys in [placed.keys, core::mem::replace(old, placed).keys] {
                self.touch(keys);
            }
        }
        Ok(())
    }

    /// Takes a volume away.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_volume(&mut self, id: VolumeId) -> Result<Volume, Error> {
        let placed = self.volumes.remove(&id).ok_or(stale(id.0))?;
        self.ids.remove(id.0)?;
        self.touch(placed.keys);
        Ok(placed.volume)
    }

    /// The tiles that have changed since they were baked, in the order in which they will be.
    pub fn pending(&self) -> impl ExactSizeIterator<Item = TileKey> {
        self.pending.iter().copied()
    }

    /// Takes every tile to be up to date, as they are when a mesh of this level has been loaded.
    pub fn clear_pending(&mut self) {
        self.pending.clear();
    }

    /// Bakes at most `most` of the pending tiles, side by side, and puts them in a mesh. Gives how many
    /// are left. Until then, a seam between a new tile and an old one may be a wall.
    ///
    /// # Errors
    ///
    /// As [`bake_tile`](Self::bake_tile) and [`NavMesh::insert_tile`].
    pub fn update(
        &mut self,
        mesh: &mut NavMesh,
        most: usize,
        jobs: &dyn Jobs,
    ) -> Result<usize, Error> {
        let mut tasks: Vec<_> = self.pending().take(most).map(|key| (key, None)).collect();
        if tasks.is_empty() {
            return Ok(self.pending.len());
        }
        let mut crew = Crew::new();
        let mut team = crew.team(jobs);
        let mut workshops: Vec<_> = (0..team.threads()).map(|_| Workshop::default()).collect();
        team.for_each_chunk_with(&mut tasks, 1, &mut workshops, |_, task, workshop| {
            task[0].1 = Some(workshop.bake(self, task[0].0));
        });
        let tiles: Result<Vec<_>, _> = tasks.into_iter().filter_map(|(_, tile)| tile).collect();
        let tiles = tiles?;
        mesh.insert_tiles(&tiles)?;
        for tile in &tiles {
            self.pending.remove(&tile.key());
        }
        Ok(self.pending.len())
    }

    /// Bakes one tile, pending or not. Any number of threads may call it at once.
    ///
    /// # Errors
    ///
    /// If the tile has too many spans or edges.
    pub fn bake_tile(&self, key: TileKey) -> Result<Tile, Error> {
        Workshop::default().bake(self, key)
    }

    fn place(&self, volume: Volume) -> Result<Placed, Error> {
        volume.validate()?;
        let keys = self.rules.keys(volume.bounds(0.0));
        Ok(Placed { volume, keys })
    }

    /// Makes pending the tiles of a rectangle that have triangles.
    fn touch(&mut self, [first, last]: [TileKey; 2]) {
        let keys = self.bins.range(first..=last).map(|(&key, _)| key);
        (self.pending).extend(keys.filter(|key| (first.z..=last.z).contains(&key.z)));
    }
}

fn stale(id: Handle<()>) -> HandleError {
    HandleError::Stale {
        index: id.index(),
        generation: id.generation(),
    }
}

impl NavMesh {
    /// Bakes a whole level. A [`Baker`] does it in steps, and keeps up with changes.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range, or the level is too large for the cell size.
    pub fn bake(soup: &Soup, settings: BakeSettings, jobs: &dyn Jobs) -> Result<Self, Error> {
        let (mut baker, mut mesh) = (Baker::new(settings)?, Self::new());
        baker.add_soup(soup)?;
        baker.update(&mut mesh, usize::MAX, jobs).map(|_| mesh)
    }
}
