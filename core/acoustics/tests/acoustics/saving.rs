//! JSON and binary forms, and the files of each version.

use sinew_acoustics::*;
use sinew_math::Line;
use sinew_state::laws::{check_kept_text, check_omitted_keys, check_round_trips};

use crate::levels::*;

const CONE: Directivity = Directivity::Cone {
    inner: 0.5,
    outer: 1.0,
    outside: Bands([0.25; 8]),
};

fn zone() -> Zone {
    let zone = Zone::cuboid([1.0, 2.0, 3.0], [4.0, 5.0, 6.0]).under_water();
    zone.with_priority(2).with_blend(0.5)
}

fn source() -> Source {
    let source = Source::at([4.0, 1.5, 1.0])
        .with_forward([-1.0, 0.0, 1.0])
        .with_radius(0.2);
    source
        .with_directivity(CONE)
        .with_priority(3.0)
        .with_user_data(9)
}

/// With something of every kind, and a gap in its ids.
fn furnished() -> Scene {
    let mut scene = two_rooms(Material::diffuse(0.2), [6.0, 7.0]).scene();
    let chair = Mesh::new(&Vec3::AXES, &[[0, 1, 2]], Material::diffuse(0.5), &Serial).unwrap();
    let chair = Occluder::mesh(chair)
        .with_moving(true)
        .with_rotation([0.0, 0.6, 0.0, 0.8]);
    let ids = [2.0, 4.0, 6.0].map(|x| {
        scene
            .add(&chair.clone().with_position([x, 0.0, 7.0]))
            .unwrap()
    });
    scene
        .add(&Occluder::cuboid([0.5; 3], Material::mirror(0.1)))
        .unwrap();
    scene.remove(ids[1]).unwrap();
    scene.add_zone(zone()).unwrap();
    scene.set_medium(Medium::WATER.with_speed(300.0)).unwrap();
    scene
}

fn check<T: sinew_state::laws::Saved + Default + Clone>(value: &T) {
    check_round_trips(&[value.clone(), T::default()]);
    check_omitted_keys(value, &T::default(), &[]);
}

#[test]
fn every_definition_and_result_round_trips_and_takes_defaults() {
    check(&Material::WOOD);
    check(&Lining::new([Material::WOOD, Material::GLASS], [1, 0]));
    check(&Medium::WATER);
    check(&Room::new(2.0, 0.5).with_pre_delay(0.1));
    check(&zone());
    check(&source());
    check(
        &ListenerSettings::default()
            .with_rays(600)
            .with_smoothing(1.0)
            .with_room_smoothing(2.0)
            .with_range(9.0)
            .with_diffraction(0.5),
    );
    check(
        &BakeSettings::default()
            .with_cell_size(1.0)
            .with_spacing(5.0)
            .with_max_cells(9)
            .with_rays(3)
            .with_region([0.0; 3], [1.0; 3]),
    );
    check(
        &TraceSettings::default()
            .with_rays(1)
            .with_duration(1.0)
            .with_depth(50.0)
            .with_early_order(1)
            .with_seed(1),
    );
    check(
        &ImpulseSettings::default()
            .with_rate(8000)
            .with_stereo(Rotation::IDENTITY)
            .with_direct(false)
            .with_seed(1),
    );
    check_round_trips(&[
        Directivity::Omni,
        Directivity::Cardioid,
        CONE,
        Directivity::VOICE,
    ]);
    check_round_trips(&[Zone::sphere([0.0; 3], 2.0), zone()]);

    let scene = baked(furnished());
    check(&hear(&scene, source(), [-4.0, 1.5, 2.0]));
    check_round_trips(
        &scene
            .occluders()
            .map(|it| scene.occluder(it).unwrap())
            .collect::<Vec<_>>(),
    );
    check_round_trips(&[bake(&scene)]);
    let mut tracer =
        Tracer::new(TraceSettings::default().with_rays(64).with_duration(0.1)).unwrap();
    let room = box_room([5.0, 3.0, 4.0], 1, Material::GENERIC);
    check_round_trips(&[tracer
        .trace(&room, &source(), [1.0; 3], &Serial)
        .unwrap()
        .clone()]);
    check_round_trips(&[scene, furnished(), Scene::new()]);
}

#[test]
fn bands_are_typed_as_one_three_or_eight_numbers() {
    let expected = Material::diffuse([0.1, 0.2, 0.3])
        .with_transmission([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.5]);
    check_kept_text(
        r#"{"absorption": [0.1, 0.2, 0.3], "scattering": 1, "transmission": [0,0,0,0,0,0,0,0.5]}"#,
        &expected,
    );
    let error = serde_json::from_str::<Bands>("[1, 2, 3, 4, 5, 6]")
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("invalid length 6, expected a number, or a list of 3"),
        "{error}"
    );
}

#[test]
fn a_loaded_scene_and_listener_sound_the_same_and_give_the_same_ids() {
    let (mut scene, mut listener) = (baked(furnished()), Listener::default());
    let ids = [(); 2].map(|()| listener.add_source(source()).unwrap());
    listener.remove_source(ids[0]).unwrap();
    let mut scene_again = Scene::load(&scene.save().unwrap()).unwrap();
    let from_json: Listener =
        serde_json::from_str(&serde_json::to_string(&listener).unwrap()).unwrap();
    let mut listener_again = Listener::load(&from_json.save().unwrap()).unwrap();
    let [first, second] = [
        (&mut scene, &mut listener),
        (&mut scene_again, &mut listener_again),
    ]
    .map(|(scene, listener)| {
        listener.update(scene, [-4.0, 1.5, 2.0], TICK).unwrap();
        let mut lines = Vec::<Line>::new();
        scene.draw(&mut lines);
        listener.draw(&mut lines);
        let added = scene.add(&Occluder::cuboid([1.0; 3], Material::WOOD));
        (
            *listener.heard(ids[1]).unwrap(),
            lines,
            added,
            listener.add_source(source()),
        )
    });
    assert_eq!(first, second);
    // 20 triangles, a box and a zone; a straight line, and two legs round the corner.
    assert_eq!(first.1.len(), 60 + 24 + 3);
}

#[test]
fn the_files_of_version_1_open_and_fit_their_level() {
    let field = ProbeField::load(include_bytes!("version_1/field.bin")).unwrap();
    let (mut scene, loaded) = (
        furnished(),
        Scene::load(include_bytes!("version_1/scene.bin")).unwrap(),
    );
    scene.add_field(&field).unwrap();
    assert_eq!(scene, loaded);

    let mut listener = Listener::load(include_bytes!("version_1/listener.bin")).unwrap();
    listener.update(&loaded, [-4.0, 1.5, 2.0], TICK).unwrap();
    let (_, kept, heard) = listener.sources().next().unwrap();
    assert_eq!((*kept, listener.settings().rays), (source(), 1999));
    assert!(degrees_between(heard.direction.unwrap(), DVec3::new(1.0, 0.0, 1.0)) < 2.0);
    assert_near(
        loaded.room_at([-6.0, 1.5, 4.0]).unwrap().decay[4],
        0.69 * 343.2 / 300.0,
        0.2,
    );
}
