//! The batches of joints.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Linked, Stage};
use crate::frame::{Frame, Mobility};
use crate::joint::Layout;
use crate::{Color, ColorSet, Joint, JointLink, SolveError, joint_rows};

/// Eight joints of one colour and one layout, whose bodies are dynamic on the same sides.
///
/// Where there are too few, the spare lanes repeat the first.
#[derive(Clone, Debug)]
pub(crate) struct JointBatch {
    pub bodies: [[u32; 8]; 2],
    pub joints: [u32; 8],
    pub links: [u32; 8],
    /// Its part of the rows' memory.
    pub memory: Range<usize>,
    pub layout: Layout,
    /// Whether each side is dynamic.
    pub moves: [bool; 2],
}

/// After [`build`](Self::build) succeeds, these hold; `sweep` relies on them for soundness.
///
/// - Every index is below the number of bodies or of joints.
/// - No joint, and no part of the memory, is in two batches.
/// - In a stage that is not an overflow, a body that one batch moves is in no other batch.
#[derive(Debug, Default)]
pub(crate) struct JointPlan {
    batches: Vec<JointBatch>,
    stages: heapless::Vec<Stage, { Color::COUNT }>,
    sizes: (usize, usize),
    colors: Vec<ColorSet>,
    linked: Linked,
    /// What links must have in common to share a batch, and each one's index.
    order: Vec<(u64, u32)>,
}

impl JointPlan {
    pub fn batches(&self) -> &[JointBatch] {
        &self.batches
    }

    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// The numbers of bodies and of joints that it was built for.
    pub fn sizes(&self) -> (usize, usize) {
        self.sizes
    }

    /// How many `Lanes` the batches work in.
    pub fn memory(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.memory.end)
    }

    pub fn reserve(&mut self, bodies: usize) {
        self.colors
            .reserve(bodies.saturating_sub(self.colors.len()));
    }

    /// Also marks the bodies that are jointed.
    pub fn build(
        &mut self,
        links: &[JointLink],
        frames: &mut [Frame],
        joints: &[Joint],
    ) -> Result<(), SolveError> {
        self.stages.clear();
        self.batches.clear();
        self.sizes = (frames.len(), joints.len());
        if links.is_empty() {
            return Ok(());
        }
        self.colors.clear();
        self.colors.resize(frames.len(), ColorSet::EMPTY);
        self.linked.start(joints.len());
        self.order.clear();
        self.order.reserve(joints.len());
        for (index, link) in links.iter().enumerate() {
            let moves = self
                .claim(link, frames)
                .map_err(|fault| SolveError::JointLink { index, fault })?;
            // Overflow keeps the order it was given in, one joint to a batch.
            let kind = if link.color.is_overflow() {
                index as u64
            } else {
                joints[link.joint as usize].layout.key()
            };
            let sides = u64::from(moves[0]) | u64::from(moves[1]) << 1;
            self.order.push((
                u64::from(link.color.index()) << 48 | kind << 2 | sides,
                index as u32,
            ));
        }
        // Ties may fall either way: no result depends on which joints share a batch.
        self.order.sort_unstable_by_key(|&(key, _)| key);

        let mut end = 0;
        for run in self.order.chunk_by(|a, b| a.0 == b.0) {
            let (key, first) = (run[0].0, &links[run[0].1 as usize]);
            let layout = joints[first.joint as usize].layout;
            let (start, length) = (self.batches.len(), joint_rows::memory(layout));
            for lanes in run.chunks(8) {
                let indices: [u32; 8] =
                    core::array::from_fn(|lane| lanes.get(lane).unwrap_or(&lanes[0]).1);
                let chosen = indices.map(|index| &links[index as usize]);
                self.batches.push(JointBatch {
                    bodies: [0, 1].map(|side| chosen.map(|link| link.bodies[side])),
                    joints: chosen.map(|link| link.joint),
                    links: indices,
                    memory: end..end + length,
                    layout,
                    moves: [key & 1 != 0, key & 2 != 0],
                });
                end += length;
            }
            match self.stages.last_mut() {
                Some(stage) if stage.color == first.color => stage.batches.end = self.batches.len(),
                // There is room for every colour.
                _ => drop(self.stages.push(Stage {
                    color: first.color,
                    batches: start..self.batches.len(),
                })),
            }
        }
        Ok(())
    }

    /// Says which of the link's bodies are dynamic.
    #[inline]
    fn claim(&mut self, link: &JointLink, frames: &mut [Frame]) -> Result<[bool; 2], &'static str> {
        if !self
            .linked
            .insert(link.joint)
            .ok_or("its joint does not exist")?
        {
            return Err("its joint is already linked");
        }
        if link.bodies[0] == link.bodies[1] {
            return Err("it joins a body to itself");
        }
        let mut moves = [false; 2];
        for (moves, body) in moves.iter_mut().zip(link.bodies) {
            let frame = frames
                .get_mut(body as usize)
                .ok_or("its body does not exist")?;
            frame.jointed = true;
            *moves = frame.mobility != Mobility::Fixed;
            if *moves && !self.colors[body as usize].insert(link.color) {
                return Err("its body has another joint of that colour");
            }
        }
        if usize::from(moves[0]) + usize::from(moves[1]) + usize::from(link.color.is_anchored())
            != 2
        {
            return Err("an anchored colour joins one dynamic body, and any other joins two");
        }
        Ok(moves)
    }
}
