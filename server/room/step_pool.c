#include "room/step_pool.h"

#include <stdlib.h>

#include <uv.h>

#include "base/memory.h"
#include "log/metric.h"

enum {
    ROOMS_FOR_A_THREAD = 32, /* fewer are stepped in about the time that it takes to wake one */
    ROOMS_IN_A_SHARE = 8,    /* a thread takes so many, and then comes back for more */
};

struct step_pool {
    room **rooms;
    size_t count, capacity;
    uv_thread_t *helpers;
    unsigned helper_count, most_helpers;

    uv_mutex_t lock; /* for all that follows */
    uv_cond_t has_work, is_done;
    size_t untaken, unfinished; /* of the rooms */
    bool is_stopping;
};

/* It has the lock, except while it steps. */
static void take_shares(step_pool *self) {
    while (self->untaken > 0) {
        size_t count = self->untaken < ROOMS_IN_A_SHARE ? self->untaken : ROOMS_IN_A_SHARE;
        room **share = self->rooms + self->count - self->untaken;
        self->untaken -= count;
        uv_mutex_unlock(&self->lock);
        for (size_t i = 0; i < count; i++) {
            if (i + 1 < count) {
                room_prefetch(share[i + 1]);
            }
            room_advance(share[i]);
        }
        uv_mutex_lock(&self->lock);
        self->unfinished -= count;
    }
}

static void help(void *argument) {
    step_pool *self = argument;
    uv_mutex_lock(&self->lock);
    while (!self->is_stopping) {
        take_shares(self);
        if (self->unfinished == 0) {
            uv_cond_signal(&self->is_done);
        }
        uv_cond_wait(&self->has_work, &self->lock);
    }
    uv_mutex_unlock(&self->lock);
}

step_pool *step_pool_create(unsigned most_threads) {
    step_pool *self = memory_take(1, sizeof *self);
    self->most_helpers = most_threads > 0 ? most_threads - 1 : 0;
    self->helpers = memory_take(self->most_helpers, sizeof *self->helpers);
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->has_work);
    uv_cond_init(&self->is_done);
    return self;
}

void step_pool_destroy(step_pool *self) {
    uv_mutex_lock(&self->lock);
    self->is_stopping = true;
    uv_cond_broadcast(&self->has_work);
    uv_mutex_unlock(&self->lock);
    for (unsigned i = 0; i < self->helper_count; i++) {
        uv_thread_join(&self->helpers[i]);
    }
    uv_cond_destroy(&self->is_done);
    uv_cond_destroy(&self->has_work);
    uv_mutex_destroy(&self->lock);
    free(self->helpers);
    free(self->rooms);
    free(self);
}

void step_pool_add(step_pool *self, room *due) {
    self->rooms = memory_grow(self->rooms, &self->capacity, self->count + 1, sizeof(room *));
    self->rooms[self->count++] = due;
}

/* Where the system gives no more threads, the pool makes do with those that it has. */
static void wake_helpers(step_pool *self) {
    for (unsigned i = 0; i < self->most_helpers && i + 2 <= self->count / ROOMS_FOR_A_THREAD; i++) {
        if (i < self->helper_count) {
            uv_cond_signal(&self->has_work);
        } else if (uv_thread_create(&self->helpers[i], help, self) == 0) {
            self->helper_count++;
        } else {
            self->most_helpers = i;
        }
    }
}

/* It waits for the rooms, not for the helpers: one that wakes late finds nothing left to take. */
void step_pool_advance(step_pool *self) {
    uv_mutex_lock(&self->lock);
    self->untaken = self->unfinished = self->count;
    wake_helpers(self);
    take_shares(self);
    while (self->unfinished > 0) {
        uv_cond_wait(&self->is_done, &self->lock);
    }
    uv_mutex_unlock(&self->lock);
    self->count = 0;
}

void step_pool_write_metrics(const step_pool *self, buffer *out) {
    metric_write(out, "step_threads", "gauge", "Threads that have been needed to step the rooms.",
                 1 + self->helper_count);
}
