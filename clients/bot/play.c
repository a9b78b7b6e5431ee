#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "clients/bot/commands.h"
#include "clients/bot/session.h"
#include "clients/bot/tracks.h"
#include "clients/bot/viewer.h"

/* Marks the ping that follows the last input. No clock of ours is negative. */
static const double LAST_PING_MS = -404;

/* Each player goes through these in order, and none starts to play or leaves before all can. */
typedef enum progress {
    PLAYER_JOINING,
    PLAYER_PLAYING,
    PLAYER_AWAITING_PONG,  /* which shows that the server has read the last input */
    PLAYER_AWAITING_FRAME, /* which shows that the world has been stepped since */
    PLAYER_DONE,
} progress;

typedef struct player {
    struct script_run *script_run;
    viewer viewer;
    const track *track;
    size_t sent;
    progress progress;
    double read_at_step; /* the room's clock in the pong */
} player;

typedef struct script_run {
    session session;
    tracks tracks;
    player *players;
    double start_s; /* infinite until all have joined */
    bool failed;
} script_run;

static void on_frame(void *owner, const frame_info *info) {
    player *self = owner;
    bool stepped = info->first || (double)self->viewer.step > self->read_at_step + 1;
    if (self->progress == PLAYER_JOINING) {
        self->progress = PLAYER_PLAYING;
    } else if (self->progress == PLAYER_AWAITING_FRAME && stepped) {
        self->progress = PLAYER_DONE;
    }
}

static void on_pong(void *owner, const pong *answer) {
    player *self = owner;
    if (self->progress == PLAYER_AWAITING_PONG && answer->t_ms == LAST_PING_MS) {
        self->read_at_step = answer->time_s * STEPS_PER_SECOND;
        self->progress = self->viewer.hidden ? PLAYER_DONE : PLAYER_AWAITING_FRAME;
    }
}

static void on_ended(void *owner, const ending *why) {
    script_run *all = ((player *)owner)->script_run;
    if (why->kind != ENDING_LEFT && !all->failed) {
        session_explain(&all->session, why);
        all->failed = true;
    }
}

/* One message a tick at most, so that a dense script arrives in batches. */
static void send_what_is_due(player *self, double elapsed_s) {
    input batch[VIEWER_BATCH_MAX];
    size_t count = 0;
    while (count < VIEWER_BATCH_MAX && self->sent < self->track->count &&
           self->track->entries[self->sent].at_s <= elapsed_s) {
        batch[count++] = self->track->entries[self->sent++].sent;
    }
    viewer_send(&self->viewer, batch, count);
    if (self->sent == self->track->count) {
        viewer_ping(&self->viewer, LAST_PING_MS);
        self->progress = PLAYER_AWAITING_PONG;
    }
}

static progress least_progress(const script_run *self) {
    progress least = PLAYER_DONE;
    for (size_t i = 0; i < self->tracks.count; i++) {
        least = self->players[i].progress < least ? self->players[i].progress : least;
    }
    return least;
}

static bool tick(void *owner, double now_s) {
    script_run *self = owner;
    progress least = least_progress(self);
    if (least > PLAYER_JOINING) {
        self->start_s = fmin(self->start_s, now_s);
    }
    if (self->session.interrupted && least < PLAYER_DONE && !self->failed) {
        fprintf(stderr, "%s: interrupted before the end of the script\n", self->session.command);
        self->failed = true;
    }
    bool anyone_connected = false;
    for (player *each = self->players; each < self->players + self->tracks.count; each++) {
        if (least == PLAYER_DONE || self->failed) {
            viewer_leave(&each->viewer, now_s);
        } else if (each->progress == PLAYER_PLAYING) {
            send_what_is_due(each, now_s - self->start_s);
        }
        viewer_poll(&each->viewer, now_s);
        anyone_connected |= each->viewer.socket != NULL;
    }
    return anyone_connected;
}

static int play_script(script_run *self) {
    static const viewer_listener LISTENER = {.frame = on_frame, .pong = on_pong, .ended = on_ended};
    self->players = memory_take(self->tracks.count, sizeof(player));
    for (size_t i = 0; i < self->tracks.count; i++) {
        player *each = &self->players[i];
        *each = (player){.script_run = self, .track = &self->tracks.items[i]};
        viewer_open(&each->viewer, &self->session.dialer, (viewer_options){0}, &LISTENER, each,
                    session_now_s());
    }
    session_run(&self->session, VIEWER_MESSAGE_GAP_MS, tick, self);
    free(self->players);
    return self->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int play_command(int argc, char **argv) {
    script_run self = {.session = SESSION_DEFAULTS, .start_s = INFINITY};
    option options[] = {SESSION_OPTIONS(&self.session)};
    command_line line = {
        .command = "meadow-bot play",
        .usage = "URL SCRIPT",
        .about =
            "Plays a script once, with a connection for each of its viewers. SCRIPT is a file\n"
            "of inputs as JSON, one to a line, or - for standard input.",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .least_operands = 2,
        .most_operands = 2,
    };
    if (!command_line_parse(&line, argc, argv)) {
        return line.exit_status;
    }
    bool is_loaded = tracks_load(&self.tracks, line.operands.items[1]);
    self.session.dialer.capacity = self.tracks.count;
    int exit_status = is_loaded ? session_open(&self.session, &line) : EXIT_FAILURE;
    if (exit_status == EXIT_SUCCESS) {
        exit_status = play_script(&self);
        session_close(&self.session);
    }
    tracks_free(&self.tracks);
    free(line.operands.items);
    return exit_status;
}
