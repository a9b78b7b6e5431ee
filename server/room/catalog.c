#include "room/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

named_scene *named_scene_read(const char *name, const void *bytes, size_t size,
                              const scene_limits *limits, problems *found) {
    named_scene *self = memory_take(1, sizeof *self);
    if (!scene_read(&self->scene, bytes, size, limits, found)) {
        free(self);
        return NULL;
    }
    snprintf(self->name, sizeof self->name, "%s", name);
    buffer canonical = {0};
    scene_write(&self->scene, &canonical);
    self->asset = scene_asset_make(canonical.bytes, canonical.size);
    buffer_free(&canonical);
    return self;
}

void named_scene_free(named_scene *self) {
    if (self) {
        scene_free(&self->scene);
        scene_asset_drop(&self->asset);
        free(self);
    }
}

void catalog_free(catalog *self) {
    while (self->scenes) {
        named_scene *gone = self->scenes;
        self->scenes = gone->next;
        named_scene_free(gone);
    }
}

const named_scene *catalog_find(const catalog *self, const char *name) {
    const named_scene *each = self->scenes;
    while (each && strcmp(each->name, name) != 0) {
        each = each->next;
    }
    return each;
}

static void forget(catalog *self, const char *name) {
    for (named_scene **link = &self->scenes; *link; link = &(*link)->next) {
        named_scene *each = *link;
        if (strcmp(each->name, name) == 0) {
            *link = each->next;
            named_scene_free(each);
            return;
        }
    }
}

bool catalog_put(catalog *self, named_scene *added) {
    const named_scene *old = catalog_find(self, added->name);
    if (old && strcmp(old->asset.address, added->asset.address) == 0) {
        named_scene_free(added);
        return false;
    }
    forget(self, added->name);
    added->next = self->scenes;
    self->scenes = added;
    scene_cache_put(self->scene_cache, added->name, &added->asset);
    if (self->changed) {
        self->changed(self->listener, added);
    }
    return true;
}

void catalog_withdraw(catalog *self, const char *name) {
    scene_cache_put(self->scene_cache, name, NULL);
    forget(self, name);
}
