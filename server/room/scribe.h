/* A thread that writes files, in the order asked, so that no step waits for a disk. A failure is
 * logged once, and again only after a write has worked. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "log/logger.h"

typedef struct scribe scribe;

scribe *scribe_create(const logger *log);

/* Finishes all that was asked. Returns whether the last write worked. */
bool scribe_destroy(scribe *self);

/* These take the buffer's bytes, and leave it empty. */

/* After a crash at any moment, the file is whole: the old one or the new. */
void scribe_replace(scribe *self, const char *path, buffer *bytes);

/* Adds to a file that must be `offset` long, so that nothing ever follows a piece that was lost.
 * At offset 0 the file must not exist. */
void scribe_append(scribe *self, const char *path, uint64_t offset, buffer *bytes);

void scribe_remove(scribe *self, const char *path);

/* Appends the file as it will be once the replacements and removals so far are done. Returns 0 or
 * an errno value. */
int scribe_read(scribe *self, const char *path, size_t most_bytes, buffer *out);

uint64_t scribe_failures(scribe *self);
