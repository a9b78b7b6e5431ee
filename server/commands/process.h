/* A process that serves a feed to viewers until it is told to stop. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "admin/admin.h"
#include "feed/feed.h"
#include "gateway/gateway.h"

enum { PROCESS_SIGNALS = 3 };

typedef struct process {
    uv_loop_t loop;
    feed *feed;
    uv_signal_t signals[PROCESS_SIGNALS];
    logger *log;
    gateway *gateway;
    admin *admin; /* may be NULL */

    /* For an admin listener, set its `settings`, `scenes` and `date_ahead_s`. */
    admin_config admin_config;

    /* Called on SIGHUP, beside the reloading of the certificate. May be NULL. */
    void (*reload)(void *context);

    /* Called on SIGINT or SIGTERM, before the viewers are sent away. May be NULL. */
    void (*stopping)(void *context);
    void *context;
} process;

/* Starts the log, and makes the loop and the feed, for the caller to attach a source. False after
 * an error, which it prints. */
bool process_open(process *self, logger *log);

/* Listens, says where, and serves until SIGINT or SIGTERM. False, having logged why, if it cannot
 * listen. Either way, no viewer is left when it returns. */
bool process_run(process *self, const gateway_settings *settings);

/* Destroy the feed, and then close all else that is on the loop, before this. */
void process_close(process *self);
