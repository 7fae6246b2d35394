#include "game.h"

static const Pawn fresh = {.facing = {0, 0, 0, 1}, .ammo = 5};

static Pawn *find(Game *game, SinewNetId id, bool add) {
    for (size_t i = 0; i < 8; i++) {
        if (game->state.slots[i].id.bits == id.bits) return &game->state.slots[i].pawn;
    }
    for (size_t i = 0; add && i < 8; i++) {
        if (game->state.slots[i].id.bits != 0) continue;
        game->state.slots[i].id = id;
        game->state.slots[i].pawn = fresh;
        return &game->state.slots[i].pawn;
    }
    return NULL;
}

static bool load(void *context, const uint8_t *level, size_t size) {
    Game *game = context;
    if (size != 4 || memcmp(level, "yard", 4) != 0) return false;
    memset(&game->state, 0, sizeof game->state);
    game->loads++;
    return true;
}

static bool resume(void *context, const uint8_t *saved, size_t size) {
    if (size == sizeof(SinewNetId)) memcpy(&((Game *)context)->saved, saved, size);
    return size == sizeof(SinewNetId);
}

static void fire(Game *game, SinewTick *tick) {
    SinewCommand commands[4];
    Fire fires[4];
    size_t count;
    OK(sinew_tick_actions(tick, FIRE, fires, sizeof(Fire), commands, 4, &count));
    for (size_t i = 0; i < count; i++) {
        SinewNetId shot, shooter = commands[i].entity;
        Pawn *pawn = find(game, shooter, false), seen;
        bool found;
        OK(sinew_tick_seen(tick, FIRE, i, shooter, PAWN, &seen, sizeof seen, &found));
        game->seen += !found;
        pawn->ammo--;
        pawn->scores[1] -= 3;
        pawn->facing = sinew_rotation_from_axis_angle(V(0, 1, 0), fires[i].power);
        OK(sinew_tick_effect(tick, shooter, BANG, &fires[i], sizeof(Fire)));
        OK(sinew_tick_spawn_from(tick, shooter, &shot));
        if (shot.bits == 0) continue;
        Pawn *bullet = find(game, shot, true);
        bullet->is_shot = true;
        bullet->parent = shooter;
    }
}

// An announcement of no power gives every shot to nobody, and any other ends them.
static void announced(Game *game, SinewTick *tick) {
    SinewCommand command;
    SinewNetId entities[8];
    Fire order;
    size_t count;
    OK(sinew_tick_announcements(tick, FIRE, &order, sizeof order, &command, 1, &count));
    if (count == 0) return;
    OK(sinew_tick_entities(tick, entities, 8, &count));
    for (size_t i = 0; i < count; i++) {
        uint64_t owner;
        if (!find(game, entities[i], false)->is_shot) continue;
        OK(sinew_tick_owner(tick, entities[i], &owner));
        CHECK((owner == SINEW_NO_CLIENT) == (order.power != 0));
        OK(order.power == 0 ? sinew_tick_set_owner(tick, entities[i], SINEW_NO_CLIENT)
                            : sinew_tick_despawn(tick, entities[i]));
    }
}

static void step(void *context, SinewTick *tick) {
    Game *game = context;
    SinewTickInfo info;
    SinewSessionChange changes[4];
    SinewCommand commands[4];
    Walk walks[4];
    size_t count;
    OK(sinew_tick_info(tick, &info));
    if (info.is_first && game->saved.bits != 0) {
        OK(sinew_tick_adopt(tick, game->saved, SINEW_NO_CLIENT));
        FAILS(SINEW_INVALID, sinew_tick_adopt(tick, game->saved, SINEW_NO_CLIENT));
        find(game, game->saved, true);
    }
    OK(sinew_tick_sessions(tick, changes, 4, &count));
    for (size_t i = 0; i < count; i++) {
        SinewNetId player;
        if (!changes[i].joined) continue;
        OK(sinew_tick_spawn(tick, changes[i].client, &player));
        find(game, player, true);
    }
    OK(sinew_tick_inputs(tick, WALK, walks, sizeof(Walk), commands, 4, &count));
    for (size_t i = 0; i < count; i++) {
        Pawn *pawn = find(game, commands[i].entity, false);
        pawn->position.x += (double)walks[i].velocity.x / 64 + game->drift;
        pawn->position.z += (double)walks[i].velocity.z / 64;
    }
    fire(game, tick);
    announced(game, tick);
}

static void read_pawn(void *game, SinewNetId entity, SinewStateWriter *state) {
    OK(sinew_state_put(state, PAWN, find(game, entity, false), sizeof(Pawn)));
}

static void write_pawn(void *game, SinewNetId entity, SinewRole role, const SinewStateReader *state) {
    bool differs;
    CHECK(role == SINEW_ROLE_PREDICTED);
    OK(sinew_state_differs(state, PAWN, &differs));
    if (differs || !find(game, entity, false)) {
        OK(sinew_state_get(state, PAWN, find(game, entity, true), sizeof(Pawn), NULL));
    }
}

static void remove_pawn(void *context, SinewNetId entity) {
    Game *game = context;
    for (size_t i = 0; i < 8; i++) {
        if (game->state.slots[i].id.bits == entity.bits) game->state.slots[i].id.bits = 0;
    }
}

static void snapshot(void *context, void **snapshot) {
    Game *game = context;
    if (*snapshot == NULL) *snapshot = malloc(sizeof(Pawns)), game->snapshots++;
    *(Pawns *)*snapshot = game->state;
}

static void restore(void *context, const void *snapshot) {
    ((Game *)context)->state = *(const Pawns *)snapshot;
    ((Game *)context)->restores++;
}

static void destroy_snapshot(void *game, void *snapshot) {
    ((Game *)game)->snapshots--;
    free(snapshot);
}

static void surroundings(void *game, SinewSurroundings *near, float lead) {
    SinewNetId first;
    OK(sinew_surroundings_get(near, 0, &first));
    if (first.bits != 0) OK(sinew_surroundings_add(near, first));
    ((Game *)game)->surrounded += first.bits != 0 && lead >= 0;
}

static bool allows(void *game, const SinewRequest *request) {
    ((Game *)game)->asked += request->type_index == FIRE;
    return request->owner == request->client;
}

static float weight(void *game, uint64_t client, SinewNetId entity) {
    ((Game *)game)->weighed += client == 1 && entity.bits != 0;
    return 1;
}

static SinewNetId leader(void *game, SinewNetId entity) { return find(game, entity, false)->parent; }

static uint64_t hash(void *game) { return ((Game *)game)->state.slots[0].pawn.ammo; }

// Its types hold until the next call.
SinewSimulationDef simulation_of(Game *game) {
    static SinewFieldDef fields[10];
    static SinewTypeDef types[TYPES];
    fields[0] =
        sinew_real_field("position", SINEW_FIELD_TYPE_DVEC3, offsetof(Pawn, position), 0.015625, 1000);
    fields[0].locates = true, fields[0].finer_bits = 2, fields[0].jump = 5;
    fields[1] = sinew_rotation_field("facing", offsetof(Pawn, facing), 12);
    fields[2] = sinew_range_field("ammo", SINEW_FIELD_TYPE_UINT8, offsetof(Pawn, ammo), 0, 9);
    fields[2].owner_only = true;
    fields[3] = sinew_exact_field("is_shot", SINEW_FIELD_TYPE_BOOL, offsetof(Pawn, is_shot));
    fields[3].constant = true;
    fields[4] = sinew_exact_field("scores", SINEW_FIELD_TYPE_INT16, offsetof(Pawn, scores));
    fields[4].count = 2;
    fields[5] = sinew_exact_field("parent", SINEW_FIELD_TYPE_NET_ID, offsetof(Pawn, parent));
    fields[6] = sinew_real_field("velocity", SINEW_FIELD_TYPE_VEC3, offsetof(Walk, velocity), 0.125, 8);
    fields[7] = sinew_real_field("power", SINEW_FIELD_TYPE_FLOAT, offsetof(Fire, power), 0.25, 4);
    fields[8] = sinew_exact_field("mood", SINEW_FIELD_TYPE_INT32, offsetof(Chat, mood));
    fields[9] = sinew_text_field("text", offsetof(Chat, text), 16);
    types[PAWN] =
        (SinewTypeDef){"pawn", SINEW_TYPE_USE_COMPONENT, sizeof(Pawn), fields, 6, .defaults = &fresh};
    types[WALK] = (SinewTypeDef){"walk", SINEW_TYPE_USE_INPUT, sizeof(Walk), fields + 6, .field_count = 1};
    types[FIRE] = (SinewTypeDef){"fire", SINEW_TYPE_USE_ACTION, sizeof(Fire), fields + 7, .field_count = 1};
    types[BANG] = (SinewTypeDef){"bang", SINEW_TYPE_USE_EFFECT, sizeof(Fire), fields + 7, .field_count = 1};
    types[CHAT] = (SinewTypeDef){"chat", SINEW_TYPE_USE_MESSAGE, sizeof(Chat), fields + 8, .field_count = 2};

    SinewSimulationDef def = sinew_default_simulation_def();
    def.context = game, def.types = types, def.type_count = TYPES;
    def.load = load, def.resume = resume, def.step = step;
    def.read = read_pawn, def.write = write_pawn, def.remove = remove_pawn;
    def.snapshot = snapshot, def.restore = restore, def.destroy_snapshot = destroy_snapshot;
    def.surroundings = surroundings, def.allows = allows, def.weight = weight;
    def.leader = leader, def.hash = hash;
    return def;
}
