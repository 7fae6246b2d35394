//! What sessions make of transports that are full, failing, secure, small or several.

use sinew_link::{
    Address, Channel, Client, ClientConfig, ClientState, Conditions, Event, Grant, Host, Reason,
    Secrets, ServerConfig, Switch, Transport, TransportError,
};

use crate::rig::{Heard, Rig, START, Shared, Tapped, delay, ms, ordered, pattern};

#[test]
fn fragments_sent_into_a_full_socket_each_keep_their_own_bytes() {
    let mut rig = Rig::connected(Conditions::default(), 2);
    let message = pattern(255 * 1024);
    // Unreliable, so that nothing is mended by a resend.
    (0..2).for_each(|id| rig.server.send(id, Channel::UNRELIABLE, &message).unwrap());
    rig.until(400, |rig| {
        rig.tap.borrow_mut().room = Some(rig.ticks as usize % 7);
        rig.players.iter().all(|player| !player.heard.is_empty())
    });
    let whole = [Heard::Message(Channel::UNRELIABLE, message)];
    assert!(rig.players.iter().all(|player| player.heard == whole));
}

#[test]
fn a_server_goes_on_after_its_socket_reports_resets() {
    let mut rig = Rig::connected(Conditions::default(), 1);
    rig.tap
        .borrow_mut()
        .errors
        .extend([TransportError::Failed; 50]);
    rig.players[0]
        .client
        .send(Channel::UNRELIABLE, b"now")
        .unwrap();
    rig.tick();
    assert_eq!(
        rig.heard,
        [(0, Heard::Message(Channel::UNRELIABLE, b"now".into()))]
    );
    assert_eq!(rig.server.dropped().transport_errors, 50);
}

#[test]
fn what_came_before_a_send_found_the_transport_closed_is_still_read() {
    let stopped = Heard::Disconnected(Reason::Stopped);
    for (stops, last) in [(true, stopped), (false, Heard::Suspended)] {
        let mut rig = Rig::connected(Conditions::default(), 1);
        rig.server.send(0, Channel::ORDERED, b"last").unwrap();
        rig.server.flush();
        if stops {
            rig.server.stop();
        }
        let player = &mut rig.players[0];
        player.tap.borrow_mut().refusal = Some(TransportError::Closed);
        player.client.send(Channel::ORDERED, b"late").unwrap();
        player.client.flush();
        rig.tick();
        assert_eq!(rig.players[0].heard, [ordered(b"last"), last]);
    }
}

#[test]
fn a_connection_that_its_transport_ends_is_resumed_at_once() {
    let mut rig = Rig::connected(delay(10), 2);
    let (_, address) = rig.server.peer(0).unwrap().route.unwrap();
    rig.tap
        .borrow_mut()
        .errors
        .push_back(TransportError::Gone(address));
    rig.tick();
    assert_eq!(rig.heard, [(0, Heard::Suspended)]);
    rig.players[0]
        .tap
        .borrow_mut()
        .errors
        .push_back(TransportError::Closed);
    rig.run(10);
    assert_eq!(rig.heard, [(0, Heard::Suspended), (0, Heard::Resumed)]);
}

#[test]
fn a_resume_moves_a_half_sent_message_to_a_smaller_transport_that_encrypts() {
    let mut rig = Rig::connected(delay(25).with_loss(0.05), 2);
    let ((switch, end), tap) = (Switch::new(2), Shared::default());
    assert_eq!(rig.server.add_transport(Tapped(end, tap.clone())), 1);
    rig.tap.borrow_mut().records = true;
    let message = b"secret!!".repeat(30_000);
    rig.server.send(0, Channel::ORDERED, &message).unwrap();
    rig.until(60, |rig| {
        let arrived = rig.players[0]
            .client
            .link()
            .channel_stats(Channel::ORDERED)
            .unwrap()
            .receiving;
        arrived.is_some_and(|progress| progress.done > 30)
    });
    for tap in [&tap, &rig.players[0].tap] {
        let tap = &mut *tap.borrow_mut();
        (tap.limit, tap.is_secure, tap.records) = (Some(1_100), true, true);
    }
    *rig.players[0].switch.borrow_mut() = switch;
    rig.players[0].client.resume();
    rig.run(90);
    assert!(rig.players[0].heard == [Heard::Suspended, Heard::Resumed, ordered(&message)]);
    let transports = [0, 1].map(|id| rig.server.peer(id).unwrap().route.unwrap().0);
    assert_eq!(transports, [1, 0]);

    let legible = |tap: &Shared| {
        let has_text =
            |sent: &&(Address, Vec<u8>)| sent.1.windows(8).any(|bytes| bytes == b"secret!!");
        tap.borrow().sent.iter().filter(has_text).count()
    };
    assert_eq!(legible(&rig.tap), 0);
    // Of the 235 fragments, those that were acked before the move are not sent again.
    assert!((100..235).contains(&legible(&tap)), "{}", legible(&tap));
    assert_eq!(
        tap.borrow().sent[0].1[0] & 15,
        2,
        "the challenge still comes first"
    );
    rig.assert_talks(1, 1);
}

#[test]
fn messages_are_encrypted_unless_both_ends_say_that_their_transport_is_secure() {
    for ends in [[true, false], [false, true], [true, true]] {
        let mut rig = Rig::connected(Conditions::default(), 0);
        rig.join(0);
        let taps = [rig.tap.clone(), rig.players[0].tap.clone()];
        for (tap, is_secure) in taps.iter().zip(ends) {
            let tap = &mut *tap.borrow_mut();
            (tap.is_secure, tap.records) = (is_secure, true);
        }
        rig.run(60);
        rig.forget();
        rig.server.send(0, Channel::ORDERED, b"secret!!").unwrap();
        let client = &mut rig.players[0].client;
        client.send(Channel::ORDERED, b"secret!!").unwrap();
        rig.run(5);
        assert_eq!(rig.heard, [(0, ordered(b"secret!!"))]);
        assert_eq!(rig.players[0].heard, [ordered(b"secret!!")]);
        for tap in taps {
            let sent = &tap.borrow().sent;
            let mut words = sent.iter().flat_map(|(_, datagram)| datagram.windows(8));
            assert_eq!(words.any(|word| word == b"secret!!"), ends == [true; 2]);
        }
    }
}

#[test]
fn what_a_relay_that_encrypts_delivers_late_is_not_taken_for_the_next_connections() {
    let mut rig = Rig::connected(Conditions::default(), 0);
    rig.join(0);
    for tap in [&rig.tap, &rig.players[0].tap] {
        tap.borrow_mut().is_secure = true;
    }
    rig.run(60);
    rig.players[0].tap.borrow_mut().records = true;
    for _ in 0..20 {
        let client = &mut rig.players[0].client;
        client.send(Channel::UNRELIABLE, b"once").unwrap();
        rig.tick();
    }
    let late = std::mem::take(&mut rig.players[0].tap.borrow_mut().sent);

    // A relay gives its user the same address on every connection.
    let (spare, client) = (rig.switch.open(), &mut rig.players[0].client);
    let end = std::mem::replace(&mut client.transport_mut().unwrap().0, spare);
    client.resume();
    rig.tick();
    rig.players[0].client.transport_mut().unwrap().0 = end;
    rig.until(60, |rig| rig.players[0].heard.contains(&Heard::Resumed));
    rig.forget();
    let (now, before) = (rig.now(), rig.server.dropped().total());
    for (to, datagram) in &late {
        let transport = rig.players[0].client.transport_mut().unwrap();
        transport.send(now, *to, datagram).unwrap();
    }
    rig.tick();
    assert_eq!(rig.heard, []);
    assert_eq!(rig.server.dropped().total() - before, late.len() as u64);
    rig.assert_talks(0, 0);
}

#[test]
fn a_host_plays_with_a_friend_who_was_sent_an_invitation_as_text() {
    type Any = Box<dyn Transport + Send + Sync>;
    fn shareable(_: &(impl Send + Sync)) {}
    let secrets = Secrets::standalone([3; 32]);
    let mut host: Host<Any> =
        Host::new(ServerConfig::default(), secrets, &Grant::new(0), START).unwrap();
    let (switch, end) = Switch::new(1);
    host.server.add_transport(end.into());
    let invitation = host.server.invite(&Grant::new(1)).unwrap().to_string();
    let mut friend = Client::new(
        &ClientConfig::default(),
        invitation.parse().unwrap(),
        switch,
        ms(0),
    )
    .unwrap();
    shareable(&host);
    shareable(&friend);

    friend.send(Channel::ORDERED, b"hello").unwrap();
    let mut heard = Vec::new();
    for tick in 0..20 {
        friend.update(ms(16 * tick));
        host.update(START + ms(16 * tick));
        while let Some((_, event)) = host.server.next_event() {
            if let Event::Message(message) = event {
                let bytes = message.bytes.to_vec();
                host.server.send(0, Channel::ORDERED, &bytes).unwrap();
            }
        }
        while let Some(event) = host.client.next_event() {
            heard.push(Heard::from(event));
        }
    }
    assert_eq!(heard, [Heard::Connected, ordered(b"hello")]);
    assert_eq!(friend.state(), ClientState::Connected);
}
