// Sessions over a simulated network, over a transport written in C, and over UDP on the loopback.
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "check.h"

static const uint8_t entropy[32] = {7};
static SinewLinkServer *server;
static SinewLinkClient *client;
static uint64_t now;

static void tick(uint64_t microseconds) {
    now += microseconds;
    OK(sinew_link_server_poll(server, now));
    OK(sinew_link_server_flush(server));
    OK(sinew_link_client_poll(client, now));
    OK(sinew_link_client_flush(client));
}

static SinewLinkEvent wait_for(bool on_server, SinewLinkEventKind kind) {
    for (int i = 0; i < 1000; i++) {
        SinewLinkEvent event;
        OK(on_server ? sinew_link_server_next_event(server, &event)
                     : sinew_link_client_next_event(client, &event));
        if (event.kind == kind) return event;
        if (event.kind == SINEW_LINK_EVENT_KIND_NONE) tick(20000);
    }
    CHECK(!"the event came");
    abort();
}

static void end(void) {
    OK(sinew_link_client_destroy(client));
    OK(sinew_link_server_destroy(server));
}

static void simulated(void) {
    SinewLinkServerConfig config = sinew_default_link_server_config();
    SinewSwitch *network;
    config.entropy = entropy, config.version = 3;
    OK(sinew_link_server_create(&config, now = 0, &server));
    OK(sinew_link_server_add_switch(server, 5, &network));
    SinewConditions bad = {.delay = 0.03125, .jitter = 0.015625, .loss = 0.25f, .duplicates = 0.125f};
    OK(sinew_switch_set_conditions(network, &bad, &bad));
    FAILS(SINEW_INVALID, sinew_switch_set_conditions(network, &bad, &(SinewConditions){.delay = -1}));

    SinewGrant grant = sinew_default_grant(SINEW_NO_CLIENT);
    SinewToken token, typed;
    char invitation[4096], cut[8];
    size_t count;
    FAILS(SINEW_INVALID, sinew_link_server_invite(server, &grant, &token));
    grant.client = 42, grant.user_data = "blue", grant.user_data_size = 4;
    OK(sinew_link_server_invite(server, &grant, &token));
    OK(sinew_token_print(&token, invitation, sizeof invitation, &count));
    FAILS(SINEW_SHORT_BUFFER, sinew_token_print(&token, cut, sizeof cut, &count));
    CHECK(strlen(cut) == 7 && count == strlen(invitation) + 1);
    FAILS(SINEW_BAD_FILE, sinew_token_parse(cut, &typed));
    OK(sinew_token_parse(invitation, &typed));

    SinewLinkClientConfig own = sinew_default_link_client_config();
    own.network = network, own.version = 3;
    OK(sinew_link_client_create(&own, &typed, now, &client));
    OK(sinew_switch_destroy(network));
    uint8_t message[3000];
    for (size_t i = 0; i < sizeof message; i++) message[i] = (uint8_t)i;
    OK(sinew_link_client_send(client, SINEW_CHANNEL_ORDERED, message, sizeof message));
    SinewLinkEvent event = wait_for(true, SINEW_LINK_EVENT_KIND_MESSAGE);
    CHECK(event.client == 42 && event.channel == SINEW_CHANNEL_ORDERED && event.size == sizeof message);
    CHECK(memcmp(event.bytes, message, sizeof message) == 0);
    SinewLinkStats stats;
    OK(sinew_link_client_stats(client, &stats));
    report("link", fold(fold(fold(0, &token, sizeof token), &now, 8), &stats.bytes_sent, 8));

    SinewPeerInfo peer;
    SinewChannelStats queue;
    uint64_t id;
    OK(sinew_link_server_clients(server, &id, 1, &count));
    OK(sinew_link_server_peer(server, id, &peer));
    CHECK(id == 42 && !peer.is_suspended && strcmp((char *)peer.user_data, "blue") == 0);
    OK(sinew_link_server_send(server, 42, SINEW_CHANNEL_UNORDERED, "hello", 5));
    OK(sinew_link_server_channel_stats(server, 42, SINEW_CHANNEL_UNORDERED, &queue));
    CHECK(queue.queued_bytes == 5 && wait_for(false, SINEW_LINK_EVENT_KIND_MESSAGE).size == 5);
    FAILS(SINEW_STALE_ID, sinew_link_server_send(server, 43, 0, "", 0));
    FAILS(SINEW_INVALID, sinew_link_client_channel_stats(client, 4, &queue));

    for (int i = 0; i < 50; i++) tick(20000);
    OK(sinew_link_client_resume(client));
    wait_for(false, SINEW_LINK_EVENT_KIND_RESUMED);
    OK(sinew_link_server_disconnect(server, 42, 9));
    event = wait_for(false, SINEW_LINK_EVENT_KIND_DISCONNECTED);
    SinewLinkState state;
    OK(sinew_link_client_state(client, &state));
    CHECK(event.reason == SINEW_REASON_KICKED && event.code == 9 && state == SINEW_LINK_STATE_DISCONNECTED);
    FAILS(SINEW_STALE_ID, sinew_link_server_disconnect(server, 42, 9));
    end();
}

// Two ends, each of which writes into the other's ring.
typedef struct End {
    struct End *other;
    uint8_t datagrams[16][1200];
    size_t sizes[16], written, read;
    int closes;
} End;

static End ends[2] = {{.other = &ends[1]}, {.other = &ends[0]}};

static SinewTransportStatus ring_send(void *end, const SinewAddress *to, const uint8_t *bytes, size_t size) {
    End *other = ((End *)end)->other;
    CHECK(to->kind == SINEW_ADDRESS_KIND_ID && to->id == (uint64_t)(other - ends) && size <= 1100);
    if (other->written - other->read == 16) return SINEW_TRANSPORT_STATUS_WAIT;
    memcpy(other->datagrams[other->written % 16], bytes, size);
    other->sizes[other->written++ % 16] = size;
    return SINEW_TRANSPORT_STATUS_OK;
}

static SinewTransportStatus ring_receive(void *context, SinewAddress *from, uint8_t *buffer, size_t capacity,
                                         size_t *size) {
    End *end = context;
    if (end->read == end->written) return SINEW_TRANSPORT_STATUS_WAIT;
    *size = end->sizes[end->read % 16];
    CHECK(*size <= capacity);
    memcpy(buffer, end->datagrams[end->read++ % 16], *size);
    from->id = (uint64_t)(end->other - ends);
    return SINEW_TRANSPORT_STATUS_OK;
}

static void ring_close(void *end) {
    ((End *)end)->closes++;
    // The server closes its end as it is destroyed.
    if (end == &ends[0]) FAILS(SINEW_STALE_ID, sinew_link_server_flush(server));
}

static SinewTransport ring(End *end) {
    return (SinewTransport){end, ring_send, ring_receive, .close = ring_close, .max_datagram = 1100};
}

static bool dial(void *end, uint32_t attempt, SinewAddress *address, SinewTransport *transport) {
    char text[64];
    size_t count;
    OK(sinew_address_print(address, text, sizeof text, &count));
    CHECK(attempt == 0 && strcmp(text, "[2001:db8::7]:40000") == 0);
    *address = (SinewAddress){.id = 0};
    *transport = ring(end);
    return true;
}

static void own_transport_and_backend(void) {
    uint8_t key[32];
    SinewAddress address;
    SinewChannelConfig channel = {
        .delivery = SINEW_DELIVERY_RELIABLE_ORDERED, .max_message_bytes = 2048, .queue_bytes = 5000};
    OK(sinew_entropy(key));
    FAILS(SINEW_INVALID, sinew_address_parse("example", &address));
    OK(sinew_address_parse("[2001:db8::7]:40000", &address));
    SinewLinkServerConfig config = sinew_default_link_server_config();
    config.protocol_id = 77, config.private_key = key, config.addresses = &address, config.address_count = 1;
    config.channels = &channel, config.channel_count = 1;
    OK(sinew_link_server_create(&config, now = sinew_now(), &server));
    CHECK(now / 1000000 > 1600000000);
    SinewTransport transport = ring(&ends[0]);
    FAILS(SINEW_NULL_POINTER, sinew_link_server_add_transport(server, &(SinewTransport){.send = ring_send}));
    OK(sinew_link_server_add_transport(server, &transport));

    SinewIssuer *issuer;
    SinewGrant grant = sinew_default_grant(1);
    SinewToken token;
    OK(sinew_issuer_create(77, key, &issuer));
    OK(sinew_issuer_issue(issuer, now += 2000000, &grant, &address, 1, &token));
    OK(sinew_issuer_destroy(issuer));
    SinewLinkClientConfig own = sinew_default_link_client_config();
    own.context = &ends[1], own.dial = dial, own.channels = &channel, own.channel_count = 1;
    OK(sinew_link_client_create(&own, &token, now, &client));
    OK(sinew_link_client_send(client, 0, &token, sizeof token));
    OK(sinew_link_client_send(client, 0, &token, sizeof token));
    FAILS(SINEW_FULL, sinew_link_client_send(client, 0, &token, sizeof token));
    SinewLinkEvent event = wait_for(true, SINEW_LINK_EVENT_KIND_MESSAGE);
    OK(sinew_link_server_send(server, event.client, event.channel, event.bytes, event.size));
    event = wait_for(false, SINEW_LINK_EVENT_KIND_MESSAGE);
    CHECK(event.size == sizeof token && memcmp(event.bytes, &token, sizeof token) == 0);
    OK(sinew_link_client_disconnect(client, 5));
    CHECK(wait_for(true, SINEW_LINK_EVENT_KIND_DISCONNECTED).reason == SINEW_REASON_LEFT);
    end();
    CHECK(ends[0].closes == 1 && ends[1].closes == 1);
}

static void udp(void) {
    // A first server finds a free port, which the second's tokens can then name.
    SinewLinkServerConfig config = sinew_default_link_server_config();
    SinewAddress address;
    OK(sinew_address_parse("127.0.0.1:0", &address));
    OK(sinew_link_server_create(&config, now = 0, &server));
    OK(sinew_link_server_listen(server, &address, &address));
    FAILS(SINEW_SYSTEM_ERROR, sinew_link_server_listen(server, &address, NULL));
    OK(sinew_link_server_destroy(server));
    config.addresses = &address, config.address_count = 1;
    OK(sinew_link_server_create(&config, now, &server));
    OK(sinew_link_server_listen(server, &address, NULL));

    SinewLinkClientConfig own = sinew_default_link_client_config();
    SinewGrant grant = sinew_default_grant(1);
    SinewToken token;
    SinewLinkState state = SINEW_LINK_STATE_CONNECTING;
    OK(sinew_link_server_invite(server, &grant, &token));
    OK(sinew_link_client_create(&own, &token, now, &client));
    // Its own clock runs at a tenth of the real one's rate at most, so a slow machine times nothing out.
    while (state == SINEW_LINK_STATE_CONNECTING) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        tick(1000);
        OK(sinew_link_client_state(client, &state));
    }
    CHECK(state == SINEW_LINK_STATE_CONNECTED);
    OK(sinew_link_server_stop(server));
    CHECK(wait_for(true, SINEW_LINK_EVENT_KIND_DISCONNECTED).reason == SINEW_REASON_STOPPED);
    end();
}

void test_link(void) {
    simulated();
    own_transport_and_backend();
    udp();
}
