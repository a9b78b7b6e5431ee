#include "room/playback.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "room/checkpoint.h"
#include "world/actor_kinds.h"

enum { VIEWER_BYTES = 4 };

static bool fail(playback *self, const char *what, const char *why) {
    buffer_printf(&self->error, "%s: %s", what, why);
    return false;
}

static bool read_about(playback *self, const record *about) {
    cJSON *json = about->type == RECORD_ABOUT ? json_parse(about->bytes, about->size) : NULL;
    const char *scene_name = json_text(json, "scene");
    const char *room_name = json_text(json, "room");
    uint64_t version = 0;
    if (!scene_name || !room_name || !json_whole(json, "simulation", UINT32_MAX, &version)) {
        fail(self, "it is damaged", "it does not say what it is a recording of");
    } else if (self->verifying && (version < 1 || version > WORLD_VERSION)) {
        buffer_printf(&self->error,
                      "it was simulated by version %" PRIu64
                      " of the world and this is version %d, "
                      "so it can be played but not verified",
                      version, WORLD_VERSION);
    } else {
        self->simulation = (unsigned)version;
        snprintf(self->address.scene, sizeof self->address.scene, "%s", scene_name);
        snprintf(self->address.room, sizeof self->address.room, "%s", room_name);
    }
    cJSON_Delete(json);
    return self->error.size == 0;
}

bool playback_open(playback *self, const uint8_t *bytes, size_t size, recorded_scenes *beside,
                   bool verify) {
    *self = (playback){.beside = beside, .verifying = verify};
    const char *error = recording_open(&self->from, bytes, size);
    record about;
    if (!error && recording_next(&self->from, &about) != RECORDING_MORE) {
        error = "it is cut short before its first frame";
    }
    if (error) {
        buffer_add_text(&self->error, error);
    }
    return !error && read_about(self, &about);
}

static void forget_world(playback *self) {
    if (self->world) {
        world_destroy(self->world);
        self->world = NULL;
    }
}

void playback_free(playback *self) {
    forget_world(self);
    stream_free(&self->stream);
    layout_free(&self->hello.layout);
    buffer_free(&self->error);
    free(self->slots);
}

static bool restore_world(playback *self, const record *opening) {
    forget_world(self);
    scene recorded;
    const scene_limits limits = scene_limits_widest();
    problems found = {0};
    if (!scene_read(&recorded, self->scene.bytes, self->scene.size, ACTOR_KINDS, &limits, &found)) {
        fail(self, "its scene is damaged", found.items[0].text);
        problems_free(&found);
        return false;
    }
    checkpoint saved;
    const char *error = checkpoint_read(&saved, opening->bytes, opening->size);
    if (!error) {
        saved.simulation = self->simulation;
        self->world = checkpoint_restore(&saved, &recorded, WORLD_KEEP_VIEWERS, &error);
    }
    checkpoint_free(&saved);
    problems_free(&found);
    scene_free(&recorded);
    return !error || fail(self, "its checkpoint is damaged", error);
}

static bool begin_epoch(playback *self, const record *greeting) {
    stream_free(&self->stream);
    layout_free(&self->hello.layout);
    const char *error = self->scene.size ? hello_read(&self->hello, greeting->bytes, greeting->size)
                                         : "no scene comes before it";
    if (error) {
        return fail(self, "its hello is damaged", error);
    }
    self->shared_hello = *greeting;
    stream_init(&self->stream, &self->hello.layout, self->hello.rate);
    self->slots = memory_resize(self->slots, self->hello.layout.slot_count, sizeof *self->slots);
    return true;
}

static bool apply_viewer(playback *self, const record *next) {
    if (!self->world || next->size < VIEWER_BYTES) {
        return fail(self, "it is damaged", "a viewer's record is out of place or too short");
    }
    uint32_t viewer = (uint32_t)bytes_read_unsigned(next->bytes, VIEWER_BYTES);
    if (next->type != RECORD_INPUT) {
        (next->type == RECORD_JOIN ? world_join : world_leave)(self->world, viewer);
        return true;
    }
    input sent;
    const uint8_t *bytes = next->bytes + VIEWER_BYTES;
    const char *error = input_read_trusted(&sent, &bytes, &(size_t){next->size - VIEWER_BYTES});
    if (error) {
        return fail(self, "an input is damaged", error);
    }
    world_input(self->world, viewer, &sent);
    return true;
}

static bool simulate_frame(playback *self) {
    const stream *recorded = &self->stream;
    if (!self->world || world_layout(self->world)->slot_count != recorded->layout->slot_count) {
        return fail(self, "it is damaged", "its checkpoint does not go with its hello");
    }
    bool is_delta = self->frame.bytes[0] != MESSAGE_KEYFRAME;
    for (unsigned i = 0; is_delta && i < recorded->steps_per_frame; i++) {
        world_step(self->world);
    }
    world_quantise(self->world, self->slots);
    if (world_step_count(self->world) == recorded->step &&
        memcmp(self->slots, recorded->slots, recorded->layout->slot_count * sizeof *self->slots) ==
            0) {
        return true;
    }
    buffer_printf(&self->error, "the simulation differs from the recording at step %" PRIu64,
                  recorded->step);
    return false;
}

static bool read_frame(playback *self, const record *frame) {
    self->frame = *frame;
    stream_status status = self->stream.layout
                               ? stream_read(&self->stream, frame->bytes, frame->size)
                               : STREAM_NO_KEYFRAME;
    if (status != STREAM_OK) {
        buffer_printf(&self->error, "frame %" PRIu64 " is damaged: %s", self->frames + 1,
                      stream_status_name(status));
        return false;
    }
    self->frames++;
    return !self->verifying || simulate_frame(self);
}

static bool apply(playback *self, const record *next) {
    switch (next->type) {
    case RECORD_SCENE:
        self->scene = *next;
        return true;
    case RECORD_SCENE_NAME:
        self->scene.bytes =
            recorded_scenes_find(self->beside, (string_view){(const char *)next->bytes, next->size},
                                 &self->scene.size, &self->error);
        return self->scene.bytes;
    case RECORD_CHECKPOINT:
        return !self->verifying || restore_world(self, next);
    case RECORD_HELLO:
        return begin_epoch(self, next);
    case RECORD_FRAME:
        return read_frame(self, next);
    case RECORD_JOIN:
    case RECORD_INPUT:
    case RECORD_LEAVE:
        return !self->verifying || apply_viewer(self, next);
    default:
        return true;
    }
}

playback_status playback_next(playback *self) {
    for (;;) {
        record next;
        recording_status status = recording_next(&self->from, &next);
        if (status != RECORDING_MORE) {
            return status == RECORDING_CUT ? PLAYBACK_CUT : PLAYBACK_ENDED;
        }
        if (!apply(self, &next)) {
            return PLAYBACK_FAILED;
        }
        if (next.type == RECORD_HELLO || next.type == RECORD_FRAME) {
            return next.type == RECORD_HELLO ? PLAYBACK_OPENED : PLAYBACK_FRAME;
        }
    }
}
