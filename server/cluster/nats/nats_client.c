#include "cluster/nats/nats_client.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cluster/nats/boot_clock.h"

enum {
    REPLY_WITHIN_MS = 2000,
    PUBLISH_WITHIN_MS = 500, /* short enough for a lease's renewal to wait behind */
};

static void post_job(nats_client *self, nats_job job, const char *subject) {
    job.subject = memory_copy_text(subject);
    nats_thread_post(self->io, &job);
    self->has_jobs = true;
}

static void send_content(nats_client *self, nats_job job, const char *subject, span content) {
    if (self->is_up) {
        self->sent.messages++;
        self->sent.bytes += content.size;
        job.content = shared_buffer_make(content.bytes, content.size);
        post_job(self, job, subject);
    }
}

void nats_client_subscribe(nats_client *self, const char *subject) {
    post_job(self, (nats_job){.type = JOB_SUBSCRIBE}, subject);
}

void nats_client_unsubscribe(nats_client *self, const char *subject) {
    post_job(self, (nats_job){.type = JOB_UNSUBSCRIBE}, subject);
}

void nats_client_publish(nats_client *self, const char *subject, const packet *sent) {
    buffer_clear(&self->outgoing);
    packet_write(sent, &self->outgoing);
    nats_job job = {.type = JOB_PUBLISH, .deadline_ns = boot_clock_in(PUBLISH_WITHIN_MS)};
    send_content(self, job, subject, span_of(&self->outgoing));
}

void nats_client_request(nats_client *self, nats_request *request, const char *subject,
                         span content, const uint64_t *expected_revision) {
    assert(!request->request_id);
    self->requests = memory_grow(self->requests, &self->request_capacity, self->request_count + 1,
                                 sizeof(nats_request *));
    request->request_id = self->first_request_id + self->request_count;
    request->deadline_ns = self->is_up ? boot_clock_in(REPLY_WITHIN_MS) : 0;
    self->requests[self->request_count++] = request;
    nats_job job = {.type = JOB_PUBLISH,
                    .request_id = request->request_id,
                    .deadline_ns = request->deadline_ns,
                    .is_conditional = expected_revision,
                    .expected_revision = expected_revision ? *expected_revision : 0};
    send_content(self, job, subject, content);
}

void nats_client_cancel(nats_client *self, nats_request *request) {
    if (request->request_id) {
        self->requests[request->request_id - self->first_request_id] = NULL;
        request->request_id = 0;
    }
}

static void complete(nats_client *self, nats_request *request, jetstream_reply reply) {
    nats_client_cancel(self, request);
    request->on_reply(request->context, &reply);
    buffer_free(&reply.value);
}

static void receive_reply(nats_client *self, uint64_t request_id, const shared_buffer *content) {
    uint64_t index = request_id - self->first_request_id;
    nats_request *request = index < self->request_count ? self->requests[index] : NULL;
    if (request && !content) {
        complete(self, request,
                 (jetstream_reply){REPLY_NO_RESPONDER, .problem = "JetStream is not there"});
    } else if (request && request->is_raw) {
        jetstream_reply unread = {.status = REPLY_OK};
        buffer_add(&unread.value, content->bytes, content->size);
        complete(self, request, unread);
    } else if (request) {
        complete(self, request, jetstream_reply_read((span){content->bytes, content->size}));
    }
}

/* Requests that are made meanwhile wait for the next time, so that a retry cannot spin. */
static void time_out_requests(nats_client *self, uint64_t due_before_ns) {
    for (size_t i = 0, count = self->request_count; i < count; i++) {
        if (self->requests[i] && self->requests[i]->deadline_ns < due_before_ns) {
            complete(self, self->requests[i],
                     (jetstream_reply){REPLY_TIMED_OUT, .problem = "JetStream does not answer"});
        }
    }
    size_t completed = 0;
    while (completed < self->request_count && !self->requests[completed]) {
        completed++;
    }
    if (completed > 0) {
        self->request_count -= completed;
        self->first_request_id += completed;
        memmove(self->requests, self->requests + completed,
                self->request_count * sizeof(nats_request *));
    }
}

static void deliver(nats_client *self, const nats_event *event) {
    const shared_buffer *content = event->content;
    if (event->type == NATS_EVENT_REPLY || event->type == NATS_EVENT_MESSAGE) {
        self->received.messages++;
        self->received.bytes += content ? content->size : 0;
    }
    if (event->type == NATS_EVENT_REPLY) {
        receive_reply(self, event->request_id, content);
        return;
    }
    assert(content);
    if (event->type == NATS_EVENT_MESSAGE) {
        self->listener.message(self->context, event->subject, (span){content->bytes, content->size},
                               event->arrived_ns);
        return;
    }
    self->is_up = event->type == NATS_EVENT_UP;
    self->listener.connection(self->context, event->type, (const char *)content->bytes);
    if (!self->is_up) {
        time_out_requests(self, UINT64_MAX);
    }
}

static void read_events(nats_client *self) {
    size_t count;
    const nats_event *events = mailbox_collect(&self->events, &count);
    for (size_t i = 0; i < count; i++) {
        if (!self->is_closing) {
            deliver(self, &events[i]);
        }
        nats_thread_finish_event(self->io, &events[i]);
    }
}

static void on_events(uv_async_t *handle) {
    read_events(handle->data);
}

static void wake_thread(nats_client *self) {
    if (self->has_jobs) {
        self->has_jobs = false;
        nats_thread_wake(self->io);
    }
}

static void on_before_sleep(uv_prepare_t *handle) {
    wake_thread(handle->data);
}

void nats_client_poll(nats_client *self) {
    read_events(self);
    time_out_requests(self, boot_clock_now());
    wake_thread(self);
}

nats_client *nats_client_create(uv_loop_t *loop, const nats_settings *settings, uint64_t node,
                                const nats_client_listener *listener, void *context) {
    nats_client *self = memory_take(1, sizeof *self);
    *self = (nats_client){.listener = *listener, .context = context, .first_request_id = 1};
    mailbox_open(&self->events, loop, sizeof(nats_event), on_events, self);
    uv_prepare_init(loop, &self->before_sleep);
    self->before_sleep.data = self;
    uv_prepare_start(&self->before_sleep, on_before_sleep);

    char inbox[SUBJECT_SIZE];
    snprintf(inbox, sizeof inbox, "_INBOX.%016" PRIx64, node);
    self->io = nats_thread_start(settings, inbox, &self->events);
    return self;
}

static void on_closed(uv_handle_t *handle) {
    nats_client *self = handle->data;
    if (!self->is_stuck) {
        read_events(self);
        nats_thread_free(self->io);
        mailbox_free(&self->events);
        free(self->requests);
        buffer_free(&self->outgoing);
        free(self);
    }
}

static void on_prepare_closed(uv_handle_t *handle) {
    mailbox_close(&((nats_client *)handle->data)->events, on_closed);
}

void nats_client_destroy(nats_client *self) {
    self->is_closing = true;
    self->is_stuck = !nats_thread_stop(self->io);
    uv_close((uv_handle_t *)&self->before_sleep, on_prepare_closed);
}
