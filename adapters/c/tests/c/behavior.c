// Trees whose leaves are C functions.
#include "check.h"

typedef struct {
    SinewAgents *agents;
    int entries, aborts, exits;
    SinewCall *kept;
} Game;

static void enter(const SinewLeafCall *leaf) {
    CHECK(*(uint64_t *)leaf->state == 0);
    ((Game *)leaf->context)->entries++;
    ((Game *)leaf->context)->kept = leaf->call;
}

static void leave(const SinewLeafCall *leaf, SinewOutcome outcome) {
    Game *game = leaf->context;
    FAILS(SINEW_STALE_ID, sinew_call_set(game->kept, "late", sinew_bool_value(true)));
    game->exits++;
    game->aborts += outcome == SINEW_OUTCOME_ABORTED;
}

// Takes as many ticks as its parameter says, and then writes a random number.
static SinewNodeStatus walk(const SinewLeafCall *leaf) {
    uint64_t *ticks = leaf->state;
    SinewValue wanted;
    float number;
    OK(sinew_call_param(leaf->call, "ticks", SINEW_VALUE_KIND_INTEGER, &wanted));
    if (++*ticks < (uint64_t)wanted.integer) return SINEW_NODE_STATUS_RUNNING;
    OK(sinew_call_random(leaf->call, &number));
    OK(sinew_call_output(leaf->call, "into", sinew_number_value(number)));
    return SINEW_NODE_STATUS_SUCCESS;
}

static SinewNodeStatus shout(const SinewLeafCall *leaf) {
    SinewCallInfo info;
    SinewValue name;
    OK(sinew_call_info(leaf->call, &info));
    CHECK(info.seconds == 0.25f && info.time >= 0.25);
    FAILS(SINEW_BUSY, sinew_agent_abort(((Game *)leaf->context)->agents, info.agent, NULL));
    OK(sinew_call_get(leaf->call, "name", SINEW_VALUE_KIND_TEXT, &name));
    OK(sinew_call_set(leaf->call, "said", name));
    OK(sinew_call_remove(leaf->call, "name"));
    OK(sinew_call_send(leaf->call, info.entity + 1, leaf->leaf_context));
    return 99;
}

static float eagerness(const SinewLeafCall *leaf) {
    FAILS(SINEW_INVALID, sinew_call_set(leaf->call, "key", sinew_bool_value(true)));
    return *(float *)leaf->leaf_context;
}

static const char patrol[] = "{\"root\": {\"type\": \"sequence\", \"children\": ["
                             "{\"call\": \"walk\", \"ticks\": 3, \"into\": {\"key\": \"luck\"}},"
                             "{\"type\": \"script\", \"code\": \"laps += STRIDE\"},"
                             "{\"type\": \"wait_for_event\", \"event\": \"bell\"}]}}";
static const char alarm[] =
    "{\"root\": {\"type\": \"utility\", \"children\": ["
    "{\"type\": \"option\", \"score\": \"eager\", \"children\": [{\"call\": \"shout\"}]}]}}";
static const char stroll[] = "<root BTCPP_format='4'><BehaviorTree ID='main'>"
                             "<walk ticks='2' into='{luck}'/></BehaviorTree></root>";

static SinewRegistry *make_registry(void) {
    static float score = 2;
    static char event[] = "help";
    SinewRegistry *registry;
    OK(sinew_registry_create(&registry));
    SinewLeafDef def = sinew_default_leaf_def();
    FAILS(SINEW_NULL_POINTER, sinew_registry_add_leaf(registry, "shout", &def));
    def.tick = shout, def.context = event;
    OK(sinew_registry_add_leaf(registry, "shout", &def));
    def.enter = enter, def.tick = walk, def.exit = leave, def.state_size = 257;
    FAILS(SINEW_INVALID, sinew_registry_add_leaf(registry, "walk", &def));
    def.state_size = sizeof(uint64_t);
    FAILS(SINEW_INVALID, sinew_registry_add_leaf(registry, "\xff", &def));
    OK(sinew_registry_add_leaf(registry, "walk", &def));
    OK(sinew_registry_add_scorer(registry, "eager", &score, eagerness));
    OK(sinew_registry_add_constant(registry, "STRIDE", sinew_integer_value(2)));
    return registry;
}

static SinewValue get(SinewAgents *agents, SinewBoardId board, const char *key, SinewValueKind kind) {
    SinewValue value;
    OK(sinew_board_get(agents, board, key, kind, &value));
    return value;
}

static void boards(SinewAgents *agents, SinewBoardId own) {
    SinewBoardId squad;
    OK(sinew_board_add(agents, &squad));
    OK(sinew_board_lay_on(agents, own, squad));
    OK(sinew_board_set(agents, squad, "goal", sinew_vector_value(P(1, 2, 3))));
    CHECK(get(agents, own, "goal", SINEW_VALUE_KIND_NONE).vector.z == 3);
    CHECK(get(agents, own, "goal", SINEW_VALUE_KIND_BOOL).kind == SINEW_VALUE_KIND_NONE);
    OK(sinew_board_set_here(agents, own, "goal", sinew_entity_value(8)));
    CHECK(get(agents, own, "goal", SINEW_VALUE_KIND_ENTITY).entity == 8);
    OK(sinew_board_unset(agents, own, "goal"));
    CHECK(get(agents, own, "goal", SINEW_VALUE_KIND_NONE).kind == SINEW_VALUE_KIND_VECTOR);
    FAILS(SINEW_INVALID, sinew_board_set(agents, own, "goal", sinew_text_value(NULL)));
    FAILS(SINEW_INVALID, sinew_board_set(agents, own, "goal", sinew_number_value(NAN)));
    OK(sinew_board_remove(agents, squad));
    FAILS(SINEW_STALE_ID, sinew_board_lay_on(agents, own, squad));
}

static void other_trees(Game *game, SinewAgentId agent, SinewBoardId board, const SinewRegistry *registry) {
    SinewBehaviorTree *tree;
    SinewNodeStatus status;
    FAILS(SINEW_BAD_FILE, sinew_behavior_tree_load("{\"root\": {\"call\": \"wlak\"}}", 26, registry, &tree));
    SAYS("walk");
    OK(sinew_behavior_tree_load(stroll, strlen(stroll), registry, &tree));
    OK(sinew_agent_set_tree(game->agents, agent, tree, game));
    OK(sinew_behavior_tree_destroy(tree));
    OK(sinew_agent_tick(game->agents, agent, 0.25f, game, &status));
    CHECK(status == SINEW_NODE_STATUS_RUNNING);
    OK(sinew_agent_tick(game->agents, agent, 0.25f, game, &status));
    CHECK(status == SINEW_NODE_STATUS_SUCCESS);

    OK(sinew_behavior_tree_load(alarm, strlen(alarm), registry, &tree));
    OK(sinew_agent_set_tree(game->agents, agent, tree, game));
    OK(sinew_behavior_tree_destroy(tree));
    OK(sinew_board_set(game->agents, board, "name", sinew_text_value("Zoë")));
    OK(sinew_agent_tick(game->agents, agent, 0.25f, game, &status));
    SinewText said = get(game->agents, board, "said", SINEW_VALUE_KIND_TEXT).text;
    CHECK(status == SINEW_NODE_STATUS_FAILURE && said.size == 4 && memcmp(said.bytes, "Zoë", 4) == 0);
    SinewSentEvent sent;
    size_t count;
    OK(sinew_agents_sent(game->agents, &sent, 1, &count));
    CHECK(count == 1 && sent.entity == 8 && sent.name.size == 4 && sent.sender.bits == agent.bits);
}

void test_behavior(void) {
    Game game = {0};
    SinewRegistry *registry = make_registry();
    SinewBehaviorTree *tree;
    SinewAgentId agent;
    SinewBoardId board;
    size_t heard;
    OK(sinew_behavior_tree_load(patrol, strlen(patrol), registry, &tree));
    OK(sinew_agents_create(&game.agents));
    SinewAgents *agents = game.agents, *loaded;
    OK(sinew_agent_add(agents, tree, 7, &agent));
    OK(sinew_behavior_tree_destroy(tree));
    OK(sinew_agent_set_seed(agents, agent, 99));
    OK(sinew_agent_board(agents, agent, &board));
    OK(sinew_board_set(agents, board, "laps", sinew_integer_value(1)));
    for (int i = 0; i < 4; i++) OK(sinew_agents_tick_all(agents, 0.25f, &game));
    OK(sinew_agents_send(agents, 7, "bell", &heard));
    for (int i = 0; i < 3; i++) OK(sinew_agents_tick_all(agents, 0.25f, &game));
    CHECK(heard == 1 && get(agents, board, "laps", SINEW_VALUE_KIND_NUMBER).number == 3);
    uint64_t hash, other;
    OK(sinew_agents_hash(agents, &hash));
    report("behavior", hash);

    SinewAgentsSnapshot *snapshot = NULL;
    OK(sinew_agents_snapshot(agents, &snapshot));
    SAVE(sinew_agents_save, agents);
    OK(sinew_agent_abort(agents, agent, &game));
    CHECK(game.entries == 2 && game.exits == 2 && game.aborts == 1);
    OK(sinew_agents_restore(agents, snapshot));
    OK(sinew_agents_hash(agents, &other));
    CHECK(other == hash);
    OK(sinew_agents_load(bytes, size, registry, &loaded));
    OK(sinew_agents_hash(loaded, &other));
    CHECK(other == hash);
    free(bytes);

    boards(agents, board);
    other_trees(&game, agent, board, registry);
    OK(sinew_agent_remove(agents, agent, &game));
    FAILS(SINEW_STALE_ID, sinew_agent_tick(agents, agent, 0.25f, &game, NULL));
    OK(sinew_agents_snapshot_destroy(snapshot));
    OK(sinew_agents_destroy(loaded));
    OK(sinew_agents_destroy(agents));
    OK(sinew_registry_destroy(registry));
}
