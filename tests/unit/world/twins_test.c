/* The functions that both the server and the browser evaluate. tests/web/twins.test.js holds the
 * browser's to the same vectors. */
#include "../check.h"
#include "authored/file.h"
#include "world/actors/fireflies.h"
#include "world/actors/gusts.h"

static int load_vectors(void **state) {
    buffer text = {0};
    problems found = {0};
    file_read("tests/web/twins.vectors.json", 1 << 16, &text, &found);
    *state = cJSON_Parse(buffer_text(&text));
    buffer_free(&text);
    problems_free(&found);
    return *state ? 0 : -1;
}

static int free_vectors(void **state) {
    cJSON_Delete(*state);
    return 0;
}

static const cJSON *first_of(const cJSON *vectors, const char *name) {
    const cJSON *first = cJSON_GetArrayItem(cJSON_GetObjectItem(vectors, name), 0);
    assert_non_null(first);
    return first;
}

static double number(const cJSON *vector, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(vector, key));
}

static void a_firefly_glows_as_the_vectors_say(void **state) {
    for (const cJSON *each = first_of(*state, "glow"); each; each = each->next) {
        firefly lit = {.phi_rad = number(each, "phi"), .omega_rad_s = number(each, "omega")};
        assert_near(firefly_glow(&lit, number(each, "time")), number(each, "glow"), 1e-12);
    }
}

static void a_gust_reaches_as_far_as_the_vectors_say(void **state) {
    for (const cJSON *each = first_of(*state, "gust"); each; each = each->next) {
        gust blowing = {.x = number(each, "x"),
                        .y = number(each, "y"),
                        .strength = number(each, "strength"),
                        .radius = number(each, "radius")};
        assert_near(gust_at(&blowing, number(each, "at_x"), number(each, "at_y")),
                    number(each, "felt"), 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_firefly_glows_as_the_vectors_say),
        cmocka_unit_test(a_gust_reaches_as_far_as_the_vectors_say),
    };
    return cmocka_run_group_tests(tests, load_vectors, free_vectors);
}
