#include "cluster/owner.h"

#include <inttypes.h>

#include "cluster/moment.h"
#include "cluster/site.h"

enum {
    /* After an outage, a node that kept the world gets this long to bid alone. */
    COURTESY_MS = 1000,

    MOST_CATCH_UP_STEPS = 15 * STEPS_PER_SECOND,
    CATCH_UP_WITHIN_BEAT_MS = 40, /* of many rooms taken at once, the later ones do without */
    CHECKPOINT_COMPLAINT_EVERY_MS = 60000,
};

static uint32_t higher(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static void tell_log(const owner *self, log_level level, const char *what, const char *detail) {
    const site *in = self->site;
    logger_write(in->cluster->rooms.log, level, "room %s/%s: %s%s", in->address.scene,
                 in->address.room, what, detail);
}

static void apply(void *context, const batch_entry *happened) {
    owner *self = context;
    if (happened->type == ENTRY_JOIN) {
        room_join(self->room, happened->viewer);
    } else if (happened->type == ENTRY_INPUT) {
        room_input(self->room, happened->viewer, &happened->sent);
    } else {
        room_leave(self->room, happened->viewer);
    }
}

static void call_roll(owner *self, uint64_t node) {
    self->site->cluster->tally.roll_calls++;
    site_tell_relays(self->site,
                     (packet){PACKET_ROLL_CALL, .epoch = room_epoch(self->room), .node = node});
}

static void open_epoch(owner *self) {
    scene_cache_pin(feed_scene_cache(self->site->cluster->feed),
                    room_scene(self->room)); /* for the courier */
    self->is_new_epoch = self->is_unsaved = true;
    self->save_at_ns = 0; /* so that whoever comes next knows of this epoch */
}

static void stop(owner *self, owner_state next) {
    if (self->room) {
        site_listen_to_relays(self->site, false);
        scene_cache_unpin(feed_scene_cache(self->site->cluster->feed), room_scene(self->room));
        room_destroy(self->room);
        self->room = NULL;
        muster_free(&self->muster);
    }
    vault_abandon(&self->vault);
    self->state = next;
}

static void forget_kept(owner *self) {
    buffer_free(&self->kept);
    self->kept_epoch = 0;
}

static void lapse(owner *self) {
    if (self->room) {
        tell_log(self, LEVEL_WARNING, "the lease has lapsed, so the world stops here", "");
        self->site->cluster->tally.lapses++;
        forget_kept(self);
        room_write_checkpoint(self->room, &self->kept);
        self->kept_epoch = room_epoch(self->room);
    }
    stop(self, OWNER_WAITING);
}

/* The newer of the kept world and the stored one; a new world if there is neither, or on `damage`.
 */
static room *revive(owner *self, const named_scene *from, const char *damage) {
    const site *in = self->site;
    const room_settings *settings = &in->cluster->rooms.room;
    uint32_t stored_epoch = self->vault.head.epoch;
    uint32_t epoch = higher(higher(stored_epoch, self->kept_epoch), in->epoch) + 1;
    bool takes_kept = self->kept.size > 0 && (damage || self->kept_epoch >= stored_epoch);
    const buffer *bytes = takes_kept ? &self->kept : &self->vault.bytes;
    room *revived = NULL;
    if (takes_kept || (bytes->size > 0 && !damage)) {
        checkpoint saved;
        const char *error = checkpoint_read(&saved, bytes->bytes, bytes->size);
        revived = error ? NULL : room_restore(settings, &in->address, from, epoch, &saved, &error);
        damage = error ? error : damage;
        checkpoint_free(&saved);
    }
    if (damage) {
        tell_log(self, LEVEL_WARNING, "its checkpoint is set aside: ", damage);
        vault_set_aside(&self->vault);
    }
    return revived ? revived : room_create(settings, &in->address, from, epoch);
}

static void take_over(owner *self, const char *damage) {
    site *in = self->site;
    const named_scene *from = catalog_find(in->cluster->scenes, in->address.scene);
    if (!from) {
        if (in->relay.channel) {
            channel_refuse(in->relay.channel, FEED_UNKNOWN_SCENE);
        }
        forget_kept(self);
        stop(self, OWNER_RELEASING);
        return;
    }
    self->room = revive(self, from, damage);
    forget_kept(self);
    self->state = OWNER_RUNNING;
    self->has_stepped = false;
    self->muster = (muster){apply, self, .called_all_ns = moment_now()};
    in->cluster->tally.takeovers++;
    logger_write(in->cluster->rooms.log, in->epoch ? LEVEL_INFO : LEVEL_DEBUG,
                 "room %s/%s: this node owns it, in epoch %" PRIu32, in->address.scene,
                 in->address.room, room_epoch(self->room));
    open_epoch(self);
    site_listen_to_relays(in, true);
    call_roll(self, 0);
}

static void complain(owner *self, const char *problem) {
    cluster *on = self->site->cluster;
    on->tally.checkpoint_failures++;
    pulse_doubt(&on->pulse);
    if (on->pulse.state == PULSE_GOOD && moment_now() > on->quiet_on_checkpoints_until_ns) {
        on->quiet_on_checkpoints_until_ns = moment_in(CHECKPOINT_COMPLAINT_EVERY_MS);
        tell_log(self, LEVEL_ERROR, "cannot read or write its checkpoint: ", problem);
    }
}

static void on_vault(void *context, vault_outcome outcome, const char *problem) {
    owner *self = context;
    if (outcome == VAULT_FAILED) {
        complain(self, problem);
        self->is_unsaved |= self->state == OWNER_RUNNING;
    }
    if (outcome == VAULT_OUTRANKED || (outcome == VAULT_FAILED && self->state == OWNER_LOADING)) {
        stop(self, OWNER_RELEASING);
    } else if (self->state == OWNER_LOADING && lease_is_held(&self->lease)) {
        take_over(self, problem);
    }
    owner_tend(self);
}

static void save(owner *self) {
    buffer bytes = {0};
    room_write_checkpoint(self->room, &bytes);
    self->is_unsaved = false;
    self->save_at_ns = moment_in((uint64_t)(self->site->cluster->rooms.checkpoint_s * 1000));
    vault_save(&self->vault, room_epoch(self->room), &bytes);
}

static bool may_bid(const owner *self) {
    const pulse *health = &self->site->cluster->pulse;
    bool is_our_turn = self->kept.size > 0 || !health->recovered_ns ||
                       moment_now() > moment_after(health->recovered_ns, COURTESY_MS);
    return health->state == PULSE_GOOD && is_our_turn && site_is_leaderless(self->site);
}

static void tend_releasing(owner *self) {
    if (lease_is_busy(&self->lease)) {
        return;
    }
    if (lease_is_held(&self->lease)) {
        lease_release(&self->lease);
        return;
    }
    self->state = OWNER_WAITING;
    if (self->site->leader == self->site->cluster->node) {
        site_tell_relays(self->site, (packet){PACKET_VACANCY, .epoch = self->site->epoch});
    }
}

static void tend_waiting(owner *self) {
    bool is_wanted = site_is_wanted(self->site);
    if (lease_is_held(&self->lease) && is_wanted) {
        self->state = OWNER_LOADING;
        vault_load(&self->vault);
    } else if (lease_is_held(&self->lease)) {
        self->state = OWNER_RELEASING;
    } else if (is_wanted && may_bid(self)) {
        lease_pursue(&self->lease);
    }
}

static void tend_holding(owner *self) {
    lease_pursue(&self->lease);
    if (self->state == OWNER_RUNNING && !site_is_wanted(self->site)) {
        self->state = OWNER_SAVING;
    }
    if (self->state == OWNER_LOADING || vault_is_busy(&self->vault)) {
        return;
    }
    if (self->is_unsaved && (self->state == OWNER_SAVING || moment_now() >= self->save_at_ns)) {
        save(self);
    } else if (self->state == OWNER_SAVING) {
        stop(self, OWNER_RELEASING);
    }
}

static bool is_holding(const owner *self) {
    return self->state != OWNER_WAITING && self->state != OWNER_RELEASING;
}

void owner_tend(owner *self) {
    if (is_holding(self) && !lease_is_held(&self->lease)) {
        lapse(self);
    }
    if (self->state == OWNER_WAITING) {
        tend_waiting(self);
    } else if (is_holding(self)) {
        tend_holding(self);
    }
    if (self->state == OWNER_RELEASING) {
        tend_releasing(self);
    }
}

/* Viewers' clocks, and so their breeze, have run on since the checkpoint. The world joins them. */
static void catch_up(owner *self, uint64_t due_ns) {
    const cluster *on = self->site->cluster;
    uint64_t steps_per_frame = STEPS_PER_SECOND / on->rooms.room.rate;
    uint64_t behind = relay_step_at(&self->site->relay, due_ns) - room_step(self->room);
    if (behind <= MOST_CATCH_UP_STEPS &&
        moment_now() < moment_after(on->beat_began_ns, CATCH_UP_WITHIN_BEAT_MS)) {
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
        site_tell_relays(self->site, sent);
    }
}

void owner_step(owner *self, uint64_t due_ns) {
    if (!owner_is_running(self) || !lease_is_held(&self->lease)) {
        return;
    }
    muster_sweep(&self->muster, moment_now());
    if (!self->has_stepped) {
        self->has_stepped = true;
        catch_up(self, due_ns);
    }
    if (self->muster.viewers > 0) {
        const buffer *delta = room_advance(self->room);
        self->is_unsaved = true;
        if (!self->is_new_epoch) {
            publish(self, (packet){PACKET_FRAME, .body = span_of(delta)}, due_ns);
        }
    }
    if (self->is_new_epoch || self->owes_opening) {
        self->is_new_epoch = self->owes_opening = false;
        buffer keyframe = {0};
        room_write_keyframe(self->room, &keyframe);
        span greeting = span_of(room_hello(self->room));
        publish(self, (packet){PACKET_OPENING, .head = greeting, .body = span_of(&keyframe)},
                due_ns);
        buffer_free(&keyframe);
    }
}

void owner_begin_epoch(owner *self, uint32_t above) {
    const site *in = self->site;
    const named_scene *from = catalog_find(in->cluster->scenes, in->address.scene);
    if (!owner_is_running(self)) {
        return;
    }
    if (!from) {
        self->state = OWNER_SAVING;
        return;
    }
    scene_cache_unpin(feed_scene_cache(in->cluster->feed), room_scene(self->room));
    room_reload(self->room, from, higher(above, room_epoch(self->room)) + 1);
    open_epoch(self);
}

/* A relay that remembers a later epoch than ours ignores us. It happens when NATS has lost its
 * store, and since the lease is ours, we are right to go above it. */
static void hear_ask(owner *self, const packet *ask) {
    uint32_t epoch = room_epoch(self->room);
    if (ask->epoch > epoch || (ask->epoch == epoch && ask->node != self->site->cluster->node)) {
        owner_begin_epoch(self, ask->epoch);
    }
    self->owes_opening = true;
}

void owner_hear_relay(owner *self, const packet *heard) {
    if (!owner_is_running(self) || !lease_is_held(&self->lease)) {
        return;
    }
    if (heard->type == PACKET_ASK) {
        hear_ask(self, heard);
    } else if (heard->type == PACKET_BATCH) {
        if (muster_hear(&self->muster, heard, moment_now())) {
            call_roll(self, heard->sender);
        }
        if (self->muster.viewers == 0) {
            room_flush(self->room); /* it will not be stepped for a while */
        }
    }
}

void owner_hear_rival(owner *self, const packet *heard) {
    if (self->room && heard->epoch >= room_epoch(self->room)) {
        tell_log(self, LEVEL_WARNING, "another node has taken it over", "");
        self->site->cluster->tally.lapses++;
        stop(self, OWNER_RELEASING);
    }
    if (heard->epoch > self->kept_epoch) {
        forget_kept(self);
    }
    if (heard->type == PACKET_VACANCY && self->state == OWNER_WAITING) {
        lease_hurry(&self->lease);
        owner_tend(self);
    }
}

static void on_lease(void *context) {
    owner_tend(context);
}

void owner_init(owner *self, site *in) {
    const cluster *on = in->cluster;
    *self = (owner){.site = in};
    lease_init(&self->lease, &on->leases, in->key, on->node, on_lease, self);
    vault_init(&self->vault, &on->checkpoints, in->key, on->node, on_vault, self);
}

void owner_free(owner *self) {
    stop(self, OWNER_WAITING);
    forget_kept(self);
    lease_free(&self->lease);
}

bool owner_is_running(const owner *self) {
    return self->state == OWNER_RUNNING;
}

bool owner_has_world(const owner *self) {
    return self->room || self->kept.size > 0;
}

bool owner_is_idle(const owner *self) {
    return self->state == OWNER_WAITING && !lease_is_busy(&self->lease);
}
