//! When each sample of an event plays.
//!
//! A voice's time is in frames at a pitch of 1. One pass through its clips is a function of that
//! time, a seed, and the choices made so far. So there is nothing else to keep: to seek, to come
//! back from being virtual, to load and to take a new bank are each one more walk of the tree.

use serde::{Deserialize, Serialize};
use sinew_math::{Random, clamp, max, min};

use super::scene::Sounds;
use crate::MAX_CHOICES;
use crate::limits::PITCHES;
use crate::program::{Clips, Node};

const UNDECIDED: u8 = u8::MAX;

/// The shortest pass, in seconds.
const SHORTEST: f64 = 0.001;

/// The most passes that are walked at a time. Past them, the next begins where the voice is.
const MAX_PASSES: usize = 64;

/// No product of gains is above this, so none overflows.
pub(super) const MAX_GAIN: f32 = 1e4;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Timeline {
    pub seed: u64,
    pub pass: u64,
    pub pass_start: f64,
    #[serde(with = "choices")]
    pub choices: [u8; MAX_CHOICES],
    /// The same three of the pass before, since the next is planned before that is over.
    #[serde(skip)]
    before: Option<(u64, f64, [u8; MAX_CHOICES])>,
    /// Samples that start before this have been handed out.
    planned: f64,
    /// Nothing new happens before this.
    due: f64,
    /// When it is over, once that is known.
    pub end: f64,
}

/// `serde` has no form for so long an array.
mod choices {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::MAX_CHOICES;

    pub fn serialize<S: Serializer>(all: &[u8; MAX_CHOICES], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(all)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<[u8; MAX_CHOICES], D::Error> {
        <&[u8]>::deserialize(from)?
            .try_into()
            .map_err(D::Error::custom)
    }
}

/// One playing of one sound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub sound: usize,
    pub start: f64,
    pub end: f64,
    /// The sound's frames for each unit of time.
    pub speed: f64,
    pub looped: Option<[u32; 2]>,
    pub gain: f32,
    pub layer: Option<usize>,
}

/// What a walk reads, and where it leaves what it finds.
pub(super) struct Walk<'a> {
    pub clips: &'a Clips,
    pub sounds: &'a mut Sounds,
    pub picks: &'a mut [u64],
    pub parameter: &'a dyn Fn(usize) -> f32,
    pub rate: f64,
    /// The samples that sound between these times are wanted.
    pub since: f64,
    pub horizon: f64,
    pub found: &'a mut dyn FnMut(Entry, &mut Sounds),
}

/// The child of a switch that a value stands for.
pub(super) fn case(value: f32, count: usize) -> usize {
    ((value + 0.5) as usize).min(count.saturating_sub(1))
}

impl Timeline {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            pass: 0,
            pass_start: 0.0,
            choices: [UNDECIDED; _],
            before: None,
            planned: f64::NEG_INFINITY,
            due: f64::NEG_INFINITY,
            end: f64::INFINITY,
        }
    }

    /// One that is in a pass, with the choices that were made in it.
    pub fn recalled(seed: u64, pass: u64, pass_start: f64, choices: &[u8]) -> Self {
        let mut timeline = Self::new(seed);
        (timeline.pass, timeline.pass_start) = (pass, pass_start);
        for (choice, made) in timeline.choices.iter_mut().zip(choices) {
            *choice = *made;
        }
        timeline
    }

    /// Makes the next walk hand out all that sounds, and not only what is new.
    pub(super) fn replan(&mut self) {
        (self.planned, self.due, self.end) = (f64::NEG_INFINITY, f64::NEG_INFINITY, f64::INFINITY);
    }

    /// Goes back to the pass before, if that is the one that a time is in.
    pub(super) fn step_back(&mut self, time: f64) {
        if let Some(before) = self.before.take_if(|_| time < self.pass_start) {
            (self.pass, self.pass_start, self.choices) = before;
        }
    }

    pub(super) fn seek(&mut self, time: f64) {
        if time < self.pass_start {
            *self = Self::new(self.seed);
        }
        self.replan();
    }

    #[inline]
    pub(super) fn is_due(&self, horizon: f64) -> bool {
        horizon > self.due
    }

    pub(super) fn advance(&mut self, walk: &mut Walk) {
        for passes_left in (0..=MAX_PASSES).rev() {
            self.due = f64::INFINITY;
            let end = self.visit(walk, walk.clips.nodes.len() - 1, self.pass_start, [1.0; 2]);
            if !walk.clips.repeats || end == f64::INFINITY {
                self.end = end;
                break;
            }
            let length = max(end - self.pass_start, SHORTEST * walk.rate);
            let next = max(end, self.pass_start + length);
            if next >= walk.horizon || passes_left == 0 {
                self.due = next;
                break;
            }
            // Passes that are long gone are taken to be as long as this one.
            let skipped = max(libm::floor((walk.since - next) / length) - 8.0, 0.0);
            self.before = Some((self.pass, self.pass_start, self.choices));
            self.pass = self.pass.wrapping_add(1).wrapping_add(skipped as u64);
            self.pass_start = next + skipped * length;
            self.choices = [UNDECIDED; _];
            if passes_left == 1 {
                self.pass_start = max(self.pass_start, walk.since);
            }
        }
        self.planned = max(self.planned, walk.horizon);
    }

    /// Gives the time at which a node ends: infinity if it never does, or if that is not known yet.
    fn visit(&mut self, walk: &mut Walk, node: usize, start: f64, [gain, pitch]: [f32; 2]) -> f64 {
        if start >= walk.horizon {
            self.due = min(self.due, start);
            return f64::INFINITY;
        }
        let mut scale = [gain, pitch];
        let child = match &walk.clips.nodes[node] {
            &Node::Sample {
                sound,
                looped,
                layer,
            } => {
                let entry = Entry {
                    sound,
                    start,
                    end: start,
                    speed: f64::from(pitch),
                    looped,
                    gain,
                    layer,
                };
                return self.sample(walk, entry);
            }
            &Node::Silence(seconds) => {
                return start + libm::round(f64::from(seconds) * walk.rate / f64::from(pitch));
            }
            Node::Sequence(children) => {
                let next = |time, &child| self.visit(walk, child, time, scale);
                return children.iter().fold(start, next);
            }
            Node::Together(children) => {
                let end = |&child| self.visit(walk, child, start, scale);
                return children.iter().map(end).fold(start, max);
            }
            &Node::Random {
                choice,
                avoid,
                ref children,
            } => {
                if usize::from(self.choices[choice]) >= children.len() {
                    let roll = self.random(node).unit();
                    self.choices[choice] = pick(children, avoid, &mut walk.picks[choice], roll);
                }
                children
                    .get(usize::from(self.choices[choice]))
                    .map(|it| it.1)
            }
            &Node::Switch {
                choice,
                parameter,
                ref children,
            } => {
                if usize::from(self.choices[choice]) >= children.len() {
                    self.choices[choice] = case((walk.parameter)(parameter), children.len()) as u8;
                }
                children.get(usize::from(self.choices[choice])).copied()
            }
            Node::Vary { gain, pitch, child } => {
                let mut random = self.random(node);
                scale[0] = min(scale[0] * random.range(gain[0], gain[1]), MAX_GAIN);
                scale[1] *= random.range(pitch[0], pitch[1]);
                scale[1] = clamp(scale[1], *PITCHES.start(), *PITCHES.end());
                Some(*child)
            }
        };
        child.map_or(start, |child| self.visit(walk, child, start, scale))
    }

    /// Fits an entry to its sound, hands it out if it is wanted, and gives its end.
    fn sample(&self, walk: &mut Walk, mut entry: Entry) -> f64 {
        let Some(source) = walk.sounds.get(entry.sound) else {
            return entry.start;
        };
        entry.speed *= f64::from(source.sound.rate()) / walk.rate;
        (entry.looped, entry.end) = match (source.sound.frames(), entry.looped) {
            (Some(0), _) => return entry.start,
            (None, _) => (None, f64::INFINITY),
            (Some(frames), None) => (None, entry.start + frames as f64 / entry.speed),
            (Some(frames), Some([start, end])) => {
                let end = end.min(frames as u32);
                (
                    Some([if start < end { start } else { 0 }, end]),
                    f64::INFINITY,
                )
            }
        };
        if entry.start >= self.planned && entry.end > walk.since {
            (walk.found)(entry, walk.sounds);
        }
        entry.end
    }

    fn random(&self, node: usize) -> Random {
        let pass = Random::new(self.seed ^ Random::new(self.pass).next_u64()).next_u64();
        Random::new(pass ^ node as u64)
    }
}

/// One of the children by weight, but none of the last `avoid` picks while that leaves any.
fn pick(children: &[(f32, usize)], avoid: u8, picks: &mut u64, roll: f32) -> u8 {
    let recent = picks.to_le_bytes();
    for avoid in (0..=usize::from(avoid)).rev() {
        let open = (children.iter().zip(1..=u8::MAX))
            .filter(|(child, mark)| child.0 > 0.0 && !recent[..avoid].contains(mark));
        let mut left = roll * open.clone().map(|(child, _)| child.0).sum::<f32>();
        let last = open.clone().next_back();
        let hit = open.clone().find(|(child, _)| {
            left -= child.0;
            left < 0.0
        });
        if let Some((_, mark)) = hit.or(last) {
            *picks = *picks << 8 | u64::from(mark);
            return mark - 1;
        }
    }
    UNDECIDED
}
