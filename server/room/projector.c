#include "room/projector.h"

#include <stdlib.h>

#include "base/memory.h"
#include "feed/source.h"
#include "room/metronome.h"

enum { MOST_SHOWINGS = 64 };

/* Far from the recorded viewers' ids, so that no page takes their deeds for its own. */
static const uint32_t FIRST_WATCHER = 0xfff00000U;

typedef struct showing {
    channel *channel; /* NULL: this place is free */
    playback playback;
} showing;

struct projector {
    feed *feed;
    recording recording;
    metronome metronome;
    showing showings[MOST_SHOWINGS];
};

static void show_frame(const projector *self, showing *to, uint64_t due_ns) {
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
            playback_open(playing, self->recording.bytes, self->recording.size, false);
        }
    }
}

static void on_beat(void *context, uint64_t due_ns) {
    projector *self = context;
    feed_poll(self->feed);
    bool watched = false;
    for (size_t i = 0; i < MOST_SHOWINGS; i++) {
        if (self->showings[i].channel) {
            show_frame(self, &self->showings[i], due_ns);
            watched = true;
        }
    }
    if (!watched) {
        metronome_stop(&self->metronome);
    }
}

static feed_refusal on_open(void *source, const room_address *address, channel *out,
                            void **opened) {
    (void)address;
    projector *self = source;
    for (showing *each = self->showings; each < self->showings + MOST_SHOWINGS; each++) {
        if (!each->channel) {
            each->channel = out;
            *opened = each;
            playback_open(&each->playback, self->recording.bytes, self->recording.size, false);
            show_frame(self, each, metronome_start(&self->metronome));
            return FEED_ACCEPTED;
        }
    }
    return FEED_TOO_MANY_ROOMS;
}

static void on_close(void *opened) {
    showing *self = opened;
    playback_free(&self->playback);
    self->channel = NULL;
}

static void on_write_keyframe(void *opened, buffer *out) {
    stream_write_keyframe(&((showing *)opened)->playback.stream, out);
}

static void ignore_viewer(void *opened, uint32_t viewer) {
    (void)opened;
    (void)viewer;
}

static void ignore_input(void *opened, uint32_t viewer, const input *sent) {
    (void)sent;
    ignore_viewer(opened, viewer);
}

projector *projector_create(uv_loop_t *loop, feed *to, const playback *sample) {
    static const feed_source CALLS = {
        .open = on_open,
        .close = on_close,
        .write_keyframe = on_write_keyframe,
        .join = ignore_viewer,
        .input = ignore_input,
        .leave = ignore_viewer,
    };
    projector *self = memory_take(1, sizeof *self);
    self->feed = to;
    self->recording = sample->from;
    metronome_init(&self->metronome, loop, sample->hello.rate, on_beat, self);

    scene_asset asset = scene_asset_make(sample->scene.bytes, sample->scene.size);
    scene_cache_put(feed_scene_cache(to), sample->address.scene, &asset);
    scene_asset_drop(&asset);
    feed_number_viewers_from(to, FIRST_WATCHER);
    feed_attach(to, &CALLS, self);
    return self;
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

void projector_destroy(projector *self) {
    metronome_close(&self->metronome, on_closed);
}
