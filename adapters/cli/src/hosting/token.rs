//! `sinew token`: mints tokens with a server's key.

use std::fmt;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{ArgGroup, Args, value_parser};
use serde::Serialize;
use sinew_server::{Key, Mint};

use super::{GAME, load_config};

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("keys").args(["config", "key"]).required(true).multiple(true))]
pub struct Arguments {
    /// The server's config, for its key and its address
    #[arg(long, value_name = "F.toml")]
    config: Option<PathBuf>,
    /// The server's key
    #[arg(long, value_name = "F")]
    key: Option<PathBuf>,
    /// The server's public address, with its UDP port [default: the config's, or 127.0.0.1:7460]
    #[arg(long, value_name = "IP:PORT")]
    address: Option<SocketAddr>,
    /// The player's id, or the first of several [default: random]
    #[arg(long, value_name = "N")]
    client: Option<u64>,
    /// The player's name, of up to 64 bytes
    #[arg(long, default_value = "", hide_default_value = true)]
    name: String,
    /// How many to mint, each for another player
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=16_384))]
    count: u64,
    /// For how long they can be used, up to a year, and only until the server restarts
    #[arg(long, value_name = "S", default_value_t = 600, value_parser = value_parser!(u64).range(1..=366 * 86_400))]
    seconds: u64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    address: SocketAddr,
    seconds: u64,
    tokens: Vec<Minted>,
}

#[derive(Debug, Serialize)]
struct Minted {
    client: u64,
    token: String,
}

pub fn token(arguments: &Arguments) -> anyhow::Result<Report> {
    let config = load_config(arguments.config.as_deref())?;
    let key = arguments.key.as_ref().or(config.key.as_ref());
    let key = Key::load(key.context("the config has no `key`, so no token can be minted for it")?)?;
    let address = arguments.address.unwrap_or(config.address());
    ensure!(
        address.port() != 0 && !address.ip().is_unspecified(),
        "no player can dial {address}: give the server's own with --address"
    );
    let (mut mint, seconds) = (Mint::new(GAME, &key, address)?, arguments.seconds);
    let mut one = |number| {
        let client = match arguments.client {
            Some(first) => (first.checked_add(number)).context("the ids would pass 2^64")?,
            None => Mint::guest_id()?,
        };
        let token = mint.mint(client, &arguments.name, Duration::from_secs(seconds))?;
        let token = token.to_string();
        anyhow::Ok(Minted { client, token })
    };
    Ok(Report {
        address,
        seconds,
        tokens: (0..arguments.count)
            .map(&mut one)
            .collect::<Result<_, _>>()?,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.tokens.iter()).try_for_each(|it| writeln!(formatter, "{}", it.token))
    }
}
