#include "room/local/local_rooms.h"
#include "room/local/local_rooms_internal.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "log/metric.h"
#include "room/local/checkpoint_files.h"

enum { RETRY_FREEING_MS = 100 };

/* `gone` is empty. */
static void evict(local_rooms *self, local_room *gone) {
    TAILQ_REMOVE(&self->rooms, gone, in_rooms);
    TAILQ_REMOVE(&self->empty_rooms, gone, in_empty_rooms);
    self->count--;
    local_room_destroy(gone);
}

static void on_linger(uv_timer_t *timer) {
    local_rooms *self = timer->data;
    double linger_s = self->store.settings.linger_s;
    for (local_room *each = TAILQ_FIRST(&self->empty_rooms), *next; each; each = next) {
        next = TAILQ_NEXT(each, in_empty_rooms);
        double left_s = linger_s - (double)(uv_hrtime() - each->emptied_ns) / 1e9;
        if (left_s > 0) {
            if (!uv_is_active((uv_handle_t *)timer)) {
                uv_timer_start(timer, on_linger, (uint64_t)ceil(left_s * 1000), 0);
            }
            return;
        }
        if (local_room_may_be_destroyed(each)) {
            evict(self, each);
            local_store_trim(&self->store, 0);
        } else {
            uv_timer_start(timer, on_linger, RETRY_FREEING_MS, 0);
        }
    }
}

static void start_lingering(local_rooms *self, local_room *emptied) {
    emptied->emptied_ns = uv_hrtime();
    TAILQ_INSERT_TAIL(&self->empty_rooms, emptied, in_empty_rooms);
    if (!uv_is_active((uv_handle_t *)&self->linger)) {
        uv_timer_start(&self->linger, on_linger, 0, 0);
    }
}

/* An empty room makes way, so that nobody can use up the rooms by passing through them. */
static bool make_way(local_rooms *self) {
    for (local_room *each = TAILQ_FIRST(&self->empty_rooms), *next;
         each && self->count >= self->store.settings.most_rooms; each = next) {
        next = TAILQ_NEXT(each, in_empty_rooms);
        if (local_room_may_be_destroyed(each)) {
            evict(self, each);
        }
    }
    return self->count < self->store.settings.most_rooms;
}

feed_refusal local_rooms_wake(local_rooms *self, const room_address *address, local_room **woken) {
    const stored_room *known = stored_rooms_find(&self->store.rooms, address);
    if (known && known->awake) {
        *woken = known->awake;
        if (!known->awake->channel) {
            TAILQ_REMOVE(&self->empty_rooms, known->awake, in_empty_rooms);
            start_lingering(self, known->awake);
        }
        return FEED_ACCEPTED;
    }
    const named_scene *from = scene_registry_find(self->scenes, address->scene);
    if (!from) {
        return FEED_UNKNOWN_SCENE;
    }
    if (!make_way(self) && !room_address_is_main(address)) {
        return FEED_TOO_MANY_ROOMS;
    }
    local_room *added = *woken = local_room_create(&self->store, address, from);
    added->keeper = self;
    TAILQ_INSERT_TAIL(&self->rooms, added, in_rooms);
    start_lingering(self, added);

    /* Only now, since its own checkpoint may have been the oldest. After a restart, the spare ones
     * are of the rooms whose viewers are about to come back. */
    size_t most_rooms = self->store.settings.most_rooms;
    self->count++;
    local_store_trim(&self->store, self->count < most_rooms ? most_rooms - self->count : 0);
    return FEED_ACCEPTED;
}

void local_rooms_refresh(local_rooms *self, local_room *target) {
    const named_scene *newer = room_newer_scene(target->room, self->scenes);
    if (newer) {
        room_reload(target->room, newer, room_epoch(target->room) + 1);
        local_room_save_if_due(target);
        uint64_t due_ns = step_timer_start(&self->timer);
        if (target->channel) {
            room_announce(target->room, target->channel, due_ns);
        }
    }
}

static feed_refusal on_open(void *source, const room_address *address, channel *out,
                            void **opened) {
    local_rooms *self = source;
    local_room *found;
    feed_refusal refusal = local_rooms_wake(self, address, &found);
    if (!refusal) {
        TAILQ_REMOVE(&self->empty_rooms, found, in_empty_rooms);
        local_rooms_refresh(self, found);
        found->channel = out;
        *opened = found;
        room_announce(found->room, out, step_timer_start(&self->timer));
    }
    return refusal;
}

static void on_close(void *opened) {
    local_room *self = opened;
    self->channel = NULL;
    room_flush(self->room);
    start_lingering(self->keeper, self);
}

static void on_write_keyframe(void *opened, buffer *out) {
    room_write_keyframe(((local_room *)opened)->room, out);
}

static void on_update(void *opened, const room_update *update) {
    local_room *self = opened;
    if (update->type == UPDATE_INPUT) {
        local_room_follow_store(self);
    } else {
        self->viewer_count += update->type == UPDATE_JOIN ? 1 : -1;
    }
    room_apply(self->room, update);
}

static void reload_some(local_rooms *self) {
    uint64_t until_ns = room_settings_reload_until(&self->store.settings);
    local_room *each = TAILQ_FIRST(&self->rooms);
    for (; each && uv_hrtime() < until_ns; each = TAILQ_NEXT(each, in_rooms)) {
        local_rooms_refresh(self, each);
    }
    self->is_reloading = each;
}

/* `main` goes first, since that is where an author looks. */
static void on_scene_changed(void *listener, const named_scene *now) {
    (void)now;
    local_rooms *self = listener;
    local_room *each;
    TAILQ_FOREACH(each, &self->rooms, in_rooms) {
        if (each->schedule.is_main) {
            local_rooms_refresh(self, each);
        }
    }
    reload_some(self);
    if (self->is_reloading) {
        step_timer_start(&self->timer);
    }
}

static void save_all(local_rooms *self) {
    local_room *each;
    TAILQ_FOREACH(each, &self->rooms, in_rooms) {
        local_room_save_if_changed(each);
    }
}

static void on_tick(void *context, uint64_t due_ns) {
    local_rooms *self = context;
    self->store.hurried_left = HURRIED_SAVES_PER_TICK;
    feed_poll(self->feed);
    local_room *each;
    TAILQ_FOREACH(each, &self->rooms, in_rooms) {
        if (each->channel) {
            step_pool_add(self->pool, each->room);
        }
    }
    step_pool_advance(self->pool);
    bool is_needed = self->is_reloading;
    TAILQ_FOREACH(each, &self->rooms, in_rooms) {
        if (each->channel) {
            const buffer *frame = room_frame(each->room);
            channel_send(each->channel, frame->bytes, frame->size, due_ns);
        }
        save_schedule_tick(&each->schedule, each->channel, self->count);
        local_room_save_if_due(each);
        is_needed |= each->channel || each->schedule.saving || each->schedule.is_due ||
                     !local_room_may_be_destroyed(each);
    }
    if (self->is_reloading) {
        reload_some(self);
    }
    if (!is_needed) {
        save_all(self);
        self->store.hurried_left = HURRIED_SAVES_PER_TICK;
        step_timer_stop(&self->timer);
    }
}

local_rooms *local_rooms_create(uv_loop_t *loop, feed *to, scene_registry *scenes,
                                const room_settings *settings, state_folder *folder) {
    static const feed_source CALLS = {on_open, on_close, on_write_keyframe, on_update,
                                      local_rooms_control};
    local_rooms *self = memory_take(1, sizeof *self);
    *self = (local_rooms){.store = {*settings, folder, .hurried_left = HURRIED_SAVES_PER_TICK},
                          .feed = to,
                          .scenes = scenes,
                          .pool = step_pool_create(settings->step_threads)};
    self->store.settings.weathers = &self->weathers;
    stored_rooms_init(&self->store.rooms);
    if (folder) {
        checkpoint_files_scan(folder, &self->store.rooms);
        local_rooms_load_weathers(self);
    }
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

void local_rooms_note_stop(local_rooms *self) {
    local_room *each;
    TAILQ_FOREACH(each, &self->rooms, in_rooms) {
        each->schedule.is_worth_storing |= each->channel != NULL;
    }
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

static void on_linger_closed(uv_handle_t *timer) {
    step_timer_close(&((local_rooms *)timer->data)->timer, on_closed);
}

static bool is_saving(const local_rooms *self) {
    const local_room *each = TAILQ_FIRST(&self->rooms);
    while (each && !each->schedule.saving) {
        each = TAILQ_NEXT(each, in_rooms);
    }
    return each;
}

static void wait_for_saves(local_rooms *self) {
    while (is_saving(self)) {
        state_folder_drain(self->store.folder);
    }
}

bool local_rooms_destroy(local_rooms *self) {
    self->scenes->changed = NULL;
    wait_for_saves(self);
    save_all(self);
    wait_for_saves(self);
    bool are_saved = true;
    for (local_room *each = TAILQ_FIRST(&self->rooms), *next; each; each = next) {
        next = TAILQ_NEXT(each, in_rooms);
        are_saved &= !each->schedule.has_failed;
        local_room_destroy(each);
    }
    step_pool_destroy(self->pool);
    stored_rooms_free(&self->store.rooms);
    weather_overrides_free(&self->weathers);
    step_timer_stop(&self->timer);
    uv_close((uv_handle_t *)&self->linger, on_linger_closed);
    return are_saved;
}

void local_rooms_write_metrics(const local_rooms *self, buffer *out) {
    metric_write(out, "rooms", "gauge", "Rooms in memory, empty ones included.", self->count);
    metric_write(out, "rooms_kept", "gauge", "Rooms that hold marks or changed values.",
                 self->store.rooms.kept_count);
    step_pool_write_metrics(self->pool, out);
    step_timer_write_metrics(&self->timer, out);
}
