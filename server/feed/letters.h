/* What the two ends of the feed post to each other. Private to this folder. */
#pragma once

#include <stdatomic.h>

#include "feed/mailbox.h"
#include "feed/port.h"
#include "feed/source.h"

typedef enum request_type {
    REQUEST_SUBSCRIBE,
    REQUEST_UNSUBSCRIBE,
    REQUEST_JOIN,
    REQUEST_INPUT,
    REQUEST_LEAVE,
    REQUEST_CLOSE_PORT,
} request_type;

typedef struct request {
    request_type type;
    uint32_t viewer;
    union {
        subscription *from;
        feed_port *port; /* REQUEST_CLOSE_PORT */
    };
    input sent;
} request;

typedef enum news_type {
    NEWS_OPENED,
    NEWS_FRAME,
    NEWS_REFUSED,
    NEWS_RELEASED, /* the last word on a subscription: the port may free it */
} news_type;

typedef struct news {
    news_type type;
    feed_refusal refusal;
    subscription *to;
    shared_buffer *content; /* held by the letter */
    uint64_t due_ns;
} news;

struct subscription {
    feed_port *port;
    room_address address;

    /* The worker's. */
    void *subscriber;
    bool ended;

    /* The feed thread's. */
    channel *channel; /* NULL if it was refused */
    subscription *next;
};

struct feed_port {
    feed *feed;
    mailbox inbox;
    atomic_uint holders; /* each of the two threads, until it is done with the port */

    /* The worker's. */
    feed_listener listener;

    /* The feed thread's. */
    bool has_news;
    feed_port *next_with_news;
};

void feed_post(feed *self, const request *letter);
void feed_port_drop(feed_port *self);
