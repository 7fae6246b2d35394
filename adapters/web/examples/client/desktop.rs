//! UDP, the system's clock and its sound device.

use std::time::Duration;

pub use sinew_cpal::Output;
use sinew_server::Remote;
pub use sinew_udp::{Clock, UdpDialer as Dialer};

use crate::{Player, Result};

pub fn run() -> Result<()> {
    let address = std::env::args().nth(1);
    let token = Remote::new(address.as_deref().unwrap_or("127.0.0.1"))?.join("Example")?;
    let mut player = Player::join(token, Dialer::default())?;
    loop {
        eprint!("\r{:60}", player.frame()?);
        std::thread::sleep(Duration::from_millis(16));
    }
}
