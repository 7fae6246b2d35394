//! Wavefront OBJ: the vertices, the faces, and the names of their materials.

mod polygon;
mod words;

use std::str::FromStr;

use sinew_math::DVec3;

use self::polygon::Triangulator;
use self::words::Words;
use crate::level::{Materials, check_point};
use crate::loader::Load;
use crate::text::quote;
use crate::{Cause, Error, Level, MAX_FACE_CORNERS, Place};

/// Statements that add no surface. Any other is an error: skipping a mistyped `v` would silently
/// shift every later index.
const IGNORED: &str = "g o s usemtl mtllib mg lod bevel c_interp d_interp maplib usemap \
    shadow_obj trace_obj ctech stech cstype deg step end con vc vw t";
/// Likewise, and with nothing but numbers: a backslash in one continues the line, and is no path.
const IGNORED_NUMBERS: [&[u8]; 13] = [
    b"vt", b"vn", b"vp", b"l", b"p", b"curv", b"curv2", b"parm", b"trim", b"hole", b"scrv", b"sp",
    b"bmat",
];

pub(crate) fn read(load: &mut Load<'_, '_>, text: &[u8]) -> Result<Level, Error> {
    if text.iter().take(256).any(|&byte| byte == 0) {
        let cause =
            Cause::malformed("it is binary, and not GLB; levels are OBJ, glTF or GLB files");
        return Err(cause.at(Place::File));
    }
    // Vertices come first, as a face may name one that follows it. Sizes are paid for on the way.
    let mut points = Vec::new();
    let mut most_triangles = 0;
    for_each_statement(text, |keyword, words| match keyword {
        b"v" => {
            load.vertices.spend(1)?;
            points.push(read_vertex(words, points.len() + 1)?);
            Ok(())
        }
        b"f" | b"fo" => match words.count() {
            count @ 3..=MAX_FACE_CORNERS => {
                most_triangles += count - 2;
                load.triangles.spend(count as u64 - 2)
            }
            count @ 0..3 => Err(Cause::Malformed(format!(
                "a face needs 3 corners or more, and this has {count}"
            ))),
            _ => Err(Cause::over_limit("corners in a face", MAX_FACE_CORNERS)),
        },
        b"surf" => Err(Cause::Unsupported("a free-form surface".to_owned())),
        _ if IGNORED.split(' ').any(|known| known.as_bytes() == keyword) => Ok(()),
        _ => Err(Cause::Malformed(format!(
            "`{}` is not an OBJ statement; levels are OBJ, glTF or GLB files",
            quote(keyword)
        ))),
    })?;

    let mut triangles = Vec::with_capacity(most_triangles);
    let mut triangulator = Triangulator::default();
    let mut corners = Vec::new();
    let mut points_so_far = 0;
    let (mut materials, mut material) = (Materials::default(), String::new());
    for_each_statement(text, |keyword, words| {
        match keyword {
            b"v" => {
                points_so_far += 1;
                // Read to the end, as the first pass did: the statement may span lines.
                words.for_each(drop);
            }
            b"f" | b"fo" => {
                corners.clear();
                for word in words {
                    corners.push(read_corner(word, points_so_far, points.len())?);
                }
                let start = triangles.len();
                triangulator.cut(&points, &corners, &mut triangles);
                materials.assign(&material, start..triangles.len())?;
            }
            b"usemtl" => material = read_name(words.rest_of_line()),
            _ => {}
        }
        Ok(())
    })?;
    Level::new(&points, triangles, materials)
}

fn for_each_statement<'a>(
    text: &'a [u8],
    mut visit: impl FnMut(&[u8], &mut Words<'a>) -> Result<(), Cause>,
) -> Result<(), Error> {
    let mut words = Words::new(text);
    loop {
        if let Some(keyword) = words.next() {
            if IGNORED_NUMBERS.contains(&keyword) {
                words.by_ref().for_each(drop);
            } else {
                visit(keyword, &mut words).map_err(|cause| cause.at(Place::Line(words.line())))?;
            }
        }
        if !words.next_line() {
            return Ok(());
        }
    }
}

/// Reads a material's name, which may hold spaces, and is in UTF-8 or else in Latin-1.
fn read_name(line: &[u8]) -> String {
    let comment = line
        .windows(2)
        .skip(1)
        .position(|pair| pair[0] <= b' ' && pair[1] == b'#');
    let line = &line[..comment.map_or(line.len(), |at| at + 1)];
    let latin = |_| line.iter().copied().map(char::from).collect();
    let name: String = str::from_utf8(line).map_or_else(latin, str::to_owned);
    // Blender's word for none.
    name.trim().replace("(null)", "")
}

/// Reads `x y z`. A weight or a colour may follow, and is dropped.
fn read_vertex(words: &mut Words<'_>, number: usize) -> Result<DVec3, Cause> {
    let mut coordinates = [0.0; 3];
    let mut count = 0;
    for word in words {
        let value = parse(word).ok_or_else(|| {
            let hint = if word.contains(&b',') {
                "; use a decimal point, and spaces between numbers"
            } else {
                ""
            };
            let word = quote(word);
            Cause::Malformed(format!("vertex {number}: `{word}` is not a number{hint}"))
        })?;
        if let Some(coordinate) = coordinates.get_mut(count) {
            *coordinate = value;
        }
        count += 1;
    }
    if count < 3 {
        return Err(Cause::Malformed(format!(
            "vertex {number} needs 3 coordinates, and has {count}"
        )));
    }
    check_point(coordinates.into(), || format!("vertex {number}"))
}

/// Reads the vertex of `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative one counts back from here.
fn read_corner(word: &[u8], so_far: usize, total: usize) -> Result<u32, Cause> {
    let vertex = word.split(|&byte| byte == b'/').next().unwrap_or(word);
    let index: i64 = parse(vertex)
        .ok_or_else(|| Cause::Malformed(format!("`{}` is not a vertex number", quote(word))))?;
    let steps = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    match index {
        0 => Err(Cause::malformed(
            "vertex 0 is out of range: they count from 1",
        )),
        1.. if steps <= total => Ok((steps - 1) as u32),
        ..0 if steps <= so_far => Ok((so_far - steps) as u32),
        _ => Err(Cause::OutOfRange {
            kind: "vertex",
            index,
            count: if index < 0 { so_far } else { total },
        }),
    }
}

fn parse<T: FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}
