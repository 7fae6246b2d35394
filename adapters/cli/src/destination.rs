//! Output files: written whole or not at all, and never over an input.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use sinew_assets::SavedRun;
use tempfile::NamedTempFile;

/// A place to which a file may be written.
#[derive(Debug)]
pub struct Destination {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that a link is written through and not replaced.
    path: PathBuf,
}

impl Destination {
    /// Checks the place now, so that a mistake shows before the long work and not after it.
    pub fn new(name: &Path, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        let path = name.canonicalize().unwrap_or_else(|_| name.to_owned());
        let is_input = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == path);
        if inputs.iter().any(is_input) {
            bail!(
                "{}: it is an input, so it will not be overwritten",
                name.display()
            );
        }
        let destination = Self {
            name: name.to_owned(),
            path,
        };
        destination.explain(destination.draft())?;
        Ok(destination)
    }

    /// Refuses to put a saved run in the place of a level or a scene, as `run --save level.glb`
    /// would if it were typed for `run level.glb --save F`.
    pub fn spare_sources(&self) -> anyhow::Result<()> {
        let extension = self
            .path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let mut start = Vec::new();
        if ["obj", "gltf", "glb", "json"]
            .iter()
            .any(|&known| extension == known)
            && let Ok(file) = std::fs::File::open(&self.path)
            && file
                .take(64)
                .read_to_end(&mut start)
                .is_ok_and(|read| read > 0)
            && !SavedRun::recognizes(&start)
        {
            bail!(
                "{}: it looks like a level or a scene, so it will not be overwritten",
                self.name()
            );
        }
        Ok(())
    }

    pub fn name(&self) -> String {
        self.name.display().to_string()
    }

    pub fn write(&self, bytes: &[u8]) -> anyhow::Result<()> {
        self.explain(self.draft().and_then(|mut draft| {
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.path)?;
            Ok(())
        }))
    }

    /// A file beside the destination, which a rename can put in its place. Dropping removes it.
    fn draft(&self) -> io::Result<NamedTempFile> {
        if let Ok(existing) = self.path.metadata() {
            if !existing.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            } else if existing.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
        }
        let folder = Path::new(".").join(self.path.parent().unwrap_or(Path::new("")));
        // Made by `File`, it gets the user's usual permissions, and errors leave out its name.
        (tempfile::Builder::new().prefix(".sinew-"))
            .make_in(folder, |path| std::fs::File::create_new(path))
    }

    fn explain<T>(&self, result: io::Result<T>) -> anyhow::Result<T> {
        result.with_context(|| format!("{}: cannot write it", self.name.display()))
    }
}
