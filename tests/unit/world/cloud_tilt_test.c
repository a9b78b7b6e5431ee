#include "world_fixture.h"

static void tip(world *self, uint32_t viewer_id, double beta, double gamma) {
    world_input(self, viewer_id, &(input){.type = INPUT_TILT, .tilt = {true, beta, gamma, 0}});
}

static planar pull_between(attitude level, attitude now, double angle) {
    tilt phone = {0};
    tilt_follow(&phone, &(tilt_input){true, level.beta_deg, level.gamma_deg, angle}, 0);
    tilt_follow(&phone, &(tilt_input){true, now.beta_deg, now.gamma_deg, angle}, 1);
    return phone.pull;
}

/* What accelerates a cloud that is put 100 below its home, where the spring gives (0, -200). */
static planar next_force(world *self) {
    flight *body = &cloud_of(self)->flight;
    flight_place(body, 800, 400);
    flight_launch(body, (planar){0, 0});
    world_step(self);
    double scale = 60 / exp(-1.1 / 60);
    return (planar){body->velocity.x * scale, body->velocity.y * scale};
}

#define assert_pull(actual, expected_x, expected_y) \
    do {                                            \
        planar pull = (actual);                     \
        assert_near(pull.x, (expected_x), 1e-6);    \
        assert_near(pull.y, (expected_y), 1e-6);    \
    } while (0)

static void down_vector(attitude held, double g[3]) {
    double beta = held.beta_deg * PI / 180;
    double gamma = held.gamma_deg * PI / 180;
    g[0] = cos(beta) * sin(gamma);
    g[1] = -sin(beta);
    g[2] = -cos(beta) * cos(gamma);
}

static void the_pull_is_the_rule_for_any_level_attitude_and_screen_angle(void **state) {
    (void)state;
    random_source random = random_seeded(1, "phones");
    for (int trial = 0; trial < 2000; trial++) {
        attitude held[2];
        double g[2][3];
        for (int index = 0; index < 2; index++) {
            held[index].beta_deg = random_between(&random, -180, 180);
            held[index].gamma_deg = random_between(&random, -90, 90);
            down_vector(held[index], g[index]);
        }
        /* Rodrigues' formula, about the unit axis k = level x (0, 0, -1). */
        double sine = hypot(g[0][0], g[0][1]);
        double cosine = -g[0][2];
        double k[] = {-g[0][1] / sine, g[0][0] / sine};
        double along = (k[0] * g[1][0] + k[1] * g[1][1]) * (1 - cosine);
        double a = g[1][0] * cosine + k[1] * g[1][2] * sine + k[0] * along;
        double b = -(g[1][1] * cosine - k[0] * g[1][2] * sine + k[1] * along);
        double angle = (trial % 4 - 1) * PI / 2;
        assert_pull(pull_between(held[0], held[1], (trial % 4 - 1) * 90),
                    1800 * (a * cos(angle) + b * sin(angle)),
                    1800 * (-a * sin(angle) + b * cos(angle)));
    }
}

static void the_first_sample_is_level_and_a_quarter_turn_gives_all_of_1800(void **state) {
    (void)state;
    assert_pull(pull_between((attitude){40, -5}, (attitude){40, -5}, 0), 0, 0);
    assert_pull(pull_between((attitude){40, 0}, (attitude){130, 0}, 0), 0, 1800);
    assert_pull(pull_between((attitude){0, 0}, (attitude){0, 90}, 0), 1800, 0);
    assert_pull(pull_between((attitude){0, 0}, (attitude){0, 30}, 90), 0, -900);
    assert_pull(pull_between((attitude){180, 0}, (attitude){180, 0}, 0), 0, 0);
    assert_pull(pull_between((attitude){180, 0}, (attitude){90, 0}, 0), 0, 1800);
}

static void the_pull_has_no_jump_where_the_angles_wrap(void **state) {
    (void)state;
    /* Each pair is a fifth of a degree apart. */
    const attitude pairs[][2] = {
        {{20, 89.9}, {160, -89.9}}, {{89.9, 80}, {89.9, -80}}, {{179.9, 10}, {-179.9, 10}}};
    for (int angle = -90; angle <= 180; angle += 90) {
        for (int index = 0; index < 3; index++) {
            planar one = pull_between((attitude){50, 10}, pairs[index][0], angle);
            planar other = pull_between((attitude){50, 10}, pairs[index][1], angle);
            assert_near(hypot(one.x - other.x, one.y - other.y), 0, 1800 * 0.2 * PI / 180);
        }
    }
}

static void the_mean_of_the_pulls_replaces_the_spring(void **state) {
    assert_pull(next_force(*state), 0, -200);
    tip(*state, 1, 0, 0);
    tip(*state, 1, 0, 30);
    assert_pull(next_force(*state), 900, 0);
    tip(*state, 2, 45, 0);
    tip(*state, 2, 75, 0);
    assert_pull(next_force(*state), 450, 450);
    world_leave(*state, 1);
    assert_pull(next_force(*state), 0, 900);
}

static void switching_off_stops_it_and_the_next_sample_is_level_again(void **state) {
    tip(*state, 1, 0, 0);
    send_json(*state, 1, "{\"type\": \"tilt\", \"on\": false}");
    assert_pull(next_force(*state), 0, -200);
    tip(*state, 1, 0, 30);
    assert_pull(next_force(*state), 0, 0);
}

static void a_viewer_stops_counting_2_s_after_the_last_sample(void **state) {
    tip(*state, 1, 0, 0);
    tip(*state, 1, 0, 30);
    run_steps(*state, 119);
    assert_pull(next_force(*state), 900, 0);
    assert_pull(next_force(*state), 0, -200);
    tip(*state, 1, 0, 30);
    assert_pull(next_force(*state), 900, 0);
}

static void a_viewer_stops_counting_after_30_s_without_a_change_of_2_degrees(void **state) {
    for (int second = 0; second < 30; second++) {
        tip(*state, 1, second % 2 ? 1.98 : 0, 0);
        run_steps(*state, second < 29 ? 60 : 59);
    }
    assert_pull(next_force(*state), 0, 1800 * sin(1.98 * PI / 180));
    assert_pull(next_force(*state), 0, -200);
    tip(*state, 1, 2, 0);
    assert_pull(next_force(*state), 0, 1800 * sin(2 * PI / 180));
}

/* Hits the right wall at `speed` under a pull of 900 that way, or the other if `gamma` is -30. */
static const cloud *hit_under_tilt(world *self, double speed, double gamma) {
    tip(self, 1, 0, 0);
    tip(self, 1, 0, gamma);
    cloud *sky = cloud_of(self);
    flight_place(&sky->flight, 1510, 300);
    flight_launch(&sky->flight, (planar){speed / exp(-1.1 / 60) - copysign(900, gamma) / 60, 0});
    world_step(self);
    return sky;
}

static void a_hit_slower_than_500_on_the_downhill_wall_is_resting(void **state) {
    const cloud *sky = hit_under_tilt(*state, 499.9, 30);
    assert_null(event_named(*state, "wall_hit"));
    assert_true(sky->flight.velocity.x == 0 && sky->flight.at.x == 1510);
    run_steps(*state, 100);
    assert_true(sky->squash.amount == 0 && sky->temper.bounces.count == 0);

    assert_near(hit_under_tilt(*state, 500.1, 30)->flight.velocity.x, -0.6 * 500.1, 1e-6);
    assert_non_null(event_named(*state, "wall_hit"));
}

static void a_slow_hit_on_the_uphill_wall_is_a_bounce(void **state) {
    assert_near(hit_under_tilt(*state, 100, -30)->flight.velocity.x, -60, 1e-6);
}

static void tilt_wakes_a_settled_cloud_but_moves_none_that_is_held(void **state) {
    const flight *body = &cloud_of(*state)->flight;
    tip(*state, 1, 0, 0);
    tip(*state, 1, 0, 1);
    run_steps(*state, 30);
    double slid_to = body->at.x;
    assert_true(slid_to > 802);
    point(*state, 2, POINTER_DOWN, 800, 300, 0);
    run_steps(*state, 30);
    assert_near(body->at.x, slid_to, 0);
}

static void with_reduced_motion_a_viewers_tilt_is_ignored(void **state) {
    tip(*state, 1, 0, 0);
    send_json(*state, 1, "{\"type\": \"viewer\", \"reduced_motion\": true}");
    assert_pull(next_force(*state), 0, -200);
    tip(*state, 1, 0, 30);
    assert_pull(next_force(*state), 0, -200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pull_is_the_rule_for_any_level_attitude_and_screen_angle),
        cmocka_unit_test(the_first_sample_is_level_and_a_quarter_turn_gives_all_of_1800),
        cmocka_unit_test(the_pull_has_no_jump_where_the_angles_wrap),
        cloud_test(the_mean_of_the_pulls_replaces_the_spring),
        cloud_test(switching_off_stops_it_and_the_next_sample_is_level_again),
        cloud_test(a_viewer_stops_counting_2_s_after_the_last_sample),
        cloud_test(a_viewer_stops_counting_after_30_s_without_a_change_of_2_degrees),
        cloud_test(a_hit_slower_than_500_on_the_downhill_wall_is_resting),
        cloud_test(a_slow_hit_on_the_uphill_wall_is_a_bounce),
        cloud_test(tilt_wakes_a_settled_cloud_but_moves_none_that_is_held),
        cloud_test(with_reduced_motion_a_viewers_tilt_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
