#include "gateway/gateway.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "gateway/acceptor.h"
#include "gateway/capacity.h"
#include "gateway/endpoint.h"
#include "gateway/exporter.h"
#include "gateway/invitation.h"
#include "gateway/metrics.h"
#include "gateway/worker.h"

#define DEFAULT_PORT "8404"

struct gateway {
    service shared;
    endpoint bound;
    int listener;
    buffer url, metrics_url;

    worker *workers[GATEWAY_MAX_WORKERS];
    unsigned worker_count;
    bool workers_run;
    acceptor acceptor;
    bool acceptor_runs;
    exporter *exporter;
};

static void write_metrics(void *context, buffer *out) {
    gateway *self = context;
    const gateway_settings *settings = &self->shared.settings;
    metrics figures = {.present = census_count(self->shared.census),
                       .viewer_limit = settings->limits.viewers,
                       .worker_count = self->worker_count};
    for (unsigned i = 0; i < self->worker_count; i++) {
        figures.tallies[i] = &self->workers[i]->tally;
    }
    figures.tallies[self->worker_count] = &self->acceptor.tally;
    metrics_write(&figures, out);
    if (settings->write_metrics) {
        settings->write_metrics(settings->metrics_context, out);
    }
}

static bool claim_capacity(gateway *self, buffer *error) {
    gateway_settings *settings = &self->shared.settings;
    allowance allowed = capacity_claim(settings);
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
    self->shared.census =
        census_create(&settings->limits, allowed.connections, &self->shared.rules);
    return true;
}

static bool read_address(gateway *self, buffer *error) {
    const gateway_settings *settings = &self->shared.settings;
    const char *usual = settings->lan ? "0.0.0.0:" DEFAULT_PORT : "127.0.0.1:" DEFAULT_PORT;
    return endpoint_read(&self->bound, settings->listen ? settings->listen : usual, "--listen",
                         error);
}

static bool prepare_tls(gateway *self, buffer *error) {
    service *shared = &self->shared;
    const gateway_settings *settings = &shared->settings;
    if (settings->tls_certificate) {
        shared->certificate = certificate_load(settings->tls_certificate, settings->tls_key, error);
    } else if (settings->lan) {
        endpoint reachable = invitation_endpoint(&self->bound);
        shared->certificate = certificate_invent(reachable.host, error);
    } else {
        return true;
    }
    return shared->certificate != NULL;
}

static bool open_listener(gateway *self, buffer *error) {
    self->listener = endpoint_listen(&self->bound, error);
    endpoint_write_url(&self->bound, self->shared.certificate != NULL, &self->url);
    return self->listener >= 0;
}

static bool open_exporter(gateway *self, uv_loop_t *loop, buffer *error) {
    const char *address = self->shared.settings.metrics;
    if (!address) {
        return true;
    }
    endpoint place;
    int listener =
        endpoint_read(&place, address, "--metrics", error) ? endpoint_listen(&place, error) : -1;
    if (listener < 0) {
        return false;
    }
    self->exporter = exporter_open(loop, listener, write_metrics, self);
    endpoint_write_url(&place, false, &self->metrics_url);
    buffer_add_text(&self->metrics_url, "metrics");
    return true;
}

static bool start_threads(gateway *self, buffer *error) {
    service *shared = &self->shared;
    write_path path = shared->settings.write_path;
    shared->writes_directly = path == WRITE_PATH_AUTO
                                  ? library_allows_direct_write(library_version())
                                  : path == WRITE_PATH_DIRECT;
    while (self->worker_count < shared->settings.workers) {
        worker *created = worker_create(shared, error);
        if (!created) {
            return false;
        }
        self->workers[self->worker_count++] = created;
    }
    for (unsigned i = 0; i < self->worker_count; i++) {
        worker_start(self->workers[i]);
    }
    self->workers_run = true;
    logger_write(shared->settings.log, LEVEL_DEBUG, "%u workers; libwebsockets %s, written to %s",
                 self->worker_count, library_version(),
                 shared->writes_directly ? "directly" : "from callbacks");
    self->acceptor.shared = shared;
    self->acceptor.workers = self->workers;
    self->acceptor.worker_count = self->worker_count;
    self->acceptor.listener = self->listener;
    self->acceptor_runs = acceptor_start(&self->acceptor, error);
    return self->acceptor_runs;
}

gateway *gateway_create(uv_loop_t *loop, feed *rooms, const gateway_settings *settings,
                        buffer *error) {
    signal(SIGPIPE, SIG_IGN); /* OpenSSL writes with no way to ask for an error instead */
    gateway *self = memory_take(1, sizeof *self);
    self->shared = (service){.settings = *settings, .rooms = rooms};
    self->listener = -1;
    if (gateway_check_settings(settings, error) &&
        policy_read(&self->shared.rules, settings, error) && claim_capacity(self, error) &&
        read_address(self, error) && prepare_tls(self, error) && open_listener(self, error) &&
        open_exporter(self, loop, error) && start_threads(self, error)) {
        return self;
    }
    gateway_stop(self);
    return NULL;
}

const char *gateway_url(const gateway *self) {
    return buffer_text(&self->url);
}

const char *gateway_metrics_url(const gateway *self) {
    return self->exporter ? buffer_text(&self->metrics_url) : NULL;
}

void gateway_write_invitation(const gateway *self, buffer *out) {
    endpoint reachable = invitation_endpoint(&self->bound);
    invitation_write(&reachable, out);
}

bool gateway_reload_certificate(gateway *self, buffer *error) {
    return !self->shared.certificate || certificate_reload(self->shared.certificate, error);
}

static void stop_threads(gateway *self) {
    if (self->acceptor_runs) {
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
    if (self->exporter) {
        exporter_close(self->exporter);
    }
    stop_threads(self);
    if (self->shared.census) {
        census_destroy(self->shared.census);
    }
    certificate_destroy(self->shared.certificate);
    policy_free(&self->shared.rules);
    buffer_free(&self->url);
    buffer_free(&self->metrics_url);
    free(self);
}
