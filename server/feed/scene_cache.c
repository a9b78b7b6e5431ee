#include "feed/scene_cache.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "base/memory.h"

/* A scene is kept under a name, or, with no name, for as long as it is pinned. */
typedef struct entry {
    char *name;
    size_t pins;
    scene_asset asset;
} entry;

struct scene_cache {
    uv_mutex_t lock;
    entry *entries;
    size_t count, capacity;
};

uint64_t scene_content_hash(const uint8_t *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001b3U;
    }
    return hash;
}

scene_asset scene_asset_make(const void *json, size_t size) {
    scene_asset self = {.json = shared_buffer_make(json, size)};
    snprintf(self.address, sizeof self.address, "assets/scene-%016" PRIx64 ".json",
             scene_content_hash(json, size));
    self.downloads = scene_downloads_make(self.address, self.json);
    return self;
}

bool scene_address_read(const void *text, size_t size, char address[SCENE_ADDRESS_SIZE]) {
    static const char SHAPE[] = "assets/scene-################.json";
    if (size != strlen(SHAPE)) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        char each = ((const char *)text)[i];
        if (SHAPE[i] == '#' ? !each || !strchr("0123456789abcdef", each) : each != SHAPE[i]) {
            return false;
        }
        address[i] = each;
    }
    address[size] = 0;
    return true;
}

scene_asset scene_asset_hold(const scene_asset *self) {
    shared_buffer_hold(self->json);
    scene_downloads_hold(&self->downloads);
    return *self;
}

void scene_asset_drop(scene_asset *self) {
    shared_buffer_drop(self->json);
    scene_downloads_drop(&self->downloads);
    *self = (scene_asset){0};
}

scene_cache *scene_cache_create(void) {
    scene_cache *self = memory_take(1, sizeof *self);
    uv_mutex_init(&self->lock);
    return self;
}

static entry *add(scene_cache *self, const char *name, const scene_asset *asset) {
    self->entries =
        memory_grow(self->entries, &self->capacity, self->count + 1, sizeof *self->entries);
    self->entries[self->count] =
        (entry){.name = name ? memory_copy_text(name) : NULL, .asset = scene_asset_hold(asset)};
    return &self->entries[self->count++];
}

static void discard(scene_cache *self, entry *gone) {
    free(gone->name);
    scene_asset_drop(&gone->asset);
    *gone = self->entries[--self->count];
}

void scene_cache_destroy(scene_cache *self) {
    while (self->count > 0) {
        discard(self, &self->entries[self->count - 1]);
    }
    uv_mutex_destroy(&self->lock);
    free(self->entries);
    free(self);
}

static bool has_name(const entry *self, const char *name) {
    return self->name && strcmp(self->name, name) == 0;
}

static bool has_address(const entry *self, const char *address) {
    return strcmp(self->asset.address, address) == 0;
}

static bool is_pin(const entry *self, const char *address) {
    return !self->name && has_address(self, address);
}

typedef bool entry_test(const entry *self, const char *text);

static entry *find(scene_cache *self, entry_test *matches, const char *text) {
    for (size_t i = 0; i < self->count; i++) {
        if (matches(&self->entries[i], text)) {
            return &self->entries[i];
        }
    }
    return NULL;
}

void scene_cache_put(scene_cache *self, const char *name, const scene_asset *asset) {
    uv_mutex_lock(&self->lock);
    entry *old = find(self, has_name, name);
    if (old) {
        discard(self, old);
    }
    if (asset) {
        add(self, name, asset);
    }
    uv_mutex_unlock(&self->lock);
}

void scene_cache_pin(scene_cache *self, const scene_asset *asset) {
    uv_mutex_lock(&self->lock);
    entry *pin = find(self, is_pin, asset->address);
    (pin ? pin : add(self, NULL, asset))->pins++;
    uv_mutex_unlock(&self->lock);
}

void scene_cache_unpin(scene_cache *self, const scene_asset *asset) {
    uv_mutex_lock(&self->lock);
    entry *pin = find(self, is_pin, asset->address);
    assert(pin);
    if (--pin->pins == 0) {
        discard(self, pin);
    }
    uv_mutex_unlock(&self->lock);
}

static bool hand_out(scene_cache *self, entry_test *matches, const char *text, scene_asset *found) {
    uv_mutex_lock(&self->lock);
    const entry *match = find(self, matches, text);
    if (match && found) {
        *found = scene_asset_hold(&match->asset);
    }
    uv_mutex_unlock(&self->lock);
    return match;
}

bool scene_cache_find_name(scene_cache *self, const char *name, scene_asset *found) {
    return hand_out(self, has_name, name, found);
}

bool scene_cache_find_address(scene_cache *self, const char *address, scene_asset *found) {
    return hand_out(self, has_address, address, found);
}

static bool has_download(const entry *self, const char *address) {
    return scene_downloads_find(&self->asset.downloads, address);
}

bool scene_cache_download(scene_cache *self, const char *address, download *found) {
    uv_mutex_lock(&self->lock);
    const entry *match = find(self, has_download, address);
    if (match) {
        *found = download_hold(scene_downloads_find(&match->asset.downloads, address));
    }
    uv_mutex_unlock(&self->lock);
    return match;
}

bool scene_cache_download_whole(scene_cache *self, const char *name, download *found) {
    scene_asset scene;
    if (!scene_cache_find_name(self, name, &scene)) {
        return false;
    }
    download whole = *scene_downloads_find(&scene.downloads, scene.address);
    whole.gzip = whole.plain == scene.json ? whole.gzip : NULL;
    whole.plain = scene.json;
    *found = download_hold(&whole);
    scene_asset_drop(&scene);
    return true;
}
