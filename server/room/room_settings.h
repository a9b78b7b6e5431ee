/* What all rooms are made and kept with, on one machine and in a cluster alike. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "room/recorder.h"
#include "room/weather_overrides.h"

typedef struct room_settings {
    unsigned rate; /* frames a second */
    bool seeded;   /* if not, each new room draws a seed of its own */
    uint64_t seed;
    double date_ahead_s;               /* of the machine's clock, by --date */
    recording_files *recordings;       /* may be NULL */
    const weather_overrides *weathers; /* the keeper's */

    /* For whoever keeps the rooms: local_rooms or the cluster. */
    unsigned step_threads;
    size_t most_rooms;
    size_t most_checkpoints; /* with so many rooms kept, no other takes a mark */
    double linger_s;         /* how long an empty room stays in memory */
    double checkpoint_s;     /* between a room's checkpoints */
    const logger *log;
} room_settings;

/* In seconds since 1970. */
double room_settings_date(const room_settings *self);

/* A changed scene takes about a millisecond in each room, so many rooms take it in turns. A turn
 * that begins now lasts until this time, by uv_hrtime(). */
uint64_t room_settings_reload_until(const room_settings *self);

/* The most rooms that are ever kept. Those beyond `most_checkpoints` are for changed values, which
 * nobody can be refused, and for marks that came at the same moment as the last. */
size_t room_settings_most_kept(const room_settings *self);

/* Logs that a room must refuse marks, at most once a minute. */
void room_settings_warn_full(const room_settings *self, const room_address *address,
                             uint64_t *quiet_until_ns);
