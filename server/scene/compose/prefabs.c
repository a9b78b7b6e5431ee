#include "scene/compose/prefabs.h"

#include <assert.h>
#include <string.h>

#include "scene/compose/merge.h"
#include "scene/compose/params.h"
#include "scene/format.h"
#include "scene/shipped.h"

enum {
    MAX_PREFABS = 256,
    MAX_CHAIN = 32, /* prefabs within one another */
    KIT_MAX_DEPTH = 64,
    FIRST_SEED = 1000,
};

typedef struct expander {
    const json_node *root;
    json_node own;             /* the scene's prefabs; may be absent */
    json_node kit_root, kit;   /* absent until they are needed */
    bool is_used[MAX_PREFABS]; /* beside `own` */
    size_t nesting;
    size_t room; /* for copies: see params_copy */
    unsigned seed_count;
    bool is_incomplete, has_stopped; /* it stops where going on would only repeat a mistake */
} expander;

/* The prefabs that are being expanded, from the innermost out. */
typedef struct chain {
    const cJSON *prefab;
    bool is_kit;
    size_t length;
    const struct chain *outer;
} chain;

static const json_node *open_kit(expander *self) {
    if (!self->kit_root.value) {
        lenient_json_rules rules = {.max_depth = KIT_MAX_DEPTH};
        self->kit_root =
            document_read(SHIPPED_KIT.bytes, SHIPPED_KIT.size, &rules, self->root->found);
        assert(self->kit_root.value);
        self->kit = merge_find(&self->kit_root, "prefabs");
    }
    return &self->kit;
}

static void report_unknown(expander *self, const json_node *use) {
    const char *names[2 * MAX_PREFABS];
    size_t count = 0;
    for (int list = 0; list < 2; list++) {
        json_node each = json_node_first(list ? open_kit(self) : &self->own);
        for (; each.value && count < sizeof names / sizeof *names; json_node_advance(&each)) {
            names[count++] = each.value->string;
        }
    }
    json_node_unknown(use, "prefab", use->value->valuestring, names, count);
}

static bool check_chain(const json_node *use, const chain *link) {
    buffer circle = {0};
    const chain *each = link->outer;
    for (; each && each->prefab != link->prefab; each = each->outer) {
        buffer_printf(&circle, "\"%s\", which is used by ", each->prefab->string);
    }
    if (each) {
        json_node_mistake(use, "makes a circle: \"%s\" is used by %s\"%s\"", each->prefab->string,
                          buffer_text(&circle), each->prefab->string);
    }
    buffer_free(&circle);
    return !each &&
           (link->length <= MAX_CHAIN ||
            json_node_mistake(use, "the limit is %d prefabs within one another", MAX_CHAIN));
}

/* The scene's own comes first. But the kit's prefabs are made of the kit's, and one of the scene's
 * may build on the kit's of the same name. */
static bool find_prefab(expander *self, const json_node *use, chain *link) {
    const char *name = cJSON_GetStringValue(use->value);
    if (!name) {
        return json_node_must_be(use, "a prefab's name in double quotes");
    }
    const chain *outer = link->outer;
    json_node own = merge_find(&self->own, name);
    link->prefab = own.value;
    if (!link->prefab || (outer && (outer->is_kit || outer->prefab == link->prefab))) {
        const cJSON *shipped = merge_find(open_kit(self), name).value;
        link->is_kit = shipped;
        link->prefab = shipped ? shipped : link->prefab;
    }
    if (!link->prefab) {
        report_unknown(self, use);
        return false;
    }
    if (!link->is_kit) {
        self->is_used[own.index] = true;
    }
    self->has_stopped = !check_chain(use, link);
    return !self->has_stopped;
}

static void borrow_rhythm(const expander *self, const json_node *name) {
    json_node offered = merge_find(&self->kit_root, "rhythms");
    const cJSON *rhythm = merge_find(&offered, name->value->valuestring).value;
    if (rhythm && !merge_find(self->root, "rhythms").value) {
        merge_add(self->root, "rhythms", cJSON_CreateObject(), json_node_line(name));
    }
    json_node own = merge_find(self->root, "rhythms");
    if (rhythm && cJSON_IsObject(own.value) && !merge_find(&own, rhythm->string).value) {
        merge_add(&own, rhythm->string, cJSON_Duplicate(rhythm, true), json_node_line(name));
    }
}

static void borrow_rhythms(const expander *self, const json_node *value) {
    for (json_node each = json_node_first(value); each.value; json_node_advance(&each)) {
        if (cJSON_IsString(each.value) && each.value->string &&
            strcmp(each.value->string, "rhythm") == 0) {
            borrow_rhythm(self, &each);
        }
        borrow_rhythms(self, &each);
    }
}

/* Takes the mark off a prefab that has one, and gives the scene what it lacks of the kit's camera,
 * sky and ground. Half of one camera and half of another would look at nothing. */
static void borrow_landscape(const expander *self, const json_node *prefab) {
    json_node mark = merge_find(prefab, "landscape");
    if (!mark.value) {
        return;
    }
    cJSON_Delete(merge_take(&mark));
    json_node offered = merge_find(&self->kit_root, "landscape");
    offered.value = cJSON_Duplicate(offered.value, true);
    document_set_line((cJSON *)offered.value, json_node_line(prefab));
    if (merge_find(self->root, "camera").value) {
        json_node camera = merge_find(&offered, "camera");
        cJSON_Delete(merge_take(&camera));
    }
    merge_objects(self->root, &offered, SCENE_KEYS);
    document_free(&offered);
}

static void multiply(const json_node *value, double factor) {
    double number;
    if (json_node_number(value, &number)) {
        cJSON *changed = (cJSON *)value->value;
        changed->type = cJSON_Number;
        changed->valuedouble = number * factor;
    }
}

/* A prefab grows about the point where it is put, so what stood on the ground still does. */
static void apply_scale(const json_node *part, const json_node *prefab) {
    json_node scale = merge_find(part, "scale"), inner = merge_find(prefab, "scale");
    double factor, inner_factor;
    if (!scale.value || !json_node_number(&scale, &factor)) {
        return;
    }
    json_node position = merge_find(prefab, "position");
    for (json_node item = json_node_first(&position); item.value; json_node_advance(&item)) {
        multiply(&item, factor);
    }
    if (inner.value && json_node_number(&inner, &inner_factor)) {
        multiply(&scale, inner_factor);
    }
}

static void expand_parts(expander *self, const json_node *list, const chain *within, size_t level);

static void expand_children(expander *self, const json_node *part, const chain *within,
                            size_t level) {
    json_node children = merge_find(part, "children");
    expand_parts(self, &children, within, level + 1);
}

/* Names the params too, which the reader of parts cannot: those of `used`, up to `within`. */
static void check_keys(const json_node *part, const chain *used, const chain *within) {
    const char *names[PARAMS_MAX + KEYS_MAX];
    size_t count = 0;
    for (; used != within; used = used->outer) {
        json_node prefab = {.value = used->prefab}, params = merge_find(&prefab, "params");
        for (json_node each = json_node_first(&params); each.value && count < PARAMS_MAX;
             json_node_advance(&each)) {
            names[count++] = each.value->string;
        }
    }
    size_t param_count = count;
    for (const key_rule *rule = PART_KEYS; rule->name; rule++) {
        names[count++] = rule->name;
    }
    for (json_node next = json_node_first(part); param_count > 0 && next.value;) {
        json_node member = next;
        json_node_advance(&next);
        size_t i = 0;
        while (i < count && !document_names_match(names[i], member.value->string)) {
            i++;
        }
        if (i == count) {
            json_node_unknown(&member, "key", member.value->string, names, count);
            cJSON_Delete(merge_take(&member));
        }
    }
}

/* Merges into `part` the prefab that it uses, and then any that that one uses. */
static bool apply_use(expander *self, const json_node *part, const chain *outer,
                      const chain *within, size_t level) {
    json_node use = merge_find(part, "use");
    if (!use.value) {
        check_keys(part, outer, within);
        return true;
    }
    chain link = {.length = outer ? outer->length + 1 : 1, .outer = outer};
    if (!find_prefab(self, &use, &link)) {
        return false;
    }
    json_node copy = *part;
    /* The kit has no mistakes of its own, so any that shows in it is the use's. */
    copy.value =
        params_copy(link.prefab, part, link.is_kit ? json_node_line(&use) : 0, &self->room);
    if (self->room == 0) {
        self->has_stopped = !json_node_mistake(
            &use, "the prefabs come to over %d values when written out: scatter them instead",
            PARAMS_ROOM);
    }
    cJSON_Delete(merge_take(&use));
    use = merge_find(part, "use");
    if (use.value) {
        json_node_mistake(&use, "repeated key: it may be given once");
        cJSON_Delete(merge_take(&use));
    }
    if (link.is_kit) {
        borrow_rhythms(self, &copy);
        borrow_landscape(self, &copy);
    }
    document_stand_in((cJSON *)copy.value, part->value);
    expand_children(self, &copy, &link, level);
    apply_scale(part, &copy);
    if (merge_find(part, "position").value) {
        json_node at = merge_find(&copy, "at");
        cJSON_Delete(merge_take(&at));
    }
    merge_objects(part, &copy, PART_KEYS);
    document_free(&copy);
    return !self->has_stopped && apply_use(self, part, &link, within, level);
}

static bool has_key(const json_node *part, const char *name) {
    return merge_find(part, name).value;
}

/* A group hands neither key down to its children, which surprises whoever uses one. */
static void warn_of_idle_keys(const json_node *part, bool has_color, bool has_size) {
    const char *shape = cJSON_GetStringValue(merge_find(part, "shape").value);
    if (!shape || !document_names_match(shape, "group")) {
        return;
    }
    json_node member = merge_find(part, "color");
    if (has_color && member.value && !has_key(part, "light")) {
        json_node_warning(&member, "will not show: the prefab is a group with no param \"color\"");
    }
    member = merge_find(part, "size");
    if (has_size && member.value && !has_key(part, "zone") && !has_key(part, "body") &&
        !has_key(part, "solid")) {
        json_node_warning(&member, "does not resize a group's children: use \"scale\"");
    }
}

static void expand_use(expander *self, const json_node *part, const chain *within, size_t level) {
    json_node use = merge_find(part, "use");
    size_t line = json_node_line(&use);
    cJSON *name = has_key(part, "name") ? NULL : cJSON_Duplicate(use.value, false);
    bool has_color = has_key(part, "color"), has_size = has_key(part, "size");
    if (!apply_use(self, part, within, within, level)) {
        self->is_incomplete = true;
        cJSON_Delete(name);
        return;
    }
    merge_finish(part);
    warn_of_idle_keys(part, has_color, has_size);
    /* A seed follows the name, and two scatters of one prefab must not lie on one another. */
    json_node scatter = merge_find(part, "scatter");
    if (name && cJSON_IsObject(scatter.value) && !has_key(&scatter, "seed")) {
        merge_add(&scatter, "seed", cJSON_CreateNumber(FIRST_SEED + self->seed_count++), line);
    }
    if (name && !has_key(part, "name")) {
        merge_add(part, "name", name, line);
    } else {
        cJSON_Delete(name);
    }
}

static void expand_parts(expander *self, const json_node *list, const chain *within, size_t level) {
    if (!cJSON_IsArray(list->value) || level > self->nesting) {
        return; /* the reader of parts reports both */
    }
    for (json_node part = json_node_first(list); part.value; json_node_advance(&part)) {
        if (!self->has_stopped) {
            expand_children(self, &part, within, level);
        }
        if (!self->has_stopped && has_key(&part, "use")) {
            expand_use(self, &part, within, level);
        }
    }
}

static bool check_prefabs(const json_node *prefabs) {
    if (!cJSON_IsObject(prefabs->value) || cJSON_GetArraySize(prefabs->value) > MAX_PREFABS) {
        return json_node_must_be(prefabs, "an object of at most 256 parts by name");
    }
    bool are_good = true;
    for (json_node each = json_node_first(prefabs); each.value; json_node_advance(&each)) {
        if (merge_find(prefabs, each.value->string).value != each.value) {
            json_node_mistake(&each, "repeated key: there is already a prefab of this name");
        }
        are_good &= cJSON_IsObject(each.value) ? params_check(&each)
                                               : json_node_must_be(&each, "a part, {...}");
    }
    return are_good;
}

/* Values are left alone, since a use may be meant to replace them. */
static void check_key_names(const json_node *object, const key_rule *keys) {
    const char *names[KEYS_MAX];
    size_t count = 0;
    for (; keys[count].name; count++) {
        names[count] = keys[count].name;
    }
    json_node member = cJSON_IsObject(object->value) ? json_node_first(object) : (json_node){0};
    for (; member.value; json_node_advance(&member)) {
        const key_rule *rule = merge_find_rule(keys, member.value->string);
        if (!rule) {
            json_node_unknown(&member, "key", member.value->string, names, count);
        } else if (rule->keys) {
            check_key_names(&member, rule->keys);
        } else if (strcmp(rule->name, "children") == 0) {
            for (json_node each = json_node_first(&member); each.value; json_node_advance(&each)) {
                check_key_names(&each, keys);
            }
        }
    }
}

/* Expands a prefab as a bare use would, and throws that away. */
static void try_prefab(expander *self, const json_node *prefab, bool checks_keys) {
    json_node scratch = {.value = cJSON_CreateObject(), .found = prefab->found};
    json_node trial = *prefab;
    trial.value = cJSON_CreateObject();
    document_stand_in((cJSON *)trial.value, prefab->value);
    merge_add(&trial, "use", cJSON_CreateString(prefab->value->string), json_node_line(prefab));
    const json_node *root = self->root;
    self->root = &scratch; /* takes the rhythms that it would borrow */
    self->is_incomplete |= !self->has_stopped && !apply_use(self, &trial, NULL, NULL, 1);
    self->root = root;
    if (checks_keys) {
        check_key_names(&trial, PART_KEYS);
    }
    document_free(&trial);
    document_free(&scratch);
}

/* So that a circle or an unknown prefab is reported where it is written, even if nothing uses it.
 */
static void try_each_prefab(expander *self) {
    for (json_node each = json_node_first(&self->own); each.value; json_node_advance(&each)) {
        try_prefab(self, &each, false);
    }
    self->room = PARAMS_ROOM;
    self->seed_count = 0;
    memset(self->is_used, 0, sizeof self->is_used);
}

/* The reader of parts never sees these. */
static void check_unused_prefabs(expander *self) {
    self->room = PARAMS_ROOM;
    for (json_node each = json_node_first(&self->own); each.value; json_node_advance(&each)) {
        if (!self->is_used[each.index]) {
            try_prefab(self, &each, true);
        }
    }
}

bool prefabs_expand(const json_node *root, size_t nesting) {
    expander self = {root, merge_find(root, "prefabs"), .nesting = nesting, .room = PARAMS_ROOM};
    if (self.own.value && !check_prefabs(&self.own)) {
        return false;
    }
    size_t earlier_mistakes = root->found->mistake_count;
    try_each_prefab(&self);
    self.is_incomplete |= root->found->mistake_count > earlier_mistakes;
    json_node parts = merge_find(root, "parts");
    if (!self.is_incomplete) {
        expand_parts(&self, &parts, NULL, 1);
    }
    if (!self.is_incomplete && !self.has_stopped) {
        check_unused_prefabs(&self);
    }
    document_free(&self.kit_root);
    return !self.is_incomplete && !self.has_stopped;
}
