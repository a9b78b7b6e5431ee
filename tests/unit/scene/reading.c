#include "reading.h"

#include <stdlib.h>
#include <string.h>

#include "../check.h"
#include "base/memory.h"
#include "world/actor_kinds.h"

static bool read_text(scene *into, const char *text, const scene_limits *limits, buffer *report) {
    char *json = memory_copy_text(text);
    for (char *c = json; (c = strchr(c, '\'')); c++) {
        *c = '"';
    }
    const scene_limits defaults = scene_limits_default();
    problems found = {0};
    bool is_read =
        scene_read(into, json, strlen(json), ACTOR_KINDS, limits ? limits : &defaults, &found);
    assert_int_equal(is_read, found.mistake_count == 0);
    problems_write(&found, "s", report);
    problems_free(&found);
    free(json);
    return is_read;
}

scene scene_of(const char *text) {
    scene read;
    buffer report = {0};
    if (!read_text(&read, text, NULL, &report)) {
        fail_msg("%s\n%s", text, buffer_text(&report));
    }
    buffer_free(&report);
    return read;
}

buffer canonical_of(const char *text) {
    scene read = scene_of(text);
    buffer canonical = {0};
    scene_write(&read, &canonical);
    scene_free(&read);
    return canonical;
}

buffer report_on(const char *text, const scene_limits *limits) {
    scene read;
    buffer report = {0};
    read_text(&read, text, limits, &report);
    scene_free(&read);
    return report;
}

void expect_report(const char *text, const char *expected) {
    buffer report = report_on(text, NULL);
    const char *told = buffer_text(&report);
    if (!strstr(told, expected) || strchr(told, '\n') != told + report.size - 1) {
        fail_msg("%.300s\nshould give one line with: %s\nbut gave: %s", text, expected, told);
    }
    buffer_free(&report);
}
