/* What a site's owner can ask of the rooms, and what is answered. It is the same on one machine
 * and in a cluster, where any node takes any command. feed/control_port.h sends them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/shared_buffer.h"
#include "feed/room_address.h"
#include "protocol/input.h"

/* In place of a room's name: each room of the scene that has viewers. */
#define CONTROL_EVERY_ROOM "*"

enum {
    CONTROL_MOST_LISTED = 1000,
    CONTROL_MOST_BYTES = 768 << 10, /* of a message to the gateways, or one node's answer */
};

/* The values are the bytes that stand for them between nodes. */
typedef enum control_type {
    /* Up to `limit` rooms, stored ones too, by scene and then by name, that come after `address`.
     * The body is {"rooms": [{"scene", "room", "viewers", "awake"}], "more": BOOL}. */
    CONTROL_LIST_ROOMS = 'L',

    /* The body is the room's state, in the usual JSON form. */
    CONTROL_READ_STATE = 'S',

    /* Gives `sent`, a server-only input, to the room, or to CONTROL_EVERY_ROOM. */
    CONTROL_APPLY = 'A',

    /* Starts the room afresh. Its viewers stay. */
    CONTROL_RESET = 'R',

    /* Gives `sent`, an INPUT_WEATHER, to all rooms of `address.scene`, present and future. */
    CONTROL_SET_WEATHER = 'W',

    /* Gives `message` to each node's gateway, perhaps more than once: see feed_attach_gateway.
     * The body is a JSON array of their replies. */
    CONTROL_ASK_GATEWAYS = 'G',
} control_type;

typedef struct control_command {
    control_type type;
    room_address address;
    input sent;
    uint64_t key; /* by control_key, or 0. A room does nothing for a key that it remembers */
    unsigned limit;
    bool awake_only;        /* lists only the rooms that are in memory */
    shared_buffer *message; /* may be NULL */
} control_command;

typedef enum control_status {
    CONTROL_OK, /* applied and, where there is a store, on disk or in NATS */

    /* Nothing was changed. */
    CONTROL_UNKNOWN_SCENE,
    CONTROL_UNKNOWN_ROOM,   /* a bad name, or the state of a room that has never been used */
    CONTROL_NOT_IN_SCENE,   /* it has no such cue or value, or no garden, or no sky */
    CONTROL_TOO_MANY_ROOMS, /* none can make way for it in memory */
    CONTROL_STORE_FULL,
    CONTROL_TOO_LARGE,

    /* It may have been applied. Send it again with the same key. */
    CONTROL_NOT_SAVED,
    CONTROL_UNAVAILABLE, /* NATS is away, the daemon is stopping, or too many are under way */
} control_status;

typedef struct control_answer {
    control_status status;
    uint32_t applied, repeated; /* how many rooms obeyed, and how many remembered the key */
    buffer body;
} control_answer;

/* The key that stands for a caller's text; never 0. */
uint64_t control_key(const char *text);

bool control_is_for_every_room(const control_command *self);

/* Whether its type, its names and its input go together. */
bool control_is_well_formed(const control_command *self);
