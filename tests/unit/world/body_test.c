/* A body's rules, and what must hold of any bodies among any solids. */
#include <inttypes.h>

#include "objects_fixture.h"

enum { SEEDS = 40 };

#define assert_for_seed(holds, seed)                               \
    do {                                                           \
        if (!(holds)) {                                            \
            fail_msg("with seed %" PRIu64 ": %s", (seed), #holds); \
        }                                                          \
    } while (0)

static void launch(world *self, body *ball, vector velocity) {
    body_launch(ball, velocity);
    objects_stir(state_of(self, &objects_kind));
}

static void it_falls_at_9_8_and_bounces_with_its_share_of_the_speed(void **state) {
    world *self = *state = world_with("{" LEVEL_CAMERA ",'parts':[{" BALL
                                      ",'position':[0,4.2,0],'body':{'bounce':0.5}}]}");
    const body *ball = &object_named(self, "ball")->body;
    run_steps(self, 30);
    assert_near(ball->at.y, 4.2 - 9.8 * 0.5 * 0.5 / 2, 1e-9);
    while (!event_named(self, "bounced")) {
        world_step(self);
    }
    assert_near(event_named(self, "bounced")->values[1], sqrt(2 * 9.8 * 4), 1e-6);
    double highest = 0;
    for (int step = 0; step < 60; step++) {
        world_step(self);
        highest = fmax(highest, ball->at.y);
    }
    assert_near(highest - 0.2, 4 * 0.5 * 0.5, 1e-3);
    run_steps(self, 300);
    assert_false(ball->is_awake);
    assert_near(ball->at.y, 0.2, 1e-9);
}

static void equal_balls_share_their_speed_head_on(void **state) {
    world *self = *state =
        world_with("{" LEVEL_CAMERA ",'parts':[{" BALL ",'position':[-0.45,0.2,0],'body':{}},"
                   "{'id':'other','size':[0.4,0.4,0.4],'position':[0,0.2,0],'body':{}}]}");
    launch(self, &object_named(self, "ball")->body, (vector){5, 0, 0});
    world_step(self);
    assert_near(object_named(self, "ball")->body.velocity.x, 5 * (1 - 0.6) / 2, 0.06);
    assert_near(object_named(self, "other")->body.velocity.x, 5 * (1 + 0.6) / 2, 0.1);
}

static void it_rests_on_a_solid_and_falls_when_an_edit_takes_that_away(void **state) {
#define LOFTED "{" LEVEL_CAMERA ",'parts':[{" BALL ",'position':[0,2,0],'body':{}}"
    world *self = *state = world_with(LOFTED ",{'position':[0,0.5,0],'solid':true}]}");
    run_steps(self, 300);
    assert_false(object_named(self, "ball")->body.is_awake);
    assert_near(object_named(self, "ball")->body.at.y, 1.2, 1e-5);
    self = *state = edited_to(self, LOFTED "]}");
    run_steps(self, 300);
    assert_near(object_named(self, "ball")->body.at.y, 0.2, 1e-5);
}

static void one_that_is_put_in_the_ground_or_a_solid_starts_on_top(void **state) {
    world *self = *state = world_with("{" LEVEL_CAMERA ",'parts':[{" BALL ",'body':{}},"
                                      "{'shape':'group','solid':true,'children':[{}]}]}");
    run_steps(self, 60);
    assert_near(object_named(self, "ball")->body.at.y, 0.5 + 0.2, 1e-5);
}

static double between(dice *choices, double least, double most) {
    return least + (most - least) * (double)dice_roll(choices, 10001) / 10000;
}

static vector any_way(dice *choices) {
    return vector_unit(
        (vector){between(choices, -1, 1), between(choices, -1, 1), between(choices, -1, 1)});
}

/* Balls and solids around the origin, before a camera of its own or the one that frames them. */
static world *random_world(dice *choices) {
    static const char *const SHAPES[] = {"box", "sphere", "cylinder", "rock", "cone"};
    buffer text = {0};
    if (dice_roll(choices, 4) > 0) {
        double azimuth = between(choices, -3, 3), pitch = between(choices, 0.12, 1.57);
        buffer_printf(&text, "'camera':{'position':[%g,%g,%g],'target':[0,0.5,0],'fov':%g},",
                      14 * cos(pitch) * sin(azimuth), 0.5 + 14 * sin(pitch),
                      14 * cos(pitch) * cos(azimuth), between(choices, 35, 100));
    }
    buffer_add_text(&text, "'parts':[");
    for (int i = 0; i < 6; i++) {
        double width = between(choices, 0.05, 0.9);
        buffer_printf(&text, "{'id':'b%d','size':[%g,%g,%g],'position':[%g,0.5,%g],", i, width,
                      width, width, 0.8 * i - 2, between(choices, -1, 1));
        buffer_printf(&text, "'body':{'bounce':%g}},", i == 0 ? 1 : between(choices, 0, 1));
        buffer_printf(&text, "{'shape':'%s','solid':true,", SHAPES[dice_roll(choices, 5)]);
        buffer_printf(&text, "'size':[%g,", between(choices, 0, 2));
        buffer_printf(&text, "%g,1],", between(choices, 0.1, 2));
        vector at = vector_scaled(any_way(choices), 3), turn = any_way(choices);
        buffer_printf(&text, "'position':[%g,0.3,%g],'rotation':[%g,%g,%g]},", at.x, at.z, turn.x,
                      turn.y, turn.z);
    }
    world *made = world_with("{%s]}", buffer_text(&text));
    buffer_free(&text);
    return made;
}

static const arena *arena_of(const world *self) {
    return &((objects *)state_of(self, &objects_kind))->arena;
}

static void launch_all(world *self, dice *choices) {
    for (size_t i = 0; i < arena_of(self)->body_count; i++) {
        launch(self, arena_of(self)->bodies[i], vector_scaled(any_way(choices), 1000));
    }
}

/* Takes a body, drags it anywhere, far off the stage too, and throws it. */
static void play_at_random(world *self, dice *choices) {
    const objects *all = state_of(self, &objects_kind);
    uint32_t viewer_id = 1 + (uint32_t)dice_roll(choices, 3);
    uint64_t face = dice_roll(choices, 40);
    double t_ms = self->env.time_s * 1000;
    if (face == 0) {
        place seen = camera_project(&all->camera, all->arena.bodies[dice_roll(choices, 6)]->at);
        point(self, viewer_id, POINTER_DOWN, seen.x, seen.y, t_ms);
    } else if (face < 20) {
        double x = between(choices, -1000, 2600), y = between(choices, -1000, 2000);
        point(self, viewer_id, face == 1 ? POINTER_UP : POINTER_MOVE, x, y, t_ms);
    }
}

static void no_body_leaves_the_view_or_sinks_into_anything(void **state) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        dice choices = {seed};
        world_destroy(*state);
        world *self = *state = random_world(&choices);
        const objects *all = state_of(self, &objects_kind);
        for (int step = 0; step < 900; step++) {
            if (step % 300 == 0) {
                launch_all(self, &choices);
            }
            play_at_random(self, &choices);
            world_step(self);
            for (size_t i = 0; i < all->arena.body_count; i++) {
                const body *ball = all->arena.bodies[i];
                place seen = camera_project(&all->camera, ball->at);
                assert_for_seed(camera_depth(&all->camera, ball->at) > 0, seed);
                assert_for_seed(seen.x > 0 && seen.x < 1600 && seen.y > 0 && seen.y < 1000, seed);
                assert_for_seed(ball->at.y > ball->radius - 1e-4, seed);
                for (size_t j = 0; j < all->arena.solid_count; j++) {
                    double gap = solid_contact(&all->arena.solids[j], ball->at).distance;
                    assert_for_seed(gap > ball->radius - 1e-4, seed);
                }
            }
        }
    }
}

static void no_body_passes_a_wall_of_no_thickness_at_the_highest_speed(void **state) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        dice choices = {seed};
        double width = seed % 2 ? between(&choices, 0.02, 0.2) : between(&choices, 0.2, 1);
        double turn = between(&choices, -0.5, 0.5);
        world_destroy(*state);
        world *self = *state = world_with(
            "{" LEVEL_CAMERA ",'parts':[{'id':'ball','size':[%g,1,1],'position':[-1,1,0],"
            "'body':{'bounce':1}},{'size':[0,200,200],'rotation':[0,%g,0],'solid':true}]}",
            width, turn);
        const objects *all = state_of(self, &objects_kind);
        body *ball = &object_named(self, "ball")->body;
        double nearest = INFINITY;
        for (int step = 0; step < 600; step++) {
            if (step < 500 && step % 10 == 0) {
                launch(self, ball,
                       vector_scaled(vector_sum(any_way(&choices), (vector){.x = 1}), 1e6));
            } else if (step == 500) {
                place seen = camera_project(&all->camera, ball->at);
                point(self, 1, POINTER_DOWN, seen.x, seen.y, 0);
            } else if (step > 500) {
                point(self, 1, POINTER_MOVE, 4000, between(&choices, 0, 1000), step);
            }
            world_step(self);
            double before_wall = ball->at.z * sin(turn) - ball->at.x * cos(turn);
            assert_for_seed(before_wall > width / 2 - 1e-4, seed);
            nearest = fmin(nearest, before_wall);
        }
        assert_for_seed(nearest < width / 2 + 0.05, seed);
    }
}

static double energy_of(const arena *all) {
    double sum = 0;
    for (size_t i = 0; i < all->body_count; i++) {
        const body *ball = all->bodies[i];
        sum += pow(ball->radius, 3) *
               (vector_dot(ball->velocity, ball->velocity) / 2 + 9.8 * ball->at.y);
    }
    return sum;
}

static void no_step_adds_energy_and_all_come_to_rest(void **state) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        dice choices = {seed};
        world_destroy(*state);
        world *self = *state = random_world(&choices);
        const objects *all = state_of(self, &objects_kind);
        launch_all(self, &choices);
        while (all->is_busy) {
            double before = energy_of(&all->arena);
            world_step(self);
            assert_for_seed(energy_of(&all->arena) <= before * (1 + 1e-9), seed);
            assert_for_seed(self->env.time_s < 300, seed);
        }
    }
}

static void a_saved_world_goes_on_bit_for_bit(void **state) {
    static const char SCENE[] =
        "{\"values\":{\"n\":0},\"cues\":{\"in\":[{\"add\":\"n\"},{\"reset\":\"b0\"}]},\"parts\":["
        "{\"id\":\"b0\",\"body\":{},\"toggle\":{}},{\"id\":\"b1\",\"body\":{},\"tap\":\"in\"},"
        "{\"id\":\"b2\",\"body\":{},\"position\":[2,0,0]},{\"id\":\"b3\",\"body\":{},\"position\":["
        "4,0,0]},"
        "{\"id\":\"b4\",\"body\":{},\"position\":[2,0,2]},{\"id\":\"b5\",\"body\":{},\"position\":["
        "4,3,2]},"
        "{\"id\":\"net\",\"size\":[3,3,9],\"position\":[-4,1,0],\"zone\":{\"cue\":\"in\"}},"
        "{\"shape\":\"rock\",\"position\":[3,0,1],\"solid\":true}]}";
    world *self = *state = world_of(SCENE, 1);
    dice choices = {1};
    for (int round = 0; round < 30; round++) {
        world *copy = carry_over(self, SCENE, WORLD_KEEP_VIEWERS);
        dice same = choices;
        for (int step = 0; step < 50; step++) {
            play_at_random(self, &choices);
            play_at_random(copy, &same);
            world_step(self);
            world_step(copy);
        }
        bool agree = worlds_agree(self, copy);
        world_destroy(copy);
        assert_true(agree);
    }
    assert_true(value_named(self, "n") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(it_falls_at_9_8_and_bounces_with_its_share_of_the_speed),
        world_test(equal_balls_share_their_speed_head_on),
        world_test(it_rests_on_a_solid_and_falls_when_an_edit_takes_that_away),
        world_test(one_that_is_put_in_the_ground_or_a_solid_starts_on_top),
        world_test(no_body_leaves_the_view_or_sinks_into_anything),
        world_test(no_body_passes_a_wall_of_no_thickness_at_the_highest_speed),
        world_test(no_step_adds_energy_and_all_come_to_rest),
        world_test(a_saved_world_goes_on_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
