/* The scenes that HTTP can hand out: each by its name, and by the immutable address that `hello`
 * gives. Any thread may use a shelf. */
#pragma once

#include <stdbool.h>

#include "feed/parcel.h"

enum { SHELF_ADDRESS_SIZE = 40 };

/* One scene in canonical form. Whoever has a copy holds both parcels. */
typedef struct scene_asset {
    char address[SHELF_ADDRESS_SIZE]; /* "assets/scene-HASH.json" */
    parcel *json;
    parcel *gzip;
} scene_asset;

scene_asset scene_asset_make(const void *json, size_t size);
scene_asset scene_asset_hold(const scene_asset *self);
void scene_asset_drop(scene_asset *self);

typedef struct shelf shelf;

shelf *shelf_create(void);
void shelf_destroy(shelf *self);

/* Puts a scene under `name`, in place of any that was there. NULL takes the name off the shelf. */
void shelf_put(shelf *self, const char *name, const scene_asset *asset);

/* Keeps a scene findable by its address, whatever happens to its name, until as many unpins. */
void shelf_pin(shelf *self, const scene_asset *asset);
void shelf_unpin(shelf *self, const scene_asset *asset);

/* On success the caller drops `*found`. To ask only whether it is there, pass NULL. */
bool shelf_find_name(shelf *self, const char *name, scene_asset *found);
bool shelf_find_address(shelf *self, const char *address, scene_asset *found);
