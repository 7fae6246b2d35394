//! The two halves, for the game's thread and the audio thread, and the queues between them.

use rtrb::{Consumer, Producer, RingBuffer};
use sinew_audio::{
    Command, Config, Controller, Ending, Engine, Layout, Mixer, Notice, Report, Resampling, Steal,
};

use super::voices::SinewVoiceId;
use crate::boundary::objects::Cradle;
use crate::boundary::pointers::zeroed;
use crate::prelude::*;

/// What each queue holds. What does not fit waits in the controller or in the mixer.
const CAPACITY: usize = 16_384;

/// Plays events and sets the mix, on the game's thread. Its calls reach the mixer at `sinew_audio_update`.
pub struct SinewAudio(GameSide);

/// Renders, on any thread. It never waits, allocates or frees.
pub struct SinewMixer(MixerSide);
objects!(SinewAudio: GameSide, SinewMixer: MixerSide);

pub(crate) struct GameSide {
    controller: Controller,
    commands: Producer<Command>,
    reports: Consumer<Report>,
    frame: Option<u64>,
    /// The sound that the last notice names.
    name: String,
}

pub(crate) struct MixerSide {
    mixer: Mixer,
    commands: Consumer<Command>,
    reports: Producer<Report>,
    /// One that the mixer had no room for. It comes before those in the queue.
    refused: Option<Command>,
}

impl MixerSide {
    fn obey(&mut self) {
        // Counted first, so that a game which keeps sending cannot hold the thread.
        for _ in 0..=self.commands.slots() {
            let Some(command) = self.refused.take().or_else(|| self.commands.pop().ok()) else {
                return;
            };
            self.report();
            self.refused = self.mixer.handle_command(command).err();
            if self.refused.is_some() {
                return;
            }
        }
    }

    fn report(&mut self) {
        // None is taken without room for it, since dropping one could free memory.
        if let Ok(room) = self.reports.write_chunk_uninit(self.reports.slots()) {
            room.fill_from_iter(std::iter::from_fn(|| self.mixer.poll_report()));
        }
    }
}

/// Makes a call, which takes effect when the host has asked.
pub(super) fn control<T>(
    audio: *mut SinewAudio,
    call: impl FnOnce(&mut Controller) -> std::result::Result<T, sinew_audio::Error>,
) -> Result<T> {
    let side = &mut *write(audio)?;
    Ok(match side.frame {
        Some(frame) => call(&mut side.controller.at(frame))?,
        None => call(&mut side.controller)?,
    })
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewLayout {
    Stereo,
    /// Two ears, on headphones.
    Binaural,
    /// Left, right, centre, low frequencies, and the back pair.
    Surround51,
    /// Those, and the side pair.
    Surround71,
}
choices!(SinewLayout: Layout { Stereo, Binaural, Surround51, Surround71 });

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewResampling {
    Sinc,
    Fast,
}
choices!(SinewResampling: Resampling { Sinc, Fast });

/// Which voice gives way at a limit.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewSteal {
    Quietest,
    Oldest,
    Farthest,
    Refuse,
}
choices!(SinewSteal: Steal { Quietest, Oldest, Farthest, Refuse });

#[repr(C)]
pub struct SinewAudioConfig {
    /// 48,000.
    pub rate: u32,
    pub layout: MaybeUninit<SinewLayout>,
    pub resampling: MaybeUninit<SinewResampling>,
    pub steal: MaybeUninit<SinewSteal>,
    /// The most that play, and the most of those that are rendered: 2,048 and 256.
    pub voices: usize,
    pub real_voices: usize,
    /// The most calls that wait for their frames: 4,096.
    pub scheduled: usize,
    /// The most names of sounds: 16,384.
    pub sounds: usize,
    /// The limiter keeps the output within this: 1.
    pub ceiling: f32,
    pub speed_of_sound: f32,
    pub seed: u64,
    pub reserved: [u64; 8],
}
mirror!(SinewAudioConfig: Config { rate, layout, resampling, steal, voices, real_voices, scheduled, sounds, ceiling, speed_of_sound, seed });

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewNoticeKind {
    /// There are no more.
    None,
    /// `voice` is over. Each gives one such notice.
    Ended,
    /// `sound` is neither loaded nor expected, and was played as silence.
    MissingSound,
    /// `sound` needs `sinew_audio_supply_page` for `page`.
    PageWanted,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewEnding {
    Finished,
    Stopped,
    Stolen,
    Refused,
    EventRemoved,
}

#[repr(C)]
pub struct SinewNotice {
    pub kind: SinewNoticeKind,
    pub ending: SinewEnding,
    pub voice: SinewVoiceId,
    pub user_data: u64,
    pub frame: u64,
    /// It ends in a zero too, and holds until the next notice is taken.
    pub sound: SinewText,
    pub page: usize,
    pub reserved: [u32; 8],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_audio_config() -> SinewAudioConfig {
    Config::default().to_c()
}

/// Makes both halves. It opens no device: call `sinew_mixer_render` from yours.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_create(
    config: *const SinewAudioConfig,
    audio: *mut *mut SinewAudio,
    mixer: *mut *mut SinewMixer,
) -> SinewStatus {
    run(|| {
        let (game_place, mixer_place) = (Cradle::new(audio)?, Cradle::new(mixer)?);
        let (controller, mixer) = Engine::new(get(config)?.to_rust()?)?.split();
        let (commands, commands_out) = RingBuffer::new(CAPACITY);
        let (reports_in, reports) = RingBuffer::new(CAPACITY);
        game_place.fill(GameSide {
            controller,
            commands,
            reports,
            frame: None,
            name: String::new(),
        });
        mixer_place.fill(MixerSide {
            mixer,
            commands: commands_out,
            reports: reports_in,
            refused: None,
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_destroy(audio: *mut SinewAudio) -> SinewStatus {
    destroy(audio)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_mixer_destroy(mixer: *mut SinewMixer) -> SinewStatus {
    destroy(mixer)
}

/// Overwrites `count` interleaved samples, which is frames times channels. Those past the last whole frame
/// are silent, as all are after an error.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_mixer_render(
    mixer: *mut SinewMixer,
    samples: *mut f32,
    count: usize,
) -> SinewStatus {
    run(|| {
        let samples = zeroed(samples, count)?;
        let mut side = write(mixer)?;
        side.obey();
        side.mixer.render(samples);
        side.report();
        Ok(())
    })
}

/// Call it in each frame of the game. It sends the calls since the last one, which take effect together.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_update(audio: *mut SinewAudio) -> SinewStatus {
    run(|| {
        let side = &mut *write(audio)?;
        side.frame = None;
        for _ in 0..side.reports.slots() {
            if let Ok(report) = side.reports.pop() {
                side.controller.handle_report(report);
            }
        }
        if let Ok(room) = side.commands.write_chunk_uninit(side.commands.slots()) {
            room.fill_from_iter(std::iter::from_fn(|| side.controller.poll_command()));
        }
        Ok(())
    })
}

/// The first frame that the mixer had not rendered, as of the last update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_frame(audio: *const SinewAudio, frame: *mut u64) -> SinewStatus {
    give(frame, || Ok(read(audio)?.controller.frame()))
}

/// Until the next update, calls take effect on this frame of the output. Zero is at once again.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_at(audio: *mut SinewAudio, frame: u64) -> SinewStatus {
    run(|| {
        write(audio)?.frame = (frame != 0).then_some(frame);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_next_notice(
    audio: *mut SinewAudio,
    notice: *mut SinewNotice,
) -> SinewStatus {
    give(notice, || {
        let side = &mut *write(audio)?;
        let mut out = SinewNotice {
            kind: SinewNoticeKind::None,
            ending: SinewEnding::Finished,
            voice: SinewVoiceId::default(),
            user_data: 0,
            frame: 0,
            sound: SinewText::default(),
            page: 0,
            reserved: Reserved::NEW,
        };
        while let Some(notice) = side.controller.next_notice() {
            (out.kind, side.name, out.page) = match notice {
                Notice::Ended {
                    voice,
                    user_data,
                    frame,
                    ending,
                    ..
                } => {
                    (out.voice, out.user_data, out.frame) = (voice.to_c(), user_data, frame);
                    out.ending = match ending {
                        Ending::Finished => SinewEnding::Finished,
                        Ending::Stolen(_) => SinewEnding::Stolen,
                        Ending::Refused(_) => SinewEnding::Refused,
                        Ending::EventRemoved => SinewEnding::EventRemoved,
                        _ => SinewEnding::Stopped,
                    };
                    out.kind = SinewNoticeKind::Ended;
                    break;
                }
                Notice::MissingSound(sound) => (SinewNoticeKind::MissingSound, sound, 0),
                Notice::PageWanted { sound, page, .. } => {
                    (SinewNoticeKind::PageWanted, sound, page)
                }
                _ => continue,
            };
            side.name.push('\0');
            out.sound = side.name[..side.name.len() - 1].into();
            break;
        }
        Ok(out)
    })
}

/// Whether the notice of a voice's end has yet to come.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_is_alive(
    audio: *const SinewAudio,
    voice: SinewVoiceId,
    alive: *mut bool,
) -> SinewStatus {
    give(alive, || Ok(read(audio)?.controller.is_alive(voice.id())))
}
