//! A world as a whole: its settings, steps, snapshots and files.

use sinew_physics::{Counts, Settings, Snapshot, World};

use crate::prelude::*;

/// Bodies, colliders, joints, characters and vehicles.
pub struct SinewWorld(World);

/// A world at one moment. It can be restored any number of times, into any world.
pub struct SinewWorldSnapshot(Snapshot);
objects!(SinewWorld: World, SinewWorldSnapshot: Snapshot);

#[repr(C)]
pub struct SinewWorldSettings {
    /// 9.81 down.
    pub gravity: SinewVec3,
    /// Whether bodies at rest fall asleep: true.
    pub sleep: bool,
    /// How slow is at rest, and for how long: 0.05 m/s and 0.5 s.
    pub sleep_speed: f32,
    pub sleep_delay: f32,
    /// Colliders that meet faster make a hit event: 1 m/s.
    pub hit_speed: f32,
    /// More hold taller stacks and longer chains: 4.
    pub substeps: u32,
    /// A contact's stiffness and damping: 120 and 10.
    pub contact_hertz: f32,
    pub contact_damping_ratio: f32,
    /// How fast overlap is undone: 3 m/s.
    pub max_push_speed: f32,
    /// Nothing bounces more slowly: 1 m/s.
    pub bounce_threshold: f32,
    pub reserved: [u64; 8],
}
mirror!(SinewWorldSettings: Settings {
    gravity,
    sleep,
    sleep_speed,
    sleep_delay,
    hit_speed,
    substeps = solver.substeps,
    contact_hertz = solver.contact_hertz,
    contact_damping_ratio = solver.contact_damping_ratio,
    max_push_speed = solver.max_push_speed,
    bounce_threshold = solver.bounce_threshold,
});

/// How much a world holds.
#[repr(C)]
pub struct SinewWorldCounts {
    pub bodies: usize,
    pub awake_bodies: usize,
    pub colliders: usize,
    pub contacts: usize,
    pub joints: usize,
    pub characters: usize,
    pub vehicles: usize,
    pub reserved: [u32; 16],
}
report!(SinewWorldCounts: Counts {
    bodies, awake_bodies, colliders, contacts, joints, characters, vehicles,
});

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_world_settings() -> SinewWorldSettings {
    Settings::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_create(
    settings: *const SinewWorldSettings,
    world: *mut *mut SinewWorld,
) -> SinewStatus {
    create(world, || {
        let mut world = World::new();
        world.set_settings(get(settings)?.to_rust()?)?;
        Ok(world)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_destroy(world: *mut SinewWorld) -> SinewStatus {
    destroy(world)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_settings(
    world: *const SinewWorld,
    settings: *mut SinewWorldSettings,
) -> SinewStatus {
    give(settings, || Ok(read(world)?.settings().to_c()))
}

/// A change of gravity wakes every body.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_set_settings(
    world: *mut SinewWorld,
    settings: *const SinewWorldSettings,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_settings(get(settings)?.to_rust()?)?))
}

/// Steps by a microsecond to a second. A step of zero does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_step(
    world: *mut SinewWorld,
    seconds: f32,
    jobs: *const SinewJobs,
) -> SinewStatus {
    run(|| Ok(write(world)?.step_with(seconds, &host_jobs(jobs)?)?))
}

/// How many steps it has taken.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_tick(world: *const SinewWorld, tick: *mut u64) -> SinewStatus {
    give(tick, || Ok(read(world)?.tick()))
}

/// Bodies fall asleep in every fourth step, so worlds that are to agree need the same count.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_set_tick(world: *mut SinewWorld, tick: u64) -> SinewStatus {
    run(|| {
        write(world)?.set_tick(tick);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_counts(
    world: *const SinewWorld,
    counts: *mut SinewWorldCounts,
) -> SinewStatus {
    give(counts, || Ok(read(world)?.counts().to_c()))
}

/// A hash of all of it, which is the same on every target and in every language.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_hash(world: *const SinewWorld, hash: *mut u64) -> SinewStatus {
    give(hash, || Ok(read(world)?.hash()))
}

/// Overwrites `*snapshot`, or makes it if it is NULL. Using one again allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_snapshot(
    world: *const SinewWorld,
    snapshot: *mut *mut SinewWorldSnapshot,
) -> SinewStatus {
    renew((world, snapshot), World::snapshot, World::snapshot_into)
}

/// Goes back to a snapshot, and from there goes on bit for bit as it did.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_restore(
    world: *mut SinewWorld,
    snapshot: *const SinewWorldSnapshot,
) -> SinewStatus {
    run(|| {
        write(world)?.restore(&*read(snapshot)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_snapshot_destroy(snapshot: *mut SinewWorldSnapshot) -> SinewStatus {
    destroy(snapshot)
}

/// The whole world as a portable, versioned file.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_save(
    world: *const SinewWorld,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(world)?.save()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_load(
    bytes: *const u8,
    size: usize,
    world: *mut *mut SinewWorld,
) -> SinewStatus {
    create(world, || Ok(World::load(slice(bytes, size)?)?))
}

/// Its shapes, contacts and joints.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_draw(
    world: *const SinewWorld,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(world, (lines, capacity, count))
}
