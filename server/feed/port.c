#include "feed/port.h"

#include <stdlib.h>

#include "base/memory.h"
#include "feed/letters.h"

static void deliver(const feed_port *self, const news *letter) {
    void *subscriber = letter->to->subscriber;
    switch (letter->type) {
    case NEWS_OPENED:
        self->listener.opened(subscriber, letter->content);
        break;
    case NEWS_FRAME:
        self->listener.frame(subscriber, letter->content, letter->due_ns);
        break;
    case NEWS_REFUSED:
        self->listener.refused(subscriber, letter->refusal);
        break;
    case NEWS_RELEASED:
        break;
    }
}

static void read_news(feed_port *self) {
    size_t count;
    const news *letters = mailbox_collect(&self->inbox, &count);
    for (size_t i = 0; i < count; i++) {
        if (!letters[i].to->ended) {
            deliver(self, &letters[i]);
        }
        shared_buffer_drop(letters[i].content);
        if (letters[i].type == NEWS_RELEASED) {
            free(letters[i].to);
        }
    }
}

static void on_news(uv_async_t *bell) {
    read_news(bell->data);
}

feed_port *feed_port_open(feed *from, uv_loop_t *loop, const feed_listener *listener) {
    feed_port *self = memory_take(1, sizeof *self);
    self->feed = from;
    self->listener = *listener;
    atomic_init(&self->holders, 2);
    mailbox_open(&self->inbox, loop, sizeof(news), on_news, self);
    return self;
}

void feed_port_drop(feed_port *self) {
    if (atomic_fetch_sub(&self->holders, 1) == 1) {
        read_news(self); /* every subscription has ended, so this only frees */
        mailbox_free(&self->inbox);
        free(self);
    }
}

static void on_closed(uv_handle_t *bell) {
    feed_port_drop(bell->data);
}

void feed_port_close(feed_port *self) {
    mailbox_close(&self->inbox, on_closed);
    feed_post(self->feed, &(request){.type = REQUEST_CLOSE_PORT, .port = self});
}

subscription *feed_subscribe(feed_port *self, const room_address *address, void *subscriber) {
    subscription *made = memory_take(1, sizeof *made);
    *made = (subscription){.port = self, .address = *address, .subscriber = subscriber};
    feed_post(self->feed, &(request){.type = REQUEST_SUBSCRIBE, .from = made});
    return made;
}

void feed_unsubscribe(subscription *self) {
    self->ended = true;
    feed_post(self->port->feed, &(request){.type = REQUEST_UNSUBSCRIBE, .from = self});
}

void feed_join(subscription *self, uint32_t viewer) {
    feed_post(self->port->feed, &(request){.type = REQUEST_JOIN, .from = self, .viewer = viewer});
}

void feed_input(subscription *self, uint32_t viewer, const input *sent) {
    feed_post(self->port->feed,
              &(request){.type = REQUEST_INPUT, .from = self, .viewer = viewer, .sent = *sent});
}

void feed_leave(subscription *self, uint32_t viewer) {
    feed_post(self->port->feed, &(request){.type = REQUEST_LEAVE, .from = self, .viewer = viewer});
}
