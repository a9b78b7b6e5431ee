#include "feed/feed.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "feed/letters.h"

/* Inputs wait for the source's next step, unless this many requests have piled up. */
enum { REQUESTS_WORTH_WAKING = 4096 };

struct channel {
    feed *feed;
    channel *next;
    room_address address;
    void *room;
    subscription *subscriptions;
    feed_refusal refusal;
    shared_buffer *hello; /* NULL until the source has opened it */
    scene_asset scene;
    bool flowing; /* a keyframe has followed `hello` */
    uint64_t due_ns;
};

struct feed {
    mailbox requests;
    uv_prepare_t before_sleep;
    scene_cache *scene_cache;
    atomic_uint_least32_t last_viewer;
    atomic_bool degraded;
    feed_source calls;
    void *source;
    channel *channels;
    feed_port *ports_with_news;
};

bool room_name_is_valid(const char *name) {
    size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    return size > 0 && size <= FEED_NAME_MAX && !name[size];
}

bool room_address_equals(const room_address *a, const room_address *b) {
    return strcmp(a->room, b->room) == 0 && strcmp(a->scene, b->scene) == 0;
}

/* Workers are woken once, when this thread is about to sleep: woken for each room, a worker on the
 * same core would trade places with it hundreds of times a frame. */
static void tell(subscription *to, news letter) {
    feed_port *port = to->port;
    letter.to = to;
    mailbox_post(&port->inbox, &letter);
    if (!port->has_news) {
        port->has_news = true;
        port->next_with_news = port->feed->ports_with_news;
        port->feed->ports_with_news = port;
    }
}

static void wake_ports(feed *self) {
    for (feed_port *port = self->ports_with_news; port; port = port->next_with_news) {
        port->has_news = false;
        mailbox_ring(&port->inbox);
    }
    self->ports_with_news = NULL;
}

static void on_before_sleep(uv_prepare_t *handle) {
    wake_ports(handle->data);
}

static void forget_epoch(channel *self) {
    if (self->hello) {
        shared_buffer_drop(self->hello);
        scene_cache_unpin(self->feed->scene_cache, &self->scene);
        scene_asset_drop(&self->scene);
    }
}

void channel_open(channel *self, const void *shared_hello, size_t size, const scene_asset *scene) {
    scene_cache_pin(self->feed->scene_cache, scene);
    forget_epoch(self);
    self->scene = scene_asset_hold(scene);
    self->hello = shared_buffer_make(shared_hello, size);
    self->flowing = false;
    for (subscription *each = self->subscriptions; each && !self->refusal; each = each->next) {
        tell(each, (news){.type = NEWS_OPENED, .content = shared_buffer_hold(self->hello)});
    }
}

void channel_send(channel *self, const void *frame, size_t size, uint64_t due_ns) {
    assert(self->hello);
    self->flowing = true;
    self->due_ns = due_ns;
    shared_buffer *shared = shared_buffer_make(frame, size);
    for (subscription *each = self->subscriptions; each && !self->refusal; each = each->next) {
        tell(each,
             (news){.type = NEWS_FRAME, .content = shared_buffer_hold(shared), .due_ns = due_ns});
    }
    shared_buffer_drop(shared);
}

void channel_refuse(channel *self, feed_refusal why) {
    for (subscription *each = self->subscriptions; each && !self->refusal; each = each->next) {
        tell(each, (news){.type = NEWS_REFUSED, .refusal = why});
    }
    self->refusal = why;
}

static void open_channel(feed *self, subscription *first) {
    channel *made = memory_take(1, sizeof *made);
    *made = (channel){.feed = self, .address = first->address, .subscriptions = first};
    feed_refusal refusal = self->calls.open(self->source, &made->address, made, &made->room);
    if (refusal) {
        channel_refuse(made, refusal);
        forget_epoch(made);
        free(made);
        return;
    }
    first->channel = made;
    made->next = self->channels;
    self->channels = made;
}

static void catch_up(channel *self, subscription *late) {
    if (self->hello) {
        tell(late, (news){.type = NEWS_OPENED, .content = shared_buffer_hold(self->hello)});
    }
    if (self->flowing) {
        buffer keyframe = {0};
        self->feed->calls.write_keyframe(self->room, &keyframe);
        shared_buffer *content = shared_buffer_make(keyframe.bytes, keyframe.size);
        tell(late, (news){.type = NEWS_FRAME, .content = content, .due_ns = self->due_ns});
        buffer_free(&keyframe);
    }
}

static void subscribe(feed *self, subscription *from) {
    channel *found = self->channels;
    while (found && !room_address_equals(&found->address, &from->address)) {
        found = found->next;
    }
    if (!found) {
        open_channel(self, from);
    } else if (found->refusal) {
        tell(from, (news){.type = NEWS_REFUSED, .refusal = found->refusal});
    } else {
        from->channel = found;
        from->next = found->subscriptions;
        found->subscriptions = from;
        catch_up(found, from);
    }
}

static void close_channel(feed *self, channel *gone) {
    channel **link = &self->channels;
    while (*link != gone) {
        link = &(*link)->next;
    }
    *link = gone->next;
    self->calls.close(gone->room);
    forget_epoch(gone);
    free(gone);
}

static void unsubscribe(feed *self, subscription *from) {
    if (from->channel) {
        subscription **link = &from->channel->subscriptions;
        while (*link != from) {
            link = &(*link)->next;
        }
        *link = from->next;
        if (!from->channel->subscriptions) {
            close_channel(self, from->channel);
        }
    }
    tell(from, (news){.type = NEWS_RELEASED});
}

static void serve(feed *self, const request *letter) {
    if (letter->type == REQUEST_CLOSE_PORT) {
        wake_ports(self);
        feed_port_drop(letter->port);
    } else if (letter->type == REQUEST_SUBSCRIBE) {
        subscribe(self, letter->from);
    } else if (letter->type == REQUEST_UNSUBSCRIBE) {
        unsubscribe(self, letter->from);
    } else if (!letter->from->channel) {
        return; /* refused, and the worker has not heard yet */
    } else if (letter->type == REQUEST_JOIN) {
        self->calls.join(letter->from->channel->room, letter->viewer);
    } else if (letter->type == REQUEST_INPUT) {
        self->calls.input(letter->from->channel->room, letter->viewer, &letter->sent);
    } else {
        self->calls.leave(letter->from->channel->room, letter->viewer);
    }
}

void feed_poll(feed *self) {
    size_t count;
    const request *letters = mailbox_collect(&self->requests, &count);
    for (size_t i = 0; i < count; i++) {
        serve(self, &letters[i]);
    }
}

void feed_post(feed *self, const request *letter) {
    size_t waiting = mailbox_post(&self->requests, letter);
    if (letter->type != REQUEST_INPUT || waiting >= REQUESTS_WORTH_WAKING) {
        mailbox_ring(&self->requests);
    }
}

static void on_requests(uv_async_t *bell) {
    feed_poll(bell->data);
}

feed *feed_create(uv_loop_t *loop) {
    feed *self = memory_take(1, sizeof *self);
    self->scene_cache = scene_cache_create();
    mailbox_open(&self->requests, loop, sizeof(request), on_requests, self);
    uv_prepare_init(loop, &self->before_sleep);
    self->before_sleep.data = self;
    uv_prepare_start(&self->before_sleep, on_before_sleep);
    return self;
}

void feed_attach(feed *self, const feed_source *calls, void *source) {
    self->calls = *calls;
    self->source = source;
}

static void on_closed(uv_handle_t *bell) {
    feed *self = bell->data;
    mailbox_free(&self->requests);
    scene_cache_destroy(self->scene_cache);
    free(self);
}

static void on_prepare_closed(uv_handle_t *handle) {
    mailbox_close(&((feed *)handle->data)->requests, on_closed);
}

void feed_destroy(feed *self) {
    feed_poll(self);
    assert(!self->channels);
    uv_close((uv_handle_t *)&self->before_sleep, on_prepare_closed);
}

scene_cache *feed_scene_cache(feed *self) {
    return self->scene_cache;
}

uint32_t feed_next_viewer(feed *self) {
    uint32_t viewer = 0;
    while (viewer == 0) {
        viewer = atomic_fetch_add(&self->last_viewer, 1) + 1;
    }
    return viewer;
}

void feed_number_viewers_from(feed *self, uint32_t first) {
    atomic_store(&self->last_viewer, first - 1);
}

uint32_t feed_last_viewer(feed *self) {
    return atomic_load(&self->last_viewer);
}

void feed_set_degraded(feed *self, bool degraded) {
    atomic_store(&self->degraded, degraded);
}

bool feed_is_degraded(feed *self) {
    return atomic_load(&self->degraded);
}
