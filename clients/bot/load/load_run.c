#include "clients/bot/load/load_run.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "clients/bot/load/load_viewer.h"
#include "clients/bot/load/report.h"

enum {
    BUSY_TICK_MS = 2, /* with samples to send */
    CALM_TICK_MS = 10,
    PROGRESS_PERIOD_S = 1,

    /* More at once would overflow a listener's backlog, and measure the kernel's retry timer. */
    JOINING_MAX = 128,

    /* A prime above PLAN_MAX_VIEWERS: steps of this size visit everyone, far apart. */
    CHURN_STRIDE = 1000003,
};

typedef enum phase {
    LOAD_FIRST_JOIN, /* one viewer goes first, so that a wrong address is one error, not thousands
                      */
    LOAD_RAMPING,
    LOAD_RUNNING,
    LOAD_SETTLING,
} phase;

typedef struct load_run {
    session *host;
    load_context context;
    load_viewer *viewers;
    double *due_s; /* one for each viewer, kept apart so that a sweep reads little memory */
    unsigned started_count;

    phase phase;
    double phase_start_s, phase_start_cpu_s;
    uint64_t churned;
    unsigned tick_ms;
    double last_tick_s;
    double progress_due_s; /* infinite for no progress */
} load_run;

/* Whether the `index`th of `total` is among `chosen` that are spread evenly through them. */
static bool is_chosen(unsigned index, unsigned chosen, unsigned total) {
    return (uint64_t)index * chosen % total < chosen;
}

static void create_viewers(load_run *self) {
    const plan *asked = self->context.plan;
    self->viewers = memory_take(asked->viewers, sizeof *self->viewers);
    self->due_s = memory_take(asked->viewers, sizeof *self->due_s);
    unsigned active = 0;
    for (unsigned i = 0; i < asked->viewers; i++) {
        load_viewer *each = &self->viewers[i];
        unsigned room = (unsigned)((uint64_t)i * asked->rooms / asked->viewers);
        *each = (load_viewer){
            .context = &self->context,
            .due_s = &self->due_s[i],
            .room_number = asked->rooms > 1 ? room + 1 : 0,
            .checked = is_chosen(i, asked->checked, asked->viewers),
        };
        if (is_chosen(i, asked->active, asked->viewers)) {
            each->activity = memory_take(1, sizeof *each->activity);
            each->activity->number = active++;
        } else {
            each->slow = is_chosen(i - active, asked->slow, asked->viewers - asked->active);
        }
    }
}

static double own_cpu_s(void) {
    uv_rusage_t usage;
    uv_getrusage(&usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void enter(load_run *self, phase next, double now_s) {
    self->phase = next;
    self->phase_start_s = now_s;
    self->phase_start_cpu_s = own_cpu_s();
}

static void begin_run(load_run *self, double now_s) {
    enter(self, LOAD_RUNNING, now_s);
    self->context.report->frame_delay = (histogram){0};
    for (load_viewer *each = self->viewers; each < self->viewers + self->started_count; each++) {
        if (each->activity) {
            load_viewer_begin_acting(each, now_s);
        }
    }
}

static void end_run(load_run *self, double now_s) {
    report *found = self->context.report;
    if (self->phase == LOAD_RUNNING) {
        found->seconds = now_s - self->phase_start_s;
        found->own_cpu = (own_cpu_s() - self->phase_start_cpu_s) / found->seconds;
    }
    enter(self, LOAD_SETTLING, now_s);
    for (load_viewer *each = self->viewers; each < self->viewers + self->started_count; each++) {
        if (each->state == LOAD_VIEWER_PRESENT && each->viewer.pace <= REPORT_PACE_MAX) {
            found->viewers_at_pace[each->viewer.pace]++;
        }
        load_viewer_finish(each, false, now_s);
    }
}

static void join_first(load_run *self, double now_s) {
    if (self->started_count == 0) {
        load_viewer_join(&self->viewers[self->started_count++], now_s);
    } else if (self->context.report->failures.total > 0) {
        end_run(self, now_s);
    } else if (self->context.joining == 0) {
        enter(self, LOAD_RAMPING, now_s);
    }
}

static void ramp(load_run *self, double now_s) {
    const plan *asked = self->context.plan;
    double allowed = (now_s - self->phase_start_s) * asked->joins_per_s;
    while (self->started_count < asked->viewers && self->started_count <= allowed &&
           self->context.joining < JOINING_MAX) {
        load_viewer_join(&self->viewers[self->started_count++], now_s);
    }
    if (self->started_count == asked->viewers && self->context.joining == 0) {
        begin_run(self, now_s);
    }
}

static void run(load_run *self, double now_s) {
    const plan *asked = self->context.plan;
    double elapsed_s = now_s - self->phase_start_s;
    histogram_add(&self->context.report->own_lag, now_s - self->last_tick_s - self->tick_ms / 1e3);
    if (elapsed_s >= asked->seconds || self->context.connections == 0) {
        end_run(self, now_s);
        return;
    }
    while ((double)(self->churned + 1) <= elapsed_s * asked->churn_per_s) {
        load_viewer *chosen = &self->viewers[++self->churned * CHURN_STRIDE % asked->viewers];
        if (chosen->state == LOAD_VIEWER_PRESENT) {
            load_viewer_finish(chosen, true, now_s);
        }
    }
}

static void show_progress(load_run *self, double now_s) {
    if (now_s >= self->progress_due_s && self->phase != LOAD_SETTLING) {
        self->progress_due_s = now_s + PROGRESS_PERIOD_S;
        double run_s = self->phase == LOAD_RUNNING ? now_s - self->phase_start_s : NAN;
        report_progress(self->context.plan, self->context.report, run_s);
    }
}

static bool tick(void *owner, double now_s) {
    load_run *self = owner;
    if (self->host->interrupted && self->phase != LOAD_SETTLING) {
        end_run(self, now_s);
    } else if (self->phase == LOAD_FIRST_JOIN) {
        join_first(self, now_s);
    } else if (self->phase == LOAD_RAMPING) {
        ramp(self, now_s);
    } else if (self->phase == LOAD_RUNNING) {
        run(self, now_s);
    }
    for (unsigned i = 0; i < self->started_count; i++) {
        if (self->due_s[i] <= now_s) {
            load_viewer_poll(&self->viewers[i], now_s);
        }
    }
    show_progress(self, now_s);
    self->last_tick_s = now_s;
    return self->phase != LOAD_SETTLING || self->context.connections > 0;
}

void load_run_execute(session *host, const plan *asked, bool quiet, report *found) {
    load_run self = {
        .host = host,
        .context = {.plan = asked, .dialer = &host->dialer, .report = found},
        .tick_ms = asked->active > 0 ? BUSY_TICK_MS : CALM_TICK_MS,
        .progress_due_s = quiet ? INFINITY : session_now_s() + PROGRESS_PERIOD_S,
    };
    create_viewers(&self);
    session_run(host, self.tick_ms, tick, &self);
    if (found->connected == 0 && self.context.last_failure.kind != ENDING_LEFT) {
        session_explain(host, &self.context.last_failure);
    }
    for (unsigned i = 0; i < asked->viewers; i++) {
        free(self.viewers[i].activity);
    }
    free(self.viewers);
    free(self.due_s);
}
