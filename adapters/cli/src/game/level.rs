//! Loads a level of the sample game.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sinew_assets::{Loader, Printable};
use sinew_jobs::Serial;
use sinew_samples::game::Level;

use crate::report::complain;

/// With no file, it is the village.
pub fn load_level(path: Option<&Path>) -> anyhow::Result<Level> {
    load_level_and_inputs(path).map(|it| it.0)
}

/// With the files that were read.
pub fn load_level_and_inputs(path: Option<&Path>) -> anyhow::Result<(Level, Vec<PathBuf>)> {
    let Some(path) = path else {
        return Ok((Level::village()?, Vec::new()));
    };
    let mut loader = Loader::new();
    let layout = loader.layout(path)?;
    layout
        .warnings()
        .iter()
        .for_each(|it| complain("warning", &Printable(it)));
    let level = sinew_levels::bake(&layout, &Serial).map_err(anyhow::Error::from_boxed);
    Ok((
        level.with_context(|| path.display().to_string())?,
        loader.paths().into(),
    ))
}
