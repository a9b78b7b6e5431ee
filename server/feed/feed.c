#include "feed/feed.h"

#include <assert.h>
#include <search.h>
#include <stdlib.h>

#include "base/memory.h"
#include "feed/inbox.h"

enum { STALLED_AFTER_MS = 2500, NS_PER_MS = 1000000 };

/* A snapshot follows so many frames, or so many bytes of them: that is the most that a worker
 * keeps, and has to decode for a newcomer. */
enum { FRAMES_TO_SNAPSHOT = 200, BYTES_TO_SNAPSHOT = 32 * 1024 };

struct channel {
    room_address address; /* first, so that it can stand for this in comparisons */
    feed *feed;
    void *room;
    LIST_HEAD(, subscription) subscriptions;
    feed_refusal refusal;
    shared_buffer *hello; /* NULL until the source has opened it */
    scene_asset scene;
    bool flowing; /* a keyframe has followed `hello` */
    uint64_t due_ns;
    size_t frame_count, frame_bytes; /* since the last snapshot */
};

struct feed {
    mailbox requests;
    uv_prepare_t before_sleep;
    atomic_uint_least64_t polled_ns; /* 0 while it sleeps with no room to step */
    scene_cache *scene_cache;
    atomic_uint_least32_t last_viewer;
    atomic_bool degraded;
    feed_source calls;
    void *source;
    void (*ask_gateway)(void *context, control_job *question);
    void *gateway;
    void *channels; /* a tsearch() tree */
    SLIST_HEAD(, inbox) inboxes_to_wake;
};

/* Workers are woken once, when this thread is about to sleep: woken for each room, a worker on the
 * same core would trade places with it hundreds of times a frame. */
static void notify(feed *self, subscription *to, notice sent) {
    sent.to = to;
    inbox *box = to->inbox; /* the worker may free a subscription as soon as it has the notice */
    mailbox_post(&box->notices, &sent);
    if (!box->needs_waking) {
        box->needs_waking = true;
        SLIST_INSERT_HEAD(&self->inboxes_to_wake, box, to_wake);
    }
}

/* It takes the caller's hold on the content, for the last subscriber's notice; each other gets a
 * hold of its own. A channel that has refused says no more. */
static void notify_all(channel *self, notice sent) {
    if (self->refusal || LIST_EMPTY(&self->subscriptions)) {
        shared_buffer_drop(sent.content);
        return;
    }
    subscription *each;
    LIST_FOREACH(each, &self->subscriptions, in_channel) {
        if (sent.content && LIST_NEXT(each, in_channel)) {
            shared_buffer_hold(sent.content);
        }
        notify(self->feed, each, sent);
    }
}

static void wake_ports(feed *self) {
    inbox *each;
    SLIST_FOREACH(each, &self->inboxes_to_wake, to_wake) {
        each->needs_waking = false;
        mailbox_wake(&each->notices);
    }
    SLIST_INIT(&self->inboxes_to_wake);
}

static void on_before_sleep(uv_prepare_t *handle) {
    feed *self = handle->data;
    wake_ports(self);
    if (!self->channels) {
        atomic_store(&self->polled_ns, 0);
    }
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
    notify_all(self, (notice){NOTICE_OPENED, .content = shared_buffer_hold(self->hello)});
}

static shared_buffer *make_keyframe(const channel *self) {
    buffer keyframe = {0};
    self->feed->calls.write_keyframe(self->room, &keyframe);
    shared_buffer *made = shared_buffer_make(keyframe.bytes, keyframe.size);
    buffer_free(&keyframe);
    return made;
}

void channel_send(channel *self, const void *frame, size_t size, uint64_t due_ns) {
    assert(self->hello);
    notify_all(
        self, (notice){NOTICE_FRAME, .content = shared_buffer_make(frame, size), .due_ns = due_ns});
    self->frame_count = self->flowing ? self->frame_count + 1 : 0;
    self->frame_bytes = self->flowing ? self->frame_bytes + size : 0;
    self->flowing = true;
    self->due_ns = due_ns;
    if (self->frame_count >= FRAMES_TO_SNAPSHOT || self->frame_bytes >= BYTES_TO_SNAPSHOT) {
        self->frame_count = self->frame_bytes = 0;
        notify_all(self, (notice){NOTICE_SNAPSHOT, .content = make_keyframe(self)});
    }
}

void channel_refuse(channel *self, feed_refusal why) {
    notify_all(self, (notice){NOTICE_REFUSED, .refusal = why});
    self->refusal = why;
}

static int compare_addresses(const void *a, const void *b) {
    return room_address_compare(a, b);
}

static void open_channel(feed *self, subscription *first) {
    channel *made = memory_take(1, sizeof *made);
    *made = (channel){.feed = self, .address = first->address};
    LIST_INSERT_HEAD(&made->subscriptions, first, in_channel);
    feed_refusal refusal = self->calls.open(self->source, &made->address, made, &made->room);
    if (refusal) {
        channel_refuse(made, refusal);
        forget_epoch(made);
        free(made);
        return;
    }
    first->channel = made;
    if (!tsearch(made, &self->channels, compare_addresses)) {
        abort(); /* out of memory */
    }
}

static void catch_up(channel *self, subscription *late) {
    if (self->hello) {
        notify(self->feed, late,
               (notice){NOTICE_OPENED, .content = shared_buffer_hold(self->hello)});
    }
    if (self->flowing) {
        notify(self->feed, late,
               (notice){NOTICE_FRAME, .content = make_keyframe(self), .due_ns = self->due_ns});
    }
}

static void subscribe(feed *self, subscription *from) {
    channel **place = tfind(&from->address, &self->channels, compare_addresses);
    channel *found = place ? *place : NULL;
    if (!found) {
        open_channel(self, from);
    } else if (found->refusal) {
        notify(self, from, (notice){NOTICE_REFUSED, .refusal = found->refusal});
    } else {
        from->channel = found;
        LIST_INSERT_HEAD(&found->subscriptions, from, in_channel);
        catch_up(found, from);
    }
}

static void unsubscribe(feed *self, subscription *from) {
    channel *left = from->channel;
    if (left) {
        LIST_REMOVE(from, in_channel);
    }
    if (left && LIST_EMPTY(&left->subscriptions)) {
        tdelete(left, &self->channels, compare_addresses);
        self->calls.close(left->room);
        forget_epoch(left);
        free(left);
    }
    notify(self, from, (notice){.type = NOTICE_RELEASED});
}

static void control(feed *self, control_job *job) {
    const shared_buffer *message = job->command.message;
    if (!self->calls.control) {
        control_job_finish(job, CONTROL_UNAVAILABLE);
    } else if (!control_is_well_formed(&job->command)) {
        control_job_finish(job, CONTROL_UNKNOWN_ROOM);
    } else if (message && message->size > CONTROL_MOST_BYTES) {
        control_job_finish(job, CONTROL_TOO_LARGE);
    } else {
        self->calls.control(self->source, job);
    }
}

void feed_attach_gateway(feed *self, void (*ask)(void *context, control_job *question),
                         void *context) {
    self->ask_gateway = ask;
    self->gateway = context;
}

void feed_ask_gateway(feed *self, control_job *question) {
    if (self->ask_gateway && question->command.message) {
        self->ask_gateway(self->gateway, question);
    } else {
        control_job_finish(question, CONTROL_OK);
    }
}

void feed_reply(feed *self, control_job *question, const void *json, size_t size) {
    buffer_add(&question->answer.body, json, size);
    mailbox_post(&self->requests, &(request){REQUEST_FINISH, .job = question});
    mailbox_wake(&self->requests);
}

static void serve(feed *self, const request *next) {
    if (next->type == REQUEST_CONTROL) {
        control(self, next->job);
    } else if (next->type == REQUEST_FINISH) {
        control_job_finish(next->job, CONTROL_OK);
    } else if (next->type == REQUEST_CLOSE_PORT) {
        wake_ports(self);
        inbox_drop(next->inbox);
    } else if (next->type == REQUEST_SUBSCRIBE) {
        subscribe(self, next->from);
    } else if (next->type == REQUEST_UNSUBSCRIBE) {
        unsubscribe(self, next->from);
    } else if (next->from->channel) { /* a worker may not know yet that it was refused */
        self->calls.update(((channel *)next->from->channel)->room, &next->update);
    }
}

void feed_poll(feed *self) {
    atomic_store(&self->polled_ns, uv_hrtime());
    size_t count;
    const request *requests = mailbox_collect(&self->requests, &count);
    for (size_t i = 0; i < count; i++) {
        serve(self, &requests[i]);
    }
}

static void on_requests(uv_async_t *handle) {
    feed_poll(handle->data);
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

static void on_closed(uv_handle_t *handle) {
    feed *self = handle->data;
    mailbox_free(&self->requests);
    scene_cache_destroy(self->scene_cache);
    free(self);
}

static void on_prepare_closed(uv_handle_t *handle) {
    mailbox_close(&((feed *)handle->data)->requests, on_closed);
}

void feed_destroy(feed *self) {
    self->ask_gateway = NULL;
    self->calls.control = NULL;
    feed_poll(self);
    assert(!self->channels);
    uv_close((uv_handle_t *)&self->before_sleep, on_prepare_closed);
}

scene_cache *feed_scene_cache(feed *self) {
    return self->scene_cache;
}

mailbox *feed_requests(feed *self) {
    return &self->requests;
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

bool feed_is_stalled(feed *self) {
    uint64_t last_ns = atomic_load(&self->polled_ns);
    return last_ns && uv_hrtime() > last_ns + (uint64_t)STALLED_AFTER_MS * NS_PER_MS;
}
