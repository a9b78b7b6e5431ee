#include "cluster/rooms/room_link.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cluster/nats/boot_clock.h"

enum { OWNER_SILENCE_MS = 600 };

void room_link_write_key(const room_address *address, char key[ROOM_KEY_SIZE]) {
    size_t size = 0;
    for (const char *each = address->scene; *each; each++) {
        if (room_name_is_valid((char[]){*each, 0})) {
            key[size++] = *each;
        } else {
            size += (size_t)snprintf(key + size, ROOM_KEY_SIZE - size, "=%02x", (uint8_t)*each);
        }
    }
    snprintf(key + size, ROOM_KEY_SIZE - size, ".%s", address->room);
}

bool room_link_read_key(const char *key, room_address *address) {
    *address = (room_address){0};
    for (size_t size = 0; *key && *key != '.' && size < FEED_NAME_MAX; size++) {
        if (*key == '=' && isxdigit((uint8_t)key[1]) && isxdigit((uint8_t)key[2])) {
            address->scene[size] = (char)strtol((char[]){key[1], key[2], 0}, NULL, 16);
            key += strlen("=XX");
        } else {
            address->scene[size] = *key++;
        }
    }
    if (*key != '.' || !room_name_is_valid(key + 1)) {
        return false;
    }
    snprintf(address->room, sizeof address->room, "%s", key + 1);
    return true;
}

static void listen_to(const room_link *self, const char *subject, bool listens) {
    char whole[SUBJECT_SIZE];
    snprintf(whole, sizeof whole, "%s%s.%s", self->node->room_subjects, self->key, subject);
    (listens ? nats_client_subscribe : nats_client_unsubscribe)(self->node->nats, whole);
}

void room_link_listen_to_frames(const room_link *self, bool listens) {
    listen_to(self, SUBJECT_OF_FRAMES, listens);
}

void room_link_listen_to_inputs(room_link *self, bool listens) {
    if (listens != self->listens_to_inputs) {
        self->listens_to_inputs = listens;
        listen_to(self, SUBJECT_OF_INPUTS, listens);
    }
}

void room_link_publish(const room_link *self, const char *subject, const packet *sent) {
    char whole[SUBJECT_SIZE];
    snprintf(whole, sizeof whole, "%s%s.%s", self->node->room_subjects, self->key, subject);
    nats_client_publish(self->node->nats, whole, sent);
}

bool room_link_accept(room_link *self, const packet *heard) {
    if (heard->epoch < self->epoch ||
        (heard->epoch == self->epoch && heard->sender != self->owner_id)) {
        self->node->counters.stale_packets++;
        return false;
    }
    self->epoch = heard->epoch;
    self->owner_id = heard->sender;
    self->heard_ns = heard->type == PACKET_LEASE_RELEASED ? 0 : boot_clock_now();
    return true;
}

bool room_link_owner_is_here(const room_link *self) {
    return self->owner_id == self->node->id;
}

bool room_link_is_silent(const room_link *self) {
    return !self->heard_ns || boot_clock_now() > boot_clock_after(self->heard_ns, OWNER_SILENCE_MS);
}
