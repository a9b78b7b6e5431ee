#define _GNU_SOURCE /* sched_getaffinity */

#include "gateway/limits/capacity.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/string_view.h"

enum {
    MOST_AUTO_WORKERS = 8, /* each carries some 16,000 viewers */
    DESCRIPTORS_OF_DAEMON = 24,
    DESCRIPTORS_OF_WORKER = 6,
    DESCRIPTORS_OF_FILES = 2048, /* a recording and a checkpoint for each room */
    DESCRIPTORS_FOR_AUTO_WORKER = 64,
    DESCRIPTORS_OF_CONTEXT = 2,
    DESCRIPTORS_OF_BRIDGE = 2, /* for each viewer under TLS, besides its socket */

    /* When descriptors are short, these parts of them are kept from the viewers. */
    SHARE_OF_FILES = 32,
    SHARE_OF_REQUESTS = 16,

    PATH_SIZE = 1024,
};

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* The number at `index` in a file of numbers; 0 for "max", or if there is no such file. */
static double read_figure(const char *folder, const char *name, int index) {
    char path[2 * PATH_SIZE];
    char line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file) {
        return 0;
    }
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    double figure = 0;
    for (int i = 0; rest && i <= index; i++) {
        figure = strtod(rest, &rest);
    }
    return figure;
}

static double quota_of_folder(const char *folder) {
    double quota_us = read_figure(folder, "cpu.max", 0); /* cgroup v2 */
    double period_us = read_figure(folder, "cpu.max", 1);
    if (quota_us <= 0) {
        quota_us = read_figure(folder, "cpu.cfs_quota_us", 0); /* v1 */
        period_us = read_figure(folder, "cpu.cfs_period_us", 0);
    }
    return quota_us > 0 && period_us > 0 ? quota_us / period_us : INFINITY;
}

/* Going up to the root also covers a container, which sees its own group there. */
static double quota_of_group(const char *mount, string_view controllers, string_view group) {
    double cores = INFINITY;
    for (;; string_view_take_last(&group, '/')) {
        char folder[PATH_SIZE];
        snprintf(folder, sizeof folder, "%s/%.*s%.*s", mount, (int)controllers.size,
                 controllers.text, (int)group.size, group.text);
        cores = fmin(cores, quota_of_folder(folder));
        if (group.size == 0) {
            return cores;
        }
    }
}

double capacity_quota(const char *membership, const char *mount) {
    FILE *file = fopen(membership, "r");
    if (!file) {
        return 0;
    }
    double cores = INFINITY;
    char line[PATH_SIZE];
    while (fgets(line, sizeof line, file)) {
        string_view rest = {line, strcspn(line, "\n")}; /* ID:CONTROLLERS:GROUP */
        string_view_take_first(&rest, ':');
        string_view controllers = string_view_take_first(&rest, ':');
        cores = fmin(cores, quota_of_group(mount, controllers, rest));
    }
    fclose(file);
    return isinf(cores) ? 0 : cores;
}

unsigned capacity_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        cores = CPU_COUNT(&allowed);
    }
    double quota = capacity_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    if (quota > 0 && quota < (double)cores) {
        cores = lround(ceil(quota));
    }
#endif
    return cores > 1 ? (unsigned)cores : 1;
}

/* Beyond each worker's first. */
static uint64_t descriptors_of_contexts(unsigned viewers) {
    return (uint64_t)viewers / CAPACITY_VIEWERS_IN_CONTEXT * DESCRIPTORS_OF_CONTEXT;
}

capacity_plan capacity_divide(const gateway_settings *settings, unsigned cores,
                              uint64_t hard_limit) {
    const gateway_limits *limits = &settings->limits;
    capacity_plan self = {.workers = settings->workers};
    if (self.workers == GATEWAY_WORKERS_AUTO) {
        uint64_t affordable = 1 + hard_limit / DESCRIPTORS_FOR_AUTO_WORKER;
        self.workers = (unsigned)least(least(cores, MOST_AUTO_WORKERS), affordable);
    }
    uint64_t own =
        DESCRIPTORS_OF_DAEMON + settings->other_descriptors + DESCRIPTORS_OF_WORKER * self.workers;
    uint64_t of_bridge = settings->tls_certificate || settings->lan ? DESCRIPTORS_OF_BRIDGE : 0;
    uint64_t besides_viewers = limits->requests + descriptors_of_contexts(limits->viewers);
    uint64_t wanted = limits->viewers * (1 + of_bridge) + besides_viewers;
    self.descriptors = least(hard_limit, own + DESCRIPTORS_OF_FILES + wanted);
    own += least(DESCRIPTORS_OF_FILES, self.descriptors / SHARE_OF_FILES);
    if (self.descriptors < own + 2 + of_bridge) {
        return self;
    }
    uint64_t shared = least(wanted, self.descriptors - own);
    uint64_t kept_back = least(besides_viewers, 1 + shared / SHARE_OF_REQUESTS);
    self.viewers = (unsigned)least(limits->viewers, (shared - kept_back) / (1 + of_bridge));
    self.connections =
        (unsigned)(shared - self.viewers * of_bridge - descriptors_of_contexts(self.viewers));
    return self;
}

capacity_plan capacity_claim(const gateway_settings *settings) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    unsigned cores = capacity_cores();

    /* Some systems give the hard limit as infinite, and refuse what is above their real one. */
    for (uint64_t most = limit.rlim_max;;) {
        capacity_plan self = capacity_divide(settings, cores, most);
        struct rlimit wanted = {self.descriptors, limit.rlim_max};
        if (self.connections == 0 || setrlimit(RLIMIT_NOFILE, &wanted) == 0) {
            return self;
        }
        most = self.descriptors / 2;
    }
}
