//! Acoustic materials for a level's own, and probes in real levels.

use sinew_acoustics::{
    BakeSettings, Listener, ListenerSettings, Material, Mesh, Occluder, ProbeField, Scene, Serial,
    Source,
};
use sinew_assets::{AcousticMaterials, Loader};
use sinew_math::Random;

use crate::utf16;

fn read(text: impl AsRef<[u8]>) -> Result<AcousticMaterials, String> {
    (Loader::new().acoustic_materials_from_bytes("a.json", text.as_ref()))
        .map_err(|it| it.to_string())
}

#[test]
fn a_name_gets_what_is_listed_or_else_the_preset_that_is_a_word_of_it() {
    let text = r#"{"rug": "Carpet", "wood": {"absorption": 0.5}, "*": "tile", "spare": "snow"}"#;
    let materials = read(text).unwrap();
    assert_eq!(read(format!("\u{feff}{text}\r\n")), Ok(materials.clone()));
    assert_eq!(read(utf16(text, u16::to_le_bytes)), Ok(materials.clone()));

    let mut obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n".to_owned();
    for name in ["rug.001", "wood", "M_OldWoodPlanks", "BRICK02", "hollywood"] {
        obj = format!("{obj}usemtl {name}\nf 1 2 3\n");
    }
    let level = Loader::new()
        .level_from_bytes("a.obj", obj.as_bytes())
        .unwrap();
    let lining = materials.lining(&level);
    let own = Material::GENERIC.with_absorption(0.5);
    assert_eq!(
        lining
            .by_triangle
            .iter()
            .map(|&it| lining.materials[usize::from(it)])
            .collect::<Vec<_>>(),
        [
            Material::TILE,
            Material::CARPET,
            own,
            Material::WOOD,
            Material::BRICK,
            Material::TILE
        ]
    );
    assert_eq!(materials.unused(&level).collect::<Vec<_>>(), ["spare"]);
    assert_eq!(
        AcousticMaterials::default().get("hollywood"),
        Material::GENERIC
    );
}

#[test]
fn kept_materials_load_whole() {
    let materials = read(include_str!("kept/materials_v1.json")).unwrap();
    let pane = Material::GENERIC
        .with_absorption([0.1, 0.2, 0.3])
        .with_scattering(0.5)
        .with_transmission([0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]);
    assert_eq!(
        ["rug", "pane", "other"].map(|name| materials.get(name)),
        [Material::CARPET, pane, Material::TILE]
    );
}

#[test]
fn a_bad_material_is_named() {
    for (text, expected) in [
        (
            r#"{"rug": {"absorption": [0, 1.5, 0]}}"#,
            "a.json: rug: absorption at 500 Hz is 1.5, and must be from 0 to 1",
        ),
        (
            r#"{"rug": "carpit"}"#,
            "a.json: rug: unknown name `carpit`; the nearest known one is `carpet`",
        ),
        (
            r#"{"rug": {"absorbtion": 0}}"#,
            "unknown name `absorbtion`; the nearest known one is `absorption`",
        ),
        (r#"{"rug": "tile", "rug": "snow"}"#, "duplicate name `rug`"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.ends_with(expected), "{message}");
    }
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn real_levels_bake_and_every_way_that_is_found_in_them_is_clear() {
    for (name, cells) in [("dungeon", 8_000_000), ("pandora", 2_000_000)] {
        let level = crate::outside_data::load(&format!("levels/{name}.obj"));
        let mesh = Mesh::new(
            level.vertices(),
            level.triangles(),
            Material::diffuse(0.2),
            &Serial,
        )
        .unwrap();
        let mut scene = Scene::new();
        scene
            .add(&Occluder::mesh(mesh).with_position(level.origin()))
            .unwrap();
        let settings = BakeSettings::default().with_max_cells(cells).with_rays(16);
        let field = ProbeField::load(
            &ProbeField::bake(&scene, &settings, &Serial)
                .unwrap()
                .save()
                .unwrap(),
        )
        .unwrap();
        scene.add_field(&field).unwrap();

        let (probes, mut random) = (field.probes().collect::<Vec<_>>(), Random::new(1));
        let settings = ListenerSettings::default().with_range(f32::INFINITY);
        let mut ways = 0;
        for _ in 0..300 {
            let [from, to] = [(); 2].map(|()| probes[random.below(probes.len() as u32) as usize]);
            let mut listener = Listener::new(settings).unwrap();
            let id = listener.add_source(Source::at(from)).unwrap();
            listener.update(&scene, to, 0.0).unwrap();
            let (heard, corners) = (listener.heard(id).unwrap(), listener.corners(id).unwrap());
            assert!(
                heard.gain.0.iter().all(|it| (0.0..=1.0).contains(it))
                    && heard.distance.is_finite()
            );
            assert!(listener.room().decay.peak() < 60.0 && listener.room().gain.is_finite());
            if (1..8).contains(&corners.len()) {
                ways += 1;
                let way = [corners, &[to]].concat();
                // A leg grazes an edge, so from one of its ends it may touch that by rounding.
                let is_clear = |a, b| scene.transmission(a, b).unwrap()[0] == 1.0;
                assert!(
                    way.windows(2)
                        .all(|it| is_clear(it[0], it[1]) || is_clear(it[1], it[0])),
                    "{name}: {from} {to}"
                );
            }
        }
        assert!(ways > 60, "{name}: {ways}");
    }
}
