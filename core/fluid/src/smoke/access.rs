//! Reads and writes the fields and the velocity between steps.

use sinew_math::{DVec3, Pose, Vec3};

use super::layout::Layout;
use super::obstacles::place;
use super::pressure::HIGHEST_SPEED;
use super::step::Scratch;
use super::{FieldId, Smoke};
use crate::error::{check_pose, check_position, check_sizes};
use crate::shape::{Placed, interpolate};
use crate::{Axis, Error, MAX_VALUE, Shape};

/// A field's cells, or the faces across one axis, as they lie in memory.
#[derive(Clone, Copy)]
pub struct FieldView<'a> {
    layout: Layout,
    extent: [usize; 3],
    array: &'a [f32],
}

impl<'a> FieldView<'a> {
    /// How many values there are along each axis. There is one more face than there are cells.
    pub fn size(&self) -> [usize; 3] {
        self.extent
    }

    /// How far apart in [`values`](Self::values) neighbours along each axis are. The first is 1.
    pub fn strides(&self) -> [usize; 3] {
        self.layout.strides()
    }

    /// All the values from the first on, for an upload that takes strides. What is between the rows means nothing.
    pub fn values(&self) -> &'a [f32] {
        &self.array[self.layout.index([0; 3])..]
    }

    /// The rows along X, with Y changing faster than Z.
    pub fn rows(&self) -> impl Iterator<Item = &'a [f32]> + use<'a> {
        self.layout.rows(self.array, self.extent)
    }

    /// One value, if it is in the grid.
    pub fn get(&self, index: [usize; 3]) -> Option<f32> {
        let is_inside = (0..3).all(|axis| index[axis] < self.extent[axis]);
        is_inside.then(|| self.array[self.layout.index(index)])
    }

    /// The value at a place between indices. Beyond the grid, the nearest counts.
    #[inline]
    pub fn interpolate(&self, place: impl Into<Vec3>) -> f32 {
        interpolate(place.into(), self.extent, |it| {
            self.array[self.layout.index(it)]
        })
    }
}

impl core::fmt::Debug for FieldView<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        (out.debug_struct("FieldView").field("size", &self.extent)).finish_non_exhaustive()
    }
}

impl Smoke {
    fn view<'a>(&self, array: &'a [f32], across: Option<usize>) -> FieldView<'a> {
        let layout = self.state.layout;
        FieldView {
            layout,
            extent: layout.extent(across),
            array,
        }
    }

    /// A field's value at the centre of each cell.
    ///
    /// # Errors
    ///
    /// If the field is unknown.
    pub fn cells(&self, field: FieldId) -> Result<FieldView<'_>, Error> {
        Ok(self.view(&self.state.scalar(field)?.values, None))
    }

    /// The velocity along an axis, at the centre of each face across it. A cell's lower face has its index.
    pub fn faces(&self, axis: Axis) -> FieldView<'_> {
        self.view(&self.state.velocity[axis as usize], Some(axis as usize))
    }

    /// A position in cells from the origin, if it is in the grid.
    fn locate(&self, position: impl Into<DVec3>) -> Result<Option<Vec3>, Error> {
        let settings = &self.state.settings;
        let local = (check_position(position)? - settings.origin).as_vec3();
        let is_inside = local.cmpge(Vec3::ZERO).all() && local.cmple(settings.size()).all();
        Ok(is_inside.then(|| local / settings.cell_size))
    }

    pub(super) fn velocity_among_cells(&self, at: Vec3) -> Vec3 {
        let along =
            |axis: Axis| (self.faces(axis)).interpolate(at - place([0; 3], Some(axis as usize)));
        Axis::ALL.map(along).into()
    }

    /// The air's velocity anywhere in the world. Outside the grid, it is the wind.
    ///
    /// # Errors
    ///
    /// If the position is NaN or too far out.
    pub fn velocity_at(&self, position: impl Into<DVec3>) -> Result<Vec3, Error> {
        let at = self.locate(position)?;
        Ok(at.map_or(self.state.settings.wind, |at| self.velocity_among_cells(at)))
    }

    /// A field's value anywhere in the world. Outside the grid, it is zero.
    ///
    /// # Errors
    ///
    /// If the field is unknown, or the position is NaN or too far out.
    pub fn value_at(&self, field: FieldId, position: impl Into<DVec3>) -> Result<f32, Error> {
        let cells = self.cells(field)?;
        Ok((self.locate(position)?).map_or(0.0, |at| cells.interpolate(at - 0.5)))
    }

    /// Gives each cell in a shape the value that `edit` makes of its position and its value.
    ///
    /// # Errors
    ///
    /// If the field is unknown, or a number is NaN or out of range.
    pub fn edit_field(
        &mut self,
        field: FieldId,
        shape: &Shape,
        pose: Pose,
        mut edit: impl FnMut(DVec3, f32) -> f32,
    ) -> Result<(), Error> {
        self.state.scalar(field)?;
        let region = self.region(shape, pose)?;
        let staged = &mut Scratch::fit(&mut self.scratch, region.layout).staged()[0];
        let values = &mut self.state.scalars[field.0 as usize].values;
        region.each(None, |index, position, _| {
            let value = edit(position, values[index]);
            check_sizes("a field's value", &[value], MAX_VALUE).map(|()| staged[index] = value)
        })?;
        region.each(None, |index, _, _| {
            values[index] = staged[index];
            Ok(())
        })
    }

    /// Gives each face in a shape its part of the velocity that `edit` makes of its position and the
    /// velocity there. The next step takes out any divergence.
    ///
    /// # Errors
    ///
    /// If a number is NaN or out of range.
    pub fn edit_velocity(
        &mut self,
        shape: &Shape,
        pose: Pose,
        mut edit: impl FnMut(DVec3, Vec3) -> Vec3,
    ) -> Result<(), Error> {
        let (region, mut scratch) = (self.region(shape, pose)?, self.scratch.take());
        let staged = Scratch::fit(&mut scratch, region.layout).staged();
        let result = (0..3).try_for_each(|axis| {
            region.each(Some(axis), |index, position, at| {
                let value = edit(position, self.velocity_among_cells(at))[axis];
                check_sizes("a velocity", &[value], HIGHEST_SPEED)
                    .map(|()| staged[axis][index] = value)
            })
        });
        let result = result.and_then(|()| {
            (0..3).try_for_each(|axis| {
                region.each(Some(axis), |index, _, _| {
                    self.state.velocity[axis][index] = staged[axis][index];
                    Ok(())
                })
            })
        });
        self.scratch = scratch;
        result
    }

    fn region(&self, shape: &Shape, pose: Pose) -> Result<Region, Error> {
        shape.validate()?;
        check_pose(&pose)?;
        let settings = &self.state.settings;
        Ok(Region {
            placed: Placed::new(shape, &pose, settings.origin),
            layout: self.state.layout,
            origin: settings.origin,
            cell: settings.cell_size,
        })
    }
}

/// The part of a grid that is in a shape.
struct Region {
    placed: Placed,
    layout: Layout,
    origin: DVec3,
    cell: f32,
}

impl Region {
    /// Calls `visit` with the index of each face or cell, its position, and that in cells from the origin.
    fn each(
        &self,
        across: Option<usize>,
        mut visit: impl FnMut(usize, DVec3, Vec3) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let [xs, ys, zs] = self.placed.span(self.cell, self.layout.extent(across));
        for (y, z) in zs.flat_map(|z| ys.clone().map(move |y| (y, z))) {
            for x in xs.clone() {
                let at = place([x, y, z], across);
                if self.placed.distance(at * self.cell) <= 0.0 {
                    let position = self.origin + (at * self.cell).as_dvec3();
                    visit(self.layout.index([x, y, z]), position, at)?;
                }
            }
        }
        Ok(())
    }
}
