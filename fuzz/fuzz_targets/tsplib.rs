//! Any bytes give an error, or costs that can be toured.

#![no_main]

use sinew_fuzz::{check_error, loader};
use sinew_planning::{Tour, TourSettings};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let costs = match loader(input).tsplib_from_bytes("input.tsp", input) {
        Ok(problem) => problem.costs,
        Err(error) => return check_error(&error),
    };
    let mut tour = Tour::new(&costs, TourSettings::default());
    tour.run(100);
    assert!(tour.length().is_finite());
    tour.clone().set_order(tour.order()).unwrap();
});
