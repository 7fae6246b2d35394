//! Usage: `same-bits LEVEL THREADS`. Prints each check's hash and name.

use std::error::Error;

use sinew_math::SimdLevel;
use sinew_rayon::Rayon;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [level, threads] = &arguments[..] else {
        // With no arguments, it lists the levels that can run here.
        SimdLevel::available().for_each(|level| println!("{}", level.name()));
        return Ok(());
    };
    let level = SimdLevel::available()
        .find(|known| known.name() == level)
        .ok_or("that level cannot run here")?;
    for (name, hash) in sinew_same_bits::hashes(level, &Rayon::new(threads.parse()?)?)? {
        println!("{hash:016x} {name}");
    }
    Ok(())
}
