//! The calls that load sounds, and the table of their names.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::Controller;
use super::remote::Call;
use crate::error::require;
use crate::message::Order;
use crate::mixer::SoundSlot;
use crate::sound::{Source, Supply};
use crate::{Effect, Error, Notice, PAGE, Sound};

enum State {
    Missing { is_reported: bool },
    Loading,
    Loaded(Sound),
}

struct Entry {
    name: String,
    state: State,
    is_in_bank: bool,
}

/// Gives each sound that is loaded, expected or named by the bank a slot in the mixer's table.
pub(super) struct Library {
    slots: BTreeMap<String, usize>,
    entries: BTreeMap<usize, Entry>,
    /// The last is taken first.
    free: Vec<usize>,
    limit: usize,
}

impl Library {
    pub fn new(limit: usize) -> Self {
        Self {
            slots: BTreeMap::new(),
            entries: BTreeMap::new(),
            free: (0..limit).rev().collect(),
            limit,
        }
    }

    /// The slots that these names have, or would get. They are in order, and none is repeated.
    pub fn plan<'a>(&self, names: &[&'a str]) -> Result<BTreeMap<&'a str, usize>, Error> {
        let mut free = self.free.iter().rev();
        let (what, limit) = ("names of sounds (Config::sounds)", self.limit);
        let slot = |&name: &&'a str| {
            let slot = self.slots.get(name).or_else(|| free.next());
            Ok((name, *slot.ok_or(Error::over(what, limit))?))
        };
        names.iter().map(slot).collect()
    }

    /// Carries out the plan for a new bank.
    pub fn adopt(&mut self, plan: &BTreeMap<&str, usize>) {
        for (name, &slot) in plan {
            self.entry(name, slot);
        }
        for slot in self.entries.keys().copied().collect::<Vec<_>>() {
            if let Some(entry) = self.entries.get_mut(&slot) {
                entry.is_in_bank = plan.contains_key(&*entry.name);
            }
            self.free_if_unused(slot);
        }
    }

    pub fn sound(&self, name: &str) -> Option<&Sound> {
        match self.state(name)? {
            State::Loaded(sound) => Some(sound),
            _ => None,
        }
    }

    fn state(&self, name: &str) -> Option<&State> {
        Some(&self.entries.get(self.slots.get(name)?)?.state)
    }

    /// `slot` is from a plan.
    fn entry(&mut self, name: &str, slot: usize) -> &mut Entry {
        self.entries.entry(slot).or_insert_with(|| {
            self.free.pop();
            self.slots.insert(name.into(), slot);
            Entry {
                name: name.into(),
                state: State::Missing { is_reported: false },
                is_in_bank: false,
            }
        })
    }

    fn free_if_unused(&mut self, slot: usize) {
        let is_unused = |it: &Entry| !it.is_in_bank && matches!(it.state, State::Missing { .. });
        if self.entries.get(&slot).is_some_and(is_unused)
            && let Some(entry) = self.entries.remove(&slot)
        {
            self.slots.remove(&entry.name);
            self.free.push(slot);
        }
    }
}

impl Controller {
    /// Gives a name its sound. Voices that play one of that name cross over to it.
    ///
    /// # Errors
    ///
    /// If there are [`Config::sounds`](crate::Config::sounds) other names.
    pub fn load_sound(&mut self, name: &str, sound: Sound) -> Result<(), Error> {
        let source = SoundSlot::Loaded(Box::new(Source::new(sound.clone())));
        let slot = self.set_sound(name, State::Loaded(sound.clone()), source)?;
        self.tell(move || Call::load(name, &sound));
        self.want_page(slot, 0);
        Ok(())
    }

    /// Says that a sound is on its way. Events that have it then wait for it, and are not silent.
    /// If one of that name is loaded, it stays until the new one comes.
    ///
    /// # Errors
    ///
    /// As [`load_sound`](Self::load_sound).
    pub fn expect_sound(&mut self, name: &str) -> Result<(), Error> {
        if self.library.sound(name).is_none() {
            self.set_sound(name, State::Loading, SoundSlot::Loading)?;
            self.tell(|| Call::Expect(name.into()));
        }
        Ok(())
    }

    /// Whether a sound is [expected](Self::expect_sound), and has not come.
    pub fn is_expected(&self, name: &str) -> bool {
        matches!(self.library.state(name), Some(State::Loading))
    }

    /// Removes a sound, or says that one that was expected will not come, which is reported. Events
    /// that have it go on with silence of no length in its place.
    ///
    /// # Errors
    ///
    /// If the name is unknown.
    pub fn unload_sound(&mut self, name: &str) -> Result<(), Error> {
        let state = self.library.state(name);
        let state = state.ok_or_else(|| Error::unknown("sound", name))?;
        let has_failed = matches!(state, State::Loading);
        let missing = State::Missing { is_reported: false };
        let slot = self.set_sound(name, missing, SoundSlot::Missing)?;
        self.tell(|| Call::Unload(name.into()));
        if has_failed {
            self.report_if_missing(slot);
        }
        self.library.free_if_unused(slot);
        Ok(())
    }

    /// Answers [`Notice::PageWanted`] with interleaved samples: [`PAGE`] frames, or all that are
    /// left of the sound. A voice that runs out of pages fades out, and waits where it is.
    ///
    /// # Errors
    ///
    /// If no streamed sound has the name, the page is not of its length, or a sample is out of range.
    pub fn supply_page(
        &mut self,
        sound: &str,
        page: usize,
        samples: Vec<f32>,
    ) -> Result<(), Error> {
        let found = self.library.sound(sound);
        let found = found.filter(|it| matches!(it.supply, Supply::Streamed));
        let found = found.ok_or_else(|| Error::unknown("streamed sound", sound))?;
        let left = found
            .frames()
            .unwrap_or(0)
            .saturating_sub(page.saturating_mul(PAGE));
        let fits = samples.len() == left.min(PAGE) * found.channels();
        require(fits, "a page has the wrong number of samples")?;
        found.check_frames(&samples)?;
        self.send_samples(sound, page, samples)
    }

    /// Adds interleaved samples to a [fed](Sound::fed) sound. It is for one voice at a time, which
    /// plays while two blocks are in hand, and otherwise fades out and waits.
    ///
    /// # Errors
    ///
    /// If no fed sound has the name, the last frame is not whole, or a sample is out of range.
    pub fn feed(&mut self, sound: &str, samples: Vec<f32>) -> Result<(), Error> {
        let found = self.library.sound(sound).filter(|it| it.frames().is_none());
        let found = found.ok_or_else(|| Error::unknown("fed sound", sound))?;
        found.check_frames(&samples)?;
        self.send_samples(sound, 0, samples)
    }

    /// Tells the game, if the sound has such a page. The mixer may have asked of one that has since
    /// been replaced.
    pub(super) fn want_page(&mut self, slot: usize, page: usize) {
        if let Some(entry) = self.library.entries.get(&slot)
            && let State::Loaded(sound) = &entry.state
            && matches!(sound.supply, Supply::Streamed)
            && sound.frames().is_some_and(|it| page < it.div_ceil(PAGE))
        {
            let sound = entry.name.clone();
            self.notify(Notice::PageWanted { sound, page });
        }
    }

    pub(super) fn report_if_missing(&mut self, slot: usize) {
        if let Some(entry) = self.library.entries.get_mut(&slot)
            && let State::Missing { is_reported } = &mut entry.state
            && !core::mem::replace(is_reported, true)
        {
            let notice = Notice::MissingSound(entry.name.clone());
            self.notify(notice);
        }
    }

    /// It is done when something is played, since a bank may well come before its sounds.
    pub(super) fn report_missing_responses(&mut self) {
        if !core::mem::take(&mut self.has_new_responses) {
            return;
        }
        let effects = core::mem::take(&mut self.effects);
        for name in effects.iter().flatten().filter_map(Effect::response) {
            match self.library.slots.get(name) {
                Some(&slot) => self.report_if_missing(slot),
                None => self.notify(Notice::MissingSound(name.into())),
            }
        }
        self.effects = effects;
    }

    fn send_samples(&mut self, sound: &str, page: usize, samples: Vec<f32>) -> Result<(), Error> {
        self.check_backlog()?;
        self.push(Order::Samples(self.library.slots[sound], page, samples));
        Ok(())
    }

    fn set_sound(&mut self, name: &str, state: State, sound: SoundSlot) -> Result<usize, Error> {
        self.check_backlog()?;
        let slot = self.library.plan(&[name])?[name];
        self.library.entry(name, slot).state = state;
        self.push(Order::Sound(slot, sound));
        self.rebuild_convolutions(name);
        Ok(slot)
    }
}
