/* Taking turns with a thing that one hand holds at a time. After 3 s in one hand it can be taken by
 * anyone who has held it less of late. Hands that pass it on sooner, to each other or to a new
 * connection, count as one hand against whoever is waiting. */
#pragma once

#include "world/engine/environment.h"

enum { FAIR_PLAY_TURN_STEPS = 3 * STEPS_PER_SECOND };

/* One for each thing that can be held. It starts zeroed. */
typedef struct fair_play {
    uint64_t taken_step; /* by the present hand */
    uint64_t asked_step; /* when that hand began to wait for it */
    uint64_t busy_step;  /* since when it has never lain free for long */
    uint64_t held_step;  /* the last in any hand */
} fair_play;

/* One in an actor's notes on each viewer. */
typedef struct fair_play_notes {
    double held_steps; /* as of `counted_step`; it fades from then on */
    uint64_t counted_step;
    uint64_t refused_step; /* the first refusal since it last held anything; 0 if none */
} fair_play_notes;

/* Their lines in a table of state fields. */
// NOLINTBEGIN(bugprone-macro-parentheses): a member's path cannot be put in parentheses
// clang-format off
#define FAIR_PLAY_FIELDS(owner, path)                  \
    {"fair_taken_step", STEP(owner, path.taken_step)}, \
    {"fair_asked_step", STEP(owner, path.asked_step)}, \
    {"fair_busy_step", STEP(owner, path.busy_step)},   \
    {"fair_held_step", STEP(owner, path.held_step)}
#define FAIR_PLAY_NOTES_FIELDS(owner, path)                    \
    {"fair_held_steps", REAL(owner, path.held_steps, 0, 1e6)}, \
    {"fair_counted_step", STEP(owner, path.counted_step)},     \
    {"fair_refused_step", STEP(owner, path.refused_step)}
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

/* A viewer presses on the thing, which `holder` has, or nobody if that is NULL. Returns whether the
 * viewer gets it; then the caller must hand it over. */
bool fair_play_take(fair_play *self, fair_play_notes *presser, const fair_play_notes *holder,
                    uint64_t step);

/* Call it in each step for which the thing is held. */
void fair_play_hold(fair_play *self, fair_play_notes *holder, uint64_t step);
