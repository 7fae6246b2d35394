//! Rooms to trace, and a crowd of sources to follow.

use sinew_acoustics::{
    BakeSettings, DVec3, Error, Listener, ListenerSettings, Material, Mesh, Occluder, OccluderId,
    Pose, ProbeField, Scene, Serial, Source, SourceId, Vec3,
};
use sinew_math::{Aabb, Lines, Random};

/// How many sources a [`Crowd`] has.
pub const SOURCES: usize = 256;

/// How many rays trace a room.
pub const RAYS: u32 = 10_000;

/// Where the source is in each room.
pub const SOURCE: [f64; 3] = [1.0, 1.5, 1.2];
/// Where the listener is.
pub const LISTENER: [f64; 3] = [3.6, 1.1, 2.7];

/// A room with upright walls and no air.
#[derive(Clone, Debug)]
pub struct Room {
    /// What tables call it.
    pub name: String,
    /// The corners of its floor, as X and Z, in order. The first sees all the others.
    pub plan: Vec<[f32; 2]>,
    /// How high it is.
    pub height: f32,
    /// Of every surface, in every band.
    pub absorption: f32,
    /// The same.
    pub scattering: f32,
}

impl Room {
    /// Three diffuse boxes, and a room in the shape of an L whose walls scatter half.
    pub fn all() -> Vec<Self> {
        let mut rooms: Vec<Self> = [
            ([5.0, 4.0, 3.0], 0.2),
            ([10.0, 8.0, 4.0], 0.3),
            ([20.0, 15.0, 8.0], 0.15),
        ]
        .map(|([x, z, height], absorption)| Self {
            name: format!("{x} x {z} x {height} m"),
            plan: vec![[0.0, 0.0], [x, 0.0], [x, z], [0.0, z]],
            height,
            absorption,
            scattering: 1.0,
        })
        .into();
        let plan = vec![
            [0.0, 0.0],
            [12.0, 0.0],
            [12.0, 5.0],
            [5.0, 5.0],
            [5.0, 10.0],
            [0.0, 10.0],
        ];
        rooms.push(Self {
            name: "an L of 12 x 10 x 4 m".into(),
            plan,
            height: 4.0,
            absorption: 0.2,
            scattering: 0.5,
        });
        rooms
    }

    /// Its scene.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range.
    pub fn scene(&self) -> Result<Scene, Error> {
        let count = self.plan.len() as u32;
        let ring = |y: f32| self.plan.iter().map(move |&[x, z]| [x, y, z]);
        let vertices: Vec<[f32; 3]> = ring(0.0).chain(ring(self.height)).collect();
        let walls = (0..count).map(|it| (it, (it + 1) % count));
        let walls = walls.flat_map(|(a, b)| [[a, b, count + b], [a, count + b, count + a]]);
        let fans = [0, count]
            .into_iter()
            .flat_map(|base| (2..count).map(move |it| [base, base + it - 1, base + it]));
        let material = Material::diffuse(self.absorption).with_scattering(self.scattering);
        let mut scene = Scene::new();
        scene.set_medium(scene.medium().with_absorption(0.0))?;
        scene.add(&Occluder::mesh(Mesh::new(
            &vertices,
            &walls.chain(fans).collect::<Vec<_>>(),
            material,
            &Serial,
        )?))?;
        Ok(scene)
    }
}

/// A listener and its sources, all walking to and fro in a baked level, with a door that slides.
#[derive(Clone, Debug)]
pub struct Crowd {
    /// The level's triangles.
    pub mesh: Mesh,
    scene: Scene,
    listener: Listener,
    door: (OccluderId, DVec3),
    /// The two ends of each walk. The listener's is the first.
    walks: Vec<[DVec3; 2]>,
    sources: Vec<SourceId>,
    tick: u32,
}

impl Crowd {
    /// The sources are on links of the field, within 15 spacings of the link that is nearest to `place`.
    ///
    /// # Errors
    ///
    /// If the level cannot be baked, or has no links.
    pub fn new(
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
        place: Vec3,
        rays: u32,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let (mesh, mut scene) = (
            Mesh::new(vertices, triangles, Material::GENERIC, &Serial)?,
            Scene::new(),
        );
        scene.add(&Occluder::mesh(mesh.clone()))?;
        let field = ProbeField::bake(&scene, &BakeSettings::default().with_rays(16), &Serial)?;
        scene.add_field(&field)?;
        let (probes, spacing) = (field.probes().collect::<Vec<_>>(), field.spacing());
        let links = field
            .links()
            .iter()
            .map(|ends| ends.map(|it| probes[it as usize]));
        let away = |link: &[DVec3; 2]| link[0].distance(place.into());
        let mut walks = vec![
            links
                .clone()
                .min_by(|a, b| away(a).total_cmp(&away(b)))
                .ok_or("the level has no links")?,
        ];
        let around = Aabb::from_center(walks[0][0].as_vec3(), Vec3::new(15.0, 2.0, 15.0) * spacing);
        let near: Vec<_> = links
            .filter(|it| around.nearest_point(it[0].as_vec3()) == it[0].as_vec3())
            .collect();
        let mut random = Random::new(1);
        walks.extend((0..SOURCES).map(|_| near[random.below(near.len() as u32) as usize]));

        let mut listener = Listener::new(
            ListenerSettings::default()
                .with_rays(rays)
                .with_range(25.0 * spacing),
        )?;
        let source = |index: usize| {
            Source::default()
                .with_radius(spacing * [0.0125, 0.125][usize::from(index.is_multiple_of(4))])
        };
        let sources = (0..SOURCES)
            .map(|it| listener.add_source(source(it)))
            .collect::<Result<_, _>>()?;
        let door = Occluder::cuboid(Vec3::new(0.01, 0.27, 0.13) * spacing, Material::WOOD)
            .with_moving(true);
        let door = (
            scene.add(&door)?,
            walks[0][1] + DVec3::X * f64::from(spacing),
        );
        Ok(Self {
            mesh,
            scene,
            listener,
            door,
            walks,
            sources,
            tick: 0,
        })
    }

    /// Moves everything, and updates the listener. Gives the rays that it cast.
    ///
    /// # Errors
    ///
    /// None are known.
    pub fn update(&mut self, lines: Option<&mut dyn Lines>) -> Result<u32, Error> {
        self.tick += 1;
        // Three seconds each way.
        let share = (f64::from(self.tick % 360) / 180.0 - 1.0).abs();
        let place = |walk: &[DVec3; 2]| walk[0].lerp(walk[1], share);
        self.scene
            .set_pose(self.door.0, Pose::at(self.door.1 + DVec3::Z * share))?;
        for (&id, walk) in self.sources.iter().zip(&self.walks[1..]) {
            self.listener.move_source(id, place(walk))?;
        }
        let (position, seconds) = (place(&self.walks[0]), 1.0 / 60.0);
        let work = match lines {
            Some(lines) => {
                self.listener
                    .update_and_draw_rays(&self.scene, position, seconds, lines)
            }
            None => self.listener.update(&self.scene, position, seconds),
        };
        Ok(work?.rays)
    }
}
