//! Behavior trees from files: Sinew's JSON and binary forms, and `BehaviorTree.CPP`'s XML.

mod nodes;
mod tidy;
mod xml;

use std::path::{Path, PathBuf};

use sinew_behavior::{Definition, Host, Problem, Registry, Tree};

use crate::loader::Load;
use crate::spelling::unknown;
use crate::text::excerpt;
use crate::{Cause, Error, Loader, Place, json};

/// Reads a behavior tree from disk, and builds it on the host's nodes. The content decides whether
/// it is JSON, binary or XML, not the name.
///
/// # Errors
///
/// If a file cannot be read or is malformed, or as [`Tree::new`].
pub fn load_tree<H: Host>(
    path: impl AsRef<Path>,
    registry: &Registry<H>,
) -> Result<Tree<H>, Error> {
    Loader::new().tree(path)?.build(registry)
}

/// A behavior tree that has been read, and not yet checked against the host's nodes.
#[derive(Clone, Debug)]
pub struct LoadedTree {
    definition: Definition,
    /// The file, then those that it includes, each with the number of the lines before it.
    files: Vec<(PathBuf, u32)>,
}

impl LoadedTree {
    /// What the file says.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// Builds it on the host's nodes.
    ///
    /// # Errors
    ///
    /// As [`Tree::new`], with the file, the line of an XML file, and the nearest known name.
    pub fn build<H: Host>(&self, registry: &Registry<H>) -> Result<Tree<H>, Error> {
        Tree::new(self.definition.clone(), registry).map_err(|error| {
            let line = match error {
                sinew_behavior::Error::Node { line, .. } => line,
                _ => None,
            };
            let found = self.files.iter().rfind(|file| Some(file.1) < line);
            let (file, before) = found.unwrap_or(&self.files[0]);
            let place = line.map_or(Place::File, |line| Place::Line((line - before) as usize));
            Cause::Behavior(error).at(place).in_file(file)
        })
    }
}

/// An error of a tree, cut short where it is long, with what a misspelled name may have meant.
pub(crate) fn describe(error: &sinew_behavior::Error) -> String {
    let message = excerpt(&error.to_string(), 1000);
    if let sinew_behavior::Error::Node { problem, .. } = error
        && let Problem::Unknown { what, name, known } = &**problem
        && let Cause::UnknownName { nearest, .. } =
            unknown(what, name, known.iter().map(String::as_str))
    {
        return format!("{message}; the nearest known one is `{nearest}`");
    }
    message
}

#[expect(clippy::missing_errors_doc, reason = "`load_tree` states them")]
impl Loader<'_> {
    /// Reads a behavior tree as [`load_tree`] does, and leaves building it for later.
    pub fn tree(&mut self, path: impl AsRef<Path>) -> Result<LoadedTree, Error> {
        self.load(path.as_ref(), None, read)
    }

    /// The same, for bytes at hand. `name` goes into errors, and included files are beside it.
    pub fn tree_from_bytes(
        &mut self,
        name: impl AsRef<Path>,
        bytes: &[u8],
    ) -> Result<LoadedTree, Error> {
        self.load(name.as_ref(), Some(bytes), read)
    }
}

fn read(load: &mut Load<'_, '_>, path: &Path, bytes: &[u8]) -> Result<LoadedTree, Error> {
    let is_named_xml = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
    let definition = match bytes.trim_ascii_start().first() {
        _ if Definition::recognizes(bytes) => {
            Definition::load(bytes).map_err(|error| Cause::Behavior(error).at(Place::File))?
        }
        Some(b'<') => return xml::read(load, path, bytes),
        first if is_named_xml && first != Some(&b'{') => return xml::read(load, path, bytes),
        _ => json::parse_deep(bytes)?,
    };
    let files = vec![(path.to_owned(), 0)];
    Ok(LoadedTree { definition, files })
}
