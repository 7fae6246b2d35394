//! Encrypted sessions between a server and its clients.

mod address;

mod transport;

pub(crate) mod session;

mod tokens;

pub(crate) mod server;

pub(crate) mod client;
