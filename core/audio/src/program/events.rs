//! A checked event.

use alloc::vec::Vec;

use super::{Clips, Program, SoundSlots};
use crate::error::{counted, ranged, require};
use crate::limits::{FREQUENCIES, GAINS, PITCHES};
use crate::{Curve, Driven, Error, Event, Limit, Spatial, Tempo};

const MAX_DRIVES: usize = 32;

#[derive(Debug)]
pub(crate) struct EventProgram {
    pub clips: Clips,
    /// Where its clips' memories of their last picks begin, among those of all events.
    pub first_choice: usize,
    pub bus: usize,
    pub gain: f32,
    pub pitch: f32,
    pub priority: i16,
    pub limit: Option<Limit>,
    pub spatial: Spatial,
    pub send: Option<(usize, f32)>,
    /// Each with the index of its parameter.
    pub drives: Vec<(usize, Driven, Curve)>,
    pub tempo: Option<Tempo>,
}

impl EventProgram {
    pub fn new(event: &Event, program: &Program, sounds: SoundSlots) -> Result<Self, Error> {
        event.spatial.validate()?;
        let has_room = event.limit.is_none_or(|limit| limit.voices > 0);
        require(has_room, "its limit is no voices")?;
        if let Some(tempo) = event.tempo {
            ranged("beats_per_minute", tempo.beats_per_minute, 1.0..=1000.0)?;
            require(tempo.beats_per_bar > 0, "a bar has no beats")?;
        }
        counted("drives", event.drives.len(), MAX_DRIVES)?;
        let drives = event.drives.iter().map(|drive| {
            drive.curve.check(&match drive.target {
                Driven::Gain => GAINS,
                Driven::Pitch => PITCHES,
                Driven::LowPass | Driven::HighPass => FREQUENCIES,
            })?;
            let parameter = program.parameter_names.index(&drive.parameter)?;
            Ok((parameter, drive.target, drive.curve.clone()))
        });
        let send = event.send.as_ref().map(|send| program.routing.send(send));
        Ok(Self {
            clips: Clips::new(event, &program.parameter_names, sounds)?,
            first_choice: program.choices,
            bus: program.routing.names.index(&event.bus)?,
            gain: ranged("its gain", event.gain, GAINS)?,
            pitch: ranged("its pitch", event.pitch, PITCHES)?,
            priority: event.priority,
            limit: event.limit,
            spatial: event.spatial.clone(),
            send: send.transpose()?,
            drives: drives.collect::<Result<_, Error>>()?,
            tempo: event.tempo,
        })
    }
}
