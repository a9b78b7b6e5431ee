#include "admin/exchange.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void exchange_answer(http_connection *client, unsigned status, const char *headers,
                     const char *json) {
    buffer text = {0};
    buffer_printf(&text, "%s\n", json);
    response reply = {.held = shared_buffer_make(text.bytes, text.size), .body_size = text.size};
    reply.body = reply.held->bytes;
    buffer_free(&text);
    response_begin(&reply, status);
    buffer_printf(&reply.head,
                  "%sCache-Control: no-store\r\nCross-Origin-Resource-Policy: same-origin\r\n",
                  headers);
    response_end(&reply, "application/json", reply.body_size);
    http_connection_respond(client, &reply);
}

void exchange_refuse(http_connection *client, const api_error *error, const char *headers) {
    buffer json = {0};
    buffer_printf(&json, "{\"error\":\"%s\",\"detail\":", error->name);
    buffer_add_json_string(&json, error->detail);
    buffer_add_text(&json, "}");
    exchange_answer(client, error->status, headers, buffer_text(&json));
    buffer_free(&json);
}

void exchange_send(exchange *self, const control_command *command, control_done *done) {
    if (!*self->port || !control_port_send(*self->port, command, done, self)) {
        done(self, &(control_answer){.status = CONTROL_UNAVAILABLE});
    }
}

void exchange_end(exchange *self, const char *json) {
    exchange_answer(self->client, 200, "", json);
    free(self);
}

void exchange_end_with_error(exchange *self, const api_error *error) {
    exchange_refuse(self->client, error, error->status == 503 ? "Retry-After: 1\r\n" : "");
    free(self);
}

static void name_what_is_missing(const api_call *call, api_error *error) {
    const char *name = call->command.sent.named.name;
    if (call->action == API_FIRE_CUE) {
        api_error_set(error, 404, "unknown_cue", "the scene has no cue named %s", name);
    } else if (call->action == API_SET_VALUE) {
        api_error_set(error, 404, "unknown_value", "the scene has no value named %s", name);
    } else if (call->action == API_SET_WEATHER) {
        api_error_set(error, 409, "no_weather",
                      "the scene has no weather: give it a \"day\", or \"kinds\" of weather");
    } else {
        api_error_set(error, 404, "no_garden", "the scene has no garden");
    }
}

void exchange_end_with_status(exchange *self, control_status status) {
    static const api_error ERRORS[] = {
        [CONTROL_UNKNOWN_SCENE] = {404, "unknown_scene", "there is no such scene"},
        [CONTROL_UNKNOWN_ROOM] = {404, "unknown_room", "no such room is in memory or stored"},
        [CONTROL_TOO_MANY_ROOMS] = {503, "too_many_rooms", "no more rooms fit: see --max-rooms"},
        [CONTROL_STORE_FULL] = {507, "store_full",
                                "no more rooms can be kept: see --max-checkpoints"},
        [CONTROL_TOO_LARGE] = {500, "too_large", "the answer is too large to pass between nodes"},
        [CONTROL_NOT_SAVED] = {503, "not_saved",
                               "it may have been applied, but could not be stored; send it again "
                               "with the same Idempotency-Key"},
        [CONTROL_UNAVAILABLE] = {503, "unavailable",
                                 "NATS is away or the daemon is stopping, and it may have been "
                                 "applied; send it again with the same Idempotency-Key"},
    };
    api_error error = ERRORS[status];
    if (status == CONTROL_NOT_IN_SCENE) {
        name_what_is_missing(&self->call, &error);
    }
    exchange_end_with_error(self, &error);
}

static void on_carried_out(void *context, const control_answer *answer) {
    exchange *self = context;
    const control_command *command = &self->call.command;
    if (answer->status != CONTROL_OK) {
        exchange_end_with_status(self, answer->status);
        return;
    }
    buffer json = {0};
    if (command->type == CONTROL_LIST_ROOMS || command->type == CONTROL_READ_STATE) {
        buffer_add(&json, answer->body.bytes, answer->body.size);
    } else if (command->type == CONTROL_SET_WEATHER) {
        buffer_printf(&json,
                      "{\"kind\":\"%s\",\"intensity\":", WEATHER_NAMES[command->sent.weather.kind]);
        buffer_add_json_number(&json, command->sent.weather.intensity);
        buffer_add_json_key(&json, "seconds");
        buffer_add_json_number(&json, command->sent.weather.seconds);
        buffer_add_text(&json, "}");
    } else {
        buffer_printf(&json, "{\"applied\":%" PRIu32 ",\"repeated\":%" PRIu32 "}", answer->applied,
                      answer->repeated);
    }
    exchange_end(self, buffer_text(&json));
    buffer_free(&json);
}

void exchange_carry_out(exchange *self) {
    exchange_send(self, &self->call.command, on_carried_out);
}
