//! A dedicated server with a toy game, on real ports of loopback.

mod config;
mod draining;
mod files;
mod http;
mod joining;
mod rig;
mod saving;
mod toy;
mod transports;
