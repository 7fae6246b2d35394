//! `sinew acoustics`: says what a listener hears of a source in a level.

mod report;
pub mod surfaces;
mod view;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::{Args, value_parser};
use hound::{SampleFormat, WavSpec, WavWriter};
use sinew_acoustics::{
    Bands, ImpulseSettings, Listener, ListenerSettings, Medium, Mesh, Occluder, ProbeField, Scene,
    Source, TraceSettings, Tracer,
};
use sinew_assets::{Loader, Map};
use sinew_jobs::Jobs;
use sinew_math::DVec3;
use sinew_samples::house;

use self::report::Report;
use self::surfaces::{Surfaces, share};
use self::view::View;
use crate::arguments::{Picture, Threads, path_ending_in, vector};
use crate::destination::Destination;

#[derive(Debug, Args)]
pub struct Arguments {
    /// An OBJ, glTF or GLB level, or a baked one [default: a built-in house]
    #[arg(requires_all = ["source", "listener"])]
    level: Option<PathBuf>,
    /// Where the sound is made
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    source: Option<[f64; 3]>,
    /// Where it is heard
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    listener: Option<[f64; 3]>,
    /// How large the source is
    #[arg(long, value_name = "M", default_value_t = Source::default().radius, allow_negative_numbers = true)]
    radius: f32,
    /// Let the air absorb nothing
    #[arg(long)]
    no_air: bool,
    /// The air's temperature
    #[arg(
        long,
        value_name = "CELSIUS",
        default_value_t = 20.0,
        allow_negative_numbers = true
    )]
    temperature: f32,
    /// Its relative humidity, from 0 to 1
    #[arg(long, value_name = "H", default_value_t = 0.5, value_parser = share, allow_negative_numbers = true)]
    humidity: f32,
    /// How many rays trace the reverberation
    #[arg(long, value_name = "N", default_value_t = 16_384, value_parser = value_parser!(u32).range(1..=16_000_000))]
    rays: u32,
    /// Write the impulse response, as 32-bit float mono
    #[arg(long, value_name = "F.wav", value_parser = path_ending_in("wav"))]
    ir: Option<PathBuf>,
    /// Its frames a second
    #[arg(long, value_name = "N", default_value_t = 48_000, requires = "ir", value_parser = value_parser!(u32).range(8000..=384_000))]
    rate: u32,
    /// Use the probes of this baked level, and fail if the level has changed since
    #[arg(long, value_name = "F", requires = "level")]
    probes: Option<PathBuf>,
    /// Render a walk through the built-in house, for headphones
    #[arg(long, value_name = "F.wav", conflicts_with = "level", value_parser = path_ending_in("wav"))]
    walk: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    surfaces: Surfaces,
}

impl Arguments {
    /// Of the response, the walk and the picture.
    fn destinations(&self, inputs: &[PathBuf]) -> anyhow::Result<[Option<Destination>; 3]> {
        let open = |path: &Option<PathBuf>| {
            path.as_ref()
                .map(|it| Destination::new(it, inputs))
                .transpose()
        };
        let (ir, walk) = (open(&self.ir)?, open(&self.walk)?);
        if let (Some(ir), Some(walk)) = (&ir, &walk) {
            ensure!(
                !ir.is_same_file(walk),
                "{}: --ir and --walk name the same file",
                ir.name()
            );
        }
        Ok([ir, walk, self.picture.destination(inputs)?])
    }

    fn medium(&self) -> anyhow::Result<Medium> {
        let air = Medium::air(self.temperature, self.humidity)?;
        Ok(if self.no_air {
            air.with_absorption(0.0)
        } else {
            air
        })
    }
}

pub fn acoustics(arguments: &Arguments) -> anyhow::Result<Report> {
    let (mut loader, jobs) = (Loader::new(), arguments.threads.start()?);
    let name = (arguments.level.as_ref())
        .map_or("the built-in house".into(), |it| it.display().to_string());
    let (mesh, origin, mut field) = open(arguments, &name, &mut loader, &jobs)?;
    if let Some(path) = &arguments.probes {
        field = Some(probes_of(path, &mut loader)?);
    }
    let [ir, walk, picture] = arguments.destinations(loader.paths())?;

    let mut scene = Scene::new();
    scene
        .add(&Occluder::mesh(mesh.clone()).with_position(origin))
        .context(name.clone())?;
    scene.set_medium(arguments.medium()?)?;
    let source = Source::at(arguments.source.map_or(house::RADIO, DVec3::from))
        .with_radius(arguments.radius);
    let position = arguments.listener.map_or(house::START, DVec3::from);
    let settings = ListenerSettings::default()
        .with_range(f32::INFINITY)
        .with_smoothing(0.0);
    let mut listener = Listener::new(settings)?;
    let id = listener.add_source(source).context("--source")?;
    listener
        .update(&scene, position, 0.0)
        .context("--listener")?;
    if let Some(field) = &field {
        let from = (arguments.probes.as_ref()).map_or(name.clone(), |it| it.display().to_string());
        scene.add_field(field).context(from)?;
        listener.update(&scene, position, 0.0)?;
    } else if listener.heard(id)?.occlusion > 0.0 || picture.is_some() {
        // The decay is traced below, so the probes need none.
        let (bounds, settings) = (
            mesh.tree().total_bounds().placed_at(origin),
            arguments.surfaces.settings().with_rays(0),
        );
        for settings in surfaces::attempts(&scene, bounds, [source.position, position], settings)? {
            let added = scene.add_field(
                field.insert(surfaces::bake(&scene, &settings, &jobs).context(name.clone())?),
            )?;
            listener.update(&scene, position, 0.0)?;
            scene.remove_field(added)?;
            if listener.heard(id)?.occlusion < 1.0 || !listener.corners(id)?.is_empty() {
                break;
            }
        }
    }
    let (heard, corners) = (listener.heard(id)?, listener.corners(id)?);
    let mut tracer = Tracer::new(TraceSettings::default().with_rays(arguments.rays))?;
    let response = tracer.trace(&scene, &source, position, &jobs)?;

    if let Some(ir) = &ir {
        let settings = ImpulseSettings::default().with_rate(arguments.rate);
        ir.write(&wav(&response.impulse(&settings)?, settings.rate, 1)?)?;
    }
    if let Some(walk) = &walk {
        let samples = house::walk().map_err(anyhow::Error::from_boxed)?;
        walk.write(&wav(&samples, house::RATE, 2)?)?;
    }
    if let (Some(picture), Some(field)) = (&picture, &field) {
        let way = &[&[source.position], corners, &[position]].concat();
        let view = View {
            mesh: &mesh,
            origin,
            scene: &scene,
            field,
            way,
            response,
        };
        picture.write(&view.draw(&arguments.picture, &jobs)?)?;
    }
    let (room, arriving) = (
        response.room(),
        Some(heard).filter(|it| it.gain != Bands::ZERO),
    );
    Ok(Report {
        level: name,
        source: source.position.into(),
        listener: position.into(),
        occlusion: heard.occlusion,
        direction: heard.direction.map(Into::into),
        path_length: arriving.map(|it| it.distance),
        delay: arriving.map(|it| it.delay),
        corners: corners.iter().map(DVec3::to_array).collect(),
        bands: Bands::NAMES,
        gain: heard.gain,
        send: heard.send,
        rt60: room.decay,
        reverb_gain: room.gain,
        early_reflections: response.early().len(),
        probe_cell: field.as_ref().map(ProbeField::cell_size),
        ir: ir.as_ref().map(Destination::name),
        picture: picture.as_ref().map(Destination::name),
        walk: walk.as_ref().map(Destination::name),
    })
}

/// The level's triangles, their origin, and its probes if it has some that hold.
fn open(
    arguments: &Arguments,
    name: &str,
    loader: &mut Loader<'_>,
    jobs: &dyn Jobs,
) -> anyhow::Result<(Mesh, DVec3, Option<ProbeField>)> {
    let surfaces = &arguments.surfaces;
    let (tree, origin, lining, field) = match arguments
        .level
        .as_ref()
        .map(|it| loader.map(it))
        .transpose()?
    {
        Some(Map::Level(level)) => {
            let mesh = Mesh::new(
                level.vertices(),
                level.triangles(),
                surfaces.lining(&level, loader)?,
                jobs,
            );
            return Ok((mesh.context(name.to_owned())?, level.origin(), None));
        }
        Some(Map::Baked(baked)) => {
            let (lining, field) = baked.acoustics.unzip();
            (baked.tree, baked.origin, lining.unwrap_or_default(), field)
        }
        None => {
            let mesh = house::mesh()?;
            (
                mesh.tree().clone(),
                DVec3::ZERO,
                mesh.lining().clone(),
                None,
            )
        }
        Some(_) => {
            bail!("{name}: it has no surfaces. Give an OBJ, glTF or GLB level, or a baked one")
        }
    };
    ensure!(
        !surfaces.has_materials_file(),
        "{name}: its materials have no names, so --materials cannot be used"
    );
    let mesh =
        Mesh::from_tree(tree, surfaces.uniform().unwrap_or(lining)).context(name.to_owned())?;
    Ok((
        mesh,
        origin,
        field.filter(|_| *surfaces == Surfaces::default()),
    ))
}

fn probes_of(path: &Path, loader: &mut Loader<'_>) -> anyhow::Result<ProbeField> {
    let Map::Baked(baked) = loader.map(path)? else {
        bail!("{}: it is not a baked level", path.display());
    };
    Ok(baked
        .acoustics
        .with_context(|| format!("{}: it has no probes", path.display()))?
        .1)
}

pub fn wav(samples: &[f32], sample_rate: u32, channels: u16) -> anyhow::Result<Vec<u8>> {
    let spec = WavSpec {
        channels,
        sample_rate,
        bits_per_sample: 32,
        sample_format: SampleFormat::Float,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut bytes, spec)?;
    samples.iter().try_for_each(|&it| writer.write_sample(it))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}
