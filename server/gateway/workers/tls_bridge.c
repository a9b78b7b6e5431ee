#include "gateway/workers/tls_bridge.h"

#include <stdlib.h>

#include "base/memory.h"

/* Each side is read only while the other can be written to, which bounds what is kept. */
static void update_interest(tls_bridge *self) {
    self->was_blocked = transport_is_blocked(self->outer);
    transport_want_input(self->outer, !self->has_ended && !transport_is_blocked(self->inner));
    transport_want_input(self->inner, !self->has_ended && !self->was_blocked);
}

static void end(tls_bridge *self) {
    if (!self->has_ended) {
        self->has_ended = true;
        transport_end_output(self->inner);
    }
}

/* The library writes each frame whole, so reading all there is never stops inside one. */
static void pass_outward(tls_bridge *self) {
    if (transport_is_blocked(self->outer)) {
        return;
    }
    char bytes[TRANSPORT_READ_BYTES];
    ssize_t size;
    do {
        size = transport_read(self->inner, bytes);
        if (size < 0 || !transport_write(self->outer, bytes, (size_t)size)) {
            end(self);
            return;
        }
    } while (size == TRANSPORT_READ_BYTES);
}

static void pass_inward(tls_bridge *self) {
    if (self->has_ended || transport_is_blocked(self->inner)) {
        return;
    }
    char bytes[TRANSPORT_READ_BYTES];
    ssize_t size = transport_read(self->outer, bytes);
    if (size < 0 || !transport_write(self->inner, bytes, (size_t)size)) {
        end(self);
    }
}

void tls_bridge_flush(tls_bridge *self) {
    pass_outward(self);
    update_interest(self);
}

static void on_inner_ready(void *bridge) {
    tls_bridge_flush(bridge);
}

static void on_outer_ready(void *bridge) {
    tls_bridge *self = bridge;
    bool is_unblocked = self->was_blocked && !transport_is_blocked(self->outer);
    pass_inward(self);
    update_interest(self);
    if (is_unblocked) {
        self->on_unblocked(self->owner);
    }
}

tls_bridge *tls_bridge_open(uv_loop_t *loop, transport *outer, int inner_socket,
                            transport_callback *on_unblocked, void *owner) {
    tls_bridge *self = memory_take(1, sizeof *self);
    *self = (tls_bridge){.outer = outer,
                         .inner = transport_open(loop, inner_socket, NULL),
                         .on_unblocked = on_unblocked,
                         .owner = owner};
    transport_set_owner(self->outer, on_outer_ready, self);
    transport_set_owner(self->inner, on_inner_ready, self);
    update_interest(self);
    return self;
}

void tls_bridge_close(tls_bridge *self) {
    pass_outward(self);
    transport_close(self->inner);
    transport_close(self->outer);
    free(self);
}

bool tls_bridge_write(tls_bridge *self, const void *bytes, size_t size) {
    if (!transport_write(self->outer, bytes, size)) {
        end(self);
    }
    if (self->has_ended || transport_is_blocked(self->outer)) {
        update_interest(self);
    }
    return !self->has_ended;
}
