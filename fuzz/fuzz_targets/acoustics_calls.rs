//! Any occluders, zones, bakes and sources are refused, or else are heard as numbers in range.

#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sinew_acoustics::{
    BakeSettings, Directivity, Listener, Material, Medium, Mesh, Occluder, Pose, ProbeField, Room,
    Scene, Serial, Source, Vec3, Zone,
};
use sinew_fuzz::acoustics::{check_listening, check_tracing};

/// Mostly halves of a metre, so that things touch, and sometimes any bits.
fn number(input: &mut Unstructured<'_>) -> Result<f32> {
    Ok(match input.arbitrary::<i8>()? {
        i8::MIN => input.arbitrary()?,
        small => f32::from(small / 8) / 2.0,
    })
}

fn vector(input: &mut Unstructured<'_>) -> Result<Vec3> {
    Ok(Vec3::new(number(input)?, number(input)?, number(input)?))
}

fn pose(input: &mut Unstructured<'_>) -> Result<Pose> {
    Ok(Pose::new(
        vector(input)?,
        [number(input)?, number(input)?, 0.0, 1.0],
    ))
}

fn play(input: &mut Unstructured<'_>) -> Result<()> {
    let (mut scene, mut listener, mut bakes) = (Scene::new(), Listener::default(), 0);
    for _ in 0..24 {
        let material =
            Material::diffuse(number(input)? / 8.0).with_transmission(number(input)? / 8.0);
        let last = scene.occluders().last();
        match input.int_in_range(0..=8)? {
            0 => drop(
                scene
                    .add(&Occluder::cuboid(vector(input)?, material).with_position(vector(input)?)),
            ),
            1 => drop(scene.add(&Occluder::cuboid(vector(input)?, material).with_moving(true))),
            2 => {
                let corners = [
                    vector(input)?,
                    vector(input)?,
                    vector(input)?,
                    vector(input)?,
                ];
                if let Ok(mesh) = Mesh::new(
                    &corners,
                    &[[0, 1, 2], [0, 2, 3], [0, 1, 3]],
                    material.with_scattering(0.3),
                    &Serial,
                ) {
                    drop(scene.add(&Occluder::mesh(mesh)));
                }
            }
            3 => drop(last.map(|id| pose(input).map(|pose| scene.set_pose(id, pose)))),
            4 => drop(last.map(|id| scene.remove(id))),
            5 => {
                let zone = Zone::cuboid(vector(input)?, vector(input)?)
                    .under_water()
                    .with_blend(number(input)?);
                let zone = zone.with_room(Room::new(number(input)?, number(input)?));
                drop(scene.add_zone(
                    zone.with_medium(Medium::default().with_speed(100.0 * number(input)?)),
                ));
            }
            6 if bakes < 2 => {
                bakes += 1;
                let settings = BakeSettings::default().with_max_cells(32_768).with_rays(2);
                let cell = number(input)?;
                if let Ok(field) = ProbeField::bake(
                    &scene,
                    &settings.with_cell_size(cell).with_spacing(6.0 * cell),
                    &Serial,
                ) {
                    scene.add_field(&field).unwrap();
                }
            }
            _ => {
                let cone = Directivity::Cone {
                    inner: 0.5,
                    outer: 0.5 + number(input)?.abs() / 4.0,
                    outside: 0.5.into(),
                };
                let source = Source::at(vector(input)?)
                    .with_radius(number(input)?)
                    .with_directivity(cone)
                    .with_forward(vector(input)?);
                drop(listener.add_source(source));
                check_tracing(&scene, &source, vector(input)?.into());
            }
        }
        check_listening(&scene, &mut listener, vector(input)?.into());
        if input.is_empty() {
            break;
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = play(&mut Unstructured::new(input));
});
