#include "scene/compose/extends.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "scene/compose/merge.h"
#include "scene/format.h"
#include "scene/shipped.h"

enum {
    MAX_BASES = PROBLEMS_MAX_FILES,
    MAX_BASE_BYTES = PROBLEMS_FILE_LINES / 2,
    MAX_SHIPPED = 32,
    MAX_REMOVED = 256
};

typedef struct lineage {
    folder *files;
    const lenient_json_rules *rules;
    size_t max_bytes;
    const char *paths[MAX_BASES + 1]; /* of the scenes so far; NULL for one that is no file */
    size_t count;
} lineage;

typedef struct name_list {
    const char **items;
    size_t count, capacity;
} name_list;

/* What `without` may call a part. */
static const char *const NAMING_KEYS[] = {"name", "id", "use", NULL};

/* Only the first few are shown in a message, so only those need be distinct. */
static bool is_listed(const name_list *names, const char *name) {
    for (size_t i = 0; i < names->count && i < KEYS_MAX; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static void list_names(const json_node *parts, name_list *names) {
    for (json_node part = json_node_first(parts); part.value; json_node_advance(&part)) {
        for (const char *const *key = NAMING_KEYS; *key; key++) {
            const char *name = cJSON_GetStringValue(merge_find(&part, *key).value);
            if (name && !is_listed(names, name)) {
                names->items = memory_grow(names->items, &names->capacity, names->count + 1,
                                           sizeof *names->items);
                names->items[names->count++] = name;
            }
        }
        json_node children = merge_find(&part, "children");
        list_names(&children, names);
    }
}

static bool is_among(const char *name, const json_node *list) {
    for (json_node item = json_node_first(list); name && item.value; json_node_advance(&item)) {
        if (cJSON_IsString(item.value) && document_names_match(item.value->valuestring, name)) {
            return true;
        }
    }
    return false;
}

static void remove_parts(const json_node *parts, const json_node *unwanted) {
    for (json_node next = json_node_first(parts); next.value;) {
        json_node part = next;
        json_node_advance(&next);
        bool is_unwanted = false;
        for (const char *const *key = NAMING_KEYS; *key; key++) {
            is_unwanted |= is_among(cJSON_GetStringValue(merge_find(&part, *key).value), unwanted);
        }
        if (is_unwanted) {
            cJSON_Delete(merge_take(&part));
        } else {
            json_node children = merge_find(&part, "children");
            remove_parts(&children, unwanted);
        }
    }
}

static void check_name(const json_node *item, const name_list *names) {
    const char *name = cJSON_GetStringValue(item->value);
    if (!name) {
        json_node_must_be(item, "a part's name in double quotes");
        return;
    }
    for (size_t i = 0; i < names->count; i++) {
        if (document_names_match(name, names->items[i])) {
            return;
        }
    }
    json_node_unknown(item, "part", name, names->items, names->count);
}

static void apply_without(const json_node *unwanted, const json_node *base) {
    if (!cJSON_IsArray(unwanted->value) || cJSON_GetArraySize(unwanted->value) > MAX_REMOVED) {
        json_node_must_be(unwanted, "a list of at most 256 parts' names, such as [\"oak\"]");
        return;
    }
    json_node parts = merge_find(base, "parts");
    name_list names = {0};
    list_names(&parts, &names);
    for (json_node item = json_node_first(unwanted); item.value; json_node_advance(&item)) {
        check_name(&item, &names);
    }
    free(names.items);
    remove_parts(&parts, unwanted);
}

static json_node read_shipped(const lineage *self, const json_node *name) {
    const char *names[MAX_SHIPPED + 1] = {0};
    for (size_t i = 0; SHIPPED_SCENES[i].name; i++) {
        assert(i < MAX_SHIPPED);
        names[i] = SHIPPED_SCENES[i].name;
    }
    int choice;
    if (!key_read(name, &(key_rule){"shipped scene", KEY_CHOICE, .names = names}, &choice)) {
        return (json_node){0};
    }
    const shipped_scene *meant = &SHIPPED_SCENES[choice];
    return document_read_other(meant->name, meant->bytes, meant->size, self->rules, name->found);
}

static json_node read_file(const lineage *self, const json_node *name, buffer *path) {
    if (!folder_locate(self->files, name, path)) {
        return (json_node){0};
    }
    for (size_t i = 0; i < self->count; i++) {
        if (self->paths[i] && folder_is_same_file(self->paths[i], buffer_text(path))) {
            json_node_mistake(name, "makes a circle: %s would extend itself", self->paths[i]);
            return (json_node){0};
        }
    }
    buffer bytes = {0};
    json_node base = {0};
    if (folder_read(name, buffer_text(path), self->max_bytes, &bytes)) {
        base = document_read_other(buffer_text(path), bytes.bytes, bytes.size, self->rules,
                                   name->found);
    }
    buffer_free(&bytes);
    return base;
}

static bool extend(lineage *self, const json_node *root);

static bool inherit(lineage *self, const json_node *root, const json_node *name) {
    if (self->count > MAX_BASES) {
        return json_node_mistake(name, "the limit is %d scenes that extend one another", MAX_BASES);
    }
    buffer path = {0};
    const char *text = cJSON_GetStringValue(name->value);
    json_node base =
        text && strpbrk(text, "./\\") ? read_file(self, name, &path) : read_shipped(self, name);
    self->paths[self->count++] = path.size ? buffer_text(&path) : NULL;
    bool is_read = base.value &&
                   (cJSON_IsObject(base.value) || json_node_must_be(&base, "an object, {...}")) &&
                   extend(self, &base);
    json_node unwanted = merge_find(root, "without");
    if (is_read && unwanted.value) {
        apply_without(&unwanted, &base);
    }
    cJSON_Delete(merge_take(&unwanted));
    cJSON_Delete(merge_take(name));
    if (is_read) {
        merge_objects(root, &base, SCENE_KEYS);
    }
    document_free(&base);
    buffer_free(&path);
    return is_read;
}

static bool extend(lineage *self, const json_node *root) {
    json_node name = merge_find(root, "extends");
    if (name.value && !inherit(self, root, &name)) {
        return false;
    }
    for (const char *const *key = (const char *[]){"extends", "without", NULL}; *key; key++) {
        json_node left = merge_find(root, *key);
        if (left.value) {
            json_node_mistake(&left, name.value ? "repeated key: it may be given once"
                                                : "needs \"extends\": it removes inherited parts");
            cJSON_Delete(merge_take(&left));
        }
    }
    return true;
}

bool extends_apply(const json_node *root, folder *files, const lenient_json_rules *rules,
                   size_t max_bytes) {
    max_bytes = max_bytes < MAX_BASE_BYTES ? max_bytes : MAX_BASE_BYTES;
    lineage scenes = {files, rules, max_bytes, {files->first}, 1};
    bool is_read = extend(&scenes, root);
    if (scenes.count > 1) {
        /* In a prefab, null is for the prefab's own uses. */
        json_node prefabs = merge_find(root, "prefabs");
        cJSON *aside = cJSON_IsObject(prefabs.value) ? merge_take(&prefabs) : NULL;
        merge_finish(root);
        cJSON_AddItemToArray((cJSON *)root->value, aside);
    }
    return is_read;
}
