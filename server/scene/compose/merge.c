#include "scene/compose/merge.h"

#include <string.h>

/* No object of a good scene has more, and merging takes the product of two objects' sizes. */
enum { MAX_MEMBERS = 1024 };

json_node merge_find(const json_node *object, const char *name) {
    json_node member = json_node_first(object);
    while (member.value &&
           !(member.value->string && document_names_match(member.value->string, name))) {
        json_node_advance(&member);
    }
    return member;
}

cJSON *merge_take(const json_node *member) {
    return cJSON_DetachItemViaPointer((cJSON *)member->parent->value, (cJSON *)member->value);
}

void merge_add(const json_node *object, const char *name, cJSON *value, size_t line) {
    document_set_line(value, line);
    cJSON_AddItemToObject((cJSON *)object->value, name, value);
}

const key_rule *merge_find_rule(const key_rule *keys, const char *name) {
    while (keys && keys->name && !document_names_match(keys->name, name)) {
        keys++;
    }
    return keys && keys->name ? keys : NULL;
}

/* Whether `over` has a key that cannot stand beside this one, or beside one that this one needs. */
static bool is_ruled_out(const json_node *over, const key_rule *keys, const key_rule *rule) {
    for (const key_rule *other = keys; keys && rule && other->name; other++) {
        const char *barred = other->excludes;
        bool clashes = (rule->excludes && strcmp(rule->excludes, other->name) == 0) ||
                       (barred && strcmp(barred, rule->name) == 0) ||
                       (barred && rule->needs && strcmp(barred, rule->needs) == 0);
        if (clashes && merge_find(over, other->name).value) {
            return true;
        }
    }
    return false;
}

static void join_lists(cJSON *over, cJSON *base) {
    while (base->child) {
        cJSON *last = cJSON_DetachItemViaPointer(base, base->child->prev);
        cJSON_InsertItemInArray(over, 0, last);
    }
}

static void merge_values(const json_node *over, const json_node *base, const key_rule *rule) {
    if (rule && (strcmp(rule->name, "parts") == 0 || strcmp(rule->name, "children") == 0)) {
        if (cJSON_IsArray(over->value) && cJSON_IsArray(base->value)) {
            join_lists((cJSON *)over->value, (cJSON *)base->value);
        }
    } else if (cJSON_IsObject(over->value) && cJSON_IsObject(base->value)) {
        merge_objects(over, base, rule ? rule->keys : NULL);
    }
}

/* Half of one prefab on half of another, or of one kind of day on another, would mean nothing. */
static bool is_replaced_whole(const json_node *member) {
    const json_node *object = member->parent;
    const json_node *root = object->parent ? object->parent : object;
    const char *top = object->parent ? object->value->string : member->value->string;
    return !root->parent && top && document_names_match(top, object->parent ? "prefabs" : "day");
}

void merge_objects(const json_node *over, const json_node *base, const key_rule *keys) {
    if (cJSON_GetArraySize(over->value) > MAX_MEMBERS ||
        cJSON_GetArraySize(base->value) > MAX_MEMBERS) {
        json_node_mistake(over, "it, or what it overrides, has over %d keys", MAX_MEMBERS);
        return;
    }
    cJSON inherited = {.type = cJSON_Object};
    for (json_node next = json_node_first(base); next.value;) {
        json_node member = next;
        json_node_advance(&next);
        const key_rule *rule = merge_find_rule(keys, member.value->string);
        json_node own = merge_find(over, member.value->string);
        if (own.value && !is_replaced_whole(&own)) {
            merge_values(&own, &member, rule);
        } else if (!own.value && !is_ruled_out(over, keys, rule)) {
            cJSON_AddItemToArray(&inherited, merge_take(&member));
        }
    }
    join_lists((cJSON *)over->value, &inherited);
}

void merge_finish(const json_node *object) {
    for (json_node next = json_node_first(object); next.value;) {
        json_node member = next;
        json_node_advance(&next);
        if (cJSON_IsNull(member.value)) {
            cJSON_Delete(merge_take(&member));
        } else if (cJSON_IsObject(member.value)) {
            merge_finish(&member);
        }
    }
}
