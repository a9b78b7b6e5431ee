#include "cluster/cluster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cluster/moment.h"
#include "cluster/site.h"

enum {
    CHORES_EVERY_MS = 200,
    FIRST_ATTEMPT_MS = 5000,
    RESIGN_WITHIN_MS = 2000,
    MOST_STORED_VALUES = 100000,
};

static const uint64_t CHECKPOINT_AGE_MS = (uint64_t)30 * 24 * 3600 * 1000;

/* Sets `*place` to where the key is, or would go. NULL if it is not there. */
static site *locate(const cluster *self, const char *key, size_t *place) {
    size_t low = 0;
    for (size_t high = self->site_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(self->sites[middle]->key, key);
        if (order == 0) {
            return self->sites[middle];
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    *place = low;
    return NULL;
}

/* At the limit, a room with no viewers of ours is handed over: the one that has been without any
 * viewers for longest, so that nobody can use up the rooms by passing through them. */
static bool make_room(cluster *self) {
    size_t counted = 0;
    site *oldest = NULL;
    for (size_t i = 0; i < self->site_count; i++) {
        site *each = self->sites[i];
        counted += !each->is_evicted;
        if (!each->is_evicted && !each->relay.channel &&
            (!oldest || each->watched_ns < oldest->watched_ns)) {
            oldest = each;
        }
    }
    if (counted >= self->rooms.most_rooms && oldest) {
        oldest->is_evicted = true;
    }
    return counted < self->rooms.most_rooms || oldest;
}

static feed_refusal on_open(void *source, const room_address *address, channel *out,
                            void **opened) {
    cluster *self = source;
    char key[SITE_KEY_SIZE];
    size_t place = 0;
    site_write_key(address, key);
    site *found = locate(self, key, &place);
    if (!found && !catalog_find(self->scenes, address->scene)) {
        return FEED_UNKNOWN_SCENE;
    }
    if ((!found || found->is_evicted) && !make_room(self)) {
        return FEED_TOO_MANY_ROOMS;
    }
    if (!found) {
        self->sites =
            memory_grow(self->sites, &self->site_capacity, self->site_count + 1, sizeof(site *));
        memmove(self->sites + place + 1, self->sites + place,
                (self->site_count++ - place) * sizeof(site *));
        found = self->sites[place] = site_create(self, address);
    }
    found->is_evicted = false;
    *opened = &found->relay;
    relay_open(&found->relay, out);
    owner_tend(&found->owner);
    metronome_start(&self->metronome);
    return FEED_ACCEPTED;
}

static void on_close(void *opened) {
    relay_close(opened);
}

static void on_write_keyframe(void *opened, buffer *out) {
    stream_write_keyframe(&((relay *)opened)->follower.stream, out);
}

static void on_join(void *opened, uint32_t viewer) {
    roster_join(&((relay *)opened)->roster, viewer);
}

static void on_input(void *opened, uint32_t viewer, const input *sent) {
    roster_input(&((relay *)opened)->roster, viewer, sent);
}

static void on_leave(void *opened, uint32_t viewer) {
    roster_leave(&((relay *)opened)->roster, viewer);
}

static void on_scene_changed(void *listener, const named_scene *now) {
    cluster *self = listener;
    for (size_t i = 0; i < self->site_count; i++) {
        site *each = self->sites[i];
        if (strcmp(each->address.scene, now->name) == 0) {
            owner_begin_epoch(&each->owner, each->epoch);
            relay_compare_scenes(&each->relay);
        }
    }
}

/* `rest` is KEY.frames or KEY.inputs. */
static void hear_in_room(cluster *self, const char *rest, const packet *heard,
                         uint64_t arrived_ns) {
    const char *last_dot = strrchr(rest, '.');
    char key[SITE_KEY_SIZE];
    size_t place;
    snprintf(key, sizeof key, "%.*s", last_dot ? (int)(last_dot - rest) : 0, rest);
    site *found = last_dot ? locate(self, key, &place) : NULL;
    if (found && strcmp(last_dot + 1, SUBJECT_OF_FRAMES) == 0) {
        site_hear_owner(found, heard, arrived_ns);
    } else if (found) {
        owner_hear_relay(&found->owner, heard);
    }
}

static void on_message(void *context, const char *subject, span bytes, uint64_t arrived_ns) {
    cluster *self = context;
    size_t root_size = strlen(self->room_subjects);
    packet heard;
    if (!packet_read(&heard, bytes) || heard.sender == self->node) {
        self->tally.bad_packets++;
    } else if (strncmp(subject, self->room_subjects, root_size) == 0) {
        hear_in_room(self, subject + root_size, &heard, arrived_ns);
    } else {
        courier_hear(&self->courier, &heard);
    }
}

static void on_connection(void *context, report_type what, const char *text) {
    pulse_hear_connection(&((cluster *)context)->pulse, what, text);
}

static void on_beat(void *context, uint64_t due_ns) {
    cluster *self = context;
    feed_poll(self->feed);
    broker_poll(self->broker);
    self->beat_began_ns = moment_now();
    size_t kept = 0;
    for (size_t i = 0; i < self->site_count; i++) {
        if (site_beat(self->sites[i], due_ns)) {
            self->sites[kept++] = self->sites[i];
        } else {
            site_destroy(self->sites[i]);
        }
    }
    self->site_count = kept;
    if (kept == 0) {
        metronome_stop(&self->metronome);
    }
}

static void do_chores(cluster *self) {
    broker_poll(self->broker);
    pulse_tend(&self->pulse);
    numbers_tend(&self->numbers, self->pulse.state == PULSE_GOOD);
    courier_sweep(&self->courier);
}

static void on_chores(uv_timer_t *timer) {
    do_chores(timer->data);
}

static void name_things(cluster *self, const cluster_settings *settings) {
    if (uv_random(NULL, NULL, &self->node, sizeof self->node, 0, NULL) != 0) {
        self->node = uv_hrtime() << 20 ^ (uint64_t)uv_os_getpid();
    }
    self->node |= 1; /* 0 is nobody */
    const char *prefix = settings->prefix;
    snprintf(self->room_subjects, sizeof self->room_subjects, "%s.v1.room.", prefix);
    snprintf(self->node_subjects, sizeof self->node_subjects, "%s.v1.node.", prefix);
    snprintf(self->leases.name, sizeof self->leases.name, "%s-leases", prefix);
    snprintf(self->checkpoints.name, sizeof self->checkpoints.name, "%s-checkpoints", prefix);
}

cluster *cluster_create(uv_loop_t *loop, feed *to, catalog *scenes, const host_settings *rooms,
                        const cluster_settings *settings) {
    static const feed_source CALLS = {on_open, on_close, on_write_keyframe,
                                      on_join, on_input, on_leave};
    static const broker_listener LISTENER = {on_message, on_connection};
    cluster *self = memory_take(1, sizeof *self);
    *self = (cluster){
        .rooms = *rooms,
        .loop = loop,
        .feed = to,
        .scenes = scenes,
        .leases = {.max_age_ms = LEASE_MS, .most_values = -1, .replicas = settings->replicas},
        .checkpoints = {.is_on_disk = true,
                        .max_age_ms = CHECKPOINT_AGE_MS,
                        .most_values = MOST_STORED_VALUES,
                        .replicas = settings->replicas},
    };
    name_things(self, settings);
    self->broker = broker_create(loop, &settings->nats, self->node, &LISTENER, self);
    self->leases.broker = self->checkpoints.broker = self->broker;
    self->pulse = (pulse){to, &self->leases, &self->checkpoints, self->node, .log = rooms->log};
    pulse_init(&self->pulse);
    numbers_init(&self->numbers, to, &self->checkpoints, self->node);
    self->courier = (courier){loop, self->broker, feed_scene_cache(to), self->node_subjects,
                              .node = self->node};
    courier_subscribe(&self->courier);

    metronome_init(&self->metronome, loop, rooms->room.rate, on_beat, self);
    uv_timer_init(loop, &self->chores);
    self->chores.data = self;
    uv_timer_start(&self->chores, on_chores, CHORES_EVERY_MS, CHORES_EVERY_MS);
    scenes->changed = on_scene_changed;
    scenes->listener = self;
    feed_attach(to, &CALLS, self);
    return self;
}

/* This and cluster_resign run while the loop does not, and no viewer waits on them. */
bool cluster_connect(cluster *self) {
    const pulse *health = &self->pulse;
    uint64_t deadline_ns = moment_in(FIRST_ATTEMPT_MS);
    while (health->state != PULSE_DEGRADED && !self->numbers.has_block &&
           moment_now() < deadline_ns) {
        uv_sleep(1);
        do_chores(self);
    }
    if (health->state == PULSE_STARTING && !self->broker->is_up) {
        pulse_hear_connection(&self->pulse, REPORT_DOWN, "NATS has not answered yet");
    }
    return !health->is_rejected;
}

void cluster_resign(cluster *self) {
    self->has_resigned = true;
    uint64_t deadline_ns = moment_in(RESIGN_WITHIN_MS);
    for (bool is_done = false; !is_done && self->broker->is_up && moment_now() < deadline_ns;) {
        is_done = true;
        for (size_t i = 0; i < self->site_count; i++) {
            owner_tend(&self->sites[i]->owner);
            is_done &= owner_is_idle(&self->sites[i]->owner);
        }
        broker_poll(self->broker);
        uv_sleep(1);
    }
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

static void on_chores_closed(uv_handle_t *timer) {
    metronome_close(&((cluster *)timer->data)->metronome, on_closed);
}

void cluster_destroy(cluster *self) {
    self->scenes->changed = NULL;
    metronome_stop(&self->metronome);
    for (size_t i = 0; i < self->site_count; i++) {
        site_destroy(self->sites[i]);
    }
    free(self->sites);
    courier_free(&self->courier);
    numbers_free(&self->numbers);
    pulse_free(&self->pulse);
    broker_destroy(self->broker);
    uv_close((uv_handle_t *)&self->chores, on_chores_closed);
}
