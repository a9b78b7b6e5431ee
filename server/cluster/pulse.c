#include "cluster/pulse.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cluster/moment.h"

enum { BEAT_EVERY_MS = 1000, RETRY_MS = 200 };

/* The same problem is logged once, however often it is met. */
static void degrade(pulse *self, const char *problem) {
    if (strcmp(problem, buffer_text(&self->problem)) != 0) {
        bool is_fatal = self->is_rejected && self->state == PULSE_STARTING;
        logger_write(self->log, LEVEL_ERROR, "%s%s", problem,
                     is_fatal ? "" : "; degraded, and trying again");
        buffer_clear(&self->problem);
        buffer_add_text(&self->problem, problem);
    }
    self->outages += self->state != PULSE_DEGRADED;
    self->state = PULSE_DEGRADED;
    self->unsure_of = self->leases;
    self->next_ns = moment_in(RETRY_MS);
    feed_set_degraded(self->feed, true);
}

static void fail(pulse *self, const char *problem) {
    if (self->server.size > 0) {
        buffer text = {0};
        buffer_printf(&text, "NATS at %s: %s", buffer_text(&self->server), problem);
        degrade(self, buffer_text(&text));
        buffer_free(&text);
    }
}

static void on_beat_written(void *context, const answer *given) {
    pulse *self = context;
    if (given->status != ANSWER_OK) {
        fail(self, given->problem);
    } else if (self->state != PULSE_GOOD) {
        logger_write(self->log, LEVEL_INFO, "in the cluster as node %016" PRIx64 ", by NATS at %s",
                     self->node, buffer_text(&self->server));
        self->recovered_ns = self->state == PULSE_DEGRADED ? moment_now() : 0;
        self->state = PULSE_GOOD;
        buffer_clear(&self->problem);
        feed_set_degraded(self->feed, false);
    }
}

static void on_bucket_known(void *context, const answer *given);

static void ask(pulse *self) {
    self->next_ns = moment_in(BEAT_EVERY_MS);
    if (self->unsure_of) {
        self->call.answered = on_bucket_known;
        bucket_inspect(self->unsure_of, &self->call);
        return;
    }
    char key[32];
    snprintf(key, sizeof key, "node-%016" PRIx64, self->node);
    self->call.answered = on_beat_written;
    bucket_put_packet(self->leases, &self->call, key, &(packet){PACKET_LEASE, .sender = self->node},
                      NULL);
}

/* Two nodes that make a bucket at the same time both succeed, since they ask for the same. */
static void on_bucket_known(void *context, const answer *given) {
    pulse *self = context;
    const bucket *asked = self->unsure_of;
    buffer problem = {0};
    if (given->status == ANSWER_NO_BUCKET) {
        bucket_create(asked, &self->call);
    } else if (given->status == ANSWER_NO_RESPONDER) {
        buffer_add_text(&problem, "JetStream is not enabled (start nats-server with -js)");
    } else if (given->status != ANSWER_OK) {
        buffer_printf(&problem, "cannot use the bucket %s: %s", asked->name, given->problem);
    } else if (asked == self->leases && given->max_age_ns != moment_after(0, asked->max_age_ms)) {
        buffer_printf(&problem, "the bucket %s must keep its keys for %" PRIu64 " ms; delete it",
                      asked->name, asked->max_age_ms);
    } else {
        self->unsure_of = asked == self->leases ? self->checkpoints : NULL;
        ask(self);
    }
    if (problem.size > 0) {
        fail(self, buffer_text(&problem));
    }
    buffer_free(&problem);
}

void pulse_init(pulse *self) {
    self->call.context = self;
}

void pulse_free(pulse *self) {
    broker_cancel(self->leases->broker, &self->call);
    buffer_free(&self->server);
    buffer_free(&self->problem);
}

void pulse_hear_connection(pulse *self, report_type what, const char *text) {
    broker_cancel(self->leases->broker, &self->call);
    buffer_clear(&self->server);
    self->is_rejected = what == REPORT_REJECTED;
    if (what == REPORT_UP) {
        buffer_add_text(&self->server, text);
        self->unsure_of = self->leases;
        ask(self);
    } else {
        degrade(self, text);
    }
}

void pulse_doubt(pulse *self) {
    self->unsure_of = self->unsure_of ? self->unsure_of : self->leases;
}

void pulse_tend(pulse *self) {
    if (self->server.size > 0 && !self->call.ticket && moment_now() >= self->next_ns) {
        ask(self);
    }
}
