use sinew_audio::*;
use sinew_math::Random;
use sinew_state::laws::check_round_trips;

use crate::{all_near, bank, engine, looping, settled};

fn stepping(step: Material) -> Surfaces {
    Surfaces::default().with_surface("it", Surface::default().with_step(step))
}

fn sounds(surfaces: &Surfaces, interaction: Interaction, seed: u64) -> Vec<(&str, f32)> {
    let mut found = Vec::new();
    let keep = |event, weight| found.push((event, weight));
    surfaces
        .sounds([("it", 1.0)], interaction, &mut Random::new(seed), keep)
        .unwrap();
    found
}

fn nested() -> Surfaces {
    let random = Material::random([
        Material::single("a"),
        Material::silent(),
        Material::random([]),
    ]);
    let inner = Material::composition([(0.25, random), (0.5, Material::single("b"))]);
    let outer = Material::composition([(0.5, inner), (1.0, Material::silent())]);
    let surface = Surface::default()
        .with_impact(outer)
        .with_scrape(Material::single("c"));
    Surfaces::default()
        .with_threshold(0.02)
        .with_surface("it", surface)
}

#[test]
fn nested_materials_of_every_kind_come_back_from_text_and_bytes() {
    check_round_trips(&[
        nested(),
        stepping(Material::silent()),
        stepping(Material::random([])),
    ]);
    for file in [
        &nested().save().unwrap()[..],
        include_bytes!("kept/surfaces-1.bin"),
    ] {
        let loaded = Surfaces::load(file).unwrap();
        assert_eq!(loaded, nested());
        assert_eq!(sounds(&loaded, Interaction::Scrape, 0), [("c", 1.0)]);
        assert_eq!(sounds(&loaded, Interaction::Step, 0), []);
        let with_a = (0..300).filter(|&seed| sounds(&loaded, Interaction::Impact, seed).len() == 2);
        assert!((75..125).contains(&with_a.count()));
    }
}

#[test]
fn nested_weights_multiply_and_those_under_the_threshold_are_left_out() {
    let part = |weight, event| (weight, Material::single(event));
    let inner =
        Material::composition([part(0.5, "left"), part(0.25, "right"), part(0.019, "faint")]);
    let surfaces = stepping(Material::composition([(0.5, inner), part(0.0625, "left")]));
    let found = sounds(&surfaces, Interaction::Step, 0);
    assert_eq!(found, [("left", 0.25), ("right", 0.125), ("left", 0.0625)]);

    let mut audio = engine(&bank([looping("left"), looping("right")]));
    for (event, weight) in found {
        audio.play(Play::new(event).with_volume(weight)).unwrap();
    }
    assert_eq!(settled(&mut audio), [0.3125, 0.125]);
    assert_eq!(
        sounds(&surfaces.with_threshold(0.009), Interaction::Step, 0).len(),
        4
    );
}

#[test]
fn a_random_material_with_no_sounds_yields_none() {
    assert_eq!(
        sounds(&stepping(Material::random([])), Interaction::Step, 0),
        []
    );
}

#[test]
fn terrain_blends_its_layers_between_its_points() {
    let terrain = Terrain::new([1e6, 0.0, 0.0], 2.0, [2, 2]).unwrap();
    let terrain = terrain.with_layer("grass", vec![200, 0, 200, 0]).unwrap();
    let terrain = terrain.with_layer("mud", vec![0, 200, 200, 0]).unwrap();
    let step = |event| Surface::default().with_step(Material::single(event));
    let surfaces = Surfaces::default()
        .with_surface("grass", step("swish"))
        .with_surface("mud", step("squelch"));
    let weights = |x: f64, z| {
        let mut found = [0.0; 2];
        let keep = |event, weight| found[usize::from(event == "squelch")] = weight;
        surfaces
            .sounds(
                terrain.at([1e6 + x, 7.0, z]),
                Interaction::Step,
                &mut Random::new(0),
                keep,
            )
            .unwrap();
        found
    };
    all_near(&weights(0.5, 0.0), &[0.75, 0.25], 1e-6);
    all_near(&weights(0.0, 1.0), &[2.0 / 3.0, 1.0 / 3.0], 1e-6);
    assert_eq!(
        [weights(-50.0, -50.0), weights(2.0, 2.0)],
        [[1.0, 0.0], [0.0; 2]]
    );
    assert!(terrain.with_layer("sand", vec![0]).is_err());
    assert!(
        surfaces
            .sounds(
                [("ice", 1.0)],
                Interaction::Step,
                &mut Random::new(0),
                |_, _| {}
            )
            .is_err()
    );
}
