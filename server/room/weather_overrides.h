/* The weather that the owner has set for each scene. Rooms follow it by themselves. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "feed/control.h"
#include "room/scene_registry.h"

/* One that has ended stays, since a stored room may still hold a longer one that it replaced. */
typedef struct weather_override {
    char scene[FEED_NAME_MAX + 1];
    weather_type kind;
    double intensity;
    double until_s; /* a date */
} weather_override;

/* `{0}` has none. */
typedef struct weather_overrides {
    weather_override *items;
    size_t count, capacity;
    uint64_t changes;
} weather_overrides;

void weather_overrides_free(weather_overrides *self);

/* NULL if none was ever set. Valid until the next change. */
const weather_override *weather_overrides_find(const weather_overrides *self,
                                               const char *scene_name);

/* Whether the scene of a CONTROL_SET_WEATHER can have weather. */
control_status weather_overrides_check(const scene_registry *scenes,
                                       const control_command *command);
void weather_overrides_set(weather_overrides *self, const control_command *command, double date_s);

/* As JSON. Reading sets those that it finds; it is false, having set some, if there is damage. */
void weather_overrides_write(const weather_overrides *self, buffer *out);
bool weather_overrides_read(weather_overrides *self, const void *json, size_t size);
