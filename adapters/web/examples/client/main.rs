//! One client of the sample game, for the desktop and the browser. A bot plays, and you hear what it does.
//!
//! This file is the same on both. `desktop.rs` and `browser.rs` choose the dialer, the clock and the output,
//! get a token, and call it in each frame. docs/web.md has the commands.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;

use std::time::Duration;

use sinew_link::{ClientConfig, ClientState, ConnectToken};
use sinew_replicate::Client;
use sinew_samples::game::{Bot, Game, Level, Match, Senses};
use sinew_world::network::Body;

#[cfg(target_arch = "wasm32")]
use browser::{Clock, Dialer, Output};
#[cfg(not(target_arch = "wasm32"))]
use desktop::{Clock, Dialer, Output};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Debug)]
struct Player {
    link: sinew_link::Client<Dialer>,
    client: Client<Match>,
    senses: Senses,
    audio: Output,
    bot: Bot,
    clock: Clock,
    last_frame: Duration,
}

impl Player {
    fn join(token: ConnectToken, dialer: Dialer) -> Result<Self> {
        let (level, mut audio) = (
            Level::village()?,
            Output::open(sinew_audio::Config::default())?,
        );
        let (clock, config) = (Clock::new(), ClientConfig::default().with_join_attempts(3));
        Ok(Self {
            link: sinew_link::Client::new(&config, token, dialer, clock.now())?,
            client: Client::new(
                sinew_replicate::ClientConfig::default(),
                Game::start(&level),
            )?,
            senses: Senses::new(&mut audio)?,
            audio,
            bot: Bot::new(1),
            clock,
            last_frame: Duration::ZERO,
        })
    }

    /// Gives a line on how it goes, or why it has ended.
    fn frame(&mut self) -> Result<String> {
        let now = self.clock.now();
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.last_frame, now));
        self.bot.play(&mut self.client);
        self.client.update(&mut self.link, now);
        while let Some(event) = self.client.next_event() {
            self.senses.take(&event);
        }
        self.senses.update(
            &self.client,
            &mut self.audio,
            elapsed.as_secs_f32().min(0.25),
        )?;
        self.audio.update();
        while self.audio.next_notice().is_some() {}

        let body = self
            .client
            .owned()
            .find_map(|it| self.client.shown::<Body>(it));
        match (self.link.state(), body) {
            (ClientState::Disconnected(reason), _) => Err(reason.into()),
            (state, Some(body)) => Ok(format!("{state:?}, at {:.1}", body.pose().position)),
            (state, None) => Ok(format!("{state:?}")),
        }
    }
}

fn main() {
    // In a browser, the page calls `browser::Page`.
    #[cfg(not(target_arch = "wasm32"))]
    if let Err(error) = desktop::run() {
        eprintln!("\n{error}");
        std::process::exit(1);
    }
}
