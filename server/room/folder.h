/* Folders that the daemon keeps files in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

/* Makes the folder, and its parents, if need be, and locks it for as long as the returned
 * descriptor is open or the process lives. On failure returns -1 and appends why to `error`. */
int folder_claim(const char *path, const char *lock_name, buffer *error);

typedef struct folder_entry {
    char *path; /* the folder's, a slash, and `name` */
    const char *name;
    uint64_t size;
    double modified_s;
} folder_entry;

typedef struct folder_listing {
    folder_entry *entries;
    size_t count, capacity;
} folder_listing;

/* Lists the regular files whose names end in `suffix`, oldest first. Returns 0 or an errno value.
 */
int folder_list(const char *path, const char *suffix, folder_listing *out);
void folder_listing_free(folder_listing *self);

/* Ignores letter case. */
bool name_ends_with(const char *name, const char *suffix);
