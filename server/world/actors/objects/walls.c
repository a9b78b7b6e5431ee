#include "world/actors/objects/walls.h"

#include "world/engine/environment.h"

/* A ball may go this many times as far off as it starts, and so shrink to no less than half. */
static const double FAR_TIMES = 2;
static const double NEARLY_LEVEL = 1e-3;

/* The side of the view that is `units` from the middle of the stage. */
static plane side_of(const camera *view, vector inward, double units) {
    vector normal = vector_unit(vector_along(inward, view->forward, units / view->focal));
    return (plane){normal, vector_dot(normal, view->eye)};
}

/* The upright wall that stops a rolling ball just where a leaning one would. */
static plane stood_up(plane leaning, double radius) {
    vector level = {leaning.normal.x, 0, leaning.normal.z};
    double length = fmax(vector_length(level), NEARLY_LEVEL);
    double centre = (leaning.offset + radius * (1 - leaning.normal.y)) / length;
    return (plane){vector_unit(level), centre - radius};
}

static plane far_wall(const camera *view, plane top, vector home, double radius, double farthest) {
    vector away = walls_away(view), back = vector_scaled(away, -1);
    double to_home = vector_dot(vector_difference(home, view->eye), away);
    double to_target =
        vector_dot(vector_difference(vector_of(view->settings.target), view->eye), away);
    double distance = fmax(fmax(FAR_TIMES * to_home, to_target), fmax(farthest, view->eye.y));
    plane wall = {back, vector_dot(back, view->eye) - distance - 2 * radius};
    /* Where the top of the view comes down to the ground, a ball would wedge under it. */
    if (vector_dot(top.normal, back) > NEARLY_LEVEL) {
        wall.offset = fmax(wall.offset, stood_up(top, radius).offset + radius);
    }
    return wall;
}

walls walls_around(const camera *view, vector home, double radius, double farthest) {
    plane top = side_of(view, vector_scaled(view->up, -1), STAGE_HEIGHT / 2.0);
    plane bottom = side_of(view, view->up, STAGE_HEIGHT / 2.0);
    walls self = {{
        side_of(view, view->right, STAGE_WIDTH / 2.0),
        side_of(view, vector_scaled(view->right, -1), STAGE_WIDTH / 2.0),
        top,
        bottom.normal.y > 0 ? stood_up(bottom, radius) : bottom, /* or a ball would roll up it */
        far_wall(view, top, home, radius, farthest),
        {.normal = {0, 1, 0}},
    }};
    vector landed = {home.x, radius, home.z};
    for (plane *each = self.planes; each < self.planes + WALL_COUNT; each++) {
        double least = fmin(vector_dot(each->normal, home), vector_dot(each->normal, landed));
        each->offset = fmin(each->offset, least - radius);
    }
    return self;
}
