//! How rays are shared among sources, and how results follow.

use sinew_acoustics::*;
use sinew_math::{Line, Random};

use crate::levels::*;

pub fn crowd(count: usize, settings: ListenerSettings) -> (Scene, Listener, Vec<SourceId>) {
    let (mut listener, mut random) = (Listener::new(settings).unwrap(), Random::new(3));
    let mut place = || {
        Source::at(Vec3::new(
            random.range(1.0, 7.0),
            1.5,
            random.range(0.5, 5.0),
        ))
        .with_radius(0.3)
    };
    let ids = (0..count)
        .map(|_| listener.add_source(place()).unwrap())
        .collect();
    (
        baked(two_rooms(Material::GENERIC, [6.0, 7.0]).scene()),
        listener,
        ids,
    )
}

#[test]
fn no_update_casts_more_than_its_budget_and_none_is_cast_when_nothing_moves() {
    let (scene, mut listener, _) = crowd(200, ListenerSettings::default().with_rays(1024));
    let mut served = 0;
    while served < 200 {
        let mut lines = Vec::<Line>::new();
        let work = listener
            .update_and_draw_rays(&scene, [-4.0, 1.5, 2.0], TICK, &mut lines)
            .unwrap();
        served += work.refreshed;
        assert!(work.rays <= 1024 && work.refreshed > 0 && lines.len() == work.rays as usize);
        assert_eq!(work.waiting, 200 - served);
        assert_eq!(
            listener.sources().filter(|it| it.2.gain[0] > 0.0).count(),
            served as usize
        );
    }
    assert_eq!(
        listener.update(&scene, [-4.0, 1.5, 2.0], TICK),
        Ok(Counters::default())
    );
}

#[test]
fn rays_are_shared_by_priority_and_a_new_source_goes_first() {
    let (scene, mut listener, ids) = crowd(200, ListenerSettings::default().with_rays(1024));
    for (id, priority) in [(ids[0], 4.0), (ids[1], 1.0), (ids[2], 0.25)] {
        listener
            .set_source(id, listener.source(id).unwrap().with_priority(priority))
            .unwrap();
    }
    let mut turns = [0_u16; 3];
    for tick in 0..1500 {
        let mut lines = Vec::<Line>::new();
        listener
            .update_and_draw_rays(
                &scene,
                [-4.0, 1.5, 2.0 + 1e-4 * f64::from(tick)],
                TICK,
                &mut lines,
            )
            .unwrap();
        for (turns, &id) in turns.iter_mut().zip(&ids) {
            let position = listener.source(id).unwrap().position;
            *turns += u16::from(lines.iter().any(|it| it.to.distance(position) < 0.011));
        }
    }
    assert_near(turns[0].into(), 4.0 * f32::from(turns[1]), 0.2);
    assert_near(turns[1].into(), 4.0 * f32::from(turns[2]), 0.2);

    let late = listener
        .add_source(Source::at([4.0, 1.5, 1.0]).with_priority(0.001))
        .unwrap();
    assert!(
        listener
            .update(&scene, [-4.0, 1.5, 2.5], TICK)
            .unwrap()
            .waiting
            > 50
    );
    assert_eq!(listener.corners(late).unwrap().len(), 1);
}

#[test]
fn a_change_fades_in_the_time_of_the_smoothing_at_any_frame_rate_and_motion_does_not_lag() {
    for ticks in [1_u8, 5, 40] {
        let (mut scene, mut listener) = (
            scene_of([]),
            Listener::new(ListenerSettings::default().with_smoothing(0.2)).unwrap(),
        );
        let id = listener.add_source(Source::at([5.0, 0.0, 0.0])).unwrap();
        listener.update(&scene, [-5.0, 0.0, 0.0], TICK).unwrap();
        scene
            .add(&Occluder::cuboid([0.1, 9.0, 9.0], Material::diffuse(0.1)).with_moving(true))
            .unwrap();
        listener.move_source(id, [1.0, 8.0, 0.0]).unwrap();
        for _ in 0..ticks {
            listener
                .update(&scene, [-5.0, 0.0, 0.0], 0.2 / f32::from(ticks))
                .unwrap();
        }
        let heard = listener.heard(id).unwrap();
        assert_near(heard.gain[4], libm::expf(-1.0), 1e-3);
        assert!(
            heard.distance == 10.0
                && degrees_between(heard.direction.unwrap(), DVec3::new(6.0, 8.0, 0.0)) < 0.1
        );
        listener.update(&scene, [-5.0, 0.0, 0.0], 5.0).unwrap();
        assert_eq!(listener.heard(id).unwrap().gain, Bands::ZERO);
    }
}
