/* Messages of one size, posted by any thread and collected in batches by one loop. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <uv.h>

#include "base/buffer.h"

typedef struct mailbox {
    uv_async_t handle; /* its `data` is the owner */
    uv_mutex_t lock;
    size_t message_size;
    buffer waiting;
    buffer collected;
    bool closed;
} mailbox;

void mailbox_open(mailbox *self, uv_loop_t *loop, size_t message_size, uv_async_cb on_wake,
                  void *owner);

/* Returns how many messages are now waiting. It does not wake the loop. */
size_t mailbox_post(mailbox *self, const void *message);

/* Wakes the loop, unless the box is closed. */
void mailbox_wake(mailbox *self);

/* Takes all that is waiting. The messages last until the next call. */
const void *mailbox_collect(mailbox *self, size_t *count);

/* On the loop's thread. Messages may still be posted and collected, until mailbox_free. */
void mailbox_close(mailbox *self, uv_close_cb on_closed);
void mailbox_free(mailbox *self);
