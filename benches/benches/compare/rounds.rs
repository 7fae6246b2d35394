//! Takes turns, so that a machine's changing speed falls on every contender alike.

use sinew_peer_protocol::Timed;

use crate::Result;

/// Sinew or a peer, in this process or in another.
pub trait Contender<Request, Outcome> {
    fn name(&self) -> &str;

    /// Does some work, and times the part of it that counts.
    fn ask(&mut self, request: &Request) -> Result<Timed<Outcome>>;
}

/// Puts one request to each contender in turn, `rounds` times over. Gives each one's fastest reply.
pub fn best_of<Request, Outcome>(
    rounds: u32,
    contenders: &mut [Box<dyn Contender<Request, Outcome>>],
    request: &Request,
) -> Result<Vec<Timed<Outcome>>> {
    let mut best: Vec<Timed<Outcome>> = Vec::new();
    for _ in 0..rounds {
        for (index, contender) in contenders.iter_mut().enumerate() {
            let reply = (contender.ask(request))
                .map_err(|error| format!("{} failed: {error}", contender.name()))?;
            match best.get_mut(index) {
                Some(best) if best.seconds <= reply.seconds => {}
                Some(best) => *best = reply,
                None => best.push(reply),
            }
        }
    }
    Ok(best)
}
