//! What a level does to a sound.

mod values;

mod scene;

mod probes;

mod listener;

mod response;
