/* Reading a file that a person named. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "authored/problems.h"
#include "base/buffer.h"

/* Appends the file, or standard input if `path` is "-", or adds to `found` why it cannot. It
 * stops after `max_bytes` + 1, which is enough for the caller to see that the file is too
 * large. */
bool file_read(const char *path, size_t max_bytes, buffer *out, problems *found);

/* Prints to standard error what problems_write gives. */
void file_print_problems(const char *path, const problems *found);

/* Call it first. If a standard stream was left closed, the next file or socket would take its
 * number, and get what is printed. Those streams become /dev/null. */
void file_fill_standard_streams(void);
