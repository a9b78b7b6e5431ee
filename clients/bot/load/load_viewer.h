/* One of a load test's viewers. Under churn it leaves, and connects again as a new one. */
#pragma once

#include <stdbool.h>

#include "clients/bot/load/frame_counter.h"
#include "clients/bot/load/input_source.h"
#include "clients/bot/load/latency_probe.h"
#include "clients/bot/load/plan.h"
#include "clients/bot/load/report.h"
#include "clients/bot/viewer.h"

/* What a load test's viewers share. */
typedef struct load_context {
    const plan *plan;
    dialer *dialer;
    report *report;
    unsigned joining;     /* have no first frame yet */
    unsigned connections; /* in any state */
    ending last_failure;  /* to join */
} load_context;

typedef enum load_viewer_state {
    LOAD_VIEWER_ABSENT,
    LOAD_VIEWER_JOINING,
    LOAD_VIEWER_PRESENT,
    LOAD_VIEWER_SETTLING, /* waits for the frames that were due before it was told to finish */
    LOAD_VIEWER_LEAVING,
    LOAD_VIEWER_DROPPED, /* every frame until the end counts as lost */
} load_viewer_state;

typedef struct activity {
    input_source input_source;
    latency_probe latency_probe;
    unsigned number;
    bool started;
} activity;

typedef struct load_viewer {
    load_context *context;
    double *due_s; /* where it keeps the time at which it next needs load_viewer_poll */
    unsigned room_number;
    bool checked, slow;
    activity *activity; /* NULL for one that only watches */

    load_viewer_state state;
    bool ever_joined, comes_back;
    double turn_s; /* when a slow reader stalls or resumes, or a settling one stops waiting */
    frame_counter frame_counter;
    viewer viewer;
} load_viewer;

void load_viewer_join(load_viewer *self, double now_s);

/* Makes an active viewer start sending inputs. */
void load_viewer_begin_acting(load_viewer *self, double now_s);

void load_viewer_poll(load_viewer *self, double now_s);

/* Waits for the frames that are due by now, and leaves. If it `comes_back`, a new viewer then
 * joins. */
void load_viewer_finish(load_viewer *self, bool comes_back, double now_s);
