/* One running copy of a scene: a world, the stream that encodes it, and perhaps a recording.
 * It knows no viewers' sockets, and its keeper says when to advance. It reads the machine's clock
 * only to keep the world's calendar right. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "feed/feed.h"
#include "room/checkpoint.h"
#include "room/recorder.h"
#include "room/scene_registry.h"

typedef struct room_settings {
    unsigned rate; /* frames a second */
    bool seeded;   /* if not, each new room draws a seed of its own */
    uint64_t seed;
    double date_ahead_s;         /* of the machine's clock, by --date */
    recording_files *recordings; /* may be NULL */

    /* For whoever keeps the rooms: local_rooms or the cluster. */
    size_t most_rooms;
    double linger_s;     /* how long an empty room stays in memory */
    double checkpoint_s; /* between a room's checkpoints */
    const logger *log;
} room_settings;

typedef struct room room;

/* A new world, with no viewers. */
room *room_create(const room_settings *settings, const room_address *address,
                  const named_scene *from, uint32_t epoch);

/* A world that goes on from `saved`, with no viewers. NULL, with `*error`, if that is damaged. */
room *room_restore(const room_settings *settings, const room_address *address,
                   const named_scene *from, uint32_t epoch, const checkpoint *saved,
                   const char **error);

void room_destroy(room *self);

/* Carries the world and its viewers over to a changed scene, under a new epoch. */
void room_reload(room *self, const named_scene *changed, uint32_t epoch);

void room_apply(room *self, const room_update *update);

/* Takes one frame's steps. Returns the delta, which lasts until the next call on the room. */
const buffer *room_advance(room *self);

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
