#include "room/replay_rooms.h"

#include <stdlib.h>

#include "base/memory.h"
#include "room/step_timer.h"

enum { MOST_ROOMS = 64 };

/* Far from the recorded viewers' ids, so that no page takes their inputs for its own. */
static const uint32_t FIRST_VIEWER = 0xfff00000U;

typedef struct replay_room {
    channel *channel; /* NULL: this place is free */
    playback playback;
} replay_room;

struct replay_rooms {
    feed *feed;
    recording recording;
    recorded_scenes *beside; /* all read already */
    step_timer timer;
    replay_room rooms[MOST_ROOMS];
};

static void show_frame(const replay_rooms *self, replay_room *to, uint64_t due_ns) {
    playback *playing = &to->playback;
    for (;;) {
        playback_status status = playback_next(playing);
        if (status == PLAYBACK_FRAME) {
            channel_send(to->channel, playing->frame.bytes, playing->frame.size, due_ns);
            return;
        }
        if (status == PLAYBACK_OPENED) {
            scene_asset asset = scene_asset_make(playing->scene.bytes, playing->scene.size);
            channel_open(to->channel, playing->shared_hello.bytes, playing->shared_hello.size,
                         &asset);
            scene_asset_drop(&asset);
        } else {
            playback_free(playing);
            playback_open(playing, self->recording.bytes, self->recording.size, self->beside,
                          false);
        }
    }
}

static void on_tick(void *context, uint64_t due_ns) {
    replay_rooms *self = context;
    feed_poll(self->feed);
    bool watched = false;
    for (size_t i = 0; i < MOST_ROOMS; i++) {
        if (self->rooms[i].channel) {
            show_frame(self, &self->rooms[i], due_ns);
            watched = true;
        }
    }
    if (!watched) {
        step_timer_stop(&self->timer);
    }
}

static feed_refusal on_open(void *source, const room_address *address, channel *out,
                            void **opened) {
    (void)address;
    replay_rooms *self = source;
    for (replay_room *each = self->rooms; each < self->rooms + MOST_ROOMS; each++) {
        if (!each->channel) {
            each->channel = out;
            *opened = each;
            playback_open(&each->playback, self->recording.bytes, self->recording.size,
                          self->beside, false);
            show_frame(self, each, step_timer_start(&self->timer));
            return FEED_ACCEPTED;
        }
    }
    return FEED_TOO_MANY_ROOMS;
}

static void on_close(void *opened) {
    replay_room *self = opened;
    playback_free(&self->playback);
    self->channel = NULL;
}

static void on_write_keyframe(void *opened, buffer *out) {
    stream_write_keyframe(&((replay_room *)opened)->playback.stream, out);
}

static void ignore_update(void *opened, const room_update *update) {
    (void)opened;
    (void)update;
}

replay_rooms *replay_rooms_create(uv_loop_t *loop, feed *to, const playback *sample) {
    static const feed_source CALLS = {on_open, on_close, on_write_keyframe, ignore_update, NULL};
    replay_rooms *self = memory_take(1, sizeof *self);
    self->feed = to;
    self->recording = sample->from;
    self->beside = sample->beside;
    step_timer_init(&self->timer, loop, sample->hello.rate, on_tick, self);

    scene_asset asset = scene_asset_make(sample->scene.bytes, sample->scene.size);
    scene_cache_put(feed_scene_cache(to), sample->address.scene, &asset);
    scene_asset_drop(&asset);
    feed_number_viewers_from(to, FIRST_VIEWER);
    feed_attach(to, &CALLS, self);
    return self;
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

void replay_rooms_destroy(replay_rooms *self) {
    step_timer_close(&self->timer, on_closed);
}
