/* Decodes the stream that an owner publishes, and puts its times on our own clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/packet.h"
#include "feed/scene_cache.h"
#include "protocol/message.h"
#include "protocol/stream.h"

/* `{0}` follows nothing yet. It points into itself, so it must not be moved. */
typedef struct follower {
    bool is_open;
    bool is_in_step; /* no frame is missing since the last opening */
    hello hello;
    stream stream;   /* always fit to write a keyframe, even when out of step */
    buffer keyframe; /* of the last opening */
    uint64_t due_ns;
    uint64_t offset_ns; /* our clock less the owner's, with the least delay lately seen */
} follower;

void follower_free(follower *self);

/* The address of the scene that an opening's hello names. False if it names none. */
bool opening_read_scene(const packet *opening, char address[SCENE_ADDRESS_SIZE]);

/* Whether `text` is a scene's address; if so, copies it. */
bool scene_address_read(span text, char address[SCENE_ADDRESS_SIZE]);

/* Each returns whether the packet was good and has been applied. `arrived_ns` is by uv_hrtime(). */
bool follower_open(follower *self, const packet *opening, uint64_t arrived_ns);
bool follower_advance(follower *self, const packet *frame, uint64_t arrived_ns);
