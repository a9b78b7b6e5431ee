/* What browsers fetch of a scene. Its canonical form ends with the bytes of its images and models.
 * Here those are taken apart, so that each has an address of its own and is cached by itself. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/shared_buffer.h"

enum { DOWNLOAD_ADDRESS_SIZE = 48 };

typedef struct download {
    char address[DOWNLOAD_ADDRESS_SIZE]; /* "assets/...", with a hash of its contents */
    const char *content_type;
    shared_buffer *plain;
    shared_buffer *gzip; /* NULL where that would gain nothing */
} download;

download download_hold(const download *self);
void download_drop(download *self);

/* Whoever has a copy holds all of its buffers. The first is the scene, without its assets. */
typedef struct scene_downloads {
    shared_buffer *list;
} scene_downloads;

scene_downloads scene_downloads_make(const char *address, shared_buffer *canonical);
scene_downloads scene_downloads_hold(const scene_downloads *self);
void scene_downloads_drop(scene_downloads *self);

/* NULL if none has that address. */
const download *scene_downloads_find(const scene_downloads *self, const char *address);
