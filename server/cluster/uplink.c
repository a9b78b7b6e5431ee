#include "cluster/uplink.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <nats/nats.h>

#include "base/memory.h"
#include "cluster/moment.h"

enum {
    CHECK_EVERY_MS = 250,
    REJECTED_WAIT_MS = 2000,
    LAST_FLUSH_MS = 500,
    LIBRARY_CLOSE_MS = 1000,
    STOP_MS = 4000,

    /* Past this, messages are dropped, as the network might drop them. */
    MOST_UNREAD_BYTES = 64 << 20,
};

typedef struct interest {
    char *subject;
    natsSubscription *subscription; /* NULL while there is no connection */
} interest;

struct uplink {
    dial_settings settings;
    server_list servers;
    char inbox[SUBJECT_SIZE];
    mailbox orders;
    mailbox *reports;
    atomic_size_t unread_bytes;
    atomic_int subscriptions; /* that the library is not yet done with */
    atomic_bool is_stopping, has_stopped;
    uv_thread_t thread;

    /* The thread's own. */
    uv_loop_t loop;
    uv_timer_t check;
    natsConnection *connection;
    size_t server; /* in use, or to be tried next */
    interest *interests;
    size_t interest_count, interest_capacity;
};

static void report(uplink *self, uplink_report letter) {
    self->unread_bytes += letter.content ? letter.content->size : 0;
    mailbox_post(self->reports, &letter);
    mailbox_ring(self->reports);
}

static void report_text(uplink *self, report_type type, const char *text) {
    report(self, (uplink_report){.type = type, .content = shared_buffer_make(text, strlen(text))});
}

void uplink_finish_report(uplink *self, const uplink_report *letter) {
    self->unread_bytes -= letter->content ? letter->content->size : 0;
    shared_buffer_drop(letter->content);
    free(letter->subject);
}

/* On the library's delivery thread. */
static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *context) {
    (void)connection;
    (void)subscription;
    uplink *self = context;
    const char *subject = natsMsg_GetSubject(message);
    size_t inbox_size = strlen(self->inbox);
    uplink_report letter = {.arrived_ns = uv_hrtime()};
    if (strncmp(subject, self->inbox, inbox_size) == 0 && subject[inbox_size] == '.') {
        letter.type = REPORT_ANSWER;
        letter.ticket = strtoull(subject + inbox_size + 1, NULL, 10);
    }
    if (self->unread_bytes < MOST_UNREAD_BYTES) {
        letter.subject = letter.type == REPORT_MESSAGE ? memory_copy_text(subject) : NULL;
        if (letter.type == REPORT_MESSAGE || !natsMsg_IsNoResponders(message)) {
            letter.content = shared_buffer_make(natsMsg_GetData(message),
                                                (size_t)natsMsg_GetDataLength(message));
        }
        report(self, letter);
    }
    natsMsg_Destroy(message);
}

/* On the delivery thread, after a subscription's last message. */
static void on_subscription_over(void *context) {
    ((uplink *)context)->subscriptions--;
}

/* A failure here means a lost connection, which the next check finds. */
static void subscribe(uplink *self, interest *wanted) {
    if (self->connection &&
        natsConnection_Subscribe(&wanted->subscription, self->connection, wanted->subject,
                                 on_message, self) == NATS_OK &&
        natsSubscription_SetOnCompleteCB(wanted->subscription, on_subscription_over, self) ==
            NATS_OK) {
        self->subscriptions++;
    }
}

static void add_interest(uplink *self, const char *subject) {
    self->interests = memory_grow(self->interests, &self->interest_capacity,
                                  self->interest_count + 1, sizeof(interest));
    self->interests[self->interest_count] = (interest){.subject = memory_copy_text(subject)};
    subscribe(self, &self->interests[self->interest_count++]);
}

static void remove_interest(uplink *self, const char *subject) {
    for (size_t i = self->interest_count; i-- > 0;) {
        interest gone = self->interests[i];
        if (strcmp(gone.subject, subject) == 0) {
            self->interests[i] = self->interests[--self->interest_count];
            natsSubscription_Destroy(gone.subscription);
            free(gone.subject);
            return;
        }
    }
}

static void hang_up(uplink *self) {
    natsConnection_Close(self->connection);
    for (size_t i = 0; i < self->interest_count; i++) {
        natsSubscription_Destroy(self->interests[i].subscription);
        self->interests[i].subscription = NULL;
    }
    natsConnection_Destroy(self->connection);
    self->connection = NULL;
}

static void report_loss(uplink *self) {
    buffer text = {0};
    buffer_printf(&text, "the connection to NATS at %s is lost",
                  self->servers.items[self->server].label);
    hang_up(self);
    report_text(self, REPORT_DOWN, buffer_text(&text));
    buffer_free(&text);
    self->server = (self->server + 1) % self->servers.count;
}

/* Tries each server once. Returns how long to wait before the next check. */
static uint64_t connect_to_any(uplink *self) {
    buffer problems = {0};
    bool is_rejected = false;
    for (size_t left = self->servers.count; left > 0 && !self->is_stopping; left--) {
        const server_address *server = &self->servers.items[self->server];
        buffer_add_text(&problems, problems.size ? "; " : "");
        dial_result result = dial(&self->settings, server, &self->connection, &problems);
        if (result == DIAL_CONNECTED) {
            for (size_t i = 0; i < self->interest_count; i++) {
                subscribe(self, &self->interests[i]);
            }
            report_text(self, REPORT_UP, server->label);
            buffer_free(&problems);
            return CHECK_EVERY_MS;
        }
        is_rejected |= result == DIAL_REJECTED;
        self->server = (self->server + 1) % self->servers.count;
    }
    report_text(self, is_rejected ? REPORT_REJECTED : REPORT_DOWN, buffer_text(&problems));
    buffer_free(&problems);
    return is_rejected ? REJECTED_WAIT_MS : CHECK_EVERY_MS;
}

static void on_check(uv_timer_t *timer) {
    uplink *self = timer->data;
    if (self->connection && natsConnection_Status(self->connection) != NATS_CONN_STATUS_CONNECTED) {
        report_loss(self);
    }
    uint64_t wait_ms = self->connection ? CHECK_EVERY_MS : connect_to_any(self);
    uv_update_time(&self->loop);
    uv_timer_start(timer, on_check, wait_ms, 0);
}

static void publish(uplink *self, const uplink_order *order) {
    char reply[SUBJECT_SIZE + 24];
    char revision[24];
    snprintf(reply, sizeof reply, "%s.%" PRIu64, self->inbox, order->ticket);
    natsMsg *message = NULL;
    natsStatus status =
        natsMsg_Create(&message, order->subject, order->ticket ? reply : NULL,
                       (const char *)order->content->bytes, (int)order->content->size);
    if (status == NATS_OK && order->is_conditional) {
        snprintf(revision, sizeof revision, "%" PRIu64, order->expected_revision);
        status = natsMsgHeader_Set(message, "Nats-Expected-Last-Subject-Sequence", revision);
    }
    if (status == NATS_OK) {
        status = natsConnection_PublishMsg(self->connection, message);
    }
    natsMsg_Destroy(message);
    if (status == NATS_MAX_PAYLOAD) {
        logger_write(self->settings.log, LEVEL_ERROR,
                     "a message of %zu bytes is over the max_payload of NATS; leave that at 1MB",
                     order->content->size);
    } else if (status != NATS_OK) {
        report_loss(self); /* half a message may have been written */
    }
}

static void on_orders(uv_async_t *bell) {
    uplink *self = bell->data;
    size_t count;
    const uplink_order *orders = mailbox_collect(&self->orders, &count);
    for (const uplink_order *each = orders; count > 0; count--, each++) {
        if (each->type == ORDER_PUBLISH && self->connection && moment_now() < each->deadline_ns) {
            publish(self, each);
        } else if (each->type == ORDER_SUBSCRIBE) {
            add_interest(self, each->subject);
        } else if (each->type == ORDER_UNSUBSCRIBE) {
            remove_interest(self, each->subject);
        } else if (each->type == ORDER_STOP) {
            uv_close((uv_handle_t *)&self->check, NULL);
            mailbox_close(&self->orders, NULL);
        }
        free(each->subject);
        shared_buffer_drop(each->content);
    }
}

static void run(void *context) {
    uplink *self = context;

    /* The library takes an interrupted poll() for a lost connection. Its threads inherit this. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    nats_Open(-1);

    uv_timer_start(&self->check, on_check, 0, 0);
    uv_run(&self->loop, UV_RUN_DEFAULT);

    if (self->connection) {
        natsConnection_FlushTimeout(self->connection, LAST_FLUSH_MS);
        hang_up(self);
    }

    /* Closed sooner, the library stops freeing messages while it is still delivering some. */
    for (unsigned waited_ms = 0; self->subscriptions > 0 && waited_ms < LIBRARY_CLOSE_MS;
         waited_ms++) {
        uv_sleep(1);
    }
    self->has_stopped = nats_CloseAndWait(LIBRARY_CLOSE_MS) == NATS_OK;
}

uplink *uplink_start(const dial_settings *settings, const char *inbox, mailbox *reports) {
    uplink *self = memory_take(1, sizeof *self);
    self->settings = *settings;
    self->reports = reports;
    server_list_read(&self->servers, settings->urls);
    self->server = uv_hrtime() / 1000 % self->servers.count; /* nodes spread over the servers */

    char answers[SUBJECT_SIZE];
    snprintf(self->inbox, sizeof self->inbox, "%s", inbox);
    snprintf(answers, sizeof answers, "%s.*", inbox);
    add_interest(self, answers);

    if (uv_loop_init(&self->loop) == 0) {
        mailbox_open(&self->orders, &self->loop, sizeof(uplink_order), on_orders, self);
        uv_timer_init(&self->loop, &self->check);
        self->check.data = self;
        if (uv_thread_create(&self->thread, run, self) == 0) {
            return self;
        }
    }
    logger_write(settings->log, LEVEL_ERROR, "cannot start the thread for NATS");
    exit(EXIT_FAILURE);
}

void uplink_post(uplink *self, const uplink_order *letter) {
    mailbox_post(&self->orders, letter);
}

void uplink_wake(uplink *self) {
    mailbox_ring(&self->orders);
}

bool uplink_stop(uplink *self) {
    self->is_stopping = true;
    uplink_post(self, &(uplink_order){.type = ORDER_STOP});
    uplink_wake(self);

    /* A name lookup has no time limit of ours, so a join could hang. */
    for (unsigned waited_ms = 0; !self->has_stopped && waited_ms < STOP_MS; waited_ms++) {
        uv_sleep(1);
    }
    return self->has_stopped && uv_thread_join(&self->thread) == 0;
}

void uplink_free(uplink *self) {
    while (self->interest_count > 0) {
        free(self->interests[--self->interest_count].subject);
    }
    free(self->interests);
    mailbox_free(&self->orders);
    uv_loop_close(&self->loop);
    free(self);
}
