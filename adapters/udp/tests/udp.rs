//! UDP over real sockets, on loopback.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use sinew_link::{
    Address, Channel, Client, ClientConfig, Event, Grant, Secrets, Server, ServerConfig, Transport,
};
use sinew_udp::{Clock, Udp, UdpDialer, entropy};

fn local() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

fn conforms(listen: impl Fn() -> Udp) {
    let listen = || {
        let udp = listen();
        let address = udp.local_address();
        (udp, address)
    };
    sinew_conformance::check(listen, UdpDialer::default);
}

#[test]
fn it_conforms_over_ipv4() {
    conforms(|| Udp::listen(local()).unwrap());
}

#[test]
fn it_conforms_over_ipv6() {
    let address = "[::1]:0".parse().unwrap();
    if std::net::UdpSocket::bind(address).is_err() {
        return eprintln!("skipped: this system has no IPv6 loopback");
    }
    conforms(|| Udp::listen(address).unwrap());
}

#[test]
fn it_conforms_on_the_hosts_runtime_even_if_that_never_runs() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()
        .unwrap();
    conforms(|| Udp::listen_on(local(), runtime.handle()).unwrap());
}

#[test]
fn a_port_in_use_is_named_and_is_free_again_as_soon_as_it_is_dropped() {
    let mut udp = Udp::listen(local()).unwrap();
    let address = udp.local_address();
    let error = Udp::listen(address).unwrap_err();
    assert!(
        error.kind() == ErrorKind::AddrInUse && error.to_string().contains(&address.to_string())
    );
    for _ in 0..5 {
        drop(udp);
        udp = Udp::listen(address).unwrap();
    }
}

#[test]
fn what_comes_between_polls_is_kept_in_order() {
    let [mut server, mut client] = [Udp::listen, Udp::bind].map(|open| open(local()).unwrap());
    let (to, now) = (Address::Socket(server.local_address()), Duration::ZERO);
    for number in 0..5_000_u32 {
        let datagram = number.to_le_bytes().repeat(300);
        client.send(now, to, &datagram).unwrap();
        if number % 50 == 49 {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
    let mut buffer = [0; 4];
    let next = || (server.receive(now, &mut buffer).unwrap()).map(|_| u32::from_le_bytes(buffer));
    let numbers: Vec<_> = std::iter::from_fn(next).collect();
    // They are more than any socket's own buffer holds. A starved thread may still miss a few.
    assert!(
        numbers.len() > 4_500 && numbers.is_sorted_by(|a, b| a < b),
        "{}",
        numbers.len()
    );
}

#[test]
fn a_thousand_clients_hold_on_one_server() {
    const CLIENTS: usize = 1_000;
    const ROUNDS: u8 = 30;
    rlimit::increase_nofile_limit(4_096).unwrap();
    let (clock, udp) = (Clock::new(), Udp::listen(local()).unwrap());
    let config = ServerConfig::default()
        .with_addresses([udp.local_address()])
        .with_max_peers(CLIENTS);
    let mut server =
        Server::new(config, Secrets::standalone(entropy().unwrap()), clock.now()).unwrap();
    server.add_transport(udp);
    // One thread plays them all, on a machine that may be busy.
    let patience = Duration::from_mins(2);
    let config = ClientConfig::default().with_resume_after(patience);
    let join = |id| {
        let token = server
            .invite(&Grant::new(id).with_timeout(patience))
            .unwrap();
        let mut client = Client::new(&config, token, UdpDialer::default(), clock.now()).unwrap();
        client.send(Channel::ORDERED, &[0; 32]).unwrap();
        (client, 0)
    };
    let mut clients: Vec<_> = (0..CLIENTS as u64).map(join).collect();

    // Each client sends a number, and the next when the server has echoed it, with some state.
    let (start, mut server_bytes) = (Instant::now(), 0);
    while clients
        .iter()
        .any(|(client, round)| *round < ROUNDS || client.resume_tokens() < 8)
    {
        assert!(start.elapsed() < patience);
        for (client, round) in &mut clients {
            client.poll(clock.now());
            while let Some(event) = client.next_event() {
                match event {
                    Event::Message(message) if message.channel == Channel::ORDERED => {
                        assert_eq!(message.bytes, [*round; 32]);
                        *round += 1;
                        if *round < ROUNDS {
                            client.send(Channel::ORDERED, &[*round; 32]).unwrap();
                        }
                    }
                    event => assert!(matches!(event, Event::Connected | Event::Message(_))),
                }
            }
            client.flush();
        }
        let tick = || {
            server.poll(clock.now());
            while let Some((id, event)) = server.next_event() {
                if let Event::Message(message) = event {
                    let echo: [u8; 32] = message.bytes.try_into().unwrap();
                    server.send(id, Channel::ORDERED, &echo).unwrap();
                    server.send(id, Channel::NEWEST_ONLY, &[0; 500]).unwrap();
                } else {
                    assert_eq!(event, Event::Connected);
                }
            }
            server.flush();
        };
        server_bytes += allocation_counter::measure(tick).bytes_current;
    }
    let each = server_bytes as usize / CLIENTS;
    println!("{each} bytes of the server's memory for each client");
    assert!(
        server.clients().len() == CLIENTS && each < 16 << 10,
        "{each}"
    );
}
