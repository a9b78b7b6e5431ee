/* Brings an owner's copy of a scene to a node that lacks it. Pieces are asked for one at a time, so
 * that a large scene never stands in the way of frames and renewals. */
#pragma once

#include <stdint.h>

#include <uv.h>

#include "cluster/broker.h"
#include "feed/scene_cache.h"

/* One scene on its way. */
typedef struct delivery {
    char address[SCENE_ADDRESS_SIZE];
    uint64_t from;
    buffer json;
    uint64_t asked_ns, wanted_ns;

    uv_work_t packing; /* compressing a large scene takes too long for the stepping thread */
    enum { DELIVERY_ON_ITS_WAY, DELIVERY_PACKING, DELIVERY_SHELVED, DELIVERY_DROPPED } state;
    scene_asset asset;
    scene_cache *scene_cache;
    struct delivery *next;
} delivery;

/* Start with all but the last member. */
typedef struct courier {
    uv_loop_t *loop;
    broker *broker;
    scene_cache *scene_cache;
    const char *subject_root; /* a node's subject is this and its id */
    uint64_t node;
    delivery *deliveries;
} courier;

void courier_free(courier *self);

void courier_subscribe(const courier *self);

/* Call until the scene is in the scene cache. It stays there for some seconds after the last call.
 */
void courier_fetch(courier *self, const char *address, uint64_t from);

void courier_hear(courier *self, const packet *heard);

/* Call now and then. */
void courier_sweep(courier *self);
