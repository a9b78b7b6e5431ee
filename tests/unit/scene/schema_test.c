/* Holds deploy/scenes/scene.schema.json to the reader's tables, in both directions. */
#include <float.h>
#include <string.h>

#include "../check.h"
#include "authored/file.h"
#include "base/json.h"
#include "reading.h"
#include "scene/format.h"

static int load_schema(void **state) {
    buffer text = {0};
    problems found = {0};
    file_read("deploy/scenes/scene.schema.json", 1 << 20, &text, &found);
    *state = json_parse(buffer_text(&text), text.size);
    buffer_free(&text);
    problems_free(&found);
    return *state ? 0 : -1;
}

static int free_schema(void **state) {
    cJSON_Delete(*state);
    return 0;
}

static const cJSON *definition(const cJSON *schema, const char *name) {
    return json_member(json_member(schema, "definitions"), name);
}

static const cJSON *property(const cJSON *schema, const char *name) {
    return json_member(json_member(schema, "properties"), name);
}

static void expect_number(const cJSON *schema, const char *keyword, double expected,
                          const char *key) {
    double actual = copysign(DBL_MAX, expected); /* no bound */
    json_finite(schema, keyword, &actual);
    if (actual != expected) {
        fail_msg("%s: the schema's %s is %g, and the reader's %g", key, keyword, actual, expected);
    }
}

static void expect_range(const cJSON *schema, const key_rule *rule) {
    assert_string_equal(json_text(schema, "type"), rule->type == KEY_WHOLE ? "integer" : "number");
    expect_number(schema, "minimum", rule->min, rule->name);
    expect_number(schema, "maximum", rule->max, rule->name);
}

static void expect_choices(const cJSON *schema, const key_rule *rule) {
    const char *const *name = rule->names;
    const cJSON *choice;
    cJSON_ArrayForEach(choice, json_member(schema, "enum")) {
        if (cJSON_IsString(choice)) {
            assert_non_null(*name);
            assert_string_equal(choice->valuestring, *name++);
        }
    }
    assert_null(*name);
}

static void expect_rule(const cJSON *schema, const key_rule *rule) {
    const cJSON *items = json_member(schema, "items");
    if (rule->type == KEY_NUMBER || rule->type == KEY_WHOLE) {
        expect_range(schema, rule);
    } else if (rule->type == KEY_NUMBERS) {
        expect_number(schema, "minItems", (double)rule->size, rule->name);
        expect_number(schema, "maxItems", (double)rule->size, rule->name);
        if (!cJSON_IsArray(items)) { /* the cloud's home has a test of its own */
            expect_range(items, rule);
        }
    } else if (rule->type == KEY_CHOICE) {
        expect_choices(schema, rule);
    } else if (rule->type == KEY_COLOR) {
        assert_string_equal(json_text(schema, "pattern"), "^#([0-9a-fA-F]{3}){1,2}$");
    } else if (rule->type == KEY_TEXT) {
        expect_number(schema, "maxLength", (double)rule->size - 1, rule->name);
    }
}

static void expect_keys(const cJSON *schema, const key_rule *keys) {
    assert_true(cJSON_IsFalse(json_member(schema, "additionalProperties")));
    int count = 0;
    for (const key_rule *rule = keys; rule->name; rule++, count++) {
        const cJSON *own = property(schema, rule->name);
        if (!json_text(own, "description")) {
            fail_msg("the schema does not describe %s", rule->name);
        }
        expect_rule(own, rule);
        if (rule->keys) {
            expect_keys(own, rule->keys);
        }
    }
    assert_int_equal(cJSON_GetArraySize(json_member(schema, "properties")), count);
}

static void the_schema_has_the_readers_keys_ranges_and_choices_and_no_others(void **state) {
    expect_keys(*state, SCENE_KEYS);
    expect_keys(definition(*state, "rhythm"), RHYTHM_KEYS);
    expect_keys(definition(*state, "part"), PART_KEYS);
}

/* Returns how many it compared. */
static int expect_defaults(const cJSON *schema, const cJSON *canonical) {
    int count = 0;
    const cJSON *member;
    cJSON_ArrayForEach(member, canonical) {
        const cJSON *own = property(schema, member->string), *stated = json_member(own, "default");
        if (stated && !cJSON_Compare(stated, member, true)) {
            fail_msg("the schema's default for %s is not the reader's", member->string);
        }
        count += cJSON_IsObject(member) ? expect_defaults(own, member) : stated != NULL;
    }
    return count;
}

static void the_schema_states_the_readers_defaults(void **state) {
    buffer text = canonical_of("{'camera':{}, 'rhythms':{'a':{'period':1}}, 'parts':[{'light':{}, "
                               "'scatter':{}, 'animation':{}}, {'animation':{'rhythm':'a'}}], "
                               "'cast':{'fireflies':{}}}");
    cJSON *canonical = json_parse(text.bytes, text.size);
    assert_true(expect_defaults(*state, canonical) > 20);
    const cJSON *each;
    cJSON_ArrayForEach(each, json_member(canonical, "parts")) {
        assert_true(expect_defaults(definition(*state, "part"), each) > 10);
    }
    each = json_member(json_member(canonical, "rhythms"), "a");
    assert_int_equal(expect_defaults(definition(*state, "rhythm"), each), 2);
    cJSON_Delete(canonical);
    buffer_free(&text);
}

static bool takes_home(int axis, double value) {
    buffer text = {0};
    buffer_printf(&text, "{'cast':{'cloud':{'home':[%g,%g]}}}", axis == 0 ? value : 800,
                  axis == 1 ? value : 300);
    buffer report = report_on(buffer_text(&text), NULL);
    bool takes = report.size == 0;
    buffer_free(&report);
    buffer_free(&text);
    return takes;
}

static void the_schema_bounds_the_clouds_home_as_the_reader_does(void **state) {
    const cJSON *home = property(property(property(*state, "cast"), "cloud"), "home");
    for (int axis = 0; axis < 2; axis++) {
        const cJSON *range = cJSON_GetArrayItem(json_member(home, "items"), axis);
        double least = 0, most = 0;
        assert_true(json_finite(range, "minimum", &least) && json_finite(range, "maximum", &most));
        assert_true(takes_home(axis, least) && takes_home(axis, most));
        assert_false(takes_home(axis, least - 0.5) || takes_home(axis, most + 0.5));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_has_the_readers_keys_ranges_and_choices_and_no_others),
        cmocka_unit_test(the_schema_states_the_readers_defaults),
        cmocka_unit_test(the_schema_bounds_the_clouds_home_as_the_reader_does),
    };
    return cmocka_run_group_tests(tests, load_schema, free_schema);
}
