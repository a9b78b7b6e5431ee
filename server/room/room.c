#include "room/room.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "authored/date.h"
#include "base/memory.h"
#include "protocol/message.h"
#include "room/command_keys.h"

/* How far a world's calendar may stray from the machine's before it is set again. */
static const double DATE_TOLERANCE_S = 2;

struct room {
    room_settings settings;
    room_address address;
    uint64_t seed;
    recorder *recorder;
    command_keys keys;
    room_change change;

    /* Of the present epoch. */
    uint32_t epoch;
    world *world;
    scene_asset scene;
    buffer hello;
    stream stream;
    buffer frame;
    uint64_t kept_changes, weather_changes; /* as last seen */
    weather_override weather;               /* as last given to the world */
    bool refuses_marks;
};

static void note(room *self, room_change change) {
    self->change = change > self->change ? change : self->change;
}

static void tell_world(room *self, const input *sent) {
    room_apply(self, &(room_update){.type = UPDATE_INPUT, .sent = *sent});
}

static input date_now(const room *self) {
    return (input){INPUT_DATE, .date.unix_s = room_settings_date(&self->settings)};
}

/* The two part when the room has stood empty, the machine has slept, or its clock was set. */
static void keep_date(room *self) {
    input now = date_now(self);
    if (now.date.unix_s < DATE_LAST_S &&
        fabs(now.date.unix_s - world_date_s(self->world)) > DATE_TOLERANCE_S) {
        tell_world(self, &now);
    }
}

/* Whether the owner has set a weather for its scene that the world has not been given. */
static bool take_weather(room *self, input *sent) {
    const weather_overrides *all = self->settings.weathers;
    if (all->changes == self->weather_changes) {
        return false;
    }
    self->weather_changes = all->changes;
    const weather_override *set = weather_overrides_find(all, self->address.scene);
    if (!set || (set->kind == self->weather.kind && set->intensity == self->weather.intensity &&
                 set->until_s == self->weather.until_s)) {
        return false;
    }
    self->weather = *set;
    double left_s = fmax(0, set->until_s - room_settings_date(&self->settings));
    *sent = (input){INPUT_WEATHER, .weather = {set->kind, set->intensity, left_s}};
    return true;
}

static void follow_outside(room *self) {
    keep_date(self);
    input weather;
    if (take_weather(self, &weather)) {
        tell_world(self, &weather);
    }
}

static void record_opening(room *self) {
    buffer bytes = {0};
    recorder_add_scene(self->recorder, &self->scene);
    checkpoint_write(self->epoch, self->seed, "", self->world, WORLD_KEEP_VIEWERS, &bytes);
    recorder_add(self->recorder, RECORD_CHECKPOINT, bytes.bytes, bytes.size);
    recorder_add(self->recorder, RECORD_HELLO, self->hello.bytes, self->hello.size);
    buffer_clear(&bytes);
    room_write_keyframe(self, &bytes);
    recorder_add(self->recorder, RECORD_FRAME, bytes.bytes, bytes.size);
    recorder_flush(self->recorder);
    buffer_free(&bytes);
}

static void begin_epoch(room *self, world *taken, const scene_asset *asset, uint32_t epoch) {
    const layout *fields = world_layout(taken);
    self->epoch = epoch;
    self->world = taken;
    self->scene = scene_asset_hold(asset);
    self->kept_changes = world_kept_changes(taken);
    self->weather_changes = 0;
    self->weather = (weather_override){0};
    self->refuses_marks = false;

    /* The opening checkpoint records these. */
    input sent = date_now(self);
    world_input(taken, 0, &sent);
    if (take_weather(self, &sent)) {
        world_input(taken, 0, &sent);
    }

    buffer geography = {0};
    world_write_geography(taken, &geography);
    hello_write(epoch, self->settings.rate, self->scene.address, buffer_text(&geography), fields,
                &self->hello);
    buffer_free(&geography);

    stream_init(&self->stream, fields, self->settings.rate);
    world_start_stream(taken, &self->stream);
    if (self->recorder) {
        record_opening(self);
    }
}

/* Returns its world. */
static world *end_epoch(room *self) {
    stream_free(&self->stream);
    buffer_free(&self->hello);
    scene_asset_drop(&self->scene);
    return self->world;
}

static room *make(const room_settings *settings, const room_address *address, uint64_t seed) {
    room *self = memory_take(1, sizeof *self);
    *self = (room){*settings, *address, seed,
                   .recorder = recorder_start(settings->recordings, address)};
    return self;
}

static uint64_t choose_seed(const room_settings *settings) {
    uint64_t seed = settings->seed;
    if (!settings->seeded && uv_random(NULL, NULL, &seed, sizeof seed, 0, NULL) != 0) {
        seed = uv_hrtime();
    }
    return seed;
}

room *room_create(const room_settings *settings, const room_address *address,
                  const named_scene *from, uint32_t epoch) {
    room *self = make(settings, address, choose_seed(settings));
    begin_epoch(self, world_create(&from->scene, self->seed), &from->asset, epoch);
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
    command_keys_restore(&self->keys, saved->keys);
    begin_epoch(self, restored, &from->asset, epoch);
    return self;
}

void room_destroy(room *self) {
    world_destroy(end_epoch(self));
    command_keys_free(&self->keys);
    recorder_finish(self->recorder);
    buffer_free(&self->frame);
    free(self);
}

const named_scene *room_newer_scene(const room *self, const scene_registry *scenes) {
    const named_scene *now = scene_registry_find(scenes, self->address.scene);
    return now && strcmp(now->asset.address, self->scene.address) != 0 ? now : NULL;
}

void room_reload(room *self, const named_scene *changed, uint32_t epoch) {
    buffer bytes = {0};
    checkpoint saved;
    checkpoint_write(self->epoch, self->seed, "", self->world, WORLD_KEEP_VIEWERS, &bytes);
    const char *error = checkpoint_read(&saved, bytes.bytes, bytes.size);
    assert(!error);
    world *carried = checkpoint_restore(&saved, &changed->scene, WORLD_KEEP_VIEWERS, &error);
    assert(carried);
    checkpoint_free(&saved);
    buffer_free(&bytes);

    note(self, room_take_change(self));
    note(self, CHANGE_EPOCH);
    world_destroy(end_epoch(self));
    begin_epoch(self, carried, &changed->asset, epoch);
}

static void reset(room *self, const named_scene *from) {
    self->seed = choose_seed(&self->settings);
    world *fresh = world_create(&from->scene, self->seed);
    world_copy_viewers(fresh, self->world);
    world_destroy(end_epoch(self));
    begin_epoch(self, fresh, &from->asset, self->epoch + 1);
}

void room_skip(room *self, uint64_t steps) {
    room_refuse_marks(self, false);
    note(self, room_take_change(self));
    world_skip(self->world, steps);
    scene_asset asset = scene_asset_hold(&self->scene);
    begin_epoch(self, end_epoch(self), &asset, self->epoch);
    scene_asset_drop(&asset);
}

/* A pointer that only hovers, and what a page says by itself, leave no trace. */
static bool is_play(const room_update *update) {
    const input *sent = &update->sent;
    if (update->type != UPDATE_INPUT || INPUT_KINDS[sent->type].server_only) {
        return false;
    }
    if (sent->type == INPUT_POINTER) {
        return sent->pointer.phase == POINTER_DOWN || sent->pointer.phase == POINTER_UP;
    }
    return sent->type != INPUT_VIEWER && sent->type != INPUT_RESUME;
}

void room_apply(room *self, const room_update *update) {
    note(self, is_play(update) ? CHANGE_PLAY : CHANGE_NONE);
    recorder_add_update(self->recorder, update);
    if (update->type == UPDATE_INPUT) {
        world_input(self->world, update->viewer, &update->sent);
    } else {
        (update->type == UPDATE_JOIN ? world_join : world_leave)(self->world, update->viewer);
    }
}

static control_status obey(room *self, const control_command *command, const scene_registry *scenes,
                           bool has_place) {
    if (command->type == CONTROL_RESET) {
        const named_scene *from = scene_registry_find(scenes, self->address.scene);
        if (from) {
            reset(self, from);
        }
        return from ? CONTROL_OK : CONTROL_UNKNOWN_SCENE;
    }
    input_type type = command->sent.type;
    if (!world_knows(self->world, &command->sent)) {
        return CONTROL_NOT_IN_SCENE;
    }
    if (!has_place && type != INPUT_CLEAR_GARDEN && type != INPUT_TAKE_BACK) {
        return CONTROL_STORE_FULL;
    }
    tell_world(self, &command->sent);
    return CONTROL_OK;
}

/* A repeat waits for a save too, since the first time may not be stored yet. */
bool room_obey(room *self, control_job *job, const scene_registry *scenes, bool has_place) {
    const control_command *command = &job->command;
    follow_outside(self);
    if (command->type == CONTROL_READ_STATE) {
        world_write_state(self->world, &(buffer){0}, &job->answer.body);
        control_job_finish(job, CONTROL_OK);
        return false;
    }
    if (command->key && command_keys_has(&self->keys, command->key)) {
        job->answer.repeated = 1;
        return true;
    }
    control_status status = obey(self, command, scenes, has_place);
    if (status) {
        control_job_finish(job, status);
        return false;
    }
    if (command->key) {
        command_keys_add(&self->keys, command->key);
    }
    job->answer.applied = 1;
    return true;
}

control_status room_check_command(const scene_registry *scenes, const control_command *command) {
    const named_scene *from = scene_registry_find(scenes, command->address.scene);
    if (!from) {
        return CONTROL_UNKNOWN_SCENE;
    }
    world *sample = world_create(&from->scene, 0);
    bool is_known = world_knows(sample, &command->sent);
    world_destroy(sample);
    return is_known ? CONTROL_OK : CONTROL_NOT_IN_SCENE;
}

bool room_refuse_marks(room *self, bool refuses) {
    if (refuses == self->refuses_marks) {
        return false;
    }
    self->refuses_marks = refuses;
    tell_world(self, &(input){INPUT_STORAGE, .storage.is_full = refuses});
    return refuses;
}

room_change room_take_change(room *self) {
    uint64_t kept_changes = world_kept_changes(self->world);
    room_change change = kept_changes != self->kept_changes ? CHANGE_KEPT : self->change;
    self->kept_changes = kept_changes;
    self->change = CHANGE_NONE;
    return change;
}

double room_keep_until(const room *self) {
    double until_s = world_keep_until(self->world);
    return until_s >= room_settings_date(&self->settings) ? until_s : 0;
}

bool room_has_command_keys(const room *self) {
    return self->keys.text.size > 0;
}

void room_advance(room *self) {
    follow_outside(self);
    note(self, CHANGE_TIME);
    buffer_clear(&self->frame);
    world_advance_stream(self->world, &self->stream, &self->frame);

    recorder_add(self->recorder, RECORD_FRAME, self->frame.bytes, self->frame.size);
    if (self->stream.step % STEPS_PER_SECOND < self->stream.steps_per_frame) {
        room_flush(self);
    }
}

void room_prefetch(const room *self) {
    memory_prefetch(self, sizeof *self);
}

const buffer *room_frame(const room *self) {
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
    checkpoint_write(self->epoch, self->seed, buffer_text(&self->keys.text), self->world,
                     WORLD_DROP_VIEWERS, out);
}

void room_flush(room *self) {
    recorder_flush(self->recorder);
}
