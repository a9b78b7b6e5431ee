/* What the owner's API asks of every node's gateway, as the message of a CONTROL_ASK_GATEWAYS.
 * Asking twice does no harm. Each type says what one node replies. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/json.h"
#include "base/shared_buffer.h"
#include "feed/room_address.h"
#include "gateway/limits/ban_list.h"

enum { QUESTION_MOST_VIEWERS = 1000 };

typedef enum question_type {
    /* {"count": N, "viewers": [{"id", ...}]}: of those in `room` with ids above `viewer`, the first
     * QUESTION_MOST_VIEWERS by id, and how many there are. */
    QUESTION_LIST,

    /* {"address": DIGEST} if `viewer` is in `room`, or has planted there; else {}. */
    QUESTION_FIND,

    /* {"sent_away": 0 or 1}, having closed `viewer` if it is in `room`. */
    QUESTION_SEND_AWAY,

    /* {"sent_away": N, "planters": [...]}, having merged `bans` and closed all who are banned. The
     * planters are those of `address`, as planting_log_write has them. */
    QUESTION_BAN,

    /* Its list of bans. */
    QUESTION_SHARE_BANS,
} question_type;

typedef struct question {
    question_type type;
    room_address room;
    uint32_t viewer;
    address_digest address;
} question;

/* `bans` is a list by ban_list.h, or NULL. The caller drops the result. */
shared_buffer *question_write(const question *self, const char *bans);

/* False if it is none that this version knows. `*bans` is a part of `message`, or NULL. */
bool question_read(question *self, const cJSON *message, const cJSON **bans);

/* Reads the members "scene" and "room". */
bool question_read_room(const cJSON *object, room_address *room);
