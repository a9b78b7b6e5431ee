/* The simulation of one room. It has no clock, socket, file or global: the same scene, seed and
 * calls give the same bits on any machine. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cjson/cJSON.h>

#include "base/buffer.h"
#include "protocol/input.h"
#include "protocol/layout.h"
#include "protocol/stream.h"
#include "scene/scene.h"

/* Rises whenever the same inputs would give other bits. A recording is verified under its own. */
enum { WORLD_VERSION = 2 };

#define WORLD_DEFAULT_DATE_S 1813579200.0 /* 2027-06-21T12:00:00Z */

typedef struct world world;

/* A world at step 0. It copies what it needs, so the scene may be freed. */
world *world_create(const scene *from, uint64_t seed);

/* The same by the rules of any version from 1 to WORLD_VERSION. */
world *world_create_under(unsigned version, const scene *from, uint64_t seed);
void world_destroy(world *self);

/* Joins, inputs and leaves belong to the coming step, and take effect in the order of the calls.
 * An input or a leave of a viewer who has not joined is ignored, as is a second join, or one
 * of viewer 0, who is nobody. A server-only input needs no viewer. */
void world_join(world *self, uint32_t viewer_id);
void world_input(world *self, uint32_t viewer_id, const input *sent);
void world_leave(world *self, uint32_t viewer_id);

/* Each viewer of `from` joins, with its wish for reduced motion. */
void world_copy_viewers(world *self, const world *from);

/* The calendar, in seconds since 1970. It starts at WORLD_DEFAULT_DATE_S; an INPUT_DATE sets it. */
double world_date_s(const world *self);

/* Advances by 1/60 s. */
void world_step(world *self);
uint64_t world_step_count(const world *self);

/* Whether any actor would take this server-only input, and knows what it names. */
bool world_knows(const world *self, const input *sent);

/* Rises whenever something that must not be lost has changed. It is not saved. */
uint64_t world_kept_changes(const world *self);

/* The date, in seconds since 1970, until which it holds such a thing; 0 if it holds none. */
double world_keep_until(const world *self);

/* The wire's view. The layout lives as long as the world. */
const layout *world_layout(const world *self);

/* Fills the layout's `slot_count` slots. */
void world_quantise(const world *self, int32_t *slots);

/* Starts a stream of this layout from the present state. One stream at a time follows a world. */
void world_start_stream(const world *self, stream *to);

/* Takes one frame's steps, and appends that stream's delta. */
void world_advance_stream(world *self, stream *to, buffer *out);

/* Copies up to `capacity` of the last step's events, with an age of 0. Returns how many. */
size_t world_quantise_events(const world *self, stream_event *events, size_t capacity);

/* Appends, as a JSON value, the fixed shapes that a painter needs: null if the view has none. */
void world_write_geography(const world *self, buffer *out);

/* Appends the state as one `{"type":"state",...}` at full precision, with no newline. `events` is
 * what world_write_events gave over any number of steps. */
void world_write_state(const world *self, const buffer *events, buffer *out);

/* Appends the last step's events at full precision, a line each, with their `step`. */
void world_write_events(const world *self, buffer *out);

typedef enum world_viewers {
    WORLD_KEEP_VIEWERS, /* a reload or a replay: they are still here */
    WORLD_DROP_VIEWERS, /* a restart: as if each had left */
} world_viewers;

/* Appends all that the world remembers, as a JSON object with named fields. Events are news, not
 * memory, and are left out. With the viewers dropped, the cost does not grow with the crowd. */
void world_save(const world *self, world_viewers viewers, buffer *out);

/* Takes into a new world whatever of `saved` fits its scene. With the same scene and the viewers
 * kept, it goes on bit for bit as the saved one would. Returns NULL, or why `saved` is damaged;
 * then the world is fit only to be destroyed. */
const char *world_restore(world *self, const cJSON *saved, world_viewers viewers);

/* Moves the clock and the rhythms on at no cost. Actors stay as they are, and the date too. */
void world_skip(world *self, uint64_t steps);
