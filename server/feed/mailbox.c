#include "feed/mailbox.h"

void mailbox_open(mailbox *self, uv_loop_t *loop, size_t message_size, uv_async_cb on_wake,
                  void *owner) {
    *self = (mailbox){.message_size = message_size};
    uv_mutex_init(&self->lock);
    uv_async_init(loop, &self->handle, on_wake);
    self->handle.data = owner;
}

size_t mailbox_post(mailbox *self, const void *message) {
    uv_mutex_lock(&self->lock);
    buffer_add(&self->waiting, message, self->message_size);
    size_t count = self->waiting.size / self->message_size;
    uv_mutex_unlock(&self->lock);
    return count;
}

void mailbox_wake(mailbox *self) {
    uv_mutex_lock(&self->lock);
    if (!self->closed) {
        uv_async_send(&self->handle);
    }
    uv_mutex_unlock(&self->lock);
}

const void *mailbox_collect(mailbox *self, size_t *count) {
    buffer spare = self->collected;
    buffer_clear(&spare);
    uv_mutex_lock(&self->lock);
    self->collected = self->waiting;
    self->waiting = spare;
    uv_mutex_unlock(&self->lock);
    *count = self->collected.size / self->message_size;
    return self->collected.bytes;
}

void mailbox_close(mailbox *self, uv_close_cb on_closed) {
    uv_mutex_lock(&self->lock);
    self->closed = true;
    uv_mutex_unlock(&self->lock);
    uv_close((uv_handle_t *)&self->handle, on_closed);
}

void mailbox_free(mailbox *self) {
    uv_mutex_destroy(&self->lock);
    buffer_free(&self->waiting);
    buffer_free(&self->collected);
}
