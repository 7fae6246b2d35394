//! Paths on other people's maps and levels, from the folder that `SINEW_DATA` names.

use sinew_assets::{Map, load_map, load_scenario};
use sinew_math::{DVec3, Random};
use sinew_nav::{
    AgentDef, AgentEvent, Areas, BakeSettings, Crowd, GridRequest, GridSearch, MeshSearch, NavMesh,
    Request, Serial, Status,
};
use sinew_physics::{BodyDef, CharacterDef, CharacterInput, Movement, Shape, World};

use crate::outside_data::{load, path};

fn bake(name: &str, settings: BakeSettings) -> NavMesh {
    NavMesh::bake(&load(name).to_soup().unwrap(), settings, &Serial).unwrap()
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn every_query_of_the_grid_benchmarks_has_its_published_length() {
    let (mut search, mut count) = (GridSearch::new(), 0);
    let files = path("grids")
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path());
    for file in files.filter(|it| it.extension().unwrap() == "scen") {
        let Map::Grid(grid) = load_map(file.with_extension("")).unwrap() else {
            panic!()
        };
        for trip in load_scenario(&file).unwrap() {
            let [from, to] = [trip.from, trip.to].map(|it| it.map(|it| it as i32));
            assert_eq!(
                search.find(&grid, &GridRequest::new(from, to)),
                Ok(Status::Found)
            );
            assert!(
                (search.cost() - trip.length).abs() <= 0.006,
                "{file:?} {trip:?}"
            );
            count += 1;
        }
    }
    assert_eq!(count, 22_917);
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn every_query_of_the_mesh_benchmark_has_its_published_length() {
    let Map::Mesh(mesh) = load_map(path("navmeshes/scene_mp_2p_01.mesh")).unwrap() else {
        panic!()
    };
    let (trips, mut search) = (
        load_scenario(path("navmeshes/scene_mp_2p_01.mesh.scen")).unwrap(),
        MeshSearch::new(),
    );
    assert_eq!(trips.len(), 2000);
    for trip in trips {
        let [from, to] =
            [trip.from, trip.to].map(|[x, z]| mesh.nearest([x, 0.0, z], 0.0, &Areas::ALL).unwrap());
        assert_eq!(
            search.find(&mesh, &Request::shortest(from, to)),
            Ok(Status::Found)
        );
        assert!(
            (search.route().length() - trip.length).abs() < 1e-4,
            "{trip:?}"
        );
    }
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn the_two_large_levels_bake_into_meshes_that_load() {
    for name in ["levels/pandora.obj", "levels/truck_town/town_model.gltf"] {
        let mesh = bake(name, BakeSettings::default());
        assert!(mesh.polygon_count() > 5000, "{name}");
        assert_eq!(
            NavMesh::load(&mesh.save().unwrap()).unwrap().hash(),
            mesh.hash()
        );
    }
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn points_that_detour_connects_are_connected_by_a_path_at_most_two_percent_longer() {
    for name in ["dungeon", "nav_test", "undulating"] {
        let (mesh, mut search) = (
            bake(&format!("levels/{name}.obj"), BakeSettings::default()),
            MeshSearch::new(),
        );
        let rows: Vec<_> = (include_str!("detour_paths.txt").lines())
            .filter_map(|it| it.strip_prefix(name))
            .collect();
        assert_eq!(rows.len(), 100);
        for row in rows {
            let numbers: Vec<f64> = row
                .split_whitespace()
                .map(|it| it.parse().unwrap())
                .collect();
            let [from, to] = [0, 3].map(|it| {
                mesh.nearest(DVec3::from_slice(&numbers[it..]), 2.0, &Areas::ALL)
                    .unwrap()
            });
            assert_eq!(
                search.find(&mesh, &Request::shortest(from, to)),
                Ok(Status::Found)
            );
            assert!(
                search.route().plan_length() <= 1.02 * numbers[6],
                "{name}{row}"
            );
        }
    }
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn a_physics_character_walks_where_a_crowd_sends_it() {
    const STEP: f32 = 1.0 / 60.0;
    let movement = Movement::default();
    let settings = BakeSettings::default()
        .with_radius(0.4)
        .with_height(1.85)
        .with_cell_size(0.15);
    let settings = settings
        .with_step(movement.step_height)
        .with_slope(movement.max_slope);
    let mut failures = Vec::new();
    for (name, near) in [
        ("dungeon", [20.0, 10.0, -20.0]),
        ("nav_test", [0.0, -2.4, 0.0]),
        ("undulating", [5050.0, 0.0, 5050.0]),
    ] {
        let name = format!("levels/{name}.obj");
        let (mesh, mut world) = (bake(&name, settings), World::new());
        let ground = Shape::Mesh(load(&name).to_mesh(&Serial).unwrap().into());
        world
            .add_body(&BodyDef::fixed().with_collider(ground))
            .unwrap();
        let (mut search, mut random) = (MeshSearch::new(), Random::new(1));
        let start = mesh.nearest(near, 20.0, &Areas::ALL).unwrap();
        let (mut crowd, mut walked) = (Crowd::default(), 0.0);
        for _ in 0..12 {
            let [from, to] = [(); 2].map(|()| {
                search
                    .random_place(&mesh, start, 200.0, &Areas::ALL, &mut random)
                    .unwrap()
            });
            search.find(&mesh, &Request::shortest(from, to)).unwrap();
            let def = AgentDef::default().with_radius(0.3).with_moved(false);
            let agent = crowd.add(&mesh, &def, from.position()).unwrap();
            crowd.set_goal(agent, to.position()).unwrap();
            let capsule =
                CharacterDef::capsule(0.3, 1.8).with_position(from.position() + DVec3::Y * 0.2);
            let character = world.add_character(&capsule).unwrap();
            let seconds = 1.3 * search.route().length() / f64::from(def.max_speed) + 2.0;
            let has_arrived = (0..(seconds / f64::from(STEP)) as u32).any(|_| {
                crowd.step(&mesh, STEP).unwrap();
                let input = CharacterInput::walk(crowd.agent(agent).unwrap().velocity());
                world.set_character_input(character, input).unwrap();
                world.step(STEP).unwrap();
                crowd
                    .set_position(&mesh, agent, world.character(character).unwrap().position())
                    .unwrap();
                crowd.events().contains(&AgentEvent::Arrived(agent))
            });
            let end = world.character(character).unwrap().position();
            if !has_arrived || end.distance(to.position()) > 0.4 {
                failures.push(format!(
                    "{name}: from {} to {} ends at {end}",
                    from.position(),
                    to.position()
                ));
            }
            walked += search.route().length();
            crowd.remove(agent).unwrap();
            world.remove_body(character).unwrap();
        }
        assert!(walked > 200.0, "{name}: {walked}");
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
