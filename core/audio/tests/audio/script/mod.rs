//! Turns any bytes into calls on an engine. The fuzz targets share it.

use sinew_audio::{
    Bank, Block, Config, Controller, Delay, Emitter, Emitters, Engine, Error, Filter, FilterShape,
    Layout, Listener, Mixer, Notice, PAGE, Place, Play, Propagation, Resampling, Reverb, Sound,
    Steal, Track, Tween, VoiceId,
};

/// Has every kind of clip and effect.
pub const BANK: &[u8] = include_bytes!("../kept/bank-1.bin");

const SOUNDS: [&str; 3] = ["a", "b", "c"];
const NUMBERS: [f32; 16] = [
    0.0,
    1.0,
    0.5,
    0.01,
    0.0625,
    2.0,
    16.0,
    100.0,
    1e-30,
    -1.0,
    1e8,
    0.9,
    1.1,
    0.2,
    3.0,
    f32::NAN,
];

/// Is given each piece of the mixer's work to run.
pub type Watch<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

struct Script<'a> {
    bytes: std::slice::Iter<'a, u8>,
    bank: &'a Bank,
    voices: Vec<VoiceId>,
    ended: Vec<VoiceId>,
    emitters: Emitters,
}

/// Makes the calls, and checks that the output stays within the ceiling and that every voice ends,
/// once. Gives the highest magnitude.
///
/// # Panics
///
/// If that does not hold.
pub fn play(bank: &Bank, bytes: &[u8], watch: Watch) -> f32 {
    let mut script = Script {
        bytes: bytes.iter(),
        bank,
        voices: Vec::new(),
        ended: Vec::new(),
        emitters: Emitters::new(2),
    };
    let (mut audio, mut mixer) = Engine::new(script.config()).unwrap().split();
    audio.register_effect("radio", |_, _, _| {
        |channels: &mut [Block], _: &[Block]| channels.swap(0, 1)
    });
    for (name, frames) in SOUNDS.into_iter().zip([3000, 700, 40]) {
        audio
            .load_sound(name, Sound::new(44_100, 1, &vec![0.5; frames]).unwrap())
            .unwrap();
    }
    let _ = audio.set_bank(bank);
    let mut peak = 0.0;
    while script.bytes.len() > 0 {
        let _ = match script.byte() % 8 {
            0 | 1 => {
                let frames = usize::from(script.byte()) * 3;
                peak = sinew_math::max(peak, script.render(&mut audio, &mut mixer, frames, watch));
                Ok(())
            }
            2 => script.change_sounds(&mut audio),
            3 => script.change_mix(&mut audio),
            4 => script.change_emitters(&mut audio),
            _ => {
                let frame = (audio.frame() + u64::from(script.byte()) * 3).saturating_sub(200);
                script.change_voices(&mut audio.at(frame))
            }
        };
    }
    script.render(&mut audio, &mut mixer, 1024, watch);
    audio.stop_all(0.0).unwrap();
    script.render(&mut audio, &mut mixer, 1024, watch);
    assert_eq!(audio.voice_count(), 0);
    assert!(
        script
            .voices
            .iter()
            .all(|voice| script.ended.contains(voice))
    );
    peak
}

impl<'a> Script<'a> {
    fn byte(&mut self) -> u8 {
        self.bytes.next().copied().unwrap_or(0)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    fn number(&mut self) -> f32 {
        self.pick(&NUMBERS)
    }

    fn tween(&mut self) -> Tween {
        self.pick(&[Tween::linear, Tween::smooth, Tween::equal_power])(self.number())
    }

    fn place(&mut self) -> Place {
        let position = [(); 3].map(|()| f64::from(self.number()));
        Place::at(position).with_velocity([self.number(), 0.0, 0.0])
    }

    fn name<T>(&mut self, items: &'a [T], name: fn(&T) -> &str) -> &'a str {
        items
            .get(usize::from(self.byte()) % items.len().max(1))
            .map_or("", name)
    }

    fn voice(&mut self) -> VoiceId {
        let recent = self
            .voices
            .iter()
            .rev()
            .nth(usize::from(self.bytes.next().map_or(0, |it| it % 4)));
        recent.copied().unwrap_or(VoiceId::from_bits(u64::MAX))
    }

    fn config(&mut self) -> Config {
        let layouts = [
            Layout::Stereo,
            Layout::Binaural,
            Layout::Surround51,
            Layout::Surround71,
        ];
        (Config::default().with_sounds(8).with_scheduled(16))
            .with_layout(self.pick(&layouts))
            .with_rate(self.pick(&[48_000, 44_100, 1000, 384_000]))
            .with_resampling(self.pick(&[Resampling::Sinc, Resampling::Fast]))
            .with_voices(self.pick(&[8, 3, 1]))
            .with_real_voices(self.pick(&[4, 1]))
            .with_steal(self.pick(&[
                Steal::Oldest,
                Steal::Quietest,
                Steal::Farthest,
                Steal::Refuse,
            ]))
    }

    fn render(
        &mut self,
        audio: &mut Controller,
        mixer: &mut Mixer,
        frames: usize,
        watch: Watch,
    ) -> f32 {
        let mut output = vec![f32::NAN; frames * mixer.channels()];
        let mut commands: Vec<_> = std::iter::from_fn(|| audio.poll_command()).collect();
        let mut reports = Vec::with_capacity(2 * commands.len() + 1024);
        watch(&mut || {
            for command in commands.drain(..) {
                assert!(mixer.handle_command(command).is_ok());
                reports.extend(std::iter::from_fn(|| mixer.poll_report()));
            }
            mixer.render(&mut output);
            reports.extend(std::iter::from_fn(|| mixer.poll_report()));
        });
        for report in reports {
            audio.handle_report(report);
        }
        while let Some(notice) = audio.next_notice() {
            match notice {
                Notice::Ended { voice, .. } => {
                    assert!(!self.ended.contains(&voice));
                    self.ended.push(voice);
                }
                Notice::PageWanted { sound, page, .. } if self.byte() < 200 => {
                    let _ = audio.supply_page(&sound, page, vec![0.25; PAGE]);
                }
                _ => {}
            }
        }
        assert!(output.iter().all(|sample| sample.abs() <= 1.0));
        output.iter().map(|it| it.abs()).fold(0.0, sinew_math::max)
    }

    fn change_sounds(&mut self, audio: &mut Controller) -> Result<(), Error> {
        let (name, rate) = (self.pick(&SOUNDS), self.pick(&[48_000, 1000, 384_000]));
        let samples = vec![self.number(); 2 * self.pick(&[0, 1, 90, 3000])];
        match self.byte() % 8 {
            0 => audio.unload_sound(name),
            1 => audio.expect_sound(name),
            2 => audio.load_sound(name, Sound::streamed(rate, 1, 20 * PAGE)?),
            3 => audio.load_sound(name, Sound::fed(rate, self.pick(&[1, 2]), 0.05)?),
            4 | 5 => audio.feed(name, samples),
            _ => audio.load_sound(name, Sound::new(rate, self.pick(&[1, 2]), &samples)?),
        }
    }

    fn change_mix(&mut self, audio: &mut Controller) -> Result<(), Error> {
        let bus = self.name(&self.bank.buses, |it| &it.name);
        let index = usize::from(self.byte() % 2);
        match self.byte() % 8 {
            0 => audio.set_bank(self.bank),
            1 => {
                let mut bank = self.bank.clone();
                let clips: Vec<_> = bank.events.drain(..index.min(bank.events.len())).collect();
                bank.events.reverse();
                for (event, other) in bank.events.iter_mut().zip(clips) {
                    event.clip = other.clip;
                }
                self.edit_buses(&mut bank);
                audio.set_bank(&bank)
            }
            2 => audio.set_effect(
                bus,
                index,
                Filter::new(FilterShape::Peak, self.number()).with_q(self.number()),
            ),
            3 => audio.set_effect(
                bus,
                index,
                Reverb::default().with_decay([(); 3].map(|()| self.number())),
            ),
            4 => audio.set_effect(
                bus,
                index,
                Delay::default()
                    .with_seconds(0.0)
                    .with_feedback(self.number()),
            ),
            5 | 6 => audio.request_status(),
            _ => {
                let file = audio.status().ok_or(Error::Ended)?.save().unwrap();
                self.voices
                    .extend(audio.load(&file)?.voices.iter().map(|it| it.1));
                Ok(())
            }
        }
    }

    fn edit_buses(&mut self, bank: &mut Bank) {
        let other = self.name(&self.bank.buses, |it| &it.name);
        let index = usize::from(self.byte()) % bank.buses.len().max(1);
        let Some(bus) = bank.buses.get_mut(index) else {
            return;
        };
        match self.byte() % 8 {
            0 => bus.parent = other.into(),
            1 => *bus = bus.clone().with_send(other, self.number()),
            2 => bus.sends.clear(),
            3 => bus.effects.clear(),
            4 => bus.effects.reverse(),
            5 => bus.effects.insert(0, Reverb::default().into()),
            6 => bank.snapshots.clear(),
            _ => bank.buses.reverse(),
        }
    }

    fn change_emitters(&mut self, audio: &mut Controller) -> Result<(), Error> {
        let (entity, event) = (
            u64::from(self.byte() % 4),
            self.name(&self.bank.events, |it| &it.name),
        );
        let (place, fade) = (self.place(), self.number());
        let result = match self.byte() % 8 {
            0 => self.emitters.remove(entity, fade),
            1 => self.emitters.set_place(entity, place),
            2 => self.emitters.start(entity, event, fade),
            3 => self.emitters.stop(entity, event, fade),
            4 => self.emitters.add_track(entity, Track::new(event)),
            _ => self
                .emitters
                .insert(entity, Emitter::at(place).with_track(Track::new(event))),
        };
        result.and(self.emitters.update(audio))
    }

    fn change_voices(&mut self, audio: &mut Controller) -> Result<(), Error> {
        let (voice, value, tween) = (self.voice(), self.number(), self.tween());
        let parameter = self.name(&self.bank.parameters, |it| &it.name);
        let bus = self.name(&self.bank.buses, |it| &it.name);
        match self.byte() % 24 {
            0 => audio.stop(voice, tween),
            1 => audio.pause(voice, tween),
            2 => audio.resume(voice, tween),
            3 => audio.seek(voice, value.into()),
            4 => audio.set_volume(voice, value, tween),
            5 => audio.set_pitch(voice, value, tween),
            6 => audio.set_pan(voice, value, tween),
            7 => audio.set_place(voice, self.place()),
            8 => {
                let way = Propagation::default().with_bands([value, 1.0, self.number()]);
                audio.set_propagation(voice, way.with_delay(self.number()))
            }
            9 => audio.set_voice_parameter(voice, parameter, value, tween),
            10 => audio.set_parameter(parameter, value, tween),
            11 => audio.set_bus_volume(bus, value, tween),
            12 => audio.set_muted(bus, value > 0.5),
            13 => audio.set_snapshot(self.name(&self.bank.snapshots, |it| &it.name), value, tween),
            14 => audio.set_listener(Listener::at(self.place().position)),
            15 => audio.stop_all(tween),
            _ => {
                let play = Play::new(self.name(&self.bank.events, |it| &it.name));
                let play = match self.byte() % 8 {
                    0 => play.with_place(self.place()),
                    1 => play.fading_in(tween).replacing(voice),
                    2 => play.on_beat_of(voice).replacing(self.voice()),
                    3 => play.starting_from(value.into()),
                    4 => play.with_pitch(value),
                    _ => play,
                };
                audio.play(play).map(|voice| self.voices.push(voice))
            }
        }
    }
}
