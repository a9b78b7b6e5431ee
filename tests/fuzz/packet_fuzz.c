/* Messages from NATS, each after two bytes of length. Whatever comes, a relay that has opened can
 * give a newcomer a keyframe, and the owner's world never sees a viewer join or leave twice. */
#include <assert.h>

#include "cluster/control/control_packet.h"
#include "cluster/nats/boot_clock.h"
#include "cluster/nats/jetstream_reply.h"
#include "cluster/rooms/relay_decoder.h"
#include "cluster/rooms/room_link.h"
#include "cluster/viewers/membership.h"
#include "room/room_list.h"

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

/* A command that is read can be sent on, and reads the same. */
static void check_command(const packet *heard) {
    control_command first, second;
    if (!control_packet_read_command(heard, &first)) {
        return;
    }
    buffer scratch = {0};
    packet again = control_packet_of_command(&first, heard->serial, &scratch);
    bool is_read = control_packet_read_command(&again, &second);
    assert(is_read && second.key == first.key && second.sent.type == first.sent.type &&
           room_address_equals(&first.address, &second.address));
    shared_buffer_drop(first.message);
    shared_buffer_drop(second.message);
    buffer_free(&scratch);
}

/* Any answer's body may be taken for a list, the weather or a key. */
static void check_answer(const packet *heard) {
    control_answer answer;
    assert(!control_packet_read_answer(heard, &answer) || answer.status <= CONTROL_UNAVAILABLE);
    room_list page = room_list_start(&(control_command){.limit = 2});
    room_list_read(&page, heard->body.bytes, heard->body.size);
    assert(page.count < 2 ||
           room_address_compare(&page.rooms[0].address, &page.rooms[1].address) < 0);
    room_list_free(&page);

    weather_overrides weathers = {0};
    weather_overrides_read(&weathers, heard->body.bytes, heard->body.size);
    weather_overrides_free(&weathers);

    shared_buffer *key = shared_buffer_make(heard->body.bytes, heard->body.size);
    room_address address;
    assert(!room_link_read_key((const char *)key->bytes, &address) ||
           room_name_is_valid(address.room));
    shared_buffer_drop(key);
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
        } else if (heard.type == PACKET_TRANSFER) {
            membership_receive_bundle(&owner, heard.body, now_ns);
        } else if (heard.type == PACKET_COMMAND) {
            check_command(&heard);
        } else if (heard.type == PACKET_ANSWER) {
            check_answer(&heard);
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
