/* The daemon's network side: HTTP, WebSockets and metrics. Viewers are served by worker
 * threads, which know rooms only through the feed. Make every call here on the feed's thread. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "base/buffer.h"
#include "feed/feed.h"
#include "gateway/config/settings.h"

/* Whether the settings make sense, without touching a socket or a file: what is wrong here is wrong
 * usage. Appends the reason to `error`, as one line with no newline. */
bool gateway_check_settings(const gateway_settings *settings, buffer *error);

typedef struct gateway gateway;

/* Raises the descriptor limit, binds, and starts the workers. `loop` is the feed's. On failure
 * returns NULL and appends why to `error`; let the loop turn even then. */
gateway *gateway_create(uv_loop_t *loop, feed *rooms, const gateway_settings *settings,
                        buffer *error);

/* The bound address, as in "http://127.0.0.1:8404/". */
const char *gateway_url(const gateway *self);

/* As in "http://127.0.0.1:9404/metrics"; NULL if there are no metrics. */
const char *gateway_metrics_url(const gateway *self);

/* Appends the page of metrics, whether it is served or not. */
void gateway_write_metrics(gateway *self, buffer *out);

/* For `lan`: appends lines for a terminal, with the address for a phone and its QR code. */
void gateway_write_lan_address(const gateway *self, buffer *out);

/* Reads the certificate and key again, if there are such files. On failure the old ones stay. */
bool gateway_reload_certificate(gateway *self, buffer *error);

/* Sends every viewer a Close, waits up to a second for the answers, closes the feed's ports and
 * joins the workers. The memory goes when the loop next turns. */
void gateway_stop(gateway *self);
