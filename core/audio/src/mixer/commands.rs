//! What each command does.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::bus::Fader;
use super::channel::Tail;
use super::ranking::is_a_stride;
use super::scene::Scene;
use super::voice::{Age, Phase};
use super::{Mixer, Rig, SoundSlot, Voice};
use crate::message::{Change, Garbage, Launch, News, Order, VoiceChange};
use crate::program::Name;
use crate::tween::Glide;
use crate::{Driven, Ending, Listener, Place, VoiceId};

impl Mixer {
    /// Between blocks, where everything is at one frame.
    #[inline]
    pub(super) fn obey(&mut self, order: Order) {
        let scene = &mut self.scene;
        match order {
            Order::At(frame, change) if frame >= scene.start => self.schedule.push(frame, change),
            Order::Now(ref change) | Order::At(_, ref change) => {
                self.apply(self.scene.start, change);
            }
            Order::Create(creation) => self.voices.create(&creation, scene),
            Order::Recall(id, timeline) => {
                if let Some(voice) = self.voices.get(id) {
                    voice.timeline = *timeline;
                }
                scene.outbox.discard(Some(Garbage::Timeline(timeline)));
            }
            Order::Bank(rig) => self.set_bank(rig),
            Order::Sound(slot, sound) => self.set_sound(slot, sound),
            Order::Samples(slot, page, samples) => self.supply(slot, page, samples),
            Order::Tune(at, tuning) => {
                if let Some(unit) = scene.rig.effect(at) {
                    unit.tune(tuning);
                }
            }
            Order::Replace(at, unit) => {
                let left = scene.rig.replace_effect(at, unit);
                scene.outbox.discard(left.map(Garbage::Effect));
            }
            Order::Survey(mut survey) => {
                self.survey(&mut survey);
                self.scene.outbox.push(News::Survey(survey));
            }
        }
    }

    /// It takes a reference, since every voice may move in every block, and a copy is much of a move's cost.
    #[inline]
    pub(super) fn apply(&mut self, now: u64, change: &Change) {
        let (voices, scene) = (&mut self.voices, &mut self.scene);
        match *change {
            Change::Voice(id, VoiceChange::Place(ref place)) => self.set_place(now, id, place),
            Change::Voice(id, ref change) => self.change_voice(now, id, change),
            Change::StopAll(fade, made) => {
                let is_later =
                    |it: &Voice| it.number >= made && matches!(it.phase, Phase::Scheduled);
                for index in 0..voices.slots.len() {
                    if !voices.slots[index].as_ref().is_some_and(is_later) {
                        voices.stop(index, fade, scene, now);
                    }
                }
            }
            Change::Listener(listener) => self.set_listener(now, listener),
            Change::Parameter(name, value, glide) => self.set_parameter(now, name, value, glide),
            Change::Volume(bus, volume, glide) => {
                self.change_bus(now, bus, Fader::Volume, volume, glide);
            }
            Change::Mute(bus, muted) => {
                let gain = f32::from(u8::from(!muted));
                self.change_bus(now, bus, Fader::Gate, gain, Glide::default());
            }
            Change::Snapshot(name, weight, glide) => {
                if let Some(index) = scene.rig.program.routing.snapshot_names.find(name) {
                    for bus in 0..scene.rig.buses.len() {
                        scene.rig.settle(bus, scene.start, now);
                    }
                    scene.rig.snapshots[index].go(now, weight, glide);
                }
            }
        }
    }

    fn set_listener(&mut self, now: u64, listener: Listener) {
        let (voices, scene) = (&mut self.voices, &mut self.scene);
        voices.catch_up_real(scene, now);
        scene.listener = listener;
        if is_a_stride(voices.reviewed_from, listener.position) {
            voices.reviewed_from = listener.position;
            voices.review_all(scene, now, |voice, _| voice.place.is_some());
        }
    }

    fn set_parameter(&mut self, now: u64, name: Name, value: f32, glide: Glide) {
        let (voices, scene) = (&mut self.voices, &mut self.scene);
        let Some(index) = scene.rig.program.parameter_names.find(name) else {
            return;
        };
        voices.catch_up_real(scene, now);
        // Of the virtual voices, those whose level or pace it changes cannot wait for their turn.
        let mut review = |scene: &mut Scene, target| {
            if scene.rig.program.driven[index].contains(&target) {
                voices.review_all(scene, now, |voice, scene| {
                    let drives = &scene.rig.program.events[voice.event].drives;
                    drives.iter().any(|it| (it.0, it.1) == (index, target))
                });
            }
        };
        review(scene, Driven::Pitch);
        scene.rig.parameters[index].go(now, value, glide);
        review(scene, Driven::Gain);
    }

    fn change_bus(&mut self, now: u64, name: Name, fader: Fader, target: f32, glide: Glide) {
        let rig = &mut self.scene.rig;
        let Some(index) = rig.program.routing.names.find(name) else {
            return;
        };
        rig.settle(index, self.scene.start, now);
        let bus = &mut rig.buses[index];
        let before = bus.reach;
        bus.turn(fader, [self.scene.start, now], target, glide);
        rig.update_reach(now);
        if rig.buses[index].reach > 2.0 * before {
            self.voices.review_all(&mut self.scene, now, |_, _| true);
        }
    }

    #[inline]
    fn set_place(&mut self, now: u64, id: VoiceId, place: &Place) {
        let (voices, scene) = (&mut self.voices, &mut self.scene);
        if (voices.get(id)).is_some_and(|it| it.channel.is_some() && it.cursor < now) {
            voices.catch_up(id.slot(), scene, now);
        }
        let Some(voice) = voices.get(id) else { return };
        if voice.place.is_none() {
            voices.cut(id.slot(), scene, Tail::Fading);
        }
        let Some(voice) = voices.get(id) else { return };
        let is_new = voice.place.replace(*place).is_none();
        if voice.channel.is_none() && (is_new || is_a_stride(voice.position, place.position)) {
            voices.review(id.slot(), scene, now);
        }
    }

    fn change_voice(&mut self, now: u64, id: VoiceId, change: &VoiceChange) {
        let (voices, scene, index) = (&mut self.voices, &mut self.scene, id.slot());
        if voices.get(id).is_none() {
            return;
        }
        voices.catch_up(index, scene, now);
        let Some(age) = voices.get(id).map(|it| it.age(now)) else {
            return;
        };
        // A new voice takes a pause or a delay at once, as one that has no channel does.
        if let (VoiceChange::Seek(_), _)
        | (VoiceChange::Pause(_) | VoiceChange::Propagation(_), Age::New(_)) = (change, age)
        {
            voices.cut(index, scene, Tail::Fading);
        }
        let Some(voice) = voices.get(id) else { return };
        match *change {
            VoiceChange::Start(launch) => return voices.launch(index, launch, scene, now),
            VoiceChange::Stop(fade) => return voices.stop(index, fade, scene, now),
            VoiceChange::Pause(fade) | VoiceChange::Resume(fade) => {
                let paused = matches!(change, VoiceChange::Pause(_));
                if !voice.stopping && voice.paused != paused {
                    voice.paused = paused;
                    age.steer(&mut voice.fade, f32::from(u8::from(!paused)), fade);
                }
            }
            VoiceChange::Seek(time) => {
                voice.time = time - voice.lag * voice.pace;
                voice.timeline.seek(voice.time);
            }
            VoiceChange::Volume(to, glide) => age.steer(&mut voice.volume, to, glide),
            VoiceChange::Pitch(to, glide) => age.steer(&mut voice.pitch, to, glide),
            VoiceChange::Pan(to, glide) => age.steer(&mut voice.pan, to, glide),
            VoiceChange::Parameter(name, to, glide) => {
                if let Some(global) = scene.rig.program.parameter_names.find(name)
                    && let Some(own) = voice.locals.entry(name, scene.rig.parameters[global])
                {
                    age.steer(own, to, glide);
                }
            }
            VoiceChange::Place(place) => voice.place = Some(place),
            VoiceChange::Propagation(propagation) => voice.propagation = propagation,
        }
        voices.review(index, scene, now);
    }

    /// Voices go on for one block in the old tree, which fades out while they fade in to the new.
    fn set_bank(&mut self, mut rig: Box<Rig>) {
        let (now, voices, scene) = (self.scene.start, &mut self.voices, &mut self.scene);
        if rig.format.channels != scene.format.channels {
            return scene.outbox.discard(Some(Garbage::Bank(rig)));
        }
        let renamed = |scene: &Scene, rig: &Rig, voice: &Voice| {
            let name = scene.rig.program.event_names.name(voice.event);
            rig.program.event_names.find(name)
        };
        voices.interrupt_real(scene, Tail::Level, |_, _| true);
        for index in 0..voices.slots.len() {
            voices.catch_up(index, scene, now);
            let voice = voices.slots[index].as_ref();
            if voice.is_some_and(|it| renamed(scene, &rig, it).is_none()) {
                voices.end(index, scene, now, Ending::EventRemoved);
            }
        }
        for voice in voices.slots.iter_mut().flatten() {
            voice.event = renamed(scene, &rig, voice).unwrap_or_default();
            voice.timeline.replan();
            rig.playing[voice.event] += u32::from(voice.is_playing());
        }
        rig.inherit(&scene.rig, now);
        let old = core::mem::replace(&mut scene.rig, rig);
        match self.outgoing {
            // It came since the last block, and was never heard.
            Some(_) => scene.outbox.discard(Some(Garbage::Bank(old))),
            None => self.outgoing = Some(old),
        }
        voices.resume_real(scene, |_, _| true);
        for index in 0..voices.slots.len() {
            let voice = voices.slots[index].as_ref();
            if voice.is_some_and(|it| it.is_playing() && !it.stopping && !scene.is_ready(it.event))
            {
                voices.cut(index, scene, Tail::Fading);
                voices.delist(index, scene);
                voices.launch(index, Launch::default(), scene, now);
            }
            voices.review(index, scene, now);
        }
    }

    fn supply(&mut self, slot: usize, page: usize, samples: Vec<f32>) {
        let scene = &mut self.scene;
        // A voice that is to skip fades out first, while what it was playing is still there.
        let ring = scene.sounds.get(slot).and_then(|it| it.ring());
        if ring.is_some_and(|it| it.would_overrun(samples.len())) {
            let plays_it = |voice: &Voice, scene: &Scene| scene.has_sound(voice.event, slot);
            self.voices.interrupt_real(scene, Tail::Fading, plays_it);
            self.voices.resume_real(scene, plays_it);
        }
        let left = match scene.sounds.get(slot) {
            Some(source) => source.supply(page, samples),
            None => Some(samples),
        };
        scene.outbox.discard(left.map(Garbage::Samples));
    }

    fn set_sound(&mut self, slot: usize, mut sound: SoundSlot) {
        let (now, voices, scene) = (self.scene.start, &mut self.voices, &mut self.scene);
        let plays_it = |voice: &Voice, scene: &Scene| scene.has_sound(voice.event, slot);
        voices.interrupt_real(scene, Tail::Fading, plays_it);
        for index in 0..voices.slots.len() {
            if (voices.slots[index].as_ref()).is_some_and(|it| plays_it(it, scene)) {
                voices.catch_up(index, scene, now);
                if let Some(voice) = &mut voices.slots[index] {
                    voice.timeline.replan();
                }
            }
        }
        if let Some(old) = scene.sounds.0.get_mut(slot) {
            core::mem::swap(old, &mut sound);
        }
        scene.outbox.discard(Some(Garbage::Sound(sound)));
        voices.resume_real(scene, plays_it);
        voices.review_all(scene, now, plays_it);
    }
}
