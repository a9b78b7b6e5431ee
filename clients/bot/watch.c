#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/bot/commands.h"
#include "clients/bot/session.h"
#include "clients/bot/viewer.h"

enum { TICK_MS = 20 };

typedef struct watcher {
    session session;
    viewer viewer;
    double seconds;
    double stop_s; /* infinite until the first frame */
    buffer line;
    int exit_status;
} watcher;

static void on_frame(void *owner, const frame_info *info) {
    watcher *self = owner;
    self->stop_s = fmin(self->stop_s, info->now_s + self->seconds);
    buffer_clear(&self->line);
    stream_write_json(&self->viewer.state, &self->line);
    if (puts(buffer_text(&self->line)) != EOF && fflush(stdout) != EOF) {
        return;
    }
    if (errno != EPIPE) { /* which is only `head` having seen enough */
        fprintf(stderr, "%s: cannot write: %s\n", self->session.command, strerror(errno));
        self->exit_status = EXIT_FAILURE;
    }
    viewer_leave(&self->viewer, info->now_s);
}

static void on_ended(void *owner, const ending *why) {
    watcher *self = owner;
    if (why->kind != ENDING_LEFT) {
        session_explain(&self->session, why);
        self->exit_status = EXIT_FAILURE;
    }
}

static bool tick(void *owner, double now_s) {
    watcher *self = owner;
    if (now_s >= self->stop_s || self->session.interrupted) {
        viewer_leave(&self->viewer, now_s);
    }
    viewer_poll(&self->viewer, now_s);
    return self->viewer.socket != NULL;
}

int watch_command(int argc, char **argv) {
    static const viewer_listener LISTENER = {.frame = on_frame, .ended = on_ended};
    watcher self = {.session = SESSION_DEFAULTS, .seconds = INFINITY, .stop_s = INFINITY};
    option options[] = {
        OPTION_NUMBER("seconds", "S", &self.seconds, 0, 1e9,
                      "stop this long after the first state; without it, at Ctrl-C"),
        SESSION_OPTIONS(&self.session),
    };
    command_line line = {
        .command = "meadow-bot watch",
        .usage = "URL",
        .about = "Joins a room, checks its checksums, and prints each state as a line of JSON.",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .least_operands = 1,
        .most_operands = 1,
    };
    if (!command_line_parse(&line, argc, argv)) {
        return line.exit_status;
    }
    self.exit_status = session_open(&self.session, &line);
    if (self.exit_status == EXIT_SUCCESS) {
        viewer_open(&self.viewer, &self.session.dialer, (viewer_options){.decodes = true},
                    &LISTENER, &self, session_now_s());
        session_run(&self.session, TICK_MS, tick, &self);
        session_close(&self.session);
    }
    buffer_free(&self.line);
    free(line.operands.items);
    return self.exit_status;
}
