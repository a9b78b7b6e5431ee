/* Prints, as JSON, the scene's key tables and what each kind of actor puts on the wire. The scripts
 * beside this file turn that into the schema, the client's types and the manual's tables. */
#include <float.h>
#include <stdio.h>

#include "scene/format.h"
#include "world/actor_kinds.h"
#include "world/world.h"

static const char *const TYPE_NAMES[] = {
    [KEY_NUMBER] = "number", [KEY_WHOLE] = "whole",   [KEY_NUMBERS] = "numbers",
    [KEY_BOOL] = "bool",     [KEY_COLOR] = "color",   [KEY_CHOICE] = "choice",
    [KEY_TEXT] = "text",     [KEY_OBJECT] = "object", [KEY_OTHER] = "other",
};

static const char *const NO_NAMES[] = {NULL};

/* One object stands for any number, with any behaviours. */
static const char OBJECT_SCENE[] = "{\"parts\": [{\"id\": \"any\", \"toggle\": {}, \"body\": {}}]}";

static cJSON *parse(buffer *text) {
    cJSON *json = cJSON_Parse(buffer_text(text));
    buffer_free(text);
    return json;
}

/* cJSON leaves out a member whose text is NULL. */
static cJSON *describe_keys(const key_rule *keys, const char *defaults) {
    cJSON *list = cJSON_CreateArray();
    for (const key_rule *rule = keys; rule && rule->name; rule++) {
        cJSON *key = cJSON_CreateObject();
        cJSON_AddItemToArray(list, key);
        cJSON_AddStringToObject(key, "name", rule->name);
        cJSON_AddStringToObject(key, "type", TYPE_NAMES[rule->type]);
        cJSON_AddStringToObject(key, "unit", rule->unit);
        cJSON_AddStringToObject(key, "doc", rule->doc);
        cJSON_AddStringToObject(key, "absent", rule->absent);
        cJSON_AddStringToObject(key, "schema", rule->schema);
        cJSON_AddStringToObject(key, "needs", rule->needs);
        cJSON_AddStringToObject(key, "excludes", rule->excludes);
        cJSON_AddBoolToObject(key, "optional", rule->optional);
        cJSON_AddBoolToObject(key, "fileOnly", rule->is_file_only);
        cJSON_AddBoolToObject(key, "required", rule->required);
        cJSON_AddNumberToObject(key, "size", (double)rule->size);
        if (rule->max < DBL_MAX) {
            cJSON_AddNumberToObject(key, "min", rule->min);
            cJSON_AddNumberToObject(key, "max", rule->max);
        }
        cJSON *names = cJSON_AddArrayToObject(key, "names");
        for (const char *const *name = rule->names; name && *name; name++) {
            cJSON_AddItemToArray(names, cJSON_CreateString(*name));
        }
        if (rule->keys || rule->item_keys) {
            const char *inner = rule->defaults ? rule->defaults : defaults + rule->offset;
            cJSON_AddItemToObject(key, rule->keys ? "keys" : "itemKeys",
                                  describe_keys(rule->keys ? rule->keys : rule->item_keys, inner));
        } else if (rule->type != KEY_OTHER && !rule->absent && !rule->required) {
            buffer text = {0};
            key_write(rule, defaults, &text);
            cJSON_AddRawToObject(key, "default", buffer_text(&text));
            buffer_free(&text);
        }
    }
    return list;
}

static cJSON *describe_layout(const layout *wire) {
    buffer text = {0};
    layout_write_json(wire, &text);
    return parse(&text);
}

static cJSON *describe_kind(const actor_kind *kind) {
    layout wire = {0};
    for (size_t i = 0; i < ACTOR_MAX_TABLES && kind->tables[i].fields; i++) {
        if (state_table_exposure(&kind->tables[i]) == EXPOSE_WIRE) {
            state_table_declare(&kind->tables[i], &wire);
        }
    }
    for (size_t i = 0; i < ACTOR_MAX_EVENTS && kind->events[i]; i++) {
        event_type type = *kind->events[i];
        type.fields[0].names = kind->event_names ? NO_NAMES : type.fields[0].names;
        layout_add_event(&wire, type.name, type.fields, event_field_count(&type));
    }
    cJSON *described = describe_layout(&wire);
    layout_free(&wire);

    const cast_kind *cast = &kind->cast;
    cJSON_AddStringToObject(described, "name", cast->name);
    cJSON_AddStringToObject(described, "doc", cast->doc);
    cJSON_AddStringToObject(described, "needs", cast->needs);
    cJSON_AddBoolToObject(described, "many", cast->many);
    cJSON_AddNumberToObject(described, "views", cast->views);
    cJSON_AddNumberToObject(described, "defaultViews", cast->default_views);
    cJSON *by_view = cJSON_AddArrayToObject(described, "keysByView");
    for (size_t view = 0; view < VIEW_COUNT; view++) {
        const void *own = cast->view_defaults[view];
        cJSON_AddItemToArray(by_view, describe_keys(cast->keys, own ? own : cast->defaults));
    }
    return described;
}

static cJSON *describe_objects(void) {
    scene sample;
    scene_limits limits = scene_limits_default();
    problems found = {0};
    scene_read(&sample, OBJECT_SCENE, sizeof OBJECT_SCENE - 1, ACTOR_KINDS, &limits, &found);
    world *made = world_create(&sample, 0);
    cJSON *described = describe_layout(world_layout(made));
    world_destroy(made);
    scene_free(&sample);
    problems_free(&found);
    return described;
}

int main(void) {
    cJSON *tables = cJSON_CreateObject();
    scene plain = scene_default(VIEW_MEADOW);
    cJSON_AddItemToObject(tables, "keys", describe_keys(SCENE_KEYS, (const char *)&plain));

    cJSON *kinds = cJSON_AddArrayToObject(tables, "kinds");
    for (const cast_kind *const *kind = ACTOR_KINDS; *kind; kind++) {
        cJSON_AddItemToArray(kinds, describe_kind(actor_kind_of(*kind)));
    }

    /* What every world has. One rhythm stands for any number. */
    plain.rhythms = &(scene_rhythm){.name = "any", .period_s = 1, .direction = {1, 0, 0}};
    plain.rhythm_count = 1;
    world *empty = world_create(&plain, 0);
    cJSON_AddItemToObject(tables, "always", describe_layout(world_layout(empty)));
    world_destroy(empty);
    cJSON_AddItemToObject(tables, "objects", describe_objects());

    char *text = cJSON_PrintUnformatted(tables);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(tables);
}
