//! Turns a scene, with its level, into a physics world.

/// Overwrites each of these fields for which the file's field of the same name has a value.
macro_rules! overwrite {
    ($target:expr, $($given:ident).+: $field:ident $(, $rest:ident)*) => {
        if let Some(value) = &$($given).+.$field {
            $target.$field.clone_from(value);
        }
        overwrite!($target, $($given).+: $($rest),*);
    };
    ($target:expr, $($given:ident).+:) => {};
}

mod actors;
mod bodies;
mod contents;
mod joints;
mod shapes;
mod surfaces;

use std::collections::BTreeMap;
use std::rc::Rc;

use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_physics::{BodyDef, BodyId, ColliderDef, Jobs, Settings, Shape, Template, World};

pub use self::contents::{Contents, Named, SpawnedRagdoll};
use self::shapes::Made;
use self::surfaces::{Layers, Materials};
use crate::error::Site;
use crate::limits::Allowance;
use crate::spelling::unknown;
use crate::text::quote;
use crate::{
    Cause, Error, Layout, Level, LoadedScene, MAX_PARTS, Place, Properties, SceneBody, SceneJoint,
    SceneMaterial, SceneSettings,
};

impl LoadedScene {
    /// A new world of the scene and its level, and the ids of what is in it.
    ///
    /// # Errors
    ///
    /// If a name stands for nothing, or the physics refuses a value. The error says where.
    pub fn to_world(&self, jobs: &dyn Jobs) -> Result<(World, Contents), Error> {
        let build = || {
            let mut builder = Builder {
                loaded: self,
                jobs,
                world: World::new(),
                contents: Contents::default(),
                materials: Materials::new(self),
                layers: Layers::new(self).map_err(|cause| cause.at(Place::File))?,
                shapes: BTreeMap::new(),
                parts: Allowance::new("parts in a world", MAX_PARTS),
            };
            builder.add_scene()?;
            builder.contents.layers = builder.layers.0;
            Ok((builder.world, builder.contents))
        };
        build().map_err(|error: Error| error.in_file(&self.file))
    }
}

/// The key at fault, which is empty or starts with a dot, and what is wrong with it.
type Fault = (&'static str, Cause);

struct Builder<'a> {
    loaded: &'a LoadedScene,
    jobs: &'a dyn Jobs,
    world: World,
    contents: Contents,
    materials: Materials<'a>,
    layers: Layers,
    shapes: BTreeMap<(usize, String), Rc<Made>>,
    /// Instances and decompositions make much of little.
    parts: Allowance,
}

/// Where something that is being added comes from.
#[derive(Clone, Copy)]
struct Origin<'a> {
    /// What its shapes' paths stand for.
    meshes: &'a BTreeMap<String, Level>,
    node: Option<usize>,
    placing: Option<Placing<'a>>,
}

/// Where a copy of a template goes, and what it is called.
#[derive(Clone, Copy)]
struct Placing<'a> {
    name: &'a str,
    pose: Pose,
    velocity: Vec3,
}

impl Origin<'_> {
    fn rotation(&self) -> Rotation {
        (self.placing).map_or(Rotation::IDENTITY, |placing| placing.pose.rotation)
    }

    fn point(&self, point: DVec3) -> DVec3 {
        let place = |Placing { pose, .. }| pose.position + pose.rotation.rotate_f64(point);
        self.placing.map_or(point, place)
    }
}

/// Bodies by name. `None` is a name that several have.
struct Names(BTreeMap<String, Option<BodyId>>);

impl Names {
    fn new<'a>(bodies: impl Iterator<Item = (&'a Option<String>, BodyId)>) -> Self {
        let mut names = BTreeMap::new();
        for (name, id) in bodies {
            if let Some(name) = name.clone() {
                names
                    .entry(name)
                    .and_modify(|it| *it = None)
                    .or_insert(Some(id));
            }
        }
        Self(names)
    }

    fn get(&self, name: &str) -> Result<BodyId, Cause> {
        let disputed =
            || Cause::Malformed(format!("more than one body is called `{}`", quote(name)));
        match self.0.get(name) {
            Some(id) => id.ok_or_else(disputed),
            None => Err(unknown("body", name, self.0.keys().map(String::as_str))),
        }
    }

    fn pair(&self, names: &[String]) -> Result<(Option<BodyId>, BodyId), Cause> {
        match names {
            [only] => Ok((None, self.get(only)?)),
            [first, second] => Ok((Some(self.get(first)?), self.get(second)?)),
            _ => Err(Cause::Malformed(format!(
                "expected the names of 2 bodies, or of 1 to join to the world, found {}",
                names.len()
            ))),
        }
    }
}

impl<'a> Builder<'a> {
    fn add_scene(&mut self) -> Result<(), Error> {
        let LoadedScene { scene, layout, .. } = self.loaded;
        (self.world.set_settings(settings(&scene.settings)))
            .map_err(|error| Cause::from(error).at_element("settings"))?;
        (self.world.set_gravity(scene.gravity))
            .map_err(|error| Cause::from(error).at_element("gravity"))?;
        check_materials(&scene.materials)?;

        self.add_bodies("bodies", &scene.bodies, &self.origin(None))?;
        if let Some(layout) = layout {
            self.add_layout(layout).map_err(|error| match scene.level {
                Some(_) => Cause::Referenced(error.in_file(&layout.file)).at_element("level"),
                None => error,
            })?;
        }
        self.add_instances()?;
        for (index, character) in scene.characters.iter().enumerate() {
            let site = Site::entry("characters", index, character.name.as_deref());
            self.add_character(character)
                .map_err(|(key, cause)| site.at(key, cause))?;
        }
        for (index, ragdoll) in scene.ragdolls.iter().enumerate() {
            self.add_ragdoll(
                ragdoll,
                Site::entry("ragdolls", index, ragdoll.name.as_deref()),
            )?;
        }
        if !scene.joints.is_empty() {
            let names = Names::new(self.contents.bodies.iter().map(|it| (&it.name, it.id)));
            self.add_joints("joints", &scene.joints, &names, &self.origin(None))?;
        }
        Ok(())
    }

    fn origin(&self, placing: Option<Placing<'a>>) -> Origin<'a> {
        Origin {
            meshes: &self.loaded.meshes,
            node: None,
            placing,
        }
    }

    fn add_layout(&mut self, layout: &Layout) -> Result<(), Error> {
        check_materials(&layout.materials)?;
        if let Some(level) = &layout.fixed {
            let added = self.add_level(level);
            self.contents.level = Some(added.map_err(|cause| cause.at(Place::File))?);
        }
        let origin = |node| Origin {
            meshes: &layout.meshes,
            node: Some(node),
            placing: None,
        };
        let mut ids = Vec::new();
        for it in &layout.bodies {
            let site = Site::node(it.node, it.body.name.as_deref());
            ids.push(self.add_body(&it.body, site, &origin(it.node))?);
        }
        for it in &layout.joints {
            let site = Site::node(it.node, it.joint.name.as_deref());
            let bodies = (it.first.map(|first| ids[first]), ids[it.second]);
            self.add_joint(&it.joint, bodies, site, &origin(it.node))?;
        }
        Ok(())
    }

    fn add_level(&mut self, level: &Level) -> Result<BodyId, Cause> {
        let mut collider = ColliderDef::new(level.to_mesh(self.jobs)?);
        let found = level
            .material_names()
            .iter()
            .map(|it| self.materials.find(it));
        if found.clone().any(|material| material.is_some()) {
            collider.triangle_materials = found.map(Option::unwrap_or_default).collect();
        }
        Ok(self
            .world
            .add_body(&BodyDef::fixed().with_collider(collider))?)
    }

    fn add_instances(&mut self) -> Result<(), Error> {
        let scene = &self.loaded.scene;
        for (index, instance) in scene.instances.iter().enumerate() {
            let site = Site::entry("instances", index, instance.name.as_deref());
            let template = template(&scene.templates, &instance.template);
            let template = template.map_err(|cause| site.at(".template", cause))?;
            let pose = unit_pose(instance.position, instance.rotation);
            let placing = Placing {
                name: instance.name.as_ref().unwrap_or(&instance.template),
                pose: pose.map_err(|(key, cause)| site.at(key, cause))?,
                velocity: instance.velocity.into(),
            };
            if let Some(path) = &template.path {
                self.add_saved(&self.loaded.templates[path], placing)
                    .map_err(|cause| site.at("", cause))?;
            }
            let origin = self.origin(Some(placing));
            let list = |key| {
                format!(
                    "{}: templates.{}.{key}",
                    site.element(""),
                    quote(&instance.template)
                )
            };
            let ids = self.add_bodies(&list("bodies"), &template.bodies, &origin)?;
            let names = Names::new(template.bodies.iter().map(|it| &it.name).zip(ids));
            self.add_joints(&list("joints"), &template.joints, &names, &origin)?;
        }
        Ok(())
    }

    fn add_saved(&mut self, template: &Template, placing: Placing<'_>) -> Result<(), Cause> {
        let colliders = template
            .bodies
            .iter()
            .map(|body| body.colliders.len() as u64);
        self.parts.spend(colliders.sum())?;
        let ids = self.world.spawn(template, placing.pose)?;
        self.list_spawned(&ids, placing, &Properties::default(), |body| {
            body.to_string()
        })
    }

    fn add_bodies(
        &mut self,
        list: &str,
        bodies: &[SceneBody],
        origin: &Origin<'_>,
    ) -> Result<Vec<BodyId>, Error> {
        let add = |(index, body): (usize, &SceneBody)| {
            self.add_body(body, Site::entry(list, index, body.name.as_deref()), origin)
        };
        bodies.iter().enumerate().map(add).collect()
    }

    fn add_joints(
        &mut self,
        list: &str,
        joints: &[SceneJoint],
        names: &Names,
        origin: &Origin<'_>,
    ) -> Result<(), Error> {
        for (index, joint) in joints.iter().enumerate() {
            let site = Site::entry(list, index, joint.name.as_deref());
            let bodies = names
                .pair(&joint.bodies)
                .map_err(|cause| site.at(".bodies", cause))?;
            self.add_joint(joint, bodies, site, origin)?;
        }
        Ok(())
    }

    /// An entry for the contents, once it is paid for.
    fn named<Id>(
        &mut self,
        id: Id,
        name: Option<&str>,
        properties: &Properties,
        origin: &Origin<'_>,
    ) -> Result<Named<Id>, Cause> {
        let name = match (origin.placing, name) {
            (Some(placing), Some(name)) => Some(format!("{}/{name}", placing.name)),
            (Some(placing), None) => Some(placing.name.to_owned()),
            (None, name) => name.map(str::to_owned),
        };
        let text = serde_json::to_vec(properties).map_or(0, |text| text.len());
        let bytes = text + name.as_ref().map_or(0, String::len);
        self.parts.spend(1 + bytes as u64 / 64)?;
        Ok(Named {
            id,
            name,
            node: origin.node,
            properties: properties.clone(),
        })
    }
}

fn template<'a, T>(templates: &'a BTreeMap<String, T>, name: &str) -> Result<&'a T, Cause> {
    let known = templates.keys().map(String::as_str);
    templates
        .get(name)
        .ok_or_else(|| unknown("template", name, known))
}

fn unit_pose(position: [f64; 3], rotation: [f32; 4]) -> Result<Pose, Fault> {
    let rotation = Rotation::from(rotation).try_normalize();
    let fault = (".rotation", sinew_physics::Error::Rotation.into());
    Ok(Pose::new(position, rotation.ok_or(fault)?))
}

/// Has the physics check each material alone, so that a fault is not blamed on what uses it.
fn check_materials(materials: &BTreeMap<String, SceneMaterial>) -> Result<(), Error> {
    let mut world = World::new();
    for (name, material) in materials {
        let ball = ColliderDef::new(Shape::sphere(1.0)).with_material(surfaces::material(material));
        let added = world.add_body(&BodyDef::fixed().with_collider(ball));
        (added.and_then(|id| world.remove_body(id)))
            .map_err(|error| Cause::from(error).at_element(format!("materials.{}", quote(name))))?;
    }
    Ok(())
}

fn settings(given: &SceneSettings) -> Settings {
    let mut settings = Settings::default();
    overwrite!(settings, given: sleep, sleep_speed, sleep_delay, hit_speed);
    overwrite!(settings.solver, given: substeps, contact_hertz, contact_damping_ratio);
    overwrite!(settings.solver, given: max_push_speed, bounce_threshold);
    settings
}
