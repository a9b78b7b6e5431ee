#include "room/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "log/metric.h"
#include "room/metronome.h"

/* A room, as the host keeps it. */
typedef struct tenant {
    host *host;
    room_address address;
    room *room;
    channel *channel; /* NULL while it is empty */
    uint64_t emptied_ns;
    uint64_t serial; /* spreads the rooms' checkpoints over the beats */
    store *store;    /* NULL if it is not to be saved */
    bool changed;    /* since it was saved */
} tenant;

struct host {
    host_settings settings;
    feed *feed;
    catalog *scenes;
    metronome metronome; /* runs while any room has viewers */
    uv_timer_t linger;   /* for the room that has been empty longest */
    uint64_t beats;
    uint64_t rooms_started;
    tenant **tenants;
    size_t count, capacity;
};

host_settings host_default_settings(void) {
    return (host_settings){.room.rate = 20, .most_rooms = 1000, .linger_s = 30, .checkpoint_s = 5};
}

static void save(tenant *self) {
    if (self->store && self->changed) {
        buffer bytes = {0};
        room_write_checkpoint(self->room, &bytes);
        store_save(self->store, &self->address, &bytes);
        self->changed = false;
    }
}

static void save_all(host *self) {
    for (size_t i = 0; i < self->count; i++) {
        save(self->tenants[i]);
    }
}

static void trim(const host *self, size_t spare) {
    if (self->settings.store) {
        store_trim(self->settings.store, spare);
    }
}

static void tenant_destroy(tenant *self) {
    room_destroy(self->room);
    free(self);
}

static void evict(host *self, size_t index) {
    tenant *gone = self->tenants[index];
    self->tenants[index] = self->tenants[--self->count];
    save(gone);
    if (gone->store) {
        store_rest(gone->store, &gone->address);
    }
    logger_write(self->settings.log, LEVEL_DEBUG, "room %s/%s is freed", gone->address.scene,
                 gone->address.room);
    tenant_destroy(gone);
}

/* So that nobody can use up the rooms by passing through them. */
static bool evict_longest_empty(host *self) {
    size_t oldest = self->count;
    for (size_t i = 0; i < self->count; i++) {
        const tenant *each = self->tenants[i];
        if (!each->channel &&
            (oldest == self->count || each->emptied_ns < self->tenants[oldest]->emptied_ns)) {
            oldest = i;
        }
    }
    if (oldest == self->count) {
        return false;
    }
    evict(self, oldest);
    return true;
}

/* The room as its checkpoint left it; NULL if it has none that can be opened. */
static room *restore(tenant *self, const named_scene *from) {
    checkpoint saved;
    room *restored = NULL;
    store_result result = store_load(self->store, &self->address, &saved);
    if (result == STORE_FOUND) {
        const char *error;
        restored = room_restore(&self->host->settings.room, &self->address, from, saved.epoch + 1,
                                &saved, &error);
        if (error && !store_set_aside(self->store, &self->address, error)) {
            result = STORE_UNREADABLE;
        }
        checkpoint_free(&saved);
    }
    if (result == STORE_UNREADABLE) {
        self->store = NULL;
    }
    return restored;
}

/* Returns the new room's index. */
static size_t admit(host *self, const room_address *address, const named_scene *from) {
    tenant *added = memory_take(1, sizeof *added);
    *added = (tenant){.host = self,
                      .address = *address,
                      .serial = self->rooms_started++,
                      .store = self->settings.store,
                      .changed = true};
    added->room = added->store ? restore(added, from) : NULL;
    logger_write(self->settings.log, LEVEL_DEBUG, "room %s/%s %s", address->scene, address->room,
                 added->room ? "goes on from its checkpoint" : "starts");
    if (!added->room) {
        added->room = room_create(&self->settings.room, address, from, 1);
    }
    save(added); /* so that not even a crash lets an epoch be used twice */

    self->tenants = memory_grow(self->tenants, &self->capacity, self->count + 1, sizeof(tenant *));
    self->tenants[self->count] = added;
    trim(self, self->settings.most_rooms - self->count - 1);
    return self->count++;
}

/* `count` if it is not in memory. */
static size_t find(const host *self, const room_address *address) {
    size_t index = 0;
    while (index < self->count && !room_address_equals(&self->tenants[index]->address, address)) {
        index++;
    }
    return index;
}

static feed_refusal on_open(void *source, const room_address *address, channel *out,
                            void **opened) {
    host *self = source;
    size_t index = find(self, address);
    if (index == self->count) {
        const named_scene *from = catalog_find(self->scenes, address->scene);
        if (!from) {
            return FEED_UNKNOWN_SCENE;
        }
        if (self->count >= self->settings.most_rooms && !evict_longest_empty(self)) {
            return FEED_TOO_MANY_ROOMS;
        }
        index = admit(self, address, from);
    }
    tenant *found = self->tenants[index];
    found->channel = out;
    *opened = found;
    room_announce(found->room, out, metronome_start(&self->metronome));
    return FEED_ACCEPTED;
}

static void on_linger(uv_timer_t *timer) {
    host *self = timer->data;
    double soonest_s = INFINITY;
    for (size_t i = self->count; i-- > 0;) {
        const tenant *each = self->tenants[i];
        double left_s = self->settings.linger_s - (double)(uv_hrtime() - each->emptied_ns) / 1e9;
        if (!each->channel && left_s <= 0) {
            evict(self, i);
            trim(self, 0);
        } else if (!each->channel) {
            soonest_s = fmin(soonest_s, left_s);
        }
    }
    if (isfinite(soonest_s)) {
        uv_timer_start(timer, on_linger, (uint64_t)ceil(soonest_s * 1000), 0);
    }
}

static void on_close(void *opened) {
    tenant *self = opened;
    self->channel = NULL;
    self->emptied_ns = uv_hrtime();
    room_flush(self->room);
    if (!uv_is_active((uv_handle_t *)&self->host->linger)) {
        uv_timer_start(&self->host->linger, on_linger, 0, 0);
    }
}

static void on_write_keyframe(void *opened, buffer *out) {
    room_write_keyframe(((tenant *)opened)->room, out);
}

static void on_join(void *opened, uint32_t viewer) {
    room_join(((tenant *)opened)->room, viewer);
}

static void on_input(void *opened, uint32_t viewer, const input *sent) {
    room_input(((tenant *)opened)->room, viewer, sent);
}

static void on_leave(void *opened, uint32_t viewer) {
    room_leave(((tenant *)opened)->room, viewer);
}

static void on_scene_changed(void *listener, const named_scene *now) {
    host *self = listener;
    for (size_t i = 0; i < self->count; i++) {
        tenant *each = self->tenants[i];
        if (strcmp(each->address.scene, now->name) == 0) {
            room_reload(each->room, now, room_epoch(each->room) + 1);
            each->changed = true;
            save(each); /* for its new epoch */
            if (each->channel) {
                room_announce(each->room, each->channel, metronome_start(&self->metronome));
            }
        }
    }
}

static void on_beat(void *context, uint64_t due_ns) {
    host *self = context;
    const host_settings *settings = &self->settings;
    uint64_t checkpoint_beats = (uint64_t)fmax(1, settings->checkpoint_s * settings->room.rate);
    feed_poll(self->feed);
    self->beats++;
    bool watched = false;
    for (size_t i = 0; i < self->count; i++) {
        tenant *each = self->tenants[i];
        if (each->channel) {
            const buffer *frame = room_advance(each->room);
            channel_send(each->channel, frame->bytes, frame->size, due_ns);
            each->changed = watched = true;
        }
        if ((self->beats + each->serial) % checkpoint_beats == 0) {
            save(each);
        }
    }
    if (!watched) {
        save_all(self);
        metronome_stop(&self->metronome);
    }
}

host *host_create(uv_loop_t *loop, feed *to, catalog *scenes, const host_settings *settings) {
    static const feed_source CALLS = {
        .open = on_open,
        .close = on_close,
        .write_keyframe = on_write_keyframe,
        .join = on_join,
        .input = on_input,
        .leave = on_leave,
    };
    host *self = memory_take(1, sizeof *self);
    *self = (host){.settings = *settings, .feed = to, .scenes = scenes};
    metronome_init(&self->metronome, loop, settings->room.rate, on_beat, self);
    uv_timer_init(loop, &self->linger);
    self->linger.data = self;
    scenes->changed = on_scene_changed;
    scenes->listener = self;
    feed_attach(to, &CALLS, self);
    return self;
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

static void on_linger_closed(uv_handle_t *timer) {
    metronome_close(&((host *)timer->data)->metronome, on_closed);
}

void host_destroy(host *self) {
    self->scenes->changed = NULL;
    save_all(self); /* not evicted: that may delete a checkpoint */
    for (size_t i = 0; i < self->count; i++) {
        tenant_destroy(self->tenants[i]);
    }
    free(self->tenants);
    metronome_stop(&self->metronome);
    uv_close((uv_handle_t *)&self->linger, on_linger_closed);
}

void host_write_metrics(const host *self, buffer *out) {
    metric_write(out, "rooms", "gauge", "Rooms in memory, empty ones included.", self->count);
    metronome_write_metrics(&self->metronome, out);
}
