//! Runs one small scene, on a Cortex-M4 with no operating system or on the host, and prints its hashes.
//! docs/bare-metal.md has the commands.

#![cfg_attr(target_os = "none", no_std, no_main)]

extern crate alloc;

#[cfg(target_os = "none")]
mod board;
mod scene;

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), scene::Error> {
    println!("{}", scene::run()?);
    Ok(())
}
