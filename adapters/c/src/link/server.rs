//! Sessions with many clients.

use sinew_link::{Address, Channel, PeerInfo, SendError, Server, ServerConfig, Switch};
use sinew_udp::Udp;

use super::address::{SinewAddress, sockets};
use super::session::{
    SinewChannelConfig, SinewChannelStats, SinewLinkEvent, SinewLinkStats, channel_stats,
    link_config, time,
};
use super::tokens::{SinewGrant, SinewToken, secrets};
use super::transport::{AnyTransport, SinewSwitch, SinewTransport};
use crate::prelude::*;

/// Sessions with many clients, each named by the id in its token. In each tick: poll, read its events, send
/// and flush. Every `now` is in microseconds, and with a private key must count from the Unix epoch.
pub struct SinewLinkServer(Server<AnyTransport>);
objects!(SinewLinkServer: Server<AnyTransport>);

#[repr(C)]
pub struct SinewLinkServerConfig {
    /// Names the game. Tokens with another get no answer.
    pub protocol_id: u64,
    /// The game's. A client with another is told this one.
    pub version: u64,
    /// Where clients reach it, which its tokens say. A switch or a transport of yours may need none.
    pub addresses: *const SinewAddress,
    pub address_count: usize,
    /// The 32 bytes that it shares with a backend, or NULL if it only makes its own invitations.
    pub private_key: *const u8,
    /// NULL for the system's. Give 32 bytes only to repeat a test: every session's keys are drawn from them.
    pub entropy: *const u8,
    /// 64.
    pub max_peers: usize,
    /// The seconds for which a session outlives its connection: 30.
    pub grace: f64,
    /// How many tokens for resuming a client holds: 8.
    pub resume_tokens: u32,
    /// With none, it has the four `SINEW_CHANNEL_*`.
    pub channels: *const SinewChannelConfig,
    pub channel_count: usize,
    pub reserved: [u64; 8],
}

/// What a server knows of one session.
#[repr(C)]
pub struct SinewPeerInfo {
    pub is_suspended: bool,
    pub address: SinewAddress,
    pub stats: SinewLinkStats,
    /// What its grant held, padded with zeros.
    pub user_data: [u8; 232],
    pub reserved: [u32; 8],
}

fn peer(server: &Server<AnyTransport>, client: u64) -> Result<PeerInfo<'_>> {
    Ok(server.peer(client).ok_or(SendError::NoSession)?)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_link_server_config() -> SinewLinkServerConfig {
    let config = ServerConfig::default();
    SinewLinkServerConfig {
        protocol_id: config.protocol_id,
        version: config.version,
        addresses: std::ptr::null(),
        address_count: 0,
        private_key: std::ptr::null(),
        entropy: std::ptr::null(),
        max_peers: config.max_peers,
        grace: config.grace.to_c(),
        resume_tokens: config.resume_tokens,
        channels: std::ptr::null(),
        channel_count: 0,
        reserved: FRESH,
    }
}

/// Starts a server with no transport.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_create(
    config: *const SinewLinkServerConfig,
    now: u64,
    server: *mut *mut SinewLinkServer,
) -> SinewStatus {
    create(server, || {
        let given = get(config)?;
        given.reserved.check::<SinewLinkServerConfig>()?;
        let mut config = ServerConfig::default();
        config.protocol_id = given.protocol_id;
        config.version = given.version;
        if given.address_count > 0 {
            config.addresses = sockets(given.addresses, given.address_count)?;
        }
        config.max_peers = given.max_peers;
        config.grace = given.grace.to_rust()?;
        config.resume_tokens = given.resume_tokens;
        config.link = link_config(given.channels, given.channel_count)?;
        let secrets = secrets(given.private_key, given.entropy)?;
        Ok(Server::new(config, secrets, time(now))?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_destroy(server: *mut SinewLinkServer) -> SinewStatus {
    destroy(server)
}

/// Takes clients over UDP, with a thread that keeps what comes between polls. `bound`, which may be NULL,
/// gets the address with the port that the system chose.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_listen(
    server: *mut SinewLinkServer,
    address: *const SinewAddress,
    bound: *mut SinewAddress,
) -> SinewStatus {
    give_id(bound, || {
        let (mut server, udp) = (write(server)?, Udp::listen(get(address)?.socket()?)?);
        let bound = Address::Socket(udp.local_address()).to_c();
        server.add_transport(udp.into());
        Ok(bound)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_add_transport(
    server: *mut SinewLinkServer,
    transport: *const SinewTransport,
) -> SinewStatus {
    run(|| {
        write(server)?.add_transport(get(transport)?.open()?);
        Ok(())
    })
}

/// Takes clients over a new switch: the host's own player, or those of a test. The seed is for its faults.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_add_switch(
    server: *mut SinewLinkServer,
    seed: u64,
    network: *mut *mut SinewSwitch,
) -> SinewStatus {
    create(network, || {
        let (switch, end) = Switch::new(seed);
        write(server)?.add_transport(Box::new(end));
        Ok(switch)
    })
}

/// Mints a token for this server, with no backend.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_invite(
    server: *mut SinewLinkServer,
    grant: *const SinewGrant,
    token: *mut SinewToken,
) -> SinewStatus {
    give(token, || {
        Ok(write(server)?.invite(&get(grant)?.to_rust()?)?.to_c())
    })
}

/// Moves the clock, and takes in what has arrived. Call it at least 20 times a second.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_poll(server: *mut SinewLinkServer, now: u64) -> SinewStatus {
    run(|| {
        write(server)?.poll(time(now));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_next_event(
    server: *mut SinewLinkServer,
    event: *mut SinewLinkEvent,
) -> SinewStatus {
    give(event, || {
        Ok(SinewLinkEvent::new(write(server)?.next_event()))
    })
}

/// Queues a copy of a message. It gives `SINEW_FULL` while the channel's queue is.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_send(
    server: *mut SinewLinkServer,
    client: u64,
    channel: u8,
    bytes: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| Ok(write(server)?.send(client, Channel(channel), slice(bytes.cast(), size)?)?))
}

/// Sends what is queued, as far as congestion control allows.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_flush(server: *mut SinewLinkServer) -> SinewStatus {
    run(|| {
        write(server)?.flush();
        Ok(())
    })
}

/// Those that have a session, by rising id.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_clients(
    server: *const SinewLinkServer,
    clients: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((clients, capacity, count), |list| {
        list.extend(read(server)?.clients());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_peer(
    server: *const SinewLinkServer,
    client: u64,
    info: *mut SinewPeerInfo,
) -> SinewStatus {
    give(info, || {
        let server = read(server)?;
        let peer = peer(&server, client)?;
        Ok(SinewPeerInfo {
            is_suspended: peer.route.is_none(),
            address: peer.route.map_or(Address::Id(0), |route| route.1).to_c(),
            stats: peer.link.stats().to_c(),
            user_data: *peer.user_data,
            reserved: Reserved::NEW,
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_channel_stats(
    server: *const SinewLinkServer,
    client: u64,
    channel: u8,
    stats: *mut SinewChannelStats,
) -> SinewStatus {
    give(stats, || {
        channel_stats(peer(&*read(server)?, client)?.link, channel)
    })
}

/// Flushes to a client, and ends its session with a code of the game's.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_disconnect(
    server: *mut SinewLinkServer,
    client: u64,
    code: u32,
) -> SinewStatus {
    run(|| {
        let had_session = write(server)?.disconnect(client, code);
        Ok(had_session.then_some(()).ok_or(SendError::NoSession)?)
    })
}

/// Tells every client, and closes every transport. The last events can still be read.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_link_server_stop(server: *mut SinewLinkServer) -> SinewStatus {
    run(|| {
        write(server)?.stop();
        Ok(())
    })
}
