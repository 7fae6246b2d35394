//! What is sent of a world, besides its bodies.

use sinew_audio::Interaction;
use sinew_math::{DVec3, Pose, Transform};
use sinew_replicate::{Field, Fields, NetId, Replicated, Text};

use crate::Label;
use crate::placement::PositionKind;
use crate::sound::Touch;

/// Sends one of a few values as its place among them.
pub(super) fn choice<T: Copy + PartialEq>(
    fields: &mut impl Fields,
    name: &'static str,
    value: &mut T,
    all: &[T],
) {
    let mut place = all.iter().position(|it| it == value).unwrap_or(0) as u8;
    fields.add(
        name,
        &mut place,
        Field::range(0, i64::from(all.len() as u8) - 1),
    );
    *value = all.get(usize::from(place)).copied().unwrap_or(*value);
}

/// A component of each child.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Attached {
    /// Its parent.
    pub parent: Option<NetId>,
    /// The socket.
    pub socket: Text<{ Label::MAX_LENGTH }>,
    /// Where that is on the parent.
    pub seat: Transform,
    /// From there.
    pub offset: Transform,
}

impl Replicated for Attached {
    const NAME: &'static str = "attached";

    fn fields(&mut self, fields: &mut impl Fields) {
        let offset = Field::real(0.000_25, crate::MAX_OFFSET.into()).stepped();
        fields.add("parent", &mut self.parent, Field::exact().constant());
        fields.add("socket", &mut self.socket, Field::exact().constant());
        fields.add("seat", &mut self.seat.translation, offset);
        fields.add(
            "seat's turn",
            &mut self.seat.rotation,
            Field::rotation(15).stepped(),
        );
        fields.add("offset", &mut self.offset.translation, offset.constant());
        fields.add(
            "turn",
            &mut self.offset.rotation,
            Field::rotation(15).stepped().constant(),
        );
    }
}

/// A component of each entity that is hidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hidden {
    /// Whether it is hidden itself, and not only with an ancestor.
    pub itself: bool,
}

impl Replicated for Hidden {
    const NAME: &'static str = "hidden";

    fn fields(&mut self, fields: &mut impl Fields) {
        fields.add("itself", &mut self.itself, Field::exact());
    }
}

/// A component of each entity whose template has an emitter: the tick in which each of its first eight
/// tracks was at its beginning, unless that is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tracks(pub(super) [Option<f64>; 8]);

impl Tracks {
    /// The tick in which a track was at its beginning. `None` if it is stopped, or is not replicated.
    pub fn began(&self, track: usize) -> Option<f64> {
        *self.0.get(track)?
    }
}

impl Replicated for Tracks {
    const NAME: &'static str = "tracks";

    fn fields(&mut self, fields: &mut impl Fields) {
        // Prediction has no sound, so a difference causes no rewind.
        let unchecked = |field: Field| field.constant().stepped().with_tolerance(f64::INFINITY);
        for track in &mut self.0 {
            let (mut is_playing, mut tick) = (track.is_some(), track.unwrap_or(0.0));
            fields.add("playing", &mut is_playing, unchecked(Field::exact()));
            fields.add("began", &mut tick, unchecked(Field::real(1.0, 4e9)));
            *track = is_playing.then_some(tick);
        }
    }
}

/// An effect: an impact, a scrape or a footstep, for [`Hearing::touch`](crate::sound::Hearing::touch).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise(pub Touch);

impl Default for Noise {
    fn default() -> Self {
        Self(Touch::new(Interaction::Step, 0, DVec3::ZERO, 0.0))
    }
}

impl Replicated for Noise {
    const NAME: &'static str = "noise";

    fn fields(&mut self, fields: &mut impl Fields) {
        choice(
            fields,
            "interaction",
            &mut self.0.interaction,
            &[Interaction::Step, Interaction::Impact, Interaction::Scrape],
        );
        fields.add("surface", &mut self.0.surface, Field::exact());
        fields.add("position", &mut self.0.position, Field::real(0.05, 1e7));
        fields.add(
            "strength",
            &mut self.0.strength,
            Field::real(1.0 / 32.0, 1.0),
        );
    }
}

/// An action of the server's alone, for `Server::act`: gives an entity's placer its next position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Order {
    /// What is meant by it.
    pub kind: PositionKind,
    /// Where.
    pub pose: Pose,
}

impl Order {
    /// An order from its parts.
    pub const fn new(kind: PositionKind, pose: Pose) -> Self {
        Self { kind, pose }
    }
}

impl Default for Order {
    fn default() -> Self {
        Self::new(PositionKind::Forced, Pose::IDENTITY)
    }
}

impl Replicated for Order {
    const NAME: &'static str = "order";

    fn fields(&mut self, fields: &mut impl Fields) {
        choice(
            fields,
            "kind",
            &mut self.kind,
            &[
                PositionKind::Ordinary,
                PositionKind::Teleport,
                PositionKind::Forced,
            ],
        );
        fields.add(
            "position",
            &mut self.pose.position,
            Field::real(0.000_25, 1e7),
        );
        fields.add("rotation", &mut self.pose.rotation, Field::rotation(15));
    }
}
