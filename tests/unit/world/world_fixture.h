/* Drives a world as its viewers would, and looks inside it. */
#pragma once

#include "../check.h"
#include "../dice.h"
#include "world/actors/cloud/cloud.h"
#include "world/world.h"
#include "world/world_internal.h"

#define CLOUD_SCENE "{\"cast\": {\"cloud\": {}}}"
#define MEADOW_SCENE                                                                               \
    "{\"rhythms\": {\"breeze\": {\"period\": 7, \"wavelength\": 9}, \"glow\": {\"period\": 4.5}}," \
    " \"cast\": {\"fireflies\": {\"count\": 48}, \"cloud\": {}}}"
#define LAKE_SCENE \
    "{\"view\": \"404\", \"rhythms\": {\"breeze\": {\"period\": 7, \"wavelength\": 9}}}"

/* A world of the scene whose file would hold `text`. */
world *world_of(const char *text, uint64_t seed);
world *world_under(unsigned version, const char *text, uint64_t seed);

/* A cmocka test whose state is a world with only the cloud, which viewers 1 and 2 have joined. */
#define cloud_test(name) cmocka_unit_test_setup_teardown(name, cloud_world_setup, world_teardown)

/* One that makes its own world, and leaves it in its state to be destroyed. */
#define world_test(name) cmocka_unit_test_teardown(name, world_teardown)

int cloud_world_setup(void **state);
int world_teardown(void **state);

void run_steps(world *self, int steps);

/* Each sends one input, after joining the viewer. `send_json` takes its JSON form. */
void point(world *self, uint32_t viewer_id, pointer_phase phase, double x, double y, double t_ms);
void send_json(world *self, uint32_t viewer_id, const char *json);

/* An actor's struct, which a test may set up as it likes. */
void *state_of(const world *self, const actor_kind *wanted);
cloud *cloud_of(world *self);

/* The last step's first event of this kind, or NULL. */
const event *event_named(const world *self, const char *name);

/* world_write_state, with the last step's events. */
void write_last_state(const world *self, buffer *out);

/* world_save, with the viewers. */
void save_all(const world *self, buffer *out);

/* Each adds the bits of numbers to an FNV-1a hash: those of the last step's events, or all that the
 * world remembers. No name or JSON text goes in. */
uint64_t hash_events(uint64_t hash, const world *self);
uint64_t hash_state(uint64_t hash, const world *self);

/* The caller deletes each. */
cJSON *state_as_json(const world *self);
cJSON *saved_as_json(const world *self);

/* A new world of the scene `text`, restored from `original`. */
world *carry_over(const world *original, const char *text, world_viewers viewers);

/* One step's worth of a few viewers who come, go, play with everything, and send nonsense. */
void step_with_random_inputs(world *self, dice *choices);

/* Whether both would be saved, shown and sent alike. Prints the first difference. */
bool worlds_agree(const world *one, const world *other);

/* Whether every number in it is finite and the cloud is within its bounds. */
bool world_is_sound(const world *self);
