//! The client's side of a session: it joins, notices a drop, and resumes.

mod arrivals;
mod config;

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::net::SocketAddr;
use core::time::Duration;

pub use config::ClientConfig;

use super::control::{self, MAX_TICKETS};
use super::event::Story;
use super::line::{Dropped, Line, Outlet, RECEIVE_BYTES, RESEND};
use super::{Event, Reason};
use crate::netcode::{CHALLENGE_BYTES, Challenge, Kind, Ticket};
use crate::time::{Micros, SECOND, micros};
use crate::wire::Writer;
use crate::{Address, Channel, ConfigError, ConnectToken, Dial, Dialer, Link};
use crate::{SendError, Transport, TransportError};

/// Where a client stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientState {
    /// It has not yet joined.
    Connecting,
    /// Messages flow.
    Connected,
    /// The connection has dropped, and it is opening another.
    Resuming,
    /// It is over.
    Disconnected(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Requesting,
    Responding,
    Greeting,
    Open,
}

/// One transport, and how far the handshake on it has come.
#[derive(Debug)]
struct Call<T> {
    transport: T,
    server: Address,
    stage: Stage,
    challenge: Challenge,
    resend_at: Micros,
}

/// One player's session with a server.
///
/// Each tick, [`poll`](Self::poll), read the [events](Self::next_event), [`send`](Self::send) and
/// [`flush`](Self::flush). Times may be from any origin.
#[derive(Debug)]
pub struct Client<D: Dialer> {
    dialer: D,
    call: Option<Call<D::Transport>>,
    line: Line,
    link: Link,
    story: Story,
    hello: Vec<u8>,
    protocol: u64,
    /// Once it has joined, only the one that answered.
    servers: Vec<SocketAddr>,
    /// The token in use, and those for resuming.
    ticket: Ticket,
    spares: VecDeque<Ticket>,
    /// How many attempts at this join or resume have begun, and how many may.
    attempt: u32,
    attempts: u32,
    /// A join ends when this attempt, or a later one, times out.
    join_attempts: u32,
    /// When the attempt or the connection last made progress.
    heard_at: Micros,
    now: Micros,
    timeout: Micros,
    resume_after: Micros,
    token_expires: Micros,
    dropped: Dropped,
}

impl<D: Dialer> Client<D> {
    /// Starts to join. A token must never be given to two clients.
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits.
    pub fn new(
        config: &ClientConfig,
        token: ConnectToken,
        dialer: D,
        now: Duration,
    ) -> Result<Self, ConfigError> {
        config.check()?;
        let now = micros(now);
        Ok(Self {
            dialer,
            call: None,
            line: Line::new(token.protocol, token.ticket.keys, token.ticket.mark()),
            link: control::new_link(&config.link, now),
            story: Story::default(),
            hello: control::hello(config.version, &config.link),
            protocol: token.protocol,
            timeout: token.timeout(),
            token_expires: now + micros(token.lifetime()),
            join_attempts: config.join_attempts.max(token.servers.len() as u32),
            servers: token.servers,
            ticket: token.ticket,
            spares: VecDeque::new(),
            attempt: 0,
            attempts: config.attempts,
            heard_at: now,
            now,
            resume_after: micros(config.resume_after),
            dropped: Dropped::default(),
        })
    }

    /// Where it stands.
    pub const fn state(&self) -> ClientState {
        match self.story.ending() {
            Some(reason) => ClientState::Disconnected(reason),
            None if !self.story.has_begun() => ClientState::Connecting,
            None if self.story.is_suspended() => ClientState::Resuming,
            None => ClientState::Connected,
        }
    }

    /// Its link, for the estimates and the queues.
    pub const fn link(&self) -> &Link {
        &self.link
    }

    /// The datagrams that it has dropped.
    pub const fn dropped(&self) -> Dropped {
        self.dropped
    }

    /// How many tokens it holds for resuming. With none, a drop ends the session.
    pub fn resume_tokens(&self) -> usize {
        self.spares.len()
    }

    /// The transport that is open now.
    pub fn transport_mut(&mut self) -> Option<&mut D::Transport> {
        Some(&mut self.call.as_mut()?.transport)
    }

    /// Queues a copy of a message, also while it connects or resumes.
    ///
    /// # Errors
    ///
    /// As [`Link::send`], and if the session is over.
    #[inline]
    pub fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        match self.story.ending() {
            Some(_) => Err(SendError::NoSession),
            None => self.link.send(channel, message),
        }
    }

    /// The next thing that has happened.
    #[inline]
    pub fn next_event(&mut self) -> Option<Event<'_>> {
        self.story.next_event(&mut self.link)
    }

    /// [`poll`](Self::poll), and then [`flush`](Self::flush).
    pub fn update(&mut self, now: Duration) {
        self.poll(now);
        self.flush();
    }

    /// Moves the clock, and takes in what has arrived.
    pub fn poll(&mut self, now: Duration) {
        // What waits after a long freeze is old. The server, which may have heard nothing for a moment
        // before it too, has given up this connection.
        let was_frozen = micros(now) > self.now + self.timeout - SECOND / 4;
        self.now = self.now.max(micros(now));
        self.link.advance(now);
        self.receive();
        while let Some((bytes, _)) = self.link.extra().receive() {
            if self.spares.len() == MAX_TICKETS as usize {
                self.spares.pop_front();
            }
            self.spares.extend(Ticket::from_bytes(bytes));
            self.link.extra().trim();
        }
        let is_late = self.now - self.heard_at >= self.patience();
        let is_unspent = (self.call.as_ref())
            .is_some_and(|call| matches!(call.stage, Stage::Requesting | Stage::Responding));
        match self.state() {
            ClientState::Connected if is_late => self.drop_call(),
            ClientState::Connected if was_frozen => self.resume(),
            ClientState::Connecting if self.now >= self.token_expires => {
                self.end(Reason::TokenExpired);
            }
            // The silence was its own, so the attempt does not count.
            ClientState::Connecting if was_frozen && is_unspent => {
                self.attempt -= 1;
                self.drop_call();
            }
            ClientState::Connecting if is_late && self.attempt >= self.join_attempts => {
                self.end(Reason::Unreachable);
            }
            _ => {}
        }
        let is_idle = self.call.is_none() && (self.attempt == 0 || !self.story.has_begun());
        if matches!(
            self.state(),
            ClientState::Connecting | ClientState::Resuming
        ) && (is_late || is_idle)
        {
            self.dial();
        }
    }

    /// How long the attempt or the connection may go with no progress.
    fn patience(&self) -> Micros {
        let round_trips = 2 * self.link.round_trip();
        match self.state() {
            ClientState::Resuming => {
                (SECOND << self.attempt.saturating_sub(1).min(3)) + round_trips
            }
            ClientState::Connected if !self.spares.is_empty() => {
                self.timeout.min(self.resume_after + round_trips)
            }
            _ => self.timeout,
        }
    }

    /// Sends what is queued, as far as congestion control allows.
    pub fn flush(&mut self) {
        let Some(call) = &mut self.call else {
            return;
        };
        let (transport, to, now) = (&mut call.transport, call.server, self.now);
        let outlet = &mut Outlet { transport, to, now };
        match call.stage {
            Stage::Open => {
                if self.line.pump(outlet, &mut self.link).is_err() {
                    // The server's goodbye may have come since the last poll.
                    self.receive();
                    self.drop_call();
                }
                return;
            }
            _ if now < call.resend_at => return,
            Stage::Requesting => {
                let mut buffer = [0; RECEIVE_BYTES];
                let mut writer = Writer::new(&mut buffer);
                self.ticket.write_request(self.protocol, &mut writer);
                let length = writer.length();
                if outlet.send(&buffer[..length]) == Err(TransportError::Full) {
                    return;
                }
            }
            Stage::Responding => self.line.say(outlet, Kind::Response, &call.challenge),
            Stage::Greeting => {
                control::set_secure(&mut self.hello, outlet.transport.is_secure());
                self.line.say(outlet, Kind::Payload, &self.hello);
            }
        }
        // Requests are large, so they too back off, until one is answered.
        let back_off = if call.stage == Stage::Requesting {
            self.attempt.min(4)
        } else {
            1
        };
        call.resend_at = now + RESEND * Micros::from(back_off);
    }

    /// Resumes on a fresh transport at the next poll, as when the system says that the network has
    /// changed. It does nothing unless the client is connected and has a token for it.
    pub fn resume(&mut self) {
        if self.state() == ClientState::Connected && !self.spares.is_empty() {
            self.drop_call();
        }
    }

    /// Flushes, says goodbye with a code of the game's, and closes the transport.
    ///
    /// What is lost now is not sent again. To be sure of a last message, first wait until its channel
    /// has [none queued](crate::ChannelStats::queued_messages).
    pub fn disconnect(&mut self, code: u32) {
        self.flush();
        if let Some(call) = &mut self.call {
            let (transport, to, now) = (&mut call.transport, call.server, self.now);
            self.line
                .say_goodbye(&mut Outlet { transport, to, now }, Reason::Left(code));
            call.transport.hang_up(to);
        }
        self.end(Reason::Left(code));
    }

    fn end(&mut self, reason: Reason) {
        self.story.end(reason);
        self.call = None;
        self.spares = VecDeque::new();
    }

    fn drop_call(&mut self) {
        if self.state() == ClientState::Connected {
            self.story.suspend();
        }
        self.call = None;
    }

    /// Begins the next attempt, or gives up.
    fn dial(&mut self) {
        self.call = None;
        let is_resume = self.story.has_begun();
        if is_resume && (self.attempt == self.attempts || self.spares.is_empty()) {
            return self.end(Reason::TimedOut);
        }
        if self.attempt >= self.attempts.max(self.join_attempts) {
            return self.end(Reason::Unreachable);
        }
        let (server, attempt) = (
            self.servers[self.attempt as usize % self.servers.len()],
            self.attempt,
        );
        (self.attempt, self.heard_at) = (attempt + 1, self.now);
        let Ok((transport, server)) = self.dialer.dial(Dial { server, attempt }) else {
            return;
        };
        match self.spares.pop_front() {
            Some(ticket) => {
                self.line = Line::new(self.protocol, ticket.keys, ticket.mark());
                self.ticket = ticket;
            }
            None => self.line.redial(),
        }
        self.call = Some(Call {
            transport,
            server,
            stage: Stage::Requesting,
            challenge: [0; CHALLENGE_BYTES],
            resend_at: self.now,
        });
    }
}
