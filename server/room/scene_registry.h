/* The scenes that rooms can be made from, by name. The feed's scene_cache follows it. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include "feed/feed.h"
#include "scene/scene.h"

typedef struct named_scene {
    char name[FEED_NAME_MAX + 1];
    scene scene;
    scene_asset asset; /* its canonical form */
    LIST_ENTRY(named_scene) in_registry;
} named_scene;

/* NULL after a mistake, which is added to `found`. Any thread may call it. */
named_scene *named_scene_read(const char *name, folder *files, const void *bytes, size_t size,
                              const scene_limits *limits, problems *found);
void named_scene_free(named_scene *self);

/* Start with `{.scene_cache = ...}`. For the feed's thread alone. */
typedef struct scene_registry {
    scene_cache *scene_cache;
    LIST_HEAD(, named_scene) scenes;

    /* Called when a name gets a scene that differs from the last. May be NULL. */
    void (*changed)(void *listener, const named_scene *now);
    void *listener;
} scene_registry;

void scene_registry_free(scene_registry *self);

/* Takes `added`, in place of any scene of its name. Returns whether that changed anything. */
bool scene_registry_put(scene_registry *self, named_scene *added);

/* No more rooms can start from it. Those that are running go on. */
void scene_registry_withdraw(scene_registry *self, const char *name);

/* NULL if there is none. Valid until the scene registry next changes. */
const named_scene *scene_registry_find(const scene_registry *self, const char *name);
