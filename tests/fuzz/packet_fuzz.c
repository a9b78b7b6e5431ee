/* Messages from NATS, each after two bytes of length. Whatever comes, a relay that has opened can
 * give a newcomer a keyframe, and the owner's world never sees a viewer join or leave twice. */
#include <assert.h>

#include "cluster/nats/boot_clock.h"
#include "cluster/nats/jetstream_reply.h"
#include "cluster/rooms/relay_decoder.h"
#include "cluster/viewers/membership.h"

enum { LENGTH_BYTES = 2, MESSAGE_EVERY_MS = 400 };

static void apply(void *context, const room_update *update) {
    viewer_set *world = context;
    bool fits = update->type == UPDATE_JOIN    ? viewer_set_add(world, update->viewer)
                : update->type == UPDATE_LEAVE ? viewer_set_remove(world, update->viewer)
                                               : viewer_set_find(world, update->viewer) != NULL;
    assert(fits);
}

static void follow(relay_decoder *relay, const packet *heard, uint64_t now_ns) {
    char address[SCENE_ADDRESS_SIZE];
    scene_address_read(heard->head.bytes, heard->head.size, address);
    if (heard->type == PACKET_SNAPSHOT && snapshot_read_scene(heard, address)) {
        relay_decoder_open(relay, heard, now_ns);
    } else if (heard->type == PACKET_FRAME) {
        relay_decoder_advance(relay, heard, now_ns);
    }
    if (relay->is_open) {
        buffer keyframe = {0};
        stream_write_keyframe(&relay->stream, &keyframe);
        buffer_free(&keyframe);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    relay_decoder relay = {0};
    viewer_set world = {0};
    membership owner = {.apply = apply, .context = &world};
    uint64_t now_ns = 0;
    for (size_t at = 0; at + LENGTH_BYTES <= size;) {
        span message = {bytes + at + LENGTH_BYTES, bytes_read_unsigned(bytes + at, LENGTH_BYTES)};
        at += LENGTH_BYTES;
        message.size = message.size < size - at ? message.size : size - at;
        at += message.size;
        now_ns = boot_clock_after(now_ns, MESSAGE_EVERY_MS);

        packet heard;
        if (!packet_read(&heard, message)) {
            jetstream_reply reply = jetstream_reply_read(message);
            buffer_free(&reply.value);
        } else if (heard.type == PACKET_BATCH) {
            membership_receive(&owner, &heard, now_ns);
        } else {
            follow(&relay, &heard, now_ns);
        }
        membership_sweep(&owner, now_ns);
        assert(owner.viewer_count == world.count);
    }
    relay_decoder_free(&relay);
    membership_free(&owner);
    viewer_set_free(&world);
    return 0;
}
