/* Carries a worker's frames from the feed to its viewers. Those who are due queue for a turn, and
 * are written to in short slices, between which the loop reads inputs and takes in newer frames. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "feed/port.h"
#include "gateway/seat.h"

typedef struct fanout {
    uv_idle_t slices;
    chain active, idle; /* seats, by their turn */
    bool is_running;
    uint64_t waiting_since_ns; /* the end of the last slice */
    uint64_t began_ns;         /* when the frames that are going out came; 0 if none are */
    uint64_t writing_ns;       /* all the time spent in slices */
} fanout;

/* For the worker's port. Subscribers are audiences. */
const feed_listener *fanout_listener(void);

void fanout_init(fanout *self, uv_loop_t *loop);
void fanout_close(fanout *self);

/* Gives the seat a turn, unless it is waiting for one. */
void fanout_queue(fanout *self, seat *waiting);
