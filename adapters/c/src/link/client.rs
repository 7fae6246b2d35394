//! One player's session.

use sinew_link::{
    Address, Channel, Client, ClientConfig, ClientState, ConnectToken, Dial, Dialer, Switch,
    TransportError,
};
use sinew_udp::UdpDialer;

use super::address::SinewAddress;
use super::session::{
    SINEW_NO_CLIENT, SinewChannelConfig, SinewChannelStats, SinewLinkEvent, SinewLinkStats,
    channel_stats, link_config, time,
};
use super::tokens::SinewToken;
use super::transport::{AnyTransport, SinewSwitch, SinewTransport};
use crate::prelude::*;

/// One player's session. In each tick: poll, read its events, send and flush. `now` may count from any time.
pub struct SinewLinkClient(Client<AnyDialer>);
objects!(SinewLinkClient: Client<AnyDialer>);

/// Starts to open a fresh transport to one of a token's servers, without blocking, and says whether it could.
/// It fills in the transport, and changes `server` if that has another address on it.
pub type SinewDial = Option<
    extern "C" fn(
        context: *mut c_void,
        attempt: u32,
        server: *mut SinewAddress,
        transport: *mut SinewTransport,
    ) -> bool,
>;

#[repr(C)]
pub struct SinewLinkClientConfig {
    /// The game's, which must be the server's.
    pub version: u64,
    /// The server's.
    pub channels: *const SinewChannelConfig,
    pub channel_count: usize,
    /// The seconds of silence after which it resumes on a fresh transport: 1.5.
    pub resume_after: f64,
    /// How many transports it opens for one resume, and waits on for a join: 8 and 1.
    pub attempts: u32,
    pub join_attempts: u32,
    /// It goes over UDP, unless it has a switch or a `dial`.
    pub network: *const SinewSwitch,
    pub context: *mut c_void,
    pub dial: SinewDial,
    pub reserved: [u64; 8],
}

pub(crate) enum AnyDialer {
    Udp,
    Switch(Switch),
    Host(SinewDial, *mut c_void),
}

impl Dialer for AnyDialer {
    type Transport = AnyTransport;

    fn dial(&mut self, dial: Dial) -> std::result::Result<(AnyTransport, Address), TransportError> {
        match self {
            Self::Udp => UdpDialer::default()
                .dial(dial)
                .map(|(udp, server)| (udp.into(), server)),
            Self::Switch(switch) => Ok((Box::new(switch.open()), Switch::SERVER)),
            Self::Host(callback, context) => {
                let (mut server, mut transport) =
                    (Address::Socket(dial.server).to_c(), SinewTransport::NONE);
                if !callback.is_some_and(|it| {
                    it(*context, dial.attempt, &raw mut server, &raw mut transport)
                }) {
                    return Err(TransportError::Failed);
                }
                let opened = transport
                    .open()
                    .and_then(|transport| Ok((transport, server.to_rust()?)));
                opened.map_err(|_| TransportError::Failed)
            }
        }
    }
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewLinkState {
    Connecting,
    Connected,
    Resuming,
    Disconnected,
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_link_client_config() -> SinewLinkClientConfig {
    let config = ClientConfig::default();
    SinewLinkClientConfig {
        version: config.version,
        channels: std::ptr::null(),
        channel_count: 0,
        resume_after: config.resume_after.to_c(),
        attempts: config.attempts,
        join_attempts: config.join_attempts,
        network: std::ptr::null(),
        context: std::ptr::null_mut(),
        dial: None,
        reserved: FRESH,
    }
}

/// Starts to join. A token must never be given to two clients.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_create(
    config: *const SinewLinkClientConfig,
    token: *const SinewToken,
    now: u64,
    client: *mut *mut SinewLinkClient,
) -> SinewStatus {
    create(client, || {
        let given = get(config)?;
        given.reserved.check::<SinewLinkClientConfig>()?;
        let mut config = ClientConfig::default();
        config.version = given.version;
        config.link = link_config(given.channels, given.channel_count)?;
        config.resume_after = given.resume_after.to_rust()?;
        config.attempts = given.attempts;
        config.join_attempts = given.join_attempts;
        let dialer = match (given.network.is_null(), given.dial) {
            (true, None) => AnyDialer::Udp,
            (true, dial) => AnyDialer::Host(dial, given.context),
            (false, None) => AnyDialer::Switch(read(given.network)?.clone()),
            (false, Some(_)) => {
                return Err(invalid("a client has a switch or a `dial`, and not both"));
            }
        };
        let token = ConnectToken::from_bytes(&get(token)?.bytes)?;
        Ok(Client::new(&config, token, dialer, time(now))?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_destroy(client: *mut SinewLinkClient) -> SinewStatus {
    destroy(client)
}

/// Moves the clock, and takes in what has arrived. Call it at least 20 times a second.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_poll(client: *mut SinewLinkClient, now: u64) -> SinewStatus {
    run(|| {
        write(client)?.poll(time(now));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_next_event(
    client: *mut SinewLinkClient,
    event: *mut SinewLinkEvent,
) -> SinewStatus {
    give(event, || {
        Ok(SinewLinkEvent::new(
            write(client)?.next_event().map(|it| (SINEW_NO_CLIENT, it)),
        ))
    })
}

/// Queues a copy of a message, also while it connects or resumes.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_send(
    client: *mut SinewLinkClient,
    channel: u8,
    bytes: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| Ok(write(client)?.send(Channel(channel), slice(bytes.cast(), size)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_flush(client: *mut SinewLinkClient) -> SinewStatus {
    run(|| {
        write(client)?.flush();
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_state(
    client: *const SinewLinkClient,
    state: *mut SinewLinkState,
) -> SinewStatus {
    give(state, || {
        Ok(match read(client)?.state() {
            ClientState::Connected => SinewLinkState::Connected,
            ClientState::Resuming => SinewLinkState::Resuming,
            ClientState::Disconnected(_) => SinewLinkState::Disconnected,
            _ => SinewLinkState::Connecting,
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_stats(
    client: *const SinewLinkClient,
    stats: *mut SinewLinkStats,
) -> SinewStatus {
    give(stats, || Ok(read(client)?.link().stats().to_c()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_channel_stats(
    client: *const SinewLinkClient,
    channel: u8,
    stats: *mut SinewChannelStats,
) -> SinewStatus {
    give(stats, || channel_stats(read(client)?.link(), channel))
}

/// Resumes on a fresh transport, as when the system says that the network has changed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_resume(client: *mut SinewLinkClient) -> SinewStatus {
    run(|| {
        write(client)?.resume();
        Ok(())
    })
}

/// Flushes, and says goodbye with a code of the game's.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_client_disconnect(
    client: *mut SinewLinkClient,
    code: u32,
) -> SinewStatus {
    run(|| {
        write(client)?.disconnect(code);
        Ok(())
    })
}
