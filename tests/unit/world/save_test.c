#include "world_fixture.h"

#include <float.h>
#include <string.h>

#include "world/actors/fireflies.h"

static const char *const SCENES[] = {MEADOW_SCENE, LAKE_SCENE};

static world *stirred(const char *text, dice *choices, uint64_t steps) {
    world *self = world_of(text, choices->state);
    for (; steps > 0; steps--) {
        step_with_random_inputs(self, choices);
    }
    return self;
}

/* The reason for which `saved` is refused, or NULL. */
static const char *refusal_of(const char *saved) {
    world *self = world_of(MEADOW_SCENE, 1);
    cJSON *json = cJSON_Parse(saved);
    assert_non_null(json);
    const char *reason = world_restore(self, json, WORLD_KEEP_VIEWERS);
    cJSON_Delete(json);
    world_destroy(self);
    return reason;
}

static void a_world_restored_at_any_moment_goes_on_bit_for_bit(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        dice choices = {seed};
        world *original = stirred(SCENES[seed % 2], &choices, 0);
        for (int moment = 0; moment < 12; moment++) {
            world *restored = carry_over(original, SCENES[seed % 2], WORLD_KEEP_VIEWERS);
            bool agree = worlds_agree(original, restored);
            uint64_t steps = 1 + dice_roll(&choices, moment % 2 ? 30 : 1500);
            for (dice same = choices; steps > 0; steps--) {
                step_with_random_inputs(original, &choices);
                step_with_random_inputs(restored, &same);
            }
            if (!agree || !worlds_agree(original, restored)) {
                fail_msg("seed %d, moment %d", (int)seed, moment);
            }
            world_destroy(restored);
        }
        world_destroy(original);
    }
}

static void a_throw_goes_on_after_a_restart(void **state) {
    world *self = *state;
    point(self, 1, POINTER_DOWN, 800, 300, 0);
    point(self, 1, POINTER_MOVE, 900, 340, 50);
    point(self, 1, POINTER_UP, 900, 340, 60);
    run_steps(self, 10);
    world *restarted = carry_over(self, CLOUD_SCENE, WORLD_DROP_VIEWERS);
    world_leave(self, 1);
    world_leave(self, 2);
    run_steps(self, 60);
    run_steps(restarted, 60);
    assert_false(cloud_of(restarted)->flight.still);
    assert_true(worlds_agree(self, restarted));
    world_destroy(restarted);
}

static void a_held_cloud_is_kept_over_a_reload_and_dropped_at_a_restart(void **state) {
    point(*state, 1, POINTER_DOWN, 800, 300, 0);
    point(*state, 1, POINTER_MOVE, 900, 600, 50);
    world *reloaded = carry_over(*state, CLOUD_SCENE, WORLD_KEEP_VIEWERS);
    world *restarted = carry_over(*state, CLOUD_SCENE, WORLD_DROP_VIEWERS);
    world_step(reloaded);
    world_step(restarted);
    assert_int_equal(cloud_of(reloaded)->holder, 1);
    assert_int_equal(cloud_of(restarted)->holder, 0);
    assert_true(cloud_of(restarted)->flight.at.x == 900 && cloud_of(restarted)->flight.at.y < 600);
    assert_int_equal(restarted->env.viewer_count, 0);
    assert_int_equal(restarted->env.pointer_count, 0);
    world_destroy(reloaded);
    world_destroy(restarted);
}

static void a_save_without_viewers_goes_on_as_if_each_had_left(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        dice choices = {seed};
        world *original = stirred(LAKE_SCENE, &choices, 300);
        send_json(original, 9, "{\"type\": \"focus\", \"target\": \"gate\", \"on\": true}");
        buffer text = {0};
        world_save(original, WORLD_DROP_VIEWERS, &text);
        cJSON *saved = cJSON_Parse(buffer_text(&text));
        assert_false(cJSON_HasObjectItem(saved, "heard"));
        world *restarted = world_of(LAKE_SCENE, 1);
        assert_null(world_restore(restarted, saved, WORLD_DROP_VIEWERS));
        for (uint32_t viewer_id = 1; viewer_id <= 9; viewer_id++) {
            world_leave(original, viewer_id);
        }
        run_steps(original, 60);
        run_steps(restarted, 60);
        if (!worlds_agree(original, restarted)) {
            fail_msg("seed %d", (int)seed);
        }
        cJSON_Delete(saved);
        buffer_free(&text);
        world_destroy(original);
        world_destroy(restarted);
    }
}

static void more_or_fewer_fireflies_keep_those_that_there_were(void **state) {
    dice choices = {1};
    world *self = *state = stirred(MEADOW_SCENE, &choices, 100);
    const char *const edits[] = {"{\"cast\": {\"fireflies\": {\"count\": 5}}}",
                                 "{\"cast\": {\"fireflies\": {\"count\": 90}}}"};
    for (int index = 0; index < 2; index++) {
        world *edited = carry_over(self, edits[index], WORLD_KEEP_VIEWERS);
        const fireflies *before = state_of(self, &fireflies_kind);
        const fireflies *after = state_of(edited, &fireflies_kind);
        assert_memory_equal(after->rows, before->rows, (index ? 48 : 5) * sizeof(firefly));
        assert_true(after->rows[after->count - 1].speed >= 18);
        world_destroy(edited);
    }
}

static void a_change_of_view_adds_and_drops_actors_and_keeps_the_rest(void **state) {
    (void)state;
    for (int view = 0; view < 2; view++) {
        dice choices = {7};
        world *self = stirred(SCENES[view], &choices, 400);
        world *edited = carry_over(self, SCENES[!view], WORLD_KEEP_VIEWERS);
        assert_int_equal(world_step_count(edited), 400);
        assert_int_equal(edited->env.viewer_count, self->env.viewer_count);
        assert_memory_equal(state_of(edited, &fireflies_kind), state_of(self, &fireflies_kind),
                            sizeof(fireflies) + 48 * sizeof(firefly));
        for (int step = 0; step < 400; step++) {
            step_with_random_inputs(edited, &choices);
        }
        assert_true(world_is_sound(edited));
        world_destroy(self);
        world_destroy(edited);
    }
}

static void a_resting_cloud_moves_to_a_new_home_and_a_flying_one_to_its_height(void **state) {
    const char *moved = "{\"cast\": {\"cloud\": {\"home\": [300, 500]}}}";
    world *resting = carry_over(*state, moved, WORLD_KEEP_VIEWERS);
    assert_true(cloud_of(resting)->flight.at.x == 300 && cloud_of(resting)->flight.at.y == 500);
    send_json(*state, 1, "{\"type\": \"nudge\", \"x\": 0, \"y\": 1}");
    world *flying = carry_over(*state, moved, WORLD_KEEP_VIEWERS);
    run_steps(flying, 60 * 20);
    assert_near(cloud_of(flying)->flight.at.x, 800, 0);
    assert_near(cloud_of(flying)->flight.at.y, 500, 0.5);
    world_destroy(resting);
    world_destroy(flying);
}

static void unknown_names_are_passed_over_and_missing_ones_start_afresh(void **state) {
    world *self = *state = world_of(CLOUD_SCENE, 1);
    cJSON *saved = cJSON_Parse("{\"clock\": {\"step\": 90}, \"tides\": 1, \"actors\": {\"owl\": [],"
                               " \"cloud\": {\"cloud\": {\"x\": 200, \"y\": 1e9, \"hue\": 3,"
                               " \"mood\": \"smug\", \"holder\": 7}}}}");
    assert_null(world_restore(self, saved, WORLD_KEEP_VIEWERS));
    cJSON_Delete(saved);
    const cloud *sky = cloud_of(self);
    assert_true(sky->flight.at.x == 200 && sky->flight.at.y == 945 && sky->holder == 0);
    assert_int_equal(sky->temper.mood, MOOD_CALM);
    assert_near(self->env.time_s, 1.5, 0);
}

static void damage_is_refused_with_its_place(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"[]", "clock"},
        {"{}", "clock"},
        {"{\"clock\": {\"step\": \"1\"}}", "clock"},
        {"{\"clock\": {}, \"weather\": {\"slow_phase\": 1e999}}", "weather"},
        {"{\"clock\": {}, \"rhythms\": {\"breeze\": {\"phase\": null}}}", "rhythm"},
        {"{\"clock\": {}, \"actors\": {\"cloud\": 1}}", "actor"},
        {"{\"clock\": {}, \"actors\": {\"gusts\": {\"gusts\": {}}}}", "actor"},
        {"{\"clock\": {}, \"actors\": {\"fireflies\": {\"swarm\": {\"random\": \"1\"}}}}", "actor"},
        {"{\"clock\": {}, \"viewers\": [2, 2]}", "viewers"},
        {"{\"clock\": {}, \"viewers\": [1e10]}", "viewers"},
        {"{\"clock\": {}, \"viewers\": [1], \"heard\": [{\"viewer\": {\"id\": 2}}]}", "viewers"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        const char *reason = refusal_of(cases[index][0]);
        assert_non_null(reason);
        assert_non_null(strstr(reason, cases[index][1]));
    }
}

/* Changes about one value in `rarity`, keeping its type so that the restore is not refused. */
static void tamper(cJSON *value, dice *choices, uint64_t rarity) {
    const double extremes[] = {0, -1, 1, 0.5, 1e-320, 800, 440, 4e9, 1e18, DBL_MAX, -DBL_MAX};
    bool chosen = dice_roll(choices, rarity) == 0;
    if (chosen && cJSON_IsNumber(value) && value->string && strcmp(value->string, "id") != 0) {
        value->valuedouble = extremes[dice_roll(choices, sizeof extremes / sizeof *extremes)];
    } else if (chosen && cJSON_IsBool(value)) {
        value->type = cJSON_IsTrue(value) ? cJSON_False : cJSON_True;
    }
    for (cJSON *child = value->child; child; child = child->next) {
        tamper(child, choices, rarity);
    }
}

/* Puts every actor in some state or other, whatever its numbers say. */
static void shuffle_choices(const actor *part, dice *choices) {
    for (const state_table *each = part->tables; each < part->tables + part->table_count; each++) {
        for (const state_field *choice = each->fields; choice->name; choice++) {
            uint64_t count = 0;
            while (choice->type == STATE_CHOICE && choice->names[count]) {
                count++;
            }
            for (size_t row = 0; count && row < (each->stride ? each->rows : 1); row++) {
                char *record = (char *)part->state + each->offset + row * each->stride;
                *(unsigned *)(record + choice->offset) = (unsigned)dice_roll(choices, count);
            }
        }
    }
}

static void no_checkpoint_that_is_accepted_can_make_a_world_unsound(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        dice choices = {seed};
        world *original = stirred(LAKE_SCENE, &choices, dice_roll(&choices, 400));
        for (size_t index = 0; index < original->env.actor_count; index++) {
            shuffle_choices(&original->env.actors[index], &choices);
        }
        cJSON *saved = saved_as_json(original);
        tamper(saved, &choices, 1 + seed % 4);
        world *restored = world_of(LAKE_SCENE, seed);
        assert_null(
            world_restore(restored, saved, seed % 3 ? WORLD_KEEP_VIEWERS : WORLD_DROP_VIEWERS));
        for (int step = 0; step < 300; step++) {
            step_with_random_inputs(restored, &choices);
            if (!world_is_sound(restored)) {
                fail_msg("seed %d, step %d", (int)seed, step);
            }
        }
        cJSON_Delete(saved);
        cJSON_Delete(state_as_json(restored));
        world_destroy(original);
        world_destroy(restored);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_restored_at_any_moment_goes_on_bit_for_bit),
        cloud_test(a_throw_goes_on_after_a_restart),
        cloud_test(a_held_cloud_is_kept_over_a_reload_and_dropped_at_a_restart),
        cmocka_unit_test(a_save_without_viewers_goes_on_as_if_each_had_left),
        world_test(more_or_fewer_fireflies_keep_those_that_there_were),
        cmocka_unit_test(a_change_of_view_adds_and_drops_actors_and_keeps_the_rest),
        cloud_test(a_resting_cloud_moves_to_a_new_home_and_a_flying_one_to_its_height),
        world_test(unknown_names_are_passed_over_and_missing_ones_start_afresh),
        cmocka_unit_test(damage_is_refused_with_its_place),
        cmocka_unit_test(no_checkpoint_that_is_accepted_can_make_a_world_unsound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
