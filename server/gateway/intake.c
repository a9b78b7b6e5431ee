#include "gateway/intake.h"

enum { US_PER_MS = 1000, US_PER_S = 1000 * 1000 };

/* Or a message sent a byte at a time would be thousands of times the work, at the price of one. */
enum { FRAGMENTS_FOR_ONE_MESSAGE = 32 };

/* A token bucket, kept as one number. Charges one of `shares` of a message. */
static reason charge_share(intake *self, const gateway_limits *limits, uint64_t now_ms,
                           unsigned shares) {
    uint64_t now_us = now_ms * US_PER_MS;
    uint64_t price_us = US_PER_S / limits->messages_per_s;
    uint64_t owed_us =
        (self->settled_us > now_us ? self->settled_us - now_us : 0) + price_us / shares;
    self->settled_us = now_us + owed_us;
    return owed_us > price_us * limits->message_burst ? REASON_TOO_MANY_MESSAGES : REASON_NONE;
}

reason intake_charge(intake *self, const gateway_limits *limits, uint64_t now_ms) {
    return charge_share(self, limits, now_ms, 1);
}

reason intake_add(intake *self, const gateway_limits *limits, uint64_t now_ms, piece *next) {
    size_t room = limits->message_bytes - self->pieces.size;
    if (next->size > room || next->announced > room - next->size) {
        return REASON_MESSAGE_TOO_BIG;
    }
    if (next->size && (!next->is_last || self->pieces.size)) {
        buffer_add(&self->pieces, next->bytes, next->size);
    }
    if (!next->is_last && next->size == 0) { /* these would never reach the limit on size */
        return intake_charge(self, limits, now_ms);
    }
    if (!next->is_last) {
        return next->announced ? REASON_NONE
                               : charge_share(self, limits, now_ms, FRAGMENTS_FOR_ONE_MESSAGE);
    }
    if (self->pieces.size) {
        next->bytes = self->pieces.bytes;
        next->size = self->pieces.size;
    }
    return intake_charge(self, limits, now_ms);
}

void intake_clear(intake *self) {
    buffer_free(&self->pieces);
}
