//! TSPLIB files. Expected distances are worked out by hand from the format's definitions.

use std::path::Path;

use sinew_assets::{Error, Loader, TourProblem, load_tsplib};
use sinew_planning::{Tour, TourSettings};

use crate::utf16;

const TRIANGLE: &str = "NAME : three stops\nTYPE : TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\n\
    NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4\nEOF\n";

const MATRIX: &str = "TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\n\
    EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n9999 1 2\n3 -1 4.5\n5 6\ninf\n";

fn read(text: impl AsRef<[u8]>) -> Result<TourProblem, Error> {
    Loader::new().tsplib_from_bytes("a.tsp", text.as_ref())
}

/// Row by row, without the diagonal.
#[track_caller]
fn costs(text: impl AsRef<[u8]>) -> Vec<f64> {
    let costs = read(text).unwrap().costs;
    let stops = 0..costs.stops();
    let pairs = stops
        .clone()
        .flat_map(|a| stops.clone().map(move |b| (a, b)));
    pairs
        .filter(|(a, b)| a != b)
        .map(|(a, b)| costs.get(a, b).unwrap())
        .collect()
}

#[test]
fn every_distance_function_follows_the_format() {
    for (kind, a, b, expected) in [
        ("EUC_2D", "0 0", "1.5 -2", 3.0),
        ("EUC_2D", "0 0", "1 1", 1.0),
        ("CEIL_2D", "0 0", "1 1", 2.0),
        ("CEIL_2D", "0 0", "3 4", 5.0),
        ("MAN_2D", "1 1", "2.3 -1.3", 4.0),
        ("MAX_2D", "1 1", "2.3 -1.6", 3.0),
        ("EUC_3D", "0 0 0", "2 3 6.1", 7.0),
        ("MAN_3D", "0 0 0", "2 3 -6.1", 11.0),
        ("MAX_3D", "0 0 0", "2 3 -6.1", 6.0),
        // The roots of 1,000 / 10 and of 1,021 / 10, rounded up.
        ("ATT", "0 0", "30 10", 10.0),
        ("ATT", "0 0", "30 11", 11.0),
        // A degree of a great circle is 111.32 km. The format adds 1, and cuts off the fraction.
        ("GEO", "0 10", "0 11.50", 205.0),
        ("GEO", "-0.50 7", "0.50 7", 186.0),
        ("GEO", "60 0", "60 1", 56.0),
        ("GEO", "12.34 5.06", "12.34 5.06", 1.0),
    ] {
        let text =
            format!("DIMENSION: 2\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n1 {a}\n2 {b}");
        assert_eq!(costs(text), [expected; 2], "{kind} from {a} to {b}");
    }
}

#[test]
fn every_matrix_format_gives_the_same_costs() {
    for (format, weights) in [
        ("FULL_MATRIX", "0 12 13 14 12 0 23 24 13 23 0 34 14 24 34 0"),
        ("UPPER_ROW", "12 13 14\n23 24\n34"),
        ("LOWER_ROW", "12\n13 23\n14 24 34"),
        ("UPPER_DIAG_ROW", "0 12 13 14 0\n23 24 0 34 0"),
        ("LOWER_DIAG_ROW", "0 12 0 13 23\n0 14 24 34 0"),
        ("UPPER_COL", "12 13 23 14 24 34"),
        ("LOWER_COL", "12 13 14 23 24 34"),
        ("UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"),
        ("LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"),
    ] {
        let text = format!(
            "TYPE: TSP (a remark)\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\n\
             EDGE_WEIGHT_FORMAT: {format} \nNODE_COORD_TYPE : NO_COORDS\n\
             DISPLAY_DATA_TYPE: TWOD_DISPLAY\nEDGE_WEIGHT_SECTION\n{weights}\n\
             DISPLAY_DATA_SECTION\n1 0 0\n2 0 1\n3 1 0\n4 1 1\nEOF"
        );
        let expected = [12, 13, 14, 12, 23, 24, 13, 23, 34, 14, 24, 34];
        assert_eq!(costs(text), expected.map(f64::from), "{format}");
    }
}

#[test]
fn a_directed_matrix_goes_from_row_to_column_and_its_diagonal_is_not_used() {
    assert_eq!(costs(MATRIX), [1.0, 2.0, 3.0, 4.5, 5.0, 6.0]);
}

#[test]
fn a_file_reads_the_same_however_it_was_typed_or_saved() {
    assert_eq!(read(TRIANGLE).unwrap().name.unwrap(), "three stops");
    let nodes = "1 0 0\n2 3 0\n3 3 4";
    let edits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \t\n\n  "),
        (" ", "\t"),
        (" ", "\u{a0}"),
        (" : ", ":"),
        (" : ", " = "),
        (" : ", " "),
        ("NAME", "\u{feff}NAME"),
        (
            "TYPE : TSP",
            "comment: a: b\n# Drawn by hand\nCOMMENT : EOF\ntype: tsp",
        ),
        ("SECTION", "SECTION :"),
        ("NODE_COORD", "EDGE_WEIGHT_FORMAT: FUNCTION\nNODE_COORD"),
        ("\nEOF\n", ""),
        ("EOF\n", "\u{1a}"),
        ("EOF\n", "EOF\nand notes"),
        (nodes, "3 3 4\n1 0 0\n2 3 0"),
        (nodes, "0 0 0\n1 3 0\n2 3 4"),
        (nodes, "001 -0 .0\n2.0 +3.00000e+00 0\n3 3. 4E0"),
    ];
    let mut files = Vec::from(edits.map(|(old, new)| TRIANGLE.replace(old, new).into_bytes()));
    files.push(utf16(TRIANGLE, u16::to_le_bytes));
    files.push([b"COMMENT: St\xe4dte\n", TRIANGLE.as_bytes()].concat());
    for file in files {
        assert_ne!(file, TRIANGLE.as_bytes());
        assert_eq!(
            costs(&file),
            [3.0, 5.0, 3.0, 4.0, 5.0, 4.0],
            "{}",
            file.escape_ascii()
        );
    }
}

#[track_caller]
fn check_errors(text: &str, cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        for line_end in ["\n", "\r\n", "\r"] {
            let error = read(text.replace(old, new).replace('\n', line_end))
                .unwrap_err()
                .to_string();
            assert!(error.starts_with(&format!("a.tsp: {expected}")), "{error}");
        }
    }
}

#[test]
fn faults_in_keywords_name_the_line() {
    check_errors(
        TRIANGLE,
        &[
            (": TSP", ": CVRP", "line 2: `CVRP` is not supported"),
            (": TSP", ":", "line 2: TYPE has no value"),
            (
                "DIMENSION",
                "DIMENSOIN",
                "line 3: unknown name `DIMENSOIN`; the nearest known one is `DIMENSION`",
            ),
            (": 3", ": -3", "line 3: `-3` is not a number of nodes"),
            (
                ": 3",
                ": 4000000000",
                "line 3: more than the limit of 131072 nodes",
            ),
            (
                "3\nEDGE_WEIGHT_TYPE : EUC_2D",
                "5000\nEDGE_WEIGHT_TYPE : GEO",
                "line 3: more than the limit of 4096",
            ),
            (
                "EUC_2D",
                "EUC2D",
                "line 4: unknown name `EUC2D`; the nearest known one is `EUC_2D`",
            ),
            ("EUC_2D", "XRAY1", "line 4: `XRAY1` is not supported"),
            (
                "NODE_COORD_SECTION\n",
                "",
                "line 5: `1 0 0` is not a keyword, and is in no section",
            ),
            (
                "EOF",
                "FIXED_EDGES_SECTION\n1 2\n-1",
                "line 9: `FIXED_EDGES_SECTION` is not supported",
            ),
            (
                "EOF",
                "DIMENSION: 3",
                "line 9: DIMENSION is already on line 3",
            ),
            (
                "EOF",
                "EDGE_WEIGHT_SECTION",
                "line 9: weights are listed, but",
            ),
            (TRIANGLE, "", "it has no DIMENSION"),
        ],
    );
    let error = read([0x1f, 0x8b, 8, 0]).unwrap_err().to_string();
    assert_eq!(error, "a.tsp: it is compressed; unpack it with `gunzip`");
}

#[test]
fn faults_in_coordinates_name_the_line() {
    check_errors(
        TRIANGLE,
        &[
            (
                "2 3 0",
                "2 3,5 0",
                "line 7: `3,5` is not a number; put spaces",
            ),
            (
                "2 3 0",
                "2 nan 0",
                "line 7: node 2 must have finite coordinates",
            ),
            (
                "2 3 0",
                "2 3 -1e10",
                "line 7: node 2 must have finite coordinates",
            ),
            ("2 3 0", "2 3", "line 7: expected 3 numbers"),
            ("2 3 0", "2 3 0 1", "line 7: expected 3 numbers"),
            ("2 3 0", "1 3 0", "line 7: node 1 is already on line 6"),
            ("2 3 0", "2.5 3 0", "line 7: node 2.5 is not one of the 3"),
            ("2 3 0", "-2 3 0", "line 7: node -2 is not one of the 3"),
            ("EOF", "4 1 1", "line 9: node 4 is not one of the 3"),
            (
                "3 3 4\n",
                "",
                "line 7: NODE_COORD_SECTION ends after 2 of its 3 nodes",
            ),
        ],
    );
}

#[test]
fn faults_in_weights_name_the_line() {
    check_errors(
        MATRIX,
        &[
            (
                "4.5",
                "-4",
                "line 7: the weight from node 2 to node 3 is -4.0, and must be from 0",
            ),
            (
                "5 6",
                "NaN 6",
                "line 8: the weight from node 3 to node 1 is NaN",
            ),
            ("5 6", "5 x", "line 8: `x` is not a number"),
            (
                "ATSP",
                "TSP",
                "line 7: the weight from node 2 to node 1 is 3.0, and 1.0 back",
            ),
            (
                "inf",
                "",
                "line 8: EDGE_WEIGHT_SECTION ends after 8 of its 9 weights",
            ),
            (
                "FULL_MATRIX",
                "UPPER_ROW",
                "line 7: there are more than the 3 weights",
            ),
            (
                "EDGE_WEIGHT_FORMAT: FULL_MATRIX",
                "",
                "it has no EDGE_WEIGHT_FORMAT",
            ),
        ],
    );
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn every_published_tour_comes_within_two_percent_of_its_optimum_by_default() {
    let data = std::env::var_os("SINEW_DATA").expect("SINEW_DATA names the outside data");
    let folder = Path::new(&data).join("tours");
    let optima = std::fs::read_to_string(folder.join("optima.txt")).unwrap();
    let optima: Vec<_> = optima
        .lines()
        .filter_map(|line| line.split_once(" : "))
        .collect();
    assert_eq!(optima.len() + 1, folder.read_dir().unwrap().count());
    for (name, optimum) in optima {
        let problem = load_tsplib(folder.join(format!("{name}.tsp"))).unwrap();
        let mut tour = Tour::new(&problem.costs, TourSettings::default());
        if name == "pcb442" {
            // The format's own check of a reader: the length of the nodes in the file's order.
            let mut listed = tour.clone();
            listed.set_order(0..442).unwrap();
            assert_eq!(listed.length(), 221_440.0);
        }
        tour.run(u64::MAX);
        let ratio = tour.length() / optimum.parse::<f64>().unwrap();
        assert!((1.0..=1.02).contains(&ratio), "{name}: {ratio}");
    }
}
