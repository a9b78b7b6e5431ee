/* Runs the 404 world for a test. Members are named as in a checkpoint: "cat.x". */
#pragma once

#include "rehearsal.h"
#include "world/geography.h"

#define DT (1.0 / 60)

enum { LAKESIDE_SEED = 404, THREE_MINUTES = 180 * 60 };

/* The 404 view with only the actors that `names` holds, as in "gate rope". It owns no memory. */
scene lakeside_scene(const char *names);

/* The shipped scene, which the caller frees. */
scene lakeside_shipped(void);

/* Gives the tablet the characters between the bars, as in "4|0|4". */
void lakeside_carve(scene *self, const char *characters);

/* A world that viewers 1 and 2 have joined. */
world *lakeside_open(const scene *from);
world *lakeside_with(const char *names);

/* A new world of `from` that carries on from `old`, which is destroyed. */
world *lakeside_reopen(world *old, const scene *from, world_viewers viewers);

/* The live member itself, to read or to set. */
double *lakeside_real(world *self, const char *path);
double *lakeside_row_real(world *self, const char *path, size_t row);
int *lakeside_whole(world *self, const char *path);
bool *lakeside_row_flag(world *self, const char *path, size_t row);

/* The name that a choice now has. */
const char *lakeside_choice(world *self, const char *path);
const char *lakeside_row_choice(world *self, const char *path, size_t row);
bool lakeside_is(world *self, const char *path, const char *name);

place lakeside_place(world *self, const char *owner);

/* The owner's age over its duration. */
double lakeside_progress(world *self, const char *owner);

void lakeside_run(world *self, double seconds);

/* Steps until the choice has this name, and fails after three minutes. Returns the seconds. */
double lakeside_until(world *self, const char *path, const char *name);

/* Ends the owner's present action with one step. */
void lakeside_hurry(world *self, const char *owner);

/* Steps until there is an event of this kind, and fails after three minutes. */
const event *lakeside_await(world *self, const char *kind);
double lakeside_field(const event *happened, const char *name);

/* A pointer sample, stamped with the world's own time. */
void lakeside_point(world *self, uint32_t viewer_id, pointer_phase phase, place at);

/* Checks that `owner` is `u` of the way through a hop. */
void lakeside_check_hop(world *self, const char *owner, place from, place to, double height);

/* Checks a share of `draws` against its probability, to four standard errors. */
void lakeside_check_share(int hits, int draws, double probability);
