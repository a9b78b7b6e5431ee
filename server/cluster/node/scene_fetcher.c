#include "cluster/node/scene_fetcher.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cluster/nats/boot_clock.h"
#include "scene/scene.h"

enum { ASK_AGAIN_MS = 1000, KEEP_MS = 5000 };

static void write_subject(const scene_fetcher *self, uint64_t node, char subject[SUBJECT_SIZE]) {
    snprintf(subject, SUBJECT_SIZE, "%s%016" PRIx64, self->subject_root, node);
}

static void send_to(const scene_fetcher *self, uint64_t node, const char *address, packet sent) {
    char subject[SUBJECT_SIZE];
    write_subject(self, node, subject);
    sent.sender = self->node;
    sent.head = (span){(const uint8_t *)address, strlen(address)};
    nats_client_publish(self->nats, subject, &sent);
}

void scene_fetcher_subscribe(const scene_fetcher *self) {
    char subject[SUBJECT_SIZE];
    write_subject(self, self->node, subject);
    nats_client_subscribe(self->nats, subject);
}

static void ask(const scene_fetcher *self, scene_download *wanted) {
    wanted->asked_ns = boot_clock_now();
    send_to(self, wanted->from, wanted->address,
            (packet){PACKET_SCENE_WANTED, .offset = wanted->json.size});
}

static scene_download *find(const scene_fetcher *self, const char *address) {
    scene_download *each = LIST_FIRST(&self->downloads);
    while (each && strcmp(each->address, address) != 0) {
        each = LIST_NEXT(each, in_fetcher);
    }
    return each;
}

void scene_fetcher_fetch(scene_fetcher *self, const char *address, uint64_t from) {
    scene_download *wanted = find(self, address);
    if (!wanted) {
        wanted = memory_take(1, sizeof *wanted);
        *wanted = (scene_download){.scene_cache = self->scene_cache};
        snprintf(wanted->address, sizeof wanted->address, "%s", address);
        LIST_INSERT_HEAD(&self->downloads, wanted, in_fetcher);
    }
    wanted->from = from;
    wanted->wanted_ns = boot_clock_now();
    if (wanted->state == DOWNLOAD_FETCHING &&
        wanted->wanted_ns > boot_clock_after(wanted->asked_ns, ASK_AGAIN_MS)) {
        ask(self, wanted);
    }
}

static void compress_scene(uv_work_t *work) {
    scene_download *self = work->data;
    self->asset = scene_asset_make(self->json.bytes, self->json.size);
    buffer_free(&self->json);
}

/* The address is a hash of the content. If they differ, the next call fetches it afresh. */
static void on_compressed(uv_work_t *work, int status) {
    (void)status;
    scene_download *self = work->data;
    if (self->state == DOWNLOAD_DROPPED) {
        scene_asset_drop(&self->asset);
        free(self);
    } else if (strcmp(self->asset.address, self->address) == 0) {
        scene_cache_pin(self->scene_cache, &self->asset);
        self->state = DOWNLOAD_CACHED;
    } else {
        scene_asset_drop(&self->asset);
        self->state = DOWNLOAD_FETCHING;
    }
}

static void take_piece(scene_fetcher *self, scene_download *into, const packet *piece) {
    if (!into || into->state != DOWNLOAD_FETCHING || piece->offset != into->json.size ||
        piece->body.size == 0 || piece->total > SCENE_MAX_BYTES) {
        return;
    }
    buffer_add(&into->json, piece->body.bytes, piece->body.size);
    if (into->json.size < piece->total) {
        ask(self, into);
    } else {
        into->state = DOWNLOAD_COMPRESSING;
        into->compressing.data = into;
        uv_queue_work(self->loop, &into->compressing, compress_scene, on_compressed);
    }
}

static void give_piece(const scene_fetcher *self, const char *address, const packet *request) {
    scene_asset found;
    if (!scene_cache_find_address(self->scene_cache, address, &found)) {
        return;
    }
    span whole = {found.json->bytes, found.json->size};
    if (request->offset < whole.size) {
        send_to(self, request->sender, address,
                (packet){PACKET_SCENE_PIECE, .offset = request->offset, .total = whole.size,
                         .body = span_piece(whole, (size_t)request->offset)});
    }
    scene_asset_drop(&found);
}

void scene_fetcher_receive(scene_fetcher *self, const packet *heard) {
    char address[SCENE_ADDRESS_SIZE];
    if (!scene_address_read(heard->head.bytes, heard->head.size, address)) {
        return;
    }
    if (heard->type == PACKET_SCENE_WANTED) {
        give_piece(self, address, heard);
    } else if (heard->type == PACKET_SCENE_PIECE) {
        take_piece(self, find(self, address), heard);
    }
}

static void drop(scene_download *gone) {
    LIST_REMOVE(gone, in_fetcher);
    if (gone->state == DOWNLOAD_COMPRESSING) {
        gone->state = DOWNLOAD_DROPPED; /* on_compressed frees it */
        return;
    }
    if (gone->state == DOWNLOAD_CACHED) {
        scene_cache_unpin(gone->scene_cache, &gone->asset);
        scene_asset_drop(&gone->asset);
    }
    buffer_free(&gone->json);
    free(gone);
}

static void drop_unwanted(scene_fetcher *self, uint64_t now_ns) {
    for (scene_download *each = LIST_FIRST(&self->downloads), *next; each; each = next) {
        next = LIST_NEXT(each, in_fetcher);
        if (now_ns > boot_clock_after(each->wanted_ns, KEEP_MS)) {
            drop(each);
        }
    }
}

void scene_fetcher_sweep(scene_fetcher *self) {
    drop_unwanted(self, boot_clock_now());
}

void scene_fetcher_free(scene_fetcher *self) {
    drop_unwanted(self, UINT64_MAX);
}
