//! A server that the test ticks, its players, and plain HTTP.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;
use sinew_link::{ClientState, ConnectToken};
use sinew_replicate::{Client, ClientConfig};
use sinew_server::{AnyDialer, Config, Dedicated, Game, Protocol, Remote};
use sinew_udp::Clock;

use crate::toy::{Count, Rise, Toy, game};

/// On ports that the system chooses, with UDP alone.
pub fn config() -> Config {
    let mut config = Config::default().with_port(0);
    config.transports = vec![Protocol::Udp];
    config
}

pub fn saving_to(path: &Path) -> Config {
    let mut config = config();
    config.save.file = Some(path.into());
    config
}

pub fn refusal(config: &Config, game: Game<Toy>) -> String {
    Dedicated::start(config, game).unwrap_err().to_string()
}

/// Waits for what must happen. The limit only keeps a failure from hanging.
#[track_caller]
pub fn wait(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed().as_secs() < 120, "it did not happen");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub struct Player {
    pub link: sinew_link::Client<AnyDialer>,
    pub client: Client<Toy>,
}

pub struct Rig {
    pub server: Dedicated<Toy>,
    pub players: Vec<Player>,
    pub clock: Clock,
    pub is_running: bool,
}

impl Rig {
    pub fn new(config: &Config) -> Self {
        Self::with(config, game())
    }

    pub fn with(config: &Config, game: Game<Toy>) -> Self {
        Self {
            server: Dedicated::start(config, game).unwrap(),
            players: Vec::new(),
            clock: Clock::new(),
            is_running: true,
        }
    }

    pub fn remote(&self) -> Remote {
        Remote::new(self.server.url()).unwrap()
    }

    pub fn dial(&mut self, token: ConnectToken, dialer: AnyDialer) {
        let config = sinew_link::ClientConfig::default().with_join_attempts(8);
        self.players.push(Player {
            link: sinew_link::Client::new(&config, token, dialer, self.clock.now()).unwrap(),
            client: Client::new(ClientConfig::default(), Toy::default()).unwrap(),
        });
    }

    /// Adds a guest, and waits until the server has acted on its input.
    pub fn join(&mut self, name: &str) {
        self.dial(self.remote().join(name).unwrap(), AnyDialer::udp());
        self.until_all_play();
    }

    pub fn until_all_play(&mut self) {
        self.until(|rig| {
            let tallies = &rig.server.server().simulation().tallies;
            let plays = |it: &Player| it.client.owned().any(|id| tallies[&id] > 0);
            rig.players.iter().all(plays)
        });
    }

    pub fn state(&self, player: usize) -> ClientState {
        self.players[player].link.state()
    }

    pub fn step(&mut self) {
        for Player { link, client } in &mut self.players {
            if let Some(own) = { client.owned().next() } {
                client.set_input::<Rise>(own, &Count(1)).unwrap();
            }
            client.update(link, self.clock.now());
        }
        self.is_running = self.server.tick(|_| {});
    }

    #[track_caller]
    pub fn until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        wait(|| {
            self.step();
            std::thread::sleep(Duration::from_millis(14));
            is_done(self)
        });
    }

    pub fn get(&self, path: &str) -> Answer {
        self.ask(&format!("GET {path}"), "", "")
    }

    /// Each of `headers` ends its own line.
    pub fn ask(&self, line: &str, headers: &str, body: &str) -> Answer {
        let host = self.server.url().strip_prefix("http://").unwrap();
        let (mut stream, mut text) = (TcpStream::connect(host).unwrap(), Vec::new());
        let length = body.len();
        let head = format!("Host: {host}\r\nConnection: close\r\nContent-Length: {length}\r\n");
        let request = format!("{line} HTTP/1.1\r\n{head}{headers}\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        // A server that has not read the whole request resets the connection after its answer.
        let _ = stream.read_to_end(&mut text);
        let text = String::from_utf8(text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    /// The value of one series.
    pub fn metric(&self, series: &str) -> f64 {
        let (page, start) = (self.get("/metrics").body, format!("sinew_{series} "));
        let value = page.lines().find_map(|line| line.strip_prefix(&start));
        value.expect(series).parse().unwrap()
    }
}

pub struct Answer {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        (self.head.lines()).find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}
