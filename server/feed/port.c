#include "feed/port.h"

#include <stdlib.h>

#include "base/memory.h"
#include "feed/inbox.h"

/* Updates wait for the source's next step, unless this many requests have piled up. */
enum { REQUESTS_WORTH_WAKING = 4096 };

struct feed_port {
    mailbox *requests;
    inbox *inbox;
    feed_listener listener;
};

static void deliver(const feed_listener *listener, const notice *next) {
    if (next->type == NOTICE_OPENED) {
        listener->opened(next->to->subscriber, next->content);
    } else if (next->type == NOTICE_FRAME) {
        listener->frame(next->to->subscriber, next->content, next->due_ns);
    } else if (next->type == NOTICE_SNAPSHOT) {
        listener->snapshot(next->to->subscriber, next->content);
    } else if (next->type == NOTICE_REFUSED) {
        listener->refused(next->to->subscriber, next->refusal);
    }
}

void feed_port_poll(feed_port *self) {
    size_t count;
    const notice *notices = mailbox_collect(&self->inbox->notices, &count);
    for (size_t i = 0; i < count; i++) {
        if (!notices[i].to->ended) {
            deliver(&self->listener, &notices[i]);
        }
        notice_finish(&notices[i]);
    }
}

static void on_notices(uv_async_t *handle) {
    feed_port_poll(handle->data);
}

static void post(mailbox *requests, request sent) {
    size_t waiting = mailbox_post(requests, &sent);
    if (sent.type != REQUEST_UPDATE || waiting >= REQUESTS_WORTH_WAKING) {
        mailbox_wake(requests);
    }
}

feed_port *feed_port_open(feed *from, uv_loop_t *loop, const feed_listener *listener) {
    feed_port *self = memory_take(1, sizeof *self);
    *self = (feed_port){feed_requests(from), memory_take(1, sizeof(inbox)), *listener};
    atomic_init(&self->inbox->holders, 2);
    mailbox_open(&self->inbox->notices, loop, sizeof(notice), on_notices, self);
    return self;
}

static void on_closed(uv_handle_t *handle) {
    feed_port *self = handle->data;
    inbox_drop(self->inbox);
    free(self);
}

void feed_port_close(feed_port *self) {
    mailbox_close(&self->inbox->notices, on_closed);
    post(self->requests, (request){REQUEST_CLOSE_PORT, .inbox = self->inbox});
}

subscription *feed_subscribe(feed_port *self, const room_address *address, void *subscriber) {
    subscription *made = memory_take(1, sizeof *made);
    *made = (subscription){self->inbox, self->requests, *address, .subscriber = subscriber};
    post(self->requests, (request){REQUEST_SUBSCRIBE, .from = made});
    return made;
}

void feed_unsubscribe(subscription *self) {
    self->ended = true;
    post(self->requests, (request){REQUEST_UNSUBSCRIBE, .from = self});
}

static void post_update(subscription *self, room_update update) {
    post(self->requests, (request){REQUEST_UPDATE, .from = self, .update = update});
}

void feed_join(subscription *self, uint32_t viewer) {
    post_update(self, (room_update){UPDATE_JOIN, .viewer = viewer});
    if (!self->has_had_viewer) { /* the room may not be stepping yet */
        self->has_had_viewer = true;
        mailbox_wake(self->requests);
    }
}

void feed_input(subscription *self, uint32_t viewer, const input *sent) {
    post_update(self, (room_update){UPDATE_INPUT, viewer, *sent});
}

void feed_leave(subscription *self, uint32_t viewer) {
    post_update(self, (room_update){UPDATE_LEAVE, .viewer = viewer});
}
