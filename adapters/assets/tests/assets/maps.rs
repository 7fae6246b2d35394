//! Grid maps, polygon meshes, scenarios and baked levels.

use sinew_acoustics::{Lining, Material};
use sinew_assets::{Baked, Loader, Map};
use sinew_bvh::{BuildSettings, Tree, WideTree};
use sinew_math::{Ray, Vec3};
use sinew_nav::{Areas, BakeSettings, Grid, NavMesh, Serial};

use crate::utf16;

const GRID: &str = "type octile\nheight 2\nwidth 4\nmap\n.@GO\nTSW.\n";
const MESH: &str = "mesh\n3\n5 2\n0 0\n4 0\n4 1\n0 1\n9 9\n1 4 1 2 3 4 0 0 0 -2\n0 3 4 3 5 0 0 0\n";

fn map(text: impl AsRef<[u8]>) -> Result<Map, String> {
    (Loader::new().map_from_bytes("a", text.as_ref())).map_err(|error| error.to_string())
}

#[test]
fn a_grid_reads_alike_however_its_text_was_saved() {
    let wall = Grid::WALL;
    let expected = Grid::from_costs(4, 2, &[1.0, wall, 1.0, wall, wall, 1.0, wall, 1.0]).unwrap();
    let texts = [
        GRID.replace('\n', "\r\n"),
        GRID.replace('\n', "\r"),
        GRID.replace('\n', " \t\n\n"),
        format!("\u{feff}{}", GRID.trim_end()),
        "Width\t4\nHEIGHT  2\nmap\n.@GO\nTSW.".to_owned(),
    ];
    let files = texts.map(String::into_bytes).into_iter();
    for bytes in files.chain([utf16(GRID, u16::to_le_bytes), expected.save().unwrap()]) {
        assert!(matches!(map(bytes), Ok(Map::Grid(grid)) if grid.hash() == expected.hash()));
    }
}

#[test]
fn a_mesh_has_only_its_walkable_faces() {
    let Ok(Map::Mesh(mesh)) = map(MESH) else {
        panic!()
    };
    let is_on = |z: f64| mesh.nearest([3.5, 0.0, z], 0.0, &Areas::ALL).is_ok();
    assert!(mesh.polygon_count() == 1 && is_on(0.5) && !is_on(1.5));
}

#[test]
fn a_broken_map_names_its_line_and_its_fault() {
    for (text, expected) in [
        (
            GRID.replace("TSW.", "TS?."),
            "a: line 6: cell (2, 1) is `?`",
        ),
        (
            GRID.replace("TSW.", "TSW"),
            "a: line 6: the row has 3 cells, and the width is 4",
        ),
        (
            GRID.replace("TSW.\n", ""),
            "a: it ends after 1 rows, and the height is 2",
        ),
        (
            format!("{GRID}....\n"),
            "a: line 7: there are more rows than the height of 2",
        ),
        (
            GRID.replace("height 2", "height -2"),
            "a: line 2: `-2` is not a number of cells",
        ),
        (
            GRID.replace("width 4\n", ""),
            "a: `height` and `width` must come before `map`",
        ),
        (
            MESH.replace("1 2 3 4", "1 2 3 6"),
            "a: line 9: vertex 6 is out of range: there are 5",
        ),
        (
            MESH.replace("1 2 3 4", "1 3 2 4"),
            "a: line 9: the face crosses itself",
        ),
        (
            MESH.replace("9 9", "9 nan"),
            "a: line 8: the vertex is not finite",
        ),
        (MESH.replace("5 2", "5 4000000000"), "a: it ends too soon"),
        (
            MESH.replace("mesh\n3", "mesh\n2"),
            "a: line 2: version 2 of the mesh format is not supported",
        ),
        ("version 1\n".to_owned(), "a: it is a scenario"),
    ] {
        let error = map(text).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_scenario_takes_tabs_or_spaces_and_a_name_with_spaces() {
    let read = |text: &str| Loader::new().scenario_from_bytes("a", text.as_bytes());
    let trips =
        read("version 1.0\r\n\r\n0\tmy map.map\t4\t2\t0\t1\t3\t1\t3.41\r\n1 a 4 2 -0.5 1 2 3 0")
            .unwrap();
    let rows: Vec<_> = trips
        .iter()
        .map(|it| (it.line, it.size, it.from, it.to, it.length))
        .collect();
    assert_eq!(
        rows,
        [
            (3, [4.0, 2.0], [0.0, 1.0], [3.0, 1.0], 3.41),
            (4, [4.0, 2.0], [-0.5, 1.0], [2.0, 3.0], 0.0)
        ]
    );
    let error = |text| read(text).unwrap_err().to_string();
    assert_eq!(
        error("version 1\n0 a 4 2 0 x 3 1 3"),
        "a: line 2: `x` is not a number"
    );
    assert_eq!(
        error("0 a 4 2 0 nan 3 1 3"),
        "a: line 1: `nan` is not finite"
    );
    assert!(error("version 1\n0 a 4 2 0 1 3 1").starts_with("a: line 2: a row must have"));
}

#[test]
fn a_baked_level_of_version_1_opens_whole_and_a_damaged_one_is_refused() {
    let Ok(Map::Level(level)) = map("v 900 1 0\nv 900 1 9\nv 909 1 9\nv 909 1 0\nf 1 2 3 4\n")
    else {
        panic!()
    };
    let settings = BakeSettings::default().with_radius(0.25);
    let tree = WideTree::from_indexed(
        level.vertices(),
        level.triangles(),
        &BuildSettings::default(),
        &Serial,
    );
    let navmesh = NavMesh::bake(&level.to_soup().unwrap(), settings, &Serial).unwrap();
    let mut bytes = Baked::new(level.origin(), tree.unwrap(), navmesh, settings)
        .save()
        .unwrap();
    for bytes in [&bytes[..], include_bytes!("kept/level_v1.baked")] {
        let Ok(Map::Baked(baked)) = map(bytes) else {
            panic!()
        };
        let place = baked
            .navmesh
            .nearest([904.0, 2.0, 4.0], 1.0, &Areas::ALL)
            .unwrap();
        let above = (place.position() - baked.origin).as_vec3() + Vec3::Y * 3.0;
        let hit = baked.tree.cast_ray(&Ray::new(above, Vec3::NEG_Y)).unwrap();
        assert_eq!(
            (place.position().y, hit.unwrap().distance, baked.settings),
            (1.0, 3.0, settings)
        );
    }
    bytes[99] ^= 1;
    assert_eq!(
        map(bytes).unwrap_err(),
        "a: the file is damaged: its checksum does not match"
    );
}

#[test]
fn a_kept_baked_level_has_its_acoustic_materials_and_probes_that_fit_it() {
    let Ok(Map::Baked(baked)) = map(include_bytes!("kept/acoustics_v1.baked")) else {
        panic!()
    };
    let (lining, probes) = baked.acoustics.as_ref().unwrap();
    assert_eq!(
        *lining,
        Lining::new([Material::WOOD, Material::GLASS], [1, 0])
    );
    assert_eq!(probes.cell_size(), 1.0);
    assert!(probes.probes().len() > 0);
    baked
        .to_acoustic_scene()
        .unwrap()
        .room_at([904.0, 2.0, 4.0])
        .unwrap();
}
