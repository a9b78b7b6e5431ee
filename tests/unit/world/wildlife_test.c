#include "encoded_world.h"
#include "lake_fixture.h"
#include "world/actors/wildlife/cat.h"

/* The eye is 2 m up and looks level, with a focal length of 500: a point (x, y, -d) is seen at
 * (800 + 500 x / d, 500 + 500 (2 - y) / d). */
#define SCENE(cast, parts)                                                          \
    "{\"camera\": {\"position\": [0, 2, 0], \"target\": [0, 2, -1], \"fov\": 90}, " \
    "\"cast\": {" cast "}, \"parts\": [" parts "]}"
#define POST(name, x) \
    "{\"name\": \"" name "\", \"size\": [0.2, 1, 0.2], \"position\": [" #x ", 0.5, -5]}"
#define POSTS POST("a", -2) "," POST("a", -1) "," POST("b", 1) "," POST("b", 2)
#define POND(x)                                                               \
    "{\"name\": \"at " #x "\", \"shape\": \"pond\", \"size\": [8, 0.02, 5], " \
    "\"position\": [" #x ", 0, -7]}"

static place seen(double x, double y, double z) {
    return (place){800 - 500 * x / z, 500 - 500 * (2 - y) / z};
}

/* The places where the jay sits in a hundred waits, of which there are at most four. */
static size_t perches_used(world *run, place used[PERCH_COUNT]) {
    size_t count = 0;
    for (int waits = 0; waits < 100; lake_hurry(run, "jay")) {
        if (lake_is(run, "jay.state", "perched")) {
            place at = lake_place(run, "jay");
            size_t index = 0;
            while (index < count && place_distance(used[index], at) > 0) {
                index++;
            }
            assert_true(index < PERCH_COUNT);
            used[index] = at;
            count += index == count;
            waits++;
        }
    }
    return count;
}

static void a_jay_perches_on_the_tops_of_parts(void **state) {
    place used[PERCH_COUNT];
    *state = world_of(SCENE("\"jay\": {}", POSTS), 1);
    assert_int_equal(perches_used(*state, used), 4);
    for (size_t i = 0; i < 4; i++) {
        assert_near(used[i].y, seen(0, 1, -5).y, 1e-6);
        assert_near(fabs(fabs(used[i].x - 800) - 150), 50, 1e-6);
    }
}

static void a_jay_keeps_to_the_parts_that_it_is_put_on(void **state) {
    place used[PERCH_COUNT];
    *state = world_of(SCENE("\"jay\": {\"on\": \"b\"}", POSTS), 1);
    assert_int_equal(perches_used(*state, used), 2);
    assert_near(used[0].x + used[1].x, seen(1, 1, -5).x + seen(2, 1, -5).x, 1e-6);
}

static void a_jay_shuns_what_is_hidden_and_makes_do_with_the_ground(void **state) {
    place used[PERCH_COUNT];
    *state = world_of(SCENE("\"jay\": {}", POST("a", -2) ", {\"size\": [1, 9, 0.1], "
                                                         "\"position\": [-1.6, 4.5, -4]}"),
                      1);
    assert_int_equal(perches_used(*state, used), 4);
    for (size_t i = 0; i < 4; i++) {
        assert_true(used[i].y > seen(0, 0, -5).y);
    }
}

static void a_hop_in_the_meadow_follows_the_same_rule(void **state) {
    world *run = *state = world_of(SCENE("\"jay\": {}", POSTS), 1);
    double distance = lake_field(lake_await(run, "jay_hop"), "distance");
    run_steps(run, 21);
    assert_near(lake_place(run, "jay").y, seen(0, 1, -5).y - fmin(40, 6 + 0.2 * distance), 1e-6);
    assert_near(*lake_real(run, "jay.depth"), 5, 1e-9);
}

static void a_cat_walks_on_open_ground_at_its_own_scale(void **state) {
    world *run = *state =
        world_of(SCENE("\"cat\": {}", "{\"shape\": \"pond\", \"size\": [5, 0.02, 40], "
                                      "\"position\": [0, 0, -4]}"),
                 1);
    const cat *walker = state_of(run, &cat_kind);
    assert_near(walker->floor, seen(0, 0, -walker->depth).y, 1e-6);
    assert_near(walker->scale, 500 / walker->depth / 130, 0.01);
    int walked = 0;
    for (int step = 0; step < THREE_MINUTES; step++) {
        cat before = *walker;
        world_step(run);
        assert_true(fabs(walker->at.x - 800) > seen(2.5, 0, -walker->depth).x - 800);
        assert_true(walker->at.y < walker->floor);
        if (before.state == CAT_WALKING && walker->state == CAT_WALKING) {
            assert_near(fabs(walker->at.x - before.at.x), 12 * DT * walker->scale, 1e-9);
            walked++;
        }
    }
    assert_true(walked > 0);
    lake_until(run, "cat.state", "lying");
    assert_near(walker->at.y, walker->floor - 12 * walker->scale, 1e-9);
    world_join(run, 1);
    lake_point(run, 1, POINTER_MOVE, walker->at);
    world_step(run);
    assert_int_equal(walker->mood, CAT_PURRING);
}

static void two_cats_have_ground_of_their_own(void **state) {
    *state = world_of(SCENE("\"cat\": {}, \"tom\": {\"kind\": \"cat\"}", ""), 1);
    assert_true(place_distance(lake_place(*state, "cat"), lake_place(*state, "tom")) > 50);
}

static double fish_from(world *run, size_t row, double x, double z) {
    return hypot(*lake_row_real(run, "fish.x", row) - x, *lake_row_real(run, "fish.z", row) - z);
}

/* The water that is drawn reaches at least 0.39 of the pond's size from its middle. */
static void check_in_pond(world *run, size_t count, double pond_x) {
    for (size_t row = 0; row < count; row++) {
        double x = *lake_row_real(run, "fish.x", row) - pond_x;
        double z = *lake_row_real(run, "fish.z", row) + 7;
        double nose = *lake_row_real(run, "fish.length", row) / 2;
        assert_true(hypot(x / (0.39 * 8 - nose), z / (0.39 * 5 - nose)) <= 1);
        assert_near(*lake_row_real(run, "fish.y", row), 0.01, 1e-9);
    }
}

static void fish_stay_in_their_pond_whatever_viewers_do(void **state) {
    world *run = *state =
        world_of(SCENE("\"fish\": {\"count\": 6, \"pond\": \"at 5\"}", POND(-4) "," POND(5)), 1);
    world_join(run, 1);
    for (int step = 0; step < THREE_MINUTES; step++) {
        if (step % 900 == 0) {
            lake_point(run, 1, POINTER_MOVE, seen(5 + 3.9 * cos(step), 0, -7 + 2.4 * sin(step)));
        }
        world_step(run);
        check_in_pond(run, 6, 5);
    }
}

static void fish_come_to_a_pointer_on_the_water_and_not_to_one_in_the_sky(void **state) {
    world *run = *state = world_of(SCENE("\"fish\": {\"length\": 0.4}", POND(0)), 1);
    world_join(run, 1);
    lake_point(run, 1, POINTER_MOVE, (place){800, 450});
    lake_run(run, 2);
    assert_false(*lake_row_flag(run, "fish.lured", 0));
    for (int second = 0; second < 15; second++) {
        lake_point(run, 1, POINTER_MOVE, seen(2 + second % 2 * 0.01, 0, -7));
        lake_run(run, 1);
    }
    double farthest = 0;
    for (size_t row = 0; row < 5; row++) {
        assert_true(fish_from(run, row, 2, -7) < 1);
    }
    for (int second = 0; second < 120; second++) {
        lake_run(run, 1);
        farthest = fmax(farthest, fish_from(run, 0, 2, -7));
    }
    assert_true(farthest > 2);
}

static void fish_move_with_their_pond(void **state) {
    world *before = world_of(SCENE("\"fish\": {}", POND(-4)), 1);
    *state = carry_over(before, SCENE("\"fish\": {}", POND(5)), WORLD_KEEP_VIEWERS);
    world_destroy(before);
    check_in_pond(*state, 5, 5);
}

static void a_restored_world_of_animals_goes_on_alike(void **state) {
    const char *text = SCENE("\"jay\": {}, \"cat\": {}, \"aircraft\": {}, \"fish\": {}, "
                             "\"koi\": {\"kind\": \"fish\", \"colors\": [\"#f00\", \"#fff\"]}",
                             POSTS "," POND(5));
    world *run = *state = world_of(text, 1);
    for (int round = 0; round < 20; round++) {
        world *copy = carry_over(run, text, WORLD_KEEP_VIEWERS);
        run_steps(run, 200);
        run_steps(copy, 200);
        assert_true(worlds_agree(run, copy));
        world_destroy(copy);
    }
}

static void a_fish_adds_under_two_bytes_to_a_delta(void **state) {
    (void)state;
    encoded_world none = encoded_world_start(world_of(SCENE("", POND(0)), 1));
    encoded_world some =
        encoded_world_start(world_of(SCENE("\"fish\": {\"count\": 8}", POND(0)), 1));
    double each =
        (encoded_world_mean_bytes(&some, 1200) - encoded_world_mean_bytes(&none, 1200)) / 8;
    print_message("%.2f bytes a fish\n", each);
    assert_true(each < 2);
    encoded_world_end(&none);
    encoded_world_end(&some);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_jay_perches_on_the_tops_of_parts),
        world_test(a_jay_keeps_to_the_parts_that_it_is_put_on),
        world_test(a_jay_shuns_what_is_hidden_and_makes_do_with_the_ground),
        world_test(a_hop_in_the_meadow_follows_the_same_rule),
        world_test(a_cat_walks_on_open_ground_at_its_own_scale),
        world_test(two_cats_have_ground_of_their_own),
        world_test(fish_stay_in_their_pond_whatever_viewers_do),
        world_test(fish_come_to_a_pointer_on_the_water_and_not_to_one_in_the_sky),
        world_test(fish_move_with_their_pond),
        world_test(a_restored_world_of_animals_goes_on_alike),
        cmocka_unit_test(a_fish_adds_under_two_bytes_to_a_delta),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
