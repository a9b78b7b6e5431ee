/* What all of one node's rooms share. Private to this folder, and for the feed's thread alone. */
#pragma once

#include "cluster/cluster.h"
#include "cluster/courier.h"
#include "cluster/numbers.h"
#include "cluster/pulse.h"
#include "room/metronome.h"

enum { PREFIX_MAX = 32, SUBJECT_ROOT_SIZE = PREFIX_MAX + 16 };

typedef struct node_tally {
    uint64_t takeovers, lapses;
    uint64_t gaps, stale_packets, bad_packets;
    uint64_t roll_calls;
    uint64_t checkpoint_failures;
} node_tally;

struct cluster {
    host_settings rooms;
    uv_loop_t *loop;
    feed *feed;
    catalog *scenes;
    uint64_t node; /* drawn anew at each start */
    char room_subjects[SUBJECT_ROOT_SIZE], node_subjects[SUBJECT_ROOT_SIZE];

    broker *broker;
    bucket leases, checkpoints;
    pulse pulse;
    numbers numbers;
    courier courier;
    metronome metronome;
    uv_timer_t chores;
    bool has_resigned;

    struct site **sites; /* in the order of their keys */
    size_t site_count, site_capacity;

    uint64_t beat_began_ns;
    node_tally tally;

    /* So that a thousand rooms do not say the same thing. */
    uint64_t quiet_on_checkpoints_until_ns;
    uint64_t differences_told[16];
    size_t next_difference;
};
