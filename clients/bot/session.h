/* What every command does around its own work: reach the server that the command line names, turn
 * the loop, and notice Ctrl-C. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "authored/options.h"
#include "clients/bot/socket/connection.h"
#include "protocol/message.h"

/* Returns false once there is nothing left to do and every connection has ended. */
typedef bool (*session_tick)(void *owner, double now_s);

/* Start with SESSION_DEFAULTS. */
typedef struct session {
    const char *command;
    dialer dialer;
    bool interrupted; /* by a first SIGINT or SIGTERM; a second one ends the process */

    uv_loop_t loop;
    uv_timer_t ticker;
    uv_signal_t signals[2];
    session_tick tick;
    void *owner;
} session;

#define SESSION_DEFAULTS                                              \
    {                                                                 \
        .dialer = {.subprotocol = SUBPROTOCOL_BINARY, .capacity = 1 } \
    }

/* Rows for a command's table of options. */
#define SESSION_OPTIONS(self)                                                                      \
    OPTION_TEXT("ca", "FILE", &(self)->dialer.ca_file, "trust the certificates in this PEM file"), \
        OPTION_SWITCH("insecure", &(self)->dialer.insecure, "trust any certificate")

/* Seconds on a clock that never goes back: the `now_s` of the whole bot. */
double session_now_s(void);

/* The command line's first operand is the URL. Returns 0, or an exit status after saying why. */
int session_open(session *self, const command_line *line);

/* Calls `tick` every `period_ms` until it returns false. */
void session_run(session *self, unsigned period_ms, session_tick tick, void *owner);

/* After session_open has returned 0. */
void session_close(session *self);

/* Says on standard error why a connection ended. */
void session_explain(const session *self, const ending *why);
