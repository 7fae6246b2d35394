//! What there is in the game: its components, and a template for each thing.

use serde::{Deserialize, Serialize};
use sinew_acoustics::{Material as Lining, Occluder};
use sinew_audio::{Emitter, Track};
use sinew_math::{DVec3, Transform, Vec3};
use sinew_nav::AgentDef;
use sinew_physics::{BodyDef, CharacterDef, ColliderDef, JointDef, Material, Shape, VehicleDef};
use sinew_world::placement::PlacerSettings;
use sinew_world::{Catalog, Component, EntityDef, Error, Kind, Template};

use super::guards::{self, Guard};
use super::messages::Caught;

/// What a surface is made of. Its number is its material's tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stuff {
    /// Lined with [`Lining::STONE`].
    Stone,
    /// Lined with [`Lining::GRASS`].
    Grass,
    /// Lined with [`Lining::WOOD`].
    Wood,
    /// Lined with [`Lining::METAL`].
    Metal,
}

impl Stuff {
    /// Each, with its name.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Stone, "stone"),
        (Self::Grass, "grass"),
        (Self::Wood, "wood"),
        (Self::Metal, "metal"),
    ];

    /// What it is like to touch, and to sound.
    pub fn surface(self) -> (Material, Lining) {
        let lining = [Lining::STONE, Lining::GRASS, Lining::WOOD, Lining::METAL][self as usize];
        (Material::default().with_tag(self as u32), lining)
    }
}

/// What an entity is to the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Thing {
    /// A client's character.
    Player,
    /// A character that a behavior tree moves.
    Guard,
    /// A crate, to carry and to throw.
    Crate,
    /// A car, for one driver.
    Car,
    /// A door on a hinge.
    Door,
    /// What takes a player to another place.
    Portal,
    /// A radio, which plays a tune.
    Radio,
    /// A fire, which smokes.
    Fire,
}

impl Thing {
    /// What a replicated body is.
    pub fn of(catalog: &Catalog, body: &sinew_world::network::Body) -> Option<Self> {
        catalog.part(Kind(body.prefab))?.2.get()
    }
}

/// Whose a player is, and the tick in which they left, unless they are here.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Seat {
    pub client: u64,
    pub left: Option<u64>,
}

/// Where a portal leads.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Exit(pub DVec3);

impl Component for Thing {
    const NAME: &'static str = "thing";
}

impl Component for Seat {
    const NAME: &'static str = "seat";
}

impl Component for Exit {
    const NAME: &'static str = "exit";
}

fn block(half_extents: [f32; 3], stuff: Stuff) -> ColliderDef {
    ColliderDef::new(Shape::cuboid(half_extents)).with_material(stuff.surface().0)
}

fn person(thing: Thing) -> EntityDef {
    let person = EntityDef::default()
        .with(thing)
        .with_body(CharacterDef::capsule(0.3, 1.8));
    person.with_obstacle(sinew_fluid::Shape::capsule(0.3, 1.4))
}

/// It hangs in a doorway of 1.8 m that runs along X, and swings shut.
fn door() -> Template {
    let half = [0.85, 1.1, 0.04];
    let leaf = BodyDef::dynamic()
        .with_collider(block(half, Stuff::Wood))
        .with_mass(25.0);
    let hinge =
        JointDef::hinge([Vec3::ZERO, Vec3::X * -half[0]], [Vec3::Y; 2]).with_limits(-1.7, 1.7);
    let leaf = EntityDef::at([0.0, 1.15, 0.0])
        .with(Thing::Door)
        .with_body(leaf);
    Template::from(
        leaf.with_occluder(Occluder::cuboid(half, Lining::WOOD))
            .with_joint([1, 0], hinge.with_spring(0.0, 0.15, 1.0)),
    )
    .with_part(EntityDef::at([-f64::from(half[0]), 1.15, 0.0]).with_body(BodyDef::fixed()))
}

fn car() -> Template {
    let mut car = Template::from(sinew_physics::Template::car(VehicleDef::default()));
    let engine = Emitter::at(DVec3::Z).with_track(Track::new("engine").with_playing(false));
    let body = car
        .parts
        .remove(0)
        .with(Thing::Car)
        .with_pose(sinew_math::Pose::at([0.0, 0.55, 0.0]));
    body.with_socket("seat", Transform::at([0.35, -0.3, 0.0]))
        .with_emitter(engine)
        .into()
}

/// `props` is all that a level has of its own.
pub fn catalog(props: Template) -> Result<Catalog, Error> {
    let mut catalog = Catalog::new();
    catalog
        .component::<Thing>()?
        .component::<Seat>()?
        .component::<Exit>()?;
    catalog.component::<Caught>()?.component::<Guard>()?;
    guards::teach(&mut catalog)?;

    // The server moves players itself, so there is no leash.
    let placer = PlacerSettings::default()
        .with_leash_length(None)
        .with_report_interval(1e6);
    let player = person(Thing::Player)
        .with(Caught(0))
        .with_socket("hand", Transform::at([0.0, 1.2, 0.75]));
    catalog.add_template("player", player.with_placer(placer).with_focus(true))?;
    let walker = AgentDef::default()
        .with_radius(0.35)
        .with_height(1.8)
        .with_max_speed(3.0);
    catalog.add_template(
        "guard",
        person(Thing::Guard)
            .with_agent(walker)
            .with_behavior("guard"),
    )?;
    let wood = BodyDef::dynamic()
        .with_collider(block([0.3; 3], Stuff::Wood))
        .with_mass(15.0);
    let wood = EntityDef::at([0.0, 0.31, 0.0])
        .with(Thing::Crate)
        .with_body(wood);
    catalog.add_template(
        "crate",
        wood.with_obstacle(sinew_fluid::Shape::cuboid([0.3; 3])),
    )?;
    catalog.add_template("car", car())?;
    catalog.add_template("door", door())?;
    let gate = BodyDef::fixed().with_collider(ColliderDef::sensor(Shape::cylinder(0.8, 1.2)));
    catalog.add_template(
        "portal",
        EntityDef::at([0.0, 1.2, 0.0])
            .with(Thing::Portal)
            .with_body(gate),
    )?;
    let set = BodyDef::fixed().with_collider(block([0.3, 0.4, 0.2], Stuff::Metal));
    let tune = Emitter::at(DVec3::Y * 0.8).with_track(Track::new("tune"));
    catalog.add_template(
        "radio",
        EntityDef::at([0.0, 0.4, 0.0])
            .with(Thing::Radio)
            .with_body(set)
            .with_emitter(tune),
    )?;
    let hearth = BodyDef::fixed().with_collider(Shape::cylinder(0.5, 0.1));
    catalog.add_template(
        "fire",
        EntityDef::at([0.0, 0.1, 0.0])
            .with(Thing::Fire)
            .with_body(hearth),
    )?;
    catalog.add_template("props", props)?;
    Ok(catalog)
}
