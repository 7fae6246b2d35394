// The game of game.c, played over a slow network.
#include "game.h"

static const uint8_t entropy[32] = {9};
static Game host, guest;
static SinewLinkServer *listener;
static SinewLinkClient *uplink;
static SinewGameServer *server;
static SinewGameClient *client;
static uint64_t now;

// How many events of each kind each end has had, and the last of them.
typedef struct {
    int counts[SINEW_GAME_EVENT_KIND_RESUMED + 1];
    SinewGameEvent last[SINEW_GAME_EVENT_KIND_RESUMED + 1];
    Chat chat;
    Fire bang;
} Log;
static Log at_server, at_client;

static bool note(Log *log, SinewGameEvent event) {
    log->counts[event.kind]++;
    log->last[event.kind] = event;
    return event.kind != SINEW_GAME_EVENT_KIND_NONE;
}

static void play(int frames) {
    for (SinewGameEvent event; frames > 0; frames--) {
        now += 16667;
        OK(sinew_game_server_update(server, listener, now));
        OK(sinew_game_client_update(client, uplink, now));
        do {
            OK(sinew_game_server_next_event(server, &event));
            if (event.type_index == CHAT)
                OK(sinew_game_server_event_value(server, &at_server.chat, sizeof(Chat)));
        } while (note(&at_server, event));
        do {
            OK(sinew_game_client_next_event(client, &event));
            if (event.kind == SINEW_GAME_EVENT_KIND_MESSAGE) {
                OK(sinew_game_client_event_value(client, &at_client.chat, sizeof(Chat)));
            } else if (event.kind == SINEW_GAME_EVENT_KIND_EFFECT) {
                OK(sinew_game_client_event_value(client, &at_client.bang, sizeof(Fire)));
            }
        } while (note(&at_client, event));
    }
}

static void start(const SinewGameServerConfig *config, size_t clients_types) {
    SinewLinkServerConfig link = sinew_default_link_server_config();
    SinewLinkClientConfig own = sinew_default_link_client_config();
    SinewConditions slow = {.delay = 0.03125};
    SinewGrant grant = sinew_default_grant(1);
    SinewSwitch *network;
    SinewToken token;
    link.entropy = entropy;
    OK(sinew_link_server_create(&link, now = 0, &listener));
    OK(sinew_link_server_add_switch(listener, 1, &network));
    OK(sinew_switch_set_conditions(network, &slow, &slow));
    OK(sinew_link_server_invite(listener, &grant, &token));
    own.network = network;
    OK(sinew_link_client_create(&own, &token, now, &uplink));
    OK(sinew_switch_destroy(network));

    SinewSimulationDef simulation = simulation_of(&host);
    SinewGameClientConfig view = sinew_default_game_client_config();
    OK(sinew_game_server_create(config, &simulation, &server));
    simulation.context = &guest, simulation.type_count = clients_types;
    OK(sinew_game_client_create(&view, &simulation, &client));
    play(50);
}

static void end(void) {
    OK(sinew_game_client_destroy(client));
    OK(sinew_game_server_destroy(server));
    OK(sinew_link_client_destroy(uplink));
    OK(sinew_link_server_destroy(listener));
    CHECK(host.snapshots == 0 && guest.snapshots == 0);
}

static void match(void) {
    SinewEntityInfo me;
    size_t count;
    OK(sinew_game_client_entities(client, &me, 1, &count));
    CHECK(count == 1 && me.owner == 1 && me.role == SINEW_ROLE_PREDICTED);
    CHECK(at_server.last[SINEW_GAME_EVENT_KIND_JOINED].client == 1 &&
          at_client.counts[SINEW_GAME_EVENT_KIND_SYNCED] == 1);
    OK(sinew_game_client_set_input(client, me.entity, WALK, &(Walk){{4, 0, 100}}, sizeof(Walk)));
    OK(sinew_game_client_act(client, me.entity, FIRE, &(Fire){1.5f}, sizeof(Fire)));
    OK(sinew_game_client_send(client, uplink, CHAT, &(Chat){-2, "héllo"}, sizeof(Chat)));
    play(20);
    Pawn shown, latest, truth;
    bool found;
    OK(sinew_game_client_shown(client, me.entity, PAWN, &shown, sizeof shown, &found));
    OK(sinew_game_client_latest(client, me.entity, PAWN, &latest, sizeof latest, NULL));
    OK(sinew_game_server_get(server, me.entity, PAWN, &truth, sizeof truth, NULL));
    CHECK(found && shown.position.x > truth.position.x && truth.position.x > latest.position.x);
    CHECK(truth.position.z == 2 * truth.position.x && latest.ammo == 4 && latest.scores[1] == -3);
    NEAR(latest.facing.y, sin(0.75), 1e-3);
    CHECK(at_server.chat.mood == -2 && strcmp(at_server.chat.text, "héllo") == 0);
    CHECK(at_client.counts[SINEW_GAME_EVENT_KIND_EFFECT] == 1 && at_client.bang.power == 1.5f);
    SinewNetId shot = at_client.last[SINEW_GAME_EVENT_KIND_MERGED].entity;
    OK(sinew_game_client_latest(client, shot, PAWN, &latest, sizeof latest, &found));
    CHECK(found && latest.is_shot && latest.parent.bits == me.entity.bits);

    // The client cannot foresee what the server does by itself.
    int restores = guest.restores;
    OK(sinew_game_server_act(server, me.entity, FIRE, &(Fire){0.5f}, sizeof(Fire)));
    OK(sinew_game_server_send(server, listener, 1, CHAT, &(Chat){7, "fifteen letters"}, sizeof(Chat)));
    play(20);
    SinewGameClientInfo info;
    uint64_t hash, tick;
    OK(sinew_game_client_info(client, &info));
    OK(sinew_game_server_tick(server, &tick));
    OK(sinew_game_server_hash(server, &hash));
    CHECK(guest.restores > restores && info.corrections > 0 && info.id == 1 && info.tick > tick);
    CHECK(strcmp(at_client.chat.text, "fifteen letters") == 0 && host.asked > 0 && host.surrounded > 0);
    SAVE(sinew_game_server_save_recording, server);
    report("replication", fold(fold(hash, &info.state_bytes, 8), bytes, size));

    Game replayed = {0};
    SinewSimulationDef simulation = simulation_of(&replayed);
    uint64_t other;
    OK(sinew_recording_replay(bytes, size, &simulation, &other));
    CHECK(other == hash);
    replayed.drift = 1;
    FAILS(SINEW_INVALID, sinew_recording_replay(bytes, size, &simulation, &other));
    SAYS("tick");
    free(bytes);

    FAILS(SINEW_INVALID, sinew_game_client_act(client, me.entity, WALK, &(Walk){{0, 0, 0}}, sizeof(Walk)));
    SAYS("another use");
    FAILS(SINEW_INVALID, sinew_game_client_act(client, me.entity, FIRE, &shown, sizeof shown));
    FAILS(SINEW_INVALID, sinew_game_client_act(client, me.entity, TYPES, &shown, sizeof shown));
    FAILS(SINEW_INVALID, sinew_game_client_act(client, me.entity, FIRE, &(Fire){NAN}, sizeof(Fire)));
    SAYS("fire");
    FAILS(SINEW_NULL_POINTER, sinew_game_client_act(client, me.entity, FIRE, NULL, sizeof(Fire)));
    FAILS(SINEW_INVALID, sinew_game_client_event_value(client, &shown, sizeof shown));

    OK(sinew_game_server_set_focus(server, 1, &P(0, 0, 0)));
    OK(sinew_game_server_announce(server, FIRE, &(Fire){0}, sizeof(Fire)));
    play(15);
    OK(sinew_game_server_announce(server, FIRE, &(Fire){1}, sizeof(Fire)));
    play(15);
    CHECK(at_client.counts[SINEW_GAME_EVENT_KIND_OWNER_CHANGED] == 2 && host.weighed > 0);
    CHECK(at_client.counts[SINEW_GAME_EVENT_KIND_DESPAWNED] == 2);
    FAILS(SINEW_STALE_ID, sinew_game_server_act(server, shot, FIRE, &(Fire){1}, sizeof(Fire)));

    FAILS(SINEW_STALE_ID, sinew_game_server_get(server, shot, PAWN, &truth, sizeof truth, NULL));
    FAILS(SINEW_STALE_ID, sinew_game_server_set_focus(server, 2, NULL));
    OK(sinew_game_client_shown(client, shot, PAWN, &shown, sizeof shown, &found));
    CHECK(!found);

    FAILS(SINEW_INVALID, sinew_game_server_load_level(server, "moon", 4));
    OK(sinew_game_server_load_level(server, "yard", 4));
    play(20);
    OK(sinew_game_client_entities(client, &me, 1, &count));
    CHECK(guest.loads == 2 && count == 1);
}

static void declarations(const SinewGameServerConfig *config) {
    SinewSimulationDef simulation = simulation_of(&host);
    SinewFieldDef field = sinew_exact_field("late", SINEW_FIELD_TYPE_UINT32, 1);
    simulation.types = &(SinewTypeDef){"odd", SINEW_TYPE_USE_COMPONENT, 4, &field, .field_count = 1};
    simulation.type_count = 1;
    FAILS(SINEW_INVALID, sinew_game_server_create(config, &simulation, &server));
    SAYS("\"late\" does not lie within its struct");
    field = sinew_real_field("coarse", SINEW_FIELD_TYPE_FLOAT, 0, 0, 1);
    FAILS(SINEW_INVALID, sinew_game_server_create(config, &simulation, &server));
    SAYS("coarse");
    simulation.restore = NULL;
    FAILS(SINEW_NULL_POINTER, sinew_game_server_create(config, &simulation, &server));
    SAYS("restore");
}

// The second server's types are compared with the first's, and valgrind sees if that reads past the text's
// end.
static void half_written_text(const SinewGameServerConfig *config) {
    Game game = {0};
    SinewSimulationDef simulation = simulation_of(&game);
    SinewTypeDef types[TYPES];
    Chat *chat = malloc(sizeof *chat);
    chat->mood = 0;
    strcpy(chat->text, "hi");
    simulation.types = memcpy(types, simulation.types, sizeof types);
    types[CHAT].defaults = chat;
    for (int i = 0; i < 2; i++) {
        OK(sinew_game_server_create(config, &simulation, &server));
        OK(sinew_game_server_destroy(server));
    }
    free(chat);
}

void test_replication(void) {
    SinewGameServerConfig config = sinew_default_game_server_config();
    config.level = "yard", config.level_size = 4, config.records = true;
    declarations(&config);
    half_written_text(&config);
    start(&config, TYPES);
    match();
    end();

    // A server that goes on from a save, and a client that lacks a type.
    SinewNetId saved = {SINEW_ID_BITS(100, 4)}, entity;
    size_t count;
    Pawn pawn;
    config.saved = &saved, config.saved_size = sizeof saved;
    start(&config, TYPES - 1);
    CHECK(at_client.counts[SINEW_GAME_EVENT_KIND_MISMATCH] == 1);
    CHECK(at_server.last[SINEW_GAME_EVENT_KIND_DISCONNECTED].fault == SINEW_FAULT_REGISTRY);
    OK(sinew_game_server_entities(server, &entity, 1, &count));
    OK(sinew_game_server_set_input(server, entity, WALK, &(Walk){{8, 0, 0}}, sizeof(Walk)));
    play(10);
    OK(sinew_game_server_get(server, saved, PAWN, &pawn, sizeof pawn, NULL));
    CHECK(pawn.position.x > 1);
    end();
}
