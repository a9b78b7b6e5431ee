#include "cluster/nats/nats_thread.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <nats/nats.h>

#include "base/memory.h"
#include "cluster/nats/boot_clock.h"

enum {
    CHECK_EVERY_MS = 250,
    REJECTED_WAIT_MS = 2000,
    LAST_FLUSH_MS = 500,
    LIBRARY_CLOSE_MS = 1000,
    STOP_MS = 4000,

    /* Past this, messages are dropped, as the network might drop them. */
    MOST_UNREAD_BYTES = 64 << 20,
};

typedef struct subscribed_subject {
    char *subject;
    natsSubscription *subscription; /* NULL while there is no connection */
} subscribed_subject;

struct nats_thread {
    nats_settings settings;
    server_list servers;
    char inbox[SUBJECT_SIZE];
    mailbox jobs;
    mailbox *events;
    atomic_size_t unread_bytes;
    atomic_int subscriptions; /* that the library is not yet done with */
    atomic_bool is_stopping, has_stopped;
    uv_thread_t thread;

    /* The thread's own. */
    uv_loop_t loop;
    uv_timer_t check;
    natsConnection *connection;
    size_t server; /* in use, or to be tried next */
    subscribed_subject *subjects;
    size_t subject_count, subject_capacity;
};

static void post_event(nats_thread *self, nats_event event) {
    self->unread_bytes += event.content ? event.content->size : 0;
    mailbox_post(self->events, &event);
    mailbox_wake(self->events);
}

static void post_text(nats_thread *self, nats_event_type type, const char *text) {
    post_event(self, (nats_event){.type = type, .content = shared_buffer_make(text, strlen(text))});
}

void nats_thread_finish_event(nats_thread *self, const nats_event *event) {
    self->unread_bytes -= event->content ? event->content->size : 0;
    shared_buffer_drop(event->content);
    free(event->subject);
}

/* On the library's delivery thread. */
static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *context) {
    (void)connection;
    (void)subscription;
    nats_thread *self = context;
    const char *subject = natsMsg_GetSubject(message);
    size_t inbox_size = strlen(self->inbox);
    nats_event event = {.arrived_ns = uv_hrtime()};
    if (strncmp(subject, self->inbox, inbox_size) == 0 && subject[inbox_size] == '.') {
        event.type = NATS_EVENT_REPLY;
        event.request_id = strtoull(subject + inbox_size + 1, NULL, 10);
    }
    if (self->unread_bytes < MOST_UNREAD_BYTES) {
        event.subject = event.type == NATS_EVENT_MESSAGE ? memory_copy_text(subject) : NULL;
        if (event.type == NATS_EVENT_MESSAGE || !natsMsg_IsNoResponders(message)) {
            event.content = shared_buffer_make(natsMsg_GetData(message),
                                               (size_t)natsMsg_GetDataLength(message));
        }
        post_event(self, event);
    }
    natsMsg_Destroy(message);
}

/* On the delivery thread, after a subscription's last message. */
static void on_subscription_over(void *context) {
    ((nats_thread *)context)->subscriptions--;
}

/* A failure here means a lost connection, which the next check finds. */
static void subscribe(nats_thread *self, subscribed_subject *wanted) {
    if (self->connection &&
        natsConnection_Subscribe(&wanted->subscription, self->connection, wanted->subject,
                                 on_message, self) == NATS_OK &&
        natsSubscription_SetOnCompleteCB(wanted->subscription, on_subscription_over, self) ==
            NATS_OK) {
        self->subscriptions++;
    }
}

static void add_subject(nats_thread *self, const char *subject) {
    self->subjects = memory_grow(self->subjects, &self->subject_capacity, self->subject_count + 1,
                                 sizeof(subscribed_subject));
    self->subjects[self->subject_count] =
        (subscribed_subject){.subject = memory_copy_text(subject)};
    subscribe(self, &self->subjects[self->subject_count++]);
}

static void remove_subject(nats_thread *self, const char *subject) {
    for (size_t i = self->subject_count; i-- > 0;) {
        subscribed_subject gone = self->subjects[i];
        if (strcmp(gone.subject, subject) == 0) {
            self->subjects[i] = self->subjects[--self->subject_count];
            natsSubscription_Destroy(gone.subscription);
            free(gone.subject);
            return;
        }
    }
}

static void disconnect(nats_thread *self) {
    natsConnection_Close(self->connection);
    for (size_t i = 0; i < self->subject_count; i++) {
        natsSubscription_Destroy(self->subjects[i].subscription);
        self->subjects[i].subscription = NULL;
    }
    natsConnection_Destroy(self->connection);
    self->connection = NULL;
}

static void note_loss(nats_thread *self) {
    buffer text = {0};
    buffer_printf(&text, "the connection to NATS at %s is lost",
                  self->servers.items[self->server].label);
    disconnect(self);
    post_text(self, NATS_EVENT_DOWN, buffer_text(&text));
    buffer_free(&text);
    self->server = (self->server + 1) % self->servers.count;
}

/* Tries each server once. Returns how long to wait before the next check. */
static uint64_t connect_to_any(nats_thread *self) {
    buffer problems = {0};
    bool is_rejected = false;
    for (size_t left = self->servers.count; left > 0 && !self->is_stopping; left--) {
        const server_address *server = &self->servers.items[self->server];
        buffer_add_text(&problems, problems.size ? "; " : "");
        connect_result result = nats_connect(&self->settings, server, &self->connection, &problems);
        if (result == CONNECT_OK) {
            for (size_t i = 0; i < self->subject_count; i++) {
                subscribe(self, &self->subjects[i]);
            }
            post_text(self, NATS_EVENT_UP, server->label);
            buffer_free(&problems);
            return CHECK_EVERY_MS;
        }
        is_rejected |= result == CONNECT_REJECTED;
        self->server = (self->server + 1) % self->servers.count;
    }
    post_text(self, is_rejected ? NATS_EVENT_REJECTED : NATS_EVENT_DOWN, buffer_text(&problems));
    buffer_free(&problems);
    return is_rejected ? REJECTED_WAIT_MS : CHECK_EVERY_MS;
}

static void on_check(uv_timer_t *timer) {
    nats_thread *self = timer->data;
    if (self->connection && natsConnection_Status(self->connection) != NATS_CONN_STATUS_CONNECTED) {
        note_loss(self);
    }
    uint64_t wait_ms = self->connection ? CHECK_EVERY_MS : connect_to_any(self);
    uv_update_time(&self->loop);
    uv_timer_start(timer, on_check, wait_ms, 0);
}

static void publish(nats_thread *self, const nats_job *job) {
    char reply[SUBJECT_SIZE + 24];
    char revision[24];
    snprintf(reply, sizeof reply, "%s.%" PRIu64, self->inbox, job->request_id);
    natsMsg *message = NULL;
    natsStatus status = natsMsg_Create(&message, job->subject, job->request_id ? reply : NULL,
                                       (const char *)job->content->bytes, (int)job->content->size);
    if (status == NATS_OK && job->is_conditional) {
        snprintf(revision, sizeof revision, "%" PRIu64, job->expected_revision);
        status = natsMsgHeader_Set(message, "Nats-Expected-Last-Subject-Sequence", revision);
    }
    if (status == NATS_OK) {
        status = natsConnection_PublishMsg(self->connection, message);
    }
    natsMsg_Destroy(message);
    if (status == NATS_MAX_PAYLOAD) {
        logger_write(self->settings.log, LEVEL_ERROR,
                     "a message of %zu bytes is over the max_payload of NATS; leave that at 1MB",
                     job->content->size);
    } else if (status != NATS_OK) {
        note_loss(self); /* half a message may have been written */
    }
}

static void on_jobs(uv_async_t *handle) {
    nats_thread *self = handle->data;
    size_t count;
    const nats_job *jobs = mailbox_collect(&self->jobs, &count);
    for (const nats_job *each = jobs; count > 0; count--, each++) {
        if (each->type == JOB_PUBLISH && self->connection && boot_clock_now() < each->deadline_ns) {
            publish(self, each);
        } else if (each->type == JOB_SUBSCRIBE) {
            add_subject(self, each->subject);
        } else if (each->type == JOB_UNSUBSCRIBE) {
            remove_subject(self, each->subject);
        } else if (each->type == JOB_STOP) {
            uv_close((uv_handle_t *)&self->check, NULL);
            mailbox_close(&self->jobs, NULL);
        }
        free(each->subject);
        shared_buffer_drop(each->content);
    }
}

static void run(void *context) {
    nats_thread *self = context;

    /* The library takes an interrupted poll() for a lost connection. Its threads inherit this. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    nats_Open(-1);

    uv_timer_start(&self->check, on_check, 0, 0);
    uv_run(&self->loop, UV_RUN_DEFAULT);

    if (self->connection) {
        natsConnection_FlushTimeout(self->connection, LAST_FLUSH_MS);
        disconnect(self);
    }

    /* Closed sooner, the library stops freeing messages while it is still delivering some. */
    for (unsigned waited_ms = 0; self->subscriptions > 0 && waited_ms < LIBRARY_CLOSE_MS;
         waited_ms++) {
        uv_sleep(1);
    }
    self->has_stopped = nats_CloseAndWait(LIBRARY_CLOSE_MS) == NATS_OK;
}

nats_thread *nats_thread_start(const nats_settings *settings, const char *inbox, mailbox *events) {
    nats_thread *self = memory_take(1, sizeof *self);
    self->settings = *settings;
    self->events = events;
    server_list_read(&self->servers, settings->urls);
    self->server = uv_hrtime() / 1000 % self->servers.count; /* nodes spread over the servers */

    char replies[SUBJECT_SIZE];
    snprintf(self->inbox, sizeof self->inbox, "%s", inbox);
    snprintf(replies, sizeof replies, "%s.*", inbox);
    add_subject(self, replies);

    if (uv_loop_init(&self->loop) == 0) {
        mailbox_open(&self->jobs, &self->loop, sizeof(nats_job), on_jobs, self);
        uv_timer_init(&self->loop, &self->check);
        self->check.data = self;
        if (uv_thread_create(&self->thread, run, self) == 0) {
            return self;
        }
    }
    logger_write(settings->log, LEVEL_ERROR, "cannot start the thread for NATS");
    logger_flush(settings->log);
    exit(EXIT_FAILURE);
}

void nats_thread_post(nats_thread *self, const nats_job *job) {
    mailbox_post(&self->jobs, job);
}

void nats_thread_wake(nats_thread *self) {
    mailbox_wake(&self->jobs);
}

bool nats_thread_stop(nats_thread *self) {
    self->is_stopping = true;
    nats_thread_post(self, &(nats_job){.type = JOB_STOP});
    nats_thread_wake(self);

    /* A name lookup has no time limit of ours, so a join could hang. */
    for (unsigned waited_ms = 0; !self->has_stopped && waited_ms < STOP_MS; waited_ms++) {
        uv_sleep(1);
    }
    return self->has_stopped && uv_thread_join(&self->thread) == 0;
}

void nats_thread_free(nats_thread *self) {
    while (self->subject_count > 0) {
        free(self->subjects[--self->subject_count].subject);
    }
    free(self->subjects);
    mailbox_free(&self->jobs);
    uv_loop_close(&self->loop);
    free(self);
}
