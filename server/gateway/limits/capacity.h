/* What the machine lets this process have: cores and descriptors. */
#pragma once

#include <stdint.h>

#include "gateway/config/settings.h"

/* The tightest CPU quota, in cores, on the cgroups listed in the file `membership` and on their
 * parents; 0 if there is none. `mount` is where cgroups are mounted. */
double capacity_quota(const char *membership, const char *mount);

/* The cores that the process may use, by its affinity and by any cgroup's quota. At least 1. */
unsigned capacity_cores(void);

enum { CAPACITY_VIEWERS_IN_CONTEXT = 256 }; /* of libwebsockets: see workers/lws_contexts.h */

/* How the descriptors are shared out. */
typedef struct capacity_plan {
    unsigned workers;
    unsigned connections; /* 0 if there are too few descriptors to serve at all */
    unsigned viewers;
    uint64_t descriptors; /* the limit to run under */
} capacity_plan;

capacity_plan capacity_divide(const gateway_settings *settings, unsigned cores,
                              uint64_t hard_limit);

/* Works out the plan, and moves the process's descriptor limit to it. That may be down. */
capacity_plan capacity_claim(const gateway_settings *settings);
