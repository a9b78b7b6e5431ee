#include "feed/scene_downloads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/base64.h"
#include "base/memory.h"
#include "base/string_view.h"

/* In compact JSON these bytes can only be that member: inside a text its quotes would be escaped,
 * and no other object has such keys. */
#define ASSETS_START ",\"assets\":{\"assets/file-"

enum { MAX_DOWNLOADS = 256 };

static const struct media_type {
    const char *suffix, *content_type;
    bool packs_well;
} MEDIA_TYPES[] = {
    {"svg", "image/svg+xml", true}, {"glb", "model/gltf-binary", true},
    {"png", "image/png", false},    {"jpg", "image/jpeg", false},
    {"webp", "image/webp", false},  {NULL, "application/octet-stream", false},
};

static shared_buffer *gzip(const void *bytes, size_t size) {
    enum { GZIP_WINDOW = 15 + 16, MEMORY_LEVEL = 8 };
    z_stream packer = {.next_in = bytes, .avail_in = (uInt)size};
    if (deflateInit2(&packer, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        abort(); /* out of memory */
    }
    packer.avail_out = (uInt)deflateBound(&packer, size);
    uint8_t *packed = packer.next_out = memory_take(packer.avail_out, 1);
    deflate(&packer, Z_FINISH);
    shared_buffer *result = shared_buffer_make(packed, packer.total_out);
    deflateEnd(&packer);
    free(packed);
    return result;
}

download download_hold(const download *self) {
    shared_buffer_hold(self->plain);
    if (self->gzip) {
        shared_buffer_hold(self->gzip);
    }
    return *self;
}

void download_drop(download *self) {
    shared_buffer_drop(self->plain);
    shared_buffer_drop(self->gzip);
    *self = (download){0};
}

static string_view take_quoted(string_view *rest) {
    string_view_take_first(rest, '"');
    return string_view_take_first(rest, '"');
}

/* Takes one `"address":"base64"` off the text. A scene from a recording may be damaged. */
static bool take_asset(string_view *rest, download *taken) {
    string_view address = take_quoted(rest), base64 = take_quoted(rest);
    buffer bytes = {0};
    bool is_good = string_view_copy(address, taken->address, sizeof taken->address) &&
                   base64_decode(base64.text, base64.size, &bytes);
    if (is_good) {
        string_view suffix = string_view_take_last(&address, '.');
        const struct media_type *type = MEDIA_TYPES;
        while (type->suffix && !string_view_equals(suffix, type->suffix)) {
            type++;
        }
        taken->content_type = type->content_type;
        taken->plain = shared_buffer_make(bytes.bytes, bytes.size);
        taken->gzip = type->packs_well ? gzip(bytes.bytes, bytes.size) : NULL;
    }
    buffer_free(&bytes);
    return is_good;
}

scene_downloads scene_downloads_make(const char *address, shared_buffer *canonical) {
    const char *json = (const char *)canonical->bytes, *assets = strstr(json, ASSETS_START);
    download all[MAX_DOWNLOADS] = {{.content_type = "application/json"}};
    size_t count = 1;
    snprintf(all->address, sizeof all->address, "%s", address);
    if (assets) {
        all->plain = shared_buffer_make(json, (size_t)(assets - json) + 1);
        all->plain->bytes[assets - json] = '}';
        string_view rest = string_view_of(strchr(assets, '{'));
        while (count < MAX_DOWNLOADS && take_asset(&rest, &all[count])) {
            count++;
        }
    } else {
        all->plain = shared_buffer_hold(canonical);
    }
    all->gzip = gzip(all->plain->bytes, all->plain->size);
    return (scene_downloads){shared_buffer_make(all, count * sizeof *all)};
}

static size_t count_of(const scene_downloads *self) {
    return self->list ? self->list->size / sizeof(download) : 0;
}

static const download *item_of(const scene_downloads *self, size_t index) {
    return (const download *)self->list->bytes + index;
}

scene_downloads scene_downloads_hold(const scene_downloads *self) {
    for (size_t i = 0; i < count_of(self); i++) {
        download_hold(item_of(self, i));
    }
    return (scene_downloads){shared_buffer_hold(self->list)};
}

void scene_downloads_drop(scene_downloads *self) {
    for (size_t i = 0; i < count_of(self); i++) {
        download each = *item_of(self, i);
        download_drop(&each);
    }
    shared_buffer_drop(self->list);
    self->list = NULL;
}

const download *scene_downloads_find(const scene_downloads *self, const char *address) {
    for (size_t i = 0; i < count_of(self); i++) {
        if (strcmp(item_of(self, i)->address, address) == 0) {
            return item_of(self, i);
        }
    }
    return NULL;
}
