#include "encoded_world.h"
#include "world_fixture.h"

#include "world/actors/visitors/plots.h"
#include "world/parts/camera.h"

enum { MINUTE = 60 * 60, DAY_S = 24 * 60 * 60 };

#define CAMERA "\"camera\": {\"position\": [0, 2.2, 0], \"target\": [0, 3.44, -20], \"fov\": 40}"
#define LAWN(capacity, parts) \
    "{" CAMERA ", \"cast\": {\"garden\": {\"capacity\": " #capacity "}}, \"parts\": [" parts "]}"
#define POND "{\"shape\": \"pond\", \"size\": [5, 0.02, 5], \"position\": [0, 0, -12]}"
#define PATH "{\"size\": [1, 0.02, 30], \"position\": [-4, 0, -15]}"
#define WALL "{\"size\": [2, 3, 0.3], \"position\": [4, 1.5, -10]}"
#define LAKE_GARDEN "{\"view\": \"404\", \"cast\": {\"garden\": {}}}"

/* Plants, and takes the step that answers. */
static void plant(world *self, uint32_t viewer_id, double x, double y) {
    world_join(self, viewer_id);
    world_input(self, viewer_id, &(input){.type = INPUT_PLANT, .plant = {x, y}});
    world_step(self);
}

/* As many viewers plant, all over the lower part of the stage. */
static void fill(world *self, uint32_t count) {
    dice choices = {15};
    for (uint32_t viewer_id = 1; viewer_id <= count; viewer_id++) {
        double x = (double)dice_roll(&choices, 1600);
        plant(self, viewer_id, x, 600 + (double)dice_roll(&choices, 400));
    }
}

static void set_date(world *self, double days_later) {
    double date_s = WORLD_DEFAULT_DATE_S + days_later * DAY_S;
    world_input(self, 0, &(input){.type = INPUT_DATE, .date = {date_s}});
}

typedef struct seen_garden {
    int count;
    place at[400];
    double planted[400];
} seen_garden;

/* Checks that each mark is of `kind`. */
static seen_garden garden_of(const world *self, const char *kind) {
    seen_garden seen = {0};
    cJSON *state = state_as_json(self);
    const cJSON *each;
    cJSON_ArrayForEach(each, json_member(state, "garden")) {
        assert_string_equal(json_text(each, "kind"), kind);
        seen.at[seen.count] =
            (place){json_member(each, "x")->valuedouble, json_member(each, "y")->valuedouble};
        seen.planted[seen.count++] = json_member(each, "planted")->valuedouble;
    }
    cJSON_Delete(state);
    return seen;
}

static int flowers_in(const world *self) {
    return garden_of(self, "flower").count;
}

static bool has_flower_at(const world *self, double x) {
    seen_garden seen = garden_of(self, "flower");
    bool found = false;
    for (int index = 0; index < seen.count; index++) {
        found |= fabs(seen.at[index].x - x) <= PLOT_WIDTH;
    }
    return found;
}

static const char *refusal_of(const world *self) {
    const event *refused = event_named(self, "plant_refused");
    assert_non_null(refused);
    return refused->type->fields[1].names[(size_t)refused->values[1]];
}

static void a_mark_stands_near_the_wish_and_has_the_date(void **state) {
    world *self = *state = world_of(LAWN(200, ""), 1);
    set_date(self, 2);
    plant(self, 7, 700, 820);
    seen_garden seen = garden_of(self, "flower");
    assert_int_equal(seen.count, 1);
    assert_near(place_distance(seen.at[0], (place){700, 820}), 0, PLOT_WIDTH);
    assert_near(seen.planted[0], (WORLD_DEFAULT_DATE_S + 2 * DAY_S) / 60, 0);
    assert_near(event_named(self, "planted")->values[0], 7, 0);
    assert_near(world_keep_until(self), WORLD_DEFAULT_DATE_S + 32 * DAY_S, 0);
}

static void marks_keep_apart_and_off_water_paths_and_parts(void **state) {
    world *self = *state = world_of(LAWN(400, POND "," PATH "," WALL), 1);
    fill(self, 600);
    scene framing = {.camera = {true, {0, 2.2, 0}, {0, 3.44, -20}, 40}};
    camera lens = camera_of(&framing);
    seen_garden seen = garden_of(self, "flower");
    assert_true(seen.count > 200);
    for (int index = 0; index < seen.count; index++) {
        vector ground;
        assert_true(camera_find_level(&lens, seen.at[index], 0, &ground));
        assert_true(trig_length(ground.x, ground.z + 12) > 2.5);
        assert_true(fabs(ground.x + 4) > 0.5);
        assert_false(ground.z < -10 && fabs(ground.x * 10 / -ground.z - 4) < 1);
        for (int other = 0; other < index; other++) {
            assert_true(place_distance(seen.at[index], seen.at[other]) > PLOT_WIDTH);
        }
    }
}

static void on_the_lake_a_mark_is_a_lantern_on_open_water(void **state) {
    world *self = *state = world_of(LAKE_GARDEN, 1);
    fill(self, 200);
    seen_garden seen = garden_of(self, "lantern");
    assert_int_equal(seen.count, 200);
    for (int index = 0; index < seen.count; index++) {
        assert_true(seen.at[index].y > 886);
        assert_true(place_distance(seen.at[index], (place){290, 958}) > 50);
    }
}

static void a_connection_plants_once_a_minute(void **state) {
    world *self = *state = world_of(LAWN(200, ""), 1);
    plant(self, 1, 700, 820);
    run_steps(self, MINUTE - 2);
    plant(self, 1, 700, 820);
    assert_string_equal(refusal_of(self), "too_soon");
    plant(self, 1, 700, 820);
    assert_int_equal(flowers_in(self), 2);
}

static void each_refusal_says_why_and_a_flood_gets_few_answers(void **state) {
    world *self = *state = world_of(LAWN(200, ""), 1);
    world_join(self, 1);
    for (int count = 0; count < 100; count++) {
        world_input(self, 1, &(input){.type = INPUT_PLANT_DENIED});
    }
    world_step(self);
    assert_int_equal(self->last_event_count, 1);
    assert_string_equal(refusal_of(self), "daily_limit");
    self->env.is_store_full = true;
    plant(self, 2, 700, 820);
    assert_string_equal(refusal_of(self), "no_storage");
    assert_int_equal(flowers_in(self), 0);

    world *flooded = world_of(LAWN(200, "{\"shape\": \"pond\", \"size\": [99, 0.02, 99]}"), 1);
    plant(flooded, 1, 700, 820);
    assert_string_equal(refusal_of(flooded), "no_place");
    world_destroy(flooded);
}

static void a_mark_lasts_30_days_whether_or_not_the_room_runs(void **state) {
    world *self = *state = world_of(LAWN(200, ""), 1);
    plant(self, 1, 200, 820);
    set_date(self, 1);
    plant(self, 2, 900, 820);
    set_date(self, 30 - 30.0 / DAY_S);
    run_steps(self, 28 * 60);
    assert_int_equal(flowers_in(self), 2);
    run_steps(self, 4 * 60);
    assert_int_equal(flowers_in(self), 1);
    world *woken = carry_over(self, LAWN(200, ""), WORLD_DROP_VIEWERS);
    set_date(woken, 31);
    assert_int_equal(flowers_in(woken), 0);
    assert_near(world_keep_until(woken), 0, 0);
    world_destroy(woken);
}

static void in_a_full_or_a_shrunken_garden_the_oldest_yields(void **state) {
    world *self = *state = world_of(LAWN(3, ""), 1);
    for (uint32_t viewer_id = 1; viewer_id <= 5; viewer_id++) {
        plant(self, viewer_id, 200.0 * viewer_id, 820);
    }
    assert_true(has_flower_at(self, 600) && has_flower_at(self, 800) && has_flower_at(self, 1000));
    world *smaller = carry_over(self, LAWN(1, ""), WORLD_DROP_VIEWERS);
    assert_true(has_flower_at(smaller, 1000));
    world_destroy(smaller);
}

static void a_mark_moves_aside_for_a_pond_that_an_edit_puts_there(void **state) {
    world *self = *state = world_of(LAWN(200, ""), 1);
    plant(self, 1, 800, 840);
    world *same = carry_over(self, LAWN(200, ""), WORLD_KEEP_VIEWERS);
    assert_true(worlds_agree(self, same));
    world *edited = carry_over(self, LAWN(200, POND), WORLD_KEEP_VIEWERS);
    assert_int_equal(flowers_in(edited), 1);
    assert_true(place_distance(garden_of(edited, "flower").at[0], (place){800, 840}) > 40);
    world_destroy(same);
    world_destroy(edited);
}

static void marks_outlast_an_edit_that_leaves_the_garden_out(void **state) {
    world *self = *state = world_of(LAWN(200, ""), 1);
    plant(self, 1, 800, 840);
    world *without = carry_over(self, "{}", WORLD_KEEP_VIEWERS);
    world *restarted = carry_over(without, "{}", WORLD_DROP_VIEWERS);
    assert_true(world_keep_until(restarted) == world_keep_until(self));
    world *mended = carry_over(restarted, LAWN(200, ""), WORLD_DROP_VIEWERS);
    assert_true(has_flower_at(mended, 800));

    set_date(restarted, 31);
    world *later = carry_over(restarted, "{}", WORLD_DROP_VIEWERS);
    assert_true(world_keep_until(later) == 0);
    world_destroy(without);
    world_destroy(restarted);
    world_destroy(mended);
    world_destroy(later);
}

static void the_owner_takes_back_a_viewers_marks_or_clears_them_all(void **state) {
    world *self = *state = world_of(LAWN(200, ""), 1);
    plant(self, 1, 200, 820);
    world_leave(self, 1);
    set_date(self, 1);
    plant(self, 1, 600, 820);
    plant(self, 2, 1000, 820);
    uint64_t since_minute = (uint64_t)(WORLD_DEFAULT_DATE_S + DAY_S) / 60;
    world_input(self, 0, &(input){.type = INPUT_TAKE_BACK, .take_back = {1, since_minute}});
    assert_true(has_flower_at(self, 200) && !has_flower_at(self, 600) && has_flower_at(self, 1000));
    world_input(self, 0, &(input){.type = INPUT_CLEAR_GARDEN});
    assert_int_equal(flowers_in(self), 0);
}

static void a_checkpoint_from_before_gardens_opens_with_an_empty_one(void **state) {
    world *old = *state = world_under(1, "{" CAMERA "}", 1);
    run_steps(old, 100);
    world *opened = carry_over(old, LAWN(200, ""), WORLD_DROP_VIEWERS);
    assert_int_equal(flowers_in(opened), 0);
    plant(opened, 1, 700, 820);
    assert_int_equal(flowers_in(opened), 1);
    world_destroy(opened);
}

typedef struct cost {
    size_t keyframe, deltas;
} cost;

/* Of ten seconds, after the planters have gone. */
static cost cost_of(const char *text, uint32_t marks) {
    world *run = world_of(text, 1);
    fill(run, marks);
    for (uint32_t viewer_id = 1; viewer_id <= marks; viewer_id++) {
        world_leave(run, viewer_id);
    }
    run_steps(run, 240 - (int)marks);
    encoded_world live = encoded_world_start(run);
    buffer bytes = {0};
    stream_write_keyframe(&live.encoder, &bytes);
    cost found = {.keyframe = bytes.size};
    for (int frame = 0; frame < 200; frame++) {
        encoded_world_frame(&live);
        found.deltas += live.delta.size;
    }
    buffer_free(&bytes);
    encoded_world_end(&live);
    return found;
}

static void a_full_garden_adds_nothing_to_a_delta_and_2_kb_at_most_to_a_keyframe(void **state) {
    (void)state;
    const char *pairs[][2] = {{"{" CAMERA "}", LAWN(200, POND)},
                              {"{\"view\": \"404\", \"cast\": {}}", LAKE_GARDEN}};
    for (size_t index = 0; index < 2; index++) {
        cost bare = cost_of(pairs[index][0], 0);
        cost full = cost_of(pairs[index][1], 200);
        print_message("a keyframe grows by %zu bytes\n", full.keyframe - bare.keyframe);
        assert_int_equal(full.deltas, bare.deltas);
        assert_in_range(full.keyframe - bare.keyframe, 1000, 2000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_mark_stands_near_the_wish_and_has_the_date),
        world_test(marks_keep_apart_and_off_water_paths_and_parts),
        world_test(on_the_lake_a_mark_is_a_lantern_on_open_water),
        world_test(a_connection_plants_once_a_minute),
        world_test(each_refusal_says_why_and_a_flood_gets_few_answers),
        world_test(a_mark_lasts_30_days_whether_or_not_the_room_runs),
        world_test(in_a_full_or_a_shrunken_garden_the_oldest_yields),
        world_test(a_mark_moves_aside_for_a_pond_that_an_edit_puts_there),
        world_test(marks_outlast_an_edit_that_leaves_the_garden_out),
        world_test(the_owner_takes_back_a_viewers_marks_or_clears_them_all),
        world_test(a_checkpoint_from_before_gardens_opens_with_an_empty_one),
        cmocka_unit_test(a_full_garden_adds_nothing_to_a_delta_and_2_kb_at_most_to_a_keyframe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
