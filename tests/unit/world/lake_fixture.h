/* Runs the 404 world for a test. Fields are named as in a checkpoint: "cat.x". */
#pragma once

#include "world/actors/lake/geography.h"
#include "world_fixture.h"

#define LAKE geography_of(VIEW_404)
#define DT (1.0 / 60)

enum { LAKE_SEED = 404, THREE_MINUTES = 180 * 60 };

/* The 404 view with only the actors that `names` holds, as in "gate rope". It lasts until the next
 * call, and is not to be freed. */
scene lake_scene(const char *names);

/* The settings of the actor of this name, to read or to set. */
void *lake_settings(const scene *self, const char *name);

/* The scene as it was first shipped, which pinned runs need. The caller frees it. */
scene lake_shipped(void);

/* Gives the tablet the characters between the bars, as in "4|0|4". */
void lake_carve(scene *self, const char *characters);

/* A world that viewers 1 and 2 have joined. */
world *lake_open(const scene *from);
world *lake_with(const char *names);

/* A new world of `from` that carries on from `old`, which is destroyed. */
world *lake_reopen(world *old, const scene *from, world_viewers viewers);

/* The live field itself, to read or to set. */
double *lake_real(world *self, const char *path);
double *lake_row_real(world *self, const char *path, size_t row);
int *lake_whole(world *self, const char *path);
bool *lake_row_flag(world *self, const char *path, size_t row);

/* The name that a choice now has. */
const char *lake_choice(world *self, const char *path);
const char *lake_row_choice(world *self, const char *path, size_t row);
bool lake_is(world *self, const char *path, const char *name);

place lake_place(world *self, const char *owner);

/* The owner's age over its duration. */
double lake_progress(world *self, const char *owner);

void lake_run(world *self, double seconds);

/* Steps until the choice has this name, and fails after three minutes. Returns the seconds. */
double lake_until(world *self, const char *path, const char *name);

/* Ends the owner's present action with one step. */
void lake_hurry(world *self, const char *owner);

/* Steps until there is an event of this kind, and fails after three minutes. */
const event *lake_await(world *self, const char *kind);
double lake_field(const event *happened, const char *name);

/* A pointer sample, stamped with the world's own time. */
void lake_point(world *self, uint32_t viewer_id, pointer_phase phase, place at);

/* Checks that `owner` is `u` of the way through a hop. */
void lake_check_hop(world *self, const char *owner, place from, place to, double height);

/* Checks a share of `draws` against its probability, to four standard errors. */
void lake_check_share(int hits, int draws, double probability);
