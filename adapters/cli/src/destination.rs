//! Output files: written whole or not at all, and never over an input.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use tempfile::NamedTempFile;

/// What a picture says that it was made by.
pub const PICTURE_MAKER: &str = "sinew";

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
        let in_its_folder = || {
            Some(
                Path::new(".")
                    .join(name.parent()?)
                    .canonicalize()
                    .ok()?
                    .join(name.file_name()?),
            )
        };
        let path = name
            .canonicalize()
            .ok()
            .or_else(in_its_folder)
            .unwrap_or_else(|| name.to_owned());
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

    /// Refuses to put one `kind` of file in the place of any other, as `run --save level.glb` would if
    /// it were typed for `run level.glb --save F`.
    pub fn spare_sources(&self, kind: &str, recognizes: fn(&[u8]) -> bool) -> anyhow::Result<()> {
        let start = self.start();
        if !start.is_empty() && !recognizes(&start) {
            bail!(
                "{}: it is not a {kind}, and may be a level or a scene, so it will not be overwritten",
                self.name()
            );
        }
        Ok(())
    }

    /// Refuses to put a recording in the place of anything else.
    pub fn spare_all_but_recordings(&self) -> anyhow::Result<()> {
        let start = self.start();
        if !start.is_empty() && !sinew_replicate::Recording::recognizes(&start) {
            bail!(
                "{}: it is not a recording, so it will not be overwritten",
                self.name()
            );
        }
        Ok(())
    }

    /// Refuses to put a Graphviz drawing in the place of anything else, such as another tree.
    pub fn spare_all_but_drawings(&self) -> anyhow::Result<()> {
        let is_named_so = (self.path.extension()).is_some_and(|end| end == "dot" || end == "gv");
        let start = self.start();
        if !is_named_so && !start.is_empty() && !start.starts_with(b"digraph") {
            bail!(
                "{}: it is not a drawing, so it will not be overwritten",
                self.name()
            );
        }
        Ok(())
    }

    /// Refuses to put a picture in the place of a texture, which is an input that is never read: a
    /// PNG of another program's that an input names, or that is named as an input is.
    pub fn spare_textures(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let holds =
            |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
        let (start, Some(name)) = (self.start(), self.path.file_name()) else {
            return Ok(());
        };
        let uses_it = |input: &PathBuf| {
            let is_namesake = input
                .canonicalize()
                .is_ok_and(|input| input.with_extension("") == self.path.with_extension(""));
            is_namesake
                || std::fs::read(input).is_ok_and(|bytes| holds(&bytes, name.as_encoded_bytes()))
        };
        if start.starts_with(b"\x89PNG")
            && !holds(&start, PICTURE_MAKER.as_bytes())
            && inputs.iter().any(uses_it)
        {
            bail!(
                "{}: it looks like a texture of the level, so it will not be overwritten",
                self.name()
            );
        }
        Ok(())
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.path == other.path
    }

    /// The first bytes of what is there now.
    fn start(&self) -> Vec<u8> {
        let mut start = Vec::new();
        let _ = File::open(&self.path).map(|file| file.take(128).read_to_end(&mut start));
        start
    }

    pub fn name(&self) -> String {
        self.name.display().to_string()
    }

    pub fn write(&self, bytes: &[u8]) -> anyhow::Result<()> {
        self.write_with(|file| self.explain(file.write_all(bytes)))
    }

    /// For what is too long to hold in memory. If `fill` fails, nothing is written.
    pub fn write_with<T>(
        &self,
        fill: impl FnOnce(&mut File) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let mut draft = self.explain(self.draft())?;
        if let Ok(existing) = self.path.metadata() {
            // Some file systems have no permissions to set.
            let _ = draft.as_file().set_permissions(existing.permissions());
        }
        let filled = fill(draft.as_file_mut())?;
        self.explain(draft.as_file().sync_all())?;
        self.explain(draft.persist(&self.path))?;
        Ok(filled)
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
        (tempfile::Builder::new().prefix(".sinew-")).make_in(folder, |path| File::create_new(path))
    }

    pub fn explain<T, E>(&self, result: impl Context<T, E>) -> anyhow::Result<T> {
        result.with_context(|| format!("{}: cannot write it", self.name.display()))
    }
}
