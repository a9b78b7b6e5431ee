#include "cluster/courier.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cluster/follower.h"
#include "cluster/moment.h"
#include "scene/scene.h"

enum { ASK_AGAIN_MS = 1000, KEEP_MS = 5000 };

static void write_subject(const courier *self, uint64_t node, char subject[SUBJECT_SIZE]) {
    snprintf(subject, SUBJECT_SIZE, "%s%016" PRIx64, self->subject_root, node);
}

static void send_to(const courier *self, uint64_t node, const char *address, packet sent) {
    char subject[SUBJECT_SIZE];
    write_subject(self, node, subject);
    sent.sender = self->node;
    sent.head = (span){(const uint8_t *)address, strlen(address)};
    broker_publish(self->broker, subject, &sent);
}

void courier_subscribe(const courier *self) {
    char subject[SUBJECT_SIZE];
    write_subject(self, self->node, subject);
    broker_subscribe(self->broker, subject);
}

static void ask(const courier *self, delivery *wanted) {
    wanted->asked_ns = moment_now();
    send_to(self, wanted->from, wanted->address,
            (packet){PACKET_SCENE_WANTED, .offset = wanted->json.size});
}

static delivery *find(const courier *self, const char *address) {
    delivery *each = self->deliveries;
    while (each && strcmp(each->address, address) != 0) {
        each = each->next;
    }
    return each;
}

void courier_fetch(courier *self, const char *address, uint64_t from) {
    delivery *wanted = find(self, address);
    if (!wanted) {
        wanted = memory_take(1, sizeof *wanted);
        *wanted = (delivery){.scene_cache = self->scene_cache, .next = self->deliveries};
        snprintf(wanted->address, sizeof wanted->address, "%s", address);
        self->deliveries = wanted;
    }
    wanted->from = from;
    wanted->wanted_ns = moment_now();
    if (wanted->state == DELIVERY_ON_ITS_WAY &&
        wanted->wanted_ns > moment_after(wanted->asked_ns, ASK_AGAIN_MS)) {
        ask(self, wanted);
    }
}

static void pack(uv_work_t *work) {
    delivery *self = work->data;
    self->asset = scene_asset_make(self->json.bytes, self->json.size);
    buffer_free(&self->json);
}

/* The address is a hash of the content. If they differ, the next call fetches it afresh. */
static void on_packed(uv_work_t *work, int status) {
    (void)status;
    delivery *self = work->data;
    if (self->state == DELIVERY_DROPPED) {
        scene_asset_drop(&self->asset);
        free(self);
    } else if (strcmp(self->asset.address, self->address) == 0) {
        scene_cache_pin(self->scene_cache, &self->asset);
        self->state = DELIVERY_SHELVED;
    } else {
        scene_asset_drop(&self->asset);
        self->state = DELIVERY_ON_ITS_WAY;
    }
}

static void take_piece(courier *self, delivery *into, const packet *piece) {
    if (!into || into->state != DELIVERY_ON_ITS_WAY || piece->offset != into->json.size ||
        piece->body.size == 0 || piece->total > SCENE_MAX_BYTES) {
        return;
    }
    buffer_add(&into->json, piece->body.bytes, piece->body.size);
    if (into->json.size < piece->total) {
        ask(self, into);
    } else {
        into->state = DELIVERY_PACKING;
        into->packing.data = into;
        uv_queue_work(self->loop, &into->packing, pack, on_packed);
    }
}

static void give_piece(const courier *self, const char *address, const packet *wish) {
    scene_asset found;
    if (!scene_cache_find_address(self->scene_cache, address, &found)) {
        return;
    }
    span whole = {found.json->bytes, found.json->size};
    if (wish->offset < whole.size) {
        send_to(self, wish->sender, address,
                (packet){PACKET_SCENE_PIECE, .offset = wish->offset, .total = whole.size,
                         .body = span_piece(whole, (size_t)wish->offset)});
    }
    scene_asset_drop(&found);
}

void courier_hear(courier *self, const packet *heard) {
    char address[SCENE_ADDRESS_SIZE];
    if (!scene_address_read(heard->head, address)) {
        return;
    }
    if (heard->type == PACKET_SCENE_WANTED) {
        give_piece(self, address, heard);
    } else if (heard->type == PACKET_SCENE_PIECE) {
        take_piece(self, find(self, address), heard);
    }
}

static void drop(delivery **link) {
    delivery *gone = *link;
    *link = gone->next;
    if (gone->state == DELIVERY_PACKING) {
        gone->state = DELIVERY_DROPPED; /* on_packed frees it */
        return;
    }
    if (gone->state == DELIVERY_SHELVED) {
        scene_cache_unpin(gone->scene_cache, &gone->asset);
        scene_asset_drop(&gone->asset);
    }
    buffer_free(&gone->json);
    free(gone);
}

void courier_sweep(courier *self) {
    for (delivery **link = &self->deliveries; *link;) {
        if (moment_now() > moment_after((*link)->wanted_ns, KEEP_MS)) {
            drop(link);
        } else {
            link = &(*link)->next;
        }
    }
}

void courier_free(courier *self) {
    while (self->deliveries) {
        drop(&self->deliveries);
    }
}
