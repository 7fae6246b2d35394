//! A level as sound meets it, and one listener in it.

use serde::Deserialize;
use sinew_acoustics::{
    Draw, FieldId, Listener, Material, Mesh, Occluder, Pose, ProbeField, Scene, Serial,
};
use sinew_wasm_physics::{Numbers, Result, parse, reply, triples};
use sinew_world::sound;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::ids::{from_number, to_number};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OccluderOptions {
    pose: Pose,
    preset: Option<String>,
    material: Material,
    moving: bool,
}

impl OccluderOptions {
    fn material(&self) -> Result<Material> {
        let Some(name) = &self.preset else {
            return Ok(self.material);
        };
        let found = Material::PRESETS.iter().find(|it| it.0 == name);
        found
            .map(|it| it.1)
            .ok_or_else(|| JsError::new(&format!("there is no material `{name}`")))
    }
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawAcoustics {
    scene: Scene,
    listener: Listener,
    field: Option<FieldId>,
}

impl RawAcoustics {
    fn add(&mut self, mut occluder: Occluder, options: &OccluderOptions) -> Result<f64> {
        (occluder.pose, occluder.is_moving) = (options.pose, options.moving);
        Ok(to_number(self.scene.add(&occluder)?))
    }
}

#[wasm_bindgen]
impl RawAcoustics {
    pub fn create(settings: &str) -> Result<Self> {
        Ok(Self {
            scene: Scene::new(),
            listener: Listener::new(parse(settings)?)?,
            field: None,
        })
    }

    pub fn add_box(&mut self, half_extents: &[f64], options: &str) -> Result<f64> {
        let it: OccluderOptions = parse(options)?;
        self.add(
            Occluder::cuboid(Numbers(half_extents).vector(), it.material()?),
            &it,
        )
    }

    pub fn add_mesh(&mut self, vertices: &[f32], indices: &[u32], options: &str) -> Result<f64> {
        let it: OccluderOptions = parse(options)?;
        let (vertices, triangles) = (triples("vertices", vertices)?, triples("indices", indices)?);
        self.add(
            Occluder::mesh(Mesh::new(vertices, triangles, it.material()?, &Serial)?),
            &it,
        )
    }

    pub fn set_pose(&mut self, id: f64, pose: &[f64]) -> Result {
        Ok(self
            .scene
            .set_pose(from_number(id)?, Numbers(pose).pose())?)
    }

    pub fn remove(&mut self, id: f64) -> Result {
        Ok(self.scene.remove(from_number(id)?)?)
    }

    pub fn bake(&mut self, settings: &str) -> Result<usize> {
        let field = ProbeField::bake(&self.scene, &parse(settings)?, &Serial)?;
        if let Some(old) = self.field.replace(self.scene.add_field(&field)?) {
            self.scene.remove_field(old)?;
        }
        Ok(field.probes().len())
    }

    pub fn add_source(&mut self, options: &str) -> Result<f64> {
        Ok(to_number(self.listener.add_source(parse(options)?)?))
    }

    pub fn move_source(&mut self, id: f64, position: &[f64]) -> Result {
        Ok(self
            .listener
            .move_source(from_number(id)?, Numbers(position).position())?)
    }

    pub fn remove_source(&mut self, id: f64) -> Result {
        Ok(self.listener.remove_source(from_number(id)?).map(drop)?)
    }

    pub fn update(&mut self, position: &[f64], seconds: f32) -> Result<u32> {
        Ok(self
            .listener
            .update(&self.scene, Numbers(position).position(), seconds)?
            .rays)
    }

    pub fn heard(&self, id: f64) -> Result<usize> {
        let heard = self.listener.heard(from_number(id)?)?;
        let way = sound::propagation(heard);
        Ok(reply(|out| {
            out.put((
                heard.occlusion,
                way.bands,
                way.delay,
                heard.distance,
                way.send,
            ));
            out.each(way.direction);
        }))
    }

    pub fn corners(&self, id: f64) -> Result<usize> {
        let corners = self.listener.corners(from_number(id)?)?;
        Ok(reply(|out| out.each(corners.iter().copied())))
    }

    pub fn reverb(&self) -> usize {
        let it = sound::reverb(&self.listener.room());
        reply(|out| out.put((it.decay, it.pre_delay, it.wet)))
    }

    pub fn draw_paths(&self) -> usize {
        reply(|out| self.listener.draw(out))
    }

    pub fn draw_probes(&self) -> usize {
        let field = self.field.and_then(|it| self.scene.check_field(it).ok());
        reply(|out| field.into_iter().for_each(|it| it.draw(out)))
    }
}
