//! The browser's transports, clock and audio worklet.

use serde_json::Value;
pub use sinew_web::{BrowserDialer as Dialer, Clock, Output};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::{Player, Result};

#[wasm_bindgen]
#[derive(Debug)]
pub struct Page(Player);

#[wasm_bindgen]
impl Page {
    /// Takes what the server's `/join` gave.
    pub fn join(welcome: &str) -> std::result::Result<Self, JsError> {
        join(welcome)
            .map(Self)
            .map_err(|error| JsError::new(&error.to_string()))
    }

    pub fn frame(&mut self) -> std::result::Result<String, JsError> {
        self.0
            .frame()
            .map_err(|error| JsError::new(&error.to_string()))
    }
}

fn join(welcome: &str) -> Result<Player> {
    let welcome: Value = serde_json::from_str(welcome)?;
    let (mut dialer, way) = (Dialer::new(), |name| welcome["transports"][name].as_str());
    if let Some(url) = way("webtransport") {
        let hashes = welcome["certificate_hashes"]
            .as_array()
            .into_iter()
            .flatten();
        let hashes = hashes.filter_map(Value::as_str).map(sinew_web::parse_hash);
        dialer =
            dialer.with_web_transport(url, hashes.collect::<std::result::Result<Vec<_>, _>>()?);
    }
    if let Some(url) = way("webrtc") {
        dialer = dialer.with_web_rtc(url);
    }
    if let Some(url) = way("websocket") {
        dialer = dialer.with_web_socket(url);
    }
    let token = welcome["token"]
        .as_str()
        .ok_or("the server gave no token")?;
    Player::join(token.parse()?, dialer)
}
