#include "scene/assets/model_check.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "scene/assets/image_check.h"

enum { FILE_HEADER = 12, CHUNK_HEADER = 8, MAX_DEPTH = 64, MAX_VERTICES = 3 * MODEL_MAX_TRIANGLES };
enum { MODE_TRIANGLES = 4, MODE_FAN = 6 };

/* The extensions that a model may require. Those that it only uses can be done without. */
static const char *const DRAWN_EXTENSIONS[] = {"KHR_materials_unlit",
                                               "KHR_materials_emissive_strength",
                                               "KHR_texture_transform",
                                               "KHR_mesh_quantization",
                                               "KHR_lights_punctual",
                                               "EXT_texture_webp",
                                               NULL};

/* cJSON's lists are linked, and a model refers to their items by index. */
typedef struct table {
    const cJSON **items;
    size_t count;
} table;

typedef enum table_name {
    VIEWS,
    ACCESSORS,
    IMAGES,
    TEXTURES,
    MATERIALS,
    MESHES,
    NODES,
    SCENES,
    TABLE_COUNT,
} table_name;

static const char *const TABLE_KEYS[] = {"bufferViews", "accessors", "images", "textures",
                                         "materials",   "meshes",    "nodes",  "scenes"};

typedef struct model {
    cJSON *json;
    const uint8_t *data;
    size_t data_size;
    table tables[TABLE_COUNT];
    bool is_visited[MODEL_MAX_ITEMS]; /* by node */
    size_t triangle_count, primitive_count;
    bool has_lines;
    buffer *why;
} model;

/* Returns false. */
__attribute__((format(printf, 2, 3))) static bool fail(model *self, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    buffer_add_text(self->why, text);
    return false;
}

/* Anything but a whole number gives one that is too large for any use. */
static uint64_t whole(const cJSON *object, const char *key, uint64_t absent) {
    uint64_t value = absent;
    return !json_member(object, key) || json_whole(object, key, UINT32_MAX, &value) ? value
                                                                                    : UINT32_MAX;
}

static const cJSON *item_at(const model *self, table_name name, const cJSON *index) {
    const table *list = &self->tables[name];
    double at = cJSON_IsNumber(index) ? index->valuedouble : -1;
    return at >= 0 && at < (double)list->count && at == index->valueint
               ? list->items[index->valueint]
               : NULL;
}

static bool check_link(model *self, const cJSON *index, table_name name) {
    return !index || item_at(self, name, index) ||
           fail(self, "is damaged: it refers to one of its %s that is missing", TABLE_KEYS[name]);
}

static bool read_chunks(model *self, const uint8_t *bytes, size_t size) {
    if (size < FILE_HEADER + CHUNK_HEADER || memcmp(bytes, "glTF", 4) != 0) {
        return fail(self, "is not a binary glTF: export it as .glb");
    }
    if (bytes_read_unsigned(bytes + 4, 4) != 2) {
        return fail(self, "is not of glTF version 2: export it again");
    }
    size_t json_size = bytes_read_unsigned(bytes + FILE_HEADER, 4);
    size_t at = FILE_HEADER + CHUNK_HEADER;
    if (bytes_read_unsigned(bytes + 8, 4) > size || json_size > size - at) {
        return fail(self, "is damaged: it is cut short");
    }
    self->json = memcmp(bytes + at - 4, "JSON", 4) == 0 ? json_parse(bytes + at, json_size) : NULL;
    at += json_size;
    if (size - at >= CHUNK_HEADER && memcmp(bytes + at + 4, "BIN", 4) == 0) {
        self->data = bytes + at + CHUNK_HEADER;
        self->data_size = bytes_read_unsigned(bytes + at, 4);
        if (self->data_size > size - at - CHUNK_HEADER) {
            return fail(self, "is damaged: it is cut short");
        }
    }
    return json_text(json_member(self->json, "asset"), "version") ||
           fail(self, "is damaged: its description is not valid");
}

static bool read_tables(model *self) {
    for (size_t name = 0; name < TABLE_COUNT; name++) {
        const cJSON *list = json_member(self->json, TABLE_KEYS[name]), *item;
        int most = name == IMAGES ? MODEL_MAX_IMAGES : MODEL_MAX_ITEMS;
        if (cJSON_GetArraySize(list) > most) {
            return fail(self, "is too intricate: the limit is %d %s", most, TABLE_KEYS[name]);
        }
        table *into = &self->tables[name];
        into->items = memory_take((size_t)cJSON_GetArraySize(list), sizeof(const cJSON *));
        cJSON_ArrayForEach(item, list) {
            into->items[into->count++] = item;
        }
    }
    return true;
}

static bool check_extensions(model *self) {
    const cJSON *name;
    cJSON_ArrayForEach(name, json_member(self->json, "extensionsRequired")) {
        const char *text = cJSON_IsString(name) ? name->valuestring : "";
        const char *const *known = DRAWN_EXTENSIONS;
        while (*known && strcmp(*known, text) != 0) {
            known++;
        }
        if (!*known) {
            return fail(self, "needs %.80s, which Meadow lacks: export it without", text);
        }
    }
    cJSON_ArrayForEach(name, json_member(self->json, "extensionsUsed")) {
        /* The loader follows these two even where they are not required. */
        const char *text = cJSON_IsString(name) ? name->valuestring : "";
        if (strcmp(text, "KHR_draco_mesh_compression") == 0 ||
            strcmp(text, "EXT_mesh_gpu_instancing") == 0) {
            return fail(self, "needs %s, which Meadow lacks: export it without", text);
        }
    }
    return true;
}

static bool check_contained(model *self, const char *key) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(self->json, key)) {
        const char *uri = json_text(item, "uri");
        if (uri) {
            return fail(self,
                        "needs \"%.40s\", which is not in its binary data: export it as one "
                        ".glb, with everything embedded",
                        uri);
        }
    }
    return true;
}

static bool check_view(model *self, const cJSON *view) {
    return (whole(view, "buffer", 0) == 0 && self->data &&
            whole(view, "byteOffset", 0) + whole(view, "byteLength", 0) <= self->data_size) ||
           fail(self, "is damaged: a buffer view lies outside its data");
}

static bool check_accessor(model *self, const cJSON *accessor) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                        "MAT2",   "MAT3", "MAT4", NULL};
    static const unsigned LENGTHS[] = {1, 2, 3, 4, 4, 9, 16};
    static const unsigned BYTES[] = {1, 1, 2, 2, 0, 4, 4}; /* from component type 5120 */
    int type = json_choice(accessor, "type", TYPES);
    uint64_t component = whole(accessor, "componentType", 0) - 5120;
    uint64_t count = whole(accessor, "count", 0);
    if (type < 0 || component >= sizeof BYTES / sizeof *BYTES || !BYTES[component] || count == 0) {
        return fail(self, "is damaged: an accessor has no type or no count");
    }
    const cJSON *index = json_member(accessor, "bufferView"), *view = item_at(self, VIEWS, index);
    uint64_t item = (uint64_t)LENGTHS[type] * BYTES[component];
    uint64_t stride = whole(view, "byteStride", 0) ? whole(view, "byteStride", 0) : item;
    return check_link(self, index, VIEWS) &&
           (!view ||
            whole(accessor, "byteOffset", 0) + stride * (count - 1) + item <=
                whole(view, "byteLength", 0) ||
            fail(self, "is damaged: an accessor lies outside its buffer view"));
}

static bool check_image(model *self, const cJSON *image) {
    const cJSON *view = item_at(self, VIEWS, json_member(image, "bufferView"));
    if (!view) {
        return fail(self, "is damaged: an image has no data");
    }
    const uint8_t *bytes = self->data + whole(view, "byteOffset", 0);
    size_t size = whole(view, "byteLength", 0);
    if (!image_suffix(bytes, size) && json_text(image, "mimeType") &&
        strcmp(json_text(image, "mimeType"), "image/ktx2") == 0) {
        return true; /* it is not required, so the texture has another image */
    }
    buffer why = {0};
    bool is_good =
        image_check(bytes, size, &why) || fail(self, "has a texture that %s", buffer_text(&why));
    buffer_free(&why);
    return is_good;
}

static bool check_texture(model *self, const cJSON *texture) {
    return check_link(self, json_member(texture, "source"), IMAGES);
}

static bool check_material(model *self, const cJSON *material) {
    const cJSON *colors =
        json_member(json_member(material, "pbrMetallicRoughness"), "baseColorTexture");
    return check_link(self, json_member(colors, "index"), TEXTURES);
}

static bool check_each(model *self, table_name name, bool (*check)(model *, const cJSON *)) {
    for (size_t i = 0; i < self->tables[name].count; i++) {
        if (!check(self, self->tables[name].items[i])) {
            return false;
        }
    }
    return true;
}

static bool count_primitive(model *self, const cJSON *primitive) {
    const cJSON *attributes = json_member(primitive, "attributes"), *each;
    const cJSON *indices = json_member(primitive, "indices");
    if (!check_link(self, indices, ACCESSORS) ||
        !check_link(self, json_member(primitive, "material"), MATERIALS)) {
        return false;
    }
    bool is_small = ++self->primitive_count <= MODEL_MAX_ITEMS;
    cJSON_ArrayForEach(each, attributes) {
        if (!check_link(self, each, ACCESSORS)) {
            return false;
        }
        is_small &= whole(item_at(self, ACCESSORS, each), "count", 0) <= MAX_VERTICES;
    }
    const cJSON *positions = json_member(attributes, "POSITION");
    uint64_t corners = whole(item_at(self, ACCESSORS, indices ? indices : positions), "count", 0);
    uint64_t mode = whole(primitive, "mode", MODE_TRIANGLES);
    if (mode < MODE_TRIANGLES || mode > MODE_FAN) {
        self->has_lines = true;
    } else if (positions && corners >= 3) {
        /* Vertices that no triangle uses cost the client as much. */
        uint64_t triangles = mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
        uint64_t least = whole(item_at(self, ACCESSORS, positions), "count", 0) / 3;
        self->triangle_count += triangles > least ? triangles : least;
    }
    return (is_small && self->triangle_count <= MODEL_MAX_TRIANGLES) ||
           fail(self, "is too intricate: the limit is %d triangles, in %d pieces",
                MODEL_MAX_TRIANGLES, MODEL_MAX_ITEMS);
}

static bool count_nodes(model *self, const cJSON *indices, size_t depth) {
    const cJSON *index, *primitive;
    cJSON_ArrayForEach(index, indices) {
        if (!check_link(self, index, NODES)) {
            return false;
        }
        if (self->is_visited[index->valueint] || depth > MAX_DEPTH) {
            return fail(self, "is damaged: its nodes are no tree of at most %d levels", MAX_DEPTH);
        }
        self->is_visited[index->valueint] = true;
        const cJSON *node = item_at(self, NODES, index), *mesh = json_member(node, "mesh");
        if (!check_link(self, mesh, MESHES)) {
            return false;
        }
        cJSON_ArrayForEach(primitive, json_member(item_at(self, MESHES, mesh), "primitives")) {
            if (!count_primitive(self, primitive)) {
                return false;
            }
        }
        if (!count_nodes(self, json_member(node, "children"), depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool count_triangles(model *self) {
    const table *scenes = &self->tables[SCENES];
    uint64_t shown = whole(self->json, "scene", 0);
    const cJSON *roots = shown < scenes->count ? json_member(scenes->items[shown], "nodes") : NULL;
    return count_nodes(self, roots, 1) &&
           (self->triangle_count > 0 ||
            fail(self, self->has_lines ? "has only points or lines, and Meadow draws triangles"
                                       : "is empty: its scene has no triangles"));
}

size_t model_check(const uint8_t *bytes, size_t size, buffer *why) {
    model self = {.why = why};
    bool is_good = read_chunks(&self, bytes, size) && check_extensions(&self) &&
                   check_contained(&self, "buffers") && check_contained(&self, "images") &&
                   read_tables(&self) && check_each(&self, VIEWS, check_view) &&
                   check_each(&self, ACCESSORS, check_accessor) &&
                   check_each(&self, IMAGES, check_image) &&
                   check_each(&self, TEXTURES, check_texture) &&
                   check_each(&self, MATERIALS, check_material) && count_triangles(&self);
    if (is_good && self.has_lines) {
        buffer_add_text(why, "has points or lines, which are not drawn");
    } else if (is_good && cJSON_GetArraySize(json_member(self.json, "animations")) > 0) {
        buffer_add_text(why, "has animations, which are not played: it is shown at rest");
    }
    for (size_t name = 0; name < TABLE_COUNT; name++) {
        free(self.tables[name].items);
    }
    cJSON_Delete(self.json);
    return is_good ? self.triangle_count : 0;
}
