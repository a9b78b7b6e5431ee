#include "scene/assets/asset_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/sha.h>

#include "base/base64.h"
#include "base/json.h"
#include "base/memory.h"
#include "scene/assets/image_check.h"
#include "scene/assets/model_check.h"
#include "scene/assets/svg_check.h"

enum { HASH_BYTES = 12 };

/* Paths count apart, even if their bytes are the same, so that each is read only once. */
static const asset_entry *find_source(const asset_list *self, const char *source, asset_kind kind) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->entries[i].kind == kind && strcmp(self->entries[i].source, source) == 0) {
            return &self->entries[i];
        }
    }
    return NULL;
}

void asset_list_free(asset_list *self) {
    for (size_t i = 0; i < self->count; i++) {
        buffer_free(&self->entries[i].bytes);
        free(self->entries[i].source);
    }
    free(self->entries);
    *self = (asset_list){0};
}

/* The contents decide, not the name. Returns the suffix to serve it under, or NULL. */
static const char *check_contents(asset_entry *entry, buffer *why) {
    const uint8_t *bytes = entry->bytes.bytes;
    size_t size = entry->bytes.size;
    if (size == 0) {
        buffer_add_text(why, "is empty");
        return NULL;
    }
    if (entry->kind == ASSET_MODEL) {
        entry->triangle_count = model_check(bytes, size, why);
        return entry->triangle_count ? "glb" : NULL;
    }
    if (image_suffix(bytes, size)) {
        return image_check(bytes, size, why) ? image_suffix(bytes, size) : NULL;
    }
    if (svg_is_likely(bytes, size)) {
        return svg_check(bytes, size, why) ? "svg" : NULL;
    }
    buffer_add_text(why, "is not an SVG, PNG, JPEG or WebP image");
    return NULL;
}

static void write_address(asset_entry *entry, const char *suffix) {
    uint8_t hash[SHA256_DIGEST_LENGTH];
    char digits[2 * HASH_BYTES + 1];
    SHA256(entry->bytes.bytes, entry->bytes.size, hash);
    for (size_t i = 0; i < HASH_BYTES; i++) {
        snprintf(digits + 2 * i, 3, "%02x", hash[i]);
    }
    snprintf(entry->address, sizeof entry->address, "assets/file-%s.%s", digits, suffix);
}

static bool admit(asset_list *self, asset_entry *entry, const json_node *src) {
    self->total_bytes += entry->bytes.size;
    if (self->total_bytes > ASSETS_MAX_BYTES) {
        return json_node_mistake(src, "%s brings the scene's assets past the limit of %d MiB",
                                 entry->source, ASSETS_MAX_BYTES >> 20);
    }
    buffer why = {0};
    const char *suffix = check_contents(entry, &why);
    if (!suffix) {
        json_node_mistake(src, "%s %s", entry->source, buffer_text(&why));
    } else {
        write_address(entry, suffix);
    }
    if (suffix && why.size) {
        json_node_warning(src, "%s %s", entry->source, buffer_text(&why));
    }
    buffer_free(&why);
    return suffix;
}

static bool decode(const json_node *src, const char *base64, buffer *out) {
    return (base64_decode(base64, strlen(base64), out) && out->size <= ASSET_MAX_BYTES) ||
           json_node_mistake(src, "its entry in \"assets\" must be base64, of at most %d MiB",
                             ASSET_MAX_BYTES >> 20);
}

/* One with a mistake is listed too, with no address, so that the mistake is told once. */
static const asset_entry *add(asset_list *self, const json_node *src, asset_entry added,
                              const char *base64) {
    if (!self->entries) {
        self->entries = memory_take(ASSETS_MAX, sizeof *self->entries);
    }
    asset_entry *entry = &self->entries[self->count++];
    *entry = added;
    if (base64 ? decode(src, base64, &entry->bytes)
               : folder_read(src, entry->source, ASSET_MAX_BYTES, &entry->bytes)) {
        admit(self, entry, src);
    }
    if (!*entry->address) {
        buffer_free(&entry->bytes);
    }
    return entry;
}

const asset_entry *asset_list_read(asset_list *self, const json_node *src, asset_kind kind,
                                   const json_node *embedded, folder *files) {
    const char *name = cJSON_GetStringValue(src->value);
    const char *base64 = name && embedded ? json_text(embedded->value, name) : NULL;
    buffer source = {0};
    const asset_entry *entry = NULL;
    if (base64) {
        buffer_add_text(&source, name);
    }
    if (base64 || folder_locate(files, src, &source)) {
        entry = find_source(self, buffer_text(&source), kind);
        if (!entry && self->count == ASSETS_MAX) {
            json_node_mistake(src, "the limit is %d images and models in a scene", ASSETS_MAX);
        } else if (!entry) {
            asset_entry added = {.kind = kind, .source = memory_copy_text(buffer_text(&source))};
            entry = add(self, src, added, base64);
        }
    }
    buffer_free(&source);
    return entry && *entry->address ? entry : NULL;
}

void asset_list_write(const asset_list *self, buffer *out) {
    if (self->count == 0) {
        return;
    }
    buffer_add_text(out, ",\"assets\":{");
    for (size_t i = 0; i < self->count; i++) {
        const asset_entry *entry = &self->entries[i], *first = self->entries;
        while (strcmp(first->address, entry->address) != 0) {
            first++;
        }
        if (first == entry) {
            buffer_add_json_key(out, entry->address);
            buffer_add_text(out, "\"");
            base64_encode(entry->bytes.bytes, entry->bytes.size, out);
            buffer_add_text(out, "\"");
        }
    }
    buffer_add_text(out, "}");
}
