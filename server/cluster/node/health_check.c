#include "cluster/node/health_check.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cluster/nats/boot_clock.h"

enum { WRITE_EVERY_MS = 1000, RETRY_MS = 200 };

/* Version 1.0 left it to NATS to drop old checkpoints, which cannot tell those that hold marks. */
static const uint64_t FIRST_RELEASE_MAX_AGE_NS = (uint64_t)30 * 24 * 3600 * 1000 * 1000 * 1000;

/* The same problem is logged once, however often it is met. */
static void degrade(health_check *self, const char *problem) {
    if (strcmp(problem, buffer_text(&self->problem)) != 0) {
        bool is_fatal = self->is_rejected && self->state == HEALTH_CHECK_STARTING;
        logger_write(self->log, LEVEL_ERROR, "%s%s", problem,
                     is_fatal ? "" : "; degraded, and trying again");
        buffer_clear(&self->problem);
        buffer_add_text(&self->problem, problem);
    }
    self->outages += self->state != HEALTH_CHECK_DEGRADED;
    self->state = HEALTH_CHECK_DEGRADED;
    self->bucket_to_check = self->leases;
    self->next_ns = boot_clock_in(RETRY_MS);
    feed_set_degraded(self->feed, true);
}

static void fail(health_check *self, const char *problem) {
    if (self->server.size > 0) {
        buffer text = {0};
        buffer_printf(&text, "NATS at %s: %s", buffer_text(&self->server), problem);
        degrade(self, buffer_text(&text));
        buffer_free(&text);
    }
}

static void on_heartbeat_written(void *context, const jetstream_reply *reply) {
    health_check *self = context;
    if (reply->status != REPLY_OK) {
        fail(self, reply->problem);
    } else if (self->state != HEALTH_CHECK_GOOD) {
        logger_write(self->log, LEVEL_INFO, "in the cluster as node %016" PRIx64 ", by NATS at %s",
                     self->node, buffer_text(&self->server));
        self->recovered_ns = self->state == HEALTH_CHECK_DEGRADED ? boot_clock_now() : 0;
        self->state = HEALTH_CHECK_GOOD;
        buffer_clear(&self->problem);
        feed_set_degraded(self->feed, false);
    }
}

static void on_bucket_known(void *context, const jetstream_reply *reply);

static void ask(health_check *self) {
    self->next_ns = boot_clock_in(WRITE_EVERY_MS);
    if (self->bucket_to_check) {
        self->request.on_reply = on_bucket_known;
        bucket_inspect(self->bucket_to_check, &self->request);
        return;
    }
    char key[32];
    snprintf(key, sizeof key, "node-%016" PRIx64, self->node);
    self->request.on_reply = on_heartbeat_written;
    bucket_put_packet(self->leases, &self->request, key,
                      &(packet){PACKET_LEASE, .sender = self->node}, NULL);
}

/* Two nodes that make a bucket at the same time both succeed, since they ask for the same. */
static void on_bucket_known(void *context, const jetstream_reply *reply) {
    health_check *self = context;
    const bucket *asked = self->bucket_to_check;
    buffer problem = {0};
    if (reply->status == REPLY_NO_BUCKET) {
        bucket_create(asked, &self->request);
    } else if (reply->status == REPLY_NO_RESPONDER) {
        buffer_add_text(&problem, "JetStream is not enabled (start nats-server with -js)");
    } else if (reply->status != REPLY_OK) {
        buffer_printf(&problem, "cannot use the bucket %s: %s", asked->name, reply->problem);
    } else if (asked == self->leases &&
               reply->max_age_ns != boot_clock_after(0, asked->max_age_ms)) {
        buffer_printf(&problem, "the bucket %s must keep its keys for %" PRIu64 " ms; delete it",
                      asked->name, asked->max_age_ms);
    } else if (asked == self->checkpoints && reply->max_age_ns == FIRST_RELEASE_MAX_AGE_NS) {
        bucket_lift_limits(asked, &self->request, &reply->value);
    } else {
        self->bucket_to_check = asked == self->leases ? self->checkpoints : NULL;
        ask(self);
    }
    if (problem.size > 0) {
        fail(self, buffer_text(&problem));
    }
    buffer_free(&problem);
}

void health_check_free(health_check *self) {
    nats_client_cancel(self->leases->nats, &self->request);
    buffer_free(&self->server);
    buffer_free(&self->problem);
}

void health_check_receive_connection(health_check *self, nats_event_type what, const char *text) {
    nats_client_cancel(self->leases->nats, &self->request);
    buffer_clear(&self->server);
    self->is_rejected = what == NATS_EVENT_REJECTED;
    if (what == NATS_EVENT_UP) {
        buffer_add_text(&self->server, text);
        self->bucket_to_check = self->leases;
        ask(self);
    } else {
        degrade(self, text);
    }
}

void health_check_recheck_buckets(health_check *self) {
    self->bucket_to_check = self->bucket_to_check ? self->bucket_to_check : self->leases;
}

void health_check_update(health_check *self) {
    if (self->server.size > 0 && !self->request.request_id && boot_clock_now() >= self->next_ns) {
        ask(self);
    }
}
