/* What a load test is asked to do. docs/reference/load-testing.md explains each setting. */
#pragma once

#include "clients/bot/tracks.h"

enum { PLAN_MAX_VIEWERS = 1000000 };

typedef struct plan {
    unsigned viewers, rooms;
    unsigned active, slow; /* never the same viewers */
    unsigned checked;      /* decode, besides the active */
    double joins_per_s, churn_per_s;
    double seconds; /* after the ramp */
    double stall_s; /* a slow reader's */
    double grace_s; /* how late the last frames may be */
    tracks script;  /* empty for the wanderer */
} plan;
