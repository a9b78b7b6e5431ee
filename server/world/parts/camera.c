#include "world/parts/camera.h"

#include "world/parts/rest.h"

static const place CENTRE = {800, 500}; /* of the stage */

/* The framing camera. default_camera.ts says what each figure is for. */
static const double FOV_DEG = 40;
static const double FILL = 0.72;
static const double AZIMUTH_RAD = -0.17;
static const double PITCH_RAD = 0.03;
static const double EYE_SLOPE = 0.25;
static const double EYE_OVER_GRASS = 3.4;
static const double FIELD_SHARE_FRAMED = 0.3;
enum { FIELD_COUNT = 200 };

typedef struct bounds {
    vector least, most;
    double grass_height;
} bounds;

static double tan_of_half(double angle_deg) {
    sine_cosine half = trig_sincos(angle_deg * RADIANS_PER_DEGREE / 2);
    return half.sin / half.cos;
}

static bool is_field(const scene_part *part) {
    return part->scatter && part->scatter->count >= FIELD_COUNT;
}

static void take_in(void *context, const resting_part *each) {
    bounds *self = context;
    if (each->part->shape == SHAPE_GROUP) {
        return;
    }
    if (each->part->shape == SHAPE_BLADE && is_field(each->part)) {
        self->grass_height = fmax(self->grass_height, each->part->size[1]);
    }
    const resting_part *top = each;
    while (top->parent) {
        top = top->parent;
    }
    vector at = each->rest.origin, half = rest_half_extent(each);
    if (is_field(top->part)) {
        at.x += (top->part->position[0] - at.x) * (1 - FIELD_SHARE_FRAMED);
        at.z += (top->part->position[2] - at.z) * (1 - FIELD_SHARE_FRAMED);
    }
    vector low = vector_difference(at, half), high = vector_sum(at, half);
    self->least = (vector){fmin(self->least.x, low.x), fmin(self->least.y, low.y),
                           fmin(self->least.z, low.z)};
    self->most = (vector){fmax(self->most.x, high.x), fmax(self->most.y, high.y),
                          fmax(self->most.z, high.z)};
}

static scene_camera frame_parts(const scene *from) {
    bounds all = {.least = {INFINITY, INFINITY, INFINITY},
                  .most = {-INFINITY, -INFINITY, -INFINITY}};
    rest_visit(from, NULL, take_in, &all);
    if (all.least.x > all.most.x) {
        all = (bounds){.least = {-2, 0, -2}, .most = {2, 2, 2}};
    }
    vector middle = vector_scaled(vector_sum(all.least, all.most), 0.5);
    vector box = vector_difference(all.most, all.least);
    sine_cosine azimuth = trig_sincos(AZIMUTH_RAD), pitch = trig_sincos(PITCH_RAD);
    double width = box.x * azimuth.cos + box.z * fabs(azimuth.sin);
    double length = box.z * azimuth.cos + box.x * fabs(azimuth.sin);
    double reach = FILL * tan_of_half(FOV_DEG);
    double to_nearest = fmax(fmax(width / 2 / (reach * (CENTRE.x / CENTRE.y)),
                                  fmax(all.most.y, 0.01) / (reach + EYE_SLOPE)),
                             fmax(0.6 * length, EYE_OVER_GRASS * all.grass_height / EYE_SLOPE));
    double distance = to_nearest + length / 2;
    vector target = {middle.x, EYE_SLOPE * to_nearest + PITCH_RAD * distance, middle.z};
    vector bearing = {pitch.cos * azimuth.sin, pitch.sin, -pitch.cos * azimuth.cos};
    vector eye = vector_along(target, bearing, -distance);
    return (scene_camera){true, {eye.x, eye.y, eye.z}, {target.x, target.y, target.z}, FOV_DEG};
}

camera camera_of(const scene *from) {
    camera self = {.settings = from->camera.present ? from->camera : frame_parts(from)};
    self.eye = vector_of(self.settings.position);
    vector ahead = vector_difference(vector_of(self.settings.target), self.eye);
    self.forward = vector_length(ahead) > 0 ? vector_unit(ahead) : (vector){0, 0, -1};
    vector across = vector_cross(self.forward, (vector){0, 1, 0});
    self.right = vector_length(across) > 0 ? vector_unit(across) : (vector){1, 0, 0};
    self.up = vector_cross(self.right, self.forward);
    self.focal = CENTRE.y / tan_of_half(self.settings.fov_deg);
    return self;
}

double camera_depth(const camera *self, vector point) {
    return vector_dot(vector_difference(point, self->eye), self->forward);
}

place camera_project(const camera *self, vector point) {
    vector away = vector_difference(point, self->eye);
    double scale = self->focal / fmax(camera_depth(self, point), 1e-6);
    return (place){CENTRE.x + scale * vector_dot(away, self->right),
                   CENTRE.y - scale * vector_dot(away, self->up)};
}

vector camera_ray(const camera *self, place at) {
    vector across = vector_along(self->forward, self->right, (at.x - CENTRE.x) / self->focal);
    return vector_along(across, self->up, (CENTRE.y - at.y) / self->focal);
}

bool camera_find_level(const camera *self, place at, double height, vector *point) {
    vector ray = camera_ray(self, at);
    if (ray.y > -1e-9 || self->eye.y <= height) {
        return false;
    }
    *point = vector_along(self->eye, ray, (height - self->eye.y) / ray.y);
    point->y = height;
    return true;
}
