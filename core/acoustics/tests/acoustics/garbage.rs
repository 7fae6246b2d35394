//! What allocates nothing, and what rewinds.

use sinew_acoustics::*;

use crate::budget::crowd;
use crate::levels::*;

#[test]
fn updates_traces_and_snapshots_allocate_nothing_and_a_rewind_repeats_itself() {
    let (mut scene, mut listener, ids) = crowd(60, ListenerSettings::default().with_rays(2000));
    let door = scene
        .add(&Occluder::cuboid([0.03, 1.1, 0.55], Material::WOOD).with_moving(true))
        .unwrap();
    scene
        .add_zone(
            Zone::sphere([-4.0, 1.0, 4.0], 2.0)
                .under_water()
                .with_blend(1.0),
        )
        .unwrap();
    let mut tracer = Tracer::new(TraceSettings::default().with_rays(500)).unwrap();
    let (mut saved_scene, mut saved_listener) = (scene.clone(), listener.clone());
    let mut play = |is_first: bool| {
        if is_first {
            saved_scene.clone_from(&scene);
            saved_listener.clone_from(&listener);
        } else {
            scene.clone_from(&saved_scene);
            listener.clone_from(&saved_listener);
        }
        for tick in 0..120 {
            let along = 0.05 * f64::from(tick);
            scene
                .set_pose(door, Pose::at([0.0, 1.05, 3.0 + along]))
                .unwrap();
            listener
                .move_source(ids[0], [3.0, 1.0, 1.0 + along])
                .unwrap();
            listener
                .update(&scene, [-4.0, 1.5, 1.0 + along], TICK)
                .unwrap();
        }
        let rt60 = tracer
            .trace(
                &scene,
                &Source::at([3.0, 1.0, 3.0]),
                [-4.0, 1.5, 7.0],
                &Serial,
            )
            .unwrap()
            .rt60();
        (
            *listener.heard(ids[0]).unwrap(),
            listener.room(),
            rt60,
            scene.room_at([1.0; 3]).unwrap(),
        )
    };
    play(true);
    let expected = play(true);
    let counted = allocation_counter::measure(|| assert_eq!(play(false), expected));
    assert_eq!(counted.count_total, 0);
}
