#include "scene/objects.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define NAME_RULE "1 to 32 of a-z, 0-9, _ and -"
#define NAME_SCHEMA "{'type':'string','maxLength':32}"
#define VALUE_RULE "a whole number from -999999999 to 999999999"

static const char *const BURST_NAMES[] = {"petals", "sparks", "confetti", NULL};

const part_object DEFAULT_OBJECT = {.starts_on = true, .bounce = 0.6};
const cue_action DEFAULT_ACTION = {.subject = -1};

const key_rule TOGGLE_KEYS[] = {
    {"on", KEY_BOOL, offsetof(part_object, starts_on), .doc = "How it starts."},
    {0},
};

const key_rule BODY_KEYS[] = {
    {"bounce", KEY_NUMBER, offsetof(part_object, bounce), .max = 1,
     .doc = "The share of its speed that it keeps when it hits something head on."},
    {0},
};

const key_rule ZONE_KEYS[] = {
    {"cue", KEY_OTHER, .required = true, .schema = NAME_SCHEMA, .doc = "The cue to fire."},
    {0},
};

const key_rule ACTION_KEYS[] = {
    {"add", KEY_OTHER, .optional = true, .schema = NAME_SCHEMA, .doc = "Adds to this value."},
    {"by", KEY_OTHER, .optional = true, .needs = "add",
     .schema = "{'type':'integer','minimum':-999999999,'maximum':999999999,'default':1}",
     .doc = "How much."},
    {"set", KEY_OTHER, .optional = true, .needs = "to", .schema = NAME_SCHEMA,
     .doc = "Sets this value, or the toggle with this id."},
    {"to", KEY_OTHER, .optional = true, .needs = "set", .schema = "{'type':['integer','boolean']}",
     .doc = "A whole number for a value; `true` or `false` for a toggle."},
    {"reset", KEY_OTHER, .optional = true, .schema = NAME_SCHEMA,
     .doc = "Puts the object with this id back as the scene has it."},
    {"burst", KEY_CHOICE, offsetof(cue_action, burst), .names = BURST_NAMES, .optional = true,
     .absent = "none", .doc = "Shows a burst of these."},
    {"gust", KEY_NUMBER, offsetof(cue_action, amount), .max = 1, .optional = true, .absent = "none",
     .doc = "Starts a gust of this strength, toward the right."},
    {"at", KEY_OTHER, .optional = true, .absent = "the whole picture", .schema = NAME_SCHEMA,
     .doc = "The id of the part at which a burst or a gust starts."},
    {0},
};

void scene_objects_free(scene_objects *self) {
    free(self->list);
    free(self->values);
    free(self->cues);
    *self = (scene_objects){0};
}

/* The names of one kind of thing. */
typedef struct name_list {
    const char *what;
    const char *names[SCENE_MAX_OBJECTS];
    size_t count;
} name_list;

static name_list ids_of(const scene_objects *self) {
    name_list ids = {"id", .count = self->count};
    for (size_t i = 0; i < ids.count; i++) {
        ids.names[i] = self->list[i]->id.text;
    }
    return ids;
}

static name_list values_of(const scene_objects *self) {
    name_list values = {"value", .count = self->value_count};
    for (size_t i = 0; i < values.count; i++) {
        values.names[i] = self->values[i].name.text;
    }
    return values;
}

static name_list cues_of(const scene_objects *self) {
    name_list cues = {"cue", .count = self->cue_count};
    for (size_t i = 0; i < cues.count; i++) {
        cues.names[i] = self->cues[i].name.text;
    }
    return cues;
}

static int index_in(name_list list, const char *name) {
    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(list.names[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

int scene_find_object(const scene_objects *self, const char *id) {
    return index_in(ids_of(self), id);
}

int scene_find_value(const scene_objects *self, const char *name) {
    return index_in(values_of(self), name);
}

int scene_find_cue(const scene_objects *self, const char *name) {
    return index_in(cues_of(self), name);
}

/* ---- Names ---- */

/* Drops the spaces around it. Keys may have any letter case, and the names of values and cues are
 * keys, so it lowers letters too. A name becomes a property of an object in the browser. */
static bool make_name(const char *text, object_name *name) {
    text += strspn(text, " ");
    size_t length = strcspn(text, " ");
    *name = (object_name){0};
    if (length == 0 || length >= OBJECT_NAME_SIZE || text[length + strspn(text + length, " ")]) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        name->text[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    }
    return strspn(name->text, "abcdefghijklmnopqrstuvwxyz0123456789_-") == length &&
           strcmp(name->text, "__proto__") != 0;
}

static bool read_text(const json_node *value, char text[OBJECT_LABEL_SIZE]) {
    return key_read(value, &(key_rule){.type = KEY_TEXT, .size = OBJECT_LABEL_SIZE}, text);
}

/* The index of the one that `value` names, or -1 after a mistake. */
static int read_reference(const objects_reader *self, const json_node *value, name_list among) {
    char text[OBJECT_LABEL_SIZE];
    object_name name;
    if (!read_text(value, text)) {
        return -1;
    }
    int index = make_name(text, &name) ? index_in(among, name.text) : -1;
    if (index < 0 && !self->names_unread) {
        json_node_unknown(value, among.what, text, among.names, among.count);
    }
    return index;
}

static bool read_whole(const json_node *value, double *whole) {
    double number;
    if (!json_node_number(value, &number) || number != floor(number) ||
        fabs(number) > VALUE_LIMIT) {
        return json_node_must_be(value, VALUE_RULE);
    }
    *whole = number + 0.0; /* turns -0 into 0 */
    return true;
}

/* How many members a map of values or cues has: 0 if it is absent or wrong. */
static size_t count_members(objects_reader *self, const json_node *map, const char *example,
                            size_t limit) {
    size_t count = map ? (size_t)cJSON_GetArraySize(map->value) : 0;
    if (map && !cJSON_IsObject(map->value)) {
        json_node_must_be(map, example);
    } else if (count > limit) {
        json_node_mistake(map, "there are %zu, and the limit is %zu", count, limit);
    } else {
        return count;
    }
    self->names_unread = true;
    return 0;
}

static bool read_key(objects_reader *self, const json_node *member, name_list earlier,
                     object_name *name) {
    if (!make_name(member->value->string, name)) {
        self->names_unread = true;
        return json_node_mistake(member, "a %s's name must be " NAME_RULE, earlier.what);
    }
    return index_in(earlier, name->text) < 0 ||
           json_node_mistake(member, "repeated key: there is already a %s of this name",
                             earlier.what);
}

/* For structs that begin with their name. */
static int compare_names(const void *a, const void *b) {
    return strcmp(((const object_name *)a)->text, ((const object_name *)b)->text);
}

static void read_values(objects_reader *self, const json_node *map) {
    scene_objects *into = self->into;
    size_t count = count_members(self, map, "an object, such as {\"goals\": 0}", SCENE_MAX_VALUES);
    if (count == 0) {
        return;
    }
    into->values = memory_take(count, sizeof *into->values);
    for (json_node member = json_node_first(map); member.value; json_node_advance(&member)) {
        scene_value *value = &into->values[into->value_count];
        double start = 0;
        read_whole(&member, &start);
        value->start = (int)start;
        into->value_count += read_key(self, &member, values_of(into), &value->name);
    }
    qsort(into->values, into->value_count, sizeof *into->values, compare_names);
}

static void read_cue_names(objects_reader *self, const json_node *map) {
    scene_objects *into = self->into;
    size_t count = count_members(self, map, "an object, such as {\"goal\": [{\"add\": \"goals\"}]}",
                                 SCENE_MAX_CUES);
    if (count == 0) {
        return;
    }
    into->cues = memory_take(count, sizeof *into->cues);
    for (json_node member = json_node_first(map); member.value; json_node_advance(&member)) {
        scene_cue *cue = &into->cues[into->cue_count];
        into->cue_count += read_key(self, &member, cues_of(into), &cue->name);
    }
    qsort(into->cues, into->cue_count, sizeof *into->cues, compare_names);
}

void objects_read_names(objects_reader *self, const keys_given *scene_keys) {
    read_values(self, keys_find(scene_keys, "values"));
    read_cue_names(self, keys_find(scene_keys, "cues"));
}

/* ---- Parts ---- */

/* A behaviour is its settings, true for its defaults, or false for none. NULL if it has none. */
static const json_node *find_behaviour(const keys_given *given, const char *key) {
    const json_node *value = keys_find(given, key);
    bool wanted;
    return value && json_node_bool(value, &wanted) && !wanted ? NULL : value;
}

static bool read_settings(const json_node *value, const key_rule *keys, part_object *into) {
    bool wanted;
    if (value && !json_node_bool(value, &wanted)) {
        keys_read(value, keys, into, NULL);
    }
    return value;
}

static object_name read_cue(const objects_reader *self, const json_node *value) {
    int cue = value ? read_reference(self, value, cues_of(self->into)) : -1;
    return cue < 0 ? (object_name){0} : self->into->cues[cue].name;
}

static void read_zone(const objects_reader *self, part_object *object, const json_node *zone,
                      const double size[3]) {
    keys_given given;
    if (!zone || !keys_read(zone, ZONE_KEYS, object, &given)) {
        return;
    }
    if (!keys_find(&given, "cue")) {
        json_node_mistake(zone, "needs a \"cue\" to fire");
    }
    if (size[0] == 0 || size[1] == 0 || size[2] == 0) {
        json_node_mistake(zone, "nothing can enter it: give the part a \"size\" with no zero");
    }
    object->zone_cue = read_cue(self, keys_find(&given, "cue"));
}

static bool check_id(const objects_reader *self, const json_node *id, object_name *name) {
    char text[OBJECT_LABEL_SIZE];
    if (!read_text(id, text)) {
        return false;
    }
    if (!make_name(text, name) || !strstr(text, name->text)) {
        return json_node_must_be(id, NAME_RULE);
    }
    if (strcmp(name->text, "cloud") == 0) {
        return json_node_mistake(id, "\"cloud\" is the name of the shared cloud; choose another");
    }
    if (self->into->count == SCENE_MAX_OBJECTS) {
        return json_node_mistake(id, "is one too many: the limit is %d objects", SCENE_MAX_OBJECTS);
    }
    return true;
}

static void read_id(objects_reader *self, part_object *object, const json_node *id) {
    scene_objects *into = self->into;
    if (!check_id(self, id, &object->id)) {
        self->names_unread = true;
        return;
    }
    int earlier = scene_find_object(into, object->id.text);
    if (earlier >= 0) {
        json_node_mistake(id, "repeated id: \"%s\" is already on line %zu", object->id.text,
                          self->id_lines[earlier]);
        return;
    }
    self->id_lines[into->count] = problems_line_in_file(json_node_line(id));
    into->list = memory_resize(into->list, into->count + 1, sizeof(const part_object *));
    into->list[into->count++] = object;
}

/* Reports each key that cannot be where it is. Returns whether the part has any. */
static bool check_places(const objects_reader *self, const keys_given *given,
                         const object_ancestry *above) {
    static const char *const KEYS[] = {"id", "label", "toggle", "body", "solid", "zone", "tap"};
    bool any = false;
    for (size_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++) {
        const json_node *value = find_behaviour(given, KEYS[i]);
        bool is_id = strcmp(KEYS[i], "id") == 0, is_solid = strcmp(KEYS[i], "solid") == 0;
        if (!value) {
            continue;
        }
        any = true;
        if (self->is_flat) {
            json_node_mistake(value, "belongs to \"view\": \"meadow\", which draws the parts");
        } else if (above->is_under_body) {
            json_node_mistake(value, "cannot be on a child of a body: put it on the body itself");
        } else if (is_id && above->is_scattered) {
            json_node_mistake(value, "names one part, so it cannot be in or under a \"scatter\"");
        } else if (!is_id && !is_solid && !keys_find(given, "id")) {
            json_node_mistake(value, "needs an \"id\" on the same part, such as \"id\": \"lamp\"");
        }
    }
    return any;
}

static void check_body(const keys_given *given, const double size[3]) {
    const json_node *body = keys_find(given, "body");
    if (size[0] < 0.02 || size[0] > 100) {
        json_node_mistake(body,
                          "is a ball as wide as the part, so the first number of its \"size\" "
                          "must be from 0.02 to 100 m, not %g",
                          size[0]);
    }
    if (find_behaviour(given, "solid") || find_behaviour(given, "zone")) {
        json_node_mistake(body, "moves, so it cannot also be \"solid\" or a \"zone\"");
    }
}

static void count_solids(objects_reader *self, const keys_given *given, double copies) {
    bool was_full = self->solid_count > SCENE_MAX_SOLIDS;
    self->solid_count += copies;
    if (was_full || self->solid_count <= SCENE_MAX_SOLIDS) {
        return;
    }
    for (size_t i = 0; given->keys[i].name; i++) {
        if (given->members[i].value) {
            json_node_mistake(given->members[i].parent,
                              "brings the solid parts to %.15g, and the limit is %d after scatter",
                              self->solid_count, SCENE_MAX_SOLIDS);
            return;
        }
    }
}

part_object *objects_read_part(objects_reader *self, const keys_given *part_keys,
                               const double size[3], double copies, object_ancestry *ancestry) {
    ancestry->is_scattered |= keys_find(part_keys, "scatter") != NULL;
    bool is_solid = ancestry->is_in_solid && !find_behaviour(part_keys, "body");
    const json_node *solid = keys_find(part_keys, "solid");
    if (solid) {
        key_read(solid, &(key_rule){.type = KEY_BOOL}, &is_solid);
    }
    bool has_size = size[0] > 0 || size[1] > 0 || size[2] > 0;
    ancestry->is_in_solid = is_solid && !has_size;
    is_solid = is_solid && has_size;
    if (!check_places(self, part_keys, ancestry) && !is_solid) {
        return NULL;
    }

    part_object *object = memory_take(1, sizeof *object);
    *object = DEFAULT_OBJECT;
    const json_node *id = keys_find(part_keys, "id"), *label = keys_find(part_keys, "label");
    if (id) {
        read_id(self, object, id);
    }
    if (label) {
        read_text(label, object->label);
    }
    object->is_toggle = read_settings(find_behaviour(part_keys, "toggle"), TOGGLE_KEYS, object);
    object->is_body = read_settings(find_behaviour(part_keys, "body"), BODY_KEYS, object);
    object->is_solid = is_solid;
    object->tap_cue = read_cue(self, find_behaviour(part_keys, "tap"));
    read_zone(self, object, find_behaviour(part_keys, "zone"), size);
    if (object->is_body) {
        check_body(part_keys, size);
        ancestry->is_under_body = true;
    }
    if (is_solid) {
        count_solids(self, part_keys, copies);
    }
    return object;
}

/* ---- Actions ---- */

static void read_set(const objects_reader *self, cue_action *action, const keys_given *given) {
    const json_node *subject = keys_find(given, "set"), *to = keys_find(given, "to");
    bool on;
    if (!to) {
        json_node_mistake(subject,
                          "needs \"to\": a number for a value, true or false for a toggle");
        return;
    }
    name_list toggles = {.what = "toggle"};
    for (size_t i = 0; i < self->into->count; i++) {
        if (self->into->list[i]->is_toggle) {
            toggles.names[toggles.count++] = self->into->list[i]->id.text;
        }
    }
    const char *text = cJSON_GetStringValue(subject->value);
    object_name name;
    bool is_named = text && make_name(text, &name);
    bool is_toggle = is_named && index_in(toggles, name.text) >= 0;
    bool is_value = is_named && scene_find_value(self->into, name.text) >= 0;
    /* A toggle and a value may share a name, and then "to" tells them apart. */
    if (is_toggle == is_value ? !json_node_bool(to, &on) : is_value) {
        action->type = ACTION_SET_VALUE;
        action->subject = read_reference(self, subject, values_of(self->into));
        read_whole(to, &action->amount);
        return;
    }
    int toggle = read_reference(self, subject, toggles);
    action->type = ACTION_SET_TOGGLE;
    action->subject = toggle < 0 ? -1 : scene_find_object(self->into, toggles.names[toggle]);
    action->amount = key_read(to, &(key_rule){.type = KEY_BOOL}, &on) && on;
}

static void read_reset(const objects_reader *self, cue_action *action, const json_node *id) {
    action->type = ACTION_RESET;
    action->subject = read_reference(self, id, ids_of(self->into));
    const part_object *object = action->subject < 0 ? NULL : self->into->list[action->subject];
    if (object && !object->is_body && !object->is_toggle) {
        json_node_warning(id, "will do nothing, since \"%s\" is neither a body nor a toggle",
                          object->id.text);
    }
}

static void refuse_stray(const keys_given *given, const char *key, bool fits, const char *home) {
    if (keys_find(given, key) && !fits) {
        json_node_mistake(keys_find(given, key), "belongs with %s", home);
    }
}

static void read_action(const objects_reader *self, cue_action *action, const json_node *object) {
    keys_given given;
    *action = DEFAULT_ACTION;
    size_t earlier_mistakes = object->found->mistake_count;
    if (!keys_read(object, ACTION_KEYS, action, &given)) {
        return;
    }
    const json_node *add = keys_find(&given, "add"), *set = keys_find(&given, "set");
    const json_node *reset = keys_find(&given, "reset"), *burst = keys_find(&given, "burst");
    const json_node *gust = keys_find(&given, "gust"), *at = keys_find(&given, "at");
    int verbs = !!add + !!set + !!reset + !!burst + !!gust;
    if (verbs != 1) {
        if (verbs > 1 || object->found->mistake_count == earlier_mistakes) {
            json_node_mistake(object, "an action has just one of add, set, reset, burst and gust");
        }
        return;
    }
    refuse_stray(&given, "by", add, "\"add\"");
    refuse_stray(&given, "to", set, "\"set\"");
    refuse_stray(&given, "at", burst || gust, "\"burst\" or \"gust\"");
    if (add) {
        *action =
            (cue_action){ACTION_ADD, read_reference(self, add, values_of(self->into)), .amount = 1};
        if (keys_find(&given, "by")) {
            read_whole(keys_find(&given, "by"), &action->amount);
        }
    } else if (set) {
        read_set(self, action, &given);
    } else if (reset) {
        read_reset(self, action, reset);
    } else {
        action->type = burst ? ACTION_BURST : ACTION_GUST;
        action->subject = at ? read_reference(self, at, ids_of(self->into)) : -1;
    }
}

static void read_actions(const objects_reader *self, scene_cue *cue, const json_node *list) {
    size_t count = (size_t)cJSON_GetArraySize(list->value);
    if (!cJSON_IsArray(list->value)) {
        json_node_must_be(list, "a list of actions, [{...}, {...}]");
    } else if (count > CUE_MAX_ACTIONS) {
        json_node_mistake(list, "there are %zu, and the limit is %d actions", count,
                          CUE_MAX_ACTIONS);
    } else {
        cue->action_count = count;
        for (json_node item = json_node_first(list); item.value; json_node_advance(&item)) {
            read_action(self, &cue->actions[item.index], &item);
        }
    }
}

void objects_read_actions(objects_reader *self, const keys_given *scene_keys) {
    if (self->into->cue_count == 0) {
        return;
    }
    const json_node *map = keys_find(scene_keys, "cues");
    for (json_node member = json_node_first(map); member.value; json_node_advance(&member)) {
        object_name name;
        if (make_name(member.value->string, &name)) {
            int cue = scene_find_cue(self->into, name.text);
            assert(cue >= 0);
            read_actions(self, &self->into->cues[cue], &member);
        }
    }
}
