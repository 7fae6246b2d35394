//! What stands for `tls.rs` in a build that has only UDP.

#![allow(
    clippy::unused_self,
    clippy::unnecessary_wraps,
    reason = "the signatures are those of `tls.rs`"
)]

use std::time::Duration;

use super::{AnyDialer, Listeners};
use crate::{Config, Error, Protocol, Remote};

#[derive(Debug)]
pub struct Upkeep;

impl Upkeep {
    pub const fn hashes(&self) -> Vec<String> {
        Vec::new()
    }

    pub const fn renew(&mut self, _now: Duration) -> bool {
        false
    }

    pub const fn wait_until_closed(&self) {}
}

pub const fn listen(_: &Config, _: &mut Listeners) -> Result<Upkeep, Error> {
    Ok(Upkeep)
}

#[derive(Clone, Debug, Default)]
pub struct Watch(());

impl Watch {
    pub const fn close(&self) -> Option<String> {
        None
    }
}

pub fn dialer(_: &Remote, protocol: Protocol, _: &str, _: &[String]) -> Result<AnyDialer, Error> {
    Err(Error::NotBuilt(protocol))
}
