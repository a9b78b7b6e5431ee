/* Brings an owner's copy of a scene to a node that lacks it. Pieces are asked for one at a time, so
 * that a large scene never stands in the way of frames and renewals. */
#pragma once

#include <stdint.h>
#include <sys/queue.h>

#include <uv.h>

#include "cluster/nats/nats_client.h"
#include "feed/scene_cache.h"

/* One scene on its way. */
typedef struct scene_download {
    char address[SCENE_ADDRESS_SIZE];
    uint64_t from;
    buffer json;
    uint64_t asked_ns, wanted_ns;

    uv_work_t compressing; /* compressing a large scene takes too long for the stepping thread */
    enum { DOWNLOAD_FETCHING, DOWNLOAD_COMPRESSING, DOWNLOAD_CACHED, DOWNLOAD_DROPPED } state;
    scene_asset asset;
    scene_cache *scene_cache;
    LIST_ENTRY(scene_download) in_fetcher;
} scene_download;

/* Start with all but the last member. */
typedef struct scene_fetcher {
    uv_loop_t *loop;
    nats_client *nats;
    scene_cache *scene_cache;
    const char *subject_root; /* a node's subject is this and its id */
    uint64_t node;
    LIST_HEAD(, scene_download) downloads;
} scene_fetcher;

void scene_fetcher_free(scene_fetcher *self);

void scene_fetcher_subscribe(const scene_fetcher *self);

/* Call until the scene is cached. It stays so for some seconds after the last call. */
void scene_fetcher_fetch(scene_fetcher *self, const char *address, uint64_t from);

void scene_fetcher_receive(scene_fetcher *self, const packet *heard);

/* Call now and then. */
void scene_fetcher_sweep(scene_fetcher *self);
