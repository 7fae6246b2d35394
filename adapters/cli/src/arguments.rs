//! The command line. A wrong call ends here, with exit code 2.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use sinew_assets::SavedRun;
use sinew_jobs::MAX_THREADS;
use sinew_rayon::{Rayon, StartError};

use crate::destination::Destination;
use crate::report::Format;

/// Try Sinew on your own files.
///
/// With no command, it does `sinew play --picture sinew.png --sound sinew.wav`.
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
    /// Step a sample, a scene file, a saved run, or a level with bodies dropped into it
    Run(Run),
    /// Build a level's tree, report its quality, and cast rays
    Trace(Trace),
    /// Run a sample of smoke, water, sand, snow or jelly, and draw it
    Fluid(crate::fluid::Arguments),
    /// Find a short round trip through the nodes of a TSPLIB file
    Tour(crate::tour::Arguments),
    /// Check a behavior tree, and run it with stand-ins for the game's own nodes
    Tree(crate::tree::Arguments),
    /// Time one reliable message over a simulated network
    Netsim(crate::netsim::Arguments),
    /// Have a server and some bots play the sample game over loopback, and check that they agree
    Play(crate::game::Play),
    /// Have many bots play the sample game for long over a bad simulated network, and time the server
    Soak(crate::game::Soak),
    /// Have bots play the sample game over a simulated network, and record it
    Record(crate::replay::Record),
    /// Play a recording of the sample game again, and check every tick
    Replay(crate::replay::Replay),
    /// Host the sample game as a dedicated server
    Serve(crate::hosting::serve::Arguments),
    /// Mint tokens with which players join a server
    Token(crate::hosting::token::Arguments),
    /// Have bots play the sample game on a server
    Join(crate::hosting::join::Arguments),
    /// Render or play a score, an event of a sound bank, or a sound file
    Mix(crate::mix::Arguments),
    /// Find shortest paths on a grid, a navmesh or a level
    Path(crate::path::Arguments),
    /// Say what a listener hears of a source in a level, and write its impulse response
    Acoustics(crate::acoustics::Arguments),
    /// Bake a level's tree, navmesh and acoustic probes into one file, for loading at run time
    Bake(crate::bake::Arguments),
    /// List the built-in samples
    Samples,
}

#[derive(Debug, Args)]
pub struct Run {
    /// A sample's name (see `sinew samples`), a JSON scene, a saved run, or an OBJ, glTF or GLB level
    pub scene: Option<PathBuf>,
    /// How many steps to take, at 60 Hz [default: 600, or the sample's own number]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub ticks: Option<u32>,
    /// How many bodies to drop into a bare level [default: 1000, unless it has dynamic ones]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=100_000))]
    pub bodies: Option<u32>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub picture: Picture,
    /// Draw the world's debug lines over the picture: shapes, contacts and joints
    #[arg(long, requires = "picture")]
    pub lines: bool,
    /// Save the last tick into this file, from which `sinew run F` goes on bit for bit
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
    /// Report where the steps' time went, and how much work they did
    #[arg(long)]
    pub profile: bool,
}

impl Run {
    /// Where the saved run goes, if one is wanted.
    pub fn save_destination(
        &self,
        inputs: &[PathBuf],
        picture: Option<&Destination>,
    ) -> anyhow::Result<Option<Destination>> {
        let Some(path) = &self.save else {
            return Ok(None);
        };
        let destination = Destination::new(path, inputs)?;
        destination.spare_sources("saved run", SavedRun::recognizes)?;
        anyhow::ensure!(
            picture.is_none_or(|picture| !picture.is_same_file(&destination)),
            "{}: --save and --picture name the same file",
            destination.name()
        );
        Ok(Some(destination))
    }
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
        Rayon::new(
            self.threads
                .map_or_else(cores, usize::from)
                .min(MAX_THREADS),
        )
    }
}

#[derive(Debug, Args)]
pub struct Picture {
    /// Draw the result into this file
    #[arg(id = "picture", long, value_name = "F.png", value_parser = path_ending_in("png"))]
    pub path: Option<PathBuf>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size, requires = "picture")]
    pub size: [u32; 2],
    /// Camera rays for each pixel
    #[arg(long, value_name = "N", default_value_t = 6, requires = "picture")]
    #[arg(value_parser = value_parser!(u32).range(1..=1024))]
    pub quality: u32,
    /// Where the camera stands, in degrees: around from +Z toward +X, and above the horizon
    #[arg(long, value_name = "AROUND,ABOVE", value_parser = view, requires = "picture")]
    #[arg(allow_hyphen_values = true)]
    pub view: Option<[f32; 2]>,
}

impl Picture {
    /// Where the picture goes, if one is wanted.
    pub fn destination(&self, inputs: &[PathBuf]) -> anyhow::Result<Option<Destination>> {
        let Some(path) = &self.path else {
            return Ok(None);
        };
        let destination = Destination::new(path, inputs)?;
        destination.spare_textures(inputs)?;
        Ok(Some(destination))
    }
}

/// The command to carry out, and how to report on it.
pub fn parse() -> (Command, Format) {
    let Arguments { json, command } = Arguments::parse();
    let default = || {
        Arguments::parse_from([
            "sinew",
            "play",
            "--picture",
            "sinew.png",
            "--sound",
            "sinew.wav",
        ])
        .command
    };
    let command = command.or_else(default).expect("`play` is a command");
    (command, if json { Format::Json } else { Format::Summary })
}

/// Insisting on the extension stops `--picture level.obj`, typed in the wrong order.
pub fn path_ending_in(
    ending: &'static str,
) -> impl Fn(&str) -> Result<PathBuf, String> + Clone + Send + Sync {
    move |text| {
        let path = PathBuf::from(text);
        let fits =
            (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case(ending));
        fits.then_some(path)
            .ok_or_else(|| format!("the name must end in .{ending}"))
    }
}

/// Reads `x,y,z`.
pub fn vector(text: &str) -> Result<[f64; 3], &'static str> {
    (numbers(text).and_then(|numbers| numbers.try_into().ok()))
        .ok_or("expected three numbers, such as 2,0,-1.5")
}

/// Reads finite numbers with commas between them.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    let number = |part: &str| part.trim().parse().ok().filter(|it: &f64| it.is_finite());
    text.split(',').map(number).collect()
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=4096).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("expected a width and a height from 1 to 4096, such as 1920x1080")
}

fn view(text: &str) -> Result<[f32; 2], &'static str> {
    let angle = |text: &str, most: f32| {
        let degrees = text.trim().parse::<f32>().ok()?;
        (degrees.abs() <= most).then(|| degrees.to_radians())
    };
    text.split_once(',')
        .and_then(|(around, above)| Some([angle(around, 360.0)?, angle(above, 90.0)?]))
        .ok_or("expected degrees around from +Z, and up to 90 above the horizon, such as -30,20")
}
