#include "feed/control_port.h"

#include <stdlib.h>

#include "base/memory.h"
#include "feed/inbox.h"

typedef struct sent_job {
    control_job job;
    control_port *port;

    /* The port's thread has these. */
    control_done *done;
    void *context;
    LIST_ENTRY(sent_job) in_port;
} sent_job;

struct control_port {
    mailbox *requests;
    mailbox answers;     /* of sent_job pointers */
    atomic_uint holders; /* the port's thread, and each job that the feed has */
    LIST_HEAD(, sent_job) unanswered;
    size_t unanswered_count;
};

static void drop(control_port *self) {
    if (atomic_fetch_sub(&self->holders, 1) == 1) {
        size_t count;
        sent_job *const *unread = mailbox_collect(&self->answers, &count);
        for (size_t i = 0; i < count; i++) {
            control_job_destroy(&unread[i]->job);
        }
        mailbox_free(&self->answers);
        free(self);
    }
}

/* On the feed's thread. */
static void on_finished(control_job *job) {
    sent_job *sent = (sent_job *)job;
    control_port *self = sent->port;
    mailbox_post(&self->answers, (const void *)&sent);
    mailbox_wake(&self->answers);
    drop(self);
}

static void answer(control_port *self, sent_job *sent, const control_answer *given) {
    control_done *done = sent->done;
    if (done) {
        sent->done = NULL;
        LIST_REMOVE(sent, in_port);
        self->unanswered_count--;
        done(sent->context, given);
    }
}

static void on_answers(uv_async_t *handle) {
    control_port *self = handle->data;
    size_t count;
    sent_job *const *answered = mailbox_collect(&self->answers, &count);
    for (size_t i = 0; i < count; i++) {
        answer(self, answered[i], &answered[i]->job.answer);
        control_job_destroy(&answered[i]->job);
    }
}

control_port *control_port_open(feed *from, uv_loop_t *loop) {
    control_port *self = memory_take(1, sizeof *self);
    self->requests = feed_requests(from);
    atomic_init(&self->holders, 1);
    mailbox_open(&self->answers, loop, sizeof(sent_job *), on_answers, self);
    return self;
}

static void on_closed(uv_handle_t *handle) {
    drop(handle->data);
}

void control_port_close(control_port *self) {
    while (!LIST_EMPTY(&self->unanswered)) {
        answer(self, LIST_FIRST(&self->unanswered),
               &(control_answer){.status = CONTROL_UNAVAILABLE});
    }
    mailbox_close(&self->answers, on_closed);
}

bool control_port_send(control_port *self, const control_command *command, control_done *done,
                       void *context) {
    if (self->unanswered_count >= CONTROL_MOST_UNANSWERED) {
        return false;
    }
    sent_job *sent = control_job_create(sizeof *sent, command, on_finished, NULL);
    sent->port = self;
    sent->done = done;
    sent->context = context;
    LIST_INSERT_HEAD(&self->unanswered, sent, in_port);
    self->unanswered_count++;
    atomic_fetch_add(&self->holders, 1);
    mailbox_post(self->requests, &(request){REQUEST_CONTROL, .job = &sent->job});
    mailbox_wake(self->requests);
    return true;
}
