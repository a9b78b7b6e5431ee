#include "scene/palette.h"

#define MATERIAL(index) \
    KEY_COLOR, offsetof(scene_palette, colors) + (index) * sizeof(uint32_t), .optional = true

const key_rule PALETTE_KEYS[] = {
    {"sky", MATERIAL(0), .absent = "`#1a1f4a`", .doc = "The sky overhead at dusk."},
    {"horizon", MATERIAL(1), .absent = "`#e99a83`",
     .doc = "The afterglow at dusk, and the edges that it lights."},
    {"clouds", MATERIAL(2), .absent = "`#815887`", .doc = "The far clouds at dusk."},
    {"mountains", MATERIAL(3), .absent = "`#7f5c88`", .doc = "The far peaks and ridges."},
    {"hills", MATERIAL(4), .absent = "`#324362`", .doc = "The near hill, and the mainland."},
    {"stone", MATERIAL(5), .absent = "`#4c446a`", .doc = "The rocks, and the ring."},
    {"tablet", MATERIAL(6), .absent = "`#cbb2a9`", .doc = "The tablet's face."},
    {"letters", MATERIAL(7), .absent = "`#21203f`", .doc = "The tablet's text."},
    {"foliage", MATERIAL(8), .absent = "`#284751`", .doc = "Trees, moss and grass, in summer."},
    {"wood", MATERIAL(9), .absent = "`#6e4947`", .doc = "Trunks, and the boat."},
    {"water", MATERIAL(10), .absent = "`#4a4488`", .doc = "The lake's tint over its reflection."},
    {"rift", MATERIAL(11), .absent = "`#874579`", .doc = "The whirl in the gate."},
    {"light", MATERIAL(12), .absent = "`#f7b56d`",
     .doc = "Lamps, fireflies, and the heart of the whirl."},
    {0},
};

_Static_assert(sizeof PALETTE_KEYS / sizeof *PALETTE_KEYS == PALETTE_MATERIALS + 1,
               "each material has one key");

void palette_read(scene_palette *self, const json_node *object) {
    keys_given given;
    if (!keys_read(object, PALETTE_KEYS, self, &given)) {
        return;
    }
    for (unsigned i = 0; i < PALETTE_MATERIALS; i++) {
        self->given |= keys_find(&given, PALETTE_KEYS[i].name) ? 1U << i : 0;
    }
}

void palette_write(const scene_palette *self, buffer *out) {
    if (!self->given) {
        return;
    }
    buffer_add_json_key(out, "palette");
    buffer_add_text(out, "{");
    for (unsigned i = 0; i < PALETTE_MATERIALS; i++) {
        if (self->given & (1U << i)) {
            keys_write_one(PALETTE_KEYS, PALETTE_KEYS[i].name, self, out);
        }
    }
    buffer_add_text(out, "}");
}
