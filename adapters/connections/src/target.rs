//! Where a dialer connects, and which name it asks for there.

use std::net::{IpAddr, SocketAddr};

use sinew_link::Dial;

use crate::Failure;

/// Where a dialer connects. The default is the address in the token, with a certificate for that address.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    host: Option<String>,
    port: Option<u16>,
    name: Option<String>,
    path: String,
}

/// Where one attempt goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Destination {
    /// The server's socket.
    pub address: SocketAddr,
    /// The host name or IP address that its certificate must be for.
    pub name: String,
    path: String,
}

impl Target {
    /// A host name or an IP address, whatever the token says. A name is looked up at each attempt, off
    /// the game's thread, and its addresses take turns.
    pub fn host(host: impl Into<String>, port: u16) -> Self {
        Self {
            host: Some(host.into()),
            port: Some(port),
            ..Self::default()
        }
    }

    /// Goes to this port, as when the token names that of the server's UDP.
    #[must_use]
    pub const fn with_port(mut self, port: u16) -> Self {
        self.port = Some(port);
        self
    }

    /// Asks for this name, and for a certificate for it, without looking it up.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Asks for this path, for the sake of a proxy. A listener takes any.
    #[must_use]
    pub fn with_path(mut self, path: impl Into<String>) -> Self {
        self.path = path.into();
        self
    }

    /// For a transport: finds where an attempt goes.
    ///
    /// # Errors
    ///
    /// If the name or the path cannot stand in a URL, or there is no address.
    #[doc(hidden)]
    pub async fn resolve(&self, dial: Dial) -> Result<Destination, Failure> {
        let bad = |what: &dyn std::fmt::Debug, why| Failure::Target(format!("{what:?}: {why}"));
        let [host, name] = [&self.host, &self.name].map(|text| {
            Some(
                text.as_deref()?
                    .trim_start_matches('[')
                    .trim_end_matches(']'),
            )
        });
        for text in [host, name].into_iter().flatten() {
            let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-._".contains(it);
            if text.is_empty() || !text.chars().all(is_allowed) && text.parse::<IpAddr>().is_err() {
                return Err(bad(&text, "it is neither a host name nor an IP address"));
            }
        }
        if !self.path.chars().all(|it| it.is_ascii_graphic()) {
            return Err(bad(&self.path, "a path must be percent-encoded"));
        }
        let mut address = dial.server;
        address.set_port(self.port.unwrap_or(address.port()));
        if let Some(host) = host {
            let found = tokio::net::lookup_host((host, address.port())).await;
            let found: Vec<_> = found.into_iter().flatten().collect();
            let turn = (dial.attempt as usize).checked_rem(found.len());
            address = found[turn.ok_or_else(|| bad(&host, "it has no address"))?];
        }
        if address.ip().is_unspecified() || address.port() == 0 {
            return Err(bad(&address, "give the server `addresses` for its tokens"));
        }
        Ok(Destination {
            address,
            name: (name.or(host)).map_or_else(|| address.ip().to_string(), Into::into),
            path: self.path.trim_start_matches('/').into(),
        })
    }
}

impl Destination {
    /// Its URL, under a scheme such as `wss`.
    #[doc(hidden)]
    pub fn url(&self, scheme: &str) -> String {
        let (name, port, path) = (&self.name, self.address.port(), &self.path);
        if name.contains(':') {
            format!("{scheme}://[{name}]:{port}/{path}")
        } else {
            format!("{scheme}://{name}:{port}/{path}")
        }
    }
}
