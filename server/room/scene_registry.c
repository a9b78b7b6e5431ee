#include "room/scene_registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "world/actor_kinds.h"

named_scene *named_scene_read(const char *name, folder *files, const void *bytes, size_t size,
                              const scene_limits *limits, problems *found) {
    named_scene *self = memory_take(1, sizeof *self);
    if (!scene_read_in(&self->scene, files, bytes, size, ACTOR_KINDS, limits, found)) {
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

void scene_registry_free(scene_registry *self) {
    for (named_scene *each = LIST_FIRST(&self->scenes), *next; each; each = next) {
        next = LIST_NEXT(each, in_registry);
        named_scene_free(each);
    }
}

static named_scene *find(const scene_registry *self, const char *name) {
    named_scene *each = LIST_FIRST(&self->scenes);
    while (each && strcmp(each->name, name) != 0) {
        each = LIST_NEXT(each, in_registry);
    }
    return each;
}

const named_scene *scene_registry_find(const scene_registry *self, const char *name) {
    return find(self, name);
}

static void forget(named_scene *gone) {
    if (gone) {
        LIST_REMOVE(gone, in_registry);
        named_scene_free(gone);
    }
}

bool scene_registry_put(scene_registry *self, named_scene *added) {
    named_scene *old = find(self, added->name);
    if (old && strcmp(old->asset.address, added->asset.address) == 0) {
        named_scene_free(added);
        return false;
    }
    forget(old);
    LIST_INSERT_HEAD(&self->scenes, added, in_registry);
    scene_cache_put(self->scene_cache, added->name, &added->asset);
    if (self->changed) {
        self->changed(self->listener, added);
    }
    return true;
}

void scene_registry_withdraw(scene_registry *self, const char *name) {
    scene_cache_put(self->scene_cache, name, NULL);
    forget(find(self, name));
}
