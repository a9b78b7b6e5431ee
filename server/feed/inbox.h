/* What the feed and a port share across their threads: the port's inbox, its subscriptions, and the
 * messages that go each way. Private to this folder. */
#pragma once

#include <stdatomic.h>
#include <sys/queue.h>

#include "base/shared_buffer.h"
#include "feed/control_job.h"
#include "feed/mailbox.h"
#include "feed/room_address.h"
#include "feed/room_update.h"

typedef struct inbox {
    mailbox notices;
    atomic_uint holders; /* each of the two threads, until it is done with the inbox */

    /* The feed thread's. */
    bool needs_waking;
    SLIST_ENTRY(inbox) to_wake;
} inbox;

typedef struct subscription {
    inbox *inbox;
    mailbox *requests;
    room_address address;

    /* The worker's. */
    void *subscriber;
    bool ended, has_had_viewer;

    /* The feed thread's. */
    void *channel; /* NULL if it was refused */
    LIST_ENTRY(subscription) in_channel;
} subscription;

/* From a port to the feed. */
typedef struct request {
    enum {
        REQUEST_SUBSCRIBE,
        REQUEST_UNSUBSCRIBE,
        REQUEST_UPDATE,
        REQUEST_CLOSE_PORT,
        REQUEST_CONTROL,
        REQUEST_FINISH,
    } type;
    union {
        subscription *from;
        inbox *inbox;     /* REQUEST_CLOSE_PORT */
        control_job *job; /* REQUEST_CONTROL; REQUEST_FINISH, when a gateway has replied */
    };
    room_update update;
} request;

/* From the feed to a port. NOTICE_RELEASED is a subscription's last. */
typedef struct notice {
    enum { NOTICE_OPENED, NOTICE_FRAME, NOTICE_SNAPSHOT, NOTICE_REFUSED, NOTICE_RELEASED } type;
    feed_refusal refusal;
    subscription *to;
    shared_buffer *content; /* held by the notice */
    uint64_t due_ns;
} notice;

/* Frees its content and, after NOTICE_RELEASED, its subscription. */
void notice_finish(const notice *self);

/* Each thread calls it once. The second call frees the inbox and any unread notices. */
void inbox_drop(inbox *self);
