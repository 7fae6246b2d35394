//! Colliders from mesh assets.

use std::sync::Arc;

use bevy_asset::{Assets, Handle, RenderAssetUsages};
use bevy_mesh::{Indices, Mesh, Mesh3d, PrimitiveTopology};
use sinew_physics::collide::DecomposeSettings;

use crate::game::*;

fn mesh(topology: PrimitiveTopology, points: &[[f32; 3]]) -> Mesh {
    Mesh::new(topology, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points.to_vec())
}

/// A level square of 2 m, as a strip with no indices.
pub fn square(y: f32) -> Mesh {
    let corners = [
        [-1.0, y, -1.0],
        [-1.0, y, 1.0],
        [1.0, y, -1.0],
        [1.0, y, 1.0],
    ];
    mesh(PrimitiveTopology::TriangleStrip, &corners)
}

/// A floor from X = 0 to 1, and a wall 1 m high at X = 0.
fn corner() -> Mesh {
    let points = [
        [0, 0, 0],
        [0, 0, 1],
        [1, 0, 0],
        [1, 0, 1],
        [0, 1, 0],
        [0, 1, 1],
    ];
    mesh(
        PrimitiveTopology::TriangleList,
        &points.map(|it: [u8; 3]| it.map(f32::from)),
    )
    .with_inserted_indices(Indices::U16(vec![0, 1, 2, 2, 1, 3, 0, 4, 1, 1, 4, 5]))
}

pub fn assets(game: &mut Game) -> &mut Assets<Mesh> {
    game.world().resource_mut::<Assets<Mesh>>().into_inner()
}

fn height(game: &mut Game, x: f32, z: f32) -> Option<f32> {
    game.run(2);
    (game.below(x, z)).map(|hit| (hit.position.y * 10.0).round() / 10.0)
}

#[test]
fn a_collider_comes_changes_and_goes_with_its_asset() {
    let mut game = Game::new();
    let handle = assets(&mut game).reserve_handle();
    let entity = game.spawn((MeshCollider::default(), Mesh3d(handle.clone())));
    assert_eq!(height(&mut game, 0.5, 0.6), None);
    for y in [1.0, 2.0] {
        assets(&mut game).insert(&handle, square(y)).unwrap();
        assert_eq!(
            [0.5, -0.5].map(|it| height(&mut game, it, it)),
            [Some(y); 2]
        );
    }
    assets(&mut game).remove(&handle);
    assert_eq!(height(&mut game, 0.5, 0.6), None);

    let other = assets(&mut game).add(square(3.0));
    game.edit::<Mesh3d>(entity).0 = other;
    assert_eq!(height(&mut game, 0.5, 0.6), Some(3.0));
    game.entity(entity).remove::<Mesh3d>();
    assert_eq!(height(&mut game, 0.5, 0.6), None);
    assert_eq!(game.counts(), [0; 3]);
}

#[test]
fn a_collider_that_waits_gets_an_asset_that_another_has_used_first() {
    let mut game = Game::new();
    let handle = assets(&mut game).reserve_handle();
    let collider = MeshCollider::default().with_mesh(handle.clone());
    game.spawn(collider.clone());
    game.run(1);
    assets(&mut game).insert(&handle, square(1.0)).unwrap();
    game.spawn((collider, at(5.0, 0.0, 0.0)));
    assert_eq!(
        [0.0, 5.0].map(|x| height(&mut game, x, 0.5)),
        [Some(1.0); 2]
    );
}

#[test]
fn each_fit_has_its_own_surface() {
    let mut game = Game::weightless();
    let handle = assets(&mut game).add(corner());
    let entity = game.spawn((
        RigidBody::dynamic(),
        MeshCollider::default().with_mesh(handle),
    ));
    let pieces = Fit::Pieces(
        DecomposeSettings::default()
            .with_resolution(12)
            .with_max_hulls(2),
    );
    for (fit, y, colliders) in [
        (Fit::Hull(16), 0.5, 1),
        (pieces, 0.0, 2),
        (Fit::Triangles, 0.0, 1),
    ] {
        game.edit::<MeshCollider>(entity).fit = fit;
        assert_eq!(height(&mut game, 0.5, 0.4), Some(y));
        assert_eq!(game.counts(), [1, colliders, 0]);
    }
}

#[test]
fn a_refused_change_to_fewer_pieces_leaves_them_all() {
    let mut game = Game::new();
    let handle = assets(&mut game).add(corner());
    let settings = DecomposeSettings::default().with_resolution(12);
    let pieces = MeshCollider::new(Fit::Pieces(settings.with_max_hulls(2)));
    let entity = game.spawn(pieces.with_mesh(handle));
    game.run(1);
    let counts = game.counts();
    game.edit::<MeshCollider>(entity).fit = Fit::Hull(16);
    game.edit::<MeshCollider>(entity).def.material.friction = f32::NAN;
    game.run(1);
    assert_eq!(game.faults(), [(Some(entity), "MeshCollider")]);
    assert_eq!((game.counts(), counts[1]), (counts, 2));
}

#[test]
fn a_mesh_collider_goes_though_the_collider_beside_it_is_refused() {
    let mut game = Game::new();
    let handle = assets(&mut game).add(square(1.0));
    let mesh = MeshCollider::default().with_mesh(handle);
    let entity = game.spawn((Collider::new(Shape::sphere(0.1)), mesh));
    assert_eq!(height(&mut game, 0.5, 0.6), Some(1.0));
    game.edit::<Collider>(entity).0.material.friction = -1.0;
    game.entity(entity).remove::<MeshCollider>();
    assert_eq!(height(&mut game, 0.5, 0.6), None);
    assert_eq!(game.faults(), [(Some(entity), "Collider")]);
    assert_eq!(game.counts()[1], 1);
}

#[test]
fn a_compressed_mesh_has_the_same_surface() {
    let mut game = Game::new();
    let mut compressed = corner().translated_by(Vec3::new(0.0, 7.0, 0.0));
    compressed.compress_positions().unwrap();
    let handle = assets(&mut game).add(compressed);
    game.spawn(MeshCollider::new(Fit::Hull(16)).with_mesh(handle));
    assert_eq!(height(&mut game, 0.2, 0.4), Some(7.8));
}

#[test]
fn a_scene_that_spawns_later_gets_colliders_that_share_a_shape_until_the_asset_goes() {
    let mut game = Game::new();
    let icy = MeshCollider::default().with_def(|def| def.with_friction(0.1));
    let root = game.spawn(icy.with_descendants(true));
    game.run(1);
    let handle: Handle<Mesh> = assets(&mut game).add(square(0.0));
    let node = game.spawn((at(0.0, 4.0, 0.0), ChildOf(root)));
    let parts =
        [0.0, 5.0].map(|x| game.spawn((Mesh3d(handle.clone()), at(x, 0.0, 0.0), ChildOf(node))));
    assert_eq!(height(&mut game, 5.5, 0.0), Some(4.0));
    assert_eq!(
        game.below(0.0, 0.5)
            .map(|it| (it.collider, it.material.friction)),
        Some((parts[0], 0.1))
    );

    let [first, second] = parts.map(|part| {
        let collider = game
            .physics()
            .world()
            .collider(game.physics().collider_ids(part)[0]);
        match collider.unwrap().to_def().shape {
            Shape::Mesh(mesh) => Arc::downgrade(&mesh),
            other => panic!("{other:?}"),
        }
    });
    assert!(first.ptr_eq(&second));
    game.entity(root).remove::<MeshCollider>();
    game.run(1);
    assert_eq!(game.counts(), [0; 3]);
    game.world().despawn(root);
    drop(handle);
    game.run(3);
    assert_eq!(first.strong_count(), 0);
}

#[test]
fn a_mesh_that_cannot_be_used_is_reported_once() {
    let mut extracted = square(0.0);
    extracted.asset_usage = RenderAssetUsages::RENDER_WORLD;
    extracted.take_gpu_data().unwrap();
    let meshes = [
        (extracted, Fit::Triangles),
        (
            Mesh::new(
                PrimitiveTopology::TriangleList,
                RenderAssetUsages::default(),
            ),
            Fit::Triangles,
        ),
        (
            mesh(PrimitiveTopology::LineList, &[[0.0; 3], [1.0; 3]]),
            Fit::Triangles,
        ),
        (
            square(0.0).with_inserted_indices(Indices::U32(vec![0, 1, 9])),
            Fit::Triangles,
        ),
        (square(f32::NAN), Fit::Triangles),
        (square(0.0), Fit::Hull(16)),
    ];
    let mut game = Game::new();
    for (mesh, fit) in meshes {
        let handle = assets(&mut game).add(mesh);
        let entity = game.spawn(MeshCollider::new(fit).with_mesh(handle));
        game.run(3);
        let faults = game.heard::<Fault>();
        assert!(
            faults
                .iter()
                .map(|it| (it.entity, it.component))
                .eq([(Some(entity), "MeshCollider")])
        );
    }
    assert_eq!(game.counts()[1], 0);
}

#[test]
fn a_mesh_or_a_fit_that_goes_bad_leaves_the_last_good_shape() {
    let mut game = Game::new();
    let handle = assets(&mut game).add(square(1.0));
    let entity = game.spawn((MeshCollider::default(), Mesh3d(handle.clone())));
    assert_eq!(height(&mut game, 0.5, 0.6), Some(1.0));
    assets(&mut game).insert(&handle, square(f32::NAN)).unwrap();
    assert_eq!(height(&mut game, 0.5, 0.6), Some(1.0));
    assert_eq!(game.faults(), [(Some(entity), "MeshCollider")]);

    assets(&mut game).insert(&handle, square(2.0)).unwrap();
    assert_eq!(height(&mut game, 0.5, 0.6), Some(2.0));
    game.edit::<MeshCollider>(entity).fit = Fit::Hull(16);
    assert_eq!(height(&mut game, 0.5, 0.6), Some(2.0));
    assert_eq!(game.faults(), [(Some(entity), "MeshCollider")]);
}

#[test]
fn what_has_a_shape_of_its_own_takes_none_from_the_level_that_it_is_in() {
    let mut game = Game::weightless();
    let drawn = Mesh3d(assets(&mut game).add(square(0.0)));
    let level = game.spawn(MeshCollider::default().with_descendants(true));
    let prop = game.spawn((RigidBody::dynamic(), cube(), drawn.clone(), ChildOf(level)));
    let player = game.spawn((Character::default(), at(9.0, 0.0, 0.0), ChildOf(level)));
    let pillar = game.spawn((MeshCollider::default(), at(20.0, 0.0, 0.0), ChildOf(level)));
    let models = [prop, player, pillar].map(|it| game.spawn((drawn.clone(), ChildOf(it))));
    let count = |game: &Game, it| game.physics().collider_ids(it).len();
    game.run(1);
    assert_eq!(count(&game, prop), 1);
    assert_eq!(models.map(|it| count(&game, it)), [0; 3]);

    game.entity(prop).remove::<Collider>();
    game.run(1);
    assert_eq!(models.map(|it| count(&game, it)), [1, 0, 0]);
    game.entity(prop).insert(cube());
    game.run(1);
    assert_eq!(models.map(|it| count(&game, it)), [0; 3]);
}
