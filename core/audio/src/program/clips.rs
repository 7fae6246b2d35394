//! A checked tree of clips, in one array.

use alloc::vec::Vec;

use super::{Names, SoundSlots};
use crate::bank::clip::Kind;
use crate::error::{counted, ranged, require};
use crate::limits::{GAINS, PITCHES, SECONDS};
use crate::nested::{Node as _, is_shallow};
use crate::{Curve, Error, Event, MAX_CHILDREN, MAX_CHOICES, MAX_CLIPS, MAX_DEPTH};

/// Children are indices of nodes. `choice` counts the Random and Switch nodes of the event.
#[derive(Debug)]
pub(crate) enum Node {
    Sample {
        sound: usize,
        /// An end beyond the sound's stands for the sound's.
        looped: Option<[u32; 2]>,
        /// The innermost layer that it is in.
        layer: Option<usize>,
    },
    Silence(f32),
    Sequence(Vec<usize>),
    Together(Vec<usize>),
    Random {
        choice: usize,
        avoid: u8,
        children: Vec<(f32, usize)>,
    },
    Switch {
        choice: usize,
        parameter: usize,
        children: Vec<usize>,
    },
    Vary {
        gain: [f32; 2],
        pitch: [f32; 2],
        child: usize,
    },
}

/// A part of the tree whose level follows a parameter while it plays.
#[derive(Debug)]
pub(crate) struct Layer {
    pub parameter: usize,
    pub mix: Mix,
    pub outer: Option<usize>,
}

#[derive(Debug)]
pub(crate) enum Mix {
    Curve(Curve),
    Case {
        index: usize,
        count: usize,
        fade: f32,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Clips {
    /// Children come before parents, so the root is last.
    pub nodes: Vec<Node>,
    pub layers: Vec<Layer>,
    pub sounds: Vec<usize>,
    pub choices: usize,
    /// Whether the whole tree starts again when it ends.
    pub repeats: bool,
    /// Whether it may go on for ever.
    pub endless: bool,
}

struct Builder<'a> {
    clips: Clips,
    parameters: &'a Names,
    sounds: SoundSlots<'a>,
    loop_samples: bool,
}

impl Clips {
    pub fn new(event: &Event, parameters: &Names, sounds: SoundSlots) -> Result<Self, Error> {
        let root = &event.clip.0;
        if !is_shallow(root) {
            let (what, limit) = ("levels of clips", MAX_DEPTH);
            return Err(Error::over(what, limit));
        }
        let mut builder = Builder {
            clips: Self::default(),
            parameters,
            sounds,
            loop_samples: event.looping && is_only_layers(root),
        };
        builder.add(root, None)?;
        let mut clips = builder.clips;
        clips.repeats = event.looping;
        clips.endless |= event.looping;
        clips.sounds.sort_unstable();
        clips.sounds.dedup();
        Ok(clips)
    }
}

/// Whether it is nothing but samples that start together.
fn is_only_layers(kind: &Kind) -> bool {
    match kind {
        Kind::Sample(_) | Kind::Loop { .. } => true,
        Kind::Blend { .. } | Kind::Switch { fade: Some(_), .. } => {
            kind.children().into_iter().all(is_only_layers)
        }
        _ => false,
    }
}

impl Builder<'_> {
    fn add(&mut self, kind: &Kind, layer: Option<usize>) -> Result<usize, Error> {
        let kinds = kind.children();
        counted("children of a clip", kinds.len(), MAX_CHILDREN)?;
        let mut children = Vec::new();
        for (index, child) in kinds.into_iter().enumerate() {
            let inner = self.layer(kind, index, layer)?;
            children.push(self.add(child, inner)?);
        }
        let node = match kind {
            Kind::Sample(sound) => {
                self.sample(sound, self.loop_samples.then_some([0, u32::MAX]), layer)
            }
            Kind::Loop { sound, start, end } => {
                let end = end.unwrap_or(u32::MAX);
                require(*start < end, "a loop does not end after its start")?;
                self.sample(sound, Some([*start, end]), layer)
            }
            Kind::Silence(seconds) => Node::Silence(ranged("a silence", *seconds, SECONDS)?),
            Kind::Sequence(_) => Node::Sequence(children),
            Kind::Blend { .. } | Kind::Switch { fade: Some(_), .. } => Node::Together(children),
            Kind::Switch { parameter, .. } => Node::Switch {
                choice: self.choice()?,
                parameter: self.parameters.index(parameter)?,
                children,
            },
            Kind::Random { avoid, clips } => {
                ranged("avoid", f32::from(*avoid), 0.0..=8.0)?;
                for clip in clips {
                    ranged("a weight", clip.weight, 0.0..=1e6)?;
                }
                Node::Random {
                    choice: self.choice()?,
                    avoid: *avoid,
                    children: clips.iter().map(|it| it.weight).zip(children).collect(),
                }
            }
            &Kind::Vary { gain, pitch, .. } => {
                for end in 0..2 {
                    ranged("a clip's gain", gain[end], GAINS)?;
                    ranged("a clip's pitch", pitch[end], PITCHES)?;
                }
                let child = children[0];
                Node::Vary { gain, pitch, child }
            }
        };
        self.clips.nodes.push(node);
        counted("clips in an event", self.clips.nodes.len(), MAX_CLIPS)?;
        Ok(self.clips.nodes.len() - 1)
    }

    /// The layer that a child of `parent` is in.
    fn layer(
        &mut self,
        parent: &Kind,
        index: usize,
        outer: Option<usize>,
    ) -> Result<Option<usize>, Error> {
        let (parameter, mix) = match parent {
            Kind::Blend { parameter, clips } => {
                let parameter = parameter.as_ref().map(|it| self.parameters.index(it));
                let (parameter, Some(curve)) = (parameter.transpose()?, &clips[index].curve) else {
                    return Ok(outer);
                };
                curve.check(&GAINS)?;
                let lack = Error::Invalid("a blend has curves and no parameter");
                (parameter.ok_or(lack)?, Mix::Curve(curve.clone()))
            }
            Kind::Switch {
                parameter,
                fade: Some(fade),
                clips,
            } => {
                let (count, fade) = (clips.len(), ranged("a switch's fade", *fade, SECONDS)?);
                let mix = Mix::Case { index, count, fade };
                (self.parameters.index(parameter)?, mix)
            }
            _ => return Ok(outer),
        };
        self.clips.layers.push(Layer {
            parameter,
            mix,
            outer,
        });
        Ok(Some(self.clips.layers.len() - 1))
    }

    fn sample(&mut self, name: &str, looped: Option<[u32; 2]>, layer: Option<usize>) -> Node {
        let sound = (self.sounds)(name);
        self.clips.sounds.push(sound);
        self.clips.endless |= looped.is_some();
        Node::Sample {
            sound,
            looped,
            layer,
        }
    }

    fn choice(&mut self) -> Result<usize, Error> {
        self.clips.choices += 1;
        let what = "Random and Switch clips in an event";
        counted(what, self.clips.choices, MAX_CHOICES)?;
        Ok(self.clips.choices - 1)
    }
}
