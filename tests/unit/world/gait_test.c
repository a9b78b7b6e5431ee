#include "lake_fixture.h"

#include <stdio.h>
#include <stdlib.h>

#include "lake_fixture.h"
#include "world/actors/wildlife/gait.h"

/* The browser's twins are held to the same file. MEADOW_WRITE_VECTORS=1 writes it afresh. */
static const char VECTORS[] = "tests/web/gait.vectors.json";

static void write_ground(buffer *out) {
    for (size_t i = 0; i < GROUND_POINTS; i++) {
        buffer_printf(out, "%s[%g, %g]", i ? ", " : "", LAKE->ground[i].x, LAKE->ground[i].y);
    }
}

static void write_heights(buffer *out) {
    for (int x = -50; x < 1700; x += 53) {
        buffer_printf(out, "%s[%d, %.6f]", x > -50 ? ", " : "", x, geography_ground(LAKE, x));
    }
}

/* x, y, tilt and facing, and then each leg's root, knee and foot. */
static void write_cat(int index, buffer *out) {
    double x = LAKE->bank.from + 8.75 * index;
    place trunk = {x, round(geography_ground(LAKE, x)) - (index % 3 ? 36 : 12)};
    double tilt = (index % 5 - 2) / 16.0;
    int facing = index % 2 ? 1 : -1;
    buffer_printf(out, "%s\n[%g, %g, %g, %d", index ? "," : "", trunk.x, trunk.y, tilt, facing);
    for (int i = 0; i < GAIT_LEGS; i++) {
        leg limb = gait_leg(LAKE, trunk, tilt, facing, i);
        buffer_printf(out, ", %.4f, %.4f, %.4f, %.4f, %.4f, %.4f", limb.root.x, limb.root.y,
                      limb.knee.x, limb.knee.y, limb.foot.x, limb.foot.y);
    }
    buffer_add_text(out, "]");
}

static cJSON *read_vectors(void) {
    char text[16384] = {0};
    FILE *file = fopen(VECTORS, "rb");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    return cJSON_Parse(text);
}

static void the_ground_and_the_legs_match_the_golden_vectors(void **state) {
    (void)state;
    buffer text = {0};
    buffer_add_text(&text, "{\"ground\": [");
    write_ground(&text);
    buffer_add_text(&text, "],\n\"heights\": [");
    write_heights(&text);
    buffer_add_text(&text, "],\n\"cats\": [");
    for (int i = 0; i < 24; i++) {
        write_cat(i, &text);
    }
    buffer_add_text(&text, "]}\n");
    if (getenv("MEADOW_WRITE_VECTORS")) {
        FILE *file = fopen(VECTORS, "wb");
        assert_non_null(file);
        fputs(buffer_text(&text), file);
        fclose(file);
    }
    cJSON *made = cJSON_Parse(buffer_text(&text));
    cJSON *golden = read_vectors();
    assert_true(cJSON_Compare(made, golden, true));
    cJSON_Delete(made);
    cJSON_Delete(golden);
    buffer_free(&text);
}

static void the_island_stands_out_of_the_water_from_100_to_1500(void **state) {
    (void)state;
    for (int x = 0; x <= 1600; x++) {
        assert_int_equal(geography_ground(LAKE, x) < 870, x > 100 && x < 1500);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_and_the_legs_match_the_golden_vectors),
        cmocka_unit_test(the_island_stands_out_of_the_water_from_100_to_1500),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
