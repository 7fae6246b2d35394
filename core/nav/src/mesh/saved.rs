//! The file of a whole navmesh: its tiles and its links.

use alloc::vec::Vec;

use sinew_state::{FileFormat, SavedArena};

use super::links::Landed;
use super::{Link, NavMesh, Plain, Tile};
use crate::error::{check_count, check_saved};
use crate::saved::read;
use crate::{Error, MAX_LINKS};

const FORMAT: FileFormat = FileFormat::new("navmesh", *b"SINEWNAV", 1);

impl NavMesh {
    /// Its tiles and links, as one portable, versioned file. [`Tile::save`] writes a tile alone.
    ///
    /// # Errors
    ///
    /// None is known: a navmesh can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let tiles: Vec<&Plain> = self.tiles().map(|tile| &tile.0.plain).collect();
        Ok(FORMAT.write(&(tiles, SavedArena::new(&self.links.all, |it| it.link)))?)
    }

    /// Whether some bytes begin as such a file does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }

    /// The navmesh that [`save`](Self::save) wrote, with the same hash and ids.
    ///
    /// # Errors
    ///
    /// If the bytes are not a whole and valid navmesh.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (tiles, links): (Vec<Plain>, SavedArena<Link>) = read(&FORMAT, bytes)?;
        check_saved(tiles.is_sorted_by(|a, b| a.key < b.key))?;
        let mut mesh = Self::new();
        for plain in tiles {
            mesh.insert_tile(Tile::checked(plain)?)?;
        }
        mesh.links.all = links.open(|link| link.validate().map(|()| Landed::adrift(link)))?;
        check_count(mesh.links.all.len(), MAX_LINKS, "links")?;
        for (id, link) in mesh.links().map(|(id, it)| (id, *it)).collect::<Vec<_>>() {
            mesh.install(id, &link, 0)?;
        }
        Ok(mesh)
    }
}
