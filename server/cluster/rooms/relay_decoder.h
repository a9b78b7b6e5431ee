/* Decodes the stream that an owner publishes, and puts its times on our own clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/nats/packet.h"
#include "feed/scene_cache.h"
#include "protocol/message.h"
#include "protocol/stream.h"

/* `{0}` follows nothing yet. It points into itself, so it must not be moved. */
typedef struct relay_decoder {
    bool is_open;
    bool is_in_step; /* no frame is missing since the last snapshot */
    hello hello;
    stream stream;   /* always fit to write a keyframe, even when out of step */
    buffer keyframe; /* of the last snapshot */
    uint64_t due_ns;
    uint64_t offset_ns; /* our clock less the owner's, with the least delay lately seen */
} relay_decoder;

void relay_decoder_free(relay_decoder *self);

/* The address of the scene that a snapshot's hello names. False if it names none. */
bool snapshot_read_scene(const packet *snapshot, char address[SCENE_ADDRESS_SIZE]);

/* Each returns whether the packet was good and has been applied. `arrived_ns` is by uv_hrtime(). */
bool relay_decoder_open(relay_decoder *self, const packet *snapshot, uint64_t arrived_ns);
bool relay_decoder_advance(relay_decoder *self, const packet *frame, uint64_t arrived_ns);
