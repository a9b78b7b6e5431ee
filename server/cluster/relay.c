#include "cluster/relay.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <zlib.h>

#include "cluster/moment.h"
#include "cluster/site.h"

enum {
    ASK_EVERY_MS = 200,
    STILL_AFTER_MS = 5000, /* with no picture; longer than a takeover */
    DISPATCH_LEAD_MS = 8,  /* for a batch's trip to the owner, and the frame's trip back */
    FRAMES_FLOW_MS = 120,  /* a frame this lately means that a dispatch is planned */
    NS_PER_MS = 1000000,
};

static void report(relay *self) {
    self->reported_ns = moment_now();
    do {
        site_tell_owner(self->site, roster_take_batch(&self->roster));
    } while (roster_has_news(&self->roster));
}

static void ask_for_opening(relay *self) {
    const site *in = self->site;
    if (moment_now() > moment_after(self->asked_ns, ASK_EVERY_MS)) {
        self->asked_ns = moment_now();
        site_tell_owner(self->site, (packet){PACKET_ASK, .epoch = in->epoch, .node = in->leader});
    }
}

static void on_dispatch(uv_timer_t *timer) {
    relay *self = timer->data;
    feed_poll(self->site->cluster->feed);
    if (self->channel && roster_has_news(&self->roster)) {
        report(self);
    }
}

/* Sent at our own beat, an input would wait twice: for that, and then for the owner's. */
static void plan_dispatch(relay *self) {
    uint64_t next_due_ns = self->follower.due_ns + 1000 * NS_PER_MS / self->follower.hello.rate;
    int64_t wait_ms = (int64_t)(next_due_ns - uv_hrtime()) / NS_PER_MS - DISPATCH_LEAD_MS;
    if (self->site->leader != self->site->cluster->node &&
        !uv_is_active((uv_handle_t *)&self->dispatch)) {
        uv_timer_start(&self->dispatch, on_dispatch, wait_ms > 0 ? (uint64_t)wait_ms : 0, 0);
    }
}

static void show(relay *self, const packet *opening, const scene_asset *scene,
                 uint64_t arrived_ns) {
    bool is_new = !self->follower.is_open || self->follower.hello.epoch != opening->epoch;
    if (!follower_open(&self->follower, opening, arrived_ns)) {
        self->site->cluster->tally.bad_packets++;
        return;
    }
    if (is_new) {
        channel_open(self->channel, opening->head.bytes, opening->head.size, scene);
        snprintf(self->scene_address, sizeof self->scene_address, "%s", scene->address);
        relay_compare_scenes(self);
    }
    channel_send(self->channel, opening->body.bytes, opening->body.size, self->follower.due_ns);
}

static bool is_in_step(const relay *self) {
    return self->follower.is_in_step && self->follower.hello.epoch == self->site->epoch;
}

static void hear_opening(relay *self, const packet *opening, uint64_t arrived_ns) {
    cluster *on = self->site->cluster;
    char address[SCENE_ADDRESS_SIZE];
    scene_asset scene;
    if (!opening_read_scene(opening, address)) {
        on->tally.bad_packets++;
    } else if (scene_cache_find_address(feed_scene_cache(on->feed), address, &scene)) {
        show(self, opening, &scene, arrived_ns);
        scene_asset_drop(&scene);
    } else {
        courier_fetch(&on->courier, address, opening->sender);
    }
}

static void hear_frame(relay *self, const packet *frame, uint64_t arrived_ns) {
    bool was_in_step = is_in_step(self);
    if (follower_advance(&self->follower, frame, arrived_ns)) {
        channel_send(self->channel, frame->body.bytes, frame->body.size, self->follower.due_ns);
        self->framed_ns = moment_now();
        plan_dispatch(self);
    } else {
        self->site->cluster->tally.gaps += was_in_step;
        ask_for_opening(self);
    }
}

void relay_hear(relay *self, const packet *heard, uint64_t arrived_ns) {
    uint64_t node = self->site->cluster->node;
    if (!self->channel) {
        return;
    }
    if (heard->type == PACKET_FRAME) {
        hear_frame(self, heard, arrived_ns);
    } else if (heard->type == PACKET_OPENING && !is_in_step(self)) {
        hear_opening(self, heard, arrived_ns);
    } else if (heard->type == PACKET_ROLL_CALL && (heard->node == node || heard->node == 0)) {
        roster_begin_roll(&self->roster);
        if (heard->sender != node) {
            report(self); /* our own owner hears it at the beat, and not inside its own call */
        }
    }
}

/* A picture for viewers who would otherwise have none: a new world that is never stepped, published
 * or stored. Its epoch is 0, so any true one replaces it. */
static void show_still(relay *self) {
    const cluster *on = self->site->cluster;
    const named_scene *from = catalog_find(on->scenes, self->site->address.scene);
    if (!from) {
        channel_refuse(self->channel, FEED_UNKNOWN_SCENE);
        return;
    }
    room_settings unrecorded = on->rooms.room;
    unrecorded.archive = NULL;
    room *still = room_create(&unrecorded, &self->site->address, from, 0);
    buffer keyframe = {0};
    room_write_keyframe(still, &keyframe);
    packet opening = {PACKET_OPENING, .head = span_of(room_hello(still)),
                      .body = span_of(&keyframe)};
    show(self, &opening, &from->asset, uv_hrtime());
    self->follower.is_in_step = false;
    buffer_free(&keyframe);
    room_destroy(still);
}

void relay_beat(relay *self) {
    const site *in = self->site;
    uint64_t now_ns = moment_now();
    if (!self->channel) {
        return;
    }
    bool is_dispatched = is_in_step(self) && in->leader != in->cluster->node &&
                         now_ns < moment_after(self->framed_ns, FRAMES_FLOW_MS);
    if ((roster_has_news(&self->roster) && !is_dispatched) ||
        now_ns > moment_after(self->reported_ns, MUSTER_HEARTBEAT_MS)) {
        report(self);
    }
    if (!is_in_step(self) || site_is_leaderless(in)) {
        ask_for_opening(self);
    }
    bool is_hopeless = in->cluster->pulse.state == PULSE_DEGRADED ||
                       now_ns > moment_after(self->opened_ns, STILL_AFTER_MS);
    if (!self->follower.is_open && is_hopeless && !owner_is_running(&in->owner)) {
        show_still(self);
    }
}

void relay_init(relay *self, site *in) {
    *self = (relay){.site = in};
    uv_timer_init(in->cluster->loop, &self->dispatch);
    self->dispatch.data = self;
}

void relay_free(relay *self, uv_close_cb on_closed) {
    roster_free(&self->roster);
    uv_close((uv_handle_t *)&self->dispatch, on_closed);
}

void relay_open(relay *self, channel *to) {
    self->channel = to;
    self->opened_ns = moment_now();
    self->asked_ns = 0;
    roster_begin_roll(&self->roster);
    report(self);
    ask_for_opening(self);
}

void relay_close(relay *self) {
    report(self);
    self->channel = NULL;
    follower_free(&self->follower);
}

uint64_t relay_step_at(const relay *self, uint64_t at_ns) {
    const follower *seen = &self->follower;
    int64_t since_ms = (int64_t)(at_ns - seen->due_ns) / NS_PER_MS;
    uint64_t steps = since_ms > 0 ? (uint64_t)since_ms * STEPS_PER_SECOND / 1000 : 0;
    return seen->is_open && seen->hello.epoch > 0 ? seen->stream.step + steps : 0;
}

bool relay_shows_foreign_scene(const relay *self) {
    const site *in = self->site;
    const named_scene *ours = catalog_find(in->cluster->scenes, in->address.scene);
    return self->follower.is_open && ours && in->leader && in->leader != in->cluster->node &&
           strcmp(ours->asset.address, self->scene_address) != 0;
}

void relay_compare_scenes(const relay *self) {
    if (!relay_shows_foreign_scene(self)) {
        return;
    }
    const site *in = self->site;
    cluster *on = in->cluster;
    const named_scene *ours = catalog_find(on->scenes, in->address.scene);
    uint64_t pair = crc32_z(0, (const uint8_t *)ours->asset.address, strlen(ours->asset.address));
    pair =
        pair << 32 | crc32_z(0, (const uint8_t *)self->scene_address, strlen(self->scene_address));
    size_t places = sizeof on->differences_told / sizeof *on->differences_told;
    for (size_t i = 0; i < places; i++) {
        if (on->differences_told[i] == pair) {
            return;
        }
    }
    on->differences_told[on->next_difference++ % places] = pair;
    logger_write(on->rooms.log, LEVEL_WARNING,
                 "scene %s differs between nodes: ours is %s, but node %016" PRIx64
                 " owns room %s with %s, and viewers get that",
                 ours->name, ours->asset.address, in->leader, in->address.room,
                 self->scene_address);
}
