#include "room/state_folder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "room/directory.h"

enum { FILE_NAME_SIZE = 256 };

static void call_receipts(state_folder *self) {
    size_t count;
    const write_receipt *receipts = mailbox_collect(&self->receipts, &count);
    for (size_t i = 0; i < count; i++) {
        receipts[i].done(receipts[i].context, receipts[i].worked);
    }
}

static void on_receipts(uv_async_t *handle) {
    call_receipts(handle->data);
}

/* A crash in the middle of a write leaves one. */
static void remove_drafts(const char *path, const char *suffix) {
    directory_listing found;
    directory_list(path, suffix, &found);
    for (size_t i = 0; i < found.count; i++) {
        unlink(found.entries[i].path);
    }
    directory_listing_free(&found);
}

state_folder *state_folder_open(uv_loop_t *loop, const char *path, const logger *log,
                                buffer *error) {
    int lock = directory_lock(path, "state.lock", error);
    if (lock < 0) {
        return NULL;
    }
    remove_drafts(path, ".checkpoint.new");
    remove_drafts(path, ".scene.new");
    state_folder *self = memory_take(1, sizeof *self);
    *self = (state_folder){.path = path, .log = log, .lock = lock};
    mailbox_open(&self->receipts, loop, sizeof(write_receipt), on_receipts, self);
    self->writer = file_writer_create(log, &self->receipts);
    return self;
}

void state_folder_drain(state_folder *self) {
    file_writer_drain(self->writer);
    call_receipts(self);
}

static void on_closed(uv_handle_t *handle) {
    state_folder *self = handle->data;
    mailbox_free(&self->receipts);
    buffer_free(&self->file);
    free(self);
}

void state_folder_close(state_folder *self) {
    state_folder_drain(self);
    file_writer_destroy(self->writer);
    close(self->lock);
    mailbox_close(&self->receipts, on_closed);
}

const char *state_folder_file(state_folder *self, const char *format, ...) {
    char name[FILE_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    buffer_clear(&self->file);
    buffer_printf(&self->file, "%s/%s", self->path, name);
    return buffer_text(&self->file);
}
