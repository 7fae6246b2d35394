//! Grids, their paths and their flow fields.

use sinew_nav::{
    Cell, FlowField, Footprint, Grid, GridRequest, GridSearch, Neighbors, Obstacle, ObstacleId,
};

use super::search::SinewSearchStatus;
use crate::boundary::objects::copy;
use crate::boundary::results::with_scratch;
use crate::prelude::*;

/// A rectangle of cells with costs, of which `INFINITY` is a wall, and the obstacles on them.
pub struct SinewGrid(Grid);

/// Finds cheapest paths, and holds the last. Keep one for each thread.
pub struct SinewGridSearch(GridSearch);

/// The cheapest way from every cell to the nearest of some goals.
pub struct SinewFlowField(FlowField);
objects!(SinewGrid: Grid, SinewGridSearch: GridSearch, SinewFlowField: FlowField);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewObstacleId {
    pub bits: u64,
}
ids!(SinewObstacleId: ObstacleId);

/// A column and a row.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewCell {
    pub x: i32,
    pub y: i32,
}

impl From<SinewCell> for Cell {
    fn from(cell: SinewCell) -> Self {
        Self::new(cell.x, cell.y)
    }
}

impl ToC<SinewCell> for Cell {
    fn to_c(&self) -> SinewCell {
        SinewCell {
            x: self.x,
            y: self.y,
        }
    }
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewNeighbors {
    /// A diagonal step needs both cells beside it open.
    Eight,
    Four,
}
choices!(SinewNeighbors: Neighbors { Eight, Four });

#[repr(C)]
pub struct SinewGridRequest {
    pub from: SinewCell,
    pub to: SinewCell,
    pub neighbors: MaybeUninit<SinewNeighbors>,
    /// Whether a goal out of reach gives a path to the nearest cell.
    pub partial: bool,
    pub reserved: [u32; 6],
}

/// One cell of a flow field.
#[repr(C)]
pub struct SinewFlow {
    /// Of reaching the nearest goal, or `INFINITY`.
    pub cost: f64,
    /// The cell to step to. It is the same cell at a goal, and where there is no way.
    pub next: SinewCell,
}

/// `costs` has each row in turn, or is NULL for all 1.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_create(
    width: u32,
    height: u32,
    costs: *const f32,
    grid: *mut *mut SinewGrid,
) -> SinewStatus {
    create(grid, || {
        if costs.is_null() {
            return Ok(Grid::new(width, height)?);
        }
        let costs = slice(costs, (width as usize).saturating_mul(height as usize))?;
        Ok(Grid::from_costs(width, height, costs)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_destroy(grid: *mut SinewGrid) -> SinewStatus {
    destroy(grid)
}

/// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_copy(
    grid: *const SinewGrid,
    target: *mut *mut SinewGrid,
) -> SinewStatus {
    copy(grid, target)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_hash(grid: *const SinewGrid, hash: *mut u64) -> SinewStatus {
    give(hash, || Ok(read(grid)?.hash()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_save(
    grid: *const SinewGrid,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(grid)?.save()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_load(
    bytes: *const u8,
    size: usize,
    grid: *mut *mut SinewGrid,
) -> SinewStatus {
    create(grid, || Ok(Grid::load(slice(bytes, size)?)?))
}

/// Changes `count` cells at once.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_set_costs(
    grid: *mut SinewGrid,
    cells: *const SinewCell,
    costs: *const f32,
    count: usize,
) -> SinewStatus {
    thread_local!(static CHANGES: std::cell::Cell<Vec<(Cell, f32)>> = const { std::cell::Cell::new(Vec::new()) });
    run(|| {
        let given = slice(cells, count)?.iter().zip(slice(costs, count)?);
        with_scratch(&CHANGES, |changes| {
            changes.extend(given.map(|(cell, cost)| (Cell::from(*cell), *cost)));
            Ok(write(grid)?.set_costs(changes)?)
        })
    })
}

/// What a cell costs now: `INFINITY` for a wall, under an obstacle, and off the grid.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_cost(
    grid: *const SinewGrid,
    cell: SinewCell,
    cost: *mut f32,
) -> SinewStatus {
    give(cost, || {
        let grid = read(grid)?;
        Ok(if grid.is_open(cell) {
            grid.cost(cell)
        } else {
            Grid::WALL
        })
    })
}

/// Whether there is a path between two cells. It takes no search.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_are_connected(
    grid: *const SinewGrid,
    a: SinewCell,
    b: SinewCell,
    connected: *mut bool,
) -> SinewStatus {
    give(connected, || Ok(read(grid)?.are_connected(a, b)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_has_line_of_sight(
    grid: *const SinewGrid,
    from: SinewCell,
    to: SinewCell,
    clear: *mut bool,
) -> SinewStatus {
    give(clear, || Ok(read(grid)?.has_line_of_sight(from, to)))
}

/// Closes up to 64 by 64 cells from a corner: those that `covered` says, row by row, or with NULL all.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_add_obstacle(
    grid: *mut SinewGrid,
    corner: SinewCell,
    width: u32,
    height: u32,
    covered: *const bool,
    obstacle: *mut SinewObstacleId,
) -> SinewStatus {
    give_id(obstacle, || {
        let mut footprint = Footprint::filled(width, height)?;
        let count = if covered.is_null() { 0 } else { width * height };
        for (number, flag) in (0..).zip(slice(covered.cast::<u8>(), count as usize)?) {
            footprint.set(footprint.cell(number), *flag != 0)?;
        }
        Ok(write(grid)?
            .add_obstacle(&Obstacle::new(corner, footprint))?
            .to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_move_obstacle(
    grid: *mut SinewGrid,
    obstacle: SinewObstacleId,
    corner: SinewCell,
) -> SinewStatus {
    run(|| Ok(write(grid)?.move_obstacle(obstacle.id(), corner)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_remove_obstacle(
    grid: *mut SinewGrid,
    obstacle: SinewObstacleId,
) -> SinewStatus {
    run(|| Ok(write(grid)?.remove_obstacle(obstacle.id()).map(drop)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_search_create(search: *mut *mut SinewGridSearch) -> SinewStatus {
    create(search, || Ok(GridSearch::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_search_destroy(search: *mut SinewGridSearch) -> SinewStatus {
    destroy(search)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_search_begin(
    search: *mut SinewGridSearch,
    grid: *const SinewGrid,
    request: *const SinewGridRequest,
) -> SinewStatus {
    run(|| {
        let given = get(request)?;
        given.reserved.check::<SinewGridRequest>()?;
        let request = GridRequest::new(given.from, given.to)
            .with_neighbors(given.neighbors.to_rust()?)
            .with_partial(given.partial);
        Ok(write(search)?.begin(&*read(grid)?, &request).map(drop)?)
    })
}

/// Goes on for at most `budget` nodes. `UINT32_MAX` runs it to its end.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_search_run(
    search: *mut SinewGridSearch,
    grid: *const SinewGrid,
    budget: u32,
    status: *mut MaybeUninit<SinewSearchStatus>,
) -> SinewStatus {
    give(status, || {
        Ok(write(search)?.run(&*read(grid)?, budget).to_c())
    })
}

/// The start, each bend and the end. With a grid to `smooth` on, it leaves out what a straight line can skip.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_grid_search_path(
    search: *const SinewGridSearch,
    smooth: *const SinewGrid,
    cells: *mut SinewCell,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    thread_local!(static CELLS: std::cell::Cell<Vec<Cell>> = const { std::cell::Cell::new(Vec::new()) });
    list((cells, capacity, count), |list| {
        with_scratch(&CELLS, |smoothed| {
            let search = read(search)?;
            let mut path = search.path();
            if !smooth.is_null() {
                read(smooth)?.smooth(path, smoothed);
                path = smoothed;
            }
            list.extend(path.iter().map(ToC::to_c));
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_flow_field_create(field: *mut *mut SinewFlowField) -> SinewStatus {
    create(field, || Ok(FlowField::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_flow_field_destroy(field: *mut SinewFlowField) -> SinewStatus {
    destroy(field)
}

/// Fill it again when the grid changes.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_flow_field_fill(
    field: *mut SinewFlowField,
    grid: *const SinewGrid,
    goals: *const SinewCell,
    count: usize,
    neighbors: MaybeUninit<SinewNeighbors>,
) -> SinewStatus {
    run(|| {
        let goals: Vec<_> = slice(goals, count)?
            .iter()
            .map(|it| Cell::from(*it))
            .collect();
        Ok(write(field)?
            .fill(&*read(grid)?, &goals, neighbors.to_rust()?)
            .map(drop)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_flow_field_at(
    field: *const SinewFlowField,
    cell: SinewCell,
    flow: *mut SinewFlow,
) -> SinewStatus {
    give(flow, || {
        let field = read(field)?;
        Ok(SinewFlow {
            cost: field.cost(cell).unwrap_or(f64::INFINITY),
            next: field.next(cell).map_or(cell, |next| next.to_c()),
        })
    })
}
