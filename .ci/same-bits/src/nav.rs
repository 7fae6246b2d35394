//! Searches grids, bakes a level, and walks a crowd and a follower over it.

use sinew_jobs::Jobs;
use sinew_math::{Pose, Random, Rotation, Vec3};
use sinew_nav::{
    AgentDef, Areas, BakeSettings, Baker, Cell, Crowd, Curve, CurveKind, Error, FlowField,
    Follower, FollowerSettings, Grid, GridRequest, GridSearch, Link, MeshSearch, NavMesh,
    Neighbors, Request, Soup, Volume, clip_under_overhangs,
};
use sinew_state::StateHasher;

/// Far out, so that rounding has its chance.
const ORIGIN: [f64; 3] = [70_000.0, -20.0, -3000.0];

pub fn hash(jobs: &dyn Jobs) -> Result<u64, Error> {
    let (mut hasher, mut random) = (StateHasher::new(), Random::new(5));
    grids(&mut hasher, &mut random)?;
    let mesh = bake(&mut hasher, &mut random, jobs)?;
    let areas = Areas::ALL.with_cost(1, 2.5)?;
    let (mut search, mut crowd, mut points) = (MeshSearch::new(), Crowd::default(), Vec::new());
    let start = mesh.nearest(ORIGIN, 20.0, &areas)?;
    for kind in [Request::corridor, Request::shortest].repeat(20) {
        let from = search.random_place(&mesh, start, 25.0, &areas, &mut random)?;
        let to = mesh.nearest(
            start.position() + random.in_cube(14.0).as_dvec3(),
            40.0,
            &areas,
        )?;
        search.find(&mesh, &kind(from, to).with_areas(areas).with_partial(true))?;
        search.route().drape(&mesh, 0.05, &mut points)?;
        let hit = mesh.cast_ray(from, to.position(), &areas)?;
        hasher.write_serialized(&(&points, search.route().polygons(), hit.place, hit.wall));
        let id = crowd.add(
            &mesh,
            &AgentDef::default().with_areas(areas),
            from.position(),
        )?;
        crowd.set_goal(id, to.position())?;
    }
    let settings = FollowerSettings::default()
        .with_turn_rate(Some(2.0))
        .with_loops(true);
    let rail = Curve::closed(
        CurveKind::CatmullRom,
        crowd.agents().map(|it| it.1.position()),
    )?;
    let (mut follower, mut pose) = (
        Follower::new(rail, settings.with_speed(9.0))?,
        Pose::IDENTITY,
    );
    for step in 0..240 {
        crowd.step(&mesh, 1.0 / 30.0)?;
        follower.advance(1.0 / 30.0, &mut pose)?;
        hasher.write_serialized(&(crowd.hash(), follower.hash(), pose));
        if step % 80 == 0 {
            crowd = Crowd::load(&crowd.save()?)?;
        }
    }
    Ok(hasher.finish())
}

fn grids(hasher: &mut StateHasher, random: &mut Random) -> Result<(), Error> {
    let (mut search, mut field) = (GridSearch::new(), FlowField::new());
    for (most, neighbors) in [
        (1.0, Neighbors::Eight),
        (1.0, Neighbors::Four),
        (0.3, Neighbors::Eight),
    ] {
        let cost = |_| {
            if random.below(5) == 0 {
                Grid::WALL
            } else {
                random.range(1.0, most)
            }
        };
        let grid = Grid::from_fn(48, 40, cost)?;
        for _ in 0..20 {
            let [from, to] =
                [(); 2].map(|()| Cell::from([48, 40].map(|it| random.below(it).cast_signed())));
            search.find(
                &grid,
                &GridRequest::new(from, to)
                    .with_neighbors(neighbors)
                    .with_partial(true),
            )?;
            field.fill(&grid, &[to], neighbors)?;
            hasher.write_serialized(&(
                search.path(),
                search.cost(),
                field.next(from),
                grid.line_cost(from, to),
            ));
        }
        hasher.write(grid.hash());
    }
    Ok(())
}

/// Slabs at all angles over a floor, with an obstacle and some links.
fn bake(hasher: &mut StateHasher, random: &mut Random, jobs: &dyn Jobs) -> Result<NavMesh, Error> {
    let square =
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    let mut vertices = square.map(|it| it * 18.0).to_vec();
    for _ in 0..25 {
        let (turn, size) = (
            Rotation::from_scaled_axis(random.in_cube(0.6)),
            random.range(0.5, 3.0),
        );
        let middle = random.in_cube(16.0).with_y(random.range(0.0, 2.5));
        vertices.extend(square.map(|it| middle + turn * it * size));
    }
    let triangles = (0..26)
        .flat_map(|it| [[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| 4 * it + corner)));
    let areas: Vec<u8> = (0..52).map(|it| it / 2 % 2).collect();
    let soup = Soup::at(ORIGIN, vertices, triangles)?.with_areas(areas)?;
    hasher.write_serialized(&clip_under_overhangs(&soup, 2.0)?.soup.vertices());

    let (mut baker, mut mesh) = (
        Baker::new(BakeSettings::default().with_tile_cells(48))?,
        NavMesh::new(),
    );
    baker.add_soup(&soup)?;
    baker.add_volume(Volume::cuboid(
        Pose::new(ORIGIN, random.rotation()),
        [2.0, 0.5, 1.0],
    ))?;
    baker.update(&mut mesh, usize::MAX, jobs)?;
    for _ in 0..6 {
        let [from, to] =
            [(); 2].map(|()| soup.origin() + random.in_cube(15.0).with_y(1.0).as_dvec3());
        mesh.add_link(&Link::new(from, to).with_reach(3.0))?;
    }
    let file = mesh.save()?;
    hasher.write_bytes(&file);
    NavMesh::load(&file)
}
