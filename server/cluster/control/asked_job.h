/* A command that a node, perhaps this one, has asked of this node. Finishing it sends the answer.
 */
#pragma once

#include "cluster/node/cluster_node.h"
#include "feed/control_job.h"

typedef struct asker {
    const cluster_node *here;
    uint64_t node;
    uint64_t serial;

    /* Takes the answer if `node` is this one, which NATS does not echo to. */
    void (*receive)(void *context, const packet *answer);
    void *context;
} asker;

control_job *asked_job_create(const control_command *command, asker from);
