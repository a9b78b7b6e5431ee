/* One running copy of a scene: a world, the stream that encodes it, and perhaps a recording.
 * It knows no viewers' sockets, and its keeper says when to advance. It reads the machine's clock
 * only to keep the world's calendar right. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "feed/feed.h"
#include "room/checkpoint.h"
#include "room/room_settings.h"

/* How much a change matters, from the least. */
typedef enum room_change {
    CHANGE_NONE,
    CHANGE_TIME, /* it has been stepped, and visits may have been counted */
    CHANGE_PLAY, /* a viewer has acted */
    CHANGE_EPOCH,
    CHANGE_KEPT, /* to something that must not be lost */
} room_change;

typedef struct room room;

/* A new world, with no viewers. */
room *room_create(const room_settings *settings, const room_address *address,
                  const named_scene *from, uint32_t epoch);

/* A world that goes on from `saved`, with no viewers. NULL, with `*error`, if that is damaged. */
room *room_restore(const room_settings *settings, const room_address *address,
                   const named_scene *from, uint32_t epoch, const checkpoint *saved,
                   const char **error);

void room_destroy(room *self);

/* The scene that now has its scene's name, if that is another; or NULL. */
const named_scene *room_newer_scene(const room *self, const scene_registry *scenes);

/* Carries the world and its viewers over to a changed scene, under a new epoch. */
void room_reload(room *self, const named_scene *changed, uint32_t epoch);

/* Moves its clock on, without stepping. Only before anyone has been told of this epoch. */
void room_skip(room *self, uint64_t steps);

void room_apply(room *self, const room_update *update);

/* Carries out a CONTROL_READ_STATE, CONTROL_APPLY or CONTROL_RESET, which starts the next epoch.
 * If it returns true, the caller finishes the job once the room is saved; if not, it is finished.
 * `has_place` says whether the store could keep one more room, or keeps this one. */
bool room_obey(room *self, control_job *job, const scene_registry *scenes, bool has_place);

/* What a new room would say to a CONTROL_APPLY. */
control_status room_check_command(const scene_registry *scenes, const control_command *command);

/* Tells the world whether to refuse new marks. Returns whether it has just begun to. */
bool room_refuse_marks(room *self, bool refuses);

/* The greatest since the last call, or since the room was made. */
room_change room_take_change(room *self);

/* The date until which it holds something that must not be lost; 0 if that has passed. */
double room_keep_until(const room *self);

bool room_has_command_keys(const room *self);

/* Takes one frame's steps. Different rooms may do so at once, on any threads. */
void room_advance(room *self);

/* Says that it is the next to be advanced. */
void room_prefetch(const room *self);

/* The delta of the last room_advance. */
const buffer *room_frame(const room *self);

/* Tells a channel of the present epoch: `hello`, and a keyframe. */
void room_announce(const room *self, channel *to, uint64_t due_ns);

const buffer *room_hello(const room *self);
const scene_asset *room_scene(const room *self);
uint32_t room_epoch(const room *self);
uint64_t room_step(const room *self);
void room_write_keyframe(const room *self, buffer *out);

/* Appends a checkpoint, without the viewers. */
void room_write_checkpoint(const room *self, buffer *out);

/* Hands what has been recorded to the disk; room_advance does so once a second. */
void room_flush(room *self);
