use std::fmt::Write;

use sinew_assets::{Cause, Level, Place, load_level};
use sinew_math::{DVec3, Random};

use crate::{areas, corners, loader, utf16};

/// A square floor, and above it an L of area 3 that no fan from its first corner covers.
const CLEAN: &str = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n\
    v 2 1 1\nv 1 1 1\nv 1 1 2\nv 0 1 2\nv 0 1 0\nv 2 1 0\nf 5 6 7 8 9 10\n";

fn read(text: impl AsRef<[u8]>) -> Level {
    (loader(&[]).level_from_bytes("a.obj", text.as_ref())).unwrap()
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    let result = loader(&[]).level_from_bytes("a.obj", text.as_ref());
    result.unwrap_err().to_string()
}

#[test]
fn triangles_of_no_area_load_and_keep_their_numbers() {
    let level = read("v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nf 1 1 1\nf 1 2 3\nf 1 2 3 2\nf 1 2 4");
    assert_eq!(
        level.triangles(),
        [[0, 0, 0], [0, 1, 2], [0, 1, 2], [0, 2, 1], [0, 1, 3]]
    );
}

#[test]
fn a_vertex_that_is_not_finite_is_named() {
    for value in ["nan", "NaN", "-inf", "1e999"] {
        let text = format!("# floor\r\nv 0 0 0\r\nv 1 {value} 0\r\n");
        let error = loader(&[]).level_from_bytes("a.obj", text.as_bytes());
        let error = error.unwrap_err();
        assert_eq!(error.to_string(), "a.obj: line 3: vertex 2 is not finite");
        assert_eq!(*error.place(), Place::Line(3));
        assert!(matches!(error.cause(), Cause::NotFinite(_)));
    }
}

#[test]
fn a_nan_as_microsofts_library_prints_it_is_not_read_as_one() {
    let error =
        loader(&[]).level_from_bytes("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 0 -1.#IND00\nf 1 2 3");
    assert_eq!(*error.unwrap_err().place(), Place::Line(3));
}

#[test]
fn a_wide_level_with_a_corner_at_zero_is_centred() {
    let level = read("v 0 0 0\nv 150000 0 0\nv 0 0 150000\nf 1 2 3");
    assert_eq!(level.origin(), DVec3::new(75_000.0, 0.0, 75_000.0));
}

#[test]
fn an_index_out_of_range_is_named() {
    for (index, cause) in [
        ("5", "vertex 5 is out of range: there are 4"),
        ("-4", "vertex -4 is out of range: there are 3"),
        ("0", "vertex 0 is out of range: they count from 1"),
        (
            "4294967297",
            "vertex 4294967297 is out of range: there are 4",
        ),
    ] {
        let text = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 {index}\nv 1 1 1\n");
        assert_eq!(refusal(text), format!("a.obj: line 4: {cause}"));
    }
}

#[test]
fn files_as_people_save_them_give_the_geometry_of_the_clean_file() {
    let faces = |first, second| {
        CLEAN
            .replace("1 2 3 4", first)
            .replace("5 6 7 8 9 10", second)
    };
    let coloured = CLEAN.lines().fold(String::new(), |text, line| {
        text + line
            + if line.starts_with('v') {
                " 0.5 0.25 1\n"
            } else {
                "\n"
            }
    });
    let variants: Vec<Vec<u8>> = vec![
        faces("-4 -3 -2 -1", "-6 -5 -4 -3 -2 -1").into(),
        faces("1//1 2//1 3//1 4//1", "5/1/1 6/1/1 7/2 8/2 9 10/").into(),
        faces("1 2 \\\n 3 4 # floor", "5 6 7\\ \r\n8 9 10#roof").into(),
        format!("l 1 2 \\\n 3 4\nvn 0 \\\n1 0\n{CLEAN}").into(),
        coloured.into(),
        CLEAN.replace(' ', " \t").into(),
        CLEAN.replace(' ', "\u{a0}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', " \n\n  ").into(),
        CLEAN.replace("v 2", "v +0.2E+1").trim_end().into(),
        format!("\u{feff}{CLEAN}").into(),
        format!("mtllib not here.mtl\no a\nusemtl b\ns off\nvt 0 0\nvn 0 1 0\n{CLEAN}l 1 2").into(),
        format!("# from C:\\levels\\\n{CLEAN}").into(),
        [b"g caf\xe9\n", CLEAN.as_bytes()].concat(),
        format!("f 1 2 3 4\n{}", CLEAN.replace("f 1 2 3 4\n", "")).into(),
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
    ];
    let clean = read(CLEAN);
    let areas = areas(&clean);
    assert_eq!(areas[..2], [DVec3::Y * 2.0; 2]);
    assert_eq!(areas[2..].iter().sum::<DVec3>(), DVec3::NEG_Y * 3.0);
    for variant in variants {
        let (level, text) = (read(&variant), variant.escape_ascii());
        assert_eq!(level.triangles(), clean.triangles(), "{text}");
        assert_eq!(corners(&level), corners(&clean), "{text}");
    }
}

#[test]
fn each_triangle_keeps_the_name_of_its_material() {
    let level = read(
        b"v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3\nusemtl  wet stone # floor\r\nf 1 2 3 4\n\
        usemtl unused\nusemtl caf\xe9#2\nf 1 2 3\nusemtl wet stone\nf 1 2 3\nusemtl (null)\nf 1 2 3",
    );
    let names: Vec<_> = (0..7).map(|triangle| level.material(triangle)).collect();
    let stone = Some("wet stone");
    assert_eq!(
        names,
        [None, stone, stone, Some("café#2"), stone, None, None]
    );
    assert_eq!(level.material_names().len(), 2);
    assert_eq!(level.triangle_materials().len(), 6);
    assert_eq!(level.main_material(), stone);
    assert!(read(CLEAN).triangle_materials().is_empty());
}

#[test]
fn concave_faces_keep_their_area_and_winding_in_any_plane() {
    let mut random = Random::new(1);
    for _ in 0..300 {
        // A star: its area is the sum of the wedges around its middle.
        let count = 4 + random.below(100) as usize;
        let radii: Vec<f64> = (0..count).map(|_| random.range(0.2, 3.0).into()).collect();
        let step = std::f64::consts::TAU / count as f64;
        let wedge = |n: usize| radii[n] * radii[(n + 1) % count] * step.sin() / 2.0;
        let expected: f64 = (0..count).map(wedge).sum();

        let rotation = random.rotation();
        let (mut text, mut face) = (String::new(), "f".to_owned());
        for (n, radius) in radii.iter().enumerate() {
            let (y, x) = (step * n as f64).sin_cos();
            let DVec3 { x, y, z } = rotation.rotate_f64(DVec3::new(x, y, 0.0) * *radius);
            writeln!(text, "v {x} {y} {z}").unwrap();
            write!(face, " {}", n + 1).unwrap();
        }
        let areas = areas(&read(text + &face));
        let normal = rotation.rotate_f64(DVec3::Z);
        assert_eq!(areas.len(), count - 2);
        assert!(areas.iter().all(|area| area.dot(normal) > -1e-6));
        let total: f64 = areas.iter().map(|area| area.length()).sum();
        assert!((total - expected).abs() < 1e-4, "{total} {expected}");
    }
}

#[test]
fn a_level_far_out_keeps_its_millimetres() {
    let level =
        read("v 1000000.001 0 -5000\nv 1000010.002 0 -5000\nv 1000000.003 4 -5000\nf 1 2 3");
    assert_eq!(level.origin(), DVec3::new(1_000_005.0, 2.0, -5000.0));
    let expected = [1_000_000.001, 1_000_010.002, 1_000_000.003];
    for (corner, x) in corners(&level)[0].iter().zip(expected) {
        assert!((corner[0] - x).abs() < 1e-6);
    }
    assert_eq!(read(CLEAN).origin(), DVec3::ZERO);
}

#[test]
fn what_cannot_be_read_is_refused_and_not_guessed() {
    for (text, cause) in [
        ("", "it holds no triangles"),
        ("v 0 0 0\nv 1 1 1\nl 1 2", "it holds no triangles"),
        ("v 0 0", "line 1: vertex 1 needs 3 coordinates, and has 2"),
        ("v 0,5 1 1", "`0,5` is not a number; use a decimal point"),
        ("v 0 0 0\nv1 0 0", "line 2: `v1` is not an OBJ statement"),
        ("v 0 0 0\nf 1 1", "line 2: a face needs 3 corners or more"),
        ("v 0 0 0\nf 1 1 1.0", "line 2: `1.0` is not a vertex number"),
        (
            "v 0 0 1e30",
            "line 1: vertex 1 lies beyond the limit of 1e9 m",
        ),
        ("surf 0 1 0 1 1 2", "a free-form surface is not supported"),
        ("solid cube", "levels are OBJ, glTF or GLB files"),
        ("Kaydara FBX Binary  \0", "a.obj: it is binary, and not GLB"),
    ] {
        let message = refusal(text);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_error_quotes_little_and_cannot_drive_a_terminal() {
    let message = refusal(format!("\x1b[2J\u{202e}{}", "é".repeat(10_000)));
    assert!(message.contains(r"`\u{1b}[2J\u{202e}éé"), "{message}");
    assert!(message.len() < 200);
}

#[test]
fn a_file_is_known_by_its_content_and_a_missing_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["LEVEL.OBJ", "level"] {
        let path = folder.path().join(name);
        let error = load_level(&path).unwrap_err();
        assert!(error.file() == path && matches!(error.cause(), Cause::Io(_)));
        std::fs::write(&path, CLEAN).unwrap();
        assert_eq!(load_level(&path).unwrap(), read(CLEAN));
    }
}
