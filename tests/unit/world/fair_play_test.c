#include "world_fixture.h"

enum { SECOND = 60, HONEST = 1000, FIVE_MINUTES = 300 * SECOND };

/* Presses on the cloud, and returns whether the viewer now holds it. */
static bool takes(world *self, uint32_t viewer_id) {
    planar at = cloud_of(self)->flight.at;
    point(self, viewer_id, POINTER_DOWN, round(at.x), round(at.y), 0);
    return cloud_of(self)->holder == viewer_id;
}

static void let_go(world *self, uint32_t viewer_id) {
    point(self, viewer_id, POINTER_CANCEL, 0, 0, 0);
}

static void after_3_s_in_one_hand_another_can_take_it(void **state) {
    assert_true(takes(*state, 1));
    run_steps(*state, 3 * SECOND - 1);
    assert_false(takes(*state, 2));
    world_step(*state);
    assert_true(takes(*state, 2));
    point(*state, 1, POINTER_MOVE, 100, 100, 10);
    point(*state, 1, POINTER_UP, 100, 100, 20);
    world_step(*state);
    assert_int_equal(cloud_of(*state)->holder, 2);
    assert_near(cloud_of(*state)->flight.at.x, 800, 0);
}

static void one_who_has_held_it_more_of_late_cannot(void **state) {
    takes(*state, 1);
    run_steps(*state, 12 * SECOND);
    assert_true(takes(*state, 2));
    for (int second = 0; second < 6; second++) {
        assert_false(takes(*state, 1));
        run_steps(*state, SECOND);
    }
    run_steps(*state, 3 * SECOND);
    assert_true(takes(*state, 1));
}

static void whoever_takes_it_gets_3_s_too(void **state) {
    takes(*state, 1);
    run_steps(*state, SECOND);
    takes(*state, 2);
    run_steps(*state, SECOND);
    takes(*state, 3);
    run_steps(*state, SECOND);
    assert_true(takes(*state, 2));
    run_steps(*state, 3 * SECOND - 1);
    assert_false(takes(*state, 3));
    world_step(*state);
    assert_true(takes(*state, 3));
}

static void an_old_refusal_gives_no_claim_on_a_new_turn(void **state) {
    takes(*state, 1);
    run_steps(*state, SECOND);
    assert_false(takes(*state, 2));
    let_go(*state, 1);
    run_steps(*state, 10 * SECOND);
    takes(*state, 1);
    run_steps(*state, SECOND);
    assert_false(takes(*state, 2));
}

/* It lets go for `gap_steps` after each `hold_steps`, and presses in every other step. Each hold is
 * by the next of its `hands`, or with 0 of them by a new connection. */
typedef struct hog {
    int hold_steps, gap_steps;
    uint32_t hands;
} hog;

/* The share of five minutes for which a viewer who presses about once a second has the cloud. */
static double honest_share(unsigned version, hog rival) {
    world *self = world_under(version, CLOUD_SCENE, 1);
    uint32_t turns = 0, hand = 1;
    int held_steps = 0, wait_steps = 0, honest_steps = 0;
    for (int step = 0; step < FIVE_MINUTES; step++) {
        if (cloud_of(self)->holder != hand && held_steps) {
            held_steps = rival.hold_steps;
        }
        if (held_steps == rival.hold_steps) {
            (rival.hands ? let_go : world_leave)(self, hand);
            turns++;
            hand = 1 + (rival.hands ? turns % rival.hands : turns);
            held_steps = 0;
            wait_steps = rival.gap_steps;
        }
        if (wait_steps-- <= 0 && (held_steps || takes(self, hand))) {
            held_steps++;
        }
        /* A person is too slow to use so short a gap. */
        uint32_t holder = cloud_of(self)->holder;
        if (step % 67 == 66 && holder && holder != HONEST) {
            takes(self, HONEST);
        }
        world_step(self);
        honest_steps += cloud_of(self)->holder == HONEST;
    }
    world_destroy(self);
    return (double)honest_steps / FIVE_MINUTES;
}

static void no_way_of_hogging_it_keeps_another_from_a_share(void **state) {
    (void)state;
    const struct {
        hog rival;
        double least;
    } ways[] = {
        {{12 * SECOND, 18, 1}, 0.4}, /* lets go for 0.3 s every 12 s */
        {{12 * SECOND, 0, 2}, 0.3},  /* two take turns */
        {{170, 18, 1}, 0.3},         /* never keeps it for 3 s */
        {{170, 0, 2}, 0.25},         /* nor do two */
        {{12 * SECOND, 0, 0}, 0.2},  /* connects anew for each turn */
        {{170, 0, 0}, 0.2},          /* and never keeps it for 3 s */
    };
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
        double share = honest_share(WORLD_VERSION, ways[way].rival);
        print_message("way %zu leaves %.2f\n", way, share);
        assert_true(share >= ways[way].least);
        assert_near(honest_share(1, ways[way].rival), 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cloud_test(after_3_s_in_one_hand_another_can_take_it),
        cloud_test(one_who_has_held_it_more_of_late_cannot),
        cloud_test(whoever_takes_it_gets_3_s_too),
        cloud_test(an_old_refusal_gives_no_claim_on_a_new_turn),
        cmocka_unit_test(no_way_of_hogging_it_keeps_another_from_a_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
