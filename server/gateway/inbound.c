#include "gateway/inbound.h"

#include "gateway/worker.h"

/* Each so many inputs in one message count as another message, or one viewer could pack in half a
 * million a second. */
enum { INPUTS_FOR_ONE_MESSAGE = 32 };

/* What came of a message. */
typedef struct outcome {
    reason why;
    const char *detail;
    bool has_answer;
} outcome;

static const gateway_limits *limits_of(const connection *from) {
    return &from->worker->shared->settings.limits;
}

static outcome hear_text(connection *from, piece message, uint64_t now_ms) {
    input sent;
    const char *problem = input_read_text(&sent, message.bytes, message.size, (double)now_ms);
    if (problem) {
        return (outcome){.why = REASON_MALFORMED_MESSAGE, .detail = problem};
    }
    return (outcome){.has_answer = seat_hear_input(&from->seat, &sent, now_ms)};
}

static outcome hear_binary(connection *from, piece message, uint64_t now_ms) {
    if (from->seat.form != FORM_BINARY) {
        return (outcome){.why = REASON_MALFORMED_MESSAGE, .detail = "a JSON viewer sends text"};
    }
    outcome heard = {0};
    size_t count = 0;
    do {
        input sent;
        const char *problem = input_read_binary(&sent, &message.bytes, &message.size);
        if (problem) {
            return (outcome){.why = REASON_MALFORMED_MESSAGE, .detail = problem};
        }
        heard.has_answer |= seat_hear_input(&from->seat, &sent, now_ms);
        if (++count % INPUTS_FOR_ONE_MESSAGE == 0 && message.size) {
            heard.why = intake_charge(&from->seat.intake, limits_of(from), now_ms);
        }
    } while (message.size && heard.why == REASON_NONE);
    return heard;
}

/* An answer is written at once, ahead of any fan-out: a late pong would skew the viewer's clock. */
static void conclude(connection *from, outcome heard) {
    if (heard.why != REASON_NONE) {
        connection_close(from, heard.why, heard.detail);
    } else if (heard.has_answer) {
        connection_flush(from);
    }
}

void inbound_piece(connection *from, piece next, bool is_binary) {
    tally *counts = &from->worker->tally;
    counter_add(&counts->bytes_received, (int64_t)next.size);
    if (from->phase != PHASE_VIEWING) {
        return;
    }
    uint64_t now_ms = uv_now(&from->worker->loop);
    from->seat.heard_ms = now_ms;
    outcome heard = {.why = intake_add(&from->seat.intake, limits_of(from), now_ms, &next)};
    if (heard.why == REASON_NONE && next.is_last) {
        counter_add(&counts->messages, 1);
        heard = is_binary ? hear_binary(from, next, now_ms) : hear_text(from, next, now_ms);
        intake_clear(&from->seat.intake);
    }
    conclude(from, heard);
}

void inbound_pong(connection *from) {
    if (from->phase == PHASE_VIEWING) {
        uint64_t now_ms = uv_now(&from->worker->loop);
        outcome heard = {.why = intake_charge(&from->seat.intake, limits_of(from), now_ms)};
        heard.has_answer = seat_hear_pong(&from->seat, now_ms);
        conclude(from, heard);
    }
}
