/* A room's viewers on this node: it passes the owner's stream to their channel, and gathers their
 * updates into batches. With no owner, they keep the last picture, and their clocks run on. */
#pragma once

#include "cluster/rooms/relay_decoder.h"
#include "cluster/rooms/room_link.h"
#include "cluster/viewers/viewer_reporter.h"

/* Start with `link` alone. */
typedef struct relay {
    const room_link *link;
    channel *channel; /* NULL while this node has no viewers in the room */
    relay_decoder decoder;
    char scene_address[SCENE_ADDRESS_SIZE]; /* of the scene that is being shown */
    viewer_reporter reporter;
    uint64_t opened_ns;
} relay;

void relay_open(relay *self, channel *to);
void relay_close(relay *self);

typedef enum relay_result {
    RELAY_DONE,
    RELAY_PASSED_FRAME,
    RELAY_NEEDS_SNAPSHOT, /* the frame does not follow the last */
    RELAY_LISTED_VIEWERS, /* the batches that answer a roll call are ready */
} relay_result;

/* Takes a packet that the link has accepted. */
relay_result relay_receive(relay *self, const packet *heard, uint64_t arrived_ns);

/* Whether it has the present owner's stream, with no frame missing. */
bool relay_is_in_step(const relay *self);

/* Whether its viewers have no picture, and none is likely soon. */
bool relay_needs_placeholder(const relay *self);

/* Shows a new world that is never stepped, published or stored. Its epoch is 0, so any real one
 * replaces it. */
void relay_show_placeholder(relay *self);

/* The step that viewers' clocks show at `at_ns`, by uv_hrtime(); 0 if they have seen no owner. */
uint64_t relay_step_at(const relay *self, uint64_t at_ns);

/* Whether its viewers are shown another node's copy of the scene. */
bool relay_shows_foreign_scene(const relay *self);

/* Logs that, once. */
void relay_compare_scenes(const relay *self);
