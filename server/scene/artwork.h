/* What an author brings to a scene: the parts of shape `text`, `image` and `model`. */
#pragma once

#include "authored/keys.h"
#include "scene/scene.h"

enum {
    TEXT_MAX_BYTES = 500,
    SCENE_MAX_TEXTS = 256,
    SCENE_MAX_ARTWORK_COPIES = 2000, /* each may be a draw call */
    SCENE_MAX_MODEL_TRIANGLES = 300000,
};

/* Start with the first three. The scene has its values by then. */
typedef struct artwork_reader {
    scene *into;
    folder *files;
    const json_node *embedded; /* the scene's "assets", or NULL */
    bool values_unread;
    double text_count, copy_count, triangle_count;
} artwork_reader;

/* For every part, of any shape. There are `copies` of it. */
void artwork_read(artwork_reader *self, scene_part *part, const json_node *object,
                  const keys_given *given, double copies);

/* Appends members of the canonical form. */
void artwork_write(const scene_part *part, buffer *out);
