/* The folder of a file that names other files. It reads those, never leaves the folder, and
 * remembers what it was asked for, so that an edit of any of them can be noticed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "authored/document.h"
#include "base/buffer.h"

typedef struct folder_file {
    char *path;
    uint64_t stamp[4]; /* changes when the file does; zero while it is missing */
} folder_file;

/* `{0}` is no folder: every reading is a mistake. */
typedef struct folder {
    char *first; /* the file that it is the folder of, by a path whose last name is no link */
    char *root;  /* with no link in it, and a slash at its end */
    folder_file *files;
    size_t file_count, file_capacity;
} folder;

/* If `file_path` is a link, the folder is that of its target. For "-" it is the current one. */
void folder_open(folder *self, const char *file_path);
void folder_free(folder *self);

/* Appends to `path` where a value's text leads from the file that the value is written in, or
 * reports why that is no path within the folder, and returns false. */
bool folder_locate(folder *self, const json_node *name, buffer *path);

/* Appends the file that `name` was located at, or reports why not, and returns false. */
bool folder_read(const json_node *name, const char *path, size_t max_bytes, buffer *out);

/* Whether a file that was located, or looked for, is no longer as it was. */
bool folder_has_changed(const folder *self);

/* Whether two paths lead to one file. */
bool folder_is_same_file(const char *a, const char *b);
