#include "world/actors/lake/geography.h"

#include "world/actors/lake/inscription.h"

static const geography LAKE = {
    .water = 870,
    /* It rolls under the cat, and lies low in the middle so that the cyclist clears the text. */
    .ground = {{40, 886},   {100, 870},  {150, 857},  {200, 849},  {250, 843},
               {300, 836},  {345, 831},  {385, 830},  {425, 834},  {465, 839},
               {505, 838},  {545, 835},  {585, 840},  {630, 849},  {690, 854},
               {920, 854},  {990, 849},  {1060, 842}, {1130, 838}, {1200, 840},
               {1290, 846}, {1380, 852}, {1445, 859}, {1500, 870}, {1560, 886}},
    .gate = {800, 440},
    .gate_radius = 168,
    .gate_outer_radius = 236,
    .tablet = {805, 786},
    .tablet_width = 340,
    .tablet_height = 76,
    .tablet_angle_rad = -3 * RADIANS_PER_DEGREE,
    .anchor = {800, 272},
    .ledge = {636, 655},
    .hand = {652, 618},
    .seat = {800, 186},
    .lookout = {440, 480},
    .perches = {{1085, 610}, {1175, 668}, {1100, 735}, {967, 273}},
    .boat = {290, 958},
    .fishing = {500, 640},
    .bank = {325, 546},
    .swim = {1560, 40},
    .bike = {170, 1040},
    .trail = {{1290, 846}, {1335, 829}, {1412, 813}, {1446, 796}, {1452, 781}, {1430, 765},
              {1356, 751}, {1326, 735}, {1324, 719}, {1350, 702}, {1425, 690}, {1476, 670},
              {1484, 655}, {1466, 640}, {1410, 627}, {1390, 613}, {1392, 599}, {1418, 584},
              {1480, 573}, {1510, 555}, {1508, 541}, {1486, 530}, {1452, 520}, {1444, 506},
              {1460, 490}, {1484, 478}, {1500, 462}},
};

const geography *geography_of(scene_view view) {
    return view == VIEW_404 ? &LAKE : NULL;
}

double geography_ground(const geography *self, double x) {
    if (x <= self->ground[0].x) {
        return self->ground[0].y;
    }
    for (size_t i = 1; i < GROUND_POINTS; i++) {
        place left = self->ground[i - 1];
        place right = self->ground[i];
        if (x <= right.x) {
            return left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x);
        }
    }
    return self->ground[GROUND_POINTS - 1].y;
}

static void write_number(const char *key, double value, buffer *out) {
    buffer_add_json_key(out, key);
    buffer_add_json_number(out, value);
}

/* Leaves the object open for more keys. With no `key`, it is an element of an array. */
static void open_place(const char *key, place at, buffer *out) {
    if (key) {
        buffer_add_json_key(out, key);
    } else {
        buffer_add_json_comma(out);
    }
    buffer_add_text(out, "{");
    write_number("x", at.x, out);
    write_number("y", at.y, out);
}

static void write_place(const char *key, place at, buffer *out) {
    open_place(key, at, out);
    buffer_add_text(out, "}");
}

static void write_places(const char *key, const place *places, size_t count, buffer *out) {
    buffer_add_json_key(out, key);
    buffer_add_text(out, "[");
    for (size_t i = 0; i < count; i++) {
        write_place(NULL, places[i], out);
    }
    buffer_add_text(out, "]");
}

static void write_stretch(const char *key, stretch along, buffer *out) {
    buffer_add_json_key(out, key);
    buffer_add_text(out, "{");
    write_number("from", along.from, out);
    write_number("to", along.to, out);
    buffer_add_text(out, "}");
}

static void write_tablet(const geography *self, const cast_entry *tablet, buffer *out) {
    const tablet_text *text = tablet ? tablet->settings : &TABLET_DEFAULT_TEXT;
    inscription carved;
    inscription_lay_out(&carved, text, self->tablet_width, self->tablet_height);
    open_place("tablet", self->tablet, out);
    write_number("width", self->tablet_width, out);
    write_number("height", self->tablet_height, out);
    write_number("angle", self->tablet_angle_rad, out);
    write_number("size", carved.size, out);
    buffer_add_json_key(out, "glyphs");
    buffer_add_text(out, "[");
    for (size_t i = 0; tablet && i < carved.count; i++) {
        const glyph *each = &carved.glyphs[i];
        open_place(NULL, (place){each->x, each->y}, out);
        write_number("width", each->width, out);
        buffer_add_json_key(out, "text");
        buffer_add_json_string(out, each->text);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "]}");
}

static void write_course(const geography *self, buffer *out) {
    buffer_add_json_key(out, "course");
    buffer_add_text(out, "{");
    write_number("lane", geography_ground(self, self->swim.from), out);
    write_number("swim_from", self->swim.from, out);
    write_number("swim_to", self->swim.to, out);
    write_number("bike_from", self->bike.from, out);
    write_number("bike_to", self->bike.to, out);
    write_places("trail", self->trail, TRAIL_POINTS, out);
    buffer_add_text(out, "}");
}

void geography_write(const geography *self, const scene_cast *cast, buffer *out) {
    if (!self) {
        buffer_add_text(out, "null");
        return;
    }
    buffer_add_text(out, "{");
    write_number("water", self->water, out);
    write_places("ground", self->ground, GROUND_POINTS, out);
    open_place("gate", self->gate, out);
    write_number("radius", self->gate_radius, out);
    write_number("outer", self->gate_outer_radius, out);
    buffer_add_text(out, "}");
    write_tablet(self, cast_find(cast, "tablet"), out);
    write_place("anchor", self->anchor, out);
    write_place("ledge", self->ledge, out);
    write_place("hand", self->hand, out);
    write_place("seat", self->seat, out);
    write_place("lookout", self->lookout, out);
    write_places("perches", self->perches, PERCH_COUNT, out);
    write_place("boat", self->boat, out);
    write_stretch("fishing", self->fishing, out);
    write_stretch("bank", self->bank, out);
    write_course(self, out);
    buffer_add_text(out, "}");
}
