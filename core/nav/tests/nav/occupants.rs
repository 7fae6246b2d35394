//! Grid and world positions kept in step, and the index of what stands where.

use sinew_nav::{Cell, DVec2, DVec3, GridFrame, OccupantDef, Occupants, Random, Vec3};

#[test]
fn a_thing_that_never_moves_is_found_on_its_own_cell_at_once() {
    let mut occupants = Occupants::default();
    let id = occupants
        .add_in_world(OccupantDef::default(), [10.0, 0.0, 10.0])
        .unwrap();
    assert_eq!(occupants.at([10, 10]).collect::<Vec<_>>(), [id]);
    assert_eq!(occupants.at([0, 0]).count(), 0);
}

#[test]
fn either_position_follows_the_other_by_whole_cells_or_smoothly_and_with_its_offset() {
    let mut occupants = Occupants::new(GridFrame::new([100_000.0, 5.0, -8.0], 2.0)).unwrap();
    let def = OccupantDef::default().with_offset(Vec3::new(0.25, 1.0, 0.0));
    let [snapping, smooth] = [true, false].map(|it| {
        occupants
            .add_on_grid(def.with_snaps(it), [3.25, -0.25])
            .unwrap()
    });
    assert_eq!(
        occupants.get(snapping).unwrap().world_position,
        DVec3::new(100_007.25, 6.0, -9.0)
    );
    assert_eq!(
        occupants.get(smooth).unwrap().world_position,
        DVec3::new(100_006.75, 6.0, -8.5)
    );
    let point = [100_000.0, 0.0, -3.5];
    assert_eq!(
        occupants
            .set_world_position(snapping, point)
            .unwrap()
            .grid_position,
        DVec2::new(-0.5, 2.5)
    );
    assert_eq!(
        occupants
            .set_world_position(smooth, point)
            .unwrap()
            .grid_position,
        DVec2::new(-0.125, 2.25)
    );
    assert_eq!(
        occupants.at([-1, 2]).collect::<Vec<_>>(),
        [snapping, smooth]
    );

    let before = occupants.hash();
    assert!(
        occupants
            .set_grid_position(smooth, [f64::NAN, 0.0])
            .is_err()
    );
    assert!(
        occupants
            .set_grid_position(snapping, [f64::NAN, 0.0])
            .is_err()
    );
    assert!(
        occupants
            .set_world_position(snapping, [1e300, 0.0, 0.0])
            .is_err()
    );
    assert_eq!(occupants.hash(), before);
}

#[test]
fn a_thing_that_does_not_snap_still_does_not_when_cloned_or_saved_in_mid_move() {
    let mut occupants = Occupants::default();
    let id = occupants
        .add_on_grid(OccupantDef::default().with_snaps(false), [0.5, 0.5])
        .unwrap();
    occupants.set_grid_position(id, [0.75, 0.5]).unwrap();
    for mut copy in [
        occupants.clone(),
        Occupants::load(&occupants.save().unwrap()).unwrap(),
    ] {
        assert_eq!(copy.hash(), occupants.hash());
        assert_eq!(copy.get(id).unwrap().world_position.x, 0.75);
        assert_eq!(
            copy.set_grid_position(id, [1.125, 0.5])
                .unwrap()
                .world_position
                .x,
            1.125
        );
    }
}

#[test]
fn the_index_agrees_with_a_scan_through_moves_removals_and_a_save() {
    let (mut random, mut occupants, mut ids) = (Random::new(1), Occupants::default(), Vec::new());
    for round in 0..400 {
        let point = random.in_cube(4.0).as_dvec3();
        let picked = random.below(ids.len() as u32) as usize;
        match random.below(4) {
            0 if !ids.is_empty() => drop(occupants.remove(ids.swap_remove(picked)).unwrap()),
            1 | 2 if !ids.is_empty() => {
                occupants.set_world_position(ids[picked], point).unwrap();
            }
            _ => {
                let def =
                    OccupantDef::default().with_size([1 + random.below(3), 1 + random.below(2)]);
                ids.push(occupants.add_in_world(def, point).unwrap());
            }
        }
        if round % 100 == 99 {
            occupants = Occupants::load(&occupants.save().unwrap()).unwrap();
        }
        for cell in (0..144).map(|it| Cell::new(it % 12 - 5, it / 12 - 5)) {
            let scan = occupants.iter().filter(|(_, it)| {
                let (corner, size) = (it.world_position.floor(), it.def.size.map(f64::from));
                (0.0..size[0]).contains(&(f64::from(cell.x) - corner.x))
                    && (0.0..size[1]).contains(&(f64::from(cell.y) - corner.z))
            });
            assert!(occupants.at(cell).eq(scan.map(|it| it.0)));
        }
    }
}
