#include <sinew.h>
#include <stdio.h>

int main(void) {
    SinewWorldSettings settings = sinew_default_world_settings();
    SinewWorld *world;
    sinew_world_create(&settings, &world);

    SinewColliderDef collider = sinew_default_collider_def();
    SinewBodyDef def = sinew_default_body_def();
    def.colliders = &collider;
    def.collider_count = 1;

    collider.shape = sinew_plane();
    def.kind = SINEW_BODY_KIND_STATIC;
    sinew_body_add(world, &def, NULL);

    SinewBodyId box;
    collider.shape = sinew_cuboid(0.5f, 0.5f, 0.5f);
    def.kind = SINEW_BODY_KIND_DYNAMIC;
    def.pose.position.y = 3;
    if (sinew_body_add(world, &def, &box) != SINEW_OK) {
        fprintf(stderr, "%s\n", sinew_last_error());
        return 1;
    }

    SinewPose pose;
    for (int i = 0; i < 120; i++) sinew_world_step(world, 1.0f / 60.0f, NULL);
    sinew_body_pose(world, box, &pose);
    printf("the box rests at %.2f m\n", pose.position.y);
    sinew_world_destroy(world);
}
