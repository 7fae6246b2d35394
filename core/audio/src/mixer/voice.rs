//! One playing of an event, apart from what it takes to render it.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, clamp, max, min};

use super::scene::{Scene, Sounds};
use super::timeline::{Entry, MAX_GAIN, Timeline, Walk};
use crate::message::{Creation, Launch};
use crate::program::{Name, Program};
use crate::space::Hearing;
use crate::tween::{Glide, Ramp};
use crate::{Driven, MAX_VOICE_PARAMETERS, Place, Propagation, VoiceId};

/// The loudness, about -90 dB, below which a voice is not rendered.
pub(super) const INAUDIBLE: f32 = 3e-5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Phase {
    /// Its start has not come.
    Scheduled,
    /// It waits for its sounds, or for a beat.
    Waiting(Launch),
    /// With its place in the list of those that play.
    Playing(usize),
}

/// Whether a change to a voice has anything to ramp from, and from which frame.
#[derive(Clone, Copy)]
pub(super) enum Age {
    Unborn,
    /// It is about to play its first frame, so a change of no length would only blur its attack.
    New(u64),
    Old(u64),
}

impl Age {
    pub fn steer(self, ramp: &mut Ramp, target: f32, glide: Glide) {
        match self {
            Self::New(now) if glide.frames > 0 => ramp.go(now, target, glide),
            Self::Old(now) => ramp.go(now, target, glide),
            _ => *ramp = Ramp::steady(target),
        }
    }
}

/// What the game has set on a voice for itself.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Locals {
    values: [(Name, Ramp); MAX_VOICE_PARAMETERS],
    count: usize,
}

impl Locals {
    pub fn all(&self) -> &[(Name, Ramp)] {
        &self.values[..self.count]
    }

    pub(super) const fn is_sound(&self) -> bool {
        self.count <= MAX_VOICE_PARAMETERS
    }

    /// A parameter as this voice has it.
    #[inline]
    pub(super) fn get<'a>(
        &'a self,
        program: &Program,
        globals: &'a [Ramp],
        index: usize,
    ) -> &'a Ramp {
        let name = program.parameter_names.name(index);
        let own = self.all().iter().find(|it| it.0 == name);
        own.map_or(&globals[index], |it| &it.1)
    }

    /// Its own value of a parameter, which begins as `global`.
    pub(super) fn entry(&mut self, name: Name, global: Ramp) -> Option<&mut Ramp> {
        let place = self.all().iter().position(|it| it.0 == name);
        if place.is_none() {
            *self.values.get_mut(self.count)? = (name, global);
            self.count += 1;
        }
        Some(&mut self.values[place.unwrap_or(self.count - 1)].1)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Voice {
    pub id: VoiceId,
    pub event: usize,
    /// How many were made before it.
    pub(super) number: u64,
    /// Until it starts, the voice that it will stop then.
    pub replaces: Option<VoiceId>,
    pub(super) phase: Phase,
    pub(super) channel: Option<usize>,
    /// The mixer's frame up to which it has been played.
    pub(super) cursor: u64,
    pub(super) started: u64,
    /// Where it is on its timeline, and how far that went in each frame lately.
    pub time: f64,
    pub(super) pace: f64,
    /// The frames of its propagation's delay that are in effect.
    pub(super) lag: f64,
    pub paused: bool,
    pub stopping: bool,
    pub volume: Ramp,
    pub pitch: Ramp,
    pub pan: Ramp,
    /// Of starting, pausing and stopping.
    pub(super) fade: Ramp,
    pub place: Option<Place>,
    pub propagation: Propagation,
    /// As they were when it was last looked at.
    pub loudness: f32,
    pub(super) distance: f32,
    pub(super) position: DVec3,
    pub timeline: Timeline,
    pub locals: Locals,
}

/// What a voice's settings come to at one frame.
pub(super) struct Controls {
    /// Its gain, apart from where it is.
    pub level: f32,
    /// The low-pass's and the high-pass's.
    pub cutoffs: [Option<f32>; 2],
    pub heard: Option<Hearing>,
}

impl Voice {
    pub(super) fn new(creation: &Creation, event: usize) -> Self {
        Self {
            id: creation.id,
            event,
            number: creation.number,
            replaces: creation.replaces,
            phase: Phase::Scheduled,
            channel: None,
            cursor: 0,
            started: 0,
            time: creation.time,
            pace: 1.0,
            lag: 0.0,
            paused: creation.paused,
            stopping: false,
            volume: Ramp::steady(creation.volume),
            pitch: Ramp::steady(creation.pitch),
            pan: Ramp::steady(creation.pan),
            fade: Ramp::steady(1.0),
            place: None,
            propagation: Propagation::default(),
            loudness: 0.0,
            distance: 0.0,
            position: DVec3::ZERO,
            timeline: Timeline::new(creation.seed),
            locals: Locals::default(),
        }
    }

    #[inline]
    pub(super) fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Playing(_))
    }

    /// Whether it has faded into its pause.
    #[inline]
    pub(super) fn is_frozen(&self) -> bool {
        self.paused && self.cursor >= self.fade.end
    }

    /// Whether it is on its way out, and so counts against no limit.
    pub(super) fn is_leaving(&self) -> bool {
        self.stopping || self.time >= self.timeline.end
    }

    /// How far it has got at a frame.
    pub(super) fn age(&self, now: u64) -> Age {
        if !self.is_playing() {
            Age::Unborn
        } else if self.cursor == self.started {
            Age::New(now)
        } else {
            Age::Old(now)
        }
    }

    /// Reads its settings at a frame, and notes how loud and how far it is.
    #[inline]
    pub(super) fn assess(&mut self, scene: &Scene, frame: u64) -> Controls {
        let (rig, way) = (&scene.rig, &self.propagation);
        let event = &rig.program.events[self.event];
        let mut level = event.gain * self.volume.at(frame) * self.fade.at(frame);
        // It counts what it is on its way up to, so that it is real by the time it is heard.
        let mut loudness = event.gain * self.volume.highest(frame) * self.fade.highest(frame);
        let mut cutoffs = [None; 2];
        for (parameter, target, curve) in &event.drives {
            let parameter = self.locals.get(&rig.program, &rig.parameters, *parameter);
            let value = curve.at(parameter.heard_since(self.started, frame));
            match target {
                Driven::Gain => {
                    level = min(level * value, MAX_GAIN);
                    loudness = min(loudness * max(value, curve.at(parameter.target)), MAX_GAIN);
                }
                Driven::LowPass => cutoffs[0] = Some(min(cutoffs[0].unwrap_or(value), value)),
                Driven::HighPass => cutoffs[1] = Some(max(cutoffs[1].unwrap_or(value), value)),
                Driven::Pitch => {}
            }
        }
        let heard = self.place.as_ref().map(|place| {
            let heard = event.spatial.hear(place, way.distance, &scene.listener);
            (self.distance, self.position) = (heard.distance, place.position);
            loudness *= heard.gain;
            heard
        });
        let send = event.send.map_or(0.0, |(_, gain)| gain * way.send);
        self.loudness =
            loudness * way.bands.into_iter().fold(send, max) * rig.buses[event.bus].reach;
        Controls {
            level,
            cutoffs,
            heard,
        }
    }

    /// Its pitch at a frame, without the Doppler effect.
    #[inline]
    pub(super) fn pitch_at(&self, scene: &Scene, frame: u64) -> f32 {
        let rig = &scene.rig;
        let event = &rig.program.events[self.event];
        let within = |pitch| clamp(pitch, 1.0 / 16.0, 16.0);
        let drives = event.drives.iter().filter(|it| it.1 == Driven::Pitch);
        drives.fold(
            within(event.pitch * self.pitch.at(frame)),
            |pitch, (parameter, _, curve)| {
                let parameter = self.locals.get(&rig.program, &rig.parameters, *parameter);
                within(pitch * curve.at(parameter.heard_since(self.started, frame)))
            },
        )
    }

    /// The frames of delay that its propagation asks for.
    #[inline]
    pub(super) fn wanted_lag(&self, scene: &Scene) -> f64 {
        f64::from(self.propagation.delay * scene.format.rate as f32)
    }

    /// Shows `found` the samples that are new among those that sound between two times.
    #[inline]
    pub(super) fn plan(
        &mut self,
        scene: &mut Scene,
        [since, horizon]: [f64; 2],
        found: &mut dyn FnMut(Entry, &mut Sounds),
    ) {
        if !self.timeline.is_due(horizon) {
            return;
        }
        let rig = &mut *scene.rig;
        let event = &rig.program.events[self.event];
        self.timeline.advance(&mut Walk {
            clips: &event.clips,
            sounds: &mut scene.sounds,
            picks: &mut rig.picks[event.first_choice..],
            parameter: &|index| self.locals.get(&rig.program, &rig.parameters, index).target,
            rate: f64::from(scene.format.rate),
            since,
            horizon,
            found,
        });
    }

    /// Moves a virtual voice on to a frame.
    #[inline]
    pub(super) fn skip(&mut self, scene: &mut Scene, until: u64) {
        let last = if self.paused {
            until.min(self.fade.end)
        } else {
            until
        };
        let frames = last.saturating_sub(self.cursor);
        let lag = self.wanted_lag(scene);
        self.pace = f64::from(self.pitch_at(scene, self.cursor + frames / 2));
        self.time += self.pace * (frames as f64 + self.lag - lag);
        (self.lag, self.cursor) = (lag, until.max(self.cursor));
        self.plan(scene, [self.time; 2], &mut |_, _| {});
    }

    /// The frame at which it reached its end, if that is at least `margin` frames ago.
    #[inline]
    pub(super) fn finished(&self, margin: f64) -> Option<u64> {
        let over = self.time - self.timeline.end;
        (over >= margin * self.pace)
            .then(|| self.cursor.saturating_sub((over / self.pace + 1e-6) as u64))
    }
}
