/* Shared by the two files that implement local_rooms.h: local_rooms.c runs the rooms, and
 * local_rooms_control.c carries out an owner's commands. */
#pragma once

#include "room/local/local_room.h"
#include "room/step_pool.h"
#include "room/step_timer.h"

struct local_rooms {
    local_store store;
    feed *feed;
    scene_registry *scenes;
    weather_overrides weathers;
    step_pool *pool;
    bool is_reloading; /* some rooms may still have a scene that has changed */
    step_timer timer;  /* runs while any room has viewers, or a change at risk */
    uv_timer_t linger; /* for the room that has been empty longest */
    TAILQ_HEAD(, local_room) rooms;
    TAILQ_HEAD(, local_room) empty_rooms; /* the one that has been empty longest is first */
    size_t count;
};

/* Brings the room into memory, unless it is there. If it is empty, its time to linger starts now.
 */
feed_refusal local_rooms_wake(struct local_rooms *self, const room_address *address,
                              local_room **woken);

/* If its scene has changed, it takes the new one now, without waiting for its turn. */
void local_rooms_refresh(struct local_rooms *self, local_room *target);

void local_rooms_control(void *source, control_job *job);

/* Reads the weather that was set before the last stop. */
void local_rooms_load_weathers(struct local_rooms *self);
