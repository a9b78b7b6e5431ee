#include "room/save_schedule.h"

#include <math.h>

enum {
    KEPT_SAVES_PER_S = 4, /* at most, however fast visitors flip a toggle */
    PASSING_S = 5,        /* a shorter visit in which nobody acts stores nothing */
    FEW_ROOMS = 8,        /* so few are all saved at each turn */
    QUIET_TURNS = 240,    /* among more, one in which nobody acts is saved at one in so many */
};

void save_schedule_init(save_schedule *self, const room_settings *settings,
                        const room_address *address, bool is_stored, uint64_t serial) {
    bool is_main = room_address_is_main(address);
    *self = (save_schedule){settings, is_main, is_stored || is_main, .phase_ticks = serial};
    TAILQ_INIT(&self->waiting);
    TAILQ_INIT(&self->covered);
    save_schedule_note(self, CHANGE_EPOCH);
}

void save_schedule_free(save_schedule *self) {
    control_jobs_finish(&self->covered, CONTROL_UNAVAILABLE);
    control_jobs_finish(&self->waiting, CONTROL_UNAVAILABLE);
}

void save_schedule_note(save_schedule *self, room_change change) {
    if (change == CHANGE_EPOCH && !self->is_worth_storing) {
        change = CHANGE_TIME;
    }
    self->unsaved = change > self->unsaved ? change : self->unsaved;
    self->is_worth_storing |= change > CHANGE_TIME;
    self->is_due |= change == CHANGE_EPOCH;
}

void save_schedule_await(save_schedule *self, control_job *job) {
    TAILQ_INSERT_TAIL(&self->waiting, job, in_list);
    save_schedule_note(self, CHANGE_KEPT);
    self->is_due = true;
}

void save_schedule_tick(save_schedule *self, bool is_watched, size_t room_count) {
    unsigned rate = self->settings->rate;
    uint64_t turn_ticks = (uint64_t)fmax(1, self->settings->checkpoint_s * rate);
    bool is_turn = ++self->phase_ticks % turn_ticks == 0;
    self->waited_ticks++;
    self->watched_ticks += is_watched;
    if (!self->is_worth_storing &&
        (self->watched_ticks >= turn_ticks || self->watched_ticks >= (uint64_t)PASSING_S * rate)) {
        self->is_worth_storing = true;
        is_turn |= self->watched_ticks >= turn_ticks;
    }
    if (self->unsaved == CHANGE_KEPT) {
        self->is_due |= self->waited_ticks >= rate / KEPT_SAVES_PER_S;
    } else if (is_turn && save_schedule_has_unsaved(self)) {
        bool is_quiet = self->unsaved == CHANGE_TIME && is_watched && !self->is_main &&
                        !self->has_failed && room_count > FEW_ROOMS;
        self->is_due |= !is_quiet || self->waited_ticks >= QUIET_TURNS * turn_ticks;
    }
}

bool save_schedule_take_turn(const save_schedule *self, unsigned *hurried_left) {
    bool is_hurried = self->unsaved >= CHANGE_EPOCH;
    if (!self->is_due || self->saving || (is_hurried && *hurried_left == 0)) {
        return false;
    }
    *hurried_left -= is_hurried;
    return true;
}

bool save_schedule_has_unsaved(const save_schedule *self) {
    return self->unsaved && self->is_worth_storing;
}

bool save_schedule_is_at_risk(const save_schedule *self) {
    return self->unsaved == CHANGE_KEPT || self->saving == CHANGE_KEPT;
}

void save_schedule_begin(save_schedule *self) {
    self->saving = self->unsaved;
    self->unsaved = CHANGE_NONE;
    self->is_due = false;
    self->waited_ticks = 0;
    TAILQ_CONCAT(&self->covered, &self->waiting, in_list);
}

void save_schedule_end(save_schedule *self, bool worked) {
    if (!worked && self->saving > self->unsaved) {
        self->unsaved = self->saving;
    }
    self->saving = CHANGE_NONE;
    self->has_failed = !worked;
    control_jobs_finish(&self->covered, worked ? CONTROL_OK : CONTROL_NOT_SAVED);
}
