/* A call that awaits its answer, and the answers' forms. */
#pragma once

#include "admin/api_call.h"
#include "feed/control_port.h"
#include "gateway/http/http_connection.h"

/* From the heap. Each way of ending it answers the client, and frees it. */
typedef struct exchange {
    http_connection *client;
    api_call call;
    control_port *const *port; /* which becomes NULL as the daemon stops */
    double date_ahead_s;       /* the worlds' calendar, less the machine's */

    /* A ban's, while it takes back marks. */
    uint64_t sent_away;
    size_t awaited;
    control_status worst;
} exchange;

/* `done` is given the exchange: later, or at once if the command cannot be sent. */
void exchange_send(exchange *self, const control_command *command, control_done *done);

void exchange_end(exchange *self, const char *json);
void exchange_end_with_error(exchange *self, const api_error *error);

/* `status` is not CONTROL_OK. */
void exchange_end_with_status(exchange *self, control_status status);

/* Sends the call's own command, and ends with what comes of it. */
void exchange_carry_out(exchange *self);

/* For what needs no exchange. `headers` are whole lines, or "". */
void exchange_answer(http_connection *client, unsigned status, const char *headers,
                     const char *json);
void exchange_refuse(http_connection *client, const api_error *error, const char *headers);
