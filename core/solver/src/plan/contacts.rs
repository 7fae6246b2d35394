//! The batches of contacts.

use alloc::vec::Vec;

use sinew_math::Vec3;

use super::{Linked, Stage};
use crate::frame::{Frame, Mobility};
use crate::{Color, ColorSet, Link, MAX_POINTS, SolveError};

/// The kinds of batch in a colour: by number of points, plain and then special.
const RUNS: usize = 2 * MAX_POINTS;

/// Eight contacts of one colour, with the same number of points.
///
/// Where there are too few, the spare lanes repeat the first. They compute and write the same
/// values, so no kernel needs a mask.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Batch {
    pub bodies: [[u32; 8]; 2],
    pub contacts: [u32; 8],
    pub links: [u32; 8],
    pub points: u8,
    /// Whether each has a body with locks, or a surface that moves.
    pub special: bool,
}

/// After [`build`](Self::build) succeeds, these hold; `sweep` relies on them for soundness.
///
/// - Every index is below `body_count` or `contact_count`.
/// - No contact is in two batches.
/// - In a stage that is not an overflow, a body that one batch moves is in no other batch.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    batches: Vec<Batch>,
    stages: heapless::Vec<Stage, { Color::COUNT }>,
    sizes: (usize, usize),
    colors: Vec<(Mobility, ColorSet)>,
    linked: Linked,
}

impl Plan {
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// The numbers of bodies and of contacts that it was built for.
    pub fn sizes(&self) -> (usize, usize) {
        self.sizes
    }

    pub fn reserve(&mut self, bodies: usize) {
        self.colors
            .reserve(bodies.saturating_sub(self.colors.len()));
    }

    /// The most batches that so many links could need, unless many of them overflow.
    pub fn usual_batches(links: usize) -> usize {
        links.min(links / 8 + Color::COUNT * MAX_POINTS)
    }

    pub fn build(
        &mut self,
        links: &[Link],
        bodies: &[Frame],
        contact_count: usize,
    ) -> Result<(), SolveError> {
        self.stages.clear();
        self.batches.clear();
        self.sizes = (bodies.len(), contact_count);
        let mut cursors = self.check_and_count(links, bodies, contact_count)?;

        // Turn each count into the lane at which its run of batches starts.
        let mut lanes = 0;
        for (color, runs) in Color::all().zip(&mut cursors) {
            let first = lanes;
            for cursor in runs {
                lanes += core::mem::replace(cursor, lanes).next_multiple_of(8);
            }
            if lanes > first {
                // There is room for every colour.
                let _ = self.stages.push(Stage {
                    color,
                    batches: first / 8..lanes / 8,
                });
            }
        }

        self.batches.reserve(Self::usual_batches(contact_count));
        self.batches.resize(lanes / 8, Batch::default());
        for (index, link) in (0..).zip(links) {
            let special = self.is_special(link);
            let (run, width) = placement(link, special);
            let cursor = &mut cursors[usize::from(link.color.index())][run];
            let (batch, lane) = (&mut self.batches[*cursor / 8], *cursor % 8);
            *cursor += width;
            if lane == 0 {
                *batch = Batch {
                    bodies: link.bodies.map(|body| [body; 8]),
                    contacts: [link.contact; 8],
                    links: [index; 8],
                    points: link.points,
                    special,
                };
            } else {
                batch.bodies[0][lane] = link.bodies[0];
                batch.bodies[1][lane] = link.bodies[1];
                batch.contacts[lane] = link.contact;
                batch.links[lane] = index;
            }
        }
        Ok(())
    }

    /// How many lanes each run of each colour needs.
    fn check_and_count(
        &mut self,
        links: &[Link],
        bodies: &[Frame],
        contact_count: usize,
    ) -> Result<[[usize; RUNS]; Color::COUNT], SolveError> {
        self.colors.clear();
        self.colors
            .extend(bodies.iter().map(|body| (body.mobility, ColorSet::EMPTY)));
        self.linked.start(contact_count);

        let mut counts = [[0; RUNS]; Color::COUNT];
        for (index, link) in links.iter().enumerate() {
            self.claim(link)
                .map_err(|fault| SolveError::Link { index, fault })?;
            let (run, width) = placement(link, self.is_special(link));
            counts[usize::from(link.color.index())][run] += width;
        }
        Ok(counts)
    }

    #[inline]
    fn is_special(&self, link: &Link) -> bool {
        let locked = |body: u32| self.colors[body as usize].0 == Mobility::Locked;
        locked(link.bodies[0]) || locked(link.bodies[1]) || link.surface_velocity != Vec3::ZERO
    }

    #[inline]
    fn claim(&mut self, link: &Link) -> Result<(), &'static str> {
        if !(1..=MAX_POINTS).contains(&usize::from(link.points)) {
            return Err("it must have 1 to 4 points");
        }
        if !self
            .linked
            .insert(link.contact)
            .ok_or("its contact does not exist")?
        {
            return Err("its contact is already linked");
        }
        if link.bodies[0] == link.bodies[1] {
            return Err("it joins a body to itself");
        }
        for (body, moves) in [
            (link.bodies[0], !link.color.is_anchored()),
            (link.bodies[1], true),
        ] {
            let (mobility, colors) = self
                .colors
                .get_mut(body as usize)
                .ok_or("its body does not exist")?;
            if (*mobility != Mobility::Fixed) != moves {
                return Err("only the first body of an anchored colour is static or kinematic");
            }
            if moves && !colors.insert(link.color) {
                return Err("its body has another link of that colour");
            }
        }
        Ok(())
    }
}

/// Which run of its colour a link goes in, and how many lanes it takes.
///
/// Numbers of points are never mixed in a batch: a padded point would add zeros of either sign, and
/// the result would depend on a contact's neighbours. Overflow keeps the order it was given in.
#[inline]
fn placement(link: &Link, special: bool) -> (usize, usize) {
    if link.color.is_overflow() {
        (0, 8)
    } else {
        (
            usize::from(link.points) - 1 + MAX_POINTS * usize::from(special),
            1,
        )
    }
}
