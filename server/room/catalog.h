/* The scenes that rooms can be made from, by name. It keeps the feed's scene_cache in step with
 * itself.
 */
#pragma once

#include <stdbool.h>

#include "feed/feed.h"
#include "scene/scene.h"

typedef struct named_scene {
    char name[FEED_NAME_MAX + 1];
    scene scene;
    scene_asset asset; /* its canonical form */
    struct named_scene *next;
} named_scene;

/* NULL after a mistake, which is added to `found`. Any thread may call it. */
named_scene *named_scene_read(const char *name, const void *bytes, size_t size,
                              const scene_limits *limits, problems *found);
void named_scene_free(named_scene *self);

/* Start with `{.scene_cache = ...}`. For the feed's thread alone. */
typedef struct catalog {
    scene_cache *scene_cache;
    named_scene *scenes;

    /* Called when a name gets a scene that differs from the last. May be NULL. */
    void (*changed)(void *listener, const named_scene *now);
    void *listener;
} catalog;

void catalog_free(catalog *self);

/* Takes `added`, in place of any scene of its name. Returns whether that changed anything. */
bool catalog_put(catalog *self, named_scene *added);

/* No more rooms can start from it. Those that are running go on. */
void catalog_withdraw(catalog *self, const char *name);

/* NULL if there is none. Valid until the catalog next changes. */
const named_scene *catalog_find(const catalog *self, const char *name);
