/* Serves /metrics on an address of its own. It runs on the feed's loop, where the rooms' figures
 * can be read, and still answers when every worker is overwhelmed. */
#pragma once

#include <uv.h>

#include "base/buffer.h"

typedef struct exporter exporter;

/* Takes over `listener`. `write` appends the page. */
exporter *exporter_open(uv_loop_t *loop, int listener, void (*write)(void *context, buffer *out),
                        void *context);

/* `write` is not called again. The memory goes when the loop next turns. */
void exporter_close(exporter *self);
