/* The weather that the owner has set, as one value in the bucket, which every node follows. */
#pragma once

#include "cluster/nats/bucket.h"
#include "cluster/node/peers.h"
#include "feed/control_job.h"
#include "room/room_settings.h"

/* It points into itself, so it must not be moved. */
typedef struct weather_store {
    const bucket *bucket;
    const peers *peers;
    const room_settings *settings;
    weather_overrides weathers;

    nats_request request;
    uint64_t revision;
    uint64_t read_at_ns;
    control_jobs waiting, writing;
    buffer written;
} weather_store;

void weather_store_init(weather_store *self, const bucket *in, const peers *others,
                        const room_settings *settings);
void weather_store_free(weather_store *self);

/* Takes a CONTROL_SET_WEATHER that has been checked. */
void weather_store_set(weather_store *self, control_job *job);

/* Reads the value again, as soon as it can. */
void weather_store_refresh(weather_store *self);

/* Call several times a second. */
void weather_store_update(weather_store *self);
