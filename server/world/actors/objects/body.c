#include "world/actors/objects/body.h"

#include "world/engine/environment.h"

static const double LIVELIEST = 0.97;     /* of any `bounce`, so that every ball comes to rest */
static const double SLOWEST_BOUNCE = 0.4; /* m/s */
static const double ROLL_FRICTION = 0.9;  /* m/s², and the next for each m/s of its speed */
static const double ROLL_DRAG = 0.3;
static const double CALM_SPEED = 0.01;
static const double SHOVE_SPEED = 5;   /* the most that a carried ball gives another */
static const double FLOOR_SLOPE = 0.5; /* a normal with a greater y is something to roll on */

static const double STRIDE = 0.5; /* the longest single move, in radii */
static const double TOUCH = 1e-6; /* metres of overlap that count as none */
static const double NEAR = 0.01;  /* metres within which something may be holding a ball up */
enum { MAX_STRIDES = 16, MAX_PUSHES = 8, MAX_CONTACTS = 8, MAX_LIFTS = 256 };

/* One of these three is set. */
typedef struct obstacle {
    const plane *wall;
    const solid *solid;
    body *other;
} obstacle;

/* What a body may meet in one step. */
typedef struct surroundings {
    obstacle obstacles[SCENE_MAX_SOLIDS + SCENE_MAX_OBJECTS + WALL_COUNT];
    size_t count;
} surroundings;

typedef struct touches {
    struct touch {
        const obstacle *with;
        vector normal;
    } list[MAX_CONTACTS];
    size_t count;
} touches;

static bool is_within(vector one, vector other, double distance) {
    vector apart = vector_difference(one, other);
    return vector_dot(apart, apart) <= distance * distance;
}

static double top_speed(const body *self) {
    return fmin(BODY_TOP_SPEED, MAX_STRIDES * STRIDE * self->radius / STEP_S);
}

static vector capped(vector self, double limit) {
    double length = vector_length(self);
    return length > limit ? vector_scaled(self, limit / length) : self;
}

static void gather(surroundings *into, const body *self, const arena *among, double travel) {
    double reach = self->radius + travel + NEAR;
    into->count = 0;
    for (size_t i = 0; i < among->solid_count; i++) {
        const solid *each = &among->solids[i];
        if (is_within(self->at, each->frame.origin, reach + each->reach)) {
            into->obstacles[into->count++] = (obstacle){.solid = each};
        }
    }
    for (size_t i = 0; i < among->body_count; i++) {
        body *each = among->bodies[i];
        if (each != self && is_within(self->at, each->at, reach + each->radius)) {
            into->obstacles[into->count++] = (obstacle){.other = each};
        }
    }
    for (size_t i = 0; i < WALL_COUNT; i++) {
        into->obstacles[into->count++] = (obstacle){.wall = &self->walls.planes[i]};
    }
}

/* Its distance is from the ball's skin, were its centre `at` there. */
static contact gap_to(const obstacle *self, const body *ball, vector at) {
    contact found;
    if (self->wall) {
        found =
            (contact){self->wall->normal, vector_dot(self->wall->normal, at) - self->wall->offset};
    } else if (self->solid) {
        found = solid_contact(self->solid, at);
    } else {
        vector apart = vector_difference(at, self->other->at);
        double length = vector_length(apart);
        found = (contact){length > 0 ? vector_unit(apart) : (vector){0, 1, 0},
                          length - self->other->radius};
    }
    found.distance -= ball->radius;
    return found;
}

static void note_touch(touches *self, const obstacle *with, vector normal) {
    size_t index = 0;
    while (index < self->count && self->list[index].with != with) {
        index++;
    }
    if (index < MAX_CONTACTS) {
        self->list[index] = (struct touch){with, normal};
        self->count += index == self->count;
    }
}

/* Pushes `*to` out of each thing that it is in. What the body was already deep in, because its
 * author put it there, only has to get no deeper. Returns whether it had to push. */
static bool push_out(const body *self, const surroundings *near, vector *to, touches *met) {
    bool pushed = false;
    for (const obstacle *each = near->obstacles; each < near->obstacles + near->count; each++) {
        contact gap = gap_to(each, self, *to);
        if (gap.distance >= -TOUCH) {
            continue;
        }
        double before = gap_to(each, self, self->at).distance;
        double depth = (before < -2 * TOUCH ? before : 0) - gap.distance;
        if (depth > TOUCH) {
            *to = vector_along(*to, gap.normal, depth);
            note_touch(met, each, gap.normal);
            pushed = true;
        }
    }
    return pushed;
}

/* Finds a free place near `*to`, which is at most a stride away. False if there is none. */
static bool find_room(const body *self, const surroundings *near, vector *to, touches *met) {
    double stride = vector_length(vector_difference(*to, self->at));
    for (int pushes = 0; pushes < MAX_PUSHES; pushes++) {
        if (!push_out(self, near, to, met)) {
            return is_within(*to, self->at, 1.9 * stride + 4 * TOUCH);
        }
    }
    return false;
}

static void wake(body *self) {
    self->is_awake = !self->holder;
    self->calm_steps = 0;
}

static bool is_off_the_ground(const body *self) {
    return self->at.y > self->radius + TOUCH;
}

/* Those that lie against it may have been lying on it. */
static void wake_those_above(const body *self, const surroundings *near) {
    for (const obstacle *each = near->obstacles; each < near->obstacles + near->count; each++) {
        if (each->other && is_off_the_ground(each->other) &&
            gap_to(each, self, self->at).distance < NEAR) {
            wake(each->other);
        }
    }
}

static void move_to(body *self, const arena *among, vector to, journey *made) {
    for (size_t i = 0; i < among->zone_count; i++) {
        const solid *zone = &among->zones[i];
        made->entered[i] |= is_within(to, zone->frame.origin, zone->reach + self->radius) &&
                            solid_is_entered(zone, self->at, to);
    }
    self->at = to;
}

/* Takes `debt`, a squared speed, first from its speed into what it touched. False if it has not
 * that much. */
static bool pay(vector *velocity, const touches *met, double debt) {
    for (size_t i = 0; i < met->count && debt > 0; i++) {
        double inward = fmax(0, -vector_dot(*velocity, met->list[i].normal));
        double paid = fmin(debt, inward * inward);
        *velocity =
            vector_along(*velocity, met->list[i].normal, inward - sqrt(inward * inward - paid));
        debt -= paid;
    }
    double squared = vector_dot(*velocity, *velocity);
    if (debt > 0 && squared > 0) {
        *velocity = vector_scaled(*velocity, sqrt(fmax(0, 1 - debt / squared)));
    }
    return debt <= squared + 1e-12;
}

static double mass_of(const body *self) {
    return self->radius * self->radius * self->radius;
}

/* Returns the speed of the bounce, or 0 if it was too slow to be one. */
static double rebound(body *self, const struct touch *hit) {
    body *other = hit->with->other && !hit->with->other->holder ? hit->with->other : NULL;
    vector relative = other ? vector_difference(self->velocity, other->velocity) : self->velocity;
    double speed = -vector_dot(relative, hit->normal);
    if (speed <= 0) {
        return 0;
    }
    bool bounces = speed >= SLOWEST_BOUNCE;
    double bounce = fmin(LIVELIEST, other ? fmin(self->bounce, other->bounce) : self->bounce);
    double change = speed * (bounces ? 1 + bounce : 1);
    /* A touch leaves a resting ball at rest, or a heap would never sleep. */
    if (other && (other->is_awake || speed > 2 * CALM_SPEED)) {
        double share = mass_of(self) / (mass_of(self) + mass_of(other));
        other->velocity = vector_along(other->velocity, hit->normal, -change * share);
        other->is_awake = true;
        change *= 1 - share;
    }
    self->velocity = vector_along(self->velocity, hit->normal, change);
    return bounces ? speed : 0;
}

static void fly(body *self, const arena *among, const surroundings *near, double span_s,
                journey *made) {
    vector velocity = vector_along(self->velocity, (vector){0, -BODY_GRAVITY, 0}, span_s);
    vector to = vector_along(self->at, vector_sum(self->velocity, velocity), span_s / 2);
    double free_y = to.y;
    touches met = {0};
    if (find_room(self, near, &to, &met) &&
        pay(&velocity, &met, 2 * BODY_GRAVITY * (to.y - free_y))) {
        self->velocity = velocity;
        move_to(self, among, to, made);
    }
    bool rolls = false;
    for (const struct touch *each = met.list; each < met.list + met.count; each++) {
        double impact = rebound(self, each);
        made->impact = fmax(made->impact, impact);
        rolls |= impact == 0 && each->normal.y > FLOOR_SLOPE;
    }
    if (rolls) {
        double speed = vector_length(self->velocity);
        self->velocity =
            capped(self->velocity, fmax(0, speed - (ROLL_FRICTION + ROLL_DRAG * speed) * span_s));
    }
}

journey body_step(body *self, const arena *among) {
    journey made = {0};
    surroundings near;
    gather(&near, self, among, 2 * (top_speed(self) + BODY_GRAVITY * STEP_S) * STEP_S);
    if (vector_length(self->velocity) >= CALM_SPEED) {
        wake_those_above(self, &near);
    }
    vector start = self->at;
    for (double left_s = STEP_S; left_s > 0;) {
        self->velocity = capped(self->velocity, top_speed(self));
        double speed = vector_length(self->velocity) + BODY_GRAVITY * STEP_S;
        double span_s = fmin(left_s, STRIDE * self->radius / speed);
        fly(self, among, &near, span_s, &made);
        left_s -= span_s;
    }
    bool is_calm = is_within(start, self->at, CALM_SPEED * STEP_S);
    self->calm_steps = is_calm ? self->calm_steps + 1 : 0;
    if (self->calm_steps >= BODY_CALM_STEPS) {
        self->is_awake = false;
        self->calm_steps = 0;
        self->velocity = (vector){0};
    }
    return made;
}

static void shove(const touches *met, vector hand_velocity) {
    for (const struct touch *each = met->list; each < met->list + met->count; each++) {
        body *other = each->with->other;
        if (other && !other->holder) {
            double gain =
                vector_dot(vector_difference(hand_velocity, other->velocity), each->normal);
            body_launch(other, vector_along(other->velocity, each->normal, fmin(0, gain)));
        }
    }
}

journey body_carry(body *self, const arena *among, vector target) {
    journey made = {0};
    if (is_within(self->at, target, TOUCH)) {
        return made;
    }
    surroundings near;
    double stride = STRIDE * self->radius;
    gather(&near, self, among, 2 * MAX_STRIDES * stride);
    wake_those_above(self, &near);
    vector hand_velocity =
        capped(vector_scaled(vector_difference(target, self->at), 1 / STEP_S), SHOVE_SPEED);
    for (int strides = 0; strides < MAX_STRIDES; strides++) {
        vector to = vector_sum(self->at, capped(vector_difference(target, self->at), stride));
        touches met = {0};
        bool has_room = find_room(self, &near, &to, &met);
        shove(&met, hand_velocity);
        if (!has_room || is_within(to, self->at, TOUCH)) {
            break;
        }
        move_to(self, among, to, &made);
    }
    return made;
}

void body_launch(body *self, vector velocity) {
    self->velocity = capped(velocity, top_speed(self));
    wake(self);
}

/* The least gap between it and a wall, a solid or another body, as asked. */
typedef struct gaps {
    double to_walls, to_solids, to_bodies;
} gaps;

static gaps gaps_around(const body *self, const arena *among) {
    surroundings near;
    gather(&near, self, among, 0);
    gaps least = {INFINITY, INFINITY, INFINITY};
    for (const obstacle *each = near.obstacles; each < near.obstacles + near.count; each++) {
        double *kind = each->wall    ? &least.to_walls
                       : each->solid ? &least.to_solids
                                     : &least.to_bodies;
        *kind = fmin(*kind, gap_to(each, self, self->at).distance);
    }
    return least;
}

/* Raises it until it is clear of solids, and of bodies if `of_bodies`. It stays where it is, and
 * returns false, if there is no such place within its walls. */
static bool lift_clear(body *self, const arena *among, bool of_bodies) {
    vector start = self->at;
    self->at.y = self->at.y < self->radius - 2 * TOUCH ? self->radius : self->at.y;
    for (int lifts = 0; lifts < MAX_LIFTS; lifts++) {
        gaps least = gaps_around(self, among);
        double gap = of_bodies ? fmin(least.to_solids, least.to_bodies) : least.to_solids;
        if (least.to_walls < -2 * TOUCH) {
            break;
        }
        if (gap >= -2 * TOUCH) {
            return true;
        }
        self->at.y += fmax(-gap, self->radius / 16);
    }
    self->at = start;
    return false;
}

void body_fit(body *self, const arena *among, const camera *view, double farthest) {
    self->home.y = fmax(self->home.y, self->radius);
    self->at = self->home;
    self->walls = walls_around(view, self->home, self->radius, farthest);
    lift_clear(self, among, false);
    self->home = self->at;
}

void body_go_home(body *self, const arena *among) {
    surroundings near;
    gather(&near, self, among, 0);
    wake_those_above(self, &near);
    self->at = self->home;
    self->velocity = (vector){0};
    self->holder = 0;
    self->calm_steps = 0;
    lift_clear(self, among, true);
    self->is_awake = is_off_the_ground(self);
}

void body_repair(body *self, const arena *among) {
    double height = self->at.y;
    if (!lift_clear(self, among, false)) {
        body_go_home(self, among);
        return;
    }
    gaps least = gaps_around(self, among);
    bool hangs = is_off_the_ground(self) &&
                 fmin(least.to_walls, fmin(least.to_solids, least.to_bodies)) > NEAR;
    self->is_awake = !self->holder && (self->is_awake || hangs || self->at.y != height);
}
