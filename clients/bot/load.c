#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "clients/bot/commands.h"
#include "clients/bot/load/load_run.h"
#include "clients/bot/load/report.h"

enum { DEFAULT_CHECKED = 64 };

typedef struct request {
    session session;
    plan plan;
    const char *script_path;
    text_list sources;
    bool json, quiet;
} request;

static unsigned at_most(size_t value, unsigned limit) {
    return value < limit ? (unsigned)value : limit;
}

static bool was_given(const command_line *line, const char *name) {
    const char *nearest;
    return command_line_find(line, name, &nearest)->given;
}

/* Fills in what depends on other flags. Returns 0, or an exit status after saying why. */
static int complete_plan(request *self, const command_line *line) {
    plan *asked = &self->plan;
    if (asked->viewers == 0) {
        return command_line_fail(line, "say how many with --viewers N");
    }
    if (self->script_path && !tracks_load(&asked->script, self->script_path)) {
        return EXIT_FAILURE;
    }
    if (!was_given(line, "active")) {
        asked->active = at_most(asked->script.count, asked->viewers);
    }
    if (!was_given(line, "check") && asked->checked < asked->rooms) {
        asked->checked = asked->rooms;
    }
    asked->checked = at_most(asked->checked, asked->viewers);
    if (asked->active + asked->slow > asked->viewers) {
        return command_line_fail(line, "%u active and %u slow are more than the %u viewers",
                                 asked->active, asked->slow, asked->viewers);
    }
    if (asked->rooms > asked->viewers) {
        return command_line_fail(line, "%u viewers cannot fill %u rooms", asked->viewers,
                                 asked->rooms);
    }
    return EXIT_SUCCESS;
}

static int prepare_dialer(request *self, const command_line *line) {
    for (size_t i = 0; i < self->sources.count; i++) {
        const char *ip = self->sources.items[i];
        struct in6_addr parsed;
        if (uv_inet_pton(AF_INET, ip, &parsed) && uv_inet_pton(AF_INET6, ip, &parsed)) {
            return command_line_fail(line, "--source takes an IP address, not '%s'", ip);
        }
    }
    self->session.dialer.sources = self->sources.items;
    self->session.dialer.source_count = self->sources.count;
    self->session.dialer.capacity = self->plan.viewers;
    return EXIT_SUCCESS;
}

static int check_capacity(const request *self, const command_line *line) {
    size_t room = self->session.dialer.capacity;
    if (room < self->plan.viewers) {
        fprintf(stderr,
                "%s: the hard limit on open files (ulimit -Hn) allows only %zu viewers: raise it, "
                "or run several bots\n",
                line->command, room);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

static int test_and_report(request *self) {
    report *found = memory_take(1, sizeof *found);
    load_run_execute(&self->session, &self->plan, self->quiet, found);

    buffer report = {0};
    (self->json ? report_write_json : report_write_text)(&self->plan, found, &report);
    bool written = fputs(buffer_text(&report), stdout) != EOF && fflush(stdout) != EOF;
    if (!written) {
        perror("meadow-bot load: cannot write the report");
    }
    if (report_bot_was_bottleneck(found)) {
        fprintf(stderr,
                "%s: the bot was the bottleneck, so delay and loss may be its own: give it a core "
                "to itself, or share the viewers among several bots\n",
                self->session.command);
    }
    bool passed = written && report_is_clean(found, self->plan.viewers);
    buffer_free(&report);
    free(found);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_request(request *self, const command_line *line) {
    int status = complete_plan(self, line);
    status = status ? status : prepare_dialer(self, line);
    status = status ? status : session_open(&self->session, line);
    if (status == EXIT_SUCCESS) {
        status = check_capacity(self, line);
        status = status ? status : test_and_report(self);
        session_close(&self->session);
    }
    return status;
}

int load_command(int argc, char **argv) {
    request self = {
        .session = SESSION_DEFAULTS,
        .plan = {.rooms = 1,
                 .checked = DEFAULT_CHECKED,
                 .joins_per_s = 2000,
                 .seconds = 10,
                 .stall_s = 8,
                 .grace_s = 2},
    };
    plan *asked = &self.plan;
    const double most = PLAN_MAX_VIEWERS;
    option options[] = {
        OPTION_WHOLE("viewers", "N", &asked->viewers, 1, most, "how many to connect; required"),
        OPTION_WHOLE("rooms", "N", &asked->rooms, 1, most, "share them among ROOM-1 to ROOM-N"),
        OPTION_NUMBER("ramp", "RATE", &asked->joins_per_s, 0.1, 1e6, "viewers who join a second"),
        OPTION_NUMBER("seconds", "S", &asked->seconds, 0.1, 1e7, "how long to run after the ramp"),
        OPTION_WHOLE("active", "K", &asked->active, 0, most,
                     "viewers who wander with a pointer, or follow the script"),
        OPTION_TEXT("script", "FILE", &self.script_path, "what the active viewers repeat"),
        OPTION_WHOLE("slow", "K", &asked->slow, 0, most, "viewers who keep stalling"),
        OPTION_NUMBER("stall", "S", &asked->stall_s, 0.1, 1e7, "how long each stall lasts"),
        OPTION_NUMBER("churn", "RATE", &asked->churn_per_s, 0, 1e5,
                      "viewers who leave and are replaced a second"),
        OPTION_WHOLE("check", "K", &asked->checked, 0, most,
                     "viewers who verify checksums, as the active do too"),
        OPTION_NUMBER("grace", "S", &asked->grace_s, 0, 3600,
                      "how long to wait for frames that are owed at the end"),
        OPTION_SWITCH("json", &self.json, "print the summary as one JSON object"),
        OPTION_SWITCH("quiet", &self.quiet, "show no progress"),
        OPTION_LIST("source", "IP", &self.sources, "connect from this address; may be repeated"),
        SESSION_OPTIONS(&self.session),
    };
    command_line line = {
        .command = "meadow-bot load",
        .usage = "URL --viewers N",
        .about = "Connects a crowd to a server of yours, and checks that each viewer gets every\n"
                 "frame. Exits 1 if any is refused, is dropped, or loses a frame.",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .least_operands = 1,
        .most_operands = 1,
    };
    int status =
        command_line_parse(&line, argc, argv) ? run_request(&self, &line) : line.exit_status;
    tracks_free(&asked->script);
    free(self.sources.items);
    free(line.operands.items);
    return status;
}
