#include "world_fixture.h"

#include <stdlib.h>

#include "base/memory.h"
#include "world/actors/fireflies.h"
#include "world/engine/pointer_grid.h"

#define SWARM(count) "{\"cast\": {\"fireflies\": {\"count\": " #count "}}}"

static fireflies *swarm_of(world *self) {
    return state_of(self, &fireflies_kind);
}

/* How far a firefly that is put at (x, y) turns in one step, less its random wander, in rad/s. */
static double steering_at(world *self, double x, double y, double heading_rad) {
    firefly *only = swarm_of(self)->rows;
    *only = (firefly){.x = x, .y = y, .heading_rad = heading_rad, .speed = 20};
    random_source foresight = swarm_of(self)->random;
    world_step(self);
    double turn_rad_s = remainder(only->heading_rad - heading_rad, 2 * PI) * 60;
    return turn_rad_s - (random_uniform(&foresight) - 0.5) * 3;
}

/* The velocity that pointers add, in one step, to a firefly that is put at (800, 600). */
static planar lure_of(world *self) {
    steering_at(self, 800, 600, 1);
    const firefly *only = swarm_of(self)->rows;
    return (planar){(only->x - 800) * 60 - 20 * cos(only->heading_rad),
                    (only->y - 600) * 60 - 20 * sin(only->heading_rad)};
}

static void each_keeps_its_own_speed_between_18_and_40(void **state) {
    world *self = *state = world_of(SWARM(2000), 1);
    static firefly first[2000];
    for (int index = 0; index < 2000; index++) {
        first[index] = swarm_of(self)->rows[index];
    }
    world_step(self);
    double least = 99;
    double most = 0;
    for (int index = 0; index < 2000; index++) {
        const firefly *now = &swarm_of(self)->rows[index];
        double speed = hypot(now->x - first[index].x, now->y - first[index].y) * 60;
        assert_near(speed, first[index].speed, 1e-9);
        assert_near(now->speed, first[index].speed, 0);
        least = fmin(least, speed);
        most = fmax(most, speed);
    }
    assert_near(least, 18.1, 0.1);
    assert_near(most, 39.9, 0.1);
}

static void within_the_field_the_heading_only_wanders(void **state) {
    world *self = *state = world_of(SWARM(1), 1);
    assert_near(steering_at(self, 200, 360, 4), 0, 1e-9);
    assert_near(steering_at(self, 1400, 960, 0), 0, 1e-9);
}

static void outside_the_field_the_heading_turns_back_in(void **state) {
    world *self = *state = world_of(SWARM(1), 1);
    const planar outside[] = {{199.9, 500}, {1400.1, 900}, {300, 359.9}, {1000, 960.1}};
    for (int index = 0; index < 4; index++) {
        planar at = outside[index];
        double back_rad = atan2(660 - at.y, 800 - at.x);
        assert_near(steering_at(self, at.x, at.y, 2), 2.5 * sin(back_rad - 2), 1e-9);
    }
}

static void a_pointer_between_30_and_260_away_adds_34_toward_itself(void **state) {
    world *self = *state = world_of(SWARM(1), 1);
    const double distances[] = {0, 29.875, 30, 260, 260.125};
    for (int index = 0; index < 5; index++) {
        double distance = distances[index];
        point(self, 1, POINTER_MOVE, 800, 600 - distance, 0);
        planar lure = lure_of(self);
        assert_near(lure.x, 0, 1e-9);
        assert_near(lure.y, distance >= 30 && distance <= 260 ? -34 : 0, 1e-9);
    }
}

static void of_several_such_pointers_the_nearest_counts_for_that_step_alone(void **state) {
    world *self = *state = world_of(SWARM(1), 1);
    point(self, 1, POINTER_MOVE, 790, 600, 0); /* too near to count */
    point(self, 2, POINTER_MOVE, 860, 680, 0);
    point(self, 3, POINTER_MOVE, 699, 600, 0);
    assert_near(lure_of(self).x, 34 * 0.6, 1e-9);
    assert_near(lure_of(self).y, 34 * 0.8, 1e-9);
    world_leave(self, 2);
    assert_near(lure_of(self).x, -34, 1e-9);
    point(self, 3, POINTER_LEAVE, 0, 0, 0);
    assert_near(lure_of(self).x, 0, 1e-9);
}

static double nearest_in_reach(const pointer *all, size_t count, double x, double y) {
    double least = INFINITY;
    for (size_t index = 0; index < count; index++) {
        double distance = hypot(all[index].x - x, all[index].y - y);
        least = distance >= 30 && distance <= 260 ? fmin(least, distance) : least;
    }
    return least;
}

static void in_a_crowd_the_grid_finds_the_nearest_of_those_that_have_a_cell_each(void **state) {
    (void)state;
    random_source random = random_seeded(1, "crowd");
    pointer viewer_list[300];
    pointer_grid grid;
    for (size_t count = 20; count <= 300; count += 20) {
        for (size_t index = 0; index < count; index++) {
            size_t cell = (index * 331 + count) % 1000; /* no two alike */
            size_t row = cell / 40;
            viewer_list[index].x = (double)(cell % 40) * 40 + random_between(&random, 0, 40);
            viewer_list[index].y = (double)row * 40 + random_between(&random, 0, 40);
        }
        pointer_grid_fill(&grid, viewer_list, count);
        for (int trial = 0; trial < 300; trial++) {
            double x = random_between(&random, -600, 2200);
            double y = random_between(&random, -400, 1400);
            const pointer *found = pointer_grid_nearest(&grid, x, y, 30, 260);
            double distance = found ? hypot(found->x - x, found->y - y) : INFINITY;
            assert_true(distance == nearest_in_reach(viewer_list, count, x, y));
        }
    }
}

static void in_a_crowd_the_latest_heard_stands_for_its_cell(void **state) {
    world *self = *state = world_of(SWARM(1), 1);
    for (uint32_t viewer_id = 1; viewer_id <= 100; viewer_id++) {
        point(self, viewer_id, POINTER_MOVE, 880, 630, 0);
    }
    point(self, 50, POINTER_MOVE, 910, 600, 0);
    assert_near(lure_of(self).x, 34, 1e-9);
}

static void a_viewer_can_work_out_the_same_glow_from_the_wire_years_later(void **state) {
    world *self = *state = world_of(SWARM(500), 1);
    int32_t *slots = memory_take(world_layout(self)->slot_count, sizeof *slots);
    world_quantise(self, slots);
    const group *wire = layout_find_group(world_layout(self), "fireflies", NULL);
    int phi_index = group_find_field(wire, "phi");
    int omega_index = group_find_field(wire, "omega");
    for (size_t row = 0; row < 500; row++) {
        double phi = field_value(&wire->fields[phi_index], slots[group_slot(wire, phi_index, row)]);
        double omega =
            field_value(&wire->fields[omega_index], slots[group_slot(wire, omega_index, row)]);
        assert_true(phi >= 0 && phi < 2 * PI && omega >= 0.6 && omega <= 2);
        double time_s = 10 * 365.25 * 86400;
        assert_near(firefly_glow(&swarm_of(self)->rows[row], time_s),
                    0.15 + 0.85 * pow(fmax(0, sin(phi + omega * time_s)), 3), 1e-12);
    }
    free(slots);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(each_keeps_its_own_speed_between_18_and_40),
        world_test(within_the_field_the_heading_only_wanders),
        world_test(outside_the_field_the_heading_turns_back_in),
        world_test(a_pointer_between_30_and_260_away_adds_34_toward_itself),
        world_test(of_several_such_pointers_the_nearest_counts_for_that_step_alone),
        cmocka_unit_test(in_a_crowd_the_grid_finds_the_nearest_of_those_that_have_a_cell_each),
        world_test(in_a_crowd_the_latest_heard_stands_for_its_cell),
        world_test(a_viewer_can_work_out_the_same_glow_from_the_wire_years_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
