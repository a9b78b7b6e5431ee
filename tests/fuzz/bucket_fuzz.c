/* Replies from NATS, each a byte of status, a byte of length and a value, given in turn to each
 * reader of the cluster's records. A load ends once and whole, a lease is held only after a write
 * that succeeded, a viewer's id stays in range, and a fetched scene is the one that was asked for.
 */
#include <assert.h>
#include <string.h>

#include "cluster/node/bucket_sweeper.h"
#include "cluster/node/scene_fetcher.h"
#include "cluster/node/viewer_ids.h"
#include "cluster/rooms/checkpoint_store.h"
#include "cluster/rooms/lease.h"

enum { NODE = 1, OTHER_NODE = 2 };

/* These stand in for the NATS client, which the linker therefore leaves out. */

void nats_client_request(nats_client *self, nats_request *request, const char *subject,
                         span content, const uint64_t *expected_revision) {
    request->request_id = 1;
}

void nats_client_cancel(nats_client *self, nats_request *request) {
    request->request_id = 0;
}

void nats_client_publish(nats_client *self, const char *subject, const packet *sent) {
    assert(sent->body.size <= PACKET_PIECE_BYTES);
}

void nats_client_subscribe(nats_client *self, const char *subject) {
}

/* The reply's value is borrowed from `rest`. */
static bool take_reply(span *rest, jetstream_reply *reply) {
    if (rest->size < 2 || rest->bytes[1] > rest->size - 2) {
        return false;
    }
    size_t size = rest->bytes[1];
    *reply = (jetstream_reply){.status = rest->bytes[0] % (REPLY_FAILED + 1),
                               .revision = rest->size,
                               .value = {(uint8_t *)rest->bytes + 2, size}};
    *rest = (span){rest->bytes + 2 + size, rest->size - 2 - size};
    return true;
}

static bool answer(nats_request *request, span *rest, jetstream_reply *reply) {
    if (!request->request_id || !take_reply(rest, reply)) {
        return false;
    }
    request->request_id = 0;
    request->on_reply(request->context, reply);
    return true;
}

typedef struct load {
    checkpoint_store store;
    int endings;
} load;

static void on_loaded(void *context, checkpoint_store_outcome outcome, const char *problem) {
    load *self = context;
    self->endings++;
    assert(outcome == CHECKPOINT_STORE_LOADED ? self->store.bytes.size >= self->store.head.total
                                              : problem != NULL);
}

static void check_checkpoint(const bucket *in, span replies) {
    load loading = {
        {in, "meadow.main", NODE, on_loaded, &loading, .request.context = &loading.store}};
    jetstream_reply reply;
    checkpoint_store_load(&loading.store);
    while (answer(&loading.store.request, &replies, &reply)) {
        assert(loading.endings == !checkpoint_store_is_busy(&loading.store));
    }
    checkpoint_store_abandon(&loading.store);
}

static void on_lease_changed(void *context) {
}

static void check_lease(const bucket *in, span replies) {
    lease mine;
    jetstream_reply reply;
    bool may_hold = false;
    lease_init(&mine, in, "meadow.main", NODE, on_lease_changed, NULL);
    for (lease_acquire(&mine); answer(&mine.request, &replies, &reply); lease_acquire(&mine)) {
        may_hold = reply.status == REPLY_OK || (may_hold && reply.status != REPLY_CONFLICT);
        assert(may_hold || !lease_is_held(&mine));
        lease_skip_wait(&mine);
    }
    lease_free(&mine);
}

static void check_viewer_ids(const bucket *in, feed *rooms, span replies) {
    viewer_ids ids;
    jetstream_reply reply;
    viewer_ids_init(&ids, rooms, in, NODE);
    viewer_ids_update(&ids, true);
    while (answer(&ids.request, &replies, &reply)) {
        assert(feed_next_viewer(rooms) <= INT32_MAX);
    }
    viewer_ids_free(&ids);
}

static void check_sweeper(const bucket *in, span replies) {
    bucket_sweeper sweeper;
    jetstream_reply reply;
    bucket_sweeper_init(&sweeper, in, &(const room_settings){0});
    bucket_sweeper_update(&sweeper);
    answer(&sweeper.counting, &replies, &reply);
    for (uint64_t passed = 0; answer(&sweeper.sweeping, &replies, &reply);
         passed = sweeper.revision) {
        assert(sweeper.revision >= passed);
    }
    bucket_sweeper_free(&sweeper);
}

static void check_scene_pieces(scene_fetcher *fetcher, span replies) {
    scene_asset wanted = scene_asset_make("{}", 2), found;
    jetstream_reply reply;
    packet heard;
    scene_fetcher_fetch(fetcher, wanted.address, OTHER_NODE);
    while (take_reply(&replies, &reply)) {
        if (packet_read(&heard, span_of(&reply.value))) {
            scene_fetcher_receive(fetcher, &heard);
            uv_run(fetcher->loop, UV_RUN_DEFAULT);
        }
    }
    if (scene_cache_find_address(fetcher->scene_cache, wanted.address, &found)) {
        assert(found.json->size == 2 && memcmp(found.json->bytes, "{}", 2) == 0);
        scene_asset_drop(&found);
    }
    scene_fetcher_free(fetcher);
    scene_asset_drop(&wanted);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    span replies = {bytes, size};
    nats_client nats = {0};
    bucket records = {.nats = &nats, .name = "fuzz"};
    uv_loop_t loop;
    uv_loop_init(&loop);
    check_checkpoint(&records, replies);
    check_lease(&records, replies);
    check_sweeper(&records, replies);

    scene_fetcher fetcher = {&loop, &nats, scene_cache_create(), "node.", NODE};
    check_scene_pieces(&fetcher, replies);
    scene_cache_destroy(fetcher.scene_cache);

    feed *rooms = feed_create(&loop);
    check_viewer_ids(&records, rooms, replies);
    feed_destroy(rooms);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    buffer_free(&nats.outgoing);
    return 0;
}
