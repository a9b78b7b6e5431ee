#include "cluster/rooms/owner.h"

#include <inttypes.h>

#include "cluster/nats/boot_clock.h"

enum {
    /* After an outage, a node that kept the world gets this long to take the lease first. */
    HEAD_START_MS = 1000,

    MOST_CATCH_UP_STEPS = 15 * STEPS_PER_SECOND,
    CATCH_UP_WITHIN_TICK_MS = 40, /* of many rooms taken at once, the later ones skip it */
    LOG_FAILURE_EVERY_MS = 60000,
};

static uint32_t higher(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static void log_room(const owner *self, log_level level, const char *what, const char *detail) {
    const room_link *link = self->link;
    logger_write(link->node->settings.log, level, "room %s/%s: %s%s", link->address.scene,
                 link->address.room, what, detail);
}

static void apply(void *context, const room_update *update) {
    room_apply(((owner *)context)->room, update);
}

/* Whatever our own relay needs in return is sent at the next tick. */
static void send_to_relays(owner *self, packet sent) {
    sent.sender = self->link->node->id;
    room_link_publish(self->link, SUBJECT_OF_FRAMES, &sent);
    if (room_link_accept(self->link, &sent)) {
        relay_receive(self->relay, &sent, uv_hrtime());
    }
}

static void send_roll_call(owner *self, uint64_t node) {
    self->link->node->counters.roll_calls++;
    send_to_relays(self, (packet){PACKET_ROLL_CALL, .epoch = room_epoch(self->room), .node = node});
}

static void open_epoch(owner *self) {
    scene_cache_pin(feed_scene_cache(self->link->node->feed),
                    room_scene(self->room)); /* for the scene fetcher */
    self->is_new_epoch = self->is_unsaved = true;
    self->save_at_ns = 0; /* so that whoever comes next knows of this epoch */
}

static void stop(owner *self, owner_state next) {
    if (self->room) {
        room_link_listen(self->link, SUBJECT_OF_INPUTS, false);
        scene_cache_unpin(feed_scene_cache(self->link->node->feed), room_scene(self->room));
        room_destroy(self->room);
        self->room = NULL;
        membership_free(&self->membership);
    }
    checkpoint_store_abandon(&self->store);
    self->state = next;
}

static void forget_kept(owner *self) {
    buffer_free(&self->kept);
    self->kept_epoch = 0;
}

static void lapse(owner *self) {
    if (self->room) {
        log_room(self, LEVEL_WARNING, "the lease has lapsed, so the world stops here", "");
        self->link->node->counters.lapses++;
        forget_kept(self);
        room_write_checkpoint(self->room, &self->kept);
        self->kept_epoch = room_epoch(self->room);
    }
    stop(self, OWNER_WAITING);
}

/* The newer of the kept world and the stored one; a new world if neither can be opened. */
static room *restore_room(owner *self, const named_scene *from, const char *damage) {
    const room_link *link = self->link;
    const room_settings *settings = &link->node->settings;
    uint32_t stored_epoch = self->store.head.epoch;
    uint32_t epoch = higher(higher(stored_epoch, self->kept_epoch), link->epoch) + 1;
    bool takes_kept = self->kept.size > 0 && (damage || self->kept_epoch >= stored_epoch);
    const buffer *bytes = takes_kept ? &self->kept : &self->store.bytes;
    room *restored = NULL;
    if (takes_kept || (bytes->size > 0 && !damage)) {
        checkpoint saved;
        const char *error = checkpoint_read(&saved, bytes->bytes, bytes->size);
        restored =
            error ? NULL : room_restore(settings, &link->address, from, epoch, &saved, &error);
        damage = error ? error : damage;
        checkpoint_free(&saved);
    }
    if (damage) {
        log_room(self, LEVEL_WARNING, "its checkpoint is set aside: ", damage);
        checkpoint_store_set_aside(&self->store);
    }
    return restored ? restored : room_create(settings, &link->address, from, epoch);
}

static void take_over(owner *self, const char *damage) {
    room_link *link = self->link;
    const named_scene *from = scene_registry_find(link->node->scenes, link->address.scene);
    if (!from) {
        if (self->relay->channel) {
            channel_refuse(self->relay->channel, FEED_UNKNOWN_SCENE);
        }
        forget_kept(self);
        stop(self, OWNER_RELEASING);
        return;
    }
    self->room = restore_room(self, from, damage);
    forget_kept(self);
    self->state = OWNER_RUNNING;
    self->has_stepped = false;
    self->membership = (membership){apply, self, .called_all_ns = boot_clock_now()};
    link->node->counters.takeovers++;
    logger_write(link->node->settings.log, link->epoch ? LEVEL_INFO : LEVEL_DEBUG,
                 "room %s/%s: this node owns it, in epoch %" PRIu32, link->address.scene,
                 link->address.room, room_epoch(self->room));
    open_epoch(self);
    room_link_listen(link, SUBJECT_OF_INPUTS, true);
    send_roll_call(self, 0);
}

static void note_checkpoint_failure(owner *self, const char *problem) {
    cluster_node *node = self->link->node;
    node->counters.checkpoint_failures++;
    health_check_recheck_buckets(&node->health);
    if (node->health.state == HEALTH_CHECK_GOOD &&
        boot_clock_now() > node->quiet_on_checkpoints_until_ns) {
        node->quiet_on_checkpoints_until_ns = boot_clock_in(LOG_FAILURE_EVERY_MS);
        log_room(self, LEVEL_ERROR, "cannot read or write its checkpoint: ", problem);
    }
}

static void on_store(void *context, checkpoint_store_outcome outcome, const char *problem) {
    owner *self = context;
    if (outcome == CHECKPOINT_STORE_FAILED) {
        note_checkpoint_failure(self, problem);
        self->is_unsaved |= self->state == OWNER_RUNNING;
    }
    if (outcome == CHECKPOINT_STORE_SUPERSEDED ||
        (outcome == CHECKPOINT_STORE_FAILED && self->state == OWNER_LOADING)) {
        stop(self, OWNER_RELEASING);
    } else if (self->state == OWNER_LOADING && lease_is_held(&self->lease)) {
        take_over(self, problem);
    }
    owner_update(self);
}

static void save(owner *self) {
    buffer bytes = {0};
    room_write_checkpoint(self->room, &bytes);
    self->is_unsaved = false;
    self->save_at_ns = boot_clock_in((uint64_t)(self->link->node->settings.checkpoint_s * 1000));
    checkpoint_store_save(&self->store, room_epoch(self->room), &bytes);
}

static bool may_acquire(const owner *self) {
    const health_check *health = &self->link->node->health;
    bool is_our_turn = self->kept.size > 0 || !health->recovered_ns ||
                       boot_clock_now() > boot_clock_after(health->recovered_ns, HEAD_START_MS);
    return health->state == HEALTH_CHECK_GOOD && is_our_turn && room_link_is_silent(self->link);
}

static void update_releasing(owner *self) {
    if (lease_is_busy(&self->lease)) {
        return;
    }
    if (lease_is_held(&self->lease)) {
        lease_release(&self->lease);
        return;
    }
    self->state = OWNER_WAITING;
    if (room_link_owner_is_here(self->link)) {
        send_to_relays(self, (packet){PACKET_LEASE_RELEASED, .epoch = self->link->epoch});
    }
}

static void update_waiting(owner *self) {
    bool is_wanted = owner_is_wanted(self);
    if (lease_is_held(&self->lease) && is_wanted) {
        self->state = OWNER_LOADING;
        checkpoint_store_load(&self->store);
    } else if (lease_is_held(&self->lease)) {
        self->state = OWNER_RELEASING;
    } else if (is_wanted && may_acquire(self)) {
        lease_acquire(&self->lease);
    }
}

static void update_holding(owner *self) {
    lease_acquire(&self->lease);
    if (self->state == OWNER_RUNNING && !owner_is_wanted(self)) {
        self->state = OWNER_SAVING;
    }
    if (self->state == OWNER_LOADING || checkpoint_store_is_busy(&self->store)) {
        return;
    }
    if (self->is_unsaved && (self->state == OWNER_SAVING || boot_clock_now() >= self->save_at_ns)) {
        save(self);
    } else if (self->state == OWNER_SAVING) {
        stop(self, OWNER_RELEASING);
    }
}

static bool is_holding(const owner *self) {
    return self->state != OWNER_WAITING && self->state != OWNER_RELEASING;
}

void owner_update(owner *self) {
    if (is_holding(self) && !lease_is_held(&self->lease)) {
        lapse(self);
    }
    if (self->state == OWNER_WAITING) {
        update_waiting(self);
    } else if (is_holding(self)) {
        update_holding(self);
    }
    if (self->state == OWNER_RELEASING) {
        update_releasing(self);
    }
}

/* Viewers' clocks have run on since the checkpoint, so the world is stepped up to them. */
static void catch_up(owner *self, uint64_t due_ns) {
    const cluster_node *node = self->link->node;
    uint64_t steps_per_frame = STEPS_PER_SECOND / node->settings.rate;
    uint64_t behind = relay_step_at(self->relay, due_ns) - room_step(self->room);
    if (behind <= MOST_CATCH_UP_STEPS &&
        boot_clock_now() < boot_clock_after(node->tick_began_ns, CATCH_UP_WITHIN_TICK_MS)) {
        for (; behind > steps_per_frame; behind -= steps_per_frame) {
            room_advance(self->room);
        }
    }
}

static void publish(owner *self, packet sent, uint64_t due_ns) {
    if (lease_is_held(&self->lease)) {
        sent.epoch = room_epoch(self->room);
        sent.due_ns = due_ns;
        sent.late_ns = uv_hrtime() - due_ns;
        send_to_relays(self, sent);
    }
}

void owner_step(owner *self, uint64_t due_ns) {
    if (!owner_is_running(self) || !lease_is_held(&self->lease)) {
        return;
    }
    membership_sweep(&self->membership, boot_clock_now());
    if (!self->has_stepped) {
        self->has_stepped = true;
        catch_up(self, due_ns);
    }
    if (self->membership.viewer_count > 0) {
        const buffer *delta = room_advance(self->room);
        self->is_unsaved = true;
        if (!self->is_new_epoch) {
            publish(self, (packet){PACKET_FRAME, .body = span_of(delta)}, due_ns);
        }
    }
    if (self->is_new_epoch || self->is_snapshot_due) {
        self->is_new_epoch = self->is_snapshot_due = false;
        buffer keyframe = {0};
        room_write_keyframe(self->room, &keyframe);
        span shared_hello = span_of(room_hello(self->room));
        publish(self, (packet){PACKET_SNAPSHOT, .head = shared_hello, .body = span_of(&keyframe)},
                due_ns);
        buffer_free(&keyframe);
    }
}

void owner_begin_epoch(owner *self, uint32_t above) {
    const room_link *link = self->link;
    const named_scene *from = scene_registry_find(link->node->scenes, link->address.scene);
    if (!owner_is_running(self)) {
        return;
    }
    if (!from) {
        self->state = OWNER_SAVING;
        return;
    }
    scene_cache_unpin(feed_scene_cache(link->node->feed), room_scene(self->room));
    room_reload(self->room, from, higher(above, room_epoch(self->room)) + 1);
    open_epoch(self);
}

/* A relay that remembers a later epoch than ours ignores us. It happens when NATS has lost its
 * store, and since the lease is ours, we start an epoch above that one. */
static void receive_snapshot_request(owner *self, const packet *ask) {
    uint32_t epoch = room_epoch(self->room);
    if (ask->epoch > epoch || (ask->epoch == epoch && ask->node != self->link->node->id)) {
        owner_begin_epoch(self, ask->epoch);
    }
    self->is_snapshot_due = true;
}

void owner_receive_relay(owner *self, const packet *heard) {
    if (!owner_is_running(self) || !lease_is_held(&self->lease)) {
        return;
    }
    if (heard->type == PACKET_SNAPSHOT_WANTED) {
        receive_snapshot_request(self, heard);
    } else if (heard->type == PACKET_BATCH) {
        if (membership_receive(&self->membership, heard, boot_clock_now())) {
            send_roll_call(self, heard->sender);
        }
        if (self->membership.viewer_count == 0) {
            room_flush(self->room); /* it will not be stepped for a while */
        }
    }
}

void owner_receive_rival(owner *self, const packet *heard) {
    if (self->room && heard->epoch >= room_epoch(self->room)) {
        log_room(self, LEVEL_WARNING, "another node has taken it over", "");
        self->link->node->counters.lapses++;
        stop(self, OWNER_RELEASING);
    }
    if (heard->epoch > self->kept_epoch) {
        forget_kept(self);
    }
    if (heard->type == PACKET_LEASE_RELEASED && self->state == OWNER_WAITING) {
        lease_skip_wait(&self->lease);
        owner_update(self);
    }
}

static void on_lease(void *context) {
    owner_update(context);
}

void owner_init(owner *self, room_link *link, relay *local) {
    const cluster_node *node = link->node;
    *self = (owner){link, local, .watched_ns = boot_clock_now()};
    lease_init(&self->lease, &node->leases, link->key, node->id, on_lease, self);
    self->store = (checkpoint_store){
        &node->checkpoints, link->key, node->id, on_store, self, .request.context = &self->store};
}

void owner_free(owner *self) {
    stop(self, OWNER_WAITING);
    forget_kept(self);
    lease_free(&self->lease);
}

bool owner_is_running(const owner *self) {
    return self->state == OWNER_RUNNING;
}

bool owner_is_wanted(const owner *self) {
    const cluster_node *node = self->link->node;
    uint64_t linger_ms = (uint64_t)(node->settings.linger_s * 1000);
    bool lingers = (self->room || self->kept.size > 0) && !self->is_evicted &&
                   (self->membership.viewer_count > 0 ||
                    boot_clock_now() < boot_clock_after(self->watched_ns, linger_ms));
    return !node->has_resigned && (self->relay->channel || lingers);
}

bool owner_is_idle(const owner *self) {
    return self->state == OWNER_WAITING && !lease_is_busy(&self->lease);
}
