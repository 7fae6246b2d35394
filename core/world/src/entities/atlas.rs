//! Cuts a level into cells, and holds them in memory.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::task::Poll;

use sinew_acoustics::{Lining, Occluder};
use sinew_math::{DVec3, Vec3};
use sinew_nav::{BakeSettings, NavMesh, Soup};
use sinew_physics::{BodyDef, ColliderDef, Jobs, Material, TriangleMesh};

use super::{Cell, Error};
use crate::streaming::{CellFault, CellKey, CellSource, Window};

/// The most cells that the bounds of one piece of scenery cover.
pub const MAX_CELLS: usize = 1 << 16;

/// Triangles that never move, with what they are made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenery {
    /// The triangles.
    pub soup: Soup,
    /// What they can be made of: to touch, and to sound.
    pub surfaces: Vec<(Material, sinew_acoustics::Material)>,
    /// Each triangle's index into those. Where there is none, it is the first, or else the default.
    pub by_triangle: Vec<u16>,
}

sinew_state::setters!(Scenery {
    with_surfaces => surfaces: Vec<(Material, sinew_acoustics::Material)>,
    with_by_triangle => by_triangle: Vec<u16>,
});

impl From<Soup> for Scenery {
    fn from(soup: Soup) -> Self {
        Self {
            soup,
            surfaces: Vec::new(),
            by_triangle: Vec::new(),
        }
    }
}

/// The triangles of one cell, from its corner.
#[derive(Default)]
struct Piece {
    vertices: Vec<Vec3>,
    indices: BTreeMap<[u32; 3], u32>,
    triangles: Vec<[u32; 3]>,
    surfaces: Vec<u16>,
}

impl Piece {
    fn add(&mut self, outline: &[DVec3], origin: DVec3, surface: u16) {
        let corners: Vec<u32> = outline
            .iter()
            .map(|&corner| self.index((corner - origin).as_vec3() + 0.0))
            .collect();
        for pair in corners.get(1..).unwrap_or_default().windows(2) {
            let [a, b, c] = [corners[0], pair[0], pair[1]].map(|it| self.vertices[it as usize]);
            if (b - a).cross(c - a) != Vec3::ZERO {
                self.triangles.push([corners[0], pair[0], pair[1]]);
                self.surfaces.push(surface);
            }
        }
    }

    /// Triangles share their corners, so that bodies slide over their edges.
    fn index(&mut self, vertex: Vec3) -> u32 {
        *self
            .indices
            .entry(vertex.to_array().map(f32::to_bits))
            .or_insert_with(|| {
                self.vertices.push(vertex);
                self.vertices.len() as u32 - 1
            })
    }
}

/// The part of a convex outline on one side of a plane across an axis.
fn clip(outline: &[DVec3], axis: usize, at: f64, side: f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(|it| (it[axis] - at) * side);
        kept.extend((before >= 0.0).then_some(from));
        if before * after < 0.0 {
            // From the same end whichever way the edge runs, so that both of its triangles get one point.
            let [low, high] = if from[axis] < to[axis] {
                [from, to]
            } else {
                [to, from]
            };
            let mut crossing = low + (high - low) * ((at - low[axis]) / (high[axis] - low[axis]));
            crossing[axis] = at;
            kept.push(crossing);
        }
    }
    kept
}

/// A level in cells, all in memory: a [`CellSource`] that answers at once. Clones share the cells.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    window: Window,
    cells: Arc<BTreeMap<CellKey, Cell>>,
}

impl Atlas {
    /// One with no cells yet.
    pub fn new(window: Window) -> Self {
        Self {
            window,
            cells: Arc::default(),
        }
    }

    /// Its window.
    pub const fn window(&self) -> Window {
        self.window
    }

    /// Every cell, by key.
    pub fn cells(&self) -> impl Iterator<Item = (CellKey, &Cell)> {
        self.cells.iter().map(|(&key, cell)| (key, cell))
    }

    /// A cell to change, such as to give it baked probes. It is made if there is none.
    pub fn cell_mut(&mut self, key: CellKey) -> &mut Cell {
        Arc::make_mut(&mut self.cells).entry(key).or_default()
    }

    /// Cuts scenery along the cells' borders, and gives each cell its piece as collision and as an occluder.
    ///
    /// # Errors
    ///
    /// If it covers too many cells, or a part refuses its triangles or its materials.
    pub fn add_scenery(&mut self, scenery: &Scenery, jobs: &dyn Jobs) -> Result<(), Error> {
        let (mut touch, mut sound): (Vec<_>, Vec<_>) = scenery.surfaces.iter().copied().unzip();
        if touch.is_empty() {
            touch.push(Material::default());
            sound.push(sinew_acoustics::Material::GENERIC);
        }
        let mut made = Vec::new();
        for (key, piece) in self
            .cut(scenery)?
            .into_iter()
            .filter(|it| !it.1.triangles.is_empty())
        {
            let origin = self.window.corner(key).with_y(scenery.soup.origin().y);
            let mesh = TriangleMesh::new(DVec3::ZERO, &piece.vertices, &piece.triangles, jobs);
            let mesh = mesh
                .and_then(|it| it.with_materials(&piece.surfaces))
                .map_err(sinew_physics::Error::from)?;
            let walls = sinew_acoustics::Mesh::from_tree(
                mesh.tree().clone(),
                Lining::new(sound.clone(), piece.surfaces),
            )?;
            made.push((
                key,
                origin,
                ColliderDef::new(mesh)
                    .with_material(touch[0])
                    .with_triangle_materials(touch.clone()),
                walls,
            ));
        }
        for (key, origin, collider, walls) in made {
            let cell = self.cell_mut(key);
            let body = cell
                .collision
                .get_or_insert_with(|| BodyDef::fixed().with_position(origin));
            body.colliders
                .push(collider.with_offset(body.pose.inverse_mul(&sinew_math::Pose::at(origin))));
            cell.occluders
                .push(Occluder::mesh(walls).with_position(origin));
        }
        Ok(())
    }

    fn cut(
        &self,
        Scenery {
            soup,
            surfaces,
            by_triangle,
        }: &Scenery,
    ) -> Result<BTreeMap<CellKey, Piece>, Error> {
        let (window, size) = (self.window, self.window.cell_size());
        let span = |corners: &mut dyn Iterator<Item = DVec3>| {
            let keys = corners.map(|corner| window.cell_at(corner));
            keys.fold([i32::MAX, i32::MAX, i32::MIN, i32::MIN], |it, key| {
                [
                    it[0].min(key.x),
                    it[1].min(key.z),
                    it[2].max(key.x),
                    it[3].max(key.z),
                ]
            })
        };
        let corner = |index: u32| soup.origin() + soup.vertices()[index as usize].as_dvec3();
        let [west, north, east, south] =
            span(&mut soup.triangles().as_flattened().iter().map(|&it| corner(it)));
        let count = (u64::from(east.abs_diff(west)) + 1)
            .saturating_mul(u64::from(south.abs_diff(north)) + 1);
        if !soup.triangles().is_empty() && count > MAX_CELLS as u64 {
            return Err(Error::over("cells under a piece of scenery", MAX_CELLS));
        }
        let mut pieces = BTreeMap::<_, Piece>::new();
        for (index, triangle) in soup.triangles().iter().enumerate() {
            let (corners, surface) = (
                triangle.map(corner),
                by_triangle
                    .get(index)
                    .copied()
                    .filter(|&it| usize::from(it) < surfaces.len()),
            );
            let [west, north, east, south] = span(&mut corners.into_iter());
            for key in (west..=east).flat_map(|x| (north..=south).map(move |z| CellKey::new(x, z)))
            {
                let low = window.corner(key);
                let sides = [
                    (0, low.x, 1.0),
                    (0, low.x + size, -1.0),
                    (2, low.z, 1.0),
                    (2, low.z + size, -1.0),
                ];
                let outline = sides
                    .into_iter()
                    .fold(corners.to_vec(), |it, (axis, at, side)| {
                        clip(&it, axis, at, side)
                    });
                pieces.entry(key).or_default().add(
                    &outline,
                    low.with_y(soup.origin().y),
                    surface.unwrap_or(0),
                );
            }
        }
        Ok(pieces)
    }

    /// Bakes a navmesh, gives each tile to the cell that its middle is in, and gives the whole. Every bake
    /// for one atlas needs the same size of tile, and no tile of another.
    ///
    /// # Errors
    ///
    /// If the bake fails.
    pub fn add_navmesh(
        &mut self,
        soup: &Soup,
        settings: BakeSettings,
        jobs: &dyn Jobs,
    ) -> Result<NavMesh, Error> {
        let mesh = NavMesh::bake(soup, settings, jobs)?;
        let size = f64::from(settings.cell_size) * f64::from(settings.tile_cells);
        for tile in mesh.tiles() {
            let middle = (DVec3::new(tile.key().x.into(), 0.0, tile.key().z.into()) + 0.5) * size;
            self.cell_mut(self.window.cell_at(middle))
                .tiles
                .push(tile.clone());
        }
        Ok(mesh)
    }
}

impl CellSource<Cell> for Atlas {
    fn poll(&mut self, key: CellKey) -> Poll<Result<Cell, CellFault>> {
        Poll::Ready(self.cells.get(&key).cloned().ok_or(CellFault::Missing))
    }
}
