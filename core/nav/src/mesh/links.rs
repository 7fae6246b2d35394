//! Links: ways between two places that are not walked, such as jumps, ladders and doors.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::DVec3;
use sinew_state::{Arena, StateHasher, id, setters};

use super::{Areas, NavMesh, Place, Spot, TileKey};
use crate::error::{check_area, check_count, check_position, check_range};
use crate::plan::flat;
use crate::{Error, MAX_COST, MAX_LINKS};

id! {
    /// Names a link of a [`NavMesh`].
    LinkId, Landed
}

/// A way from one point to another, off the mesh. It can be taken while both ends are near the mesh.
///
/// It costs its length times its area's cost, and its toll.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Link {
    /// Where it starts.
    pub from: DVec3,
    /// Where it ends.
    pub to: DVec3,
    /// How far each end may be from the mesh, up to 100 m. Default: 1 m.
    pub reach: f32,
    /// Whether it can be taken backward too. Default: `true`.
    pub is_two_way: bool,
    /// Whether it can be taken now. Default: `true`.
    pub is_open: bool,
    /// Its kind of area, by which some agents can be kept from it. Default: 0.
    pub area: u8,
    /// What it costs besides its length, in metres of plain ground. Default: 0.
    pub toll: f32,
    /// The host's own: which animation to play, say.
    pub user_data: u64,
}

impl Default for Link {
    fn default() -> Self {
        Self::new(DVec3::ZERO, DVec3::ZERO)
    }
}

impl Link {
    /// An open link that goes both ways.
    pub fn new(from: impl Into<DVec3>, to: impl Into<DVec3>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            reach: 1.0,
            is_two_way: true,
            is_open: true,
            area: 0,
            toll: 0.0,
            user_data: 0,
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_position(self.from)?;
        check_position(self.to)?;
        check_range("a link's reach", self.reach, 0.0, 100.0)?;
        check_range("a link's toll", self.toll, 0.0, MAX_COST)?;
        check_area(self.area)
    }

    fn hash(&self, id: LinkId) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write_serialized(&(id, self));
        hasher.finish()
    }
}

setters!(Link {
    with_reach => reach: f32,
    with_two_way => is_two_way: bool,
    with_open => is_open: bool,
    with_area => area: u8,
    with_toll => toll: f32,
    with_user_data => user_data: u64,
});

/// A link, and the places of its ends if both are on the mesh.
#[derive(Clone, Copy, Debug, Default)]
pub struct Landed {
    pub link: Link,
    ends: Option<[(Spot, Place); 2]>,
}

impl Landed {
    pub fn adrift(link: Link) -> Self {
        Self { link, ends: None }
    }
}

/// One way through an open link.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub from: Spot,
    pub to: Spot,
    pub places: [Place; 2],
    pub link: LinkId,
    pub length: f64,
    pub toll: f64,
    pub area: u8,
}

#[derive(Debug, Default)]
pub struct Links {
    pub all: Arena<Landed>,
    /// In the order of the polygons that they leave, and then of their links.
    exits: Vec<Exit>,
}

sinew_state::reusing_clone!(Links { all, exits });

impl NavMesh {
    /// Adds a link. Its tiles need not be there yet.
    ///
    /// # Errors
    ///
    /// If a field is out of its range, or there are too many links.
    pub fn add_link(&mut self, link: &Link) -> Result<LinkId, Error> {
        link.validate()?;
        check_count(self.links.all.len() + 1, MAX_LINKS, "links")?;
        let id = LinkId(self.links.all.insert(Landed::default())?);
        self.install(id, link, 0).map(|()| id)
    }

    /// Changes a link. This is how a door is opened and shut.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a field is out of its range.
    pub fn set_link(&mut self, id: LinkId, link: &Link) -> Result<(), Error> {
        link.validate()?;
        let old = *self.link(id)?;
        if old == *link {
            return Ok(());
        }
        self.install(id, link, old.hash(id))
    }

    /// Removes a link.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_link(&mut self, id: LinkId) -> Result<Link, Error> {
        let link = *self.link(id)?;
        self.land(id, None)?;
        self.links.all.remove(id.0)?;
        self.record([link.hash(id), 0]);
        Ok(link)
    }

    /// A link.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn link(&self, id: LinkId) -> Result<&Link, Error> {
        Ok(&self.links.all.get(id.0)?.link)
    }

    /// Where a link's start and end meet the mesh, or `None` while either does not.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn link_ends(&self, id: LinkId) -> Result<Option<[Place; 2]>, Error> {
        Ok((self.links.all.get(id.0)?.ends).map(|ends| ends.map(|(_, place)| place)))
    }

    /// Every link, in the order of their ids.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.links.all.iter().map(|(id, it)| (LinkId(id), &it.link))
    }

    /// Every way through a link. The number of each stays until the mesh changes.
    #[inline]
    pub(crate) fn exits(&self) -> &[Exit] {
        &self.links.exits
    }

    /// The ways out of a polygon through links into open areas, with their numbers.
    #[inline]
    pub(crate) fn exits_from(
        &self,
        polygon: u32,
        areas: &Areas,
    ) -> impl Iterator<Item = (u32, &Exit)> {
        let exits = self.exits();
        let start = exits.partition_point(|exit| exit.from.polygon < polygon);
        let is_open = |exit: &Exit| {
            areas.is_open(exit.area)
                && areas.is_open(self.graph.polygons[exit.to.polygon as usize].area)
        };
        ((start as u32..).zip(&exits[start..]))
            .take_while(move |(_, exit)| exit.from.polygon == polygon)
            .filter(move |(_, exit)| is_open(exit))
    }

    /// Gives an id its link, in place of the one with this hash.
    pub(super) fn install(&mut self, id: LinkId, link: &Link, old: u64) -> Result<(), Error> {
        self.record([old, link.hash(id)]);
        self.land(id, Some(link))
    }

    /// Finds the ends again of the links near one tile, or of all.
    pub(super) fn land_links(&mut self, near: Option<TileKey>) {
        let is_near = |link: &Link, end: DVec3| {
            let (Some(key), Some(size)) = (near, self.tile_size) else {
                return true;
            };
            let middle = key.middle(size);
            (flat(end) - middle).abs().max_element() <= 0.5 * size + f64::from(link.reach) + 1e-3
        };
        let due = (self.links()).filter(|(_, it)| is_near(it, it.from) || is_near(it, it.to));
        for (id, link) in due.map(|(id, link)| (id, *link)).collect::<Vec<_>>() {
            // The id has just been read.
            let _ = self.land(id, Some(&link));
        }
    }

    /// Takes away a link's exits, and makes those of its new form.
    fn land(&mut self, id: LinkId, link: Option<&Link>) -> Result<(), Error> {
        let find = |point: DVec3, reach: f32| {
            let place = self.nearest(point, reach, &Areas::ALL).ok()?;
            Some((self.spot(place).ok()?, place))
        };
        let ends = link.and_then(|it| Some([find(it.from, it.reach)?, find(it.to, it.reach)?]));
        let link = link.copied().unwrap_or_default();
        let Links { all, exits } = &mut *self.links;
        let old = core::mem::replace(all.get_mut(id.0)?, Landed { link, ends });
        let place = |exits: &[Exit], polygon: u32| {
            exits.partition_point(|it| (it.from.polygon, it.link) < (polygon, id))
        };
        for (spot, _) in old.ends.into_iter().flatten() {
            let at = place(exits, spot.polygon);
            if exits.get(at).is_some_and(|exit| exit.link == id) {
                exits.remove(at);
            }
        }
        if let Some([a, b]) = ends.filter(|_| link.is_open) {
            for (from, to) in [(a, b), (b, a)]
                .into_iter()
                .take(1 + usize::from(link.is_two_way))
            {
                let exit = Exit {
                    from: from.0,
                    to: to.0,
                    places: [from.1, to.1],
                    link: id,
                    length: sinew_math::sqrt_f64(from.1.position.distance_squared(to.1.position)),
                    toll: link.toll.into(),
                    area: link.area,
                };
                exits.insert(place(exits, from.0.polygon), exit);
            }
        }
        Ok(())
    }
}
