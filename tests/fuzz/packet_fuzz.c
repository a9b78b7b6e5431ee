/* Messages from NATS, each after two bytes of length. Whatever comes, a relay that has opened can
 * give a newcomer a keyframe, and the owner's world never sees a viewer join or leave twice. */
#include <assert.h>

#include "cluster/answer.h"
#include "cluster/follower.h"
#include "cluster/moment.h"
#include "cluster/muster.h"

enum { LENGTH_BYTES = 2, MESSAGE_EVERY_MS = 400 };

static void apply(void *context, const batch_entry *happened) {
    guest_list *world = context;
    bool fits = happened->type == ENTRY_JOIN    ? guest_list_add(world, happened->viewer)
                : happened->type == ENTRY_LEAVE ? guest_list_remove(world, happened->viewer)
                                                : guest_list_find(world, happened->viewer) != NULL;
    assert(fits);
}

static void follow(follower *relay, const packet *heard, uint64_t now_ns) {
    char address[SCENE_ADDRESS_SIZE];
    scene_address_read(heard->head, address);
    if (heard->type == PACKET_OPENING && opening_read_scene(heard, address)) {
        follower_open(relay, heard, now_ns);
    } else if (heard->type == PACKET_FRAME) {
        follower_advance(relay, heard, now_ns);
    }
    if (relay->is_open) {
        buffer keyframe = {0};
        stream_write_keyframe(&relay->stream, &keyframe);
        buffer_free(&keyframe);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    follower relay = {0};
    guest_list world = {0};
    muster owner = {.apply = apply, .context = &world};
    uint64_t now_ns = 0;
    for (size_t at = 0; at + LENGTH_BYTES <= size;) {
        span message = {bytes + at + LENGTH_BYTES, bytes_read_unsigned(bytes + at, LENGTH_BYTES)};
        at += LENGTH_BYTES;
        message.size = message.size < size - at ? message.size : size - at;
        at += message.size;
        now_ns = moment_after(now_ns, MESSAGE_EVERY_MS);

        packet heard;
        if (!packet_read(&heard, message)) {
            answer given = answer_read(message);
            buffer_free(&given.value);
        } else if (heard.type == PACKET_BATCH) {
            muster_hear(&owner, &heard, now_ns);
        } else {
            follow(&relay, &heard, now_ns);
        }
        muster_sweep(&owner, now_ns);
        assert(owner.viewers == world.count);
    }
    follower_free(&relay);
    muster_free(&owner);
    guest_list_free(&world);
    return 0;
}
