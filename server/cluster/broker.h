/* NATS, as the feed's thread sees it: messages and requests, none of which waits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "cluster/answer.h"
#include "cluster/uplink.h"

/* A request's place, kept by whoever asks. Fill in the first two members. */
typedef struct call {
    /* Comes exactly once for each request that is not cancelled, and never from inside a call. */
    void (*answered)(void *context, const answer *given);
    void *context;
    uint64_t ticket; /* 0 unless it is under way */
    uint64_t deadline_ns;
} call;

typedef struct broker_listener {
    /* `arrived_ns` is by uv_hrtime(). */
    void (*message)(void *context, const char *subject, span bytes, uint64_t arrived_ns);

    /* One of REPORT_UP, REPORT_DOWN and REPORT_REJECTED, with its text. */
    void (*connection)(void *context, report_type what, const char *text);
} broker_listener;

typedef struct broker_traffic {
    uint64_t messages, bytes;
} broker_traffic;

typedef struct broker {
    uplink *uplink;
    mailbox reports;
    uv_prepare_t before_sleep;
    broker_listener listener;
    void *context;
    bool is_up;
    bool has_orders;
    bool is_closing, is_stuck;
    broker_traffic sent, received;
    buffer outgoing; /* scratch */

    /* By ticket, from `first_ticket` on; NULL where one has been answered or cancelled. */
    call **calls;
    size_t call_count, call_capacity;
    uint64_t first_ticket;
} broker;

broker *broker_create(uv_loop_t *loop, const dial_settings *settings, uint64_t node,
                      const broker_listener *listener, void *context);

/* Sends what is left. The memory goes as the loop runs out. */
void broker_destroy(broker *self);

/* Sends what is waiting, delivers what has come, and gives up on late answers. The loop does the
 * first two by itself. Not to be called from a callback. */
void broker_poll(broker *self);

void broker_subscribe(broker *self, const char *subject);
void broker_unsubscribe(broker *self, const char *subject);

/* It is dropped if there is no connection, or one that is too far behind. */
void broker_publish(broker *self, const char *subject, const packet *sent);

/* With `expected_revision`, JetStream stores it only if the subject is at that revision. */
void broker_request(broker *self, call *place, const char *subject, span content,
                    const uint64_t *expected_revision);

/* The request may still take effect. Does nothing to a call that is not under way. */
void broker_cancel(broker *self, call *place);
