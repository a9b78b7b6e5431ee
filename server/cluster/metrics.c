#include "cluster/site.h"
#include "log/metric.h"

typedef struct figure {
    const char *name, *type, *help;
    uint64_t value;
} figure;

void cluster_write_metrics(const cluster *self, buffer *out) {
    size_t owned = 0;
    size_t foreign = 0;
    for (size_t i = 0; i < self->site_count; i++) {
        owned += owner_is_running(&self->sites[i]->owner);
        foreign += relay_shows_foreign_scene(&self->sites[i]->relay);
    }
    const node_tally *tally = &self->tally;
    const broker *nats = self->broker;
    const figure figures[] = {
        {"rooms", "gauge", "Rooms in memory, empty ones included.", self->site_count},
        {"cluster_rooms_owned", "gauge", "Rooms whose lease this node holds.", owned},
        {"cluster_scenes_differing", "gauge", "Rooms shown with another node's copy of the scene.",
         foreign},
        {"cluster_degraded", "gauge", "1 while NATS or JetStream is away.",
         self->pulse.state != PULSE_GOOD},
        {"cluster_outages_total", "counter", "Times that it became degraded.", self->pulse.outages},
        {"cluster_takeovers_total", "counter", "Times that it became a room's owner.",
         tally->takeovers},
        {"cluster_leases_lost_total", "counter", "Rooms lost without a hand-over.", tally->lapses},
        {"cluster_gaps_total", "counter", "Breaks in an owner's stream.", tally->gaps},
        {"cluster_roll_calls_total", "counter", "Requests for a node's list of viewers.",
         tally->roll_calls},
        {"cluster_stale_packets_total", "counter", "Packets of an older epoch, ignored.",
         tally->stale_packets},
        {"cluster_bad_packets_total", "counter", "Packets that could not be read.",
         tally->bad_packets},
        {"cluster_checkpoint_failures_total", "counter", "Checkpoints not read or not written.",
         tally->checkpoint_failures},
        {"nats_connected", "gauge", "1 while there is a connection to NATS.", nats->is_up},
        {"nats_sent_messages_total", "counter", "Messages sent to NATS.", nats->sent.messages},
        {"nats_sent_bytes_total", "counter", "Bytes of payload sent to NATS.", nats->sent.bytes},
        {"nats_received_messages_total", "counter", "Messages received from NATS.",
         nats->received.messages},
        {"nats_received_bytes_total", "counter", "Bytes of payload received from NATS.",
         nats->received.bytes},
    };
    for (const figure *each = figures; each < figures + sizeof figures / sizeof *figures; each++) {
        metric_write(out, each->name, each->type, each->help, each->value);
    }
    metronome_write_metrics(&self->metronome, out);
}
