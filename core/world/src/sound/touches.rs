//! What in a step of physics makes a sound: impacts, scrapes and footsteps.

use sinew_audio::Interaction;
use sinew_math::{DVec3, min};
use sinew_physics::{BodyId, BodyKind, CharacterView, World};

/// Metres a second: the least that is heard, a brisk walk, and what is as loud as can be.
const SOFTEST: f32 = 0.5;
const BRISK: f32 = 3.0;
const HARDEST: f32 = 6.0;
/// A character that lands faster than this makes an impact.
const LANDING: f32 = 2.0;
/// How many times a second a sliding body scrapes.
const SCRAPES: f64 = 8.0;

/// Something that is done to a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// What is done.
    pub interaction: Interaction,
    /// The `tag` of the surface's material.
    pub surface: u32,
    /// Where.
    pub position: DVec3,
    /// How hard, from 0 to 1.
    pub strength: f32,
}

impl Touch {
    /// One from its parts.
    pub fn new(
        interaction: Interaction,
        surface: u32,
        position: impl Into<DVec3>,
        strength: f32,
    ) -> Self {
        Self {
            interaction,
            surface,
            position: position.into(),
            strength,
        }
    }

    fn at_speed(interaction: Interaction, surface: u32, position: DVec3, speed: f32) -> Self {
        Self::new(interaction, surface, position, min(speed / HARDEST, 1.0))
    }
}

/// Shows `visit` each touch of the last step, which was so many seconds long, with the body that made it.
///
/// An impact sounds both surfaces. Steps and scrapes keep time by the world's tick and the body's index,
/// so there is nothing to keep or to rewind, and a client hears the same steps as its server.
pub fn touches(physics: &World, seconds: f32, mut visit: impl FnMut(BodyId, Touch)) {
    let events = physics.events();
    for hit in events.hits() {
        let [first, second] = hit.materials.map(|it| it.tag);
        for surface in [Some(first), (second != first).then_some(second)]
            .into_iter()
            .flatten()
        {
            let touch = Touch::at_speed(Interaction::Impact, surface, hit.position, hit.speed);
            visit(hit.parties[1].body(), touch);
        }
    }
    for bump in events
        .bumps()
        .iter()
        .filter(|it| it.normal.y > 0.7 && it.speed > LANDING)
    {
        let touch = Touch::at_speed(
            Interaction::Impact,
            bump.material.tag,
            bump.position,
            bump.speed,
        );
        visit(bump.character, touch);
    }
    for &id in events.moved() {
        // The golden ratio keeps neighbouring ids out of step.
        let beat = |tick: u64, hertz: f64| {
            libm::floor(tick as f64 * f64::from(seconds) * hertz + 0.618 * f64::from(id.index()))
        };
        let is_due =
            |hertz| beat(physics.tick(), hertz) != beat(physics.tick().saturating_sub(1), hertz);
        let touch = match physics.character(id) {
            Ok(character) => footstep(&character, is_due),
            Err(_) => is_due(SCRAPES).then(|| scrape(physics, id)).flatten(),
        };
        if let Some(touch) = touch {
            visit(id, touch);
        }
    }
}

fn footstep(character: &CharacterView<'_>, is_due: impl Fn(f64) -> bool) -> Option<Touch> {
    let (ground, speed) = (character.ground()?, character.own_velocity().length());
    let is_heard = speed > SOFTEST && is_due(if speed > BRISK { 3.0 } else { 2.0 });
    is_heard.then(|| {
        Touch::at_speed(
            Interaction::Step,
            ground.material.tag,
            ground.position,
            speed,
        )
    })
}

/// On the surface that a body slides over the fastest.
fn scrape(physics: &World, id: BodyId) -> Option<Touch> {
    let body = physics
        .body(id)
        .ok()
        .filter(|it| it.kind() == BodyKind::Dynamic)?;
    let scrapes = physics.contacts_of(id).ok()?.filter_map(|contact| {
        let side = usize::from(contact.colliders()[0].body_id() == id);
        let point = contact.points().find(|it| it.force > 0.0)?.position;
        let slip = body.velocity_at(point) - contact.colliders()[side].body().velocity_at(point);
        let speed = slip.reject_from_normalized(contact.normal()).length();
        (speed > SOFTEST).then(|| {
            Touch::at_speed(
                Interaction::Scrape,
                contact.materials()[side].tag,
                point,
                speed,
            )
        })
    });
    // The order of contacts is no part of the state, so every field breaks ties.
    scrapes.max_by_key(|it| {
        (
            it.strength.to_bits(),
            it.surface,
            it.position.to_array().map(f64::to_bits),
        )
    })
}
