//! The `sinew` command, with which people try the library on their own files. See docs/cli.md.

mod acoustics;
mod arguments;
mod bake;
mod destination;
mod fittings;
mod fluid;
mod game;
mod hosting;
mod mix;
mod netsim;
mod path;
mod picture;
mod profile;
mod replay;
mod report;
mod run;
mod samples;
mod source;
mod survey;
mod tour;
mod trace;
mod tree;

use std::process::ExitCode;

use crate::arguments::Command;

fn main() -> ExitCode {
    let (command, format) = arguments::parse();
    let result = match command {
        Command::Run(arguments) => run::run(&arguments).and_then(|report| format.print(&report)),
        Command::Trace(arguments) => {
            trace::trace(&arguments).and_then(|report| format.print(&report))
        }
        Command::Tour(arguments) => tour::tour(&arguments).and_then(|report| format.print(&report)),
        Command::Tree(arguments) => tree::tree(&arguments).and_then(|report| format.print(&report)),
        Command::Netsim(arguments) => {
            netsim::netsim(&arguments).and_then(|report| format.print(&report))
        }
        Command::Play(arguments) => game::play(&arguments).and_then(|report| format.print(&report)),
        Command::Soak(arguments) => game::soak(&arguments).and_then(|report| format.print(&report)),
        Command::Record(arguments) => {
            replay::record(&arguments).and_then(|report| format.print(&report))
        }
        Command::Replay(arguments) => {
            replay::replay(&arguments).and_then(|report| format.print(&report))
        }
        Command::Serve(arguments) => hosting::serve::serve(&arguments, format),
        Command::Token(arguments) => {
            hosting::token::token(&arguments).and_then(|report| format.print(&report))
        }
        Command::Join(arguments) => {
            hosting::join::join(&arguments).and_then(|report| format.print(&report))
        }
        Command::Mix(arguments) => mix::mix(&arguments, format),
        Command::Fluid(arguments) => {
            fluid::fluid(&arguments).and_then(|report| format.print(&report))
        }
        Command::Path(arguments) => path::path(&arguments).and_then(|report| format.print(&report)),
        Command::Acoustics(arguments) => {
            acoustics::acoustics(&arguments).and_then(|report| format.print(&report))
        }
        Command::Bake(arguments) => bake::bake(&arguments).and_then(|report| format.print(&report)),
        Command::Samples => format.print(&samples::list()),
    };
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    report::complain("error", &error);
    ExitCode::FAILURE
}
