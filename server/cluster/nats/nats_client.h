/* NATS, as the feed's thread sees it: messages and requests, none of which waits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "cluster/nats/jetstream_reply.h"
#include "cluster/nats/nats_thread.h"

/* A request that awaits its reply. The caller keeps it. Fill in the first two members. */
typedef struct nats_request {
    /* Comes exactly once for each request that is not cancelled, and never from inside a call. */
    void (*on_reply)(void *context, const jetstream_reply *reply);
    void *context;
    bool is_raw;         /* the reply is not read: its `value` is the JSON, for another thread */
    uint64_t request_id; /* 0 unless it is under way */
    uint64_t deadline_ns;
} nats_request;

typedef struct nats_client_listener {
    /* `arrived_ns` is by uv_hrtime(). */
    void (*message)(void *context, const char *subject, span bytes, uint64_t arrived_ns);

    /* One of NATS_EVENT_UP, NATS_EVENT_DOWN and NATS_EVENT_REJECTED, with its text. */
    void (*connection)(void *context, nats_event_type what, const char *text);
} nats_client_listener;

typedef struct nats_client_traffic {
    uint64_t messages, bytes;
} nats_client_traffic;

typedef struct nats_client {
    nats_thread *io;
    mailbox events;
    uv_prepare_t before_sleep;
    nats_client_listener listener;
    void *context;
    bool is_up;
    bool has_jobs;
    bool is_closing, is_stuck;
    nats_client_traffic sent, received;
    buffer outgoing; /* scratch */

    /* By id, from `first_request_id` on; NULL where one has been answered or cancelled. */
    nats_request **requests;
    size_t request_count, request_capacity;
    uint64_t first_request_id;
} nats_client;

nats_client *nats_client_create(uv_loop_t *loop, const nats_settings *settings, uint64_t node,
                                const nats_client_listener *listener, void *context);

/* Sends what is left. The memory goes as the loop runs out. */
void nats_client_destroy(nats_client *self);

/* Sends what is waiting, delivers what has come, and gives up on late replies. The loop does the
 * first two by itself. Not to be called from a callback. */
void nats_client_poll(nats_client *self);

void nats_client_subscribe(nats_client *self, const char *subject);
void nats_client_unsubscribe(nats_client *self, const char *subject);

/* It is dropped if there is no connection, or one that is too far behind. */
void nats_client_publish(nats_client *self, const char *subject, const packet *sent);

/* With `expected_revision`, JetStream stores it only if the subject is at that revision. */
void nats_client_request(nats_client *self, nats_request *request, const char *subject,
                         span content, const uint64_t *expected_revision);

/* The request may still take effect. Does nothing to one that is not under way. */
void nats_client_cancel(nats_client *self, nats_request *request);
