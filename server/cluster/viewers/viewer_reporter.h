/* Reports a node's viewers in one room to the owner, in numbered batches. It sends only what
 * changes, so idle viewers cost nothing. After a roll call it sends the full list. */
#pragma once

#include <stdint.h>

#include "cluster/nats/packet.h"
#include "cluster/viewers/viewer_set.h"

/* Start with `{0}`, and call viewer_reporter_list_all before anything else. */
typedef struct viewer_reporter {
    viewer_set viewers;
    buffer entries; /* not yet sent */
    size_t taken;   /* of those bytes, by viewer_reporter_take_batch */
    uint64_t serial;
} viewer_reporter;

void viewer_reporter_free(viewer_reporter *self);

void viewer_reporter_add(viewer_reporter *self, const room_update *update);

/* Replaces all that is unsent by a list of the viewers and their settings. */
void viewer_reporter_list_all(viewer_reporter *self);

bool viewer_reporter_has_unsent(const viewer_reporter *self);

/* The next batch, less its sender: empty if nothing is unsent, and at most one piece.
 * Its body lasts until the next call on the viewer reporter. */
packet viewer_reporter_take_batch(viewer_reporter *self);
