#include "cluster/site.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cluster/moment.h"

enum { LEADER_SILENCE_MS = 600 };

void site_write_key(const room_address *address, char key[SITE_KEY_SIZE]) {
    size_t size = 0;
    for (const char *each = address->scene; *each; each++) {
        if (room_name_is_valid((char[]){*each, 0})) {
            key[size++] = *each;
        } else {
            size += (size_t)snprintf(key + size, SITE_KEY_SIZE - size, "=%02x", (uint8_t)*each);
        }
    }
    snprintf(key + size, SITE_KEY_SIZE - size, ".%s", address->room);
}

typedef struct subject_text {
    char text[SUBJECT_SIZE];
} subject_text;

static subject_text subject_of(const site *self, const char *what) {
    subject_text subject;
    snprintf(subject.text, sizeof subject.text, "%s%s.%s", self->cluster->room_subjects, self->key,
             what);
    return subject;
}

site *site_create(cluster *on, const room_address *address) {
    site *self = memory_take(1, sizeof *self);
    *self = (site){.cluster = on, .address = *address, .watched_ns = moment_now()};
    site_write_key(address, self->key);
    relay_init(&self->relay, self);
    owner_init(&self->owner, self);
    broker_subscribe(on->broker, subject_of(self, SUBJECT_OF_FRAMES).text);
    return self;
}

static void on_closed(uv_handle_t *timer) {
    free(((relay *)timer->data)->site);
}

void site_destroy(site *self) {
    logger_write(self->cluster->rooms.log, LEVEL_DEBUG, "room %s/%s is freed", self->address.scene,
                 self->address.room);
    broker_unsubscribe(self->cluster->broker, subject_of(self, SUBJECT_OF_FRAMES).text);
    owner_free(&self->owner);
    relay_free(&self->relay, on_closed);
}

void site_hear_owner(site *self, const packet *heard, uint64_t arrived_ns) {
    if (heard->epoch < self->epoch ||
        (heard->epoch == self->epoch && heard->sender != self->leader)) {
        self->cluster->tally.stale_packets++;
        return;
    }
    self->epoch = heard->epoch;
    self->leader = heard->sender;
    self->heard_ns = heard->type == PACKET_VACANCY ? 0 : moment_now();
    if (heard->sender != self->cluster->node) {
        owner_hear_rival(&self->owner, heard);
    }
    relay_hear(&self->relay, heard, arrived_ns);
}

void site_tell_relays(site *self, packet sent) {
    sent.sender = self->cluster->node;
    broker_publish(self->cluster->broker, subject_of(self, SUBJECT_OF_FRAMES).text, &sent);
    site_hear_owner(self, &sent, uv_hrtime());
}

void site_tell_owner(site *self, packet sent) {
    sent.sender = self->cluster->node;
    if (owner_is_running(&self->owner)) {
        owner_hear_relay(&self->owner, &sent);
    } else {
        broker_publish(self->cluster->broker, subject_of(self, SUBJECT_OF_INPUTS).text, &sent);
    }
}

void site_listen_to_relays(site *self, bool listens) {
    (listens ? broker_subscribe : broker_unsubscribe)(self->cluster->broker,
                                                      subject_of(self, SUBJECT_OF_INPUTS).text);
}

bool site_is_leaderless(const site *self) {
    return !self->heard_ns || moment_now() > moment_after(self->heard_ns, LEADER_SILENCE_MS);
}

bool site_is_wanted(const site *self) {
    const cluster *on = self->cluster;
    uint64_t linger_ms = (uint64_t)(on->rooms.linger_s * 1000);
    bool lingers = owner_has_world(&self->owner) && !self->is_evicted &&
                   (self->owner.muster.viewers > 0 ||
                    moment_now() < moment_after(self->watched_ns, linger_ms));
    return !on->has_resigned && (self->relay.channel || lingers);
}

bool site_beat(site *self, uint64_t due_ns) {
    if (self->relay.channel || self->owner.muster.viewers > 0) {
        self->watched_ns = moment_now();
    }
    owner_tend(&self->owner);
    relay_beat(&self->relay);
    owner_step(&self->owner, due_ns);
    return self->relay.channel || site_is_wanted(self) || !owner_is_idle(&self->owner);
}
