#include "world/actors/objects/survey.h"

#include <stdlib.h>

#include "base/memory.h"

/* Of two that overlap, a child is pressed before its parent. */
static const double CHILD_NEARER = 1e-3;

typedef struct survey {
    objects *into;
    const scene_objects *listed;
    size_t solid_capacity, zone_capacity;
    double farthest; /* of any zone, from the eye along the ground */
} survey;

static bool has_object(const scene_part *part) {
    bool found = part->object;
    for (size_t i = 0; !found && i < part->child_count; i++) {
        found = has_object(&part->children[i]);
    }
    return found;
}

/* Only a scatter is costly to place, so only a scatter is searched first. */
static bool is_wanted(const scene_part *part) {
    return !part->scatter || has_object(part);
}

static object *object_of(const survey *self, const resting_part *each) {
    const part_object *is = each->part->object;
    return is && *is->id.text ? &self->into->list[scene_find_object(self->listed, is->id.text)]
                              : NULL;
}

/* How far the part's centre is moved by its own and its parents' sway, lift and amplitude. */
static vector sway_of(const resting_part *each) {
    vector sum = {0};
    for (; each; each = each->parent) {
        const part_animation *motion = each->part->animation;
        if (motion) {
            vector own = vector_of(motion->amplitude);
            own = each->parent ? transform_vector(&each->parent->rest, own) : own;
            sum.x += fabs(own.x) + fabs(motion->sway);
            sum.y += fabs(own.y) + fabs(motion->lift);
            sum.z += fabs(own.z) + fabs(motion->sway);
        }
    }
    return sum;
}

static void take_in(object *self, const camera *view, const resting_part *each) {
    vector half = vector_sum(rest_half_extent(each), sway_of(each));
    for (unsigned corner = 0; corner < 8; corner++) {
        vector at = vector_sum(each->rest.origin, (vector){corner & 1 ? half.x : -half.x,
                                                           corner & 2 ? half.y : -half.y,
                                                           corner & 4 ? half.z : -half.z});
        place seen = camera_project(view, at);
        seen = (place){clamp(seen.x, -POINTER_RANGE, POINTER_RANGE),
                       clamp(seen.y, -POINTER_RANGE, POINTER_RANGE)};
        self->seen = (stage_box){fmin(self->seen.left, seen.x), fmin(self->seen.top, seen.y),
                                 fmax(self->seen.right, seen.x), fmax(self->seen.bottom, seen.y)};
    }
}

static void add_zone(survey *self, const resting_part *each) {
    objects *into = self->into;
    arena *all = &into->arena;
    all->zones = memory_grow(all->zones, &self->zone_capacity, all->zone_count + 1, sizeof(solid));
    solid zone = all->zones[all->zone_count] = solid_of(each);
    into->zone_cues[all->zone_count++] =
        (size_t)scene_find_cue(self->listed, each->part->object->zone_cue.text);
    vector away = vector_difference(zone.frame.origin, into->camera.eye);
    self->farthest = fmax(self->farthest, vector_dot(away, walls_away(&into->camera)) + zone.reach);
}

static void place_object(survey *self, object *placed, const resting_part *each) {
    placed->seen = (stage_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
    placed->depth = camera_depth(&self->into->camera, each->rest.origin);
    for (const resting_part *above = each->parent; above; above = above->parent) {
        const object *parent = object_of(self, above);
        if (parent && parent->depth > 0 && object_takes_presses(parent)) {
            placed->depth = fmin(placed->depth, parent->depth * (1 - CHILD_NEARER));
        }
    }
    if (placed->is.is_body) {
        placed->handling = memory_take(1, sizeof *placed->handling);
        placed->body = (body){.radius = each->part->size[0] / 2,
                              .bounce = placed->is.bounce,
                              .home = each->rest.origin};
    }
    if (*placed->is.zone_cue.text) {
        add_zone(self, each);
    }
}

static void visit(void *context, const resting_part *each) {
    survey *self = context;
    arena *all = &self->into->arena;
    object *own = object_of(self, each);
    if (own) {
        place_object(self, own, each);
    }
    if (each->part->object && each->part->object->is_solid) {
        all->solids =
            memory_grow(all->solids, &self->solid_capacity, all->solid_count + 1, sizeof(solid));
        all->solids[all->solid_count++] = solid_of(each);
    }
    /* A body goes its own way, so it is no part of what holds it. */
    for (const resting_part *above = each; above; above = above->parent) {
        object *whole = object_of(self, above);
        if (whole) {
            take_in(whole, &self->into->camera, each);
        }
        if (whole && whole->is.is_body) {
            break;
        }
    }
}

static void place_all(objects *self, const scene *from) {
    survey taken = {self, &from->objects, .farthest = 0};
    self->camera = camera_of(from);
    rest_visit(from, is_wanted, visit, &taken);
    arena *all = &self->arena;
    all->bodies = memory_take(self->count, sizeof(body *));
    for (object *each = self->list; each < self->list + self->count; each++) {
        if (each->is.is_body) {
            body_fit(&each->body, all, &self->camera, taken.farthest);
            body_go_home(&each->body, all);
            each->known_home = each->body.home;
            all->bodies[all->body_count++] = &each->body;
        }
    }
}

void survey_scene(objects *self, const scene *from) {
    const scene_objects *listed = &from->objects;
    self->list = memory_take(listed->count, sizeof *self->list);
    for (; self->count < listed->count; self->count++) {
        const part_object *is = listed->list[self->count];
        object *added = &self->list[self->count];
        *added = (object){.is = *is, .on = is->starts_on, .reported_on = is->starts_on};
        self->ids[self->count] = added->is.id.text;
    }
    for (; self->value_count < listed->value_count; self->value_count++) {
        scene_value is = listed->values[self->value_count];
        self->values[self->value_count] = (room_value){is, .now = is.start};
    }
    self->cues = memory_take(listed->cue_count, sizeof *self->cues);
    for (; self->cue_count < listed->cue_count; self->cue_count++) {
        self->cues[self->cue_count] = listed->cues[self->cue_count];
        self->cue_names[self->cue_count] = self->cues[self->cue_count].name.text;
    }
    if (self->count > 0) {
        place_all(self, from);
    }
}

void survey_free(objects *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->list[i].handling);
    }
    free(self->list);
    free(self->cues);
    free(self->arena.solids);
    free(self->arena.zones);
    free(self->arena.bodies);
}

static void write_numbers(const char *key, const double *numbers, size_t count, buffer *out) {
    buffer_add_json_key(out, key);
    if (count == 1) {
        buffer_add_json_number(out, *numbers);
    } else {
        key_write_numbers(numbers, count, out);
    }
}

void survey_write(const objects *self, buffer *out) {
    if (self->count == 0) {
        return;
    }
    const scene_camera *view = &self->camera.settings;
    buffer_add_json_key(out, "objects");
    buffer_add_text(out, "{\"camera\":{");
    write_numbers("position", view->position, 3, out);
    write_numbers("target", view->target, 3, out);
    write_numbers("fov", &view->fov_deg, 1, out);
    buffer_add_text(out, "},\"places\":{");
    for (const object *each = self->list; each < self->list + self->count; each++) {
        const stage_box *box = &each->seen;
        buffer_add_json_key(out, each->is.id.text);
        buffer_add_text(out, "{");
        write_numbers(
            "box",
            (double[]){round(box->left), round(box->top), round(box->right), round(box->bottom)}, 4,
            out);
        write_numbers("depth", &each->depth, 1, out);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "}}");
}
