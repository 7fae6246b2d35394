//! The shortest way to part two cores that overlap: the expanding polytope (van den Bergen, 2001).

use sinew_math::{DVec3, sqrt_f64};

use super::Convex;
use super::gjk::{Proximity, Widest};
use super::simplex::{Corner, Simplex, blend, on_triangle};

/// When these run out, the best direction so far is the answer. It still parts the shapes.
const MAX_CORNERS: usize = 64;
const MAX_FACETS: usize = 2 * MAX_CORNERS;
/// Metres to which the depth of round shapes is refined.
const TOLERANCE: f64 = 2e-6;

#[derive(Clone, Copy, Debug)]
struct Facet {
    /// Into the polytope, which is from the first shape toward the second.
    normal: DVec3,
    /// Of zero, outside the facet. It is minus the depth along the normal, or more.
    height: f64,
    corners: [u8; 3],
}

#[derive(Default)]
struct Polytope {
    corners: heapless::Vec<Corner, MAX_CORNERS>,
    facets: heapless::Vec<Facet, MAX_FACETS>,
}

/// `simplex` holds zero, or nearly does.
pub(super) fn expand(
    a: &Convex<'_>,
    b: &Convex<'_>,
    simplex: &Simplex,
    mut widest: Widest,
) -> Proximity {
    let mut polytope = Polytope::default();
    polytope
        .corners
        .extend(simplex.corners.into_iter().take(simplex.count));
    if polytope.start(a, b, &mut widest).is_none() {
        return widest.at(simplex.on_first());
    }
    let mut on_first = None;
    while let Some(facet) = polytope.nearest() {
        let (corner, gap) = widest.probe(a, b, facet.normal);
        let ends = facet.height - gap <= TOLERANCE + corner.rounding();
        if ends || polytope.corners.is_full() {
            if ends {
                widest.normal = facet.normal;
            }
            on_first = Some(polytope.on_first(widest.normal * facet.height, facet.height));
            break;
        }
        if polytope.add(corner).is_none() {
            break;
        }
    }
    widest.at(on_first.unwrap_or_else(|| a.support(widest.normal.as_vec3())))
}

impl Polytope {
    fn point(&self, index: u8) -> DVec3 {
        self.corners[usize::from(index)].between
    }

    /// Grows a tetrahedron. `None` if the cores' difference has no thickness at zero; `widest` is
    /// then the direction in which it has none.
    fn start(&mut self, a: &Convex<'_>, b: &Convex<'_>, widest: &mut Widest) -> Option<()> {
        while self.corners.len() < 4 {
            let first = self.corners.first()?.between;
            let across = match self.corners.len() {
                1 => widest.normal,
                2 => {
                    let along = (self.point(1) - first).try_normalize()?;
                    let aside = (widest.normal - along * widest.normal.dot(along)) * 1e3;
                    if aside.length_squared() > 1.0 {
                        aside
                    } else {
                        along.any_orthogonal_vector()
                    }
                }
                _ => (self.point(1) - first).cross(self.point(2) - first),
            };
            let across = across.try_normalize()?;
            let outward = if across.dot(widest.normal) < 0.0 {
                -across
            } else {
                across
            };
            let (corner, gap) = widest.probe(a, b, outward);
            if first.dot(outward) - gap <= corner.rounding() {
                return None;
            }
            self.corners.push(corner).ok()?;
        }
        let [p, q, r, s] = [0, 1, 2, 3].map(|index| self.point(index));
        if (q - p).cross(r - p).dot(s - p) < 0.0 {
            self.corners.swap(0, 1);
        }
        [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]]
            .into_iter()
            .try_for_each(|corners| self.add_facet(corners))
    }

    #[inline]
    fn add_facet(&mut self, corners: [u8; 3]) -> Option<()> {
        let [p, q, r] = corners.map(|index| self.point(index));
        let across = (q - p).cross(r - p);
        let square = across.length_squared();
        let normal = (square > 1e-60).then(|| across * (1.0 / sqrt_f64(square)))?;
        let height = normal.dot(p);
        self.facets
            .push(Facet {
                normal,
                height,
                corners,
            })
            .ok()
    }

    #[inline]
    fn nearest(&self) -> Option<Facet> {
        let facets = self.facets.iter();
        facets
            .reduce(|best, facet| {
                if facet.height > best.height {
                    facet
                } else {
                    best
                }
            })
            .copied()
    }

    /// Replaces the facets that a corner is outside by a fan from it.
    fn add(&mut self, corner: Corner) -> Option<()> {
        let mut horizon = heapless::Vec::<[u8; 2], { 3 * MAX_FACETS }>::new();
        let mut index = 0;
        while let Some(facet) = self.facets.get(index) {
            // Facets in the corner's own plane go too, or one in line with an edge would be flat.
            if facet.normal.dot(corner.between) >= facet.height + 1e-11 {
                index += 1;
                continue;
            }
            let [p, q, r] = self.facets.swap_remove(index).corners;
            for [from, to] in [[p, q], [q, r], [r, p]] {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(shared) => _ = horizon.swap_remove(shared),
                    None => horizon.push([from, to]).ok()?,
                }
            }
        }
        let new = self.corners.len() as u8;
        self.corners.push(corner).ok()?;
        horizon
            .iter()
            .try_for_each(|&[from, to]| self.add_facet([from, to, new]))
    }

    /// The first core's part of the point `exit`. Any of several facets in one plane may hold it.
    fn on_first(&self, exit: DVec3, height: f64) -> sinew_math::Vec3 {
        let (mut on_first, mut least) = (self.corners[0].on_first, f64::INFINITY);
        for facet in self
            .facets
            .iter()
            .filter(|facet| facet.height > height - 1e-4)
        {
            let corners = facet.corners.map(|index| self.corners[usize::from(index)]);
            let [p, q, r] = corners.map(|corner| corner.between - exit);
            let (miss, weights) = on_triangle(p, q, r);
            if miss.length_squared() < least {
                (on_first, least) = (blend(&corners, weights), miss.length_squared());
            }
        }
        on_first
    }
}
