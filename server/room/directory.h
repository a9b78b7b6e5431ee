/* Folders that the daemon keeps files in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

/* Makes the folder, and its parents, if need be, and locks it for as long as the returned
 * descriptor is open or the process lives. On failure returns -1 and appends why to `error`. */
int directory_lock(const char *path, const char *lock_name, buffer *error);

typedef struct directory_entry {
    char *path; /* the folder's, a slash, and `name` */
    const char *name;
    uint64_t size;
    double modified_s;
} directory_entry;

typedef struct directory_listing {
    directory_entry *entries;
    size_t count, capacity;
} directory_listing;

/* Lists the regular files whose names end in `suffix`, oldest first. Returns 0 or an errno. */
int directory_list(const char *path, const char *suffix, directory_listing *out);
void directory_listing_free(directory_listing *self);

/* Ignores case. */
bool name_ends_with(const char *name, const char *suffix);
