//! The calls that set the bank, and what all voices share.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Controller;
use super::remote::Call;
use crate::effects::{Hosted, Tuning, Unit};
use crate::error::{counted, ranged, require};
use crate::limits::{GAINS, MAX_CONVOLUTIONS, SHARES};
use crate::message::{Change, Order};
use crate::mixer::Rig;
use crate::program::Program;
use crate::{Bank, Custom, Effect, Error, Gain, Listener, MAX_EFFECT_BYTES, Processor, Tween};

impl Controller {
    /// Replaces the bank, in a crossfade of one block.
    ///
    /// Voices go on where they were, as the event of the same name now has it. Volumes, mutes,
    /// parameters and snapshots are kept by name. A bus that keeps its name and its way to the
    /// master keeps the tails of its effects, as far as they stay the same in kind and order.
    ///
    /// # Errors
    ///
    /// As [`Bank::validate`], and if an effect is not registered, or the effects or the sounds' names
    /// are over their limits. The old bank then stays.
    pub fn set_bank(&mut self, bank: &Bank) -> Result<(), Error> {
        self.check_backlog()?;
        let slots = self.library.plan(&bank.sounds())?;
        let slot = |name: &str| slots.get(name).copied().unwrap_or_default();
        let program = Arc::new(Program::new(bank, &slot)?);
        let routes = program.routing.buses.iter();
        let effects: Vec<Vec<_>> = routes
            .map(|route| route.effects.iter().map(|it| it.0.clone()).collect())
            .collect();
        self.check_memory(effects.iter().flatten())?;
        let units = effects.iter().enumerate().map(|(bus, effects)| {
            let units = effects.iter().map(|effect| self.build(effect));
            (units.collect::<Result<Vec<_>, _>>())
                .map_err(|error| error.within("bus", program.routing.names.text(bus)))
        });
        let rig = Rig::new(
            program.clone(),
            self.format,
            units.collect::<Result<_, _>>()?,
        );
        self.library.adopt(&slots);
        (self.program, self.effects) = (program, effects);
        self.has_new_responses = true;
        self.push(Order::Bank(Box::new(rig)));
        self.tell(|| Call::Bank(bank.clone()));
        Ok(())
    }

    /// Lets banks use an effect of yours. `make` gets its settings, the rate and the number of
    /// channels.
    pub fn register_effect<P: Processor + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&Custom, u32, usize) -> P + Send + 'static,
    ) {
        let boxed = move |settings: &Custom, rate, channels| -> Box<dyn Processor> {
            Box::new(make(settings, rate, channels))
        };
        self.registrations += 1;
        (self.factories).insert(name.into(), (self.registrations, Box::new(boxed)));
    }

    /// Changes the effect at an index on a bus, until the next bank.
    ///
    /// A filter, compressor or reverb that stays one keeps its memory, as does a delay that keeps
    /// its length. These can be set in each frame of the game. Any other is made anew, and
    /// crossfaded over a block.
    ///
    /// # Errors
    ///
    /// If there is no such effect, the new one is not valid, or its side chain is another.
    pub fn set_effect(
        &mut self,
        bus: &str,
        index: usize,
        effect: impl Into<Effect>,
    ) -> Result<(), Error> {
        let (effect, name) = (effect.into(), bus);
        let bus = self.program.routing.names.index(name)?;
        let old = self.effects[bus].get(index);
        let old = old.ok_or(Error::Invalid("the bus has no effect at that index"))?;
        effect.validate()?;
        let same_key = effect.side_chain() == old.side_chain();
        require(same_key, "only a new bank can change a side chain")?;
        self.check_backlog()?;
        let order = if let Some(tuning) = Tuning::between(old, &effect, self.config.rate) {
            Order::Tune([bus, index], tuning)
        } else {
            let others = self
                .effects
                .iter()
                .flatten()
                .filter(|&it| !core::ptr::eq(it, old));
            self.check_memory(others.chain([&effect]))?;
            Order::Replace([bus, index], Box::new(self.build(&effect)?))
        };
        self.has_new_responses |= effect.response().is_some();
        self.push(order);
        self.tell(|| Call::Effect(name.into(), index, effect.clone()));
        self.effects[bus][index] = effect;
        Ok(())
    }

    /// Sets the player's factor of a bus's level. It is apart from the bus's authored gain, and
    /// from mute, snapshots and ducking.
    ///
    /// # Errors
    ///
    /// If the name is unknown, or a number is out of range.
    pub fn set_bus_volume(
        &mut self,
        bus: &str,
        volume: impl Into<Gain>,
        tween: impl Into<Tween>,
    ) -> Result<(), Error> {
        let bus = self.program.routing.names.known(bus)?;
        let volume = ranged("a volume", volume.into().0, GAINS)?;
        self.send(Change::Volume(bus, volume, self.glide(tween)?))
    }

    /// Silences a bus, or lets it be heard again. Its voices go on, as virtual ones.
    ///
    /// # Errors
    ///
    /// If the name is unknown.
    pub fn set_muted(&mut self, bus: &str, muted: bool) -> Result<(), Error> {
        self.send(Change::Mute(self.program.routing.names.known(bus)?, muted))
    }

    /// Blends a snapshot in or out, to a weight from 0 to 1.
    ///
    /// # Errors
    ///
    /// As [`set_bus_volume`](Self::set_bus_volume).
    pub fn set_snapshot(
        &mut self,
        snapshot: &str,
        weight: f32,
        tween: impl Into<Tween>,
    ) -> Result<(), Error> {
        let snapshot = self.program.routing.snapshot_names.known(snapshot)?;
        let weight = ranged("a snapshot's weight", weight, SHARES)?;
        self.send(Change::Snapshot(snapshot, weight, self.glide(tween)?))
    }

    /// Sets a parameter for all voices that have no value of their own. A switch sees the new value
    /// at once, and curves see it move.
    ///
    /// # Errors
    ///
    /// As [`set_bus_volume`](Self::set_bus_volume).
    pub fn set_parameter(
        &mut self,
        parameter: &str,
        value: f32,
        tween: impl Into<Tween>,
    ) -> Result<(), Error> {
        let (name, value) = self.check_parameter(parameter, value)?;
        self.send(Change::Parameter(name, value, self.glide(tween)?))
    }

    /// Moves the listener.
    ///
    /// # Errors
    ///
    /// If a number is NaN or out of range.
    pub fn set_listener(&mut self, listener: Listener) -> Result<(), Error> {
        let listener = listener.checked()?;
        self.send(Change::Listener(listener))?;
        self.listener = listener;
        Ok(())
    }

    /// Makes the convolutions with a sound anew, since that has changed.
    pub(super) fn rebuild_convolutions(&mut self, sound: &str) {
        for bus in 0..self.effects.len() {
            for index in 0..self.effects[bus].len() {
                let effect = &self.effects[bus][index];
                if effect.response() == Some(sound)
                    && let Ok(unit) = self.build(effect)
                {
                    self.push(Order::Replace([bus, index], Box::new(unit)));
                    self.has_new_responses = true;
                }
            }
        }
    }

    fn check_memory<'a>(&self, effects: impl Iterator<Item = &'a Effect>) -> Result<(), Error> {
        let (mut bytes, mut convolutions) = (0_usize, 0);
        for effect in effects {
            bytes = bytes.saturating_add(Unit::bytes(effect, self.format));
            convolutions += usize::from(effect.response().is_some());
        }
        counted("convolutions", convolutions, MAX_CONVOLUTIONS)?;
        counted("bytes of delays and reverbs", bytes, MAX_EFFECT_BYTES)
    }

    fn build(&self, effect: &Effect) -> Result<Unit, Error> {
        let response = effect.response().and_then(|name| self.library.sound(name));
        Unit::new(effect, self.format, response, |custom| {
            require(
                self.remote.is_none(),
                "a remote mixer has no custom effects",
            )?;
            let make = self.factories.get(&custom.name);
            let (registration, make) =
                make.ok_or_else(|| Error::unknown("registered effect", &custom.name))?;
            Ok(Hosted {
                processor: make(custom, self.format.rate, self.format.channels),
                origin: (*registration, custom.clone()),
            })
        })
    }
}
