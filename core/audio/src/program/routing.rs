//! A checked graph of buses.

use alloc::vec;
use alloc::vec::Vec;

use super::Names;
use crate::error::{counted, ranged, require};
use crate::limits::{FREQUENCIES, GAINS, SECONDS};
use crate::{Bank, Bus, BusSend, Duck, Effect, Error, MASTER, MAX_BUSES, MAX_EFFECTS, Snapshot};

#[derive(Debug)]
pub(crate) struct Routing {
    pub names: Names,
    pub buses: Vec<Route>,
    pub master: usize,
    /// Each bus comes after all that it hears.
    pub order: Vec<usize>,
    pub snapshot_names: Names,
}

#[derive(Debug)]
pub(crate) struct Route {
    pub parent: Option<usize>,
    pub gain: f32,
    /// Each with the bus of its side chain.
    pub effects: Vec<(Effect, Option<usize>)>,
    pub sends: Vec<(usize, f32)>,
    /// The snapshots that change its level, and to what.
    pub gains: Vec<(usize, f32)>,
    /// The snapshots that muffle it, and to what cutoff.
    pub cutoffs: Vec<(usize, f32)>,
    pub ducks: Vec<DuckRule>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct DuckRule {
    pub by: usize,
    pub gain: f32,
    pub threshold: f32,
    pub attack: f32,
    pub release: f32,
}

impl Route {
    /// The buses that it feeds, and at what gain.
    pub fn outputs(&self) -> impl Iterator<Item = (usize, f32)> + '_ {
        let parent = self.parent.map(|parent| (parent, 1.0));
        self.sends.iter().copied().chain(parent)
    }
}

impl Routing {
    pub fn new(bank: &Bank) -> Result<Self, Error> {
        let listed = bank.buses.iter().any(|bus| bus.name == MASTER);
        let master = (!listed).then(|| Bus::new(MASTER));
        let buses = || bank.buses.iter().chain(&master);
        let names = Names::new(["bus", "buses"], buses().map(|it| &it.name), MAX_BUSES)?;
        let snapshots = bank.snapshots.iter().map(|it| &it.name);
        let mut routing = Self {
            master: names.index(MASTER)?,
            names,
            buses: Vec::new(),
            order: Vec::new(),
            snapshot_names: Names::new(["snapshot", "snapshots"], snapshots, MAX_BUSES)?,
        };
        for bus in buses() {
            let route = routing.route(bus);
            (routing.buses).push(route.map_err(|error| error.within("bus", &bus.name))?);
        }
        counted("ducking rules", bank.ducks.len(), MAX_BUSES)?;
        for duck in &bank.ducks {
            (routing.add_duck(duck)).map_err(|error| error.within("ducking of", &duck.bus))?;
        }
        for (index, snapshot) in bank.snapshots.iter().enumerate() {
            (routing.add_snapshot(index, snapshot))
                .map_err(|error| error.within("snapshot", &snapshot.name))?;
        }
        routing.order = routing.sorted()?;
        Ok(routing)
    }

    pub fn send(&self, send: &BusSend) -> Result<(usize, f32), Error> {
        let gain = ranged("a send's gain", send.gain, GAINS)?;
        Ok((self.names.index(&send.bus)?, gain))
    }

    /// A bus, its parent, and so on up to the master.
    pub fn lineage(&self, bus: usize) -> impl Iterator<Item = usize> + '_ {
        core::iter::successors(Some(bus), |&bus| self.buses[bus].parent)
    }

    fn route(&self, bus: &Bus) -> Result<Route, Error> {
        counted("effects on a bus", bus.effects.len(), MAX_EFFECTS)?;
        counted("sends from a bus", bus.sends.len(), MAX_EFFECTS)?;
        let (parent, is_master) = (self.names.index(&bus.parent)?, bus.name == MASTER);
        require(!is_master || parent == self.master, "it can have no parent")?;
        let effects = bus.effects.iter().map(|effect| {
            effect.validate()?;
            let key = effect.side_chain().map(|name| self.names.index(name));
            Ok((effect.clone(), key.transpose()?))
        });
        let sends = bus.sends.iter().map(|send| self.send(send));
        Ok(Route {
            parent: (!is_master).then_some(parent),
            gain: ranged("its gain", bus.gain, GAINS)?,
            effects: effects.collect::<Result<_, Error>>()?,
            sends: sends.collect::<Result<_, _>>()?,
            gains: Vec::new(),
            cutoffs: Vec::new(),
            ducks: Vec::new(),
        })
    }

    fn add_duck(&mut self, duck: &Duck) -> Result<(), Error> {
        let rule = DuckRule {
            by: self.names.index(&duck.by)?,
            gain: ranged("its gain", duck.gain, GAINS)?,
            threshold: ranged("its threshold", duck.threshold, GAINS)?,
            attack: ranged("its attack", duck.attack, SECONDS)?,
            release: ranged("its release", duck.release, SECONDS)?,
        };
        self.buses[self.names.index(&duck.bus)?].ducks.push(rule);
        Ok(())
    }

    fn add_snapshot(&mut self, index: usize, snapshot: &Snapshot) -> Result<(), Error> {
        counted("changes in a snapshot", snapshot.buses.len(), 2 * MAX_BUSES)?;
        for change in &snapshot.buses {
            let route = &mut self.buses[self.names.index(&change.bus)?];
            if ranged("a gain", change.gain, GAINS)? != 1.0 {
                route.gains.push((index, change.gain));
            }
            if let Some(cutoff) = change.low_pass {
                (route.cutoffs).push((index, ranged("a low_pass", cutoff, FREQUENCIES)?));
            }
        }
        Ok(())
    }

    /// A search in depth, which meets a bus again on its own path only in a cycle.
    fn sorted(&self) -> Result<Vec<usize>, Error> {
        let mut inputs = vec![Vec::new(); self.buses.len()];
        for (bus, route) in self.buses.iter().enumerate() {
            for (output, _) in route.outputs() {
                inputs[output].push(bus);
            }
            inputs[bus].extend(route.effects.iter().filter_map(|it| it.1));
        }
        let (mut order, mut seen) = (Vec::new(), vec![false; inputs.len()]);
        for root in 0..inputs.len() {
            let mut path = if seen[root] { vec![] } else { vec![root] };
            while let Some(&bus) = path.last() {
                seen[bus] = true;
                match inputs[bus].pop() {
                    None => order.extend(path.pop()),
                    Some(input) if !seen[input] => path.push(input),
                    Some(input) if path.contains(&input) => {
                        return Err(Error::Cycle(self.names.text(input).into()));
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(order)
    }
}
