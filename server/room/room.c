#include "room/room.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "authored/date.h"
#include "base/memory.h"
#include "protocol/message.h"

/* How far a world's calendar may stray from the machine's before it is set again. */
static const double DATE_TOLERANCE_S = 2;

struct room {
    unsigned rate;
    uint64_t seed;
    double date_ahead_s;
    recorder *recorder;

    /* Of the present epoch. */
    uint32_t epoch;
    world *world;
    scene_asset scene;
    buffer hello;
    stream stream;
    int32_t *slots;
    buffer frame;
};

static input date_now(const room *self) {
    return (input){INPUT_DATE, .date.unix_s = (double)time(NULL) + self->date_ahead_s};
}

/* The two part when the room has stood empty, the machine has slept, or its clock was set. */
static void keep_date(room *self) {
    input now = date_now(self);
    if (now.date.unix_s < DATE_LAST_S &&
        fabs(now.date.unix_s - world_date_s(self->world)) > DATE_TOLERANCE_S) {
        room_apply(self, &(room_update){.type = UPDATE_INPUT, .sent = now});
    }
}

static void record_opening(room *self) {
    buffer bytes = {0};
    recorder_add(self->recorder, RECORD_SCENE, self->scene.json->bytes, self->scene.json->size);
    checkpoint_write(self->epoch, self->seed, self->world, WORLD_KEEP_VIEWERS, &bytes);
    recorder_add(self->recorder, RECORD_CHECKPOINT, bytes.bytes, bytes.size);
    recorder_add(self->recorder, RECORD_HELLO, self->hello.bytes, self->hello.size);
    buffer_clear(&bytes);
    room_write_keyframe(self, &bytes);
    recorder_add(self->recorder, RECORD_FRAME, bytes.bytes, bytes.size);
    recorder_flush(self->recorder);
    buffer_free(&bytes);
}

static void begin_epoch(room *self, world *taken, const named_scene *from, uint32_t epoch) {
    const layout *fields = world_layout(taken);
    self->epoch = epoch;
    self->world = taken;
    input now = date_now(self);
    world_input(taken, 0, &now); /* the opening checkpoint records it */
    self->scene = scene_asset_hold(&from->asset);

    buffer geography = {0};
    world_write_geography(taken, &geography);
    hello_write(epoch, self->rate, self->scene.address, buffer_text(&geography), fields,
                &self->hello);
    buffer_free(&geography);

    self->slots = memory_take(fields->slot_count, sizeof *self->slots);
    world_quantise(taken, self->slots);
    stream_init(&self->stream, fields, self->rate);
    stream_start(&self->stream, world_step_count(taken), self->slots);
    if (self->recorder) {
        record_opening(self);
    }
}

static void end_epoch(room *self) {
    free(self->slots);
    stream_free(&self->stream);
    buffer_free(&self->hello);
    scene_asset_drop(&self->scene);
    world_destroy(self->world);
}

static room *make(const room_settings *settings, const room_address *address, uint64_t seed) {
    room *self = memory_take(1, sizeof *self);
    self->rate = settings->rate;
    self->seed = seed;
    self->date_ahead_s = settings->date_ahead_s;
    self->recorder = recorder_start(settings->recordings, address);
    return self;
}

room *room_create(const room_settings *settings, const room_address *address,
                  const named_scene *from, uint32_t epoch) {
    uint64_t seed = settings->seed;
    if (!settings->seeded && uv_random(NULL, NULL, &seed, sizeof seed, 0, NULL) != 0) {
        seed = uv_hrtime();
    }
    room *self = make(settings, address, seed);
    begin_epoch(self, world_create(&from->scene, seed), from, epoch);
    return self;
}

room *room_restore(const room_settings *settings, const room_address *address,
                   const named_scene *from, uint32_t epoch, const checkpoint *saved,
                   const char **error) {
    world *restored = checkpoint_restore(saved, &from->scene, WORLD_DROP_VIEWERS, error);
    if (!restored) {
        return NULL;
    }
    room *self = make(settings, address, saved->seed);
    begin_epoch(self, restored, from, epoch);
    return self;
}

void room_destroy(room *self) {
    end_epoch(self);
    recorder_finish(self->recorder);
    buffer_free(&self->frame);
    free(self);
}

void room_reload(room *self, const named_scene *changed, uint32_t epoch) {
    buffer bytes = {0};
    checkpoint saved;
    checkpoint_write(self->epoch, self->seed, self->world, WORLD_KEEP_VIEWERS, &bytes);
    const char *error = checkpoint_read(&saved, bytes.bytes, bytes.size);
    assert(!error);
    world *carried = checkpoint_restore(&saved, &changed->scene, WORLD_KEEP_VIEWERS, &error);
    assert(carried);
    checkpoint_free(&saved);
    buffer_free(&bytes);

    end_epoch(self);
    begin_epoch(self, carried, changed, epoch);
}

void room_apply(room *self, const room_update *update) {
    recorder_add_update(self->recorder, update);
    if (update->type == UPDATE_INPUT) {
        world_input(self->world, update->viewer, &update->sent);
    } else {
        (update->type == UPDATE_JOIN ? world_join : world_leave)(self->world, update->viewer);
    }
}

/* Nobody sees the steps between two frames, so they are taken together: that is a third of the
 * wake-ups, and an input shows in the very next frame. */
const buffer *room_advance(room *self) {
    stream_event events[STREAM_MAX_EVENTS];
    size_t count = 0;
    keep_date(self);
    for (unsigned left = self->stream.steps_per_frame; left > 0; left--) {
        world_step(self->world);
        size_t added =
            world_quantise_events(self->world, events + count, STREAM_MAX_EVENTS - count);
        for (; added > 0; added--) {
            events[count++].age_steps = (uint8_t)(left - 1);
        }
    }
    world_quantise(self->world, self->slots);
    buffer_clear(&self->frame);
    stream_write_delta(&self->stream, self->slots, events, count, &self->frame);

    recorder_add(self->recorder, RECORD_FRAME, self->frame.bytes, self->frame.size);
    if (self->stream.step % STEPS_PER_SECOND < self->stream.steps_per_frame) {
        room_flush(self);
    }
    return &self->frame;
}

void room_announce(const room *self, channel *to, uint64_t due_ns) {
    buffer keyframe = {0};
    room_write_keyframe(self, &keyframe);
    channel_open(to, self->hello.bytes, self->hello.size, &self->scene);
    channel_send(to, keyframe.bytes, keyframe.size, due_ns);
    buffer_free(&keyframe);
}

const buffer *room_hello(const room *self) {
    return &self->hello;
}

const scene_asset *room_scene(const room *self) {
    return &self->scene;
}

uint32_t room_epoch(const room *self) {
    return self->epoch;
}

uint64_t room_step(const room *self) {
    return self->stream.step;
}

void room_write_keyframe(const room *self, buffer *out) {
    stream_write_keyframe(&self->stream, out);
}

void room_write_checkpoint(const room *self, buffer *out) {
    checkpoint_write(self->epoch, self->seed, self->world, WORLD_DROP_VIEWERS, out);
}

void room_flush(room *self) {
    recorder_flush(self->recorder);
}
