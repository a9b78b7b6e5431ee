/* A time limit on one attempt to connect, for the two places where nats.c 3.4 has none. It blocks
 * for ever in a TLS handshake; and when no answer comes to its sign-in it spins, taking memory.
 * Only the end of the socket stops either, so a thread stands by to shut that down. */
#pragma once

#include <stdbool.h>

#include <uv.h>

typedef struct watchdog {
    unsigned port; /* the server's */
    unsigned limit_ms;

    uv_thread_t thread;
    bool is_running;
    uv_mutex_t lock; /* over the rest */
    uv_cond_t called_off;
    bool is_called_off, has_cut;
} watchdog;

/* The process must have no other connection to NATS. It must not be moved afterwards. */
void watchdog_start(watchdog *self, unsigned port, unsigned limit_ms);

/* Returns whether it cut the connection. */
bool watchdog_stop(watchdog *self);
