/* A script, split into what each of its viewers sends. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "authored/script.h"

typedef struct track {
    const script_entry *entries; /* at least one, in order */
    size_t count;
    bool hides; /* at some point it asks for no frames */
} track;

/* `{0}` is empty. */
typedef struct tracks {
    track *items; /* in the order of their viewer numbers */
    size_t count;
    double length_s; /* until the last input of all */
    script whole;
} tracks;

/* Reads a file, or standard input for "-". Returns false after saying what is wrong, which includes
 * having no input at all. */
bool tracks_load(tracks *self, const char *path);

void tracks_free(tracks *self);
