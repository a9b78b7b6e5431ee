/* The key `palette`: the 404 view's colours, by material. Only the browser gives them a meaning. */
#pragma once

#include <stdint.h>

#include "authored/keys.h"

enum { PALETTE_MATERIALS = 13 };

typedef struct scene_palette {
    uint32_t colors[PALETTE_MATERIALS]; /* 0xrrggbb, in the order of PALETTE_KEYS */
    uint32_t given;                     /* a bit for each that the file has */
} scene_palette;

extern const key_rule PALETTE_KEYS[];

/* Reports every mistake. */
void palette_read(scene_palette *self, const json_node *object);

/* Appends its member of the canonical scene. An empty palette has none. */
void palette_write(const scene_palette *self, buffer *out);
