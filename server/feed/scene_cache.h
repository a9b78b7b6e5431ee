/* The scenes that HTTP can hand out: each by its name, and by the immutable address that `hello`
 * gives. Any thread may use the cache. */
#pragma once

#include <stdbool.h>

#include "base/shared_buffer.h"
#include "feed/scene_downloads.h"

enum { SCENE_ADDRESS_SIZE = 40 };

/* One scene in canonical form. Whoever has a copy holds its shared buffers. */
typedef struct scene_asset {
    char address[SCENE_ADDRESS_SIZE]; /* "assets/scene-HASH.json" */
    shared_buffer *json;
    scene_downloads downloads;
} scene_asset;

/* The HASH: FNV-1a. Recordings hold addresses made from it, so it never changes. */
uint64_t scene_content_hash(const uint8_t *bytes, size_t size);

scene_asset scene_asset_make(const void *json, size_t size);
scene_asset scene_asset_hold(const scene_asset *self);
void scene_asset_drop(scene_asset *self);

/* Whether `text` has the form of a scene's address; if so, copies it. */
bool scene_address_read(const void *text, size_t size, char address[SCENE_ADDRESS_SIZE]);

typedef struct scene_cache scene_cache;

scene_cache *scene_cache_create(void);
void scene_cache_destroy(scene_cache *self);

/* Puts a scene under `name`, in place of any that was there. NULL removes the name. */
void scene_cache_put(scene_cache *self, const char *name, const scene_asset *asset);

/* Keeps a scene findable by its address, whatever happens to its name, until as many unpins. */
void scene_cache_pin(scene_cache *self, const scene_asset *asset);
void scene_cache_unpin(scene_cache *self, const scene_asset *asset);

/* On success the caller drops `*found`. To ask only whether it is there, pass NULL. */
bool scene_cache_find_name(scene_cache *self, const char *name, scene_asset *found);
bool scene_cache_find_address(scene_cache *self, const char *address, scene_asset *found);

/* For HTTP; the caller drops `*found`. By address, it is a scene without its assets, or one of
 * those. By name, it is the whole canonical form. */
bool scene_cache_download(scene_cache *self, const char *address, download *found);
bool scene_cache_download_whole(scene_cache *self, const char *name, download *found);
