//! A server's log, on standard error.

use clap::Args;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

#[derive(Debug, Args)]
pub struct Logs {
    /// What to log: off, error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: tracing_subscriber::filter::LevelFilter,
    /// Log one JSON object on each line
    #[arg(long)]
    log_json: bool,
}

impl Logs {
    pub fn start(&self) {
        // The transports' libraries log what strangers send, so they are left out.
        let filter = Targets::new().with_target("sinew", self.log);
        let layer = (fmt::layer().with_writer(std::io::stderr))
            .with_target(false)
            .log_internal_errors(false);
        let layer = if self.log_json {
            layer.json().flatten_event(true).boxed()
        } else {
            layer.boxed()
        };
        tracing_subscriber::registry()
            .with(layer)
            .with(filter)
            .init();
    }
}
