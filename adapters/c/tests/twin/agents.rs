//! The twins of `behavior.c` and `navigation.c`.

use sinew_behavior::{Agents, Definition, Host, Registry, Status, Tree};
use sinew_nav::{
    AgentDef, Areas, BakeSettings, Baker, Crowd, CrowdSettings, Footprint, Grid, Link, MeshSearch,
    NavMesh, Obstacle, Pose, Request, Serial, Soup, Volume,
};

use crate::{GROUND, Result, fold};

struct Game;

impl Host for Game {
    type Context<'a> = ();
}

pub fn behavior() -> Result<u64> {
    let mut registry = Registry::<Game>::new();
    registry.constant("STRIDE", 2);
    registry.stateful("walk", |ticks: &mut u64, (), call| {
        *ticks += 1;
        if Some(*ticks) < call.param("ticks") {
            return Status::Running;
        }
        let number = call.random().unit();
        call.output("into", number).into()
    });
    let patrol: Definition = serde_json::from_str(
        r#"{"root": {"type": "sequence", "children": [
            {"call": "walk", "ticks": 3, "into": {"key": "luck"}},
            {"type": "script", "code": "laps += STRIDE"},
            {"type": "wait_for_event", "event": "bell"}]}}"#,
    )?;
    let mut agents = Agents::new();
    let agent = agents.add(&Tree::new(patrol, &registry)?, 7)?;
    agents.set_seed(agent, 99)?;
    agents.board_mut(agent)?.set("laps", 1)?;
    for tick in 0..7 {
        if tick == 4 {
            agents.send(7, "bell");
        }
        agents.tick_all(&mut (), 0.25)?;
    }
    Ok(agents.hash())
}

pub fn navmesh() -> Result<u64> {
    let settings = BakeSettings::default()
        .with_radius(0.5)
        .with_cell_size(0.5)
        .with_tile_cells(32);
    let (mut baker, mut mesh) = (Baker::new(settings)?, NavMesh::new());
    baker.add_soup(&Soup::at([0.0, 1.0, 0.0], GROUND.0, GROUND.1)?.with_areas([0, 1])?)?;
    baker.add_volume(Volume::cuboid(Pose::IDENTITY, [1.0, 3.0, 2.0]))?;
    baker.update(&mut mesh, usize::MAX, &Serial)?;

    let from = mesh.nearest([-6.0, 1.0, 0.0], 1.0, &Areas::ALL)?;
    let to = mesh.nearest([6.0, 1.0, 0.5], 1.0, &Areas::ALL)?;
    let mut search = MeshSearch::new();
    search.find(&mesh, &Request::shortest(from, to))?;
    Ok(fold(
        mesh.hash(),
        &search.route().points().collect::<Vec<_>>(),
    ))
}

pub fn crowd() -> Result<u64> {
    let corners = [[0, 0], [0, 4], [4, 4], [4, 0], [6, 0], [6, 4], [12, 2]];
    let corners = corners.map(|[x, z]| [x, 0, z].map(f64::from));
    let mut mesh = NavMesh::from_polygons(&corners, &[&[0, 1, 2, 3][..], &[4, 5, 6]], &[])?;
    mesh.add_link(&Link::new([3.5, 0.0, 2.0], [6.5, 0.0, 2.0]).with_user_data(4))?;

    let mut crowd = Crowd::new(CrowdSettings::default().with_arrival(0.25))?;
    let def = AgentDef::default()
        .with_radius(0.25)
        .with_max_speed(4.0)
        .with_user_data(3);
    let runner = crowd.add(&mesh, &def, [1.0, 0.0, 1.0])?;
    crowd.add(&mesh, &def, [2.0, 0.0, 1.5])?;
    crowd.set_goal(runner, [8.0, 0.0, 2.0])?;
    for _ in 0..40 {
        crowd.step(&mesh, 0.125)?;
    }
    Ok(crowd.hash())
}

pub fn grid() -> Result<u64> {
    let mut grid = Grid::new(5, 3)?;
    for (y, cost) in (0..).zip([Grid::WALL, Grid::WALL, 3.0]) {
        grid.set_cost([2, y], cost)?;
    }
    grid.add_obstacle(&Obstacle::new([1, 2], Footprint::from_rows(&[".#"])?))?;
    Ok(grid.hash())
}
