//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::Error;

const MAX_SMALL_BYTES: u64 = 1 << 20;

/// A config or a key.
pub fn read_small(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(MAX_SMALL_BYTES + 1).read_to_end(&mut bytes)))
        .map_err(|error| Error::reading(path, error))?;
    (bytes.len() as u64 <= MAX_SMALL_BYTES)
        .then_some(bytes)
        .ok_or_else(|| Error::file(path, "it is longer than the limit of 1 MiB"))
}

pub fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(Path::new("")))
}

/// The same name, with one more ending.
pub fn beside(path: &Path, ending: &str) -> PathBuf {
    path.with_added_extension(ending)
}

/// Puts `bytes` in the place of a file, which stays whole if the process or the machine dies meanwhile.
/// The draft has a fixed name, so that such deaths leave no more than one behind.
pub fn replace(path: &Path, bytes: &[u8], keep_as: Option<&Path>) -> Result<(), Error> {
    let draft = beside(path, "part");
    let write = || -> io::Result<()> {
        let _ = fs::remove_file(&draft);
        let mut file = File::create_new(&draft)?;
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        if let Some(kept) = keep_as.filter(|_| path.exists()) {
            // By a link, so that the file is never missing. Not every file system has them.
            let _ = fs::remove_file(kept);
            let _ = fs::hard_link(path, kept);
        }
        fs::rename(&draft, path)?;
        // This makes the rename outlast a loss of power, where a folder can be opened.
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Ok(())
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&draft);
        Error::writing(path, error)
    })
}
