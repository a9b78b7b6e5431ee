#include "cluster/broker.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cluster/moment.h"

enum {
    ANSWER_WITHIN_MS = 2000,
    PUBLISH_WITHIN_MS = 500, /* short enough for a lease's renewal to wait behind */
};

static void order(broker *self, uplink_order letter, const char *subject) {
    letter.subject = memory_copy_text(subject);
    uplink_post(self->uplink, &letter);
    self->has_orders = true;
}

static void send_content(broker *self, uplink_order letter, const char *subject, span content) {
    if (self->is_up) {
        self->sent.messages++;
        self->sent.bytes += content.size;
        letter.content = shared_buffer_make(content.bytes, content.size);
        order(self, letter, subject);
    }
}

void broker_subscribe(broker *self, const char *subject) {
    order(self, (uplink_order){.type = ORDER_SUBSCRIBE}, subject);
}

void broker_unsubscribe(broker *self, const char *subject) {
    order(self, (uplink_order){.type = ORDER_UNSUBSCRIBE}, subject);
}

void broker_publish(broker *self, const char *subject, const packet *sent) {
    buffer_clear(&self->outgoing);
    packet_write(sent, &self->outgoing);
    uplink_order letter = {.type = ORDER_PUBLISH, .deadline_ns = moment_in(PUBLISH_WITHIN_MS)};
    send_content(self, letter, subject, span_of(&self->outgoing));
}

void broker_request(broker *self, call *place, const char *subject, span content,
                    const uint64_t *expected_revision) {
    assert(!place->ticket);
    self->calls =
        memory_grow(self->calls, &self->call_capacity, self->call_count + 1, sizeof(call *));
    place->ticket = self->first_ticket + self->call_count;
    place->deadline_ns = self->is_up ? moment_in(ANSWER_WITHIN_MS) : 0;
    self->calls[self->call_count++] = place;
    uplink_order letter = {.type = ORDER_PUBLISH,
                           .ticket = place->ticket,
                           .deadline_ns = place->deadline_ns,
                           .is_conditional = expected_revision,
                           .expected_revision = expected_revision ? *expected_revision : 0};
    send_content(self, letter, subject, content);
}

void broker_cancel(broker *self, call *place) {
    if (place->ticket) {
        self->calls[place->ticket - self->first_ticket] = NULL;
        place->ticket = 0;
    }
}

static void settle(broker *self, call *place, answer given) {
    broker_cancel(self, place);
    place->answered(place->context, &given);
    buffer_free(&given.value);
}

static void hear_answer(broker *self, uint64_t ticket, const shared_buffer *content) {
    uint64_t index = ticket - self->first_ticket;
    if (index < self->call_count && self->calls[index]) {
        settle(self, self->calls[index],
               content ? answer_read((span){content->bytes, content->size})
                       : (answer){ANSWER_NO_RESPONDER, .problem = "JetStream is not there"});
    }
}

/* Calls that are made meanwhile wait for the next time, so that a retry cannot spin. */
static void give_up_calls(broker *self, uint64_t due_before_ns) {
    for (size_t i = 0, count = self->call_count; i < count; i++) {
        if (self->calls[i] && self->calls[i]->deadline_ns < due_before_ns) {
            settle(self, self->calls[i],
                   (answer){ANSWER_SILENCE, .problem = "JetStream does not answer"});
        }
    }
    size_t settled = 0;
    while (settled < self->call_count && !self->calls[settled]) {
        settled++;
    }
    if (settled > 0) {
        self->call_count -= settled;
        self->first_ticket += settled;
        memmove(self->calls, self->calls + settled, self->call_count * sizeof(call *));
    }
}

static void deliver(broker *self, const uplink_report *letter) {
    const shared_buffer *content = letter->content;
    if (letter->type == REPORT_ANSWER || letter->type == REPORT_MESSAGE) {
        self->received.messages++;
        self->received.bytes += content ? content->size : 0;
    }
    if (letter->type == REPORT_ANSWER) {
        hear_answer(self, letter->ticket, content);
        return;
    }
    assert(content);
    if (letter->type == REPORT_MESSAGE) {
        self->listener.message(self->context, letter->subject,
                               (span){content->bytes, content->size}, letter->arrived_ns);
        return;
    }
    self->is_up = letter->type == REPORT_UP;
    self->listener.connection(self->context, letter->type, (const char *)content->bytes);
    if (!self->is_up) {
        give_up_calls(self, UINT64_MAX);
    }
}

static void read_reports(broker *self) {
    size_t count;
    const uplink_report *letters = mailbox_collect(&self->reports, &count);
    for (size_t i = 0; i < count; i++) {
        if (!self->is_closing) {
            deliver(self, &letters[i]);
        }
        uplink_finish_report(self->uplink, &letters[i]);
    }
}

static void on_reports(uv_async_t *bell) {
    read_reports(bell->data);
}

static void wake_uplink(broker *self) {
    if (self->has_orders) {
        self->has_orders = false;
        uplink_wake(self->uplink);
    }
}

static void on_before_sleep(uv_prepare_t *handle) {
    wake_uplink(handle->data);
}

void broker_poll(broker *self) {
    read_reports(self);
    give_up_calls(self, moment_now());
    wake_uplink(self);
}

broker *broker_create(uv_loop_t *loop, const dial_settings *settings, uint64_t node,
                      const broker_listener *listener, void *context) {
    broker *self = memory_take(1, sizeof *self);
    *self = (broker){.listener = *listener, .context = context, .first_ticket = 1};
    mailbox_open(&self->reports, loop, sizeof(uplink_report), on_reports, self);
    uv_prepare_init(loop, &self->before_sleep);
    self->before_sleep.data = self;
    uv_prepare_start(&self->before_sleep, on_before_sleep);

    char inbox[SUBJECT_SIZE];
    snprintf(inbox, sizeof inbox, "_INBOX.%016" PRIx64, node);
    self->uplink = uplink_start(settings, inbox, &self->reports);
    return self;
}

static void on_closed(uv_handle_t *bell) {
    broker *self = bell->data;
    if (!self->is_stuck) {
        read_reports(self);
        uplink_free(self->uplink);
        mailbox_free(&self->reports);
        free(self->calls);
        buffer_free(&self->outgoing);
        free(self);
    }
}

static void on_prepare_closed(uv_handle_t *handle) {
    mailbox_close(&((broker *)handle->data)->reports, on_closed);
}

void broker_destroy(broker *self) {
    self->is_closing = true;
    self->is_stuck = !uplink_stop(self->uplink);
    uv_close((uv_handle_t *)&self->before_sleep, on_prepare_closed);
}
