#include "cluster/node/peers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cluster/nats/boot_clock.h"

#define ALL "all"
enum { GREET_EVERY_MS = 1000, SILENCE_MS = 3000, MOST_PEERS = 4096 };

void peers_subscribe(const peers *self) {
    char subject[SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "%s" ALL, self->subject_root);
    nats_client_subscribe(self->nats, subject);
}

void peers_free(peers *self) {
    free(self->items);
}

static void publish(const peers *self, const char *to, packet *sent) {
    char subject[SUBJECT_SIZE];
    snprintf(subject, sizeof subject, "%s%s", self->subject_root, to);
    sent->sender = self->node;
    nats_client_publish(self->nats, subject, sent);
}

void peers_send(const peers *self, uint64_t to, packet sent) {
    char id[sizeof to * 2 + 1];
    snprintf(id, sizeof id, "%016" PRIx64, to);
    publish(self, id, &sent);
}

void peers_send_to_all(const peers *self, packet sent) {
    publish(self, ALL, &sent);
}

static peer *find(const peers *self, uint64_t node) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].node == node) {
            return &self->items[i];
        }
    }
    return NULL;
}

static packet greeting(const peers *self) {
    return (packet){PACKET_HERE, .room_count = self->load.rooms,
                    .is_balancing = self->load.is_balancing};
}

void peers_receive(peers *self, const packet *heard) {
    peer now = {heard->sender, boot_clock_now(), {heard->room_count, heard->is_balancing}};
    peer *known = find(self, heard->sender);
    if (known) {
        *known = now;
    } else if (self->count < MOST_PEERS) {
        self->items = memory_grow(self->items, &self->capacity, self->count + 1, sizeof(peer));
        self->items[self->count++] = now;
        peers_send(self, heard->sender, greeting(self)); /* so that it need not wait */
    }
}

bool peers_has(const peers *self, uint64_t node) {
    return find(self, node);
}

void peers_set_load(peers *self, node_load load) {
    if (load.rooms != self->load.rooms || load.is_balancing != self->load.is_balancing) {
        self->load = load;
        self->greet_at_ns = 0;
    }
}

void peers_update(peers *self) {
    uint64_t now_ns = boot_clock_now();
    if (self->nats->is_up && now_ns >= self->greet_at_ns) {
        self->greet_at_ns = boot_clock_after(now_ns, GREET_EVERY_MS);
        peers_send_to_all(self, greeting(self));
    }
    for (size_t i = self->count; i-- > 0;) {
        if (now_ns > boot_clock_after(self->items[i].heard_ns, SILENCE_MS)) {
            self->items[i] = self->items[--self->count];
        }
    }
}
