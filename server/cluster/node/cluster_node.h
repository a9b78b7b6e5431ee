/* What all of one node's rooms share. For the feed's thread alone. */
#pragma once

#include "cluster/node/bucket_sweeper.h"
#include "cluster/node/health_check.h"
#include "cluster/node/peers.h"
#include "cluster/node/scene_fetcher.h"
#include "cluster/node/weather_store.h"
#include "room/step_pool.h"

enum { SUBJECT_ROOT_SIZE = 48 };

typedef struct node_counters {
    uint64_t takeovers, handovers, lapses;
    uint64_t gaps, stale_packets, bad_packets;
    uint64_t roll_calls;
    uint64_t checkpoint_failures;
} node_counters;

typedef struct cluster_node {
    uint64_t id; /* drawn anew at each start */
    room_settings settings;
    uv_loop_t *loop;
    feed *feed;
    scene_registry *scenes;
    step_pool *pool;
    char room_subjects[SUBJECT_ROOT_SIZE], node_subjects[SUBJECT_ROOT_SIZE];

    nats_client *nats;
    bucket leases, checkpoints;
    health_check health;
    scene_fetcher fetcher;
    peers peers;
    weather_store weather;
    bucket_sweeper sweeper;

    bool has_resigned;
    bool has_lost_changes; /* of a room that it could not save as it resigned */
    uint64_t tick_began_ns;
    size_t room_count;
    unsigned hurried_left; /* see save_schedule_take_turn */
    uint64_t last_call;    /* the serial of the last command that it sent */
    node_counters counters;

    /* So that a thousand rooms do not log the same thing. */
    uint64_t quiet_on_checkpoints_until_ns, quiet_on_full_until_ns;
    uint64_t differences_logged[16];
    size_t next_difference;
} cluster_node;
