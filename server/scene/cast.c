#include "scene/cast.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const key_rule NO_KEYS[] = {{0}};

/* An actor's name is a key at the top of the state, so it cannot be one that the state has, one
 * that is kept for it, or one that every JavaScript object has. */
static const char *const RESERVED_NAMES[] = {"type",    "step",   "time",        "viewers", "cover",
                                             "rhythms", "events", "objects",     "values",  "sky",
                                             "garden",  "visits", "constructor", NULL};

typedef struct cast_reader {
    scene_cast *into;
    const cast_kind *const *kinds;
    scene_view view;
} cast_reader;

static const key_rule *keys_of(const cast_kind *kind) {
    return kind->keys ? kind->keys : NO_KEYS;
}

static const void *defaults_of(const cast_kind *kind, scene_view view) {
    return kind->view_defaults[view] ? kind->view_defaults[view] : kind->defaults;
}

void *cast_add(scene_cast *self, const cast_kind *kind, const char *name, scene_view view) {
    self->entries = memory_resize(self->entries, self->count + 1, sizeof *self->entries);
    cast_entry *added = &self->entries[self->count++];
    *added = (cast_entry){.kind = kind};
    snprintf(added->name, sizeof added->name, "%s", name);
    if (kind->size) {
        added->settings = memcpy(memory_take(1, kind->size), defaults_of(kind, view), kind->size);
    }
    return added->settings;
}

void cast_free(scene_cast *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->entries[i].settings);
    }
    free(self->entries);
    *self = (scene_cast){0};
}

const cast_entry *cast_find(const scene_cast *self, const char *name) {
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->entries[i].name, name) == 0) {
            return &self->entries[i];
        }
    }
    return NULL;
}

size_t cast_keys(const cast_kind *const *kinds, key_rule keys[KEYS_MAX + 1]) {
    size_t count = 0;
    for (; *kinds; kinds++) {
        const cast_kind *kind = *kinds;
        if (kind->views) {
            assert(count < KEYS_MAX - CAST_MAX_NAMED);
            keys[count++] = (key_rule){kind->name,
                                       KEY_OTHER,
                                       .keys = keys_of(kind),
                                       .doc = kind->doc,
                                       .defaults = kind->defaults,
                                       .needs = kind->needs};
        }
    }
    keys[count] = (key_rule){0};
    return count;
}

static const cast_kind *find_kind(const cast_reader *self, const char *name) {
    for (const cast_kind *const *kind = self->kinds; *kind; kind++) {
        if ((*kind)->views && document_names_match(name, (*kind)->name)) {
            return *kind;
        }
    }
    return NULL;
}

/* Absent if the actor has no "kind". */
static json_node kind_member(const json_node *actor) {
    json_node member = json_node_first(actor);
    while (member.value &&
           !(member.value->string && document_names_match(member.value->string, "kind"))) {
        json_node_advance(&member);
    }
    return member;
}

/* NULL after a mistake. */
static const cast_kind *read_kind(const cast_reader *self, const json_node *value) {
    key_rule keys[KEYS_MAX + 1];
    const char *names[KEYS_MAX + 1] = {0};
    for (size_t i = cast_keys(self->kinds, keys); i-- > 0;) {
        names[i] = keys[i].name;
    }
    int choice;
    bool is_known = key_read(value, &(key_rule){"kind", KEY_CHOICE, .names = names}, &choice);
    return is_known ? find_kind(self, names[choice]) : NULL;
}

static bool is_reserved(const cast_reader *self, const char *name) {
    bool found = false;
    for (const char *const *each = RESERVED_NAMES; *each; each++) {
        found |= strcmp(name, *each) == 0;
    }
    for (const cast_kind *const *kind = self->kinds; *kind; kind++) {
        found |= document_names_match(name, (*kind)->name) ||
                 ((*kind)->state_name && strcmp(name, (*kind)->state_name) == 0);
    }
    return found;
}

/* For an actor whose name is not its kind's. */
static bool check_name(const cast_reader *self, const json_node *actor, const cast_kind *kind) {
    const char *name = actor->value->string;
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    if (!kind->many) {
        return json_node_mistake(actor, "a scene may have only one %s, and its name is \"%s\"",
                                 kind->name, kind->name);
    }
    if (name[length] || length >= CAST_NAME_SIZE || *name < 'a') {
        return json_node_mistake(
            actor,
            "an actor's name must start with a small letter, and have at most %d "
            "of a-z, 0-9, _ and -",
            CAST_NAME_SIZE - 1);
    }
    return !is_reserved(self, name) ||
           json_node_mistake(actor,
                             "the state or a kind of actor already has this name; choose another");
}

static void check_view(const cast_reader *self, const json_node *actor, const cast_kind *kind) {
    if (kind->views & (1U << self->view)) {
        return;
    }
    buffer allowed = {0};
    for (const cast_kind *const *each = self->kinds; *each; each++) {
        if ((*each)->views & (1U << self->view)) {
            buffer_printf(&allowed, "%s%s", allowed.size ? ", " : "", (*each)->name);
        }
    }
    json_node_mistake(actor, "belongs to \"view\": \"%s\"; this view may have %s",
                      kind->views & IN_MEADOW ? "meadow" : "404", buffer_text(&allowed));
    buffer_free(&allowed);
}

static void read_settings(const json_node *actor, const cast_kind *kind, void *settings) {
    key_rule keys[KEYS_MAX + 1] = {{.name = "kind", .type = KEY_OTHER}};
    size_t count = kind_member(actor).value ? 1 : 0;
    for (const key_rule *rule = keys_of(kind); rule->name; rule++) {
        keys[count++] = *rule;
    }
    keys[count] = (key_rule){0};
    keys_given given;
    if (keys_read(actor, keys, settings, &given) && kind->read) {
        kind->read(settings, &given);
    }
}

static bool is_wanted(const json_node *actor) {
    bool wanted;
    return actor && (!json_node_bool(actor, &wanted) || wanted);
}

/* An actor is its settings, or true for its defaults. */
static void read_actor(const cast_reader *self, const json_node *actor, const keys_given *all) {
    const cast_kind *own = find_kind(self, actor->value->string);
    json_node stated = kind_member(actor);
    const cast_kind *kind = stated.value ? read_kind(self, &stated) : own;
    if (!kind || (kind != own && !check_name(self, actor, kind))) {
        return;
    }
    check_view(self, actor, kind);
    if (kind->needs && (kind->views & (1U << self->view)) &&
        !is_wanted(keys_find(all, kind->needs))) {
        json_node_mistake(actor, "needs the %s: add \"%s\": {} to the cast", kind->needs,
                          kind->needs);
    }
    void *settings = cast_add(self->into, kind, own ? own->name : actor->value->string, self->view);
    bool wanted;
    if (!json_node_bool(actor, &wanted)) {
        read_settings(actor, kind, settings);
    }
}

/* The order of an object's keys means nothing, so it must not show in the canonical form. */
static bool comes_before(const cast_reader *self, const cast_entry *one, const cast_entry *other) {
    if (one->kind == other->kind) {
        return strcmp(other->name, other->kind->name) != 0 &&
               (strcmp(one->name, one->kind->name) == 0 || strcmp(one->name, other->name) < 0);
    }
    const cast_kind *const *first = self->kinds;
    while (*first != one->kind && *first != other->kind) {
        first++;
    }
    return *first == one->kind;
}

static void sort_entries(const cast_reader *self) {
    cast_entry *entries = self->into->entries;
    for (size_t next = 1; next < self->into->count; next++) {
        for (size_t i = next; i > 0 && comes_before(self, &entries[i], &entries[i - 1]); i--) {
            cast_entry moved = entries[i];
            entries[i] = entries[i - 1];
            entries[i - 1] = moved;
        }
    }
}

/* Adds a key for each actor with a "kind" and a name of its own. False if there are too many. */
static bool add_named_keys(const cast_reader *self, const json_node *object, key_rule *keys) {
    size_t count = 0;
    for (json_node actor = json_node_first(object); actor.value; json_node_advance(&actor)) {
        const char *name = actor.value->string;
        if (!name || find_kind(self, name) || !kind_member(&actor).value) {
            continue;
        }
        if (count == CAST_MAX_NAMED) {
            return json_node_mistake(&actor,
                                     "a cast may have at most %d actors with names of their own",
                                     CAST_MAX_NAMED);
        }
        keys[count++] = (key_rule){.name = name, .type = KEY_OTHER};
    }
    return true;
}

void cast_read(scene_cast *self, const json_node *object, const cast_kind *const *kinds,
               scene_view view) {
    if (!object) {
        for (; *kinds; kinds++) {
            if ((*kinds)->default_views & (1U << view)) {
                cast_add(self, *kinds, (*kinds)->name, view);
            }
        }
        return;
    }
    const cast_reader reader = {self, kinds, view};
    key_rule keys[KEYS_MAX + 1] = {0};
    keys_given given;
    if (!add_named_keys(&reader, object, keys + cast_keys(kinds, keys)) ||
        !keys_read(object, keys, NULL, &given)) {
        return;
    }
    for (size_t i = 0; keys[i].name; i++) {
        if (given.members[i].value && is_wanted(&given.members[i])) {
            read_actor(&reader, &given.members[i], &given);
        }
    }
    sort_entries(&reader);
}

void cast_check(const scene_cast *self, const json_node *object, const struct scene *from) {
    if (!object || self->count == 0) {
        return;
    }
    for (json_node actor = json_node_first(object); actor.value; json_node_advance(&actor)) {
        for (const cast_entry *each = self->entries; each < self->entries + self->count; each++) {
            if (each->kind->check && document_names_match(actor.value->string, each->name)) {
                each->kind->check(each->settings, from, &actor);
            }
        }
    }
}

static void write_unless_default(const cast_entry *entry, const char *key, const void *defaults,
                                 buffer *out) {
    buffer own = {0}, usual = {0};
    keys_write_one(entry->kind->keys, key, entry->settings, &own);
    keys_write_one(entry->kind->keys, key, defaults, &usual);
    if (strcmp(buffer_text(&own), buffer_text(&usual)) != 0) {
        keys_write_one(entry->kind->keys, key, entry->settings, out);
    }
    buffer_free(&own);
    buffer_free(&usual);
}

void cast_write(const scene_cast *self, scene_view view, buffer *out) {
    buffer_add_text(out, "{");
    for (size_t i = 0; i < self->count; i++) {
        const cast_entry *entry = &self->entries[i];
        const cast_kind *kind = entry->kind;
        buffer_add_json_key(out, entry->name);
        buffer_add_text(out, "{");
        if (strcmp(entry->name, kind->name) != 0) {
            buffer_add_json_key(out, "kind");
            buffer_add_json_string(out, kind->name);
        }
        keys_write(keys_of(kind), entry->settings, out);
        for (const key_rule *rule = keys_of(kind); rule->name; rule++) {
            if (rule->optional && rule->type != KEY_OTHER) {
                write_unless_default(entry, rule->name, defaults_of(kind, view), out);
            }
        }
        if (kind->write) {
            kind->write(entry->settings, out);
        }
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "}");
}
