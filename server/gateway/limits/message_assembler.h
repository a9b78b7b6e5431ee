/* Puts one viewer's messages together from their chunks, within the limits on size and rate. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gateway/config/settings.h"
#include "protocol/reason.h"

/* `{0}` has the whole burst to spend. */
typedef struct message_assembler {
    buffer chunks; /* holds memory only in the middle of a message */
    uint64_t
        paid_until_us; /* when the messages so far will have been paid for, at the allowed rate */
} message_assembler;

typedef struct message_chunk {
    const uint8_t *bytes;
    size_t size;
    size_t announced; /* bytes of the same frame that are yet to come */
    bool is_last;
} message_chunk;

/* Unless there is a reason to close, and if `*next` is the last of a message, it becomes the whole
 * message. Call message_assembler_clear when done with that. */
reason message_assembler_add(message_assembler *self, const gateway_limits *limits, uint64_t now_ms,
                             message_chunk *next);

/* Counts one message against the rate. */
reason message_assembler_count_message(message_assembler *self, const gateway_limits *limits,
                                       uint64_t now_ms);

void message_assembler_clear(message_assembler *self);
