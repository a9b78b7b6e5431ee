/* The connection to NATS, on a thread of its own: the only place where the cluster ever waits.
 * Orders go to it and reports come back, by mailbox. It reconnects by itself. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/shared_buffer.h"
#include "cluster/dial.h"
#include "feed/mailbox.h"

enum { SUBJECT_SIZE = 384 };

typedef enum order_type {
    ORDER_PUBLISH,
    ORDER_SUBSCRIBE, /* lasts through reconnections */
    ORDER_UNSUBSCRIBE,
    ORDER_STOP,
} order_type;

typedef struct uplink_order {
    order_type type;
    char *subject;          /* held by the letter, */
    shared_buffer *content; /* as is this */
    uint64_t ticket;        /* names the answer; 0 if none is wanted */

    /* By moment_now(). What is not published by then is dropped, so no backlog can grow. */
    uint64_t deadline_ns;

    bool is_conditional;
    uint64_t expected_revision;
} uplink_order;

typedef enum report_type {
    REPORT_MESSAGE,
    REPORT_ANSWER,   /* its content is NULL if nobody was listening */
    REPORT_UP,       /* its content is the server's label */
    REPORT_DOWN,     /* its content says why */
    REPORT_REJECTED, /* likewise, and waiting will not mend it */
} report_type;

typedef struct uplink_report {
    report_type type;
    char *subject;          /* held by the letter, */
    shared_buffer *content; /* as is this */
    uint64_t ticket;
    uint64_t arrived_ns; /* by uv_hrtime() */
} uplink_report;

typedef struct uplink uplink;

/* `settings` have been checked. `inbox` is a subject that is this node's alone. */
uplink *uplink_start(const dial_settings *settings, const char *inbox, mailbox *reports);

/* An order waits for uplink_wake, so that a frame of every room costs one wake-up. */
void uplink_post(uplink *self, const uplink_order *letter);
void uplink_wake(uplink *self);

/* Gives a report's memory back. */
void uplink_finish_report(uplink *self, const uplink_report *letter);

/* Sends what is left, and ends the thread. If that is stuck in the library, returns false after a
 * few seconds; then the mailbox of reports must never be freed. */
bool uplink_stop(uplink *self);
void uplink_free(uplink *self);
