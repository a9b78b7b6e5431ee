#include "cluster/rooms/owner.h"

#include <inttypes.h>
#include <string.h>

#include "cluster/nats/boot_clock.h"

enum {
    /* After an outage, a node that kept the world gets this long to take the lease first. */
    HEAD_START_MS = 1000,

    MOST_CATCH_UP_STEPS = 15 * STEPS_PER_SECOND,
    CATCH_UP_WITHIN_TICK_MS = 40, /* of many rooms taken at once, the later ones skip it */
    LOG_FAILURE_EVERY_MS = 60000,
    COMMANDED_MS = 1000, /* a command makes the room wanted for this long */
};

static uint32_t higher(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static void log_room(const owner *self, log_level level, const char *what, const char *detail) {
    const room_link *link = self->link;
    logger_write(link->node->settings.log, level, "room %s/%s: %s%s", link->address.scene,
                 link->address.room, what, detail);
}

static bool has_place(const owner *self, size_t most_kept) {
    return self->schedule.is_main || self->is_kept ||
           self->link->node->sweeper.kept_count < most_kept;
}

static void apply(void *context, const room_update *update) {
    owner *self = context;
    cluster_node *node = self->link->node;
    bool is_full = !has_place(self, node->settings.most_checkpoints);
    if (update->type == UPDATE_INPUT &&
        room_refuse_marks(self->room, is_full || self->schedule.has_failed) && is_full) {
        room_settings_warn_full(&node->settings, &self->link->address,
                                &node->quiet_on_full_until_ns);
    }
    if (update->type == UPDATE_INPUT && update->sent.type != INPUT_VIEWER) {
        self->disturbed_ns = node->tick_began_ns;
    }
    room_apply(self->room, update);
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
    self->is_new_epoch = true;
}

static void stop(owner *self, owner_state next) {
    if (self->room) {
        scene_cache_unpin(feed_scene_cache(self->link->node->feed), room_scene(self->room));
        room_destroy(self->room);
        self->room = NULL;
        membership_free(&self->membership);
        save_schedule_free(&self->schedule);
    }
    checkpoint_store_abandon(&self->store);
    self->state = next;
}

static void forget_lapsed(owner *self) {
    buffer_free(&self->lapsed);
    self->lapsed_epoch = 0;
    self->is_lapsed_at_risk = false;
}

static void lapse(owner *self) {
    if (self->room) {
        log_room(self, LEVEL_WARNING, "the lease has lapsed, so the world stops here", "");
        self->link->node->counters.lapses++;
        forget_lapsed(self);
        room_write_checkpoint(self->room, &self->lapsed);
        self->lapsed_epoch = room_epoch(self->room);
        self->lapsed_over = self->store.head;
        self->is_lapsed_at_risk = owner_is_at_risk(self);
    }
    stop(self, OWNER_WAITING);
}

/* Another owner's checkpoint may hold commands that were acknowledged, whatever its epoch. */
static bool has_another_saved(const owner *self) {
    const packet *head = &self->store.head;
    return head->sender && head->sender != self->link->node->id &&
           (head->sender != self->lapsed_over.sender || head->serial != self->lapsed_over.serial);
}

/* The newer of the lapsed world and the stored one; a new world if neither can be opened. */
static room *restore_room(owner *self, const named_scene *from, const char *damage) {
    const room_link *link = self->link;
    const room_settings *settings = &link->node->settings;
    uint32_t stored_epoch = self->store.head.epoch;
    uint32_t epoch = higher(higher(stored_epoch, self->lapsed_epoch), link->epoch) + 1;
    bool takes_lapsed = self->lapsed.size > 0 && (damage || !has_another_saved(self));
    const buffer *bytes = takes_lapsed ? &self->lapsed : &self->store.bytes;
    room *restored = NULL;
    if (takes_lapsed || (bytes->size > 0 && !damage)) {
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

/* A roll call costs the inputs that are on their way, so a hand-over brings the viewers along. */
static void learn_viewers(owner *self) {
    self->membership = (membership){apply, .context = self};
    room_link_listen_to_inputs(self->link, true);
    if (self->handover.state == HANDOVER_TRANSFERRED) {
        membership_receive_bundle(&self->membership, span_of(&self->handover.lists),
                                  boot_clock_now());
        room_link_accept(
            self->link, &(packet){.sender = self->link->node->id, .epoch = room_epoch(self->room)});
    } else {
        handover_end(&self->handover);
        self->membership.called_all_ns = boot_clock_now();
        send_roll_call(self, 0);
    }
}

static void apply_backlog(owner *self) {
    if (self->handover.state == HANDOVER_TRANSFERRED) {
        membership_receive_bundle(&self->membership, span_of(&self->handover.backlog),
                                  boot_clock_now());
        handover_end(&self->handover);
    }
}

static void take_over(owner *self, const char *damage) {
    room_link *link = self->link;
    const named_scene *from = scene_registry_find(link->node->scenes, link->address.scene);
    if (!from) {
        if (self->relay->channel) {
            channel_refuse(self->relay->channel, FEED_UNKNOWN_SCENE);
        }
        forget_lapsed(self);
        stop(self, OWNER_RELEASING);
        return;
    }
    self->room = restore_room(self, from, damage);
    save_schedule_init(&self->schedule, &link->node->settings, &link->address,
                       self->store.revision > 0 || self->lapsed.size > 0,
                       link->node->counters.takeovers);
    save_schedule_note(&self->schedule, self->is_lapsed_at_risk ? CHANGE_KEPT : CHANGE_NONE);
    self->is_kept = self->store.head_stamp.keep_until_s > 0;
    forget_lapsed(self);
    self->state = OWNER_RUNNING;
    self->has_stepped = false;
    self->disturbed_ns = boot_clock_now();
    link->node->counters.takeovers++;
    logger_write(link->node->settings.log, link->epoch ? LEVEL_INFO : LEVEL_DEBUG,
                 "room %s/%s: this node owns it, in epoch %" PRIu32, link->address.scene,
                 link->address.room, room_epoch(self->room));
    open_epoch(self);
    learn_viewers(self);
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

static void note_keeping(owner *self) {
    cluster_node *node = self->link->node;
    bool is_kept = self->store.head_stamp.keep_until_s > 0;
    if (is_kept != self->is_kept) {
        self->is_kept = is_kept;
        node->sweeper.kept_count += is_kept;
        bucket_sweeper_recount(&node->sweeper);
        peers_send_to_all(&node->peers, (packet){.type = PACKET_STORE_CHANGED});
    }
}

/* Once the lease has lapsed, a successor may have loaded the checkpoint before this one. */
static void on_store(void *context, checkpoint_store_outcome outcome, const char *problem) {
    owner *self = context;
    if (outcome == CHECKPOINT_STORE_FAILED) {
        note_checkpoint_failure(self, problem);
    } else if (outcome == CHECKPOINT_STORE_SAVED) {
        note_keeping(self);
    }
    if (outcome == CHECKPOINT_STORE_SUPERSEDED ||
        (outcome == CHECKPOINT_STORE_FAILED && self->state == OWNER_LOADING)) {
        stop(self, OWNER_RELEASING);
    } else if (lease_is_held(&self->lease) && self->state == OWNER_LOADING) {
        take_over(self, problem);
    } else if (lease_is_held(&self->lease)) {
        save_schedule_end(&self->schedule, outcome == CHECKPOINT_STORE_SAVED);
    }
    owner_update(self);
}

static void save(owner *self) {
    const room_settings *settings = &self->link->node->settings;
    bool may_keep = !self->schedule.is_main && has_place(self, room_settings_most_kept(settings));
    store_stamp stamp = {room_settings_date(settings), may_keep ? room_keep_until(self->room) : 0};
    buffer bytes = {0};
    room_write_checkpoint(self->room, &bytes);
    save_schedule_begin(&self->schedule);
    checkpoint_store_save(&self->store, room_epoch(self->room), stamp, &bytes);
}

static bool may_acquire(const owner *self) {
    const health_check *health = &self->link->node->health;
    bool is_our_turn = self->lapsed.size > 0 || !health->recovered_ns ||
                       boot_clock_now() > boot_clock_after(health->recovered_ns, HEAD_START_MS);
    return health->state == HEALTH_CHECK_GOOD && is_our_turn && room_link_is_silent(self->link);
}

static void update_releasing(owner *self) {
    if (lease_is_busy(&self->lease)) {
        return;
    }
    if (!lease_is_held(&self->lease)) {
        self->state = OWNER_WAITING;
        handover_end(&self->handover);
        if (room_link_owner_is_here(self->link)) {
            send_to_relays(self, (packet){PACKET_LEASE_RELEASED, .epoch = self->link->epoch});
        }
    } else if (self->handover.state == HANDOVER_SAVED) {
        self->state = OWNER_WAITING;
        handover_transfer(&self->handover, lease_give_away(&self->lease));
    } else {
        lease_release(&self->lease);
    }
}

static void update_waiting(owner *self) {
    bool is_wanted = owner_is_wanted(self) || handover_is_incoming(&self->handover);
    if (lease_is_held(&self->lease) && is_wanted) {
        self->state = OWNER_LOADING;
        checkpoint_store_load(&self->store);
    } else if (lease_is_held(&self->lease)) {
        self->state = OWNER_RELEASING;
    } else if (is_wanted && may_acquire(self)) {
        lease_acquire(&self->lease);
    }
}

/* After a failure it tries again, at the schedule's pace, only for what must not be lost. */
static void update_saving(owner *self) {
    const save_schedule *schedule = &self->schedule;
    cluster_node *node = self->link->node;
    if (save_schedule_has_unsaved(schedule) && (!schedule->has_failed || schedule->is_due)) {
        save(self);
    } else if (!save_schedule_is_at_risk(schedule)) {
        node->has_lost_changes |= node->has_resigned && schedule->has_failed && node->nats->is_up;
        if (!schedule->has_failed) {
            handover_note_saved(&self->handover, &self->membership);
        }
        stop(self, OWNER_RELEASING);
    }
}

static void stop_stepping(owner *self) {
    apply_backlog(self);
    self->state = OWNER_SAVING;
    self->schedule.is_worth_storing |= self->membership.viewer_count > 0;
}

static void update_holding(owner *self) {
    lease_acquire(&self->lease);
    if (self->state == OWNER_LOADING) {
        return;
    }
    if (self->state == OWNER_RUNNING && !owner_is_wanted(self)) {
        stop_stepping(self);
    }
    save_schedule_note(&self->schedule, room_take_change(self->room));
    if (checkpoint_store_is_busy(&self->store)) {
        return;
    }
    if (self->state == OWNER_SAVING) {
        update_saving(self);
    } else if (save_schedule_take_turn(&self->schedule, &self->link->node->hurried_left)) {
        save(self);
    }
}

static bool is_holding(const owner *self) {
    return self->state != OWNER_WAITING && self->state != OWNER_RELEASING;
}

void owner_update(owner *self) {
    handover_update(&self->handover);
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
    room_link_listen_to_inputs(self->link, self->room || handover_is_incoming(&self->handover));
}

/* Viewers' clocks have run on since the checkpoint, so the world is stepped up to them. Where that
 * would take too long, its clock alone is moved. */
static void catch_up(owner *self, uint64_t due_ns) {
    const cluster_node *node = self->link->node;
    uint64_t steps_per_frame = STEPS_PER_SECOND / node->settings.rate;
    uint64_t shown = relay_step_at(self->relay, due_ns);
    uint64_t frames =
        shown > room_step(self->room) ? (shown - room_step(self->room) - 1) / steps_per_frame : 0;
    if (frames * steps_per_frame <= MOST_CATCH_UP_STEPS &&
        boot_clock_now() < boot_clock_after(node->tick_began_ns, CATCH_UP_WITHIN_TICK_MS)) {
        for (; frames > 0; frames--) {
            room_advance(self->room);
        }
    } else if (frames > 0) {
        room_skip(self->room, frames * steps_per_frame);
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

void owner_begin_step(owner *self, uint64_t due_ns) {
    if (self->room) {
        save_schedule_tick(&self->schedule, self->membership.viewer_count > 0,
                           self->link->node->room_count);
    }
    self->is_stepping = owner_is_running(self) && lease_is_held(&self->lease);
    if (!self->is_stepping) {
        return;
    }
    membership_sweep(&self->membership, boot_clock_now());
    if (!self->has_stepped) {
        self->has_stepped = true;
        catch_up(self, due_ns);
    }
    if (self->membership.viewer_count > 0) {
        step_pool_add(self->link->node->pool, self->room);
    }
}

void owner_end_step(owner *self, uint64_t due_ns) {
    if (!self->is_stepping) {
        return;
    }
    if (self->membership.viewer_count > 0 && !self->is_new_epoch) {
        publish(self, (packet){PACKET_FRAME, .body = span_of(room_frame(self->room))}, due_ns);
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

    /* Both halves of a hand-over come just after a frame. The owner's then has the most time
     * before the next is missed, and the events of the backlog come in a delta, as any do. */
    apply_backlog(self);
    if (self->handover.state == HANDOVER_ACCEPTED) {
        stop_stepping(self);
        owner_update(self);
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

void owner_refresh(owner *self) {
    if (self->room && room_newer_scene(self->room, self->link->node->scenes)) {
        owner_begin_epoch(self, self->link->epoch);
    }
}

bool owner_takes_commands(const owner *self) {
    return owner_is_running(self) && !self->is_new_epoch && lease_is_held(&self->lease);
}

void owner_obey(owner *self, control_job *job) {
    cluster_node *node = self->link->node;
    if (job->command.type == CONTROL_READ_STATE && owner_is_unused(self)) {
        control_job_finish(job, CONTROL_UNKNOWN_ROOM);
        return;
    }
    self->watched_ns = boot_clock_now();
    uint32_t epoch = room_epoch(self->room);
    scene_asset before = scene_asset_hold(room_scene(self->room));
    if (room_obey(self->room, job, node->scenes,
                  has_place(self, room_settings_most_kept(&node->settings)))) {
        save_schedule_await(&self->schedule, job);
    }
    if (room_epoch(self->room) != epoch) {
        open_epoch(self);
        scene_cache_unpin(feed_scene_cache(node->feed), &before);
    }
    scene_asset_drop(&before);
    owner_update(self);
}

bool owner_is_unused(const owner *self) {
    return self->room && !self->schedule.is_worth_storing && self->schedule.watched_ticks == 0 &&
           self->membership.viewer_count == 0;
}

bool owner_is_at_risk(const owner *self) {
    return self->room ? save_schedule_is_at_risk(&self->schedule) : self->is_lapsed_at_risk;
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

static void receive_as_successor(owner *self, const packet *heard) {
    if (heard->type == PACKET_BATCH) {
        handover_keep_batch(&self->handover, heard);
    } else if (heard->type == PACKET_TRANSFER && self->state == OWNER_WAITING &&
               handover_receive_transfer(&self->handover, heard)) {
        lease_take_over(&self->lease, heard->serial);
    }
}

static void receive_as_owner(owner *self, const packet *heard) {
    if (heard->type == PACKET_SNAPSHOT_WANTED) {
        receive_snapshot_request(self, heard);
    } else if (heard->type == PACKET_ACCEPTANCE) {
        handover_receive_acceptance(&self->handover, heard);
    } else if (heard->type == PACKET_BATCH) {
        if (membership_receive(&self->membership, heard, boot_clock_now())) {
            send_roll_call(self, heard->sender);
        }
        if (self->membership.viewer_count == 0) {
            room_flush(self->room); /* it will not be stepped for a while */
        }
    }
}

void owner_receive_input(owner *self, const packet *heard) {
    if (handover_is_incoming(&self->handover)) {
        receive_as_successor(self, heard);
    } else if (owner_is_running(self) && lease_is_held(&self->lease)) {
        receive_as_owner(self, heard);
    }
}

bool owner_may_offer(const owner *self) {
    size_t viewers = self->membership.viewer_count;
    return owner_takes_commands(self) && self->handover.state == HANDOVER_NONE &&
           !self->schedule.has_failed && viewers > 0 && viewers <= HANDOVER_MOST_VIEWERS;
}

static span span_of_text(const char *text) {
    return (span){(const uint8_t *)text, strlen(text)};
}

void owner_offer(owner *self, uint64_t successor, uint64_t room_count) {
    self->disturbed_ns = boot_clock_now();
    handover_offer(&self->handover, successor,
                   (packet){PACKET_OFFER, .epoch = room_epoch(self->room), .room_count = room_count,
                            .head = span_of_text(room_scene(self->room)->address),
                            .body = span_of_text(self->link->key)});
}

void owner_receive_offer(owner *self, const packet *offer) {
    if (self->state == OWNER_WAITING && room_link_accept(self->link, offer)) {
        owner_receive_rival(self, offer);
        handover_accept(&self->handover, offer);
    }
}

void owner_receive_rival(owner *self, const packet *heard) {
    if (heard->sender != self->handover.peer || heard->type == PACKET_LEASE_RELEASED) {
        handover_end(&self->handover);
    }
    if (self->room && heard->epoch >= room_epoch(self->room)) {
        log_room(self, LEVEL_WARNING, "another node has taken it over", "");
        self->link->node->counters.lapses++;
        stop(self, OWNER_RELEASING);
    }
    if (heard->epoch > self->lapsed_epoch) {
        forget_lapsed(self);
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
    *self = (owner){link, local, .handover.link = link, .watched_ns = boot_clock_now()};
    lease_init(&self->lease, &node->leases, link->key, node->id, on_lease, self);
    self->store = (checkpoint_store){
        &node->checkpoints, link->key, node->id, on_store, self, .request.context = &self->store};
}

void owner_free(owner *self) {
    stop(self, OWNER_WAITING);
    forget_lapsed(self);
    handover_end(&self->handover);
    room_link_listen_to_inputs(self->link, false);
    lease_free(&self->lease);
}

bool owner_is_running(const owner *self) {
    return self->state == OWNER_RUNNING;
}

bool owner_is_wanted(const owner *self) {
    const cluster_node *node = self->link->node;
    uint64_t linger_ms = (uint64_t)(node->settings.linger_s * 1000);
    uint64_t now_ns = boot_clock_now();
    bool lingers = (self->room || self->lapsed.size > 0) &&
                   (self->membership.viewer_count > 0 ||
                    now_ns < boot_clock_after(self->watched_ns, linger_ms));
    bool is_commanded =
        self->commanded_ns && now_ns < boot_clock_after(self->commanded_ns, COMMANDED_MS);
    return !node->has_resigned && (self->relay->channel || self->is_lapsed_at_risk ||
                                   (!self->is_evicted && (lingers || is_commanded)));
}

bool owner_is_idle(const owner *self) {
    return self->state == OWNER_WAITING && !lease_is_busy(&self->lease) &&
           !handover_is_incoming(&self->handover);
}
