#include "room/local_rooms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "base/memory.h"
#include "log/metric.h"
#include "room/step_timer.h"

typedef struct local_room {
    local_rooms *keeper;
    room_address address;
    room *room;
    channel *channel; /* NULL while it is empty */
    uint64_t emptied_ns;
    uint64_t serial;         /* spreads the rooms' checkpoints over the ticks */
    checkpoint_files *files; /* NULL if it is not to be saved */
    bool changed;            /* since it was saved */
    TAILQ_ENTRY(local_room) in_rooms, in_empty_rooms;
} local_room;

struct local_rooms {
    room_settings settings;
    checkpoint_files *files; /* may be NULL */
    feed *feed;
    scene_registry *scenes;
    step_timer timer;  /* runs while any room has viewers */
    uv_timer_t linger; /* for the room that has been empty longest */
    uint64_t ticks;
    uint64_t rooms_started;
    TAILQ_HEAD(, local_room) rooms;
    TAILQ_HEAD(, local_room) empty_rooms; /* the one that has been empty longest is first */
    size_t count;
};

static void save(local_room *self) {
    if (self->files && self->changed) {
        buffer bytes = {0};
        room_write_checkpoint(self->room, &bytes);
        checkpoint_files_save(self->files, &self->address, &bytes);
        self->changed = false;
    }
}

static void trim(const local_rooms *self, size_t spare) {
    if (self->files) {
        checkpoint_files_trim(self->files, spare);
    }
}

/* `gone` is empty. */
static void evict(local_rooms *self, local_room *gone) {
    TAILQ_REMOVE(&self->rooms, gone, in_rooms);
    TAILQ_REMOVE(&self->empty_rooms, gone, in_empty_rooms);
    self->count--;
    save(gone);
    if (gone->files) {
        checkpoint_files_release(gone->files, &gone->address);
    }
    logger_write(self->settings.log, LEVEL_DEBUG, "room %s/%s is freed", gone->address.scene,
                 gone->address.room);
    room_destroy(gone->room);
    free(gone);
}

/* The room as its checkpoint left it; NULL if it has none that can be opened. */
static room *restore(local_room *self, const named_scene *from) {
    checkpoint saved;
    room *restored = NULL;
    load_result result = checkpoint_files_load(self->files, &self->address, &saved);
    if (result == LOAD_FOUND) {
        const char *error;
        restored = room_restore(&self->keeper->settings, &self->address, from, saved.epoch + 1,
                                &saved, &error);
        if (error && !checkpoint_files_set_aside(self->files, &self->address, error)) {
            result = LOAD_UNREADABLE;
        }
        checkpoint_free(&saved);
    }
    if (result == LOAD_UNREADABLE) {
        self->files = NULL;
    }
    return restored;
}

static local_room *add_room(local_rooms *self, const room_address *address,
                            const named_scene *from) {
    local_room *added = memory_take(1, sizeof *added);
    *added = (local_room){.keeper = self,
                          .address = *address,
                          .serial = self->rooms_started++,
                          .files = self->files,
                          .changed = true};
    added->room = added->files ? restore(added, from) : NULL;
    logger_write(self->settings.log, LEVEL_DEBUG, "room %s/%s %s", address->scene, address->room,
                 added->room ? "goes on from its checkpoint" : "starts");
    if (!added->room) {
        added->room = room_create(&self->settings, address, from, 1);
    }
    save(added); /* so that not even a crash lets an epoch be used twice */

    TAILQ_INSERT_TAIL(&self->rooms, added, in_rooms);
    trim(self, self->settings.most_rooms - ++self->count);
    return added;
}

static feed_refusal on_open(void *source, const room_address *address, channel *out,
                            void **opened) {
    local_rooms *self = source;
    /* A room with viewers has a channel already, so only an empty one is asked for again. */
    local_room *found = TAILQ_FIRST(&self->empty_rooms);
    while (found && !room_address_equals(&found->address, address)) {
        found = TAILQ_NEXT(found, in_empty_rooms);
    }
    if (found) {
        TAILQ_REMOVE(&self->empty_rooms, found, in_empty_rooms);
    } else {
        const named_scene *from = scene_registry_find(self->scenes, address->scene);
        if (!from) {
            return FEED_UNKNOWN_SCENE;
        }
        /* An empty room makes way, so that nobody can use up the rooms by passing through them. */
        if (self->count >= self->settings.most_rooms) {
            if (TAILQ_EMPTY(&self->empty_rooms)) {
                return FEED_TOO_MANY_ROOMS;
            }
            evict(self, TAILQ_FIRST(&self->empty_rooms));
        }
        found = add_room(self, address, from);
    }
    found->channel = out;
    *opened = found;
    room_announce(found->room, out, step_timer_start(&self->timer));
    return FEED_ACCEPTED;
}

static void on_linger(uv_timer_t *timer) {
    local_rooms *self = timer->data;
    for (local_room *each = TAILQ_FIRST(&self->empty_rooms), *next; each; each = next) {
        double left_s = self->settings.linger_s - (double)(uv_hrtime() - each->emptied_ns) / 1e9;
        if (left_s > 0) {
            uv_timer_start(timer, on_linger, (uint64_t)ceil(left_s * 1000), 0);
            return;
        }
        next = TAILQ_NEXT(each, in_empty_rooms);
        evict(self, each);
        trim(self, 0);
    }
}

static void on_close(void *opened) {
    local_room *self = opened;
    self->channel = NULL;
    self->emptied_ns = uv_hrtime();
    TAILQ_INSERT_TAIL(&self->keeper->empty_rooms, self, in_empty_rooms);
    room_flush(self->room);
    if (!uv_is_active((uv_handle_t *)&self->keeper->linger)) {
        uv_timer_start(&self->keeper->linger, on_linger, 0, 0);
    }
}

static void on_write_keyframe(void *opened, buffer *out) {
    room_write_keyframe(((local_room *)opened)->room, out);
}

static void on_update(void *opened, const room_update *update) {
    room_apply(((local_room *)opened)->room, update);
}

static void on_scene_changed(void *listener, const named_scene *now) {
    local_rooms *self = listener;
    local_room *each;
    TAILQ_FOREACH(each, &self->rooms, in_rooms) {
        if (strcmp(each->address.scene, now->name) == 0) {
            room_reload(each->room, now, room_epoch(each->room) + 1);
            each->changed = true;
            save(each); /* for its new epoch */
            if (each->channel) {
                room_announce(each->room, each->channel, step_timer_start(&self->timer));
            }
        }
    }
}

static void on_tick(void *context, uint64_t due_ns) {
    local_rooms *self = context;
    const room_settings *settings = &self->settings;
    uint64_t checkpoint_ticks = (uint64_t)fmax(1, settings->checkpoint_s * settings->rate);
    feed_poll(self->feed);
    self->ticks++;
    bool watched = false;
    local_room *each;
    TAILQ_FOREACH(each, &self->rooms, in_rooms) {
        if (each->channel) {
            const buffer *frame = room_advance(each->room);
            channel_send(each->channel, frame->bytes, frame->size, due_ns);
            each->changed = watched = true;
        }
        if ((self->ticks + each->serial) % checkpoint_ticks == 0) {
            save(each);
        }
    }
    if (!watched) {
        TAILQ_FOREACH(each, &self->rooms, in_rooms) {
            save(each);
        }
        step_timer_stop(&self->timer);
    }
}

local_rooms *local_rooms_create(uv_loop_t *loop, feed *to, scene_registry *scenes,
                                const room_settings *settings, checkpoint_files *files) {
    static const feed_source CALLS = {on_open, on_close, on_write_keyframe, on_update};
    local_rooms *self = memory_take(1, sizeof *self);
    *self = (local_rooms){.settings = *settings, .files = files, .feed = to, .scenes = scenes};
    TAILQ_INIT(&self->rooms);
    TAILQ_INIT(&self->empty_rooms);
    step_timer_init(&self->timer, loop, settings->rate, on_tick, self);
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
    step_timer_close(&((local_rooms *)timer->data)->timer, on_closed);
}

void local_rooms_destroy(local_rooms *self) {
    self->scenes->changed = NULL;
    for (local_room *each = TAILQ_FIRST(&self->rooms), *next; each; each = next) {
        next = TAILQ_NEXT(each, in_rooms);
        save(each); /* not evicted: that may delete a checkpoint */
        room_destroy(each->room);
        free(each);
    }
    step_timer_stop(&self->timer);
    uv_close((uv_handle_t *)&self->linger, on_linger_closed);
}

void local_rooms_write_metrics(const local_rooms *self, buffer *out) {
    metric_write(out, "rooms", "gauge", "Rooms in memory, empty ones included.", self->count);
    step_timer_write_metrics(&self->timer, out);
}
