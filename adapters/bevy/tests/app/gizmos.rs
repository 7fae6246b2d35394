//! Debug lines, as Bevy's renderer would get them.

use bevy_asset::{AssetApp, Assets};
use bevy_gizmos::config::GizmoConfigStore;
use bevy_gizmos::{GizmoAsset, GizmoHandles, GizmoPlugin};

use crate::game::*;

fn line_ends(game: &mut Game, change: impl FnOnce(&mut SinewGizmos)) -> Vec<Vec3> {
    change(
        game.world()
            .resource_mut::<GizmoConfigStore>()
            .config_mut()
            .1,
    );
    game.run(1);
    let world = game.world();
    let handle =
        &world.resource::<GizmoHandles>().handles()[&std::any::TypeId::of::<SinewGizmos>()];
    let asset = handle
        .as_ref()
        .and_then(|it| world.resource::<Assets<GizmoAsset>>().get(it));
    asset.map_or(Vec::new(), |it| it.buffer().list_positions.clone())
}

#[test]
fn each_part_is_drawn_where_it_is_until_it_is_switched_off() {
    let mut game = Game::with(|app| {
        app.init_asset::<bevy_mesh::skinning::SkinnedMeshInverseBindposes>()
            .add_plugins((GizmoPlugin, SinewGizmoPlugin::default()));
    });
    game.0
        .insert_resource(crate::nav::bend())
        .insert_resource(crate::audio::mixer());
    game.spawn((cube(), at(0.0, 10.0, 0.0)));
    game.spawn((Emitter::default(), at(0.0, 20.0, 0.0)));
    game.spawn(NavAgent::default());
    let marks = [
        [0.5, 10.5, 0.5],
        [0.25, 20.0, 0.0],
        [0.6, 0.0, 0.0],
        [5.0, 0.0, 5.0],
    ];
    let switches: [fn(&mut SinewGizmos); 5] = [
        |_| {},
        |it| it.physics = false,
        |it| it.emitters = false,
        |it| it.agents = false,
        |it| it.navmesh = false,
    ];
    for (off, switch) in switches.into_iter().enumerate() {
        let ends = line_ends(&mut game, switch);
        for (index, mark) in marks.into_iter().enumerate() {
            assert_eq!(
                ends.iter().any(|it| it.abs_diff_eq(mark.into(), 0.1)),
                index >= off,
                "{mark:?}"
            );
        }
    }
    // No step comes to put another in its place.
    game.world().remove_resource::<Navigation>();
    game.frame(0.0);
}
