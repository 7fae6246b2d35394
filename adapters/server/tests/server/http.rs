//! Health, metrics and joining, as a probe, a scraper and a page see them.

use serde_json::json;
use sinew_server::Dedicated;

use crate::rig::{Rig, config, refusal, wait};
use crate::toy::game;

#[test]
fn health_says_how_far_the_game_is_and_when_it_has_stalled() {
    let mut rig = Rig::new(&config());
    // On a busy machine, the server can really stall between a tick and the question.
    rig.until(|rig| {
        let (answer, tick) = (rig.get("/health"), rig.server.server().tick());
        answer.status == 200 && answer.json() == json!({"status": "ok", "tick": tick, "players": 0})
    });
    wait(|| {
        std::thread::sleep(std::time::Duration::from_millis(250));
        rig.get("/health").status == 503
    });
    assert_eq!(rig.get("/health").json()["status"], "stalled");
}

#[test]
fn metrics_count_ticks_and_players_and_keep_what_those_who_left_have_sent() {
    let mut rig = Rig::new(&config());
    rig.join("");
    rig.join("");
    let ticks = rig.server.server().tick() as f64;
    assert_eq!(rig.metric("tick_seconds_count"), ticks);
    assert_eq!(rig.metric("tick_seconds_bucket{le=\"+Inf\"}"), ticks);
    for series in [
        "players{transport=\"udp\"}",
        "entities",
        "sessions_total",
        "guest_tokens_total",
    ] {
        assert_eq!(rig.metric(series), 2.0, "{series}");
    }
    let mut received = 0;
    rig.server.tick(|tick| {
        let of = |client| tick.link.peer(client).unwrap().link.stats().bytes_received;
        received = tick.link.clients().map(of).sum();
    });
    assert_eq!(rig.metric("received_bytes_total"), received as f64);

    rig.players.iter_mut().for_each(|it| it.link.disconnect(0));
    rig.until(|rig| rig.server.server().clients().count() == 0);
    assert_eq!(rig.metric("players{transport=\"udp\"}"), 0.0);
    assert!(rig.metric("received_bytes_total") >= received as f64 && received > 0);
}

#[test]
fn a_levels_name_stays_within_its_label() {
    let rig = Rig::with(&config(), game().with_level_name("a\"} 1\nb\\"));
    let page = rig.get("/metrics").body;
    assert!(page.contains(r#"{game="toy",level="a\"} 1\nb\\",sinew="#));
    assert!(
        page.lines()
            .all(|it| it.starts_with("sinew_") || it.starts_with("# "))
    );
}

#[test]
fn a_guest_is_told_all_that_it_needs() {
    let rig = Rig::with(&config(), game().with_version(3));
    let mut welcome = rig.ask("POST /join", "", "").json();
    let fields = welcome.as_object_mut().unwrap();
    let token = fields.remove("token").unwrap();
    let token: sinew_link::ConnectToken = token.as_str().unwrap().parse().unwrap();
    assert!(fields.remove("client").unwrap().is_u64());
    assert_eq!(welcome, rig.get("/server").json());
    let expected = json!({
        "game": "toy", "version": 3, "level": "field", "tick_rate": 60, "guests": true,
        "transports": {"udp": token.servers()[0]}, "certificate_hashes": [],
    });
    assert_eq!(welcome, expected);
}

#[test]
fn a_bad_request_is_told_why() {
    let rig = Rig::new(&config());
    let long_name = json!({"name": "é".repeat(33)}).to_string();
    for (line, body, status, cause) in [
        ("POST /join", "name=Ada", 400, "the body is refused"),
        ("POST /join", "{\"client\": 1}", 400, "unknown field"),
        ("POST /join", &long_name, 400, "at most 64 bytes"),
        ("POST /join", &" ".repeat(33_000), 413, "32 KiB"),
        ("GET /join", "", 405, "only POST"),
        ("DELETE /health", "", 405, "only GET"),
        ("POST /webrtc", "v=0", 404, "does not take webrtc"),
        ("GET /", "", 404, "/health"),
    ] {
        let answer = rig.ask(line, "", body);
        let error = answer.json()["error"].to_string();
        assert!(
            answer.status == status && error.contains(cause),
            "{line}: {error}"
        );
    }
    assert_eq!(rig.metric("guest_tokens_total"), 0.0);
}

#[test]
fn only_pages_from_loopback_or_from_named_sites_may_join() {
    let mut config = config();
    (config.guests, config.http.origins) = (Some(true), vec!["play.example".into()]);
    let rig = Rig::new(&config);
    for (origin, is_welcome) in [
        ("http://localhost:5173", true),
        ("http://[::1]:8000", true),
        ("https://play.example", true),
        ("https://localhost.other.example", false),
        ("https://display.example", false),
        ("null", false),
    ] {
        let ask = |line| rig.ask(line, &format!("Origin: {origin}\r\n"), "");
        assert_eq!(ask("POST /join").status, if is_welcome { 200 } else { 403 });
        for answer in ["OPTIONS /join", "POST /join", "GET /server"].map(ask) {
            let allowed = answer.header("access-control-allow-origin");
            assert_eq!(allowed, is_welcome.then_some(origin));
        }
    }
}

#[test]
fn a_port_that_is_taken_is_named() {
    let (first, mut config) = (Dedicated::start(&config(), game()).unwrap(), config());
    let address = first.url().strip_prefix("http://").unwrap();
    config.ports.http = address.rsplit(':').next().unwrap().parse().ok();
    let expected = format!("cannot listen for http: cannot bind {address}: ");
    assert!(refusal(&config, game()).starts_with(&expected));
}
