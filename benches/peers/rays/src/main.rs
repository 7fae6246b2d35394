//! Answers the requests of the `rays` area with the peer that its argument names.

mod obvhs;
mod parry;

use parry::Upkeep;

fn main() -> std::io::Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("obvhs") => obvhs::serve(),
        Some("parry") => parry::serve(Upkeep::Refit),
        Some("parry-optimizing") => parry::serve(Upkeep::Optimize),
        Some("parry-reinserting") => parry::serve(Upkeep::Reinsert),
        other => Err(std::io::Error::other(format!("unknown peer {other:?}"))),
    }
}
