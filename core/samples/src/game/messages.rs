//! What players and the server tell each other.

use serde::{Deserialize, Serialize};
use sinew_math::Vec3;
use sinew_replicate::{Field, Fields, Replicated};
use sinew_world::Component;

/// An input: where a player wants to go, on foot or at the wheel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Along the world's X and Z. A length of 1 is full speed.
    pub heading: [f32; 2],
    /// Whether to jump, or to pull the handbrake.
    pub jump: bool,
}

impl Controls {
    sinew_state::setters! {
        with_heading => heading: [f32; 2],
        with_jump => jump: bool,
    }

    pub(super) fn wish(self) -> Vec3 {
        Vec3::new(self.heading[0], 0.0, self.heading[1]).clamp_length_max(1.0)
    }
}

impl Replicated for Controls {
    const NAME: &'static str = "controls";

    fn fields(&mut self, fields: &mut impl Fields) {
        fields.add("heading", &mut self.heading, Field::real(1.0 / 32.0, 1.0));
        fields.add("jump", &mut self.jump, Field::exact());
    }
}

macro_rules! signals {
    ($($(#[$about:meta])* $type:ident = $name:literal;)*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $type;

        impl Replicated for $type {
            const NAME: &'static str = $name;

            fn fields(&mut self, _: &mut impl Fields) {}
        }
    )*};
}

signals! {
    /// An action: gets out of a car, puts down a load, or else takes, enters or opens the nearest thing.
    Use = "use";
    /// An action: throws what is carried.
    Throw = "throw";
    /// An announcement of the server's: the guards go off duty, so that all can come to rest.
    Curfew = "curfew";
}

/// A component that clients get too: how often the guards have caught a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caught(pub u16);

impl Component for Caught {
    const NAME: &'static str = "caught";
}

impl Replicated for Caught {
    const NAME: &'static str = "caught";

    fn fields(&mut self, fields: &mut impl Fields) {
        fields.add("times", &mut self.0, Field::exact());
    }
}
