#include "cluster/cluster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cluster/control/node_calls.h"
#include "cluster/nats/boot_clock.h"
#include "cluster/node/viewer_ids.h"
#include "cluster/rooms/balancer.h"
#include "log/metric.h"
#include "room/step_timer.h"

enum {
    HOUSEKEEPING_EVERY_MS = 200,
    FIRST_ATTEMPT_MS = 5000,
    RESIGN_WITHIN_MS = 2000,
};

_Static_assert(PREFIX_MAX + sizeof ".v1.room." <= SUBJECT_ROOT_SIZE, "a prefix fits a subject");

struct cluster {
    cluster_node node;
    viewer_ids viewer_ids;
    step_timer timer;
    uv_timer_t housekeeping;
    room_table table;
    balancer balancer;
    room_calls room_calls;
    node_calls node_calls;
};

static feed_refusal on_open(void *source, const room_address *address, channel *out,
                            void **opened) {
    cluster *self = source;
    cluster_room *found;
    feed_refusal refusal = room_table_take(&self->table, address, &found);
    if (!refusal) {
        *opened = found;
        cluster_room_open(found, out);
        step_timer_start(&self->timer);
    }
    return refusal;
}

static void on_control(void *source, control_job *job) {
    cluster *self = source;
    cluster_node *node = &self->node;
    control_command *command = &job->command;
    if (command->type == CONTROL_SET_WEATHER) {
        control_status status = weather_overrides_check(node->scenes, command);
        if (status) {
            control_job_finish(job, status);
        } else {
            weather_store_set(&node->weather, job);
        }
        return;
    }
    if (!command->key) {
        command->key = node->id + 2 * ++node->last_call; /* odd, as the id is, so never 0 */
    }
    if (command->type == CONTROL_LIST_ROOMS || command->type == CONTROL_ASK_GATEWAYS ||
        control_is_for_every_room(command)) {
        node_calls_start(&self->node_calls, job);
    } else {
        room_calls_start(&self->room_calls, job);
        step_timer_start(&self->timer);
    }
}

static void on_close(void *opened) {
    cluster_room_close(opened);
}

static void on_write_keyframe(void *opened, buffer *out) {
    stream_write_keyframe(&((cluster_room *)opened)->relay.decoder.stream, out);
}

static void on_update(void *opened, const room_update *update) {
    viewer_reporter_add(&((cluster_room *)opened)->relay.reporter, update);
}

static void on_scene_changed(void *listener, const named_scene *now) {
    cluster *self = listener;
    for (size_t i = 0; i < self->table.count; i++) {
        cluster_room *each = self->table.rooms[i];
        if (strcmp(each->link.address.scene, now->name) == 0) {
            if (room_address_is_main(&each->link.address)) { /* where an author looks */
                owner_refresh(&each->owner);
            }
            relay_compare_scenes(&each->relay);
        }
    }
    room_table_reload_some(&self->table);
}

/* `rest` is KEY.frames or KEY.inputs. */
static void receive_in_room(cluster *self, const char *rest, const packet *heard,
                            uint64_t arrived_ns) {
    const char *last_dot = strrchr(rest, '.');
    char key[ROOM_KEY_SIZE];
    snprintf(key, sizeof key, "%.*s", last_dot ? (int)(last_dot - rest) : 0, rest);
    cluster_room *found = last_dot ? room_table_find(&self->table, key) : NULL;
    if (found && strcmp(last_dot + 1, SUBJECT_OF_FRAMES) == 0) {
        cluster_room_receive_owner(found, heard, arrived_ns);
    } else if (found && heard->type == PACKET_COMMAND) {
        room_calls_receive_command(&self->room_calls, found, heard);
    } else if (found) {
        owner_receive_input(&found->owner, heard);
    }
}

static void receive_from_node(cluster *self, const packet *heard) {
    cluster_node *node = &self->node;
    if (heard->type == PACKET_HERE) {
        peers_receive(&node->peers, heard);
    } else if (heard->type == PACKET_OFFER) {
        balancer_receive_offer(&self->balancer, heard);
        step_timer_start(&self->timer);
    } else if (heard->type == PACKET_STORE_CHANGED) {
        weather_store_refresh(&node->weather);
        bucket_sweeper_recount(&node->sweeper);
    } else if (heard->type == PACKET_COMMAND) {
        node_calls_receive_command(&self->node_calls, heard);
    } else if (heard->type == PACKET_ANSWER) {
        room_calls_receive_answer(&self->room_calls, heard);
        node_calls_receive_answer(&self->node_calls, heard);
    } else {
        scene_fetcher_receive(&node->fetcher, heard);
    }
}

static void on_message(void *context, const char *subject, span bytes, uint64_t arrived_ns) {
    cluster *self = context;
    size_t root_size = strlen(self->node.room_subjects);
    packet heard;
    if (!packet_read(&heard, bytes) || heard.sender == self->node.id) {
        self->node.counters.bad_packets++;
    } else if (strncmp(subject, self->node.room_subjects, root_size) == 0) {
        receive_in_room(self, subject + root_size, &heard, arrived_ns);
    } else {
        receive_from_node(self, &heard);
    }
}

static void on_connection(void *context, nats_event_type what, const char *text) {
    health_check_receive_connection(&((cluster *)context)->node.health, what, text);
}

static void on_tick(void *context, uint64_t due_ns) {
    cluster *self = context;
    self->node.hurried_left = HURRIED_SAVES_PER_TICK;
    feed_poll(self->node.feed);
    nats_client_poll(self->node.nats);
    self->node.tick_began_ns = boot_clock_now();
    room_table_tick(&self->table, due_ns);
    room_calls_update(&self->room_calls);
    if (self->table.is_reloading) {
        room_table_reload_some(&self->table);
    }
    if (self->table.count == 0 && self->room_calls.count == 0) {
        step_timer_stop(&self->timer);
    }
}

static void do_housekeeping(cluster *self) {
    nats_client_poll(self->node.nats);
    health_check_update(&self->node.health);
    viewer_ids_update(&self->viewer_ids, self->node.health.state == HEALTH_CHECK_GOOD);
    scene_fetcher_sweep(&self->node.fetcher);
    balancer_update(&self->balancer);
    peers_update(&self->node.peers);
    node_calls_update(&self->node_calls);
    if (self->node.health.state == HEALTH_CHECK_GOOD) {
        weather_store_update(&self->node.weather);
        bucket_sweeper_update(&self->node.sweeper);
    }
}

static void on_housekeeping(uv_timer_t *timer) {
    do_housekeeping(timer->data);
}

static void choose_names(cluster_node *node, const char *prefix) {
    if (uv_random(NULL, NULL, &node->id, sizeof node->id, 0, NULL) != 0) {
        node->id = uv_hrtime() << 20 ^ (uint64_t)uv_os_getpid();
    }
    node->id |= 1; /* 0 is nobody */
    snprintf(node->room_subjects, sizeof node->room_subjects, "%s.v1.room.", prefix);
    snprintf(node->node_subjects, sizeof node->node_subjects, "%s.v1.node.", prefix);
    snprintf(node->leases.name, sizeof node->leases.name, "%s-leases", prefix);
    snprintf(node->checkpoints.name, sizeof node->checkpoints.name, "%s-checkpoints", prefix);
}

cluster *cluster_create(uv_loop_t *loop, feed *to, scene_registry *scenes,
                        const room_settings *rooms, const cluster_settings *settings) {
    static const feed_source CALLS = {on_open, on_close, on_write_keyframe, on_update, on_control};
    static const nats_client_listener LISTENER = {on_message, on_connection};
    cluster *self = memory_take(1, sizeof *self);
    cluster_node *node = &self->node;
    *node = (cluster_node){
        .settings = *rooms,
        .loop = loop,
        .feed = to,
        .scenes = scenes,
        .pool = step_pool_create(rooms->step_threads),
        .leases = {.max_age_ms = LEASE_MS, .replicas = settings->replicas},
        .checkpoints = {.is_on_disk = true, .replicas = settings->replicas},
    };
    choose_names(node, settings->prefix);
    node->nats = nats_client_create(loop, &settings->nats, node->id, &LISTENER, self);
    node->leases.nats = node->checkpoints.nats = node->nats;
    node->health = (health_check){to,       &node->leases, &node->checkpoints,
                                  node->id, rooms->log,    .request.context = &node->health};
    viewer_ids_init(&self->viewer_ids, to, &node->checkpoints, node->id);
    node->fetcher = (scene_fetcher){loop, node->nats, feed_scene_cache(to), node->node_subjects,
                                    .node = node->id};
    scene_fetcher_subscribe(&node->fetcher);
    node->peers = (peers){node->nats, node->node_subjects, .node = node->id};
    peers_subscribe(&node->peers);
    weather_store_init(&node->weather, &node->checkpoints, &node->peers, &node->settings);
    node->settings.weathers = &node->weather.weathers;
    bucket_sweeper_init(&node->sweeper, &node->checkpoints, &node->settings);
    self->table.node = node;
    self->balancer = (balancer){&self->table, .is_off = settings->no_balancing};
    room_calls_init(&self->room_calls, &self->table);
    node_calls_init(&self->node_calls, &self->room_calls);

    step_timer_init(&self->timer, loop, rooms->rate, on_tick, self);
    uv_timer_init(loop, &self->housekeeping);
    self->housekeeping.data = self;
    uv_timer_start(&self->housekeeping, on_housekeeping, HOUSEKEEPING_EVERY_MS,
                   HOUSEKEEPING_EVERY_MS);
    scenes->changed = on_scene_changed;
    scenes->listener = self;
    feed_attach(to, &CALLS, self);
    return self;
}

/* This and cluster_resign run while the loop does not, and no viewer waits on them. */
bool cluster_connect(cluster *self) {
    const health_check *health = &self->node.health;
    uint64_t deadline_ns = boot_clock_in(FIRST_ATTEMPT_MS);
    while (health->state != HEALTH_CHECK_DEGRADED && !self->viewer_ids.has_block &&
           boot_clock_now() < deadline_ns) {
        uv_sleep(1);
        do_housekeeping(self);
    }
    if (health->state == HEALTH_CHECK_STARTING && !self->node.nats->is_up) {
        health_check_receive_connection(&self->node.health, NATS_EVENT_DOWN,
                                        "NATS has not answered yet");
    }
    return !health->is_rejected;
}

void cluster_resign(cluster *self) {
    self->node.has_resigned = true;
    uint64_t deadline_ns = boot_clock_in(RESIGN_WITHIN_MS);
    for (bool is_done = false;
         !is_done && self->node.nats->is_up && boot_clock_now() < deadline_ns;) {
        is_done = true;
        for (size_t i = 0; i < self->table.count; i++) {
            owner_update(&self->table.rooms[i]->owner);
            is_done &= owner_is_idle(&self->table.rooms[i]->owner);
        }
        nats_client_poll(self->node.nats);
        uv_sleep(1);
    }
}

static void on_closed(uv_handle_t *timer) {
    free(timer->data);
}

static void on_housekeeping_closed(uv_handle_t *timer) {
    step_timer_close(&((cluster *)timer->data)->timer, on_closed);
}

bool cluster_destroy(cluster *self) {
    cluster_node *node = &self->node;
    node->scenes->changed = NULL;
    step_timer_stop(&self->timer);
    for (size_t i = 0; i < self->table.count; i++) {
        node->has_lost_changes |= owner_is_at_risk(&self->table.rooms[i]->owner);
    }
    room_table_free(&self->table);
    step_pool_destroy(node->pool);
    room_calls_free(&self->room_calls);
    node_calls_free(&self->node_calls);
    weather_store_free(&node->weather);
    bucket_sweeper_free(&node->sweeper);
    peers_free(&node->peers);
    scene_fetcher_free(&self->node.fetcher);
    viewer_ids_free(&self->viewer_ids);
    health_check_free(&self->node.health);
    nats_client_destroy(self->node.nats);
    uv_close((uv_handle_t *)&self->housekeeping, on_housekeeping_closed);
    return !node->has_lost_changes;
}

void cluster_write_metrics(const cluster *self, buffer *out) {
    size_t owned = 0;
    size_t foreign = 0;
    for (size_t i = 0; i < self->table.count; i++) {
        owned += owner_is_running(&self->table.rooms[i]->owner);
        foreign += relay_shows_foreign_scene(&self->table.rooms[i]->relay);
    }
    const node_counters *counters = &self->node.counters;
    const nats_client *nats = self->node.nats;
    metric_write(out, "rooms", "gauge", "Rooms in memory, empty ones included.", self->table.count);
    metric_write(out, "rooms_kept", "gauge", "Rooms that hold marks or changed values.",
                 self->node.sweeper.kept_count);
    metric_write(out, "cluster_rooms_owned", "gauge", "Rooms whose lease this node holds.", owned);
    metric_write(out, "cluster_scenes_differing", "gauge",
                 "Rooms shown with another node's copy of the scene.", foreign);
    metric_write(out, "cluster_degraded", "gauge", "1 while NATS or JetStream is away.",
                 self->node.health.state != HEALTH_CHECK_GOOD);
    metric_write(out, "cluster_outages_total", "counter", "Times that it became degraded.",
                 self->node.health.outages);
    metric_write(out, "cluster_takeovers_total", "counter", "Times that it became a room's owner.",
                 counters->takeovers);
    metric_write(out, "cluster_handovers_total", "counter",
                 "Rooms given to a node that owned fewer.", counters->handovers);
    metric_write(out, "cluster_leases_lost_total", "counter", "Rooms lost without a hand-over.",
                 counters->lapses);
    metric_write(out, "cluster_gaps_total", "counter", "Breaks in an owner's stream.",
                 counters->gaps);
    metric_write(out, "cluster_roll_calls_total", "counter",
                 "Requests for a node's list of viewers.", counters->roll_calls);
    metric_write(out, "cluster_stale_packets_total", "counter",
                 "Packets of an older epoch, ignored.", counters->stale_packets);
    metric_write(out, "cluster_bad_packets_total", "counter", "Packets that could not be read.",
                 counters->bad_packets);
    metric_write(out, "cluster_checkpoint_failures_total", "counter",
                 "Checkpoints not read or not written.", counters->checkpoint_failures);
    metric_write(out, "nats_connected", "gauge", "1 while there is a connection to NATS.",
                 nats->is_up);
    metric_write(out, "nats_sent_messages_total", "counter", "Messages sent to NATS.",
                 nats->sent.messages);
    metric_write(out, "nats_sent_bytes_total", "counter", "Bytes of payload sent to NATS.",
                 nats->sent.bytes);
    metric_write(out, "nats_received_messages_total", "counter", "Messages received from NATS.",
                 nats->received.messages);
    metric_write(out, "nats_received_bytes_total", "counter",
                 "Bytes of payload received from NATS.", nats->received.bytes);
    step_pool_write_metrics(self->node.pool, out);
    step_timer_write_metrics(&self->timer, out);
}
