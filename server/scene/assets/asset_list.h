/* The images and models that a scene's parts name. A scene carries their bytes, in its canonical
 * form too, so that whatever stores or sends a scene has them without knowing of them. */
#pragma once

#include "authored/folder.h"

enum {
    ASSET_MAX_BYTES = 4 << 20,
    ASSETS_MAX_BYTES = 16 << 20,
    ASSETS_MAX = 64,
    ASSET_ADDRESS_SIZE = 48,
};

typedef enum asset_kind { ASSET_IMAGE, ASSET_MODEL } asset_kind;

typedef struct asset_entry {
    char address[ASSET_ADDRESS_SIZE]; /* "assets/file-HASH.png" */
    asset_kind kind;
    buffer bytes;
    size_t triangle_count;
    char *source; /* its path, or its key in "assets" */
} asset_entry;

/* `{0}` is empty. In the order of their first use. Entries stay where they are. */
typedef struct asset_list {
    asset_entry *entries;
    size_t count, total_bytes;
} asset_list;

void asset_list_free(asset_list *self);

/* Adds what `src` names, unless it is there already. It is a member of `embedded`, the scene's
 * "assets" (which may be NULL), or else a file. NULL after a mistake. */
const asset_entry *asset_list_read(asset_list *self, const json_node *src, asset_kind kind,
                                   const json_node *embedded, folder *files);

/* Appends the member "assets", unless there are none. feed/scene_downloads.c reads it. */
void asset_list_write(const asset_list *self, buffer *out);
