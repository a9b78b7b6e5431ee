#include "world/engine/fair_play.h"

enum {
    MEMORY_STEPS = 20 * STEPS_PER_SECOND, /* in which what was held fades to 1/e */
    REST_STEPS = STEPS_PER_SECOND,        /* lying free for this long gives everyone a chance */
};

static double steps_since(uint64_t then, uint64_t step) {
    return step > then ? (double)(step - then) : 0;
}

static double held_of_late(const fair_play_notes *notes, uint64_t step) {
    return notes->held_steps * trig_exp(-steps_since(notes->counted_step, step) / MEMORY_STEPS);
}

static bool is_waiting(const fair_play *self, const fair_play_notes *notes) {
    return notes->refused_step && notes->refused_step >= self->busy_step;
}

static bool is_owed_a_turn(const fair_play *self, const fair_play_notes *presser,
                           const fair_play_notes *holder, uint64_t step) {
    double own_steps = held_of_late(presser, step);
    if (steps_since(self->taken_step, step) >= FAIR_PLAY_TURN_STEPS &&
        own_steps < held_of_late(holder, step)) {
        return true;
    }
    /* A hand that had itself waited longer gets its whole turn. */
    double waited_steps = steps_since(presser->refused_step, step);
    return is_waiting(self, presser) && presser->refused_step < self->asked_step &&
           waited_steps >= FAIR_PLAY_TURN_STEPS && own_steps < waited_steps;
}

bool fair_play_take(fair_play *self, fair_play_notes *presser, const fair_play_notes *holder,
                    uint64_t step) {
    if (holder && !is_owed_a_turn(self, presser, holder, step)) {
        presser->refused_step = is_waiting(self, presser) ? presser->refused_step : step;
        return false;
    }
    if (!holder && steps_since(self->held_step, step) >= REST_STEPS) {
        self->busy_step = step;
    }
    self->taken_step = step;
    self->asked_step = is_waiting(self, presser) ? presser->refused_step : step;
    presser->refused_step = 0;
    return true;
}

void fair_play_hold(fair_play *self, fair_play_notes *holder, uint64_t step) {
    self->held_step = step;
    holder->held_steps = held_of_late(holder, step) + 1;
    holder->counted_step = step;
}
