//! The laws of saved values, and the files that the first version of each format wrote.

use sinew_nav::{
    AgentDef, Areas, Axes, BakeSettings, Crowd, CrowdSettings, Curve, CurveKind, Error, FileError,
    Follower, FollowerSettings, Footprint, Grid, GridFrame, Link, NavMesh, Obstacle, OccupantDef,
    Occupants, Pose, Tile, Vec3, Volume,
};
use sinew_state::laws::{
    Saved, check_hashes, check_kept_text, check_omitted_keys, check_round_trips,
};

use crate::levels::square;

#[track_caller]
fn check<T: Saved + Default + Clone>(value: &T) {
    check_round_trips(&[value.clone(), T::default()]);
    check_omitted_keys(value, &T::default(), &[]);
}

fn swampy() -> Areas {
    let areas = Areas::ALL.with_cost(1, 4.0).unwrap();
    areas.with_cost(3, Areas::CLOSED).unwrap()
}

#[test]
fn every_definition_round_trips_and_an_omitted_key_gets_its_default() {
    let agent = BakeSettings::default()
        .with_radius(0.3)
        .with_height(1.0)
        .with_step(0.2)
        .with_slope(0.5);
    check(
        &agent
            .with_cell_size(0.1)
            .with_tile_cells(32)
            .with_least_area(3.0)
            .with_fills_solids(false)
            .with_two_sided(true),
    );
    check(
        &Link::new([1.0; 3], [2.0; 3])
            .with_reach(2.0)
            .with_two_way(false)
            .with_open(false)
            .with_area(3)
            .with_toll(4.0)
            .with_user_data(5),
    );
    let agent = AgentDef::default()
        .with_radius(1.0)
        .with_height(3.0)
        .with_max_speed(1.0)
        .with_acceleration(2.0);
    check(
        &agent
            .with_areas(swampy())
            .with_moved(false)
            .with_user_data(9),
    );
    check(
        &CrowdSettings::default()
            .with_horizon(2.0)
            .with_sight(5.0)
            .with_arrival(1.0)
            .with_budget(7)
            .with_patience(2.0),
    );
    let follower = FollowerSettings::default()
        .with_speed(2.0)
        .with_turn_rate(Some(1.0))
        .with_largest_step(Some(3.0));
    check(
        &follower
            .with_position_axes(Axes::XZ)
            .with_rotation_axes(Axes::Y)
            .with_loops(true),
    );
    check(
        &OccupantDef::default()
            .with_snaps(false)
            .with_offset(Vec3::ONE)
            .with_size([2, 3])
            .with_user_data(4),
    );
    check(&GridFrame::new([1.0; 3], 2.0));
    check(&Volume::cylinder([1.0; 3], 2.0, 3.0).with_area(4));
    let obstacle = Obstacle::new([1, -2], Footprint::from_rows(&["#.", ".#", ".."]).unwrap());
    check(&obstacle);
    check_hashes(&[obstacle, Obstacle::default()]);
    check_kept_text(
        r##"{"corner": [1, -2], "footprint": ["#.", ".#", ".."]}"##,
        &obstacle,
    );
    check_kept_text("[1, 4, 1, null]", &swampy());
    let points = [[0.0; 3], [1.0; 3], [1.0, 2.0, 3.0]];
    let curves = [
        Curve::new(CurveKind::Linear, points),
        Curve::closed(CurveKind::CatmullRom, points),
    ]
    .map(Result::unwrap);
    check_round_trips(&curves);
    check_kept_text(
        r#"{"points": [[0, 0, 0], [1, 1, 1], [1, 2, 3]]}"#,
        &curves[0],
    );
}

fn grid() -> Grid {
    let mut grid = Grid::from_costs(3, 2, &[1.0, Grid::WALL, 0.5, 1.0, 1.0, 2.0]).unwrap();
    let [first, _] = [[0, 0], [2, 0]].map(|it| {
        grid.add_obstacle(&Obstacle::new(it, Footprint::ONE))
            .unwrap()
    });
    grid.remove_obstacle(first).unwrap();
    grid
}

fn mesh() -> NavMesh {
    let mut mesh = square(3.0).bake(BakeSettings::default());
    mesh.add_link(&Link::new([-1.0, 0.0, 1.0], [1.0, 0.0, 1.0]).with_user_data(7))
        .unwrap();
    mesh
}

fn crowd() -> Crowd {
    let (mesh, mut crowd) = (mesh(), Crowd::default());
    let id = crowd
        .add(
            &mesh,
            &AgentDef::default().with_areas(swampy()),
            [-1.5, 0.0, -1.0],
        )
        .unwrap();
    crowd.set_goal(id, [1.5, 0.0, -1.0]).unwrap();
    crowd.step(&mesh, 0.125).unwrap();
    crowd
}

fn follower() -> Follower {
    let curve = Curve::new(CurveKind::Linear, [[0.0; 3], [0.0, 0.0, 4.0]]).unwrap();
    let mut follower = Follower::new(
        curve,
        FollowerSettings::default().with_position_axes(Axes::XZ),
    )
    .unwrap();
    follower.advance(1.5, &mut Pose::default()).unwrap();
    follower
}

fn occupants() -> Occupants {
    let mut occupants = Occupants::new(GridFrame::new([1.0; 3], 2.0)).unwrap();
    occupants
        .add_on_grid(OccupantDef::default().with_user_data(3), [4.25, 5.5])
        .unwrap();
    occupants
}

const KEPT: [&[u8]; 6] = [
    include_bytes!("version_1/grid.bin"),
    include_bytes!("version_1/navmesh.bin"),
    include_bytes!("version_1/tile.bin"),
    include_bytes!("version_1/crowd.bin"),
    include_bytes!("version_1/follower.bin"),
    include_bytes!("version_1/occupants.bin"),
];

#[test]
fn files_of_version_1_open_whole() {
    let loaded = Grid::load(KEPT[0]).unwrap();
    assert!(
        loaded.hash() == grid().hash()
            && !loaded.is_open([2, 0])
            && loaded.are_connected([0, 0], [2, 1])
    );
    assert_eq!(
        loaded.clone().add_obstacle(&Obstacle::default()),
        grid().add_obstacle(&Obstacle::default())
    );
    let mut mesh = NavMesh::load(KEPT[1]).unwrap();
    assert!(
        mesh.links()
            .all(|(id, it)| it.user_data == 7 && mesh.link_ends(id).unwrap().is_some())
    );
    let (tile, hash) = (Tile::load(KEPT[2]).unwrap(), mesh.hash());
    mesh.remove_tile(tile.key()).unwrap();
    mesh.insert_tile(tile).unwrap();
    assert_eq!((mesh.hash(), mesh.polygon_count()), (hash, 4));
    let mut loaded = Crowd::load(KEPT[3]).unwrap();
    (0..20).for_each(|_| loaded.step(&mesh, 0.125).unwrap());
    let [agent, expected] = [&loaded, &crowd()].map(|it| *it.agents().next().unwrap().1);
    assert!(
        agent.def() == expected.def() && agent.position().distance([1.5, 0.0, -1.0].into()) < 0.4
    );
    assert_eq!(Follower::load(KEPT[4]), Ok(follower()));
    assert_eq!(Occupants::load(KEPT[5]).unwrap().hash(), occupants().hash());
}

#[test]
fn a_file_that_is_cut_changed_or_of_another_kind_is_refused() {
    type Load = fn(&[u8]) -> Option<Error>;
    let loaders: [Load; 6] = [
        |it| Grid::load(it).err(),
        |it| NavMesh::load(it).err(),
        |it| Tile::load(it).err(),
        |it| Crowd::load(it).err(),
        |it| Follower::load(it).err(),
        |it| Occupants::load(it).err(),
    ];
    for (place, load) in loaders.into_iter().enumerate() {
        let mut bytes = KEPT[place].to_vec();
        assert!(matches!(
            load(KEPT[(place + 1) % 6]),
            Some(Error::File(FileError::Kind(_)))
        ));
        assert!(matches!(
            load(&bytes[..bytes.len() - 1]),
            Some(Error::File(FileError::Length { .. }))
        ));
        bytes[30] ^= 1;
        assert_eq!(load(&bytes), Some(Error::File(FileError::Checksum)));
    }
}
