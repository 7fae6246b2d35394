// Static and dynamic trees.
#include "check.h"

static bool other_than(void *index, uint32_t candidate) { return candidate != *(uint32_t *)index; }

static bool fell(void *tree, uint32_t candidate) {
    FAILS(SINEW_BUSY, sinew_tree_destroy(tree));
    return candidate < 12;
}

// It sees what is within 0.5 m of the Z axis, from Z = 0 to 4.
static const float camera[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0.25f, 0, 0, 0, 0, 1};

static void triangles(void) {
    SinewTreeDef def = sinew_default_tree_def();
    def.triangles = cube;
    def.method = SINEW_BUILD_METHOD_MORTON;
    def.leaf_size = 2;
    def.is_quantized = true;
    SinewTree *built, *tree;
    OK(sinew_tree_create(&def, &threads, &built));
    SAVE(sinew_tree_save, built);
    OK(sinew_tree_destroy(built));
    FAILS(SINEW_BAD_FILE, sinew_tree_load(bytes, size - 1, &tree));
    OK(sinew_tree_load(bytes, size, &tree));
    uint64_t hash = fold(0, bytes, size);
    free(bytes);

    SinewRay rays[16];
    SinewTreeHit hits[16], hit;
    for (int i = 0; i < 16; i++) rays[i] = (SinewRay){{0.25f, 5, 0.125f}, {(float)i / 32, -1, 0.0625f}, 9};
    OK(sinew_tree_cast_rays(tree, rays, 16, hits));
    for (int i = 0; i < 16; i++) hash = fold(fold(hash, &hits[i].index, 4), &hits[i].distance, 4);
    report("rays", hash);
    CHECK(hits[0].found && !hits[15].found);

    size_t count;
    OK(sinew_tree_cast_ray(tree, rays, NULL, &hit));
    CHECK(hit.distance == 4 && hit.position.y == 1 && hit.normal.y == 1);
    uint32_t top = hit.index, indices[12];
    SinewTreeFilter filter = {.context = &top, .accepts = other_than};
    OK(sinew_tree_cast_ray(tree, rays, &filter, &hit));
    CHECK(hit.distance == 6);
    OK(sinew_tree_any_hit(tree, rays, &filter, &hit));
    CHECK(hit.distance == 6);
    OK(sinew_tree_cast_ray(tree, rays, &(SinewTreeFilter){.context = tree, .accepts = fell}, &hit));
    CHECK(hit.distance == 4);
    FAILS(SINEW_INVALID, sinew_tree_cast_ray(tree, rays, &(SinewTreeFilter){.reserved = {1}}, &hit));
    OK(sinew_tree_all_hits(tree, rays, NULL, hits, 16, &count));
    CHECK(count == 2 && hits[0].distance == 4 && hits[1].distance == 6);
    OK(sinew_tree_cast_box(tree, (SinewAabb){{3, 0, 0}, {4, 0.5f, 0.5f}}, V(-4, 0, 0), &hit));
    CHECK(hit.distance == 0.5f && hit.position.x == 1.5f);
    OK(sinew_tree_nearest_point(tree, V(0, 0, 4), INFINITY, &hit));
    CHECK(hit.distance == 3 && hit.position.z == 1);
    OK(sinew_tree_overlap_box(tree, (SinewAabb){{-0.5f, 0, -0.5f}, {0.5f, 2, 0.5f}}, indices, 12, &count));
    CHECK(count == 2 && indices[0] == 6 && indices[1] == 7);
    OK(sinew_tree_overlap_sphere(tree, V(0, 0, -1), 0.5f, indices, 12, &count));
    CHECK(count == 2 && indices[0] == 0);
    OK(sinew_tree_overlap_frustum(tree, camera, indices, 12, &count));
    CHECK(count == 2 && indices[0] == 2);
    SinewAabb bounds;
    OK(sinew_tree_bounds(tree, &bounds));
    CHECK(bounds.min.x == -1 && bounds.max.z == 1);
    DRAWS(sinew_tree_draw, tree);

    FAILS(SINEW_INVALID, sinew_tree_cast_ray(tree, &(SinewRay){.max_distance = 1}, NULL, &hit));
    FAILS(SINEW_INVALID, sinew_tree_overlap_box(tree, (SinewAabb){.min = {NAN, 0, 0}}, NULL, 0, &count));
    OK(sinew_tree_destroy(tree));
    FAILS(SINEW_STALE_ID, sinew_tree_cast_ray(tree, rays, NULL, &hit));
    def.triangles.vertex_count = 7;
    FAILS(SINEW_INVALID, sinew_tree_create(&def, NULL, &tree));
}

static SinewAabb at(float z) { return (SinewAabb){{0, 0, z}, {1, 1, z + 1}}; }

static void boxes(void) {
    SinewDynamicTree *tree, *copy = NULL;
    SinewLeafId leaves[3];
    OK(sinew_dynamic_tree_create(&tree));
    for (uint32_t i = 0; i < 3; i++)
        OK(sinew_dynamic_tree_insert(tree, at(3 * (float)i), 10 + i, &leaves[i]));
    OK(sinew_dynamic_tree_copy(tree, &copy));
    FAILS(SINEW_BUSY, sinew_dynamic_tree_copy(tree, &tree));

    SinewRay ray = {{0.5f, 0.5f, 20}, {0, 0, -1}, INFINITY};
    SinewTreeHit hit;
    uint32_t values[3];
    size_t count;
    OK(sinew_dynamic_tree_cast_box(tree, at(9), V(0, 0, -4), &hit));
    CHECK(hit.index == 12 && hit.distance == 0.5f);
    OK(sinew_dynamic_tree_nearest_point(tree, V(0, 3, 3), 5, &hit));
    CHECK(hit.index == 11 && hit.distance == 2);
    OK(sinew_dynamic_tree_overlap_frustum(tree, camera, values, 3, &count));
    CHECK(count == 2 && values[1] == 11);

    SinewLeafPair pair;
    bool changed;
    OK(sinew_dynamic_tree_set_bounds(tree, leaves, (SinewAabb[]){at(6.5f), at(-5)}, 2));
    OK(sinew_dynamic_tree_pairs(tree, &pair, 1, &count));
    CHECK(count == 1 && pair.values[0] == 10 && pair.values[1] == 12);
    OK(sinew_dynamic_tree_move_leaf(tree, leaves[1], at(-9), 0.25f, &changed));
    OK(sinew_dynamic_tree_overlap_box(tree, at(-10.125f), values, 3, &count));
    CHECK(changed && count == 1 && values[0] == 11);
    OK(sinew_dynamic_tree_remove(tree, leaves[2]));
    FAILS(SINEW_STALE_ID, sinew_dynamic_tree_remove(tree, leaves[2]));
    OK(sinew_dynamic_tree_cast_ray(tree, &ray, NULL, &hit));
    CHECK(hit.index == 10);

    OK(sinew_dynamic_tree_copy(copy, &tree));
    OK(sinew_dynamic_tree_cast_ray(tree, &ray, NULL, &hit));
    CHECK(hit.index == 12 && hit.distance == 13);
    DRAWS(sinew_dynamic_tree_draw, tree);
    OK(sinew_dynamic_tree_destroy(tree));
    OK(sinew_dynamic_tree_destroy(copy));
}

void test_rays(void) {
    triangles();
    boxes();
}
