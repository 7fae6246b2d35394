//! Cuts out of a soup's floors, exactly, the parts that have too little headroom.

use alloc::vec;
use alloc::vec::Vec;

use sinew_bvh::{BuildSettings, Tree, WideTree};
use sinew_jobs::Serial;
use sinew_math::glam::DVec2;
use sinew_math::{Aabb, DVec3, Vec3};

use super::Soup;
use super::soup::normal;
use crate::error::{check_count, check_range};
use crate::plan::{clip, double_area, flat, length, sides, turn};
use crate::{Error, MAX_TRIANGLES};

/// Surfaces that are nearer than this touch, and a piece that is thinner is dropped, in metres.
const TOUCH: f64 = 1e-4;

/// A soup whose floors have been cut.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clipped {
    /// The triangles, with the same origin and areas. They share no vertices.
    pub soup: Soup,
    /// For each of them, the triangle that it is part of.
    pub sources: Vec<u32>,
}

/// Cuts away each part of a triangle that faces up and has another less than `height` above it.
///
/// A triangle that only touches a floor covers it if it faces down, as the underside of a crate does.
/// What is left keeps its plane and its winding. Triangles that do not face up are kept whole.
///
/// # Errors
///
/// If the height is not from 0.001 to 1,000 m, or there would be too many triangles.
pub fn clip_under_overhangs(soup: &Soup, height: f32) -> Result<Clipped, Error> {
    check_range("the height", height, 1e-3, 1e3)?;
    let all = 0..soup.triangles().len() as u32;
    let bounds = |it: u32| Aabb::from_points(soup.local(it).map(DVec3::as_vec3));
    let boxes: Vec<Aabb> = all.clone().map(bounds).collect();
    let tree = WideTree::build(&boxes, &BuildSettings::default(), &Serial);
    let tree = tree.map_err(|_| Error::Vertex(0))?;
    let (mut vertices, mut sources, mut near) = (Vec::new(), Vec::new(), Vec::new());
    for source in all {
        let floor = soup.local(source);
        near.clear();
        if normal(floor).y > 0.0 {
            let region = boxes[source as usize].swept([0.0, height, 0.0].into());
            tree.collect(&region.grown(1e-3), &mut near);
        }
        let others = near.iter().filter(|&&it| it != source);
        let roofs: Vec<_> = others
            .filter_map(|&it| Roof::new(soup.local(it), height.into()))
            .collect();
        subtract(floor, &roofs, |piece| {
            for pair in piece[1..].windows(2) {
                let corners = [piece[0], pair[0], pair[1]].map(DVec3::as_vec3);
                // Rounding may leave a sliver with no area, or turn it over.
                if piece == floor || normal(corners.map(Vec3::as_dvec3)).y > 0.0 {
                    vertices.extend(corners);
                    sources.push(source);
                }
            }
            check_count(vertices.len(), MAX_TRIANGLES, "vertices")
        })?;
    }
    let triangles = (0..sources.len() as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]);
    let areas: Vec<u8> = sources.iter().map(|&it| soup.area(it)).collect();
    let soup = Soup::at(soup.origin(), vertices, triangles)?.with_areas(areas)?;
    Ok(Clipped { soup, sources })
}

/// The space under a triangle in which a floor is too low: a prism with five faces.
struct Roof {
    /// With its inside on the left.
    plan: [DVec2; 3],
    corner: DVec3,
    /// The normal whose Y is 1.
    up: DVec3,
    /// The least and the greatest gap.
    gaps: [f64; 2],
}

impl Roof {
    /// An upright triangle covers nothing.
    fn new(corners: [DVec3; 3], height: f64) -> Option<Self> {
        let (normal, mut plan) = (normal(corners), corners.map(flat));
        if normal.y > 0.0 {
            plan.reverse();
        }
        (normal.y * normal.y > 1e-12 * normal.length_squared()).then(|| Self {
            plan,
            corner: corners[0],
            up: normal / normal.y,
            gaps: [if normal.y > 0.0 { TOUCH } else { -TOUCH }, height - TOUCH],
        })
    }

    /// How far a point is inside one of the five faces, in some measure.
    fn depth(&self, face: usize, point: DVec3) -> f64 {
        let gap = self.up.dot(self.corner - point);
        match face {
            0 => self.gaps[1] - gap,
            1 => gap - self.gaps[0],
            _ => turn(self.plan[face - 2], self.plan[(face - 1) % 3], flat(point)),
        }
    }

    /// The part of a convex piece on one side of a face, unless that is a sliver.
    fn part(&self, face: usize, piece: &[DVec3], sign: f64) -> Option<Vec<DVec3>> {
        let mut part = Vec::new();
        clip(piece, |it| sign * self.depth(face, it), |it| part.push(it));
        let plan: Vec<DVec2> = part.iter().map(|&it| flat(it)).collect();
        let rim = sides(&plan).fold(0.0, |sum, (a, b)| sum + length(b - a));
        (double_area(&plan).abs() > 0.1 * TOUCH * rim).then_some(part)
    }

    fn covers_any(&self, piece: &[DVec3]) -> bool {
        (0..5).all(|face| piece.iter().any(|&it| self.depth(face, it) > 0.0))
            && (0..5)
                .try_fold(piece.to_vec(), |rest, face| self.part(face, &rest, 1.0))
                .is_some()
    }
}

/// Gives the convex pieces of a floor that no roof covers. Each piece keeps only the roofs that reach
/// it, and is cut by the middle one, so the work is about that of sorting them.
fn subtract(
    floor: [DVec3; 3],
    roofs: &[Roof],
    mut keep: impl FnMut(&[DVec3]) -> Result<(), Error>,
) -> Result<(), Error> {
    let over = |piece: Vec<DVec3>, roofs: &[_]| {
        let near = roofs
            .iter()
            .copied()
            .filter(|it: &&Roof| it.covers_any(&piece));
        (near.collect::<Vec<_>>(), piece)
    };
    let mut pending = vec![over(floor.to_vec(), &roofs.iter().collect::<Vec<_>>())];
    while let Some((mut roofs, mut piece)) = pending.pop() {
        if roofs.is_empty() {
            keep(&piece)?;
            continue;
        }
        let roof = roofs.remove(roofs.len() / 2);
        for face in 0..5 {
            pending.extend(
                roof.part(face, &piece, -1.0)
                    .map(|outside| over(outside, &roofs)),
            );
            piece = roof.part(face, &piece, 1.0).unwrap_or_default();
        }
    }
    Ok(())
}
