/* What the operator can set in the gateway, with the defaults and the checks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "authored/options.h"
#include "base/buffer.h"
#include "gateway/config/asset.h"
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
    unsigned new_rooms_per_address;    /* --max-new-rooms-per-address: in a minute */
    unsigned plantings_per_address;    /* --max-plantings-per-address: in a day, in one room */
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

    bool has_peers;             /* it is a node of a cluster */
    unsigned other_descriptors; /* that the daemon needs for another listener */
    const logger *log;
} gateway_settings;

gateway_settings gateway_default_settings(void);

/* Checks numbers and listening addresses, but not the lists. Appends what is wrong to `error`. */
bool gateway_settings_check_values(const gateway_settings *settings, buffer *error);
