/* When a room is to be saved, on one machine and in a cluster alike, and the commands that wait for
 * that. The more a change matters, the sooner: docs/reference/stored-formats.md has the table. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "feed/control_job.h"
#include "room/room.h"

/* Of the saves that cannot wait for their room's turn. The rest wait for the next tick, so that a
 * command to a thousand rooms delays no frame. */
enum { HURRIED_SAVES_PER_TICK = 32 };

/* It points into itself, so it must not be moved. */
typedef struct save_schedule {
    const room_settings *settings;
    bool is_main;
    bool is_worth_storing;       /* it is more than a room that someone passed through */
    room_change unsaved, saving; /* the greatest since the last save began, and the one before */
    bool is_due;
    bool has_failed; /* the last save */
    uint64_t phase_ticks, waited_ticks, watched_ticks;
    control_jobs waiting, covered; /* for the next save, and by the one that is under way */
} save_schedule;

/* `serial` spreads the rooms' turns over the ticks. A room that `is_stored` is due at once, so that
 * not even a crash lets its epoch be used twice. */
void save_schedule_init(save_schedule *self, const room_settings *settings,
                        const room_address *address, bool is_stored, uint64_t serial);

/* Any command that waits gets CONTROL_UNAVAILABLE. */
void save_schedule_free(save_schedule *self);

void save_schedule_note(save_schedule *self, room_change change);

/* Finishes the job when all that has happened so far is stored. */
void save_schedule_await(save_schedule *self, control_job *job);

/* Call it for each frame's time. `room_count` is of the rooms in memory. */
void save_schedule_tick(save_schedule *self, bool is_watched, size_t room_count);

/* Whether to save now. A hurried save takes one from `*hurried_left`. */
bool save_schedule_take_turn(const save_schedule *self, unsigned *hurried_left);

/* Whether to save before the room leaves memory. */
bool save_schedule_has_unsaved(const save_schedule *self);

/* Whether something that must not be lost is not yet stored. */
bool save_schedule_is_at_risk(const save_schedule *self);

/* One save is under way at a time. */
void save_schedule_begin(save_schedule *self);
void save_schedule_end(save_schedule *self, bool worked);
