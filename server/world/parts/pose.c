#include "world/parts/pose.h"

#include "world/math/trig.h"
#include "world/parts/scatter.h"

typedef struct posing {
    const scene *from;
    double time_s;
    pose_visitor *visit;
    void *context;
} posing;

/* What a part hands down to its children. Both transforms lead to the world. */
typedef struct frame {
    transform rest, now;
    uint32_t key;
    double tint;
} frame;

/* What an animation does at one moment. `lean` and `spin` are rotation vectors. */
typedef struct movement {
    double wave;
    vector offset, lean, spin;
} movement;

static double cycle_phase(double time_s, double period_s, double phase_rad) {
    return TAU * fmod(time_s, period_s) / period_s + phase_rad;
}

static vector along(const transform *rest, vector world_direction, double amount) {
    return vector_scaled(transform_direction_within(rest, world_direction), amount);
}

/* `rest` is that of the frame which the part stands in. */
static movement follow_rhythm(const posing *self, const scene_part *part, const transform *rest) {
    const part_animation *motion = part->animation;
    const scene_rhythm *rhythm = &self->from->rhythms[motion->rhythm];
    vector d = vector_unit(vector_of(rhythm->direction));
    vector place = vector_sum(transform_vector(rest, vector_of(part->position)), rest->origin);
    double lag_cycles = rhythm->wavelength > 0 ? vector_dot(place, d) / rhythm->wavelength : 0;
    double wave = sin(cycle_phase(self->time_s, rhythm->period_s, rhythm->phase_rad) -
                      TAU * (lag_cycles + motion->delay_cycles));
    const vector up = {0, 1, 0}, up_cross_d = {d.z, 0, -d.x};
    return (movement){
        .wave = wave,
        .offset =
            vector_sum(along(rest, d, motion->sway * wave), along(rest, up, motion->lift * wave)),
        .lean = along(rest, up_cross_d, motion->bend_rad * (1 + wave) / 2),
    };
}

static movement move_alone(const part_animation *motion, double time_s) {
    double wave = sin(cycle_phase(time_s, motion->period_s, motion->phase_rad));
    return (movement){
        .wave = wave,
        .offset = vector_scaled(vector_of(motion->amplitude), wave),
        .lean = vector_scaled(vector_of(motion->swing_rad), wave),
        .spin = vector_scaled(vector_of(motion->angular_velocity_rad_s), time_s),
    };
}

static vector pivot_of(const scene_part *part) {
    if (part->animation->has_pivot) {
        return vector_of(part->animation->pivot);
    }
    transform turned = transform_identity();
    transform_turn_euler(&turned, vector_of(part->rotation_rad));
    return vector_scaled(turned.y, -part->size[1] / 2);
}

/* Takes `at` from the frame that the part stands in to the part's own. Returns its brightness. */
static double enter(const posing *self, const scene_part *part, frame *at) {
    const part_animation *motion = part->animation;
    vector position = vector_of(part->position), rotation = vector_of(part->rotation_rad);
    double brightness = 1;
    transform_move(&at->now, position);
    if (motion) {
        movement now = motion->follows_rhythm ? follow_rhythm(self, part, &at->rest)
                                              : move_alone(motion, self->time_s);
        vector pivot = pivot_of(part);
        transform_move(&at->now, vector_sum(now.offset, pivot));
        transform_turn(&at->now, now.lean);
        transform_move(&at->now, vector_scaled(pivot, -1));
        transform_turn(&at->now, now.spin);
        transform_scale(&at->now, 1 + motion->pulse * now.wave); /* uniform, so it may come early */
        brightness = 1 - motion->glow * (1 - now.wave) / 2;
    }
    transform_turn_euler(&at->now, rotation);
    transform_move(&at->rest, position);
    transform_turn_euler(&at->rest, rotation);
    return brightness;
}

static void pose_parts(const posing *self, const scene_part *parts, size_t count,
                       const frame *parent) {
    for (size_t i = 0; i < count; i++) {
        const scene_part *part = &parts[i];
        scatter_cursor copies = {.part = part, .parent_key = parent->key};
        for (scatter_copy copy; scatter_next(&copies, &copy);) {
            frame own = {parent->rest, parent->now, copy.key, parent->tint * copy.tint};
            transform_append(&own.rest, &copy.placement);
            transform_append(&own.now, &copy.placement);
            double brightness = enter(self, part, &own);
            self->visit(self->context, &(pose){part, copy.index, own.now, brightness, own.tint});
            pose_parts(self, part->children, part->child_count, &own);
        }
    }
}

void pose_scene(const scene *from, double time_s, pose_visitor *visit, void *context) {
    const posing self = {from, time_s, visit, context};
    const frame top = {transform_identity(), transform_identity(), .tint = 1};
    pose_parts(&self, from->parts, from->part_count, &top);
}
