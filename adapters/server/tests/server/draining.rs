//! How a server ends.

use sinew_link::{ClientState, Reason};
use sinew_server::{AnyDialer, DRAINING};

use crate::rig::{Rig, config, saving_to, wait};

#[test]
fn a_draining_server_saves_takes_nobody_new_and_plays_on_until_the_last_has_left() {
    let folder = tempfile::tempdir().unwrap();
    let mut config = saving_to(&folder.path().join("world"));
    (config.drain_seconds, config.save.every_seconds) = (3_600, 3_600);
    let mut rig = Rig::new(&config);
    rig.join("");
    let late = rig.remote().join("").unwrap();
    rig.server.control().drain();
    rig.until(|rig| rig.get("/health").json()["status"] == "draining");
    assert_eq!(rig.get("/health").status, 503);
    assert_eq!(rig.ask("POST /join", "", "").status, 503);
    rig.until(|rig| rig.metric("saves_total") == 1.0);

    rig.dial(late, AnyDialer::udp());
    rig.until(|rig| rig.state(1) == ClientState::Disconnected(Reason::Kicked(DRAINING)));
    assert!(rig.is_running && rig.server.server().entities().count() == 1);
    rig.server.tick(|tick| assert!(tick.is_draining));
    rig.players[0].link.disconnect(0);
    rig.until(|rig| !rig.is_running);
}

#[test]
fn players_who_stay_past_the_deadline_or_a_stop_are_told_that_the_server_stopped() {
    for drain_seconds in [0, 3_600] {
        let mut config = config();
        config.drain_seconds = drain_seconds;
        let mut rig = Rig::new(&config);
        rig.join("");
        match drain_seconds {
            0 => rig.server.control().drain(),
            _ => rig.server.control().stop(),
        }
        rig.step();
        assert!(!rig.is_running);
        rig.server.finish().unwrap();
        let link = &mut rig.players[0].link;
        wait(|| {
            link.update(rig.clock.now());
            matches!(link.state(), ClientState::Disconnected(_))
        });
        assert_eq!(link.state(), ClientState::Disconnected(Reason::Stopped));
    }
}
