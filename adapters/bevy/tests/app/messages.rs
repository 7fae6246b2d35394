//! What the plugin tells the game.

use crate::game::*;

#[test]
fn a_contact_begins_hits_and_ends_once_though_its_entity_is_despawned() {
    use ContactMessage::{Begun, Ended, Hit};
    let (mut game, floor) = Game::on_floor();
    game.listen::<ContactMessage>();
    game.listen::<SleepMessage>();
    let body = game.spawn((RigidBody::dynamic(), at(0.0, 1.5, 0.0)));
    let part = game.spawn((ball(), ChildOf(body)));
    // Many steps in a frame lose nothing.
    (0..12).for_each(|_| game.frame(8.0));
    assert!(
        game.heard::<SleepMessage>()
            .iter()
            .map(|it| (it.body, it.slept))
            .eq([(body, true)])
    );
    game.world().despawn(body);
    (0..8).for_each(|_| game.frame(0.25));

    let heard = game.heard::<ContactMessage>();
    let [Begun(begun), Hit(hit), Ended(ended)] = heard[..] else {
        panic!("{heard:?}");
    };
    assert_eq!(
        ended.map(|it| (it.collider, it.body)),
        [(floor, floor), (part, body)]
    );
    assert_eq!([begun.parties, hit.parties], [ended; 2]);
    assert!((hit.speed - (2.0 * 9.81_f32).sqrt()).abs() < 0.2);
    assert_near(hit.normal, [0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn a_sensor_is_entered_and_left_once_whichever_goes() {
    for sensor_goes in [false, true] {
        let mut game = Game::weightless();
        game.listen::<SensorMessage>();
        let sensor = game.spawn(Collider(ColliderDef::sensor(Shape::sphere(3.0))));
        let body = game.spawn((RigidBody::dynamic(), ball()));
        game.run(3);
        assert_eq!(game.physics().sensed(sensor)[0].body, body);
        // Changing it is not leaving it.
        game.edit::<Collider>(body).0.density = 5.0;
        game.run(3);
        game.world()
            .despawn(if sensor_goes { sensor } else { body });
        game.run(3);
        let heard = game.heard::<SensorMessage>();
        let heard = heard
            .iter()
            .map(|it| (it.sensor.collider, it.visitor.collider, it.entered));
        assert!(heard.eq([(sensor, body, true), (sensor, body, false)]));
    }
}
