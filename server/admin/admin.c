#include "admin/admin.h"

#include <stdlib.h>
#include <string.h>

#include "admin/overview.h"
#include "admin/same_origin.h"
#include "admin/token.h"
#include "admin/viewer_calls.h"
#include "base/memory.h"
#include "gateway/http/http_server.h"
#include "gateway/http/url.h"
#include "gateway/net/endpoint.h"

#define API_PREFIX "/api/"
#define ASK_FOR_TOKEN "WWW-Authenticate: Bearer\r\n"

/* The live look is a frame, so that no scene is drawn by code that can read the token. */
#define CONSOLE_HEADERS                                                                    \
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "   \
    "img-src data:; connect-src 'self'; frame-src http: https:; frame-ancestors 'none'; "  \
    "base-uri 'none'; form-action 'none'\r\nCross-Origin-Resource-Policy: same-origin\r\n" \
    "Referrer-Policy: no-referrer\r\nCache-Control: no-cache\r\n"

/* A wrong token keeps its connection's place for so long, even if the client has gone. So at most
 * ADMIN_MOST_CLIENTS guesses are tried in that time, whether or not a guesser awaits the answers.
 */
enum { WRONG_TOKEN_MS = 1000, MS_BETWEEN_WARNINGS = 60 * 1000 };

typedef struct wrong_guess {
    http_connection *client;
    uint64_t due_ms;
    STAILQ_ENTRY(wrong_guess) link;
} wrong_guess;

struct admin {
    admin_config config;
    buffer token;
    endpoint bound;
    http_server *server;
    control_port *port;

    uv_timer_t delay;
    STAILQ_HEAD(, wrong_guess) guesses;
    uint64_t quiet_until_ms;
};

static void refuse_guesses(admin *self, uint64_t until_ms) {
    static const api_error WRONG = {401, "wrong_token", "that is not this daemon's token"};
    for (wrong_guess *first; (first = STAILQ_FIRST(&self->guesses)) && first->due_ms <= until_ms;) {
        STAILQ_REMOVE_HEAD(&self->guesses, link);
        exchange_refuse(first->client, &WRONG, ASK_FOR_TOKEN);
        free(first);
    }
}

static void on_delay(uv_timer_t *timer) {
    admin *self = timer->data;
    uint64_t now_ms = uv_now(timer->loop);
    refuse_guesses(self, now_ms);
    if (!STAILQ_EMPTY(&self->guesses)) {
        uv_timer_start(timer, on_delay, STAILQ_FIRST(&self->guesses)->due_ms - now_ms, 0);
    }
}

static void refuse_later(admin *self, http_connection *client) {
    uint64_t now_ms = uv_now(self->delay.loop);
    if (now_ms >= self->quiet_until_ms) {
        self->quiet_until_ms = now_ms + MS_BETWEEN_WARNINGS;
        logger_write(self->config.log, LEVEL_WARNING, "the API was called with a wrong token");
    }
    if (STAILQ_EMPTY(&self->guesses)) {
        uv_timer_start(&self->delay, on_delay, WRONG_TOKEN_MS, 0);
    }
    wrong_guess *guess = memory_take(1, sizeof *guess);
    *guess = (wrong_guess){client, .due_ms = now_ms + WRONG_TOKEN_MS};
    STAILQ_INSERT_TAIL(&self->guesses, guess, link);
}

static void answer_file(const admin *self, http_connection *client, const char *path) {
    const asset *files = self->config.files;
    for (const asset *each = files; each < files + self->config.file_count; each++) {
        if (strcmp(each->path, path[1] ? path + 1 : "index.html") == 0) {
            response reply = {.body = each->plain.bytes, .body_size = each->plain.size};
            response_begin(&reply, 200);
            buffer_add_text(&reply.head, CONSOLE_HEADERS);
            response_end(&reply, each->content_type, reply.body_size);
            http_connection_respond(client, &reply);
            return;
        }
    }
    exchange_refuse(
        client, &(api_error){404, "unknown_route", "the console is at /, and the API under /api/"},
        "");
}

static void answer_overview(const admin *self, http_connection *client, api_action action) {
    const admin_config *config = &self->config;
    const char *site = config->settings->site;
    buffer json = {0};
    if (action == API_LIST_SCENES) {
        overview_write_scenes(config->scenes, site ? site : gateway_url(config->gateway), &json);
    } else {
        overview_write_metrics(config->gateway, &json);
    }
    exchange_answer(client, 200, "", buffer_text(&json));
    buffer_free(&json);
}

static void start_exchange(const admin *self, http_connection *client, const api_call *call) {
    exchange *begun = memory_take(1, sizeof *begun);
    *begun = (exchange){client, *call, &self->port, .date_ahead_s = self->config.date_ahead_s};
    if (call->action == API_LIFT_BANS) {
        viewer_calls_lift_bans(begun);
    } else if (call->action != API_LIST_VIEWERS && call->action != API_SEND_AWAY) {
        exchange_carry_out(begun);
    } else if (!scene_registry_find(self->config.scenes, call->command.address.scene)) {
        exchange_end_with_status(begun, CONTROL_UNKNOWN_SCENE);
    } else if (call->action == API_LIST_VIEWERS) {
        viewer_calls_list(begun);
    } else {
        viewer_calls_send_away(begun);
    }
}

static void refuse_call(http_connection *client, const api_error *error, const char *path) {
    buffer headers = {0};
    if (error->status == 405) {
        buffer_add_text(&headers, "Allow: ");
        api_call_write_methods(path, &headers);
        buffer_add_text(&headers, "\r\n");
    }
    exchange_refuse(client, error, buffer_text(&headers));
    buffer_free(&headers);
}

static void answer_api(admin *self, http_connection *client, const request *req, const char *path) {
    static const api_error NO_TOKEN = {401, "no_token",
                                       "send the header Authorization: Bearer TOKEN"};
    const char *authorization = req->headers[HEADER_AUTHORIZATION];
    api_call call;
    api_error error;
    if (!authorization) {
        exchange_refuse(client, &NO_TOKEN, ASK_FOR_TOKEN);
    } else if (!token_is_shown(buffer_text(&self->token), authorization)) {
        refuse_later(self, client);
    } else if (!api_call_read(&call, req, path, &error)) {
        refuse_call(client, &error, path);
    } else if (call.action == API_DESCRIBE) {
        answer_file(self, client, API_PREFIX "openapi.json");
    } else if (call.action == API_LIST_SCENES || call.action == API_READ_METRICS) {
        answer_overview(self, client, call.action);
    } else {
        start_exchange(self, client, &call);
    }
}

static bool check_request(const admin *self, const request *req, api_error *error) {
    const reason_facts *fault = reason_describe(req->fault);
    if (req->fault == REASON_BODY_TOO_BIG) {
        return api_error_set(error, fault->http_status, fault->name, "body: is over %d bytes",
                             API_MOST_BODY_BYTES);
    }
    if (req->fault != REASON_NONE) {
        fault =
            req->fault == REASON_METHOD_NOT_ALLOWED ? reason_describe(REASON_BAD_REQUEST) : fault;
        return api_error_set(error, fault->http_status, fault->name, "%s", fault->meaning);
    }
    return same_origin_check(req, self->bound.host, &self->config.settings->hosts, error);
}

static void handle(void *context, http_connection *client, const request *req) {
    static const api_error READ_ONLY = {405, "method_not_allowed", "the API is under /api/"};
    admin *self = context;
    buffer normal = {0};
    url_normalize_path(req->path, &normal);
    const char *path = buffer_text(&normal);
    api_error error;
    if (!check_request(self, req, &error)) {
        exchange_refuse(client, &error, "");
    } else if (strncmp(path, API_PREFIX, strlen(API_PREFIX)) == 0) {
        answer_api(self, client, req, path);
    } else if (req->method == METHOD_GET || req->method == METHOD_HEAD) {
        answer_file(self, client, path);
    } else {
        exchange_refuse(client, &READ_ONLY, "Allow: GET, HEAD\r\n");
    }
    buffer_free(&normal);
}

static bool find_token(admin *self, buffer *error) {
    const admin_settings *settings = self->config.settings;
    if (!token_read(settings->token, settings->token_file, &self->token, error)) {
        return false;
    }
    if (self->token.size && self->token.size < TOKEN_LEAST_SAFE_SIZE) {
        logger_write(self->config.log, LEVEL_WARNING,
                     "the API's token could be guessed: give it %d random characters or more",
                     TOKEN_LEAST_SAFE_SIZE);
    }
    return self->token.size || token_make(&self->token, error);
}

static int open_listener(admin *self, buffer *error) {
    const admin_settings *settings = self->config.settings;
    const char *address = settings->listen ? settings->listen : settings->default_listen;
    int listener = endpoint_read(&self->bound, address, "--admin", error)
                       ? endpoint_listen(&self->bound, error)
                       : -1;
    if (listener < 0 && !settings->listen) {
        buffer_free(error);
        self->bound.port = 0;
        return endpoint_listen(&self->bound, error);
    }
    return listener;
}

admin *admin_open(uv_loop_t *loop, const admin_config *config, buffer *error) {
    admin *self = memory_take(1, sizeof *self);
    self->config = *config;
    int listener = find_token(self, error) ? open_listener(self, error) : -1;
    if (listener < 0) {
        buffer_free(&self->token);
        free(self);
        return NULL;
    }
    STAILQ_INIT(&self->guesses);
    uv_timer_init(loop, &self->delay);
    self->delay.data = self;
    self->port = control_port_open(config->rooms, loop);
    http_server_settings served = {handle, self, API_MOST_BODY_BYTES, ADMIN_MOST_CLIENTS};
    self->server = http_server_open(loop, listener, &served);
    return self;
}

void admin_write_link(const admin *self, buffer *out) {
    const admin_settings *settings = self->config.settings;
    endpoint_write_url(&self->bound, false, out);
    if (!settings->token && !settings->token_file) {
        buffer_printf(out, "#token=%s", buffer_text(&self->token));
    }
}

static void free_admin(uv_handle_t *delay) {
    admin *self = delay->data;
    buffer_free(&self->token);
    free(self);
}

void admin_close(admin *self) {
    control_port *port = self->port;
    self->port = NULL;
    http_server_close(self->server);
    refuse_guesses(self, UINT64_MAX);
    control_port_close(port);
    uv_close((uv_handle_t *)&self->delay, free_admin);
}
