#include "gateway/limits/message_assembler.h"

enum { US_PER_MS = 1000, US_PER_S = 1000 * 1000 };

/* Fragments count towards the rate, or a message sent a byte at a time would count only once. */
enum { FRAGMENTS_FOR_ONE_MESSAGE = 32 };

/* A token bucket, kept as one number. Charges one of `shares` of a message. */
static reason charge_share(message_assembler *self, const gateway_limits *limits, uint64_t now_ms,
                           unsigned shares) {
    uint64_t now_us = now_ms * US_PER_MS;
    uint64_t price_us = US_PER_S / limits->messages_per_s;
    uint64_t debt_us =
        (self->paid_until_us > now_us ? self->paid_until_us - now_us : 0) + price_us / shares;
    self->paid_until_us = now_us + debt_us;
    return debt_us > price_us * limits->message_burst ? REASON_TOO_MANY_MESSAGES : REASON_NONE;
}

reason message_assembler_count_message(message_assembler *self, const gateway_limits *limits,
                                       uint64_t now_ms) {
    return charge_share(self, limits, now_ms, 1);
}

reason message_assembler_add(message_assembler *self, const gateway_limits *limits, uint64_t now_ms,
                             message_chunk *next) {
    size_t room = limits->message_bytes - self->chunks.size;
    if (next->size > room || next->announced > room - next->size) {
        return REASON_MESSAGE_TOO_BIG;
    }
    if (next->size && (!next->is_last || self->chunks.size)) {
        buffer_add(&self->chunks, next->bytes, next->size);
    }
    if (!next->is_last && next->size == 0) { /* these would never reach the limit on size */
        return message_assembler_count_message(self, limits, now_ms);
    }
    if (!next->is_last) {
        return next->announced ? REASON_NONE
                               : charge_share(self, limits, now_ms, FRAGMENTS_FOR_ONE_MESSAGE);
    }
    if (self->chunks.size) {
        next->bytes = self->chunks.bytes;
        next->size = self->chunks.size;
    }
    return message_assembler_count_message(self, limits, now_ms);
}

void message_assembler_clear(message_assembler *self) {
    buffer_free(&self->chunks);
}
