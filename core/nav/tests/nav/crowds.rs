//! Crowds.

use sinew_nav::{
    AgentDef, AgentEvent, AgentId, AgentState, Areas, BakeSettings, Baker, Crowd, CrowdSettings,
    DVec3, Link, NavMesh, Random, Serial, TileKey, Volume,
};

use crate::assert_no_allocation;
use crate::levels::{Level, ruins, square, squares, two_floors};

const STEP: f32 = 1.0 / 30.0;

fn person() -> AgentDef {
    AgentDef::default().with_radius(0.3).with_max_speed(2.0)
}

fn send(
    crowd: &mut Crowd,
    mesh: &NavMesh,
    from: impl Into<DVec3>,
    to: impl Into<DVec3>,
) -> AgentId {
    let id = crowd.add(mesh, &person(), from).unwrap();
    crowd.set_goal(id, to).unwrap();
    id
}

/// Steps until nobody is on the way. Gives the seconds, the events, and the deepest overlap.
#[track_caller]
fn settle(crowd: &mut Crowd, mesh: &NavMesh, limit: f32) -> (f32, Vec<AgentEvent>, f64) {
    let (mut seconds, mut events, mut overlap) = (0.0, Vec::new(), 0.0);
    let is_busy = |state| matches!(state, AgentState::Walking | AgentState::OnLink(_));
    while seconds == 0.0 || crowd.agents().any(|it| is_busy(it.1.state())) {
        let busy = crowd.agents().filter(|it| is_busy(it.1.state())).count();
        assert!(seconds < limit, "{busy} are still on their way");
        crowd.step(mesh, STEP).unwrap();
        seconds += STEP;
        events.extend(crowd.events());
        let points: Vec<DVec3> = crowd
            .agents()
            .filter_map(|it| it.1.place())
            .map(|it| it.position())
            .collect();
        for (count, point) in points.iter().enumerate() {
            assert!(mesh.nearest(*point, 0.0, &Areas::ALL).is_ok());
            let nearest = points[..count].iter().fold(1.0, |least, it| {
                sinew_math::min(least, it.distance_squared(*point))
            });
            overlap = sinew_math::max(overlap, 0.6 - nearest.sqrt());
        }
    }
    (seconds, events, overlap)
}

/// Two rooms with a door between them, and `count` agents in each who want to be in the other.
fn doorway(count: u16, width: f32) -> (NavMesh, Crowd) {
    let wall = square(16.0)
        .block([-0.2, 0.0, 0.5 * width], [0.2, 3.0, 17.0])
        .block([-0.2, 0.0, -17.0], [0.2, 3.0, -0.5 * width]);
    let mesh = wall.bake(BakeSettings::default().with_radius(0.3).with_cell_size(0.1));
    let mut crowd = Crowd::default();
    for (x, z) in (0..count).map(|it| (4.0 + f64::from(it / 10), f64::from(it % 10) - 4.5)) {
        send(&mut crowd, &mesh, [x, 0.0, z], [-x, 0.0, z]);
        send(&mut crowd, &mesh, [-x, 0.0, z], [x, 0.0, z]);
    }
    (mesh, crowd)
}

#[test]
fn two_hundred_agents_swap_sides_through_a_doorway() {
    for width in [1.2, 2.0, 3.0] {
        let (mesh, mut crowd) = doorway(100, width);
        let sides: Vec<f64> = crowd
            .agents()
            .map(|it| it.1.position().x.signum())
            .collect();
        let (seconds, events, overlap) = settle(&mut crowd, &mesh, 600.0);
        println!("{width} m: {seconds} s, {overlap} m");
        assert_eq!(
            events
                .iter()
                .filter(|it| matches!(it, AgentEvent::Arrived(_)))
                .count(),
            200
        );
        assert!(
            crowd
                .agents()
                .zip(sides)
                .all(|(it, side)| it.1.position().x * side < 0.0)
        );
        assert!(overlap < 0.15, "{overlap}");
    }
}

#[test]
fn agents_that_meet_head_on_or_all_at_one_point_pass_without_touching() {
    let mesh = square(12.0).bake(BakeSettings::default());
    for count in [2, 4, 24] {
        let mut crowd = Crowd::default();
        for (x, z) in (0..count)
            .map(|it| libm::sincos(std::f64::consts::TAU * f64::from(it) / f64::from(count)))
        {
            send(
                &mut crowd,
                &mesh,
                [8.0 * x, 0.0, 8.0 * z],
                [-8.0 * x, 0.0, -8.0 * z],
            );
        }
        let (_, events, overlap) = settle(&mut crowd, &mesh, 16.0);
        assert!(
            events.len() == count as usize && overlap < 0.03,
            "{overlap}"
        );
    }
}

#[test]
fn of_two_in_a_passage_too_narrow_to_pass_the_later_backs_out() {
    let mut corners = Vec::new();
    for (x, far) in [(0.0, 3.0), (9.0, 12.0)] {
        corners.extend([
            [x, 0.0, 0.0],
            [far, 0.0, 0.0],
            [far, 0.0, 1.4],
            [far, 0.0, 1.6],
            [far, 0.0, 3.0],
            [x, 0.0, 3.0],
            [x, 0.0, 1.6],
            [x, 0.0, 1.4],
        ]);
    }
    let polygons = [
        &[0, 1, 2, 3, 4, 5][..],
        &[8, 9, 12, 13, 14, 15],
        &[2, 15, 14, 3],
    ];
    let (mesh, mut crowd) = (
        NavMesh::from_polygons(&corners, &polygons, &[]).unwrap(),
        Crowd::default(),
    );
    let first = send(&mut crowd, &mesh, [1.0, 0.0, 1.5], [11.0, 0.0, 1.5]);
    let second = send(&mut crowd, &mesh, [11.0, 0.0, 1.5], [1.0, 0.0, 1.5]);
    let (_, events, overlap) = settle(&mut crowd, &mesh, 40.0);
    assert_eq!(events, [first, second].map(AgentEvent::Arrived));
    assert!(overlap < 0.03, "{overlap}");
}

#[test]
fn a_lone_agent_walks_at_full_speed_to_another_floor_and_ignores_those_below() {
    let (mesh, mut crowd) = (two_floors().bake(BakeSettings::default()), Crowd::default());
    let (from, to) = ([10.0, 0.0, -5.0], [10.0, 4.0, 0.0]);
    let id = send(&mut crowd, &mesh, from, to);
    let below = crowd.add(&mesh, &person(), [10.0, 0.0, 0.0]).unwrap();
    let (seconds, events, _) = settle(&mut crowd, &mesh, 60.0);
    assert_eq!(events, [AgentEvent::Arrived(id)]);
    assert!(
        f64::from(seconds) < 1.05 * crate::shortest(&mesh, from, to).unwrap() / 2.0 + 1.0,
        "{seconds}"
    );
    assert!(crowd.agent(id).unwrap().position().distance(to.into()) < 0.11);
    assert_eq!(
        crowd.agent(below).unwrap().position(),
        DVec3::new(10.0, 0.0, 0.0)
    );
}

#[test]
fn agents_cross_links_wait_at_a_shut_one_and_go_on_when_it_opens() {
    let (mut mesh, mut crowd) = (squares(&["......####......"]), Crowd::default());
    let door = Link::new([5.5, 0.0, 0.5], [10.5, 0.0, 0.5]);
    let link = mesh.add_link(&door.with_open(false)).unwrap();
    let id = send(&mut crowd, &mesh, [0.5, 0.0, 0.5], [15.5, 0.0, 0.5]);
    assert_eq!(settle(&mut crowd, &mesh, 9.0).1, [AgentEvent::Blocked(id)]);
    mesh.set_link(link, &door.with_open(false).with_user_data(1))
        .unwrap();
    assert_eq!(settle(&mut crowd, &mesh, 9.0).1, []);
    mesh.set_link(link, &door).unwrap();
    let (seconds, events, _) = settle(&mut crowd, &mesh, 9.0);
    let expected = [
        AgentEvent::EnteredLink(id, link, door.to),
        AgentEvent::LeftLink(id, link),
        AgentEvent::Arrived(id),
    ];
    assert!(events == expected && seconds > 4.5, "{events:?}");

    crowd.set_goal(id, [0.5, 0.0, 0.5]).unwrap();
    crowd.step(&mesh, STEP).unwrap();
    mesh.set_link(link, &door.with_open(false)).unwrap();
    assert_eq!(settle(&mut crowd, &mesh, 9.0).1, [AgentEvent::Blocked(id)]);
}

#[test]
fn an_agent_plans_again_round_a_new_obstacle_and_waits_for_its_tile_to_come_back() {
    let (mut baker, mut mesh, mut crowd) = (
        Baker::new(BakeSettings::default()).unwrap(),
        NavMesh::new(),
        Crowd::default(),
    );
    baker
        .add_soup(
            &Level::default()
                .floor([-30.0, 1.0], [30.0, 18.0], 0.0)
                .soup(),
        )
        .unwrap();
    baker.update(&mut mesh, usize::MAX, &Serial).unwrap();
    let id = send(&mut crowd, &mesh, [-10.0, 0.0, 9.0], [25.0, 0.0, 9.0]);
    crowd.step(&mesh, STEP).unwrap();
    let tile = mesh.remove_tile(TileKey::new(-1, 0)).unwrap();
    assert_eq!(settle(&mut crowd, &mesh, 1.0).1, [AgentEvent::OffMesh(id)]);
    mesh.insert_tile(tile).unwrap();
    crowd.step(&mesh, STEP).unwrap();
    baker
        .add_volume(Volume::cylinder([9.0, 0.0, 9.0], 4.0, 2.0))
        .unwrap();
    baker.update(&mut mesh, usize::MAX, &Serial).unwrap();
    assert_eq!(settle(&mut crowd, &mesh, 22.0).1, [AgentEvent::Arrived(id)]);
}

#[test]
fn an_agent_that_the_host_moves_only_gets_a_velocity_and_follows_a_teleport() {
    let (mesh, mut crowd) = (two_floors().bake(BakeSettings::default()), Crowd::default());
    let id = crowd
        .add(&mesh, &person().with_moved(false), [5.0, 0.0, 0.0])
        .unwrap();
    crowd.set_goal(id, [15.0, 0.0, 0.0]).unwrap();
    let velocity = |crowd: &mut Crowd| {
        (0..20).for_each(|_| crowd.step(&mesh, STEP).unwrap());
        crowd.agent(id).unwrap().velocity()
    };
    assert!(velocity(&mut crowd).distance([2.0, 0.0, 0.0].into()) < 1e-4);
    assert_eq!(crowd.agent(id).unwrap().position().x, 5.0);
    // From the deck, the way is back down the ramp.
    crowd.set_position(&mesh, id, [5.0, 4.0, 0.0]).unwrap();
    assert!(velocity(&mut crowd).x < -1.0);
    crowd.stop(id).unwrap();
    assert_eq!(velocity(&mut crowd).length(), 0.0);

    let before = crowd.hash();
    assert!(
        crowd.set_position(&mesh, id, [f64::NAN; 3]).is_err()
            && crowd.set_goal(id, [f64::INFINITY; 3]).is_err()
    );
    assert!(crowd.step(&mesh, 0.0).is_err() && crowd.add(&mesh, &person(), [99.0; 3]).is_err());
    assert!(crowd.set_def(id, &person().with_radius(f32::NAN)).is_err() && crowd.hash() == before);
}

#[test]
fn a_small_budget_delays_plans_and_starves_nobody_even_when_goals_keep_moving() {
    let mesh = square(30.0).bake(BakeSettings::default());
    let mut crowd = Crowd::new(CrowdSettings::default().with_budget(1)).unwrap();
    let ids: Vec<_> = (0..8)
        .map(|it| {
            send(
                &mut crowd,
                &mesh,
                [-20.0, 0.0, 5.0 * f64::from(it) - 20.0],
                [0.0; 3],
            )
        })
        .collect();
    for step in 1..=8 {
        for &id in &ids {
            crowd.set_goal(id, [20.0, 0.0, step as f64]).unwrap();
        }
        crowd.step(&mesh, STEP).unwrap();
        assert_eq!(
            crowd
                .agents()
                .filter(|it| it.1.velocity().length() > 0.0)
                .count(),
            step
        );
    }
}

#[test]
fn a_snapshot_or_a_saved_crowd_goes_on_to_the_same_bits_and_a_warm_step_allocates_nothing() {
    let (mut random, mut crowd) = (Random::new(1), Crowd::default());
    let mesh = ruins(&mut random).bake(BakeSettings::default());
    let mut point = || {
        mesh.nearest(random.in_cube(19.0).with_y(0.0), 20.0, &Areas::ALL)
            .unwrap()
            .position()
    };
    let ids: Vec<_> = (0..60)
        .map(|_| send(&mut crowd, &mesh, point(), point()))
        .collect();
    crowd.remove(ids[7]).unwrap();
    let run = |crowd: &mut Crowd| {
        (0..150).for_each(|_| crowd.step(&mesh, STEP).unwrap());
        crowd.hash()
    };
    let middle = run(&mut crowd);
    let (mut snapshot, mut loaded) = (crowd.clone(), Crowd::load(&crowd.save().unwrap()).unwrap());
    assert_eq!(loaded.hash(), middle);
    let end = run(&mut crowd);
    assert!(end != middle && run(&mut loaded) == end && loaded.agent(ids[7]).is_err());
    crowd.clone_from(&snapshot);
    assert_no_allocation(|| {
        snapshot.clone_from(&crowd);
        assert_eq!(run(&mut crowd), end);
        crowd.clone_from(&snapshot);
    });
    let (_, events, _) = settle(&mut crowd, &mesh, 90.0);
    assert!(events.len() > 30);
}

#[test]
fn an_agent_that_is_held_says_so_and_one_can_fall_from_a_link_or_land_on_nothing() {
    let (mut mesh, mut crowd) = (square(40.0).bake(BakeSettings::default()), Crowd::default());
    let held = crowd
        .add(&mesh, &person().with_moved(false), [-30.0, 0.0, 0.0])
        .unwrap();
    crowd.set_goal(held, [0.0; 3]).unwrap();
    let events = |crowd: &mut Crowd, mesh: &NavMesh, seconds: u32| {
        let step = |_| {
            crowd
                .step(mesh, STEP)
                .map(|()| crowd.events().to_vec())
                .unwrap()
        };
        (0..30 * seconds).flat_map(step).collect::<Vec<_>>()
    };
    assert_eq!(events(&mut crowd, &mesh, 11), [AgentEvent::Stuck(held); 2]);
    crowd.remove(held).unwrap();

    for z in -3..3 {
        mesh.remove_tile(TileKey::new(0, z));
    }
    let jump = Link::new([-0.5, 0.0, 9.0], [25.0, 0.0, 9.0]);
    let link = mesh.add_link(&jump).unwrap();
    let id = send(&mut crowd, &mesh, [-2.0, 0.0, 9.0], [30.0, 0.0, 9.0]);
    for _ in 0..2 {
        assert_eq!(
            events(&mut crowd, &mesh, 3),
            [AgentEvent::EnteredLink(id, link, jump.to)]
        );
        crowd.teleport(&mesh, id, [-2.0, 0.0, 9.0]).unwrap();
    }
    events(&mut crowd, &mesh, 3);
    mesh.remove_tile(TileKey::new(1, 0));
    assert_eq!(
        events(&mut crowd, &mesh, 15),
        [AgentEvent::LeftLink(id, link), AgentEvent::OffMesh(id)]
    );
}
