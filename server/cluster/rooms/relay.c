#include "cluster/rooms/relay.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <zlib.h>

#include "cluster/nats/boot_clock.h"

enum {
    PLACEHOLDER_AFTER_MS = 5000, /* longer than a takeover */
    NS_PER_MS = 1000000,
};

static void show(relay *self, const packet *snapshot, const scene_asset *scene,
                 uint64_t arrived_ns) {
    bool is_new = !self->decoder.is_open || self->decoder.hello.epoch != snapshot->epoch;
    if (!relay_decoder_open(&self->decoder, snapshot, arrived_ns)) {
        self->link->node->counters.bad_packets++;
        return;
    }
    if (is_new) {
        channel_open(self->channel, snapshot->head.bytes, snapshot->head.size, scene);
        snprintf(self->scene_address, sizeof self->scene_address, "%s", scene->address);
        relay_compare_scenes(self);
    }
    channel_send(self->channel, snapshot->body.bytes, snapshot->body.size, self->decoder.due_ns);
}

bool relay_is_in_step(const relay *self) {
    return self->decoder.is_in_step && self->decoder.hello.epoch == self->link->epoch;
}

static void receive_snapshot(relay *self, const packet *snapshot, uint64_t arrived_ns) {
    cluster_node *node = self->link->node;
    char address[SCENE_ADDRESS_SIZE];
    scene_asset scene;
    if (!snapshot_read_scene(snapshot, address)) {
        node->counters.bad_packets++;
    } else if (scene_cache_find_address(feed_scene_cache(node->feed), address, &scene)) {
        show(self, snapshot, &scene, arrived_ns);
        scene_asset_drop(&scene);
    } else {
        scene_fetcher_fetch(&node->fetcher, address, snapshot->sender);
    }
}

static relay_result receive_frame(relay *self, const packet *frame, uint64_t arrived_ns) {
    bool was_in_step = relay_is_in_step(self);
    if (!relay_decoder_advance(&self->decoder, frame, arrived_ns)) {
        self->link->node->counters.gaps += was_in_step;
        return RELAY_NEEDS_SNAPSHOT;
    }
    channel_send(self->channel, frame->body.bytes, frame->body.size, self->decoder.due_ns);
    return RELAY_PASSED_FRAME;
}

relay_result relay_receive(relay *self, const packet *heard, uint64_t arrived_ns) {
    if (!self->channel) {
        return RELAY_DONE;
    }
    if (heard->type == PACKET_FRAME) {
        return receive_frame(self, heard, arrived_ns);
    }
    if (heard->type == PACKET_ROLL_CALL &&
        (heard->node == self->link->node->id || heard->node == 0)) {
        viewer_reporter_list_all(&self->reporter);
        return RELAY_LISTED_VIEWERS;
    }
    if (heard->type == PACKET_SNAPSHOT && !relay_is_in_step(self)) {
        receive_snapshot(self, heard, arrived_ns);
    }
    return RELAY_DONE;
}

bool relay_needs_placeholder(const relay *self) {
    return !self->decoder.is_open &&
           (self->link->node->health.state == HEALTH_CHECK_DEGRADED ||
            boot_clock_now() > boot_clock_after(self->opened_ns, PLACEHOLDER_AFTER_MS));
}

void relay_show_placeholder(relay *self) {
    const cluster_node *node = self->link->node;
    const named_scene *from = scene_registry_find(node->scenes, self->link->address.scene);
    if (!from) {
        channel_refuse(self->channel, FEED_UNKNOWN_SCENE);
        return;
    }
    room_settings unrecorded = node->settings;
    unrecorded.recordings = NULL;
    room *placeholder = room_create(&unrecorded, &self->link->address, from, 0);
    buffer keyframe = {0};
    room_write_keyframe(placeholder, &keyframe);
    packet snapshot = {PACKET_SNAPSHOT, .head = span_of(room_hello(placeholder)),
                       .body = span_of(&keyframe)};
    show(self, &snapshot, &from->asset, uv_hrtime());
    self->decoder.is_in_step = false;
    buffer_free(&keyframe);
    room_destroy(placeholder);
}

void relay_open(relay *self, channel *to) {
    self->channel = to;
    self->opened_ns = boot_clock_now();
    viewer_reporter_list_all(&self->reporter);
}

void relay_close(relay *self) {
    self->channel = NULL;
    relay_decoder_free(&self->decoder);
}

uint64_t relay_step_at(const relay *self, uint64_t at_ns) {
    const relay_decoder *seen = &self->decoder;
    int64_t since_ms = (int64_t)(at_ns - seen->due_ns) / NS_PER_MS;
    uint64_t steps = since_ms > 0 ? (uint64_t)since_ms * STEPS_PER_SECOND / 1000 : 0;
    return seen->is_open && seen->hello.epoch > 0 ? seen->stream.step + steps : 0;
}

bool relay_shows_foreign_scene(const relay *self) {
    const room_link *link = self->link;
    const named_scene *ours = scene_registry_find(link->node->scenes, link->address.scene);
    return self->decoder.is_open && ours && link->owner_id && !room_link_owner_is_here(link) &&
           strcmp(ours->asset.address, self->scene_address) != 0;
}

void relay_compare_scenes(const relay *self) {
    if (!relay_shows_foreign_scene(self)) {
        return;
    }
    const room_link *link = self->link;
    cluster_node *node = link->node;
    const named_scene *ours = scene_registry_find(node->scenes, link->address.scene);
    uint64_t pair = crc32_z(0, (const uint8_t *)ours->asset.address, strlen(ours->asset.address));
    pair =
        pair << 32 | crc32_z(0, (const uint8_t *)self->scene_address, strlen(self->scene_address));
    size_t places = sizeof node->differences_logged / sizeof *node->differences_logged;
    for (size_t i = 0; i < places; i++) {
        if (node->differences_logged[i] == pair) {
            return;
        }
    }
    node->differences_logged[node->next_difference++ % places] = pair;
    logger_write(node->settings.log, LEVEL_WARNING,
                 "scene %s differs between nodes: ours is %s, but node %016" PRIx64
                 " owns room %s with %s, and viewers get that",
                 ours->name, ours->asset.address, link->owner_id, link->address.room,
                 self->scene_address);
}
