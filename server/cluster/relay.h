/* A room's viewers on this node: it passes the owner's stream to their channel, and tells the owner
 * of them. With no owner to hear, they keep the last picture, and their clocks run on. */
#pragma once

#include <uv.h>

#include "cluster/follower.h"
#include "cluster/roster.h"
#include "feed/source.h"

typedef struct relay {
    struct site *site;
    channel *channel; /* NULL while this node has no viewers in the room */
    follower follower;
    char scene_address[SCENE_ADDRESS_SIZE]; /* of the scene that is being shown */
    roster roster;
    uv_timer_t dispatch; /* sends the batch just in time for the owner's next step */
    uint64_t opened_ns, asked_ns, reported_ns, framed_ns;
} relay;

void relay_init(relay *self, struct site *in);

/* `on_closed` gets a handle whose `data` is the relay. */
void relay_free(relay *self, uv_close_cb on_closed);

void relay_open(relay *self, channel *to);
void relay_close(relay *self);

/* Takes a packet of the room's present owner. */
void relay_hear(relay *self, const packet *heard, uint64_t arrived_ns);

/* Comes before the step, if the owner is this node. */
void relay_beat(relay *self);

/* The step that viewers' clocks show at `at_ns`, by uv_hrtime(); 0 if they have seen no owner. */
uint64_t relay_step_at(const relay *self, uint64_t at_ns);

/* Whether its viewers are shown another node's copy of the scene. */
bool relay_shows_foreign_scene(const relay *self);

/* Logs that, once. */
void relay_compare_scenes(const relay *self);
