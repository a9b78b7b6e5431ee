/* How to reach the other nodes. */
#pragma once

#include "cluster/nats/nats_connect.h"

enum { PREFIX_MAX = 32 };

typedef struct cluster_settings {
    nats_settings nats; /* with no `urls`, there is no cluster */
    const char *prefix; /* of every subject and bucket */
    unsigned replicas;  /* of each bucket */
    bool no_balancing;
} cluster_settings;

/* Whether they make sense, without touching a socket or a file. Appends what is wrong to `error`,
 * and never a secret. */
bool cluster_check_settings(const cluster_settings *settings, buffer *error);
