//! Any soup bakes, for any agent, into a mesh that is sound.

#![no_main]

use sinew_fuzz::nav::check_mesh;
use sinew_nav::{BakeSettings, Baker, NavMesh, Serial, Soup, Volume, clip_under_overhangs};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[radius, step, slope, flags, scale], rest)) = input.split_first_chunk() else {
        return;
    };
    let settings = BakeSettings::default()
        .with_radius(f32::from(radius % 8) * 0.15)
        .with_step(f32::from(step) / 130.0)
        .with_slope(f32::from(slope) / 171.0)
        .with_tile_cells(16)
        .with_least_area(f32::from(flags & 1))
        .with_two_sided(flags & 2 != 0);
    let origin = [[0.0; 3], [9.9e6, -4.9e5, -9.9e6]][usize::from(flags >> 2 & 1)];
    // Few values, so that corners often meet, and lie on the sides of cells.
    let scale = [0.3, 0.15, 0.1, 0.217, 1e-6][usize::from(scale % 5)];
    let records = rest.as_chunks::<10>().0;
    let records = &records[..records.len().min(40)];
    let corners = records.iter().flat_map(|it| it.as_chunks::<3>().0);
    let vertices = corners.map(|it| it.map(|it| (f32::from(it % 48) - 24.0) * scale));
    let triangles = (0..)
        .take(records.len())
        .map(|it| [3 * it, 3 * it + 1, 3 * it + 2]);
    let areas = records
        .iter()
        .map(|it| [0, 0, 1, 2, Soup::UNWALKABLE][usize::from(it[9] % 5)]);
    let soup = Soup::at(origin, vertices, triangles).unwrap();
    let soup = soup.with_areas(areas.collect::<Vec<_>>()).unwrap();
    if flags & 8 != 0 {
        clip_under_overhangs(&soup, 2.0).unwrap();
    }

    let (mut baker, mut mesh) = (Baker::new(settings).unwrap(), NavMesh::new());
    baker.add_soup(&soup).unwrap();
    if flags & 16 != 0 {
        baker
            .add_volume(Volume::cylinder(origin, 0.5, 1.0))
            .unwrap();
    }
    baker.update(&mut mesh, usize::MAX, &Serial).unwrap();
    check_mesh(&mesh);
});
