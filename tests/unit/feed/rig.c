#include "rig.h"

#include <stdio.h>
#include <string.h>

#include "../check.h"

static feed_refusal on_open(void *source, const room_address *address, channel *out, void **room) {
    rig *self = source;
    if (strcmp(address->scene, "unknown") == 0) {
        return FEED_UNKNOWN_SCENE;
    }
    test_room *opened = *room = &self->rooms[address->room[0] - 'a'];
    assert_null(opened->channel);
    opened->channel = out;
    opened->openings++;
    channel_open(out, "{}", 2, &self->scene);
    channel_send(out, &opened->frame, sizeof opened->frame, 0);
    return FEED_ACCEPTED;
}

static void on_close(void *room) {
    test_room *self = room;
    assert_int_equal(self->leaves, self->joins);
    self->channel = NULL;
}

static void on_write_keyframe(void *room, buffer *out) {
    buffer_add(out, &((test_room *)room)->frame, sizeof(uint64_t));
}

static void on_update(void *room, const room_update *update) {
    test_room *self = room;
    assert_true(update->type == UPDATE_JOIN || self->joins > self->leaves);
    self->joins += update->type == UPDATE_JOIN;
    self->inputs += update->type == UPDATE_INPUT;
    self->leaves += update->type == UPDATE_LEAVE;
}

void rig_open(rig *self) {
    static const feed_source CALLS = {on_open, on_close, on_write_keyframe, on_update, NULL};
    *self = (rig){.scene = scene_asset_make("{}", 2)};
    self->own_scene_holds = self->scene.json->holders;
    assert_int_equal(uv_loop_init(&self->loop), 0);
    self->feed = feed_create(&self->loop);
    feed_attach(self->feed, &CALLS, self);
}

void rig_close(rig *self) {
    feed_destroy(self->feed);
    assert_null(self->rooms[0].channel);
    assert_null(self->rooms[1].channel);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&self->loop), 0);
    assert_int_equal(self->scene.json->holders, self->own_scene_holds);
    scene_asset_drop(&self->scene);
}

void rig_settle(rig *self) {
    for (int turn = 0; turn < 4; turn++) {
        uv_run(&self->loop, UV_RUN_NOWAIT);
    }
}

void rig_advance(rig *self) {
    for (test_room *each = self->rooms; each < self->rooms + 2; each++) {
        if (each->channel) {
            each->frame++;
            channel_send(each->channel, &each->frame, sizeof each->frame, 0);
        }
    }
}

/* These may run on other threads, where cmocka cannot fail a test, so they only count. */

static void on_opened(void *listener, shared_buffer *shared_hello) {
    ((subscriber *)listener)->hellos++;
}

static void on_frame(void *listener, shared_buffer *frame, uint64_t due_ns) {
    subscriber *self = listener;
    uint64_t expected = self->frame + 1;
    memcpy(&self->frame, frame->bytes, sizeof self->frame);
    self->gaps += self->hellos == 0 || (self->frames > 0 && self->frame != expected);
    if (++self->frames == self->leaves_after) {
        subscriber_leave(self);
    }
}

static void on_snapshot(void *listener, shared_buffer *keyframe) {
    subscriber *self = listener;
    self->snapshots++;
    self->gaps += memcmp(&self->frame, keyframe->bytes, sizeof self->frame) != 0;
}

static void on_refused(void *listener, feed_refusal why) {
    subscriber *self = listener;
    self->refusals++;
    self->refusal = why;
}

feed_port *rig_open_port(rig *self, uv_loop_t *loop) {
    static const feed_listener LISTENER = {on_opened, on_frame, on_snapshot, on_refused};
    return feed_port_open(self->feed, loop, &LISTENER);
}

void subscriber_start(subscriber *self, feed_port *port, const char *scene, const char *room) {
    room_address address;
    snprintf(address.scene, sizeof address.scene, "%s", scene);
    snprintf(address.room, sizeof address.room, "%s", room);
    *self = (subscriber){.subscription = feed_subscribe(port, &address, self)};
}

void subscriber_leave(subscriber *self) {
    feed_unsubscribe(self->subscription);
    self->subscription = NULL;
}
