//! Traces how a place reverberates.

mod decay;
mod dice;
mod early;
mod faces;
mod impulse;
mod packet;
mod rain;
mod response;
mod wide;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_jobs::{Crew, Jobs};
use sinew_math::simd::Lanes;
use sinew_math::{DVec3, Vec3, max, min, sqrt};

use self::dice::{Dice, spread};
use self::faces::Faces;
pub use self::impulse::ImpulseSettings;
use self::rain::{Cut, Rain};
pub use self::response::{Arrival, Response};
use crate::error::{check_position, check_range};
use crate::{Bands, Error, MAX_DECAY, Medium, Room, Scene, Source};

const MAX_EARLY_ORDER: u8 = 3;

/// A source that is nearer than this, in metres, is no louder.
const NEAREST: f32 = 0.1;

/// The most parts that a trace's rays are cut into, for threads. Each has bins of its own.
const LOTS: u32 = 16;

/// How a response is traced.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TraceSettings {
    /// How many rays leave the source: 8,192 by default, and up to 16 million.
    pub rays: u32,
    /// The most seconds of the response: 10 by default, and from 0.01 to 60.
    pub duration: f32,
    /// The decibels that a ray loses at surfaces before it ends: 70 by default, and from 40 to 150.
    pub depth: f32,
    /// Up to how many reflections are found exactly: 2 by default, and 3 at most.
    pub early_order: u8,
    /// Picks how rays are scattered.
    pub seed: u64,
}

sinew_state::setters!(TraceSettings {
    with_rays => rays: u32,
    with_duration => duration: f32,
    with_depth => depth: f32,
    with_early_order => early_order: u8,
    with_seed => seed: u64,
});

impl Default for TraceSettings {
    fn default() -> Self {
        Self {
            rays: 8192,
            duration: 10.0,
            depth: 70.0,
            early_order: 2,
            seed: 0,
        }
    }
}

/// Traces responses, and keeps its memory from one to the next.
#[derive(Debug)]
pub struct Tracer {
    settings: TraceSettings,
    response: Response,
    faces: Faces,
    dice: Dice,
    images: Vec<early::Image>,
    lots: Vec<Lot>,
    crew: Crew,
}

#[derive(Debug, Default)]
struct Lot {
    /// Each is bands, aligned so that none lies across two cache lines.
    bins: Vec<Lanes>,
    /// Those after so many are all zero.
    used: usize,
    cut: Cut,
}

impl Tracer {
    /// A tracer.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn new(settings: TraceSettings) -> Result<Self, Error> {
        check_range("the number of rays", settings.rays as f32, 1.0, 16e6)?;
        check_range("the duration", settings.duration, 0.01, MAX_DECAY)?;
        check_range("the depth", settings.depth, 40.0, 150.0)?;
        check_range(
            "the early order",
            settings.early_order.into(),
            0.0,
            MAX_EARLY_ORDER.into(),
        )?;
        Ok(Self {
            settings,
            ..Self::default()
        })
    }

    /// What comes from a source to a listener, in the medium that is at the listener. Moving
    /// occluders count. The result does not depend on the threads.
    ///
    /// # Errors
    ///
    /// If the source or the position is not valid.
    pub fn trace(
        &mut self,
        scene: &Scene,
        source: &Source,
        listener: impl Into<DVec3>,
        jobs: &dyn Jobs,
    ) -> Result<&Response, Error> {
        let (listener, settings) = (
            scene.off_surfaces(check_position(listener.into())?, None),
            &self.settings,
        );
        source.validate()?;
        let source = &Source {
            position: scene.off_surfaces(source.position, Some(listener)),
            ..*source
        };
        let medium = scene.medium_at(listener);
        self.faces.fill(scene, source.position, listener);
        let rain = Rain {
            scene,
            faces: &self.faces,
            dice: &self.dice,
            listener,
            source,
            rays: settings.rays,
            early_order: settings.early_order,
            floor: libm::exp10f(-0.1 * settings.depth),
            reach: settings.duration * medium.speed,
            bin: Response::BIN * medium.speed,
            skin: scene.skin(listener),
        };
        let (lots, bins) = (
            settings.rays.div_ceil(2048).min(LOTS),
            (settings.duration / Response::BIN) as usize,
        );
        self.lots.resize_with(lots as usize, Default::default);
        self.crew
            .team(jobs)
            .for_each_mut(&mut self.lots, |lot, own| {
                let [first, end] = [lot, lot + 1].map(|it| it as u32 * settings.rays / lots);
                own.bins[..own.used].fill(Lanes::default());
                own.bins.resize(bins + 1, Lanes::default());
                (own.used, own.cut) = rain.pour(
                    first..end,
                    settings.seed ^ (lot as u64) << 48,
                    &mut own.bins,
                );
            });

        let parts = &mut self.response.0;
        let cut = self
            .lots
            .iter()
            .fold(Cut::default(), |all, it| all.plus(it.cut))
            .reach(settings.rays);
        let last = |lot: &Lot| {
            lot.bins[..lot.used.min(bins)]
                .iter()
                .rposition(|it| it.0 != [0.0; 8])
        };
        let length = self
            .lots
            .iter()
            .filter_map(last)
            .max()
            .map_or(0, |it| it + 1);
        let whole = cut.map_or(bins, |it| libm::roundf(it / rain.bin) as usize);
        parts.scattered.clear();
        parts.scattered.extend((0..length.min(whole)).map(|bin| {
            let energy = self
                .lots
                .iter()
                .fold(Bands::ZERO, |all, it| all + it.bins[bin].0);
            energy * (medium.absorption * ((bin as f32 + 0.5) * rain.bin)).left_after_loss()
        }));
        parts.is_cut = cut.is_some() && length >= whole / 2;
        (parts.source, parts.listener, parts.direct) = (source.position, listener, direct(&rain));
        parts.early.clear();
        early::find(&rain, &mut self.images, &mut parts.early);
        parts.early.retain(|it| it.delay < rain.reach);
        parts
            .early
            .iter_mut()
            .chain([&mut parts.direct])
            .for_each(|it| travel(it, &medium, rain.reach));
        Ok(&self.response)
    }
}

impl Default for Tracer {
    fn default() -> Self {
        Self {
            settings: TraceSettings::default(),
            response: Response::default(),
            faces: Faces::default(),
            dice: Dice::new(),
            images: Vec::new(),
            lots: Vec::new(),
            crew: Crew::new(),
        }
    }
}

/// Its `delay` is in metres.
fn direct(rain: &Rain<'_>) -> Arrival {
    let offset = (rain.source.position - rain.listener).as_vec3();
    let (direction, length) = (
        offset.try_normalize().unwrap_or(Vec3::ZERO),
        offset.length(),
    );
    let through = rain
        .scene
        .crossing(rain.listener, rain.source.position)
        .unwrap_or(Bands::ONE);
    let gain = (through * rain.source.emission(-direction)).sqrt() * max(length, NEAREST).recip();
    Arrival {
        delay: length,
        direction,
        gain,
        ..Arrival::default()
    }
}

/// Takes an arrival whose delay is in metres through a medium. One from beyond `reach` is lost.
fn travel(arrival: &mut Arrival, medium: &Medium, reach: f32) {
    arrival.gain = arrival.gain
        * (medium.absorption * arrival.delay).left_after_loss().sqrt()
        * f32::from(arrival.delay <= reach);
    arrival.delay = min(min(arrival.delay, reach) / medium.speed, MAX_DECAY);
}

/// Finds the rooms of probes, with a few rays for each.
#[derive(Debug)]
pub struct Sounder {
    faces: Faces,
    dice: Dice,
}

impl Sounder {
    /// Rays go about this many times from surface to surface. The rest of the decay is taken to go on alike.
    const BOUNCES: f32 = 48.0;
    const BINS: usize = 96;

    pub fn new() -> Self {
        Self {
            faces: Faces::default(),
            dice: Dice::new(),
        }
    }

    /// The room at a point, for a source that is there too, with times in metres of travel.
    pub fn bare_room(&mut self, scene: &Scene, point: DVec3, rays: u32) -> Room {
        let (mut total, mut count) = (0.0, 0.0);
        for contact in (0..32).filter_map(|it| scene.cast(point, spread(it, 32), f32::INFINITY)) {
            (total, count) = (total + contact.distance, count + 1.0);
        }
        if count == 0.0 || rays == 0 {
            return Room::default();
        }
        // From a point inside, walls are about three quarters as far as they are from each other.
        let free_path = max(total / count / 0.75, 0.1);
        self.faces.fill(scene, point, point);
        let rain = Rain {
            scene,
            faces: &self.faces,
            dice: &self.dice,
            listener: point,
            source: &Source::at(point),
            rays,
            early_order: 0,
            floor: 1e-6,
            reach: Self::BOUNCES * free_path,
            bin: Self::BOUNCES * free_path / Self::BINS as f32,
            skin: scene.skin(point),
        };
        let mut bins = [Lanes::default(); Self::BINS + 1];
        let cut = rain.pour(0..rays, 0, &mut bins).1;
        let is_cut = cut.reach(rays).is_some();
        // In a nook, so few reflections reach the point that their slope is chance. But no room rings
        // for much longer than its rays last.
        let longest = cut
            .decay()
            .map_or((2.5 * rain.reach).into(), |it| it * 1.25);
        // The first echoes, which come from whatever is near, say little of the room. They are taken
        // to be as the next are.
        let early = 4;
        let measure = |band: usize| {
            decay::measure(Self::BINS - early, |bin| bins[early + bin].0[band], is_cut)
        };
        let decay =
            Bands(core::array::from_fn(|band| measure(band).0 * rain.bin)).zip(longest, min);
        let heard = (bins[early..Self::BINS].iter()).fold(Bands::ZERO, |all, it| all + it.0);
        let energy = heard.zip(decay, |heard, metres| {
            let left = |length: f32| libm::exp10f(-6.0 * length / max(metres, 1e-3));
            let lasting = if is_cut {
                max(1.0 - left(rain.reach), 1e-3)
            } else {
                1.0
            };
            heard / lasting / max(left(2.0 * rain.bin), 0.25)
        });
        Room {
            decay,
            gain: sqrt(energy.middle()),
            pre_delay: free_path,
        }
    }
}
