//! The command line. A wrong call ends here, with exit code 2.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use sinew_jobs::MAX_THREADS;
use sinew_rayon::{Rayon, StartError};

use crate::destination::Destination;
use crate::report::Format;

/// Try Sinew on your own files.
///
/// With no command, it does `sinew run --picture sinew.png`.
#[derive(Debug, Parser)]
#[command(name = "sinew", version)]
struct Arguments {
    /// Print one JSON object, not a summary
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Step a sample, a scene file, or a level with bodies dropped into it
    Run(Run),
    /// Build a level's tree, report its quality, and cast rays
    Trace(Trace),
    /// List the built-in samples
    Samples,
}

#[derive(Debug, Args)]
pub struct Run {
    /// A sample's name (see `sinew samples`), a JSON scene, or an OBJ, glTF or GLB level
    pub scene: Option<PathBuf>,
    /// How many steps to take, at 60 Hz
    #[arg(
        long,
        value_name = "N",
        default_value_t = 600,
        allow_negative_numbers = true
    )]
    pub ticks: u32,
    /// How many bodies to drop into a bare level [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=100_000))]
    pub bodies: Option<u32>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub picture: Picture,
    #[arg(long, value_name = "F", hide = true, value_parser = unsupported)]
    save: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Trace {
    /// An OBJ, glTF or GLB level
    pub level: PathBuf,
    /// A JSON list of rays to cast, each with an `origin` and a `direction`
    #[arg(long, value_name = "F.json")]
    pub rays: Option<PathBuf>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub picture: Picture,
}

#[derive(Debug, Args)]
pub struct Threads {
    /// How many threads work; no result depends on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_THREADS as i64))]
    threads: Option<u8>,
}

impl Threads {
    pub fn start(&self) -> Result<Rayon, StartError> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        Rayon::with_threads(
            self.threads
                .map_or_else(cores, usize::from)
                .min(MAX_THREADS),
        )
    }
}

#[derive(Debug, Args)]
pub struct Picture {
    /// Draw the result into this file
    #[arg(id = "picture", long, value_name = "F.png", value_parser = png_path)]
    path: Option<PathBuf>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size, requires = "picture")]
    pub size: [u32; 2],
    /// Camera rays for each pixel
    #[arg(long, value_name = "N", default_value_t = 6, requires = "picture")]
    #[arg(value_parser = value_parser!(u32).range(1..=1024))]
    pub quality: u32,
}

impl Picture {
    /// Where the picture goes, if one is wanted.
    pub fn destination(&self, inputs: &[PathBuf]) -> anyhow::Result<Option<Destination>> {
        (self.path.as_ref())
            .map(|path| Destination::new(path, inputs))
            .transpose()
    }
}

/// The command to carry out, and how to report on it.
pub fn parse() -> (Command, Format) {
    let Arguments { json, command } = Arguments::parse();
    let default = || Arguments::parse_from(["sinew", "run", "--picture", "sinew.png"]).command;
    let command = command.or_else(default).expect("`run` is a command");
    (command, if json { Format::Json } else { Format::Summary })
}

/// Insisting on the extension stops `--picture level.obj`, typed in the wrong order.
fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_png = (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("the name must end in .png")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=4096).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("expected a width and a height from 1 to 4096, such as 1920x1080")
}

fn unsupported(_: &str) -> Result<PathBuf, &'static str> {
    Err("saving a state is not supported in this version")
}
