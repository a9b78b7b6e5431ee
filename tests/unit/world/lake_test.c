#include "encoded_world.h"
#include "lake_fixture.h"

#include <stdlib.h>
#include <string.h>

enum { MINUTE = 60 * 60 };

#define WHOLE_CAST "gate rope stick pet letters aircraft jay angler cat triathlete"

static world *open_shipped(void) {
    scene from = lake_shipped();
    world *run = lake_open(&from);
    scene_free(&from);
    return run;
}

/* A visitor who passes over the tablet, the cat and the gate, and enters now and then. */
static void visit(world *run) {
    uint64_t step = world_step_count(run) % (40 * 60);
    if (step < 400) {
        lake_point(run, 1, POINTER_MOVE, (place){1100 - 2.0 * (double)step, 795});
    } else if (step == 600 || step == 900) {
        lake_point(run, 1, step == 600 ? POINTER_MOVE : POINTER_DOWN, LAKE->gate);
    } else if (step == 930) {
        lake_point(run, 1, POINTER_LEAVE, LAKE->gate);
    }
}

static void run_with_a_visitor(world *run, int steps) {
    for (; steps > 0; steps--) {
        visit(run);
        world_step(run);
    }
}

/* Runs on, and fails if any actor goes `patience` steps without doing its thing. */
static void check_liveliness(world *run, int steps, int patience) {
    const char *const signs[][2] = {
        {"letter_fell"},
        {"aircraft"},
        {"jay_hop"},
        {"pet_hop"},
        {"bite"},
        {"angler.state", "cast"},
        {"cat.state", "walking"},
        {"triathlete.leg", "summit"},
    };
    enum { SIGNS = sizeof signs / sizeof *signs };
    int seen[SIGNS] = {0};
    for (int step = 1; step <= steps; step++) {
        world_step(run);
        for (size_t i = 0; i < SIGNS && (run->last_event_count || step % 30 == 0); i++) {
            if (signs[i][1] ? lake_is(run, signs[i][0], signs[i][1])
                            : event_named(run, signs[i][0]) != NULL) {
                seen[i] = step;
            } else if (step - seen[i] > patience) {
                fail_msg("no sign of %s by step %d (seed %d)", signs[i][0], step, LAKE_SEED);
            }
        }
    }
}

static void every_actor_does_its_thing_within_three_minutes_of_any_moment(void **state) {
    (void)state;
    world *run = lake_with(WHOLE_CAST);
    check_liveliness(run, 30 * MINUTE, 3 * MINUTE);
    world_destroy(run);
}

static void a_delta_with_nobody_pointing_averages_at_most_64_bytes(void **state) {
    (void)state;
    encoded_world live = encoded_world_start(open_shipped());
    double bytes = encoded_world_mean_bytes(&live, 10 * 60 * RATE);
    print_message("a delta averages %.1f bytes\n", bytes);
    assert_true(bytes <= 64);
    encoded_world_end(&live);
}

static void join(stream *decoder, const encoded_world *live) {
    buffer keyframe = {0};
    stream_write_keyframe(&live->encoder, &keyframe);
    stream_init(decoder, world_layout(live->run), RATE);
    assert_int_equal(stream_read(decoder, keyframe.bytes, keyframe.size), STREAM_OK);
    buffer_free(&keyframe);
}

static void follow(stream *decoder, const encoded_world *live) {
    assert_int_equal(stream_read(decoder, live->delta.bytes, live->delta.size), STREAM_OK);
    assert_memory_equal(decoder->slots, live->slots, decoder->layout->slot_count * sizeof(int32_t));
}

static void a_viewer_who_joins_at_any_moment_sees_what_the_others_see(void **state) {
    (void)state;
    encoded_world live = encoded_world_start(open_shipped());
    stream regular;
    join(&regular, &live);
    bool in_a_hop = false;
    bool in_a_fight = false;
    bool under_a_trail = false;
    for (int frame = 0; frame < 2 * 60 * RATE; frame++) {
        in_a_hop |= lake_is(live.run, "jay.state", "hopping");
        in_a_fight |= lake_is(live.run, "angler.state", "fight");
        under_a_trail |= fabs(*lake_real(live.run, "aircraft.x") - 800) > 1300;
        stream newcomer;
        join(&newcomer, &live);
        visit(live.run);
        encoded_world_frame(&live);
        follow(&regular, &live);
        follow(&newcomer, &live);
        stream_free(&newcomer);
    }
    assert_true(in_a_hop && in_a_fight && under_a_trail);
    stream_free(&regular);
    encoded_world_end(&live);
}

/* A new hash means that old recordings no longer verify: a new rule needs a new WORLD_VERSION. */
static void a_long_run_has_one_hash_under_any_compiler(void **state) {
    (void)state;
    scene from = lake_shipped();
    world *run = world_create_under(1, &from, LAKE_SEED);
    scene_free(&from);
    world_join(run, 1);
    world_join(run, 2);
    uint64_t hash = 0;
    for (int stint = 0; stint < 300; stint++) {
        run_with_a_visitor(run, 2 * 60);
        hash = hash_events(hash_state(hash, run), run);
    }
    assert_int_equal(hash, 0xc5fa65cc721dce62U);
    world_destroy(run);
}

static void a_checkpoint_from_any_moment_goes_on_bit_for_bit(void **state) {
    (void)state;
    scene from = lake_scene(WHOLE_CAST);
    world *steady = lake_open(&from);
    world *restored = lake_open(&from);
    for (int stint = 0; stint < 100; stint++) {
        run_with_a_visitor(steady, 97);
        run_with_a_visitor(restored, 97);
        restored = lake_reopen(restored, &from, WORLD_KEEP_VIEWERS);
        assert_true(worlds_agree(restored, steady));
    }
    world_destroy(steady);
    world_destroy(restored);
}

/* A number that is not finite would be written as null. */
static void check_finite(const world *run) {
    buffer text = {0};
    write_last_state(run, &text);
    assert_null(strstr(buffer_text(&text), "null"));
    buffer_free(&text);
}

static void each_actor_works_alone_and_the_rest_work_without_it(void **state) {
    (void)state;
    const char *const names[] = {"gate",     "rope", "stick",  "pet", "letters",
                                 "aircraft", "jay",  "angler", "cat", "triathlete"};
    for (size_t i = 0; i < 2 * sizeof names / sizeof *names; i++) {
        char others[] = WHOLE_CAST;
        *strstr(others, names[i / 2]) = '-';
        world *run = lake_with(i % 2 ? others : names[i / 2]);
        run_with_a_visitor(run, MINUTE);
        check_finite(run);
        assert_int_equal(layout_find_group(world_layout(run), names[i / 2], NULL) == NULL, i % 2);
        world_destroy(run);
    }
}

static void scramble_member(const state_field *kind, void *value, random_source *random) {
    double picks[] = {kind->min, kind->max, 0, random_between(random, kind->min, kind->max)};
    double pick = picks[random_below(random, 4)];
    int choices = 0;
    if (kind->type == STATE_REAL) {
        *(double *)value = pick;
    } else if (kind->type == STATE_WHOLE) {
        *(int *)value = (int)pick;
    } else if (kind->type == STATE_FLAG) {
        *(bool *)value = random_chance(random, 0.5);
    } else if (kind->type == STATE_CHOICE) {
        while (kind->names[choices]) {
            choices++;
        }
        *(unsigned *)value = random_below(random, choices);
    }
}

static void scramble(const actor *part, random_source *random) {
    for (const state_table *each = part->tables; each < part->tables + part->table_count; each++) {
        for (size_t row = 0; row < (each->stride ? each->rows : 1); row++) {
            char *record = (char *)part->state + each->offset + row * each->stride;
            if (each->sparse) {
                *(bool *)(record + each->present_offset) = random_chance(random, 0.5);
            }
            for (const state_field *kind = each->fields; kind->name; kind++) {
                scramble_member(kind, record + kind->offset, random);
            }
        }
    }
}

static void any_mixture_of_saved_values_is_safe_and_comes_back_to_life(void **state) {
    (void)state;
    scene from = lake_scene(WHOLE_CAST);
    random_source random = random_seeded(LAKE_SEED, "damage");
    for (int round = 0; round < 100; round++) {
        world *run = lake_open(&from);
        for (size_t i = 0; i < run->env.actor_count; i++) {
            scramble(&run->env.actors[i], &random);
        }
        run = lake_reopen(run, &from, WORLD_KEEP_VIEWERS);
        run_with_a_visitor(run, 2);
        check_finite(run);
        if (round % 20 == 0) {
            lake_run(run, 60);
            check_liveliness(run, 5 * MINUTE, 4 * MINUTE);
            check_finite(run);
        }
        world_destroy(run);
    }
}

static void the_geography_carries_the_ground_and_the_scenes_own_text(void **state) {
    (void)state;
    scene from = lake_scene("letters");
    lake_carve(&from, "\"|迷|\\");
    world *run = lake_open(&from);
    buffer text = {0};
    world_write_geography(run, &text);
    cJSON *json = cJSON_Parse(buffer_text(&text));
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(json, "ground")), GROUND_POINTS);
    const cJSON *glyphs = cJSON_GetObjectItem(cJSON_GetObjectItem(json, "tablet"), "glyphs");
    assert_int_equal(cJSON_GetArraySize(glyphs), 3);
    assert_string_equal(cJSON_GetObjectItem(cJSON_GetArrayItem(glyphs, 1), "text")->valuestring,
                        "迷");
    cJSON_Delete(json);
    buffer_free(&text);
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_actor_does_its_thing_within_three_minutes_of_any_moment),
        cmocka_unit_test(a_delta_with_nobody_pointing_averages_at_most_64_bytes),
        cmocka_unit_test(a_viewer_who_joins_at_any_moment_sees_what_the_others_see),
        cmocka_unit_test(a_long_run_has_one_hash_under_any_compiler),
        cmocka_unit_test(a_checkpoint_from_any_moment_goes_on_bit_for_bit),
        cmocka_unit_test(each_actor_works_alone_and_the_rest_work_without_it),
        cmocka_unit_test(any_mixture_of_saved_values_is_safe_and_comes_back_to_life),
        cmocka_unit_test(the_geography_carries_the_ground_and_the_scenes_own_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
