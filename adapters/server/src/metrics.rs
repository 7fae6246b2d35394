//! What a server counts, and its text for Prometheus. No label holds anything that a player chose.

use std::fmt::{Display, Write};
use std::time::{Duration, Instant};

use sinew_link::{Dropped, LinkStats};
use sinew_replicate::PeerStats;

use crate::Description;

/// The upper bounds of the tick time's buckets, in seconds.
const BUCKETS: [f64; 10] = [
    0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064, 0.128,
];

type Reading = fn(&LinkStats, &PeerStats) -> u64;

/// What is summed over all sessions, past ones too: a name, its help, and where it is read.
pub const TOTALS: [(&str, &str, Reading); 9] = [
    ("sent_bytes", "Bytes sent, before encryption.", |link, _| {
        link.bytes_sent
    }),
    (
        "received_bytes",
        "Bytes received, after decryption.",
        |link, _| link.bytes_received,
    ),
    ("sent_packets", "Packets sent.", |link, _| link.packets_sent),
    (
        "lost_packets",
        "Packets sent and never acknowledged.",
        |link, _| link.packets_lost,
    ),
    (
        "deferred_updates",
        "Updates that a budget put off.",
        |_, peer| peer.deferred,
    ),
    (
        "late_commands",
        "Commands that came after their tick.",
        |_, peer| peer.late,
    ),
    (
        "malformed_messages",
        "Messages that could not be read.",
        |_, peer| peer.malformed,
    ),
    (
        "forbidden_commands",
        "Commands that were not allowed.",
        |_, peer| peer.forbidden,
    ),
    (
        "throttled_commands",
        "Commands beyond a player's rates.",
        |_, peer| peer.throttled,
    ),
];

#[derive(Clone, Debug, Default)]
pub struct Metrics {
    /// Before the first tick, it is the start.
    pub last_tick_at: Option<Instant>,
    pub ticks: u64,
    pub skipped_ticks: u64,
    pub tick_time: Duration,
    /// How many ticks took no longer than each bound.
    pub tick_buckets: [u64; BUCKETS.len()],
    pub entities: usize,
    /// By transport. Suspended players are on none.
    pub connected: Vec<(&'static str, usize)>,
    pub players: usize,
    pub max_players: usize,
    pub longest_round_trip: Duration,
    pub sessions: u64,
    pub resumes: u64,
    pub faults: u64,
    pub guest_tokens: u64,
    pub totals: [u64; TOTALS.len()],
    pub dropped: Dropped,
    pub saves: u64,
    pub write_failures: u64,
    /// Since the Unix epoch.
    pub saved_at: Duration,
    pub recording_bytes: usize,
}

impl Metrics {
    pub fn count_tick(&mut self, time: Duration) {
        (self.ticks, self.last_tick_at) = (self.ticks + 1, Some(Instant::now()));
        self.tick_time += time;
        for (count, bound) in self.tick_buckets.iter_mut().zip(BUCKETS) {
            *count += u64::from(time.as_secs_f64() <= bound);
        }
    }

    pub fn render(&self, description: &Description, is_draining: bool) -> String {
        let mut page = Page::default();
        let labels = [
            ("game", &*description.game),
            ("level", &description.level),
            ("sinew", env!("CARGO_PKG_VERSION")),
        ];
        page.family("info", "gauge", "What is being served.");
        page.sample("info", &labels, 1);
        page.gauge("draining", "Whether it is draining.", u8::from(is_draining));
        self.render_ticks(&mut page);
        self.render_players(&mut page);
        self.render_traffic(&mut page);
        page.counter("saves", "Saves written.", self.saves);
        let help = "Saves and recordings that could not be written.";
        page.counter("write_failures", help, self.write_failures);
        let help = "When the world was last saved, or 0.";
        page.gauge("last_save_timestamp_seconds", help, self.saved_at.as_secs());
        let help = "Memory that the recording takes.";
        page.gauge("recording_bytes", help, self.recording_bytes);
        page.0
    }

    fn render_ticks(&self, page: &mut Page) {
        page.family("tick_seconds", "histogram", "The time that a tick takes.");
        for (bound, count) in BUCKETS.iter().zip(self.tick_buckets) {
            page.sample("tick_seconds_bucket", &[("le", &bound.to_string())], count);
        }
        page.sample("tick_seconds_bucket", &[("le", "+Inf")], self.ticks);
        page.sample("tick_seconds_sum", &[], self.tick_time.as_secs_f64());
        page.sample("tick_seconds_count", &[], self.ticks);
        let help = "Ticks left out to catch up.";
        page.counter("skipped_ticks", help, self.skipped_ticks);
        page.gauge("entities", "Replicated entities.", self.entities);
    }

    fn render_players(&self, page: &mut Page) {
        page.family("players", "gauge", "Sessions. Suspended ones are on none.");
        let connected: usize = self.connected.iter().map(|it| it.1).sum();
        let suspended = [("none", self.players - connected)];
        for (transport, count) in self.connected.iter().chain(&suspended) {
            page.sample("players", &[("transport", transport)], count);
        }
        page.gauge("max_players", "How many there may be.", self.max_players);
        page.counter("sessions", "Sessions begun.", self.sessions);
        page.counter("resumes", "Sessions resumed after a drop.", self.resumes);
        page.counter("faults", "Players dropped for a fault.", self.faults);
        page.counter("guest_tokens", "Tokens given to guests.", self.guest_tokens);
    }

    fn render_traffic(&self, page: &mut Page) {
        let (longest, dropped) = (self.longest_round_trip.as_secs_f64(), self.dropped);
        page.gauge("longest_round_trip_seconds", "Of any player.", longest);
        for ((name, help, _), total) in TOTALS.iter().zip(self.totals) {
            page.counter(name, help, total);
        }
        page.family("dropped_packets_total", "counter", "Packets not taken.");
        for (cause, count) in [
            ("malformed", dropped.malformed),
            ("repeated", dropped.repeated),
            ("forged", dropped.forged),
            ("unexpected", dropped.unexpected),
            ("refused", dropped.refused),
        ] {
            page.sample("dropped_packets_total", &[("cause", cause)], count);
        }
    }
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn family(&mut self, name: &str, kind: &str, help: &str) {
        let _ = writeln!(self.0, "# HELP sinew_{name} {help}");
        let _ = writeln!(self.0, "# TYPE sinew_{name} {kind}");
    }

    fn sample(&mut self, name: &str, labels: &[(&str, &str)], value: impl Display) {
        let label = |(key, text): &(&str, &str)| {
            let text = text.replace('\\', "\\\\").replace('"', "\\\"");
            let text = text.replace('\n', "\\n").replace(char::is_control, " ");
            format!("{key}=\"{text}\"")
        };
        let _ = match labels.iter().map(label).collect::<Vec<_>>().join(",") {
            labels if labels.is_empty() => writeln!(self.0, "sinew_{name} {value}"),
            labels => writeln!(self.0, "sinew_{name}{{{labels}}} {value}"),
        };
    }

    fn gauge(&mut self, name: &str, help: &str, value: impl Display) {
        self.family(name, "gauge", help);
        self.sample(name, &[], value);
    }

    fn counter(&mut self, name: &str, help: &str, value: u64) {
        let name = format!("{name}_total");
        self.family(&name, "counter", help);
        self.sample(&name, &[], value);
    }
}
