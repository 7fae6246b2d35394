//! Baked probes, by which sound goes round corners.

use sinew_acoustics::{BakeSettings, FieldId, ProbeField};

use super::scene::SinewAcousticScene;
use crate::prelude::*;

/// What a bake finds in a scene's static occluders. A scene shares it, so it can be destroyed once added.
pub struct SinewProbeField(ProbeField);
objects!(SinewProbeField: ProbeField);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewProbeFieldId {
    pub bits: u64,
}
ids!(SinewProbeFieldId: FieldId);

#[repr(C)]
pub struct SinewProbeBakeSettings {
    /// 0.5 m. An opening of one and a half cells is not missed.
    pub cell_size: f32,
    /// Between probes in open space: 4 m.
    pub spacing: f32,
    /// A larger level gets larger cells: 8 million.
    pub max_cells: u32,
    /// For each probe's reverberation: 128.
    pub rays: u32,
    /// Whether to bake only between the two corners of `region`.
    pub has_region: bool,
    pub region: [SinewDVec3; 2],
    pub reserved: [u64; 8],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_probe_bake_settings() -> SinewProbeBakeSettings {
    let settings = BakeSettings::default();
    SinewProbeBakeSettings {
        cell_size: settings.cell_size,
        spacing: settings.spacing,
        max_cells: settings.max_cells,
        rays: settings.rays,
        has_region: false,
        region: [SinewDVec3::default(); 2],
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_probe_field_bake(
    scene: *const SinewAcousticScene,
    settings: *const SinewProbeBakeSettings,
    jobs: *const SinewJobs,
    field: *mut *mut SinewProbeField,
) -> SinewStatus {
    create(field, || {
        let given = get(settings)?;
        given.reserved.check::<SinewProbeBakeSettings>()?;
        let mut settings = BakeSettings::default()
            .with_cell_size(given.cell_size)
            .with_spacing(given.spacing)
            .with_max_cells(given.max_cells)
            .with_rays(given.rays);
        if given.has_region {
            settings = settings.with_region(given.region[0], given.region[1]);
        }
        Ok(ProbeField::bake(
            &*read(scene)?,
            &settings,
            &host_jobs(jobs)?,
        )?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_probe_field_destroy(field: *mut SinewProbeField) -> SinewStatus {
    destroy(field)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_probe_field_save(
    field: *const SinewProbeField,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(field)?.save()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_probe_field_load(
    bytes: *const u8,
    size: usize,
    field: *mut *mut SinewProbeField,
) -> SinewStatus {
    create(field, || Ok(ProbeField::load(slice(bytes, size)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_probe_field_draw(
    field: *const SinewProbeField,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(field, (lines, capacity, count))
}

/// Add the static occluders that it was baked for first.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_add_field(
    scene: *mut SinewAcousticScene,
    field: *const SinewProbeField,
    id: *mut SinewProbeFieldId,
) -> SinewStatus {
    give_id(id, || Ok(write(scene)?.add_field(&*read(field)?)?.to_c()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_scene_remove_field(
    scene: *mut SinewAcousticScene,
    field: SinewProbeFieldId,
) -> SinewStatus {
    run(|| Ok(write(scene)?.remove_field(field.id())?))
}
