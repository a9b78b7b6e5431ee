#include "cluster/rooms/cluster_room.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cluster/nats/boot_clock.h"

enum {
    ASK_EVERY_MS = 200,
    BATCH_LEAD_MS = 8,    /* for a batch's trip to the owner, and the frame's trip back */
    FRAMES_FLOW_MS = 120, /* after a frame this recent, the batch timer is sure to be set */
    NS_PER_MS = 1000000,
};

static void send_to_owner(cluster_room *self, packet sent) {
    sent.sender = self->link.node->id;
    if (!owner_is_running(&self->owner)) {
        room_link_publish(&self->link, SUBJECT_OF_INPUTS, &sent);
    }
    owner_receive_input(&self->owner, &sent); /* NATS does not echo, and we may be the successor */
}

static void send_batches(cluster_room *self) {
    self->reported_ns = boot_clock_now();
    do {
        send_to_owner(self, viewer_reporter_take_batch(&self->relay.reporter));
    } while (viewer_reporter_has_unsent(&self->relay.reporter));
}

static void ask_for_snapshot(cluster_room *self) {
    if (boot_clock_now() > boot_clock_after(self->asked_ns, ASK_EVERY_MS)) {
        self->asked_ns = boot_clock_now();
        send_to_owner(self, (packet){PACKET_SNAPSHOT_WANTED, .epoch = self->link.epoch,
                                     .node = self->link.owner_id});
    }
}

static void on_batch_timer(uv_timer_t *timer) {
    cluster_room *self = timer->data;
    feed_poll(self->link.node->feed);
    if (self->relay.channel && viewer_reporter_has_unsent(&self->relay.reporter)) {
        send_batches(self);
    }
}

/* Sent at our own tick, an input would wait twice: for that, and then for the owner's. */
static void set_batch_timer(cluster_room *self) {
    const relay_decoder *seen = &self->relay.decoder;
    uint64_t next_due_ns = seen->due_ns + 1000 * NS_PER_MS / seen->hello.rate;
    int64_t wait_ms = (int64_t)(next_due_ns - uv_hrtime()) / NS_PER_MS - BATCH_LEAD_MS;
    self->framed_ns = boot_clock_now();
    if (!uv_is_active((uv_handle_t *)&self->batch_timer)) {
        uv_timer_start(&self->batch_timer, on_batch_timer, wait_ms > 0 ? (uint64_t)wait_ms : 0, 0);
    }
}

void cluster_room_receive_owner(cluster_room *self, const packet *heard, uint64_t arrived_ns) {
    if (!room_link_accept(&self->link, heard)) {
        return;
    }
    owner_receive_rival(&self->owner, heard);
    relay_result result = relay_receive(&self->relay, heard, arrived_ns);
    if (result == RELAY_PASSED_FRAME) {
        set_batch_timer(self);
    } else if (result == RELAY_NEEDS_SNAPSHOT) {
        ask_for_snapshot(self);
    } else if (result == RELAY_LISTED_VIEWERS) {
        send_batches(self);
    }
}

static void serve_viewers(cluster_room *self) {
    relay *ours = &self->relay;
    uint64_t now_ns = boot_clock_now();
    bool is_timed = relay_is_in_step(ours) && !room_link_owner_is_here(&self->link) &&
                    now_ns < boot_clock_after(self->framed_ns, FRAMES_FLOW_MS);
    if ((viewer_reporter_has_unsent(&ours->reporter) && !is_timed) ||
        now_ns > boot_clock_after(self->reported_ns, MEMBERSHIP_HEARTBEAT_MS)) {
        send_batches(self);
    }
    if (!relay_is_in_step(ours) || room_link_is_silent(&self->link)) {
        ask_for_snapshot(self);
    }
    if (relay_needs_placeholder(ours) && !owner_is_running(&self->owner)) {
        relay_show_placeholder(ours);
    }
}

void cluster_room_begin_tick(cluster_room *self, uint64_t due_ns) {
    if (self->relay.channel || self->owner.membership.viewer_count > 0) {
        self->owner.watched_ns = boot_clock_now();
    }
    owner_update(&self->owner);
    if (self->relay.channel) {
        serve_viewers(self);
    }
    owner_begin_step(&self->owner, due_ns);
}

bool cluster_room_end_tick(cluster_room *self, uint64_t due_ns) {
    owner_end_step(&self->owner, due_ns);
    return self->relay.channel || owner_is_wanted(&self->owner) || !owner_is_idle(&self->owner);
}

void cluster_room_open(cluster_room *self, channel *to) {
    self->asked_ns = 0;
    relay_open(&self->relay, to);
    send_batches(self);
    ask_for_snapshot(self);
    owner_update(&self->owner);
}

void cluster_room_close(cluster_room *self) {
    send_batches(self);
    relay_close(&self->relay);
}

cluster_room *cluster_room_create(cluster_node *node, const room_address *address) {
    cluster_room *self = memory_take(1, sizeof *self);
    *self = (cluster_room){.link = {.node = node, .address = *address}, .relay.link = &self->link};
    room_link_write_key(address, self->link.key);
    owner_init(&self->owner, &self->link, &self->relay);
    uv_timer_init(node->loop, &self->batch_timer);
    self->batch_timer.data = self;
    room_link_listen_to_frames(&self->link, true);
    return self;
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

void cluster_room_destroy(cluster_room *self) {
    logger_write(self->link.node->settings.log, LEVEL_DEBUG, "room %s/%s is freed",
                 self->link.address.scene, self->link.address.room);
    room_link_listen_to_frames(&self->link, false);
    owner_free(&self->owner);
    viewer_reporter_free(&self->relay.reporter);
    uv_close((uv_handle_t *)&self->batch_timer, on_closed);
}
