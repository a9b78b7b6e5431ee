/* The daemon's face to the network: HTTP, WebSockets and metrics. Viewers are served by worker
 * threads, which know rooms only through the feed. Make every call here on the feed's thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <uv.h>

#include "authored/options.h"
#include "base/buffer.h"
#include "feed/feed.h"
#include "gateway/asset.h"
#include "log/logger.h"

enum { GATEWAY_PACE_AUTO = 0, GATEWAY_WORKERS_AUTO = 0, GATEWAY_MAX_WORKERS = 64 };

typedef enum write_path {
    WRITE_PATH_AUTO,     /* direct on the versions of libwebsockets that it is known to work on */
    WRITE_PATH_DIRECT,   /* write as soon as there is a frame */
    WRITE_PATH_CALLBACK, /* ask the library for a writable callback first */
} write_path;

/* docs/limits.md explains each. All are at least 1, but for the two that may refuse everyone. */
typedef struct gateway_limits {
    unsigned viewers;                  /* --max-viewers; lowered to fit the descriptor limit */
    unsigned json_viewers;             /* --max-json-viewers; may be 0 */
    unsigned viewers_per_address;      /* --max-viewers-per-address */
    unsigned json_viewers_per_address; /* --max-json-viewers-per-address; may be 0 */
    unsigned rooms_per_address;        /* --max-rooms-per-address */
    unsigned requests;                 /* --max-requests: connections that are not yet viewers */
    unsigned requests_per_address;     /* --max-requests-per-address */
    unsigned room_name_length;         /* --max-room-name; at most FEED_NAME_MAX */
    unsigned message_bytes;            /* --max-message-bytes */
    unsigned messages_per_s;           /* --max-message-rate */
    unsigned message_burst;            /* --max-message-burst */
    unsigned handshake_s;              /* --handshake-timeout */
    unsigned silence_s;                /* --silence-timeout */
} gateway_limits;

/* Everything that these point to is borrowed, and must outlive the gateway. */
typedef struct gateway_settings {
    const char *listen;    /* HOST:PORT or [IPV6]:PORT; port 0 picks one. NULL is 127.0.0.1:8404, or
                            * all interfaces with `lan` */
    unsigned workers;      /* up to GATEWAY_MAX_WORKERS, or GATEWAY_WORKERS_AUTO */
    unsigned pace;         /* 1, 2, 4, 8 or GATEWAY_PACE_AUTO */
    unsigned idle_ms;      /* --idle-after: how long without input before a viewer may be paced */
    write_path write_path; /* --write-path auto|direct|callback */

    const char *tls_certificate; /* PEM files; both or neither */
    const char *tls_key;
    bool lan; /* HTTPS, with a self-signed certificate unless the files are given */

    const char *home; /* where the gate leads; may be NULL */
    const char *default_scene;
    const asset *assets;
    size_t asset_count;

    const char *metrics; /* HOST:PORT; NULL serves none */

    /* Appends more lines in Prometheus's text format. Called on the feed's thread; may be NULL. */
    void (*write_metrics)(void *context, buffer *out);
    void *metrics_context;

    /* An item of these may itself be several, with commas between. */
    text_list allowed_origins; /* such as https://example.org; none allows all */
    text_list trusted_proxies; /* addresses, or networks such as 10.0.0.0/8 */
    text_list exempt;          /* likewise */
    bool limit_loopback;       /* --limit-loopback: count loopback addresses like any other */
    gateway_limits limits;

    const logger *log;
} gateway_settings;

gateway_settings gateway_default_settings(void);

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

/* For `lan`: appends lines for a terminal, with the address for a phone and its QR code. */
void gateway_write_invitation(const gateway *self, buffer *out);

/* Reads the certificate and key again, if there are such files. On failure the old ones stay. */
bool gateway_reload_certificate(gateway *self, buffer *error);

/* Sends every viewer a Close, waits up to a second for the answers, closes the feed's ports and
 * joins the workers. The memory goes when the loop next turns. */
void gateway_stop(gateway *self);
