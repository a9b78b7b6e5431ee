/* The `--state` folder, locked against other daemons, and the thread that writes its files. For the
 * feed's thread alone. */
#pragma once

#include <uv.h>

#include "room/file_writer.h"

typedef struct state_folder {
    const char *path;
    const logger *log;
    int lock;
    file_writer *writer;
    mailbox receipts; /* each is called on the loop */
    buffer file;      /* scratch */
} state_folder;

/* On failure returns NULL and appends why to `error`. */
state_folder *state_folder_open(uv_loop_t *loop, const char *path, const logger *log,
                                buffer *error);

/* Waits for the writes so far, and calls their receipts. */
void state_folder_drain(state_folder *self);

/* Drains it first. The memory goes when the loop next turns. */
void state_folder_close(state_folder *self);

/* The path of a file in it, valid until the next call. */
const char *state_folder_file(state_folder *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
