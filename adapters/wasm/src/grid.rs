//! Paths on a grid.

use sinew_nav::{Cell, Grid, GridRequest, GridSearch, Neighbors};
use sinew_wasm_physics::{Numbers, Result, reply, whole};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::navigation::status_code;

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawGrid(Grid, GridSearch);

fn cell(numbers: &mut Numbers<'_>) -> Result<Cell> {
    Ok(Cell::new(whole(numbers.wide())?, whole(numbers.wide())?))
}

#[wasm_bindgen]
impl RawGrid {
    pub fn create(width: f64, height: f64, costs: Option<Vec<f32>>) -> Result<Self> {
        let (width, height) = (whole(width)?, whole(height)?);
        let grid = match costs {
            Some(costs) => Grid::from_costs(width, height, &costs),
            None => Grid::new(width, height),
        };
        Ok(Self(grid?, GridSearch::new()))
    }

    pub fn cost(&self, numbers: &[f64]) -> Result<f32> {
        Ok(self.0.cost(cell(&mut Numbers(numbers))?))
    }

    pub fn set_cost(&mut self, numbers: &[f64]) -> Result {
        let mut it = Numbers(numbers);
        Ok(self.0.set_cost(cell(&mut it)?, it.scalar())?)
    }

    pub fn find_path(&mut self, numbers: &[f64], is_diagonal: bool) -> Result<usize> {
        let mut it = Numbers(numbers);
        let request =
            GridRequest::new(cell(&mut it)?, cell(&mut it)?).with_neighbors(if is_diagonal {
                Neighbors::Eight
            } else {
                Neighbors::Four
            });
        let status = self.1.find(&self.0, &request.with_partial(true))?;
        Ok(reply(|out| {
            out.put((status_code(status), self.1.cost()));
            out.each(self.1.cells().map(|it| [it.x, it.y]));
        }))
    }
}
