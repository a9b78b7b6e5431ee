#include "clients/bot/load/crowd.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "clients/bot/load/member.h"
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

typedef enum stage {
    STAGE_SCOUTING, /* one viewer goes first, so that a wrong address is one error, not thousands */
    STAGE_RAMPING,
    STAGE_RUNNING,
    STAGE_SETTLING,
} stage;

typedef struct crowd {
    session *host;
    venue venue;
    member *members;
    double *due_s; /* one for each member, kept apart so that a sweep reads little memory */
    unsigned invited;

    stage stage;
    double stage_start_s, stage_start_cpu_s;
    uint64_t churned;
    unsigned tick_ms;
    double last_tick_s;
    double progress_due_s; /* infinite for no progress */
} crowd;

/* Whether the `index`th of `total` is among `chosen` that are spread evenly through them. */
static bool is_chosen(unsigned index, unsigned chosen, unsigned total) {
    return (uint64_t)index * chosen % total < chosen;
}

static void seat_members(crowd *self) {
    const plan *asked = self->venue.plan;
    self->members = memory_take(asked->viewers, sizeof *self->members);
    self->due_s = memory_take(asked->viewers, sizeof *self->due_s);
    unsigned active = 0;
    for (unsigned i = 0; i < asked->viewers; i++) {
        member *each = &self->members[i];
        unsigned room = (unsigned)((uint64_t)i * asked->rooms / asked->viewers);
        *each = (member){
            .venue = &self->venue,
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

static void enter(crowd *self, stage next, double now_s) {
    self->stage = next;
    self->stage_start_s = now_s;
    self->stage_start_cpu_s = own_cpu_s();
}

static void begin_run(crowd *self, double now_s) {
    enter(self, STAGE_RUNNING, now_s);
    self->venue.tally->frame_delay = (histogram){0};
    for (member *each = self->members; each < self->members + self->invited; each++) {
        if (each->activity) {
            member_begin_acting(each, now_s);
        }
    }
}

static void end_run(crowd *self, double now_s) {
    tally *found = self->venue.tally;
    if (self->stage == STAGE_RUNNING) {
        found->seconds = now_s - self->stage_start_s;
        found->own_cpu = (own_cpu_s() - self->stage_start_cpu_s) / found->seconds;
    }
    enter(self, STAGE_SETTLING, now_s);
    for (member *each = self->members; each < self->members + self->invited; each++) {
        if (each->state == MEMBER_PRESENT && each->viewer.pace <= TALLY_PACE_MAX) {
            found->viewers_at_pace[each->viewer.pace]++;
        }
        member_retire(each, false, now_s);
    }
}

static void scout(crowd *self, double now_s) {
    if (self->invited == 0) {
        member_join(&self->members[self->invited++], now_s);
    } else if (self->venue.tally->failures.total > 0) {
        end_run(self, now_s);
    } else if (self->venue.joining == 0) {
        enter(self, STAGE_RAMPING, now_s);
    }
}

static void ramp(crowd *self, double now_s) {
    const plan *asked = self->venue.plan;
    double allowed = (now_s - self->stage_start_s) * asked->joins_per_s;
    while (self->invited < asked->viewers && self->invited <= allowed &&
           self->venue.joining < JOINING_MAX) {
        member_join(&self->members[self->invited++], now_s);
    }
    if (self->invited == asked->viewers && self->venue.joining == 0) {
        begin_run(self, now_s);
    }
}

static void run(crowd *self, double now_s) {
    const plan *asked = self->venue.plan;
    double elapsed_s = now_s - self->stage_start_s;
    histogram_add(&self->venue.tally->own_lag, now_s - self->last_tick_s - self->tick_ms / 1e3);
    if (elapsed_s >= asked->seconds || self->venue.connections == 0) {
        end_run(self, now_s);
        return;
    }
    while ((double)(self->churned + 1) <= elapsed_s * asked->churn_per_s) {
        member *chosen = &self->members[++self->churned * CHURN_STRIDE % asked->viewers];
        if (chosen->state == MEMBER_PRESENT) {
            member_retire(chosen, true, now_s);
        }
    }
}

static void show_progress(crowd *self, double now_s) {
    if (now_s >= self->progress_due_s && self->stage != STAGE_SETTLING) {
        self->progress_due_s = now_s + PROGRESS_PERIOD_S;
        double run_s = self->stage == STAGE_RUNNING ? now_s - self->stage_start_s : NAN;
        report_progress(self->venue.plan, self->venue.tally, run_s);
    }
}

static bool tick(void *owner, double now_s) {
    crowd *self = owner;
    if (self->host->interrupted && self->stage != STAGE_SETTLING) {
        end_run(self, now_s);
    } else if (self->stage == STAGE_SCOUTING) {
        scout(self, now_s);
    } else if (self->stage == STAGE_RAMPING) {
        ramp(self, now_s);
    } else if (self->stage == STAGE_RUNNING) {
        run(self, now_s);
    }
    for (unsigned i = 0; i < self->invited; i++) {
        if (self->due_s[i] <= now_s) {
            member_tend(&self->members[i], now_s);
        }
    }
    show_progress(self, now_s);
    self->last_tick_s = now_s;
    return self->stage != STAGE_SETTLING || self->venue.connections > 0;
}

void crowd_run(session *host, const plan *asked, bool quiet, tally *found) {
    crowd self = {
        .host = host,
        .venue = {.plan = asked, .dialer = &host->dialer, .tally = found},
        .tick_ms = asked->active > 0 ? BUSY_TICK_MS : CALM_TICK_MS,
        .progress_due_s = quiet ? INFINITY : session_now_s() + PROGRESS_PERIOD_S,
    };
    seat_members(&self);
    session_run(host, self.tick_ms, tick, &self);
    if (found->connected == 0 && self.venue.last_failure.kind != ENDING_LEFT) {
        session_explain(host, &self.venue.last_failure);
    }
    for (unsigned i = 0; i < asked->viewers; i++) {
        free(self.members[i].activity);
    }
    free(self.members);
    free(self.due_s);
}
