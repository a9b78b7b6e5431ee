/* A script: inputs as JSON, one object to a line, each with `at` (seconds from the start) and
 * `viewer`. It is read as leniently as a scene. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "authored/problems.h"
#include "protocol/input.h"

enum { SCRIPT_MAX_BYTES = 64 * 1024 * 1024, SCRIPT_MAX_VIEWER = 65535 };

typedef struct script_entry {
    double at_s;     /* not negative */
    uint32_t viewer; /* 0 to SCRIPT_MAX_VIEWER; 1 if the line did not say */
    size_t line;
    input sent;
} script_entry;

/* Entries are in the order of `at_s`, and in the file's order where that is equal. */
typedef struct script {
    script_entry *entries;
    size_t count;
} script;

/* Reads a file's bytes, and adds every mistake to `found`. After a mistake it returns false and
 * `self` is empty. */
bool script_read(script *self, const void *bytes, size_t size, problems *found);

/* The same for a file, or for standard input if `path` is "-". Mistakes go to standard error. */
bool script_load(script *self, const char *path);

void script_free(script *self);
