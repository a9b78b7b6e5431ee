/* A thread that writes files, each in the order asked, so that no step waits for a disk. A failure
 * is logged once, and again only after a write has worked. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "feed/mailbox.h"
#include "log/logger.h"

typedef struct file_writer file_writer;

/* What is posted when a replacement has been done, or has failed. */
typedef struct write_receipt {
    void (*done)(void *context, bool worked); /* for whoever collects it to call; NULL for none */
    void *context;
    bool is_urgent; /* it goes before other files, and its folder is synced too */
    bool worked;
} write_receipt;

/* `receipts` may be NULL if none will be asked for. */
file_writer *file_writer_create(const logger *log, mailbox *receipts);

/* Each waits for all that was asked. */
void file_writer_drain(file_writer *self);
void file_writer_destroy(file_writer *self);

/* These take the buffer's bytes, and leave it empty. */

/* After a crash at any moment, the file is whole: the old one or the new. */
void file_writer_replace(file_writer *self, const char *path, buffer *bytes, write_receipt receipt);

/* Adds to a file that must be `offset` long, so that nothing ever follows a piece that was lost.
 * At offset 0 the file must not exist. */
void file_writer_append(file_writer *self, const char *path, uint64_t offset, buffer *bytes);

void file_writer_remove(file_writer *self, const char *path);

/* Whether the file will be there once the replacements and removals so far are done. */
bool file_writer_has(file_writer *self, const char *path);

/* Appends the file as it will be once the replacements and removals so far are done. Returns 0 or
 * an errno value. */
int file_writer_read(file_writer *self, const char *path, size_t most_bytes, buffer *out);

uint64_t file_writer_failures(file_writer *self);
