/* Reads a scene file. Each function reports what is wrong and goes on, so that one reading finds
 * every mistake. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/unicode.h"
#include "base/memory.h"
#include "scene/artwork.h"
#include "scene/compose/extends.h"
#include "scene/compose/prefabs.h"
#include "scene/format.h"
#include "scene/placement.h"

/* Beyond these a direction is rescaled, so that its square neither overflows nor vanishes. */
#define LEAST_DIRECTION 1e-6
#define MOST_DIRECTION 1e6
#define LIKELY_DEGREES 10 /* a rest angle beyond this was hardly meant as radians */
#define VERTICAL_SLOPE 1e-9

/* Said both of parts and, before them, of brackets. Takes the limit. */
#define TOO_DEEP "nested too deeply: the limit is %zu levels of parts (--max-nesting)"

/* A level of parts takes a list and an object. The rest is for the scene's own braces, a part's
 * deepest key, and one level too many, which the parts' reader can then name by its path. */
enum { BRACKETS_PER_LEVEL = 2, SPARE_BRACKETS = 6 };

typedef struct reader {
    scene *into;
    const scene_limits *limits;
    bool rhythms_unread; /* so a name that is not among them is no further mistake */
    double placed_count; /* a double, since nested counts multiply past any integer */
    uint32_t unnamed_scatter_count;
    objects_reader objects;
    artwork_reader artwork;
} reader;

/* Keys may have any letter case, and a rhythm's name is a key. Returns whether it fits. */
static bool lower_name(const char *text, char name[RHYTHM_NAME_SIZE]) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    if (length >= RHYTHM_NAME_SIZE) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        name[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    }
    name[length] = 0;
    return true;
}

/* A name becomes part of a path in the state, and a property of an object in the browser. */
static bool is_plain(const char *name) {
    return *name && !unicode_has_control(name, strlen(name)) && !strpbrk(name, ".[]") &&
           strcmp(name, "__proto__") != 0;
}

static void check_direction(double direction[3], const json_node *list) {
    double largest = fmax(fabs(direction[0]), fmax(fabs(direction[1]), fabs(direction[2])));
    if (largest == 0) {
        json_node_mistake(list,
                          "must not be zero: it is where the wave travels, such as [1, 0, 0]");
        direction[0] = 1;
    } else if (largest < LEAST_DIRECTION || largest > MOST_DIRECTION) {
        for (size_t i = 0; i < 3; i++) {
            direction[i] = direction[i] / largest + 0.0;
        }
    }
}

static void read_rhythm(scene_rhythm *rhythm, const json_node *object) {
    keys_given given;
    if (!keys_read(object, RHYTHM_KEYS, rhythm, &given)) {
        return;
    }
    if (!keys_find(&given, "period")) {
        json_node_mistake(object, "needs a \"period\", from 0.5 to 120 s");
    }
    check_direction(rhythm->direction, keys_find(&given, "direction"));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const scene_rhythm *)a)->name, ((const scene_rhythm *)b)->name);
}

static void read_rhythms(reader *self, const json_node *object) {
    size_t count = (size_t)cJSON_GetArraySize(object->value);
    self->rhythms_unread = true;
    if (!cJSON_IsObject(object->value)) {
        json_node_must_be(object, "an object, such as {\"breeze\": {\"period\": 7}}");
        return;
    }
    if (count > self->limits->rhythms) {
        json_node_mistake(object, "there are %zu, and the limit is %zu rhythms (--max-rhythms)",
                          count, self->limits->rhythms);
        return;
    }
    self->rhythms_unread = false;
    scene *into = self->into;
    into->rhythms = memory_take(count, sizeof(scene_rhythm));
    for (json_node member = json_node_first(object); member.value; json_node_advance(&member)) {
        scene_rhythm rhythm = DEFAULT_RHYTHM;
        bool is_named = lower_name(member.value->string, rhythm.name) && is_plain(rhythm.name);
        read_rhythm(&rhythm, &member);
        if (!is_named) {
            json_node_mistake(&member,
                              "a rhythm's name must be 1 to %d bytes of plain text, with no "
                              "dot or bracket",
                              RHYTHM_NAME_SIZE - 1);
            self->rhythms_unread = true;
        } else if (scene_find_rhythm(into, rhythm.name)) {
            json_node_mistake(&member, "repeated key: there is already a rhythm of this name");
        } else {
            into->rhythms[into->rhythm_count++] = rhythm;
        }
    }
    /* The order of an object's keys means nothing, so it must not show in the canonical form. */
    qsort(into->rhythms, into->rhythm_count, sizeof(scene_rhythm), compare_names);
}

/* NULL after a mistake. */
static const scene_rhythm *find_rhythm(reader *self, const json_node *name) {
    const scene *into = self->into;
    const char *text = cJSON_GetStringValue(name->value);
    if (!text) {
        json_node_must_be(name, "a rhythm's name in double quotes");
        return NULL;
    }
    char lower[RHYTHM_NAME_SIZE];
    const scene_rhythm *rhythm = lower_name(text, lower) ? scene_find_rhythm(into, lower) : NULL;
    if (rhythm || self->rhythms_unread) {
        return rhythm;
    }
    const char **names = memory_take(into->rhythm_count, sizeof *names);
    for (size_t i = 0; i < into->rhythm_count; i++) {
        names[i] = into->rhythms[i].name;
    }
    json_node_unknown(name, "rhythm", text, names, into->rhythm_count);
    free(names);
    return NULL;
}

/* Where a list of parts stands. */
typedef struct nesting {
    size_t level;
    double copies; /* of their parent */
    object_ancestry ancestry;
} nesting;

/* A part follows a rhythm or has its own motion, and some keys belong to one of the two. */
static void refuse_other_motion(const keys_given *given, bool follows_rhythm) {
    for (const key_rule *rule = ANIMATION_KEYS; rule->name; rule++) {
        const json_node *value = keys_find(given, rule->name);
        if (value && follows_rhythm && rule->excludes) {
            json_node_mistake(value,
                              "is for a part's own motion, so it cannot stand beside \"rhythm\"; "
                              "allowed there: sway, lift, delay, bend, pulse, glow, pivot");
        } else if (value && !follows_rhythm && rule->needs) {
            json_node_mistake(value,
                              "needs a \"rhythm\" to follow; allowed without one: period, phase, "
                              "amplitude, angular_velocity, swing, pulse, glow, pivot");
        }
    }
}

static void follow_rhythm(reader *self, part_animation *animation, const keys_given *given) {
    animation->period_s = 0;
    const scene_rhythm *rhythm = find_rhythm(self, keys_find(given, "rhythm"));
    if (!rhythm) {
        return;
    }
    animation->rhythm = (size_t)(rhythm - self->into->rhythms);
    const double *d = rhythm->direction;
    if (animation->bend_rad != 0 && hypot(d[0], d[2]) <= VERTICAL_SLOPE * fabs(d[1])) {
        json_node_mistake(
            keys_find(given, "bend"),
            "rhythm \"%s\" is vertical, so there is no downwind to lean toward; give its "
            "direction an x or a z, or use sway or lift",
            rhythm->name);
    }
}

static void read_animation(reader *self, scene_part *part, const json_node *object) {
    part_animation *animation = part->animation = memory_take(1, sizeof *animation);
    *animation = DEFAULT_ANIMATION;
    keys_given given;
    keys_read(object, ANIMATION_KEYS, animation, &given);
    animation->has_pivot = keys_find(&given, "pivot");
    animation->follows_rhythm = keys_find(&given, "rhythm");
    refuse_other_motion(&given, animation->follows_rhythm);
    if (animation->follows_rhythm) {
        follow_rhythm(self, animation, &given);
    }
    if (animation->glow > 0 && part->emissive == 0 && !part->light.present) {
        json_node_warning(keys_find(&given, "glow"),
                          "will not show, since the part has neither \"emissive\" nor \"light\"");
    }
}

static void read_clearings(part_scatter *scatter, const json_node *list) {
    static const key_rule CIRCLE = {
        .type = KEY_NUMBERS, .min = -DBL_MAX, .max = DBL_MAX, .size = 3};
    size_t count = (size_t)cJSON_GetArraySize(list->value);
    if (!cJSON_IsArray(list->value) || count > PART_MAX_CLEARINGS) {
        json_node_must_be(list, "a list of at most 32 circles, each [x, z, radius]");
        return;
    }
    scatter->clear = memory_take(count, sizeof *scatter->clear);
    scatter->clear_count = count;
    for (json_node item = json_node_first(list); item.value; json_node_advance(&item)) {
        double *circle = scatter->clear[item.index];
        if (key_read(&item, &CIRCLE, circle) && circle[2] < 0) {
            json_node_mistake(&item, "is [x, z, radius], and the radius must not be negative");
        }
    }
}

/* FNV-1a. A seed that follows the name keeps the copies in place while other parts are edited. */
static uint32_t seed_of(const char *name) {
    uint32_t seed = 0x811c9dc5;
    for (; *name; name++) {
        seed = (seed ^ (uint8_t)*name) * 0x01000193;
    }
    return seed;
}

/* Returns the count as it was written, even if that is past what `scatter->count` holds. */
static double read_scatter(part_scatter *scatter, const json_node *object) {
    keys_given given;
    keys_read(object, SCATTER_KEYS, scatter, &given);
    const json_node *ring = keys_find(&given, "ring"), *arc = keys_find(&given, "arc");
    scatter->is_ring = ring;
    if (ring && keys_find(&given, "area")) {
        json_node_mistake(ring, "cannot stand beside \"area\": choose one");
    }
    if (arc && !ring) {
        json_node_mistake(arc, "needs a \"ring\" to be an arc of");
    }
    const json_node *clear = keys_find(&given, "clear"), *count = keys_find(&given, "count");
    if (clear) {
        read_clearings(scatter, clear);
    }
    double written;
    return count && json_node_number(count, &written) ? fmax(written, 1) : scatter->count;
}

static bool is_full(const reader *self) {
    return self->placed_count > (double)self->limits->parts;
}

static void count_parts(reader *self, double more, const json_node *cause) {
    bool was_full = is_full(self);
    self->placed_count += more;
    if (is_full(self) && !was_full) {
        json_node_mistake(
            cause, "brings the parts to %.15g, and the limit is %zu after scatter (--max-parts)",
            self->placed_count, self->limits->parts);
    }
}

static void read_name(scene_part *part, const json_node *value) {
    static const key_rule NAME = {.type = KEY_TEXT, .size = PART_NAME_SIZE};
    char name[PART_NAME_SIZE];
    bool is_named = value && key_read(value, &NAME, name);
    part->name = memory_copy_text(is_named ? name : SHAPE_NAMES[part->shape]);
}

static void read_look(scene_part *part, const keys_given *given) {
    read_name(part, keys_find(given, "name"));
    if (part->shape == SHAPE_GROUP && !keys_find(given, "size")) {
        memset(part->size, 0, sizeof part->size);
    }
    const double *angle = part->rotation_rad;
    if (fmax(fabs(angle[0]), fmax(fabs(angle[1]), fabs(angle[2]))) >= LIKELY_DEGREES) {
        json_node_warning(keys_find(given, "rotation"),
                          "is in radians, where 90 degrees is 1.5708");
    }
    if ((part->shape == SHAPE_IMAGE || part->shape == SHAPE_MODEL) && !keys_find(given, "color")) {
        part->color = 0xffffff;
    }
    part->has_tip = keys_find(given, "tip");
    part->light.color = part->color;
    const json_node *light = keys_find(given, "light");
    part->light.present = light;
    if (light) {
        keys_read(light, LIGHT_KEYS, &part->light, NULL);
    }
}

static scene_part *read_parts(reader *self, const json_node *list, nesting above, size_t *count);

static void read_part(reader *self, scene_part *part, const json_node *object, nesting above) {
    *part = DEFAULT_PART;
    keys_given given;
    keys_read(object, PART_KEYS, part, &given);
    read_look(part, &given);
    const json_node *animation = keys_find(&given, "animation");
    if (animation) {
        read_animation(self, part, animation);
    }
    nesting own = {above.level + 1, above.copies, above.ancestry};
    const json_node *scatter = keys_find(&given, "scatter");
    if (scatter) {
        part->scatter = memory_take(1, sizeof *part->scatter);
        *part->scatter = DEFAULT_SCATTER;
        part->scatter->seed =
            keys_find(&given, "name") ? seed_of(part->name) : self->unnamed_scatter_count++;
        own.copies *= read_scatter(part->scatter, scatter);
        count_parts(self, own.copies - above.copies, scatter);
    }
    artwork_read(&self->artwork, part, object, &given, own.copies);
    part->object = objects_read_part(&self->objects, &given, part->size, own.copies, &own.ancestry);
    const json_node *children = keys_find(&given, "children");
    if (children) {
        part->children = read_parts(self, children, own, &part->child_count);
    }
    placement_apply(part, &given);
    const json_node *params = keys_find(&given, "params");
    if (params) {
        json_node_mistake(params,
                          "belongs at the top of one of the \"prefabs\"; a use sets a param "
                          "by a key of its name");
    }
}

static scene_part *read_parts(reader *self, const json_node *list, nesting above, size_t *count) {
    if (!cJSON_IsArray(list->value)) {
        json_node_must_be(list, "a list of parts, [{...}, {...}]");
        return NULL;
    }
    size_t length = (size_t)cJSON_GetArraySize(list->value);
    if (length > 0 && above.level >= self->limits->nesting) {
        json_node_mistake(list, TOO_DEEP, self->limits->nesting);
        return NULL;
    }
    if (length == 0 || is_full(self)) {
        return NULL;
    }
    count_parts(self, (double)length * above.copies, list);
    if (is_full(self)) {
        return NULL;
    }
    scene_part *parts = memory_take(length, sizeof *parts);
    *count = length;
    for (json_node item = json_node_first(list); item.value; json_node_advance(&item)) {
        read_part(self, &parts[item.index], &item, above);
    }
    return parts;
}

/* Comes first and alone: the keys of a newer format would all seem to be mistakes. */
static bool is_too_new(const json_node *root) {
    for (json_node member = json_node_first(root); member.value; json_node_advance(&member)) {
        double format;
        if (member.value->string && document_names_match(member.value->string, "format") &&
            json_node_number(&member, &format) && format > SCENE_FORMAT) {
            json_node_mistake(&member,
                              "%g is newer than this meadowd, which reads format %d: upgrade it",
                              format, SCENE_FORMAT);
            return true;
        }
    }
    return false;
}

static void check_header(const keys_given *given) {
    const json_node *format = keys_find(given, "format");
    double number;
    if (format && !(json_node_number(format, &number) && number == SCENE_FORMAT)) {
        json_node_must_be(format, "1");
    }
    const json_node *assets = keys_find(given, "assets");
    if (assets &&
        (!cJSON_IsObject(assets->value) || cJSON_GetArraySize(assets->value) > ASSETS_MAX)) {
        json_node_must_be(assets, "an object of at most 64 files in base64, by name");
    }
    const json_node *schema = keys_find(given, "$schema");
    if (schema && !cJSON_IsString(schema->value)) {
        json_node_must_be(schema, "text in double quotes");
    }
}

static void check_camera(scene_camera *camera, const json_node *object) {
    camera->present = true;
    const double *from = camera->position, *to = camera->target;
    if (from[0] == to[0] && from[1] == to[1] && from[2] == to[2]) {
        json_node_mistake(object, "its position and its target must differ");
    }
}

/* The canonical form has these keys in either view, so they pass in silence at their defaults. */
static void warn_of_unseen_keys(const scene *into, const keys_given *given) {
    static const char *const WHY[VIEW_COUNT] = {
        [VIEW_404] = "\"404\" draws its own lake",
        [VIEW_STRIP] = "\"strip\" draws its own landscape",
        [VIEW_FIREFLIES] = "\"fireflies\" draws nothing else",
    };
    const scene plain = scene_default(into->view);
    for (const char *const *key = (const char *[]){"camera", "sky", "ground", "parts", NULL}; *key;
         key++) {
        const json_node *member = keys_find(given, *key);
        if (into->view == VIEW_STRIP && (strcmp(*key, "sky") == 0 || strcmp(*key, "ground") == 0)) {
            continue;
        }
        buffer own = {0}, usual = {0};
        bool differs =
            strcmp(*key, "parts") == 0 ? into->part_count > 0 : strcmp(*key, "camera") == 0;
        if (strcmp(*key, "parts") != 0) {
            keys_write_one(SCENE_KEYS, *key, into, &own);
            keys_write_one(SCENE_KEYS, *key, &plain, &usual);
        }
        if (member && (differs || strcmp(buffer_text(&own), buffer_text(&usual)) != 0)) {
            json_node_warning(member, "will not show: \"view\": %s", WHY[into->view]);
        }
        buffer_free(&own);
        buffer_free(&usual);
    }
}

static void read_scene(reader *self, const json_node *root, const cast_kind *const *kinds) {
    key_rule keys[KEYS_MAX + 1], actors[KEYS_MAX + 1];
    scene_keys(kinds, keys, actors);
    keys_given given;
    if (!keys_read(root, keys, self->into, &given)) {
        return;
    }
    check_header(&given);
    const json_node *member = keys_find(&given, "camera");
    if (member) {
        check_camera(&self->into->camera, member);
    }
    member = keys_find(&given, "weather");
    if (member) {
        weather_read(&self->into->weather, member);
    }
    member = keys_find(&given, "palette");
    if (member) {
        palette_read(&self->into->palette, member);
        if (self->into->view != VIEW_404) {
            json_node_warning(member, "will not show: it is for \"view\": \"404\"");
        }
    }
    member = keys_find(&given, "day");
    if (member) {
        day_read(&self->into->day, member);
    }
    member = keys_find(&given, "rhythms");
    if (member) {
        read_rhythms(self, member);
    }
    self->objects =
        (objects_reader){&self->into->objects, .is_flat = self->into->view != VIEW_MEADOW};
    objects_read_names(&self->objects, &given);
    self->artwork.embedded = keys_find(&given, "assets");
    self->artwork.values_unread = self->objects.names_unread;
    member = keys_find(&given, "parts");
    if (member) {
        self->into->parts =
            read_parts(self, member, (nesting){.copies = 1}, &self->into->part_count);
    }
    objects_read_actions(&self->objects, &given);
    cast_read(&self->into->cast, keys_find(&given, "cast"), kinds, self->into->view);
    cast_check(&self->into->cast, keys_find(&given, "cast"), self->into);
    if (self->into->view != VIEW_MEADOW) {
        warn_of_unseen_keys(self->into, &given);
    }
}

bool scene_read(scene *self, const void *bytes, size_t size, const cast_kind *const *kinds,
                const scene_limits *limits, problems *found) {
    return scene_read_in(self, &(folder){0}, bytes, size, kinds, limits, found);
}

bool scene_read_in(scene *self, folder *files, const void *bytes, size_t size,
                   const cast_kind *const *kinds, const scene_limits *limits, problems *found) {
    *self = scene_default(VIEW_MEADOW);
    if (size > limits->file_bytes) {
        problems_add(
            found, PROBLEM_MISTAKE, 0,
            "the file is too large: the limit is %zu bytes, or %.3g MiB (--max-scene-bytes)",
            limits->file_bytes, (double)limits->file_bytes / (1024 * 1024));
        return false;
    }
    char too_deep[128];
    snprintf(too_deep, sizeof too_deep, TOO_DEEP, limits->nesting);
    lenient_json_rules rules = {.max_depth = BRACKETS_PER_LEVEL * limits->nesting + SPARE_BRACKETS,
                                .too_deep = too_deep};

    size_t earlier_mistakes = found->mistake_count;
    reader reading = {.into = self, .limits = limits, .artwork = {.into = self, .files = files}};
    json_node root = document_read(bytes, size, &rules, found);
    if (root.value && !is_too_new(&root) &&
        extends_apply(&root, files, &rules, limits->file_bytes) &&
        prefabs_expand(&root, limits->nesting)) {
        read_scene(&reading, &root, kinds);
    }
    document_free(&root);
    if (found->mistake_count > earlier_mistakes) {
        scene_free(self);
        return false;
    }
    self->placed_count = (size_t)reading.placed_count;
    return true;
}
