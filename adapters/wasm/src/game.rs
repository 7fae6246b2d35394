//! A client of the sample game, on the browser's transports.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use sinew_link::{ClientConfig, ClientState, Reason};
use sinew_physics::Serial;
use sinew_replicate::{Client, ClientEvent, Fault, NetId};
use sinew_samples::game::{Caught, Controls, Game, Level, Match, Senses, Thing, Throw, Use};
use sinew_wasm_physics::write_triangles;
use sinew_wasm_physics::{Numbers, Result, parse_verbatim, reply};
use sinew_web::{BrowserDialer, Clock, Monitor};
use sinew_world::World;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::audio::RawAudio;
use crate::files::RawFiles;
use crate::puppets::Puppets;

/// What a server's `/join` gives, with only the transports to try, at whole URLs.
#[derive(Deserialize)]
struct Welcome {
    level: String,
    version: u64,
    token: String,
    certificate_hashes: Vec<String>,
    webtransport: Option<String>,
    webrtc: Option<String>,
    websocket: Option<String>,
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawGame {
    client: Client<Match>,
    link: sinew_link::Client<BrowserDialer>,
    senses: Senses,
    puppets: Puppets,
    monitor: Monitor,
    clock: Clock,
    last_frame: Duration,
    resumes: u32,
    fault: Option<Fault>,
}

impl RawGame {
    fn world(&self) -> &World {
        self.senses.world()
    }

    fn player(&self) -> Option<NetId> {
        self.client.owned().next()
    }

    fn cause(&self, reason: Reason) -> String {
        let told = match reason {
            Reason::Kicked(code) => Fault::from_code(code),
            _ => None,
        };
        match (self.fault.or(told), reason, self.monitor.last_failure()) {
            (Some(fault), ..) => fault.to_string(),
            (_, Reason::Unreachable | Reason::TimedOut, Some(last)) => format!("{reason} ({last})"),
            _ => reason.to_string(),
        }
    }
}

#[wasm_bindgen]
impl RawGame {
    pub fn create(
        welcome: &str,
        audio: &mut RawAudio,
        files: &RawFiles,
        file: Option<String>,
    ) -> Result<Self> {
        let it: Welcome = parse_verbatim(welcome)?;
        let level = match file {
            Some(name) => sinew_levels::bake(&files.loader().layout(&name)?, &Serial)
                .map_err(|error| JsError::new(&format!("{name}: {error}")))?,
            None => Level::village()?,
        };
        if it.level != level.name() {
            let (theirs, ours) = (it.level, level.name());
            let cause = format!(
                "the server's level is `{theirs}`, and this client's is `{ours}`: both need the same file"
            );
            return Err(JsError::new(&cause));
        }
        let (mut dialer, clock) = (BrowserDialer::new(), Clock::new());
        if let Some(url) = it.webtransport {
            let hashes = it
                .certificate_hashes
                .iter()
                .map(|it| sinew_web::parse_hash(it));
            dialer =
                dialer.with_web_transport(url, hashes.collect::<std::result::Result<Vec<_>, _>>()?);
        }
        if let Some(url) = it.webrtc {
            dialer = dialer.with_web_rtc(url);
        }
        if let Some(url) = it.websocket {
            dialer = dialer.with_web_socket(url);
        }
        let config = (ClientConfig::default().with_version(it.version)).with_join_attempts(3);
        Ok(Self {
            monitor: dialer.monitor(),
            link: sinew_link::Client::new(&config, it.token.parse()?, dialer, clock.now())?,
            client: Client::new(
                sinew_replicate::ClientConfig::default(),
                Game::start(&level),
            )?,
            senses: Senses::new(audio.controller())?,
            puppets: Puppets::new(&level)?,
            clock,
            last_frame: Duration::ZERO,
            resumes: 0,
            fault: None,
        })
    }

    pub fn update(&mut self, audio: &mut RawAudio) -> Result {
        let now = self.clock.now();
        self.client.update(&mut self.link, now);
        while let Some(event) = self.client.next_event() {
            match event {
                ClientEvent::Resumed => self.resumes += 1,
                ClientEvent::Dropped(fault) => self.fault = Some(fault),
                _ => self.senses.take(&event),
            }
        }
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.last_frame, now));
        (self.senses.update(
            &self.client,
            audio.controller(),
            elapsed.as_secs_f32().min(0.25),
        ))
        .map_err(|error| JsError::new(&error.to_string()))
    }

    pub fn set_controls(&mut self, x: f32, z: f32, jump: bool) -> Result {
        if let Some(player) = self.player() {
            self.client.set_input(
                player,
                &Controls::default().with_heading([x, z]).with_jump(jump),
            )?;
        }
        Ok(())
    }

    pub fn act(&mut self, is_throw: bool) -> Result {
        match self.player() {
            Some(player) if is_throw => self.client.act(player, &Throw)?,
            Some(player) => self.client.act(player, &Use)?,
            None => {}
        }
        Ok(())
    }

    pub fn leave(&mut self) {
        self.link.disconnect(0);
    }

    pub fn status(&self) -> String {
        let (state, cause) = match self.link.state() {
            ClientState::Disconnected(reason) => ("ended", Some(self.cause(reason))),
            ClientState::Resuming => ("resuming", None),
            ClientState::Connected if self.player().is_some() => ("playing", None),
            _ => ("joining", None),
        };
        let status = json!({
            "state": state,
            "cause": cause,
            "transport": self.monitor.carrier().map(|it| it.to_string().to_lowercase()),
            "roundTrip": self.link.link().stats().round_trip.as_secs_f64(),
            "resumes": self.resumes,
            "corrections": self.client.stats().corrections,
        });
        status.to_string()
    }

    pub fn things(&self) -> usize {
        let (world, own) = (self.world(), self.player().map(Into::into));
        let rows = world.all::<Thing>().filter_map(|(entity, &thing)| {
            let (body, caught) = (
                self.puppets.body(world, entity, own)?,
                world.get::<Caught>(entity),
            );
            let about = (
                thing as u8,
                Some(entity) == own,
                u32::from(caught.map_or(0, |it| it.0)),
            );
            Some((body, about, world.pose(entity).ok()?))
        });
        reply(|out| out.each(rows))
    }

    /// Where the server last had the player, which no prediction moves.
    pub fn confirmed(&self) -> usize {
        let body =
            (self.player()).and_then(|it| self.client.latest::<sinew_world::network::Body>(it));
        reply(|out| out.each(body.map(|it| it.pose().position)))
    }

    pub fn colliders(&self) -> usize {
        reply(|out| {
            self.puppets
                .write(out, self.world(), self.player().map(Into::into));
        })
    }

    pub fn triangles(&self, body: f64, collider: f64, as_materials: bool) -> Result<usize> {
        write_triangles(&self.puppets.world, body, collider, as_materials)
    }

    pub fn clearance(&self, numbers: &[f64]) -> Result<Option<f32>> {
        let (mut it, physics) = (Numbers(numbers), self.client.simulation().world().physics());
        let hit = physics
            .query()
            .fixed_only()
            .cast_ray(it.position(), it.vector(), it.scalar())?;
        Ok(hit.map(|it| it.distance))
    }

    pub fn smoke_grid(&self) -> usize {
        let grid = self.senses.smoke().map(|it| it.0.settings());
        reply(|out| out.each(grid.map(|it| (it.origin, it.cells, it.cell_size))))
    }

    pub fn smoke_cells(&self) -> usize {
        let cells = self
            .senses
            .smoke()
            .and_then(|(smoke, field)| smoke.cells(field).ok());
        reply(|out| {
            out.each(
                cells
                    .iter()
                    .flat_map(sinew_fluid::FieldView::rows)
                    .flatten()
                    .copied(),
            );
        })
    }
}
