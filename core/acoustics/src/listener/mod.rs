//! Follows what one listener hears of many sources.

mod detour;
mod doors;
mod heard;
mod rays;
mod saved;
mod search;
mod settings;
mod sight;
mod update;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{Color, DVec3, Draw, Lines, Pose};
use sinew_state::Arena;

use self::detour::Mooring;
pub use self::heard::Heard;
use self::heard::{Bearing, Finding, Shade};
use self::search::Search;
pub use self::settings::ListenerSettings;
pub use self::update::Counters;
use crate::error::{check_count, check_position};
use crate::scene::placed;
use crate::{Error, MAX_OBJECTS, Room, Source};

const IN_SIGHT: Color = [90, 220, 90];
const HIDDEN: Color = [230, 70, 60];
const DETOUR: Color = [250, 200, 40];

sinew_state::id! {
    /// Names a source of a listener.
    SourceId, Tracked
}

/// Follows what one listener hears of many sources, and of the room that it is in.
///
/// A snapshot is [`Clone::clone_from`]. Its saved form has the settings and the sources with their
/// ids, and the first update after loading finds the rest again.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved", into = "saved::Saved")]
pub struct Listener {
    settings: ListenerSettings,
    sources: Arena<Tracked>,
    /// Where it was in the last update, and the scene's hash then.
    view: Option<(DVec3, u64)>,
    room: Room,
    /// What that is on its way to.
    true_room: Room,
    search: Search,
    queue: Vec<u64>,
    points: Vec<DVec3>,
}

sinew_state::reusing_clone!(Listener {
    settings,
    sources,
    view,
    room,
    true_room,
    search,
    queue,
    points
});

#[derive(Clone, Copy, Debug)]
pub struct Tracked {
    source: Source,
    /// Whether anything has moved since its rays were cast.
    is_stale: bool,
    /// The sum of its priority over the updates in which it has waited.
    urgency: f32,
    mooring: Option<Mooring>,
    finding: Option<Finding>,
    shade: Option<Shade>,
    heard: Heard,
}

impl Tracked {
    fn new(source: Source) -> Result<Self, Error> {
        source.validate()?;
        Ok(Self {
            source,
            is_stale: true,
            urgency: 0.0,
            mooring: None,
            finding: None,
            shade: None,
            heard: Heard::default(),
        })
    }
}

impl Listener {
    /// A listener with no sources.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn new(settings: ListenerSettings) -> Result<Self, Error> {
        settings.validate()?;
        Ok(Self {
            settings,
            ..Self::default()
        })
    }

    /// Its settings.
    pub fn settings(&self) -> ListenerSettings {
        self.settings
    }

    /// Changes its settings.
    ///
    /// # Errors
    ///
    /// If one is out of range.
    pub fn set_settings(&mut self, settings: ListenerSettings) -> Result<(), Error> {
        settings.validate()?;
        if settings.range != self.settings.range {
            self.search.forget();
            // So that the next update finds a change.
            self.view = self.view.map(|(position, hash)| (position, !hash));
        }
        self.settings = settings;
        Ok(())
    }

    /// Adds a source. It is silent until an update has looked at it, and then is heard with no fade.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, or there are too many.
    pub fn add_source(&mut self, source: Source) -> Result<SourceId, Error> {
        check_count("sources", self.sources.len() + 1, MAX_OBJECTS)?;
        Ok(SourceId(self.sources.insert(Tracked::new(source)?)?))
    }

    /// Changes a source.
    ///
    /// # Errors
    ///
    /// If the id is stale, or one of its numbers is out of range.
    pub fn set_source(&mut self, id: SourceId, source: Source) -> Result<(), Error> {
        source.validate()?;
        let tracked = self.sources.get_mut(id.0)?;
        let old = core::mem::replace(&mut tracked.source, source);
        tracked.is_stale |= (old.position, old.radius, old.directivity)
            != (source.position, source.radius, source.directivity);
        Ok(())
    }

    /// Moves a source.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the position is not valid.
    #[inline]
    pub fn move_source(&mut self, id: SourceId, position: impl Into<DVec3>) -> Result<(), Error> {
        let (tracked, position) = (
            self.sources.get_mut(id.0)?,
            check_position(position.into())?,
        );
        tracked.is_stale |= core::mem::replace(&mut tracked.source.position, position) != position;
        Ok(())
    }

    /// Removes a source.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_source(&mut self, id: SourceId) -> Result<Source, Error> {
        Ok(self.sources.remove(id.0)?.source)
    }

    /// A source.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn source(&self, id: SourceId) -> Result<&Source, Error> {
        Ok(&self.sources.get(id.0)?.source)
    }

    /// What was heard of a source in the last update.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn heard(&self, id: SourceId) -> Result<&Heard, Error> {
        Ok(&self.sources.get(id.0)?.heard)
    }

    /// Every source, in the order of their ids, and what was heard of it.
    pub fn sources(&self) -> impl Iterator<Item = (SourceId, &Source, &Heard)> {
        self.sources
            .iter()
            .map(|(id, it)| (SourceId(id), &it.source, &it.heard))
    }

    /// The corners that a source's sound goes round, from its end. Of more than eight, some are left out.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn corners(&self, id: SourceId) -> Result<&[DVec3], Error> {
        Ok(self.sources.get(id.0)?.corners())
    }

    /// How the place reverberates.
    pub fn room(&self) -> Room {
        self.room
    }

    /// Forgets what it has heard, so that nothing fades from before a teleport or a cut.
    pub fn reset(&mut self) {
        self.view = None;
        self.search.forget();
        for tracked in self.sources.slots_mut() {
            (tracked.finding, tracked.shade, tracked.heard) = (None, None, Heard::default());
        }
    }
}

impl Tracked {
    fn corners(&self) -> &[DVec3] {
        let detour = self.finding.as_ref().and_then(|it| it.detour.as_ref());
        detour.map_or(&[], |it| it.corners())
    }

    /// Brings what is heard up to date with where the ends are.
    #[inline]
    fn follow(&mut self, listener: DVec3, share: f32, diffraction: f32) {
        let Some(finding) = &self.finding else {
            return;
        };
        let target = Shade::new(finding, &self.source, listener, diffraction);
        let shade = match &mut self.shade {
            Some(shade) => {
                shade.approach(&target, share);
                shade
            }
            none => none.insert(target),
        };
        self.heard = shade.heard(Bearing::new(listener, self.source.position));
    }
}

/// A source in sight has a green line, and a hidden one a red line. Ways round corners are yellow.
impl Draw for Listener {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        let Some((listener, _)) = self.view else {
            return;
        };
        for (_, tracked) in self.sources.iter() {
            let mut line =
                |from, to, color| lines.line(placed(pose, from), placed(pose, to), color);
            let mut from = tracked.source.position;
            line(
                from,
                listener,
                if tracked.heard.occlusion < 0.5 {
                    IN_SIGHT
                } else {
                    HIDDEN
                },
            );
            let corners = tracked.corners();
            for &to in corners.iter().chain(corners.first().map(|_| &listener)) {
                line(core::mem::replace(&mut from, to), to, DETOUR);
            }
        }
    }
}
