//! The hash and the file of matter.
//!
//! `postcard` does not name fields. So when any type in the file changes, its version goes up, and
//! the old type is kept under the old number.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::Pose;
use sinew_state::{FileError, FileFormat, StateHasher};

use super::particle::Deformation;
use super::stress::SWELLING;
use super::{Material, Matter, MatterSettings, Particle, Source};
use crate::error::{check_count, check_length, check_pose, check_range, check_sizes, check_vector};
use crate::roster::SavedRoster;
use crate::{Error, MAX_PARTICLES, MAX_SPEED, Solid};

const FORMAT: FileFormat = FileFormat::new("simulation of matter", *b"SINEWMPM", 1);

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    settings: MatterSettings,
    materials: Vec<Material>,
    next_id: u32,
    random: u64,
    solids: SavedRoster<Solid>,
    emitters: SavedRoster<Source>,
    sinks: SavedRoster<Pose>,
    particles: Cow<'a, [Particle]>,
    deformations: Cow<'a, [Deformation]>,
}

impl Matter {
    /// A hash of all that decides how it goes on.
    pub fn hash(&self) -> u64 {
        let (state, mut hasher) = (&self.state, StateHasher::new());
        let counts = [state.laws.len(), state.particles.len()].map(|it| it as u64);
        let random: u64 = bytemuck::cast(state.random);
        hasher.write_serialized(&(state.settings, state.next_id, random, counts));
        (state.laws.iter()).for_each(|law| hasher.write_serialized(&law.material));
        state.solids.hash(&mut hasher);
        state.emitters.hash(&mut hasher);
        state.sinks.hash(&mut hasher);
        let words: &[[u32; 2]] = bytemuck::cast_slice(&state.particles);
        for &[low, high] in words {
            hasher.write(u64::from(high) << 32 | u64::from(low));
        }
        hasher.write_f32s(bytemuck::cast_slice(&state.deformations));
        hasher.finish()
    }

    /// All of it as a portable, versioned file, without the last step's impulses.
    ///
    /// # Errors
    ///
    /// None is known: it can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let state = &self.state;
        Ok(FORMAT.write(&Saved {
            settings: state.settings,
            materials: state.laws.iter().map(|law| law.material).collect(),
            next_id: state.next_id,
            random: bytemuck::cast(state.random),
            solids: state.solids.save(),
            emitters: state.emitters.save(),
            sinks: state.sinks.save(),
            particles: Cow::Borrowed(&state.particles),
            deformations: Cow::Borrowed(&state.deformations),
        })?)
    }

    /// What [`save`](Self::save) wrote. It goes on as that did, bit for bit.
    ///
    /// # Errors
    ///
    /// If the bytes are not a whole and valid file of this kind.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let saved: Saved<'_> = FileFormat::decode(FORMAT.open(bytes)?.1)?;
        let mut matter = Self::new(saved.settings)?;
        for material in saved.materials {
            matter.add_material(material)?;
        }
        let (state, count) = (&mut matter.state, saved.particles.len());
        state.solids = saved.solids.open(Solid::validate)?;
        state.sinks = saved.sinks.open(check_pose)?;
        state.emitters = saved.emitters.open(|source| {
            check_range("what an emitter owes", source.owed, 0.0, 1.0)?;
            state.check_emitter(&source.emitter)
        })?;
        check_count(count as u64, MAX_PARTICLES as usize, "particles")?;
        check_length(saved.deformations.len(), count, "deformations")?;
        // These bounds are above all that a step can leave, and below all that could overflow one.
        for (particle, deformation) in saved.particles.iter().zip(saved.deformations.iter()) {
            state.law(particle.material())?;
            if !state.settings.holds(particle.position) {
                return Err(FileError::Contents.into());
            }
            check_vector("a particle's velocity", particle.velocity, 2.0 * MAX_SPEED)?;
            let gradient = bytemuck::cast_slice(&deformation.gradient);
            check_sizes("a velocity's gradient", gradient, 1e8)?;
            check_range("a swelling", deformation.swelling, SWELLING[0], SWELLING[1])?;
            check_sizes("a strain", &deformation.strain, 1e3)?;
            check_sizes("a stress", &deformation.stress, 1e13)?;
        }
        (state.next_id, state.random) = (saved.next_id, bytemuck::cast(saved.random));
        state.particles = saved.particles.into_owned();
        state.deformations = saved.deformations.into_owned();
        Ok(matter)
    }
}
