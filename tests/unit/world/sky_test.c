#include <string.h>

#include "encoded_world.h"
#include "world/actors/gusts.h"
#include "world_fixture.h"

#define ALL_KINDS "\"weather\": {\"kinds\": [\"clear\", \"rain\", \"storm\", \"snow\", \"fog\"]}"
#define LIFE \
    "\"rhythms\": {\"breeze\": {\"period\": 7}}, \"cast\": {\"fireflies\": {}, \"cloud\": {}}"
#define STORY "{\"day\": {\"minutes\": 24}, " ALL_KINDS ", " LIFE "}"
#define BERLIN "{\"day\": {\"latitude\": 52.5, \"longitude\": 13.4}, " LIFE "}"

enum { SECOND = STEPS_PER_SECOND, MINUTE = 60 * SECOND, DAY_MINUTES = 24 };

/* A field of the state's `sky`: a number, or with `name` whether it is that name. */
static double shown(const world *self, const char *key, const char *name) {
    cJSON *state = state_as_json(self);
    const cJSON *value = json_member(json_member(state, "sky"), key);
    assert_non_null(value);
    double result = name ? strcmp(value->valuestring, name) == 0 : value->valuedouble;
    cJSON_Delete(state);
    return result;
}

static double number(const world *self, const char *key) {
    return shown(self, key, NULL);
}

static bool is(const world *self, const char *key, const char *name) {
    return shown(self, key, name) > 0;
}

static void set_date(world *self, double unix_s) {
    world_input(self, 0, &(input){INPUT_DATE, .date.unix_s = unix_s});
}

static void order(world *self, weather_type kind, double intensity, double seconds) {
    world_input(self, 0, &(input){INPUT_WEATHER, .weather = {kind, intensity, seconds}});
}

static void a_scene_without_a_day_has_no_sky_and_ignores_an_order(void **state) {
    world *untouched = world_of(MEADOW_SCENE, 1);
    *state = world_of(MEADOW_SCENE, 1);
    order(*state, WEATHER_RAIN, 1, 100);
    run_steps(*state, SECOND);
    run_steps(untouched, SECOND);
    assert_true(worlds_agree(*state, untouched));
    world_destroy(untouched);
    cJSON *shown_state = state_as_json(*state);
    assert_null(json_member(shown_state, "sky"));
    cJSON_Delete(shown_state);
}

static void a_story_opens_with_three_minutes_of_clear_dusk_at_any_seed_and_date(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        world *run = world_of("{\"day\": {\"minutes\": 24}, " ALL_KINDS "}", seed);
        set_date(run, 1e8 * (double)seed);
        for (int minute = 0; minute <= 3; minute++, run_steps(run, MINUTE)) {
            assert_near(number(run, "sun_elevation") / RADIANS_PER_DEGREE, -4.75, 2.25);
            assert_near(number(run, "moon_phase"), 0.181, 0.002);
            assert_near(number(run, "wind"), 0.375, 0);
            assert_true(is(run, "weather", "clear") && is(run, "season", "summer"));
        }
        world_destroy(run);
    }
}

static void a_story_day_goes_round_without_a_jump_and_is_mostly_dark(void **state) {
    world *run = *state = world_of("{\"day\": {\"minutes\": 24}}", 1);
    double first = number(run, "sun_elevation"), last = first, highest = first;
    int dark_s = 0;
    for (int second = 0; second < 60 * DAY_MINUTES; second++) {
        run_steps(run, SECOND);
        double elevation = number(run, "sun_elevation");
        assert_near(elevation, last, 0.02);
        last = elevation;
        highest = fmax(highest, elevation);
        dark_s += elevation < 0;
    }
    assert_near(last, first, 1e-9);
    assert_true(highest > 0.8 && dark_s > 0.55 * 60 * DAY_MINUTES);
}

static void the_seasons_follow_in_order_and_snow_waits_for_winter(void **state) {
    world *run = *state = world_of("{\"day\": {\"minutes\": 24}, " ALL_KINDS "}", 5);
    const char *const order_of_seasons[] = {"summer", "autumn", "winter", "spring"};
    int minutes_of[WEATHER_FOG + 1] = {0};
    for (int minute = 0; minute < 12 * DAY_MINUTES; minute++, run_steps(run, MINUTE)) {
        int day = minute / DAY_MINUTES;
        assert_true(day % 3 == 0 || is(run, "season", order_of_seasons[day / 3]));
        assert_true(day >= 6 || !is(run, "weather", "snow"));
        for (weather_type kind = WEATHER_CLEAR; kind <= WEATHER_FOG; kind++) {
            minutes_of[kind] += is(run, "weather", WEATHER_NAMES[kind]);
        }
    }
    assert_true(minutes_of[WEATHER_CLEAR] > 0.6 * 12 * DAY_MINUTES);
    assert_true(minutes_of[WEATHER_RAIN] && minutes_of[WEATHER_FOG]);
}

static void only_the_listed_weather_comes_and_it_changes_slowly(void **state) {
    world *run = *state = world_of("{\"weather\": {\"kinds\": [\"snow\", \"fog\"]}}", 2);
    double last = number(run, "intensity");
    int snowy = 0;
    assert_true(last >= 0.5);
    for (int look = 0; look < 720; look++) {
        run_steps(run, 5 * SECOND);
        assert_true(is(run, "weather", "snow") || is(run, "weather", "fog"));
        assert_near(number(run, "intensity"), last, 5.0 / 60 + 1e-9);
        last = number(run, "intensity");
        snowy += is(run, "weather", "snow");
    }
    assert_in_range(snowy, 100, 700);
}

static void ordered_weather_sets_in_survives_a_restart_and_ends_by_the_calendar(void **state) {
    world *first = world_of(BERLIN, 1);
    order(first, WEATHER_RAIN, 0.6, 3600);
    run_steps(first, 20 * SECOND);
    world *run = *state = carry_over(first, BERLIN, WORLD_DROP_VIEWERS);
    assert_true(worlds_agree(first, run));
    world_destroy(first);
    run_steps(run, MINUTE);
    assert_true(is(run, "weather", "rain"));
    assert_near(number(run, "intensity"), 0.6, 0);
    assert_near(number(run, "wetness"), 1, 0);
    assert_near(run->env.cover, 1, 1e-9);

    set_date(run, world_date_s(run) + 3600);
    run_steps(run, 4 * MINUTE);
    assert_true(is(run, "weather", "clear"));
    assert_near(number(run, "wetness"), 0, 0);
}

static int steps_with_a_gust(world *self, int steps) {
    const gusts *air = state_of(self, &gusts_kind);
    int count = 0;
    for (; steps > 0; steps--) {
        world_step(self);
        count += air->rows[0].present;
    }
    return count;
}

static void a_storm_raises_gusts_and_the_usual_wind_none(void **state) {
    *state = world_of(STORY, 1);
    assert_int_equal(steps_with_a_gust(*state, 3 * MINUTE), 0);
    order(*state, WEATHER_STORM, 1, 600);
    assert_true(steps_with_a_gust(*state, 3 * MINUTE) > 30 * SECOND);
}

static void setting_the_calendar_moves_the_sun_and_not_the_breeze(void **state) {
    world *untouched = world_of(BERLIN, 1), *run = *state = world_of(BERLIN, 1);
    run_steps(run, 100);
    set_date(run, world_date_s(run) - 12 * 3600);
    assert_true(number(run, "sun_elevation") < 0 && number(untouched, "sun_elevation") > 1);
    run_steps(run, 1);
    run_steps(untouched, 101);
    assert_near(run->env.rhythms[0].phase_rad, untouched->env.rhythms[0].phase_rad, 0);
    assert_near(run->env.time_s, untouched->env.time_s, 0);
    world_destroy(untouched);
}

static void absurd_dates_and_orders_leave_it_sound(void **state) {
    *state = world_of(BERLIN, 1);
    for (int sign = -1; sign <= 1; sign += 2) {
        set_date(*state, sign * 1e308);
        order(*state, WEATHER_SNOW, sign * 1e308, sign * 1e308);
        run_steps(*state, MINUTE);
        assert_true(world_is_sound(*state));
    }
    assert_near(number(*state, "intensity"), 1, 0);
}

static double mean_bytes(const char *text, int minutes) {
    encoded_world run = encoded_world_start(world_of(text, 1));
    double bytes = encoded_world_mean_bytes(&run, minutes * 60 * RATE);
    encoded_world_end(&run);
    return bytes;
}

static void the_sky_adds_at_most_three_bytes_to_a_mean_delta(void **state) {
    (void)state;
    double without = mean_bytes("{" LIFE "}", DAY_MINUTES);
    double story = mean_bytes(STORY, DAY_MINUTES) - without;
    double storms =
        mean_bytes("{\"day\": {\"minutes\": 24}, \"weather\": {\"kinds\": [\"storm\"]}, " LIFE "}",
                   DAY_MINUTES) -
        without;
    print_message("a story day adds %.2f bytes, and one of storms %.2f\n", story, storms);
    assert_true(story > 0 && story <= 3 && storms <= 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_scene_without_a_day_has_no_sky_and_ignores_an_order),
        cmocka_unit_test(a_story_opens_with_three_minutes_of_clear_dusk_at_any_seed_and_date),
        world_test(a_story_day_goes_round_without_a_jump_and_is_mostly_dark),
        world_test(the_seasons_follow_in_order_and_snow_waits_for_winter),
        world_test(only_the_listed_weather_comes_and_it_changes_slowly),
        world_test(ordered_weather_sets_in_survives_a_restart_and_ends_by_the_calendar),
        world_test(a_storm_raises_gusts_and_the_usual_wind_none),
        world_test(setting_the_calendar_moves_the_sun_and_not_the_breeze),
        world_test(absurd_dates_and_orders_leave_it_sound),
        cmocka_unit_test(the_sky_adds_at_most_three_bytes_to_a_mean_delta),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
