//! `sinew serve`, `sinew token` and `sinew join`: the sample game on real ports. See docs/server.md.

pub mod join;
mod logs;
pub mod serve;
pub mod token;

use std::path::Path;

use sinew_server::Config;

/// What tokens and saves know the sample game by.
const GAME: &str = "sinew-sample";

fn load_config(file: Option<&Path>) -> anyhow::Result<Config> {
    Ok(file.map(Config::load).transpose()?.unwrap_or_default())
}
