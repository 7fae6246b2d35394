//! Bad input gets an error that names it, and changes nothing.

use sinew_acoustics::*;

use crate::levels::*;

#[track_caller]
fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn a_coefficient_outside_0_to_1_is_named() {
    let mut scene = Scene::new();
    let mut add = |material| message(scene.add(&Occluder::cuboid([1.0; 3], material)));
    assert_eq!(
        add(Material::diffuse([0.1, 0.2, 1.5])),
        "absorption at 4000 Hz is 1.5, and must be from 0 to 1"
    );
    assert_eq!(
        add(Material::WOOD.with_scattering(-0.1)),
        "scattering at 63 Hz is -0.1, and must be from 0 to 1"
    );
    assert_eq!(
        add(Material::WOOD.with_transmission(f32::NAN)),
        "transmission at 63 Hz is NaN, and must be from 0 to 1"
    );
    assert_eq!(scene, Scene::new());

    let mesh = |lining| message(Mesh::new(&Vec3::AXES, &[[0, 1, 2]; 2], lining, &Serial));
    let bad = Lining::new([Material::WOOD, Material::diffuse(2.0)], [0, 0]);
    assert_eq!(
        mesh(bad),
        "material 1: absorption at 63 Hz is 2, and must be from 0 to 1"
    );
    for by_triangle in [&[0, 1][..], &[0]] {
        assert_eq!(
            mesh(Lining::new([Material::WOOD], by_triangle)),
            "triangle 1 has no material in the list"
        );
    }
    assert_eq!(
        mesh(Lining::new([], [])),
        "triangle 0 has no material in the list"
    );
    assert!(Material::PRESETS.iter().all(|it| it.1.validate().is_ok()));
}

#[test]
fn bad_numbers_and_stale_ids_change_nothing() {
    let (mut scene, mut listener) = (Scene::new(), Listener::default());
    let (wall, gone) = (
        Occluder::cuboid([1.0; 3], Material::WOOD),
        Source::default(),
    );
    let (kept, zone) = (
        scene.add(&wall).unwrap(),
        scene.add_zone(Zone::default()).unwrap(),
    );
    let (stale, source) = (
        scene.add(&wall).unwrap(),
        listener.add_source(gone).unwrap(),
    );
    scene.remove(stale).unwrap();
    let before = (scene.save(), listener.save());
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        let (far, turn) = (
            DVec3::splat(bad.into()),
            Rotation::from([f32::NAN, 0.0, 0.0, bad]),
        );
        let cone = Directivity::Cone {
            inner: bad,
            outer: 1.0,
            outside: Bands::ONE,
        };
        let refusals = [
            scene.add(&wall.clone().with_position(far)).is_err(),
            scene.add(&wall.clone().with_rotation(turn)).is_err(),
            scene
                .add(&Occluder::cuboid([bad; 3], Material::WOOD))
                .is_err(),
            scene.set_pose(kept, Pose::at(far)).is_err(),
            scene.set_medium(Medium::WATER.with_speed(bad)).is_err(),
            scene.set_zone(zone, Zone::sphere([0.0; 3], bad)).is_err(),
            scene
                .add_zone(Zone::default().with_room(Room::new(bad, 1.0)))
                .is_err(),
            scene.add_zone(Zone::default().with_blend(bad)).is_err(),
            scene.transmission(far, [0.0; 3]).is_err(),
            scene.room_at(far).is_err(),
            listener.add_source(Source::at(far)).is_err(),
            listener.move_source(source, far).is_err(),
            listener.set_source(source, gone.with_radius(bad)).is_err(),
            listener
                .set_source(source, gone.with_forward([bad; 3]))
                .is_err(),
            listener
                .set_source(source, gone.with_directivity(cone))
                .is_err(),
            listener
                .set_settings(ListenerSettings::default().with_smoothing(bad))
                .is_err(),
            listener.update(&scene, far, TICK).is_err(),
            Medium::air(bad, 0.5).is_err(),
            Mesh::new(&[[bad; 3]; 3], &[[0, 1, 2]], Material::WOOD, &Serial).is_err(),
            Tracer::new(TraceSettings::default().with_duration(bad)).is_err(),
            Tracer::default()
                .trace(&scene, &gone, far, &Serial)
                .is_err(),
            ProbeBaker::new(&scene, &BakeSettings::default().with_cell_size(bad)).is_err(),
            ProbeBaker::new(&scene, &BakeSettings::default().with_region(far, [0.0; 3])).is_err(),
        ];
        assert_eq!(refusals.iter().position(|it| !it), None, "{bad}");
    }
    assert!(scene.remove(stale).is_err() && scene.set_pose(stale, Pose::IDENTITY).is_err());
    assert!(
        listener.update(&scene, [0.0; 3], f32::NAN).is_err()
            && listener.update(&scene, [0.0; 3], -1.0).is_err()
    );
    assert_eq!((scene.save(), listener.save()), before);
    listener.remove_source(source).unwrap();
    assert!(matches!(listener.heard(source), Err(Error::Handle(_))));
    assert_eq!(
        message(Medium::air(20.0, 50.0)),
        "the humidity is 50, and must be from 0 to 1"
    );
}

#[test]
fn a_corrupt_field_is_an_error_that_says_how() {
    let field = bake(&box_room([5.0, 3.0, 4.0], 1, Material::GENERIC));
    let bytes = field.save().unwrap();
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 4;
        assert!(ProbeField::load(&damaged).is_err() && ProbeField::load(&bytes[..at]).is_err());
    }
    assert_eq!(
        message(ProbeField::load(b"v 0 0 0")),
        "this is not a saved probe field"
    );
    for (pointer, value, expected) in [
        ("/probes/0/skip", u32::MAX, "a probe lies outside its grid"),
        (
            "/probes/0/sees/0",
            u32::MAX,
            "a link leads to a probe that is not there",
        ),
        (
            "/lattice/size/0",
            u32::MAX,
            "more than the limit of 134217728 cells",
        ),
        (
            "/lattice/size/1",
            0,
            "the probes' grid is empty, or beyond the world",
        ),
        (
            "/spacing",
            0,
            "the probes' spacing is 0, and must be from 0.5 to 16",
        ),
    ] {
        let mut json = serde_json::to_value(&field).unwrap();
        *json.pointer_mut(pointer).unwrap() = value.into();
        assert_eq!(
            serde_json::from_value::<ProbeField>(json)
                .unwrap_err()
                .to_string(),
            expected
        );
    }
}
