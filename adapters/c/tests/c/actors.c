// Characters and vehicles.
#include "scene.h"

static void character(void) {
    SinewWorld *world = level_world();
    SinewCharacterDef def = sinew_default_character_def();
    def.spheres = (SinewBall[]){{{0, 0.5f, 0}, 0.5f}, {{0, 1.25f, 0}, 0.25f}};
    def.sphere_count = 2;
    def.pose.position.y = 0.125;
    SinewBodyId walker;
    OK(sinew_character_add(world, &def, &walker));
    OK(sinew_character_set_input(world, walker, &(SinewCharacterInput){.velocity = {3, 0, 0}}));
    SinewBump bump;
    size_t bumps = 0;
    for (int i = 0; i < 30 && bumps == 0; i++) {
        step(world, 1);
        OK(sinew_events_bumps(world, &bump, 1, &bumps));
    }
    CHECK(bumps == 1 && bump.character.bits == walker.bits && bump.normal.y == 1);
    step(world, 10);
    SinewCharacterInfo info;
    OK(sinew_character_info(world, walker, &info));
    CHECK(info.ground.found && info.ground.normal.y == 1 && info.input.velocity.x == 3);
    NEAR(info.own_velocity.x, 3, 1e-4);

    info.movement.gravity_scale = 0;
    OK(sinew_character_set_movement(world, walker, &info.movement));
    OK(sinew_character_set_velocity(world, walker, V(0, 6, 0)));
    step(world, 10);
    SinewCharacterState state;
    OK(sinew_character_state(world, walker, &state));
    CHECK(!state.is_grounded && state.velocity.y == 6);
    state.air_time = 4;
    OK(sinew_character_set_state(world, walker, &state));
    OK(sinew_character_info(world, walker, &info));
    CHECK(!info.ground.found && info.air_time == 4);
    FAILS(SINEW_INVALID, sinew_vehicle_remove(world, walker));
    OK(sinew_world_destroy(world));
}

static void vehicle(void) {
    SinewWorld *world = level_world();
    SinewBodyId car =
        add_shape(world, SINEW_BODY_KIND_DYNAMIC, sinew_cuboid(0.75f, 0.125f, 1.5f), P(0, 0.5, 0));
    SinewWheelDef wheels[3];
    for (int i = 0; i < 3; i++) {
        wheels[i] = sinew_default_wheel_def();
        wheels[i].position = i == 2 ? V(0, 0, 1.5f) : V(i == 0 ? 1 : -1, 0, -0.75f);
        wheels[i].drive = 1;
    }
    SinewVehicleDef def = sinew_default_vehicle_def();
    def.wheels = wheels, def.wheel_count = 3;
    def.torque = (SinewTorquePoint[]){{1000, 150}}, def.torque_count = 1;
    def.gears = (float[]){3, 2}, def.gear_count = 2;
    def.anti_roll_bars = (SinewAntiRollBar[]){{{0, 3}, 1}}, def.anti_roll_bar_count = 1;
    FAILS(SINEW_INVALID, sinew_vehicle_set_def(world, car, &def));
    def.anti_roll_bars = (SinewAntiRollBar[]){{{0, 1}, 1}};
    OK(sinew_vehicle_set_def(world, car, &def));
    FAILS(SINEW_INVALID,
          sinew_vehicle_set_input(world, car, &(SinewVehicleInput){.is_manual = true, .gear = 3}));
    OK(sinew_vehicle_set_input(world, car, &(SinewVehicleInput){.throttle = 1}));
    OK(sinew_vehicle_set_def(world, car, &def));
    step(world, 30);

    SinewVehicleInfo info;
    SinewWheelInfo read[3];
    size_t count;
    OK(sinew_vehicle_info(world, car, &info));
    OK(sinew_vehicle_wheels(world, car, read, 3, &count));
    CHECK(info.speed > 1 && info.gear == 1 && count == 3 && read[2].ground.found && read[2].load > 1000);
    NEAR(read[2].spin * wheels[2].radius, info.speed, 0.5);
    SinewVehicleState state;
    OK(sinew_vehicle_state(world, car, &state));
    CHECK(state.wheels[2].spin == read[2].spin);
    state.gear = 2;
    OK(sinew_vehicle_set_state(world, car, &state));
    OK(sinew_vehicle_info(world, car, &info));
    CHECK(info.gear == 2);
    OK(sinew_vehicle_remove(world, car));
    FAILS(SINEW_INVALID, sinew_vehicle_info(world, car, &info));
    OK(sinew_world_destroy(world));
}

void test_actors(void) {
    character();
    vehicle();
}
