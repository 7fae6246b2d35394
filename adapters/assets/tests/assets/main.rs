//! Levels, scenes and rays, as users' files have them.

#[cfg(feature = "acoustics")]
mod acoustics;
#[cfg(feature = "physics")]
mod actors;
#[cfg(feature = "audio")]
mod audio;
mod gltf;
#[cfg(feature = "physics")]
mod joints;
#[cfg(feature = "physics")]
mod layout;
mod limits;
#[cfg(feature = "nav")]
mod maps;
#[cfg(all(feature = "nav", feature = "physics"))]
mod navigation;
mod obj;
mod outside_data;
mod rays;
#[cfg(feature = "physics")]
mod saved;
mod scene;
#[cfg(feature = "physics")]
mod skeleton;
#[cfg(feature = "behavior")]
mod trees;
#[cfg(feature = "planning")]
mod tsplib;
#[cfg(feature = "physics")]
mod world;

use std::io;
use std::path::Path;

use sinew_assets::{Level, Loader};
use sinew_math::DVec3;

/// A loader that has these files, and no others.
fn loader<'a>(files: &'a [(&str, &[u8])]) -> Loader<'a> {
    Loader::from_resolver(|path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        Ok(file.ok_or(io::ErrorKind::NotFound)?.1.to_vec())
    })
}

/// Each triangle's corners, in world space.
fn corners(level: &Level) -> Vec<[[f64; 3]; 3]> {
    let place = |index: u32| (level.origin() + level.vertices()[index as usize].as_dvec3()).into();
    level.triangles().iter().map(|t| t.map(place)).collect()
}

/// Each triangle's normal, as long as the triangle's area.
fn areas(level: &Level) -> Vec<DVec3> {
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a) / 2.0;
    let triangles = corners(level).into_iter();
    triangles.map(|t| area(t.map(DVec3::from))).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    units.flat_map(bytes).collect()
}
