//! A server's save: the game's own bytes, with the names of the game and the level.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use sinew_state::FileFormat;

use super::files::{beside, folder_of, replace};
use crate::Error;

const FORMAT: FileFormat = FileFormat::new("server's world", *b"SINEWSRV", 1);

/// A save's place, which no other server can take while this exists.
#[derive(Debug)]
pub struct SaveFile {
    pub path: PathBuf,
    game: String,
    level: String,
    lock: File,
}

impl SaveFile {
    pub fn open(path: &Path, game: &str, level: &str) -> Result<Self, Error> {
        // A link is written through, and not replaced.
        let target = path.is_symlink().then(|| path.canonicalize());
        let target = (target.transpose()).map_err(|error| Error::reading(path, error))?;
        let path = target.unwrap_or_else(|| path.to_owned());
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(Error::file(&path, "it is not a regular file"));
        }
        let lock = (File::options().create(true).append(true))
            .open(beside(&path, "lock"))
            .map_err(|error| Error::writing(&path, error))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::file(&path, "another server is using it"));
            }
            Err(error) => tracing::warn!(
                error = error.to_string(),
                "the save cannot be locked against a second server"
            ),
            Ok(()) => {}
        }
        Ok(Self {
            path,
            game: game.into(),
            level: level.into(),
            lock,
        })
    }

    /// Whether a save at `path` would be written to `other`, by whatever way that is named.
    pub fn would_use(path: &Path, other: &Path) -> bool {
        let resolve = |path: &Path| {
            let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
            path.canonicalize()
                .ok()
                .or_else(in_folder)
                .unwrap_or_else(|| path.into())
        };
        let (path, other) = (resolve(path), resolve(other));
        path == other
            || ["part", "previous", "lock"]
                .iter()
                .any(|it| beside(&path, it) == other)
    }

    /// In Unix time.
    pub fn written_at(&self) -> Option<Duration> {
        self.path
            .metadata()
            .ok()?
            .modified()
            .ok()?
            .duration_since(UNIX_EPOCH)
            .ok()
    }

    /// The game's bytes, if there is a save.
    pub fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                // A new world's second save would replace the last copy of the old one.
                let is_new = !beside(&self.path, "previous").exists();
                return is_new
                    .then_some(None)
                    .ok_or_else(|| self.refuse("it is missing"));
            }
            read => read.map_err(|error| Error::reading(&self.path, error))?,
        };
        let (game, level, state): (String, String, Vec<u8>) = (FORMAT.open(&bytes))
            .and_then(|(_, payload)| FileFormat::decode(payload))
            .map_err(|error| self.refuse(error))?;
        let differences = [("game", game, &self.game), ("level", level, &self.level)];
        match differences.iter().find(|it| it.1 != *it.2) {
            Some((what, saved, own)) => Err(Error::file(
                &self.path,
                format_args!("it is a save of the {what} {saved:?}, and not of {own:?}"),
            )),
            None => Ok(Some(state)),
        }
    }

    /// The error for a save that cannot be used, with what to do about it.
    pub fn refuse(&self, cause: impl Display) -> Error {
        let previous = beside(&self.path, "previous");
        let advice = if previous.exists() {
            let previous = previous.display();
            format!("Move it away to start anew, and {previous} too, or copy {previous} over it")
        } else {
            "Move it away to start anew".to_owned()
        };
        Error::file(&self.path, format_args!("{cause}. {advice}"))
    }

    pub fn write(&self, state: &[u8]) -> Result<(), Error> {
        let bytes = (FORMAT.write(&(&self.game, &self.level, state)))
            .map_err(|error| Error::writing(&self.path, error))?;
        replace(&self.path, &bytes, Some(&beside(&self.path, "previous")))
    }
}

impl Drop for SaveFile {
    fn drop(&mut self) {
        // Closing is not enough: a process that another thread is starting has a copy of the descriptor.
        let _ = self.lock.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_ends_with_its_owner_though_a_child_process_has_a_copy() {
        let folder = tempfile::tempdir().unwrap();
        let open = || SaveFile::open(&folder.path().join("world"), "game", "level");
        let save = open().unwrap();
        let _copy = save.lock.try_clone().unwrap();
        assert!(open().is_err());
        drop(save);
        open().unwrap();
    }
}
