#include "commands/process.h"

#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "clients/web/assets.h"

static const int SIGNALS[PROCESS_SIGNALS] = {SIGINT, SIGTERM, SIGHUP};

/* systemd's readiness protocol is one datagram, which needs no library. */
static void notify_supervisor(const char *state) {
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t size = path ? strlen(path) : 0;
    if (size == 0 || size >= sizeof address.sun_path) {
        return;
    }
    memcpy(address.sun_path, path, size + 1);
    if (path[0] == '@') {
        address.sun_path[0] = 0; /* an abstract name */
    }
    int sender = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (sender >= 0) {
        sendto(sender, state, strlen(state), 0, (struct sockaddr *)&address,
               (socklen_t)(offsetof(struct sockaddr_un, sun_path) + size));
        close(sender);
    }
}

static void reload(process *self) {
    logger_write(self->log, LEVEL_INFO, "reloading");
    buffer error = {0};
    if (!gateway_reload_certificate(self->gateway, &error)) {
        logger_write(self->log, LEVEL_ERROR, "%s", buffer_text(&error));
    }
    buffer_free(&error);
    if (self->reload) {
        self->reload(self->context);
    }
}

static void on_signal(uv_signal_t *handle, int number) {
    process *self = handle->data;
    if (number == SIGHUP) {
        reload(self);
    } else {
        uv_stop(&self->loop);
    }
}

bool process_open(process *self, logger *log) {
    *self = (process){.log = log};
    signal(SIGPIPE, SIG_IGN); /* the log's reader may go */
    int error = uv_loop_init(&self->loop);
    if (error || !logger_start(log)) {
        fprintf(stderr, "cannot start: %s\n", error ? uv_strerror(error) : "no thread can be had");
        return false;
    }
    self->feed = feed_create(&self->loop);
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is a full disk, not a reason to die */

    /* These stay until the very end, so that a second signal cannot cut a checkpoint short. */
    for (size_t i = 0; i < PROCESS_SIGNALS; i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        self->signals[i].data = self;
        uv_signal_start(&self->signals[i], on_signal, SIGNALS[i]);
    }
    return true;
}

static void announce(const process *self, bool lan) {
    buffer text = {0};
    buffer_printf(&text, "listening on %s\n", gateway_url(self->gateway));
    if (gateway_metrics_url(self->gateway)) {
        buffer_printf(&text, "metrics on %s\n", gateway_metrics_url(self->gateway));
    }
    if (self->admin) {
        buffer_add_text(&text, "console on ");
        admin_write_link(self->admin, &text);
        buffer_add_text(&text, "\n");
    }
    if (lan) {
        gateway_write_lan_address(self->gateway, &text);
    }
    fputs(buffer_text(&text), stdout);
    fflush(stdout);
    buffer_free(&text);
    notify_supervisor("READY=1");
}

static bool open_admin(process *self, buffer *error) {
    admin_config *config = &self->admin_config;
    if (!config->settings || !admin_settings_are_on(config->settings)) {
        return true;
    }
    config->rooms = self->feed;
    config->gateway = self->gateway;
    config->files = console_assets(&config->file_count);
    config->log = self->log;
    self->admin = admin_open(&self->loop, config, error);
    return self->admin != NULL;
}

bool process_run(process *self, const gateway_settings *settings) {
    gateway_settings complete = *settings;
    complete.assets = web_assets(&complete.asset_count);
    complete.log = self->log;
    buffer error = {0};
    self->gateway = gateway_create(&self->loop, self->feed, &complete, &error);
    if (!self->gateway || !open_admin(self, &error)) {
        logger_write(self->log, LEVEL_ERROR, "%s", buffer_text(&error));
        buffer_free(&error);
        if (self->gateway) {
            gateway_stop(self->gateway);
        }
        return false;
    }
    logger_flush(self->log);
    announce(self, settings->lan);
    uv_run(&self->loop, UV_RUN_DEFAULT);

    logger_write(self->log, LEVEL_INFO, "stopping");
    notify_supervisor("STOPPING=1");
    if (self->admin) {
        admin_close(self->admin);
    }
    if (self->stopping) {
        self->stopping(self->context);
    }
    gateway_stop(self->gateway);
    return true;
}

void process_close(process *self) {
    for (size_t i = 0; i < PROCESS_SIGNALS; i++) {
        uv_close((uv_handle_t *)&self->signals[i], NULL);
        signal(SIGNALS[i], SIG_IGN);
    }
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    logger_stop(self->log);
}
