// Navmeshes, crowds and grids.
#include "check.h"

static uint64_t hash_of(const SinewNavMesh *mesh) {
    uint64_t hash;
    OK(sinew_nav_mesh_hash(mesh, &hash));
    return hash;
}

static SinewNavPlace nearest(const SinewNavMesh *mesh, SinewDVec3 point) {
    SinewNavPlace place;
    OK(sinew_nav_mesh_nearest(mesh, point, 1, NULL, &place));
    return place;
}

// A floor with a pillar in its middle.
static SinewNavMesh *bake(void) {
    SinewNavBakeSettings settings = sinew_default_nav_bake_settings();
    settings.radius = 0.5f, settings.cell_size = 0.5f, settings.tile_cells = 32;
    SinewSoup soup = {.origin = {0, 1, 0}, .triangles = ground, .areas = (uint8_t[]){0, 1}};
    SinewNavMesh *whole, *mesh;
    SinewNavBaker *baker;
    SinewSoupId level;
    size_t left;
    OK(sinew_nav_mesh_bake(&soup, &settings, &threads, &whole));
    OK(sinew_nav_mesh_create(&mesh));
    OK(sinew_nav_baker_create(&settings, &baker));
    OK(sinew_nav_baker_add_soup(baker, &soup, &level));
    OK(sinew_nav_baker_update(baker, mesh, 1, NULL, &left));
    CHECK(left == 3);
    OK(sinew_nav_baker_update(baker, mesh, SIZE_MAX, NULL, NULL));
    CHECK(hash_of(mesh) == hash_of(whole));
    SinewNavPlace before = nearest(mesh, P(3, 1, 3));

    SinewVolumeDef def = sinew_default_volume_def();
    SinewVolumeId pillar;
    OK(sinew_nav_baker_add_volume(baker, &def, &pillar));
    def.kind = SINEW_VOLUME_KIND_CUBOID, def.half_extents = V(1, 3, 2);
    OK(sinew_nav_baker_set_volume(baker, pillar, &def));
    OK(sinew_nav_baker_update(baker, mesh, SIZE_MAX, &threads, NULL));
    FAILS(SINEW_STALE_ID, sinew_nav_mesh_move_along(mesh, &before, P(3, 1, 4), NULL, &before));

    OK(sinew_nav_baker_remove_volume(baker, pillar));
    OK(sinew_nav_baker_remove_soup(baker, level));
    FAILS(SINEW_STALE_ID, sinew_nav_baker_remove_soup(baker, level));
    OK(sinew_nav_baker_clear_pending(baker));
    OK(sinew_nav_baker_update(baker, mesh, 0, NULL, &left));
    CHECK(left == 0);
    OK(sinew_nav_baker_destroy(baker));

    OK(sinew_nav_mesh_copy(mesh, &whole));
    OK(sinew_nav_mesh_destroy(mesh));
    SAVE(sinew_nav_mesh_save, whole);
    OK(sinew_nav_mesh_load(bytes, size, &mesh));
    CHECK(hash_of(mesh) == hash_of(whole));
    free(bytes);
    OK(sinew_nav_mesh_destroy(whole));
    return mesh;
}

static void routes(const SinewNavMesh *mesh) {
    SinewRouteRequest request = {nearest(mesh, P(-6, 1, 0)), nearest(mesh, P(6, 1, 0.5)), .shortest = true};
    SinewNavHit hit;
    OK(sinew_nav_mesh_cast_ray(mesh, &request.from, request.to.position, NULL, &hit));
    CHECK(hit.fraction < 0.5 && hit.wall.x < -0.9f);
    OK(sinew_nav_mesh_move_along(mesh, &request.from, P(-6, 1, 1), NULL, &hit.place));
    CHECK(hit.place.position.z == 1);

    SinewMeshSearch *search;
    SinewSearchStatus status;
    SinewWaypoint waypoints[8];
    SinewDVec3 points[8];
    size_t count, draped;
    OK(sinew_mesh_search_create(&search));
    OK(sinew_mesh_search_begin(search, mesh, &request));
    OK(sinew_mesh_search_run(search, mesh, 1, &status));
    CHECK(status == SINEW_SEARCH_STATUS_SEARCHING);
    OK(sinew_mesh_search_run(search, mesh, UINT32_MAX, &status));
    OK(sinew_mesh_search_waypoints(search, waypoints, 8, &count));
    OK(sinew_mesh_search_drape(search, mesh, 0.1f, points, 8, &draped));
    CHECK(status == SINEW_SEARCH_STATUS_FOUND && count > 2 && draped == count && points[1].z > 2);
    uint64_t hash = hash_of(mesh);
    for (size_t i = 0; i < count; i++) hash = fold(hash, &waypoints[i].place.position, sizeof(SinewDVec3));
    report("navmesh", hash);

    SinewNavPlace place;
    OK(sinew_mesh_search_random_place(search, mesh, &request.from, 2, NULL, 5, &place));
    CHECK(hypot(place.position.x + 6, place.position.z) <= 2);
    SinewAreas areas = sinew_default_areas();
    areas.costs[1] = INFINITY;
    request.areas = &areas;
    OK(sinew_mesh_search_begin(search, mesh, &request));
    OK(sinew_mesh_search_run(search, mesh, UINT32_MAX, &status));
    CHECK(status == SINEW_SEARCH_STATUS_UNREACHABLE);
    areas.costs[1] = -1;
    FAILS(SINEW_INVALID, sinew_mesh_search_begin(search, mesh, &request));
    place.position.x += 50;
    FAILS(SINEW_INVALID, sinew_nav_mesh_cast_ray(mesh, &place, P(0, 0, 0), NULL, &hit));
    memset(place.polygon, 0xff, sizeof place.polygon);
    FAILS(SINEW_INVALID, sinew_nav_mesh_cast_ray(mesh, &place, P(0, 0, 0), NULL, &hit));
    FAILS(SINEW_INVALID, sinew_nav_mesh_nearest(mesh, P(0, 50, 0), 1, NULL, &place));
    OK(sinew_mesh_search_destroy(search));
}

// Two islands, and a jump between them.
static void crowds(void) {
    SinewDVec3 corners[] = {{0, 0, 0}, {0, 0, 4}, {4, 0, 4}, {4, 0, 0}, {6, 0, 0}, {6, 0, 4}, {12, 0, 2}};
    SinewNavMesh *mesh;
    OK(sinew_nav_mesh_from_polygons(corners, 7, (uint32_t[]){0, 1, 2, 3, 4, 5, 6}, (uint8_t[]){4, 3}, NULL, 2,
                                    &mesh));
    SinewNavLinkDef jump = sinew_default_nav_link_def();
    SinewNavLinkId link;
    jump.from = P(3.5, 0, 2), jump.to = P(6.5, 0, 2), jump.is_open = false, jump.user_data = 4;
    OK(sinew_nav_mesh_add_link(mesh, &jump, &link));
    OK(sinew_nav_mesh_link(mesh, link, &jump));
    jump.is_open = true;
    OK(sinew_nav_mesh_set_link(mesh, link, &jump));

    SinewCrowdSettings settings = sinew_default_crowd_settings();
    SinewCrowdAgentDef def = sinew_default_crowd_agent_def();
    SinewCrowd *crowd, *copy = NULL;
    SinewCrowdAgentId runner, idler;
    settings.arrival = 0.25f, def.radius = 0.25f, def.max_speed = 4, def.user_data = 3;
    OK(sinew_crowd_create(&settings, &crowd));
    OK(sinew_crowd_add(crowd, mesh, &def, P(1, 0, 1), &runner));
    OK(sinew_crowd_add(crowd, mesh, &def, P(2, 0, 1.5), &idler));
    OK(sinew_crowd_set_goal(crowd, runner, P(8, 0, 2)));
    SinewCrowdEvent events[8];
    size_t count = 0, more;
    for (int i = 0; i < 40; i++, count += more) {
        OK(sinew_crowd_step(crowd, mesh, 0.125f));
        OK(sinew_crowd_events(crowd, events + count, 8 - count, &more));
    }
    CHECK(count == 3 && events[0].kind == SINEW_CROWD_EVENT_KIND_ENTERED_LINK && events[0].position.x == 6.5);
    CHECK(events[1].link.bits == link.bits && events[2].kind == SINEW_CROWD_EVENT_KIND_ARRIVED);
    uint64_t hash, other;
    OK(sinew_crowd_hash(crowd, &hash));
    report("crowd", hash);

    OK(sinew_crowd_copy(crowd, &copy));
    SinewCrowdAgentInfo info[2];
    def.user_data = 5;
    OK(sinew_crowd_set_def(crowd, idler, &def));
    OK(sinew_crowd_teleport(crowd, mesh, idler, P(7, 0, 1)));
    OK(sinew_crowd_set_position(crowd, mesh, runner, P(8.5, 0, 2)));
    OK(sinew_crowd_set_goal(crowd, runner, P(1, 0, 1)));
    OK(sinew_crowd_stop(crowd, runner));
    OK(sinew_crowd_agents(crowd, info, 2, &count));
    CHECK(info[0].state == SINEW_CROWD_AGENT_STATE_IDLE && info[0].position.x == 8.5);
    CHECK(info[1].agent.bits == idler.bits && info[1].user_data == 5 && info[1].position.x == 7);
    OK(sinew_crowd_remove(crowd, idler));
    FAILS(SINEW_STALE_ID, sinew_crowd_agent(crowd, idler, info));
    OK(sinew_crowd_destroy(crowd));

    SAVE(sinew_crowd_save, copy);
    OK(sinew_crowd_load(bytes, size, &crowd));
    OK(sinew_crowd_hash(crowd, &other));
    CHECK(other == hash);
    free(bytes);
    OK(sinew_nav_mesh_remove_link(mesh, link));
    FAILS(SINEW_STALE_ID, sinew_nav_mesh_link(mesh, link, &jump));
    OK(sinew_crowd_destroy(crowd));
    OK(sinew_crowd_destroy(copy));
    OK(sinew_nav_mesh_destroy(mesh));
}

static void grids(void) {
    const float W = INFINITY, costs[] = {1, 1, W, 1, 1, 1, 1, W, 1, 1, 1, 1, 1, 1, 1};
    SinewCell start = {0, 0}, goal = {4, 0}, gap = {2, 2}, path[8];
    SinewGrid *grid, *copy = NULL;
    SinewGridSearch *search;
    SinewSearchStatus status;
    size_t count, smoothed;
    bool yes;
    OK(sinew_grid_create(5, 3, costs, &grid));
    OK(sinew_grid_search_create(&search));
    OK(sinew_grid_search_begin(search, grid,
                               &(SinewGridRequest){start, goal, .neighbors = SINEW_NEIGHBORS_FOUR}));
    OK(sinew_grid_search_run(search, grid, UINT32_MAX, &status));
    OK(sinew_grid_search_path(search, NULL, path, 8, &count));
    OK(sinew_grid_search_path(search, grid, path, 8, &smoothed));
    CHECK(status == SINEW_SEARCH_STATUS_FOUND && smoothed == 4 && count >= 4 && path[1].y == 2);
    OK(sinew_grid_has_line_of_sight(grid, start, goal, &yes));
    CHECK(!yes);

    SinewFlowField *field;
    SinewFlow flow;
    OK(sinew_grid_set_costs(grid, &gap, (float[]){3}, 1));
    OK(sinew_flow_field_create(&field));
    OK(sinew_flow_field_fill(field, grid, &goal, 1, SINEW_NEIGHBORS_FOUR));
    OK(sinew_flow_field_at(field, (SinewCell){1, 2}, &flow));
    CHECK(flow.cost == 7 && flow.next.x == 2);

    SinewObstacleId cart;
    float cost;
    OK(sinew_grid_add_obstacle(grid, (SinewCell){0, 2}, 2, 1, (bool[]){false, true}, &cart));
    OK(sinew_grid_cost(grid, gap, &cost));
    CHECK(cost == 3);
    OK(sinew_grid_move_obstacle(grid, cart, (SinewCell){1, 2}));
    OK(sinew_grid_are_connected(grid, start, goal, &yes));
    CHECK(!yes);
    uint64_t hash;
    OK(sinew_grid_hash(grid, &hash));
    report("grid", hash);

    OK(sinew_grid_copy(grid, &copy));
    OK(sinew_grid_destroy(grid));
    SAVE(sinew_grid_save, copy);
    OK(sinew_grid_load(bytes, size, &grid));
    free(bytes);
    OK(sinew_grid_remove_obstacle(grid, cart));
    OK(sinew_grid_are_connected(grid, start, goal, &yes));
    CHECK(yes);
    OK(sinew_grid_destroy(grid));
    FAILS(SINEW_INVALID, sinew_grid_create(1u << 20, 1, NULL, &grid));
    OK(sinew_grid_destroy(copy));
    OK(sinew_grid_search_destroy(search));
    OK(sinew_flow_field_destroy(field));
}

void test_navigation(void) {
    SinewNavMesh *mesh = bake();
    routes(mesh);
    DRAWS(sinew_nav_mesh_draw, mesh);
    OK(sinew_nav_mesh_destroy(mesh));
    crowds();
    grids();
}
