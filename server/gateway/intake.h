/* Puts one viewer's messages together from their pieces, within the limits on size and rate. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gateway/gateway.h"
#include "protocol/reason.h"

/* `{0}` has the whole burst to spend. */
typedef struct intake {
    buffer pieces;       /* holds memory only in the middle of a message */
    uint64_t settled_us; /* when the messages so far will have been paid for, at the allowed rate */
} intake;

typedef struct piece {
    const uint8_t *bytes;
    size_t size;
    size_t announced; /* bytes of the same frame that are yet to come */
    bool is_last;
} piece;

/* Unless there is a reason to close, and if `*next` is the last of a message, it becomes the whole
 * message. Call intake_clear when done with that. */
reason intake_add(intake *self, const gateway_limits *limits, uint64_t now_ms, piece *next);

/* Counts one message against the rate. */
reason intake_charge(intake *self, const gateway_limits *limits, uint64_t now_ms);

void intake_clear(intake *self);
