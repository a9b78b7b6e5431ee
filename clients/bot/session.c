#include "clients/bot/session.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/reason.h"

enum { STATUS_NOT_FOUND = 404 };

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM};

double session_now_s(void) {
    return (double)uv_hrtime() / 1e9;
}

int session_open(session *self, const command_line *line) {
    const char *url = line->operands.items[0];
    const char *mistake = address_read(&self->dialer.server, url);
    if (mistake) {
        return command_line_fail(line, "cannot use the URL '%s': %s", url, mistake);
    }
    self->command = line->command;
    int error = uv_loop_init(&self->loop);
    if (error) {
        fprintf(stderr, "%s: cannot start: %s\n", self->command, uv_strerror(error));
        return EXIT_FAILURE;
    }
    buffer problem = {0};
    if (!dialer_open(&self->dialer, &self->loop, &problem)) {
        fprintf(stderr, "%s: %s\n", self->command, buffer_text(&problem));
        buffer_free(&problem);
        session_close(self);
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    return EXIT_SUCCESS;
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    session *self = handle->data;
    self->interrupted = true;
}

static void on_tick(uv_timer_t *handle) {
    session *self = handle->data;
    if (self->tick(self->owner, session_now_s())) {
        return;
    }
    uv_stop(&self->loop);
    uv_close((uv_handle_t *)&self->ticker, NULL);
    for (size_t i = 0; i < sizeof STOP_SIGNALS / sizeof *STOP_SIGNALS; i++) {
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    }
}

void session_run(session *self, unsigned period_ms, session_tick tick, void *owner) {
    self->tick = tick;
    self->owner = owner;
    for (size_t i = 0; i < sizeof STOP_SIGNALS / sizeof *STOP_SIGNALS; i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        self->signals[i].data = self;
        uv_signal_start_oneshot(&self->signals[i], on_signal, STOP_SIGNALS[i]);
    }
    uv_timer_init(&self->loop, &self->ticker);
    self->ticker.data = self;
    uv_timer_start(&self->ticker, on_tick, 0, period_ms);
    uv_run(&self->loop, UV_RUN_DEFAULT);
}

void session_close(session *self) {
    dialer_close(&self->dialer);
    uv_loop_close(&self->loop);
}

void session_explain(const session *self, const ending *why) {
    const address *server = &self->dialer.server;
    buffer text = {0};
    buffer_printf(&text, "%s: %s://", self->command, server->secure ? "wss" : "ws");
    address_write_authority(server, &text);
    address_write_target(server, 0, &text);
    const char *gap = why->reason[0] ? ": " : "";
    if (why->kind == ENDING_REFUSED) {
        reason known = reason_read(why->reason, strlen(why->reason));
        buffer_printf(&text, ": refused%s%s", gap, why->reason);
        if (known != REASON_NONE) {
            buffer_printf(&text, ": %s", reason_describe(known)->meaning);
        }
        buffer_printf(&text, " (HTTP %u)", why->code);
        if (why->code == STATUS_NOT_FOUND && !why->reason[0]) {
            buffer_add_text(&text, "; is that where Meadow is served?");
        }
    } else if (why->kind == ENDING_CLOSED) {
        buffer_printf(&text, ": closed by the server%s%s (code %u)", gap, why->reason, why->code);
    } else {
        buffer_printf(&text, ": %s", why->reason);
    }
    fprintf(stderr, "%s\n", buffer_text(&text));
    buffer_free(&text);
}
