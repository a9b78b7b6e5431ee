#include "encoded_world.h"
#include "world_fixture.h"

#include "authored/file.h"
#include "world/actors/fireflies.h"

/* A new hash means that old recordings no longer verify: a new rule needs a new WORLD_VERSION. */
static void a_long_run_has_one_hash_under_every_compiler(void **state) {
    world *self = *state = world_under(1, MEADOW_SCENE, 404);
    dice choices = {404};
    uint64_t hash = 0;
    for (int step = 1; step <= 5 * 60 * 60; step++) {
        step_with_random_inputs(self, &choices);
        hash = hash_events(step % 200 ? hash : hash_state(hash, self), self);
    }
    assert_int_equal(hash, 0x41fc9e2496189922U);
}

static void another_seed_is_another_world_but_another_cast_is_not(void **state) {
    world *self = *state = world_of(MEADOW_SCENE, 1);
    world *others[] = {world_of(MEADOW_SCENE, 2), world_of(LAKE_SCENE, 1)};
    run_steps(self, 100);
    for (int index = 0; index < 2; index++) {
        run_steps(others[index], 100);
        const fireflies *ours = state_of(self, &fireflies_kind);
        const fireflies *theirs = state_of(others[index], &fireflies_kind);
        assert_int_equal(ours->rows[0].x == theirs->rows[0].x, index == 1);
        world_destroy(others[index]);
    }
}

static void no_input_puts_a_nan_in_the_world_or_the_cloud_out_of_bounds(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        dice choices = {seed};
        world *self = world_of(seed % 2 ? CLOUD_SCENE : LAKE_SCENE, seed);
        int throws = 0;
        for (int step = 0; step < 4000; step++) {
            step_with_random_inputs(self, &choices);
            throws += event_named(self, "throw") != NULL;
            if (!world_is_sound(self)) {
                fail_msg("seed %d, step %d", (int)seed, step);
            }
        }
        assert_true(throws > 0); /* the random input does reach it */
        world_destroy(self);
    }
}

static void a_bare_scene_has_empty_lists_in_print_and_on_the_wire(void **state) {
    (void)state;
    encoded_world bare =
        encoded_world_start(world_of("{\"weather\": {\"cover\": [0.25, 0.25]}}", 1));
    const char *expected = "{\"type\":\"state\",\"step\":0,\"time\":0,\"viewers\":0,\"cover\":0.25,"
                           "\"rhythms\":{},\"gusts\":[],\"pointers\":[],"
                           "\"visits\":{\"today\":0,\"yesterday\":0},\"wisps\":[],\"events\":[]}";
    buffer text = {0};
    write_last_state(bare.run, &text);
    assert_string_equal(buffer_text(&text), expected);
    buffer_clear(&text);
    stream_write_json(&bare.encoder, &text);
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
    encoded_world_end(&bare);
}

/* All that is on the wire is printed too, and lies within a coarse quantum of it. */
static void assert_printed(const cJSON *wire, const cJSON *printed) {
    assert_non_null(printed);
    assert_int_equal(wire->type, printed->type);
    if (cJSON_IsNumber(wire)) {
        double gap = fabs(wire->valuedouble - printed->valuedouble);
        assert_near(fmin(gap, fabs(remainder(gap, 2 * PI))), 0, 0.5);
    } else if (cJSON_IsString(wire)) {
        assert_string_equal(wire->valuestring, printed->valuestring);
    }
    int index = 0;
    for (const cJSON *each = wire->child; each; each = each->next) {
        assert_printed(each, cJSON_IsArray(wire) ? cJSON_GetArrayItem(printed, index++)
                                                 : cJSON_GetObjectItem(printed, each->string));
    }
}

static void the_wire_and_the_printed_state_tell_the_same(void **state) {
    (void)state;
    encoded_world live = encoded_world_start(world_of(MEADOW_SCENE, 1));
    dice choices = {3};
    buffer text = {0};
    for (int look = 0; look < 20; look++) {
        for (int step = 0; step < 21; step++) {
            step_with_random_inputs(live.run, &choices);
        }
        world_quantise(live.run, live.slots);
        stream_start(&live.encoder, world_step_count(live.run), live.slots);
        buffer_clear(&text);
        stream_write_json(&live.encoder, &text);
        cJSON *wire = cJSON_Parse(buffer_text(&text));
        cJSON *printed = state_as_json(live.run);
        assert_printed(wire, printed);
        cJSON_Delete(wire);
        cJSON_Delete(printed);
    }
    buffer_free(&text);
    encoded_world_end(&live);
}

static void an_inputs_event_belongs_to_the_coming_step_and_goes_on_the_wire(void **state) {
    world *self = *state;
    stream_event wire[4];
    point(self, 1, POINTER_DOWN, 800, 300, 0);
    point(self, 1, POINTER_MOVE, 1600, 300, 50);
    point(self, 1, POINTER_UP, 1600, 300, 50);
    assert_int_equal(world_quantise_events(self, wire, 4), 0);
    world_step(self);
    assert_int_equal(world_quantise_events(self, wire, 1), 1);
    assert_int_equal(world_quantise_events(self, wire, 4), 2);
    const event_kind *kinds = world_layout(self)->event_kinds;
    assert_string_equal(kinds[wire[0].kind].name, "throw");
    assert_near(field_value(kinds[wire[0].kind].fields, wire[0].slots[0]), 3200, 0);
    assert_string_equal(kinds[wire[1].kind].fields[0].names[wire[1].slots[0]], "right");
    world_step(self);
    assert_int_equal(world_quantise_events(self, wire, 4), 0);
}

static void a_delta_of_the_shipped_meadow_left_alone_averages_at_most_40_bytes(void **state) {
    (void)state;
    buffer shipped = {0};
    problems found = {0};
    assert_true(file_read("deploy/scenes/meadow.json", 1 << 20, &shipped, &found));
    encoded_world live = encoded_world_start(world_of(buffer_text(&shipped), 1));
    buffer_free(&shipped);
    assert_true(encoded_world_mean_bytes(&live, 1200) <= 40);
    encoded_world_end(&live);
}

static void a_cloud_that_has_settled_adds_nothing_to_a_delta(void **state) {
    (void)state;
    encoded_world clouded =
        encoded_world_start(world_of("{\"cast\": {\"fireflies\": {}, \"cloud\": {}}}", 1));
    encoded_world clear = encoded_world_start(world_of("{\"cast\": {\"fireflies\": {}}}", 1));
    send_json(clouded.run, 1, "{\"type\": \"nudge\", \"x\": 0, \"y\": -1}");
    assert_true(encoded_world_mean_bytes(&clouded, 400) > encoded_world_mean_bytes(&clear, 400));
    assert_near(encoded_world_mean_bytes(&clouded, 400), encoded_world_mean_bytes(&clear, 400), 0);
    encoded_world_end(&clouded);
    encoded_world_end(&clear);
}

/* encoded_world_frame does the checking. */
static void a_stream_misses_no_change_in_the_tables_that_it_passes_over(void **state) {
    (void)state;
    const char *const paths[] = {"deploy/scenes/meadow.json", "deploy/scenes/404.json"};
    const input owners[] = {{.type = INPUT_CLEAR_GARDEN},
                            {INPUT_WEATHER, .weather = {WEATHER_STORM, 1, 60}},
                            {INPUT_DATE, .date.unix_s = WORLD_DEFAULT_DATE_S + 40 * 24 * 3600}};
    for (size_t i = 0; i < 2; i++) {
        buffer text = {0};
        assert_true(file_read(paths[i], 1 << 20, &text, &(problems){0}));
        encoded_world live = encoded_world_start(world_of(buffer_text(&text), 1));
        dice choices = {1};
        for (uint32_t frame = 0; frame < 3000; frame++) {
            if (frame % 1000 == 999) {
                world_input(live.run, 0, &owners[frame / 1000]);
            } else if (frame % 250 == 0) {
                send_json(live.run, 100 + frame, "{\"type\": \"plant\", \"x\": 800, \"y\": 850}");
            } else if (frame % 100 < 50) {
                step_with_random_inputs(live.run, &choices);
            }
            encoded_world_frame(&live);
        }
        assert_true(world_kept_changes(live.run) >= 12);
        encoded_world_end(&live);
        buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_long_run_has_one_hash_under_every_compiler),
        world_test(another_seed_is_another_world_but_another_cast_is_not),
        cmocka_unit_test(no_input_puts_a_nan_in_the_world_or_the_cloud_out_of_bounds),
        cmocka_unit_test(a_bare_scene_has_empty_lists_in_print_and_on_the_wire),
        cmocka_unit_test(the_wire_and_the_printed_state_tell_the_same),
        cloud_test(an_inputs_event_belongs_to_the_coming_step_and_goes_on_the_wire),
        cmocka_unit_test(a_delta_of_the_shipped_meadow_left_alone_averages_at_most_40_bytes),
        cmocka_unit_test(a_cloud_that_has_settled_adds_nothing_to_a_delta),
        cmocka_unit_test(a_stream_misses_no_change_in_the_tables_that_it_passes_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
