//! The planners, as a host uses them.

mod auction;
mod games;
mod kept_json;
mod rewinding;
mod saved;
mod search;
mod tour;
