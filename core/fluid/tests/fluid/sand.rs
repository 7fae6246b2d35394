//! The slope at which sand comes to rest. No scene knows the angle that it should find.

use sinew_fluid::{
    Boundary, Emitter, Material, MaterialId, Matter, MatterSettings, Particle, Pose, Shape, Side,
    Vec3,
};

use crate::{assert_near, highest, mean, run};

const CELL: f32 = 0.2;

/// A rough floor. The walls at the origin are mirrors, so that a half or a quarter stands for a whole heap.
fn yard(depth: u32, degrees: f32) -> (Matter, MaterialId) {
    let settings = MatterSettings::new([64, 40, depth], CELL)
        .with_boundary(Side::Bottom, Boundary::Wall { friction: 2.0 });
    let mut matter = Matter::new(settings).unwrap();
    let sand = Material::SAND.with_friction_angle(degrees.to_radians());
    let sand = matter.add_material(sand).unwrap();
    (matter, sand)
}

/// In cells from the heap's axis.
fn radius(particle: &Particle) -> f32 {
    (particle.position() * Vec3::new(1.0, 0.0, 1.0)).length() / CELL
}

/// In degrees, of the line that best fits a resting heap's face from 20% to 80% of its height.
fn slope(heap: &Matter) -> f32 {
    assert!(mean(heap, |it| it.velocity().abs()).length() < 0.1);
    let mut heights = [0.0; 48];
    for particle in heap.particles() {
        let height = &mut heights[radius(particle) as usize / 2];
        *height = highest([*height, particle.position().y / CELL]);
    }
    let top = highest(heights);
    let rings = (0_u8..).map(|it| 2.0 * f32::from(it)).zip(heights);
    let face: Vec<_> = (rings.filter(|it| (0.2..0.8).contains(&(it.1 / top)))).collect();
    assert!(face.len() >= 3, "{heights:?}");
    let middle = face.iter().map(|it| it.0).sum::<f32>() / face.len() as f32;
    let fall: f32 = face.iter().map(|(at, height)| (middle - at) * height).sum();
    let spread: f32 = face
        .iter()
        .map(|(at, _)| (middle - at) * (middle - at))
        .sum();
    libm::atanf(fall / spread).to_degrees()
}

/// Pours so many cells of sand in ten seconds, from a spout that keeps just above the heap.
fn pour((mut heap, sand): (Matter, MaterialId), spout_radius: f32, cells: f32) -> f32 {
    let flow = cells * CELL * CELL * CELL / 10.0;
    let spout = Emitter::new(sand, flow, [0.0; 3]).with_velocity([0.0, -0.5, 0.0]);
    let shape = Shape::cylinder(spout_radius * CELL, 0.5 * CELL);
    let id = heap.add_emitter(&shape, spout).unwrap();
    // What came in the last half second may still be falling.
    let falling = (0.5 * flow / heap.particle_volume()) as usize;
    for _ in 0..600 {
        let all = heap.particles();
        let landed = (all.iter()).filter(|it| it.id() as usize + falling < all.len());
        let top = highest(landed.map(|it| it.position().y).chain([0.0]));
        let pose = Pose::at([0.0, f64::from(top + 1.5 * CELL), 0.0]);
        heap.set_emitter(id, spout.with_pose(pose)).unwrap();
        run(&mut heap, 1);
    }
    heap.remove_emitter(id).unwrap();
    run(&mut heap, 120);
    slope(&heap)
}

#[test]
fn a_poured_ridge_of_sand_settles_at_its_friction_angle() {
    for angle in [20.0, 28.0, 35.0, 38.0, 42.0] {
        assert_near(pour(yard(1, angle), 2.0, 360.0), angle, 5.0);
    }
}

#[test]
fn a_poured_cone_of_sand_settles_at_its_friction_angle() {
    for angle in [20.0, 38.0, 42.0] {
        assert_near(pour(yard(64, angle), 3.0, 1360.0), angle, 5.0);
    }
}

#[test]
fn a_column_of_sand_that_spills_off_a_round_table_leaves_a_cone_at_its_friction_angle() {
    for angle in [20.0, 32.0, 42.0] {
        let (mut heap, sand) = yard(64, angle);
        let column = Shape::cylinder(14.0 * CELL, 17.0 * CELL);
        (heap.fill(sand, &column, Pose::IDENTITY, Vec3::ZERO)).unwrap();
        for _ in 0..420 {
            run(&mut heap, 1);
            heap.retain(|it| radius(it) < 14.0);
        }
        assert_near(slope(&heap), angle, 5.0);
    }
}
