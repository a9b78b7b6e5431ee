/* The connection to NATS, on a thread of its own: the only place where the cluster ever waits.
 * Jobs go to it and events come back, by mailbox. It reconnects by itself. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/shared_buffer.h"
#include "cluster/nats/jetstream_reply.h"
#include "cluster/nats/nats_connect.h"
#include "feed/mailbox.h"

typedef enum nats_job_type {
    JOB_PUBLISH,
    JOB_SUBSCRIBE, /* lasts through reconnections */
    JOB_UNSUBSCRIBE,
    JOB_STOP,
} nats_job_type;

typedef struct nats_job {
    nats_job_type type;
    char *subject;          /* held by the job, */
    shared_buffer *content; /* as is this */
    uint64_t request_id;    /* names the reply; 0 if none is wanted */

    /* By boot_clock_now(). What is not published by then is dropped, so no backlog can grow. */
    uint64_t deadline_ns;

    bool is_conditional;
    uint64_t expected_revision;
} nats_job;

typedef enum nats_event_type {
    NATS_EVENT_MESSAGE,
    NATS_EVENT_REPLY,    /* its content is NULL if nobody was listening */
    NATS_EVENT_UP,       /* its content is the server's label */
    NATS_EVENT_DOWN,     /* its content says why */
    NATS_EVENT_REJECTED, /* likewise, and waiting will not mend it */
} nats_event_type;

typedef struct nats_event {
    nats_event_type type;
    char *subject;          /* held by the event, */
    shared_buffer *content; /* as is this */
    uint64_t request_id;
    uint64_t arrived_ns; /* by uv_hrtime() */
} nats_event;

typedef struct nats_thread nats_thread;

/* `settings` have been checked. `inbox` is a subject that is this node's alone. */
nats_thread *nats_thread_start(const nats_settings *settings, const char *inbox, mailbox *events);

/* A job waits for nats_thread_wake, so that a frame of every room costs one wake-up. */
void nats_thread_post(nats_thread *self, const nats_job *job);
void nats_thread_wake(nats_thread *self);

/* Gives an event's memory back. */
void nats_thread_finish_event(nats_thread *self, const nats_event *event);

/* Sends what is left, and ends the thread. If that is stuck in the library, returns false after a
 * few seconds; then the mailbox of events must never be freed. */
bool nats_thread_stop(nats_thread *self);
void nats_thread_free(nats_thread *self);
