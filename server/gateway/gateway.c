#include "gateway/gateway.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "gateway/http/http_server.h"
#include "gateway/limits/capacity.h"
#include "gateway/metrics/metrics.h"
#include "gateway/moderation/moderator.h"
#include "gateway/net/endpoint.h"
#include "gateway/net/lan_address.h"
#include "gateway/workers/acceptor.h"
#include "gateway/workers/lws_adapter.h"

#define DEFAULT_PORT "8404"

enum { MOST_METRICS_CLIENTS = 8 };

struct gateway {
    gateway_settings settings;
    access_rules rules;
    limiter *limiter;
    planting_log *plantings;
    moderator *moderator;
    certificate *certificate; /* NULL without TLS */
    endpoint bound;
    int listener;
    buffer url, metrics_url;

    worker *workers[GATEWAY_MAX_WORKERS];
    unsigned worker_count;
    uv_mutex_t lws_opening;
    acceptor acceptor;
    bool workers_run;
    http_server
        *metrics_server; /* on the feed's loop, so it answers however busy the workers are */
};

void gateway_write_metrics(gateway *self, buffer *out) {
    const gateway_settings *settings = &self->settings;
    metrics figures = {.connections = limiter_count(self->limiter),
                       .viewer_limit = settings->limits.viewers,
                       .worker_count = self->worker_count};
    for (unsigned i = 0; i < self->worker_count; i++) {
        figures.threads[i] = worker_counters(self->workers[i]);
    }
    figures.threads[self->worker_count] = &self->acceptor.counters;
    metrics_write(&figures, out);
    if (settings->write_metrics) {
        settings->write_metrics(settings->metrics_context, out);
    }
}

static void answer_metrics(void *context, http_connection *client, const request *req) {
    response reply = {0};
    if (req->fault != REASON_NONE && req->fault != REASON_BODY_TOO_BIG) {
        response_refuse(&reply, req->fault);
    } else if (req->method != METHOD_GET && req->method != METHOD_HEAD) {
        response_refuse(&reply, REASON_METHOD_NOT_ALLOWED);
    } else if (strcmp(req->path, "/metrics") != 0) {
        response_begin(&reply, 404);
        response_end_with_text(&reply, "text/plain", "the metrics are at /metrics\n");
    } else {
        buffer text = {0};
        gateway_write_metrics(context, &text);
        response_begin(&reply, 200);
        response_end_with_text(&reply, "text/plain; version=0.0.4; charset=utf-8",
                               buffer_text(&text));
        buffer_free(&text);
    }
    http_connection_respond(client, &reply);
}

bool gateway_check_settings(const gateway_settings *settings, buffer *error) {
    access_rules rules = {0};
    bool is_valid = gateway_settings_check_values(settings, error) &&
                    access_rules_read(&rules, settings, error);
    access_rules_free(&rules);
    return is_valid;
}

static bool claim_capacity(gateway *self, buffer *error) {
    gateway_settings *settings = &self->settings;
    capacity_plan allowed = capacity_claim(settings);
    if (allowed.connections == 0) {
        buffer_printf(error,
                      "the limit of %" PRIu64 " descriptors is too low for %u workers: "
                      "raise it (ulimit -n)",
                      allowed.descriptors, allowed.workers);
        return false;
    }
    if (allowed.viewers < settings->limits.viewers) {
        logger_write(settings->log, LEVEL_INFO,
                     "the limit of %" PRIu64 " descriptors allows %u viewers", allowed.descriptors,
                     allowed.viewers);
    }
    settings->limits.viewers = allowed.viewers;
    settings->workers = allowed.workers;
    self->limiter = limiter_create(&settings->limits, allowed.connections, &self->rules);
    return true;
}

static bool read_address(gateway *self, buffer *error) {
    const gateway_settings *settings = &self->settings;
    const char *usual = settings->lan ? "0.0.0.0:" DEFAULT_PORT : "127.0.0.1:" DEFAULT_PORT;
    return endpoint_read(&self->bound, settings->listen ? settings->listen : usual, "--listen",
                         error);
}

static bool prepare_tls(gateway *self, buffer *error) {
    const gateway_settings *settings = &self->settings;
    if (settings->tls_certificate) {
        self->certificate = certificate_load(settings->tls_certificate, settings->tls_key, error);
    } else if (settings->lan) {
        endpoint reachable = lan_address_find(&self->bound);
        self->certificate = certificate_self_sign(reachable.host, error);
    } else {
        return true;
    }
    return self->certificate != NULL;
}

static bool open_listener(gateway *self, buffer *error) {
    self->listener = endpoint_listen(&self->bound, error);
    endpoint_write_url(&self->bound, self->certificate != NULL, &self->url);
    return self->listener >= 0;
}

static bool open_metrics(gateway *self, uv_loop_t *loop, buffer *error) {
    const char *address = self->settings.metrics;
    if (!address) {
        return true;
    }
    endpoint place;
    int listener =
        endpoint_read(&place, address, "--metrics", error) ? endpoint_listen(&place, error) : -1;
    if (listener < 0) {
        return false;
    }
    http_server_settings served = {
        .handle = answer_metrics, .context = self, .most_clients = MOST_METRICS_CLIENTS};
    self->metrics_server = http_server_open(loop, listener, &served);
    endpoint_write_url(&place, false, &self->metrics_url);
    buffer_add_text(&self->metrics_url, "metrics");
    return true;
}

static bool start_threads(gateway *self, feed *rooms, buffer *error) {
    write_path path = self->settings.write_path;
    bool writes_directly = path == WRITE_PATH_AUTO
                               ? lws_adapter_allows_direct_write(lws_adapter_version())
                               : path == WRITE_PATH_DIRECT;
    worker_config config = {.settings = &self->settings,
                            .rules = &self->rules,
                            .rooms = rooms,
                            .limiter = self->limiter,
                            .plantings = self->plantings,
                            .certificate = self->certificate,
                            .lws_opening = &self->lws_opening,
                            .writes_directly = writes_directly};
    while (self->worker_count < self->settings.workers) {
        worker *created = worker_create(&config, error);
        if (!created) {
            return false;
        }
        self->workers[self->worker_count++] = created;
    }
    self->acceptor = (acceptor){.limiter = self->limiter,
                                .is_tls = self->certificate != NULL,
                                .workers = self->workers,
                                .worker_count = self->worker_count,
                                .listener = self->listener};
    acceptor_start(&self->acceptor);
    for (unsigned i = 0; i < self->worker_count; i++) {
        worker_start(self->workers[i]);
    }
    self->workers_run = true;
    logger_write(self->settings.log, LEVEL_DEBUG, "%u workers; libwebsockets %s, written to %s",
                 self->worker_count, lws_adapter_version(),
                 writes_directly ? "directly" : "from callbacks");
    return true;
}

gateway *gateway_create(uv_loop_t *loop, feed *rooms, const gateway_settings *settings,
                        buffer *error) {
    signal(SIGPIPE, SIG_IGN); /* a write to a peer that has gone is an error like any other */
    gateway *self = memory_take(1, sizeof *self);
    self->settings = *settings;
    self->listener = -1;
    uv_mutex_init(&self->lws_opening);
    self->plantings = planting_log_create();
    if (gateway_settings_check_values(settings, error) &&
        access_rules_read(&self->rules, settings, error) && claim_capacity(self, error) &&
        read_address(self, error) && prepare_tls(self, error) && open_listener(self, error) &&
        open_metrics(self, loop, error) && start_threads(self, rooms, error)) {
        moderator_config config = {rooms,         limiter_bans(self->limiter), self->plantings,
                                   self->workers, self->worker_count,          settings->has_peers};
        self->moderator = moderator_create(loop, &config);
        return self;
    }
    gateway_stop(self);
    return NULL;
}

const char *gateway_url(const gateway *self) {
    return buffer_text(&self->url);
}

const char *gateway_metrics_url(const gateway *self) {
    return self->metrics_server ? buffer_text(&self->metrics_url) : NULL;
}

void gateway_write_lan_address(const gateway *self, buffer *out) {
    endpoint reachable = lan_address_find(&self->bound);
    lan_address_write(&reachable, out);
}

bool gateway_reload_certificate(gateway *self, buffer *error) {
    return !self->certificate || certificate_reload(self->certificate, error);
}

static void stop_threads(gateway *self) {
    if (self->workers_run) {
        acceptor_stop(&self->acceptor);
    }
    if (self->listener >= 0) {
        close(self->listener); /* before the viewers hear, so that a successor can have it */
    }
    for (unsigned i = 0; self->workers_run && i < self->worker_count; i++) {
        worker_stop(self->workers[i]);
    }
    for (unsigned i = 0; self->workers_run && i < self->worker_count; i++) {
        worker_join(self->workers[i]);
    }
    for (unsigned i = 0; i < self->worker_count; i++) {
        worker_destroy(self->workers[i]);
    }
}

void gateway_stop(gateway *self) {
    if (self->metrics_server) {
        http_server_close(self->metrics_server);
    }
    if (self->moderator) {
        moderator_close(self->moderator);
    }
    stop_threads(self);
    uv_mutex_destroy(&self->lws_opening);
    planting_log_destroy(self->plantings);
    if (self->limiter) {
        limiter_destroy(self->limiter);
    }
    certificate_destroy(self->certificate);
    access_rules_free(&self->rules);
    buffer_free(&self->url);
    buffer_free(&self->metrics_url);
    free(self);
}
