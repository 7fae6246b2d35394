//! Sinew's link and mixer in a browser, for games that are Rust compiled to wasm.
//!
//! A [`BrowserDialer`] stands where a `UdpDialer` does on the desktop, a [`Clock`] where that crate's
//! does, and an [`Output`] where `sinew-cpal`'s does.
//!
//! ```no_run
//! use sinew_link::{Client, ClientConfig, ConnectToken};
//! use sinew_web::{BrowserDialer, Clock, Output};
//!
//! # fn join(token: ConnectToken, hash: [u8; 32]) -> Result<(), Box<dyn std::error::Error>> {
//! let dialer = BrowserDialer::new()
//!     .with_web_transport("https://game.example:4433", [hash])
//!     .with_web_rtc("https://game.example/offer")
//!     .with_web_socket("wss://game.example/link");
//! let (clock, config) = (Clock::new(), ClientConfig::default().with_join_attempts(3));
//! let mut client = Client::new(&config, token, dialer, clock.now())?;
//! let mut audio = Output::open(sinew_audio::Config::default())?;
//!
//! // In each frame:
//! client.update(clock.now());
//! audio.update();
//! # Ok(())
//! # }
//! ```
//!
//! Bind the module with `wasm-bindgen --target web`. The crate compiles for other targets too, where
//! calling it panics. docs/web.md has the rest.

mod clock;
mod dialer;
mod hex;
mod output;
mod transport;
mod worklet;

pub use clock::Clock;
pub use dialer::{BrowserDialer, Carrier, HashError, Monitor, parse_hash};
pub use output::{Error, Output, OutputState};
pub use transport::BrowserTransport;
