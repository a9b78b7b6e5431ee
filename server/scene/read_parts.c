#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "scene/reader.h"

#define HALF_TURN_RAD 3.141592653589793
#define LIKELY_DEGREES 10 /* a rest angle beyond this was hardly meant as radians */
#define VERTICAL_SLOPE 1e-9

enum { DEFAULT_OWN_PERIOD_S = 4 };

static const scene_part DEFAULT_PART = {
    .size = {1, 1, 1},
    .color = 0xb9b2a0,
    .light = {.intensity = 1, .range = 4},
};

static const part_scatter DEFAULT_SCATTER = {
    .count = 100,
    .area = {10, 10},
    .arc_rad = {-HALF_TURN_RAD, HALF_TURN_RAD},
    .variation = {.size = 0.25, .turn_rad = HALF_TURN_RAD, .tint = 0.12},
};

/* Where a list of parts stands. */
typedef struct ancestry {
    size_t level;
    double copies; /* of their parent */
} ancestry;

static void refuse_each(const keys_given *given, const char *const *names, const char *why) {
    for (; *names; names++) {
        const node *member = keys_find(given, *names);
        if (member) {
            node_mistake(member, "%s", why);
        }
    }
}

static void follow_rhythm(reader *self, part_animation *animation, const keys_given *given) {
    refuse_each(given, OWN_MOTION_NAMES,
                "is for a part's own motion, so it cannot stand beside \"rhythm\"; allowed there: "
                "sway, lift, delay, bend, pulse, glow, pivot");
    const scene_rhythm *rhythm = reader_find_rhythm(self, keys_find(given, "rhythm"));
    if (!rhythm) {
        return;
    }
    animation->rhythm = (size_t)(rhythm - self->into->rhythms);
    const double *d = rhythm->direction;
    if (animation->bend_rad != 0 && hypot(d[0], d[2]) <= VERTICAL_SLOPE * fabs(d[1])) {
        node_mistake(keys_find(given, "bend"),
                     "rhythm \"%s\" is vertical, so there is no downwind to lean toward; give its "
                     "direction an x or a z, or use sway or lift",
                     rhythm->name);
    }
}

static void read_animation(reader *self, scene_part *part, const node *object) {
    part_animation *animation = part->animation = memory_take(1, sizeof *animation);
    keys_given given;
    keys_read(object, ANIMATION_KEYS, animation, &given);
    animation->has_pivot = keys_find(&given, "pivot");
    animation->follows_rhythm = keys_find(&given, "rhythm");
    if (animation->follows_rhythm) {
        follow_rhythm(self, animation, &given);
    } else {
        refuse_each(&given, RHYTHM_MOTION_NAMES,
                    "needs a \"rhythm\" to follow; allowed without one: period, phase, amplitude, "
                    "angular_velocity, swing, pulse, glow, pivot");
        animation->period_s = animation->period_s > 0 ? animation->period_s : DEFAULT_OWN_PERIOD_S;
    }
    if (animation->glow > 0 && part->emissive == 0 && !part->light.present) {
        node_warning(keys_find(&given, "glow"),
                     "will not show, since the part has neither \"emissive\" nor \"light\"");
    }
}

static void read_clearings(part_scatter *scatter, const node *list) {
    static const key_rule CIRCLE = {
        .type = KEY_NUMBERS, .min = -DBL_MAX, .max = DBL_MAX, .size = 3};
    size_t count = (size_t)cJSON_GetArraySize(list->value);
    if (!cJSON_IsArray(list->value) || count > PART_MAX_CLEARINGS) {
        node_must_be(list, "a list of at most 32 circles, each [x, z, radius]");
        return;
    }
    scatter->clear = memory_take(count, sizeof *scatter->clear);
    scatter->clear_count = count;
    for (node item = node_first(list); item.value; node_advance(&item)) {
        double *circle = scatter->clear[item.index];
        if (key_read(&item, &CIRCLE, circle) && circle[2] < 0) {
            node_mistake(&item, "is [x, z, radius], and the radius must not be negative");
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
static double read_scatter(part_scatter *scatter, const node *object) {
    keys_given given;
    keys_read(object, SCATTER_KEYS, scatter, &given);
    const node *ring = keys_find(&given, "ring"), *arc = keys_find(&given, "arc");
    scatter->is_ring = ring;
    if (ring && keys_find(&given, "area")) {
        node_mistake(ring, "cannot stand beside \"area\": choose one");
    }
    if (arc && !ring) {
        node_mistake(arc, "needs a \"ring\" to be an arc of");
    }
    reader_check_order(ring);
    reader_check_order(arc);
    const node *clear = keys_find(&given, "clear"), *count = keys_find(&given, "count");
    if (clear) {
        read_clearings(scatter, clear);
    }
    double written;
    return count && node_number(count, &written) ? fmax(written, 1) : scatter->count;
}

static bool is_full(const reader *self) {
    return self->placed_count > (double)self->limits->parts;
}

static void count_parts(reader *self, double more, const node *cause) {
    bool was_full = is_full(self);
    self->placed_count += more;
    if (is_full(self) && !was_full) {
        node_mistake(cause,
                     "brings the parts to %.15g, and the limit is %zu after scatter (--max-parts)",
                     self->placed_count, self->limits->parts);
    }
}

static void read_name(scene_part *part, const node *value) {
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
        node_warning(keys_find(given, "rotation"), "is in radians, where 90 degrees is 1.5708");
    }
    part->has_tip = keys_find(given, "tip");
    part->light.color = part->color;
    const node *light = keys_find(given, "light");
    part->light.present = light;
    if (light) {
        keys_read(light, LIGHT_KEYS, &part->light, NULL);
    }
}

static scene_part *read_list(reader *self, const node *list, ancestry above, size_t *count);

static void read_part(reader *self, scene_part *part, const node *object, ancestry above) {
    *part = DEFAULT_PART;
    keys_given given;
    keys_read(object, PART_KEYS, part, &given);
    read_look(part, &given);
    const node *animation = keys_find(&given, "animation");
    if (animation) {
        read_animation(self, part, animation);
    }
    ancestry own = {above.level + 1, above.copies};
    const node *scatter = keys_find(&given, "scatter");
    if (scatter) {
        part->scatter = memory_take(1, sizeof *part->scatter);
        *part->scatter = DEFAULT_SCATTER;
        part->scatter->seed =
            keys_find(&given, "name") ? seed_of(part->name) : self->unnamed_scatter_count++;
        own.copies *= read_scatter(part->scatter, scatter);
        count_parts(self, own.copies - above.copies, scatter);
    }
    const node *children = keys_find(&given, "children");
    if (children) {
        part->children = read_list(self, children, own, &part->child_count);
    }
}

static scene_part *read_list(reader *self, const node *list, ancestry above, size_t *count) {
    if (!cJSON_IsArray(list->value)) {
        node_must_be(list, "a list of parts, [{...}, {...}]");
        return NULL;
    }
    size_t length = (size_t)cJSON_GetArraySize(list->value);
    if (length > 0 && above.level >= self->limits->nesting) {
        node_mistake(list, READER_TOO_DEEP, self->limits->nesting);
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
    for (node item = node_first(list); item.value; node_advance(&item)) {
        read_part(self, &parts[item.index], &item, above);
    }
    return parts;
}

void reader_read_parts(reader *self, const node *list) {
    self->into->parts = read_list(self, list, (ancestry){0, 1}, &self->into->part_count);
}
