#include <stdlib.h>

#include "../check.h"
#include "base/memory.h"
#include "rig.h"

static const input PET = {.type = INPUT_PET};

/* Two ports on the feed's own loop, so that a test decides the order of everything. The first
 * subscriber has asked for room "a". */
typedef struct pair {
    rig rig;
    feed_port *ports[2];
    subscriber first, second;
} pair;

static int set_up(void **state) {
    pair *self = *state = memory_take(1, sizeof *self);
    rig_open(&self->rig);
    self->ports[0] = rig_open_port(&self->rig, &self->rig.loop);
    self->ports[1] = rig_open_port(&self->rig, &self->rig.loop);
    subscriber_start(&self->first, self->ports[0], "glade", "a");
    rig_settle(&self->rig);
    return 0;
}

static void close_port(feed_port **port, subscriber *its) {
    if (its->subscription) {
        subscriber_leave(its);
    }
    if (*port) {
        feed_port_close(*port);
    }
    *port = NULL;
}

static int tear_down(void **state) {
    pair *self = *state;
    close_port(&self->ports[0], &self->first);
    close_port(&self->ports[1], &self->second);
    rig_close(&self->rig);
    free(self);
    return 0;
}

static void a_late_subscriber_gets_hello_a_keyframe_and_what_follows(void **state) {
    pair *self = *state;
    rig_advance(&self->rig);
    rig_advance(&self->rig);
    subscriber_start(&self->second, self->ports[1], "glade", "a");
    rig_settle(&self->rig);
    rig_advance(&self->rig);
    rig_settle(&self->rig);
    assert_int_equal(self->rig.rooms[0].openings, 1);
    assert_int_equal(self->first.frames, 4);
    assert_int_equal(self->second.hellos, 1);
    assert_int_equal(self->second.frames, 2);
    assert_int_equal(self->second.frame, 3);
    assert_int_equal(self->first.gaps + self->second.gaps, 0);
}

static void a_snapshot_of_the_last_frame_follows_every_200th(void **state) {
    pair *self = *state;
    for (int frame = 0; frame < 450; frame++) {
        rig_advance(&self->rig);
    }
    rig_settle(&self->rig);
    assert_int_equal(self->first.frames, 451);
    assert_int_equal(self->first.snapshots, 2);
    assert_int_equal(self->first.gaps, 0);
}

static void one_who_comes_between_hello_and_its_keyframe_waits_for_it(void **state) {
    pair *self = *state;
    channel_open(self->rig.rooms[0].channel, "{}", 2, &self->rig.scene);
    subscriber_start(&self->second, self->ports[1], "glade", "a");
    rig_settle(&self->rig);
    assert_int_equal(self->first.hellos, 2);
    assert_int_equal(self->second.hellos, 1);
    assert_int_equal(self->second.frames, 0);
}

static void a_room_and_its_scene_stay_until_the_last_subscriber_goes(void **state) {
    pair *self = *state;
    scene_cache *scenes = feed_scene_cache(self->rig.feed);
    subscriber_start(&self->second, self->ports[1], "glade", "a");
    subscriber_leave(&self->first);
    rig_settle(&self->rig);
    assert_non_null(self->rig.rooms[0].channel);
    assert_true(scene_cache_find_address(scenes, self->rig.scene.address, NULL));
    subscriber_leave(&self->second);
    rig_settle(&self->rig);
    assert_null(self->rig.rooms[0].channel);
    assert_false(scene_cache_find_address(scenes, self->rig.scene.address, NULL));
}

static void a_refused_subscriber_is_told_why_and_its_viewers_reach_no_room(void **state) {
    pair *self = *state;
    subscriber_start(&self->second, self->ports[1], "unknown", "a");
    feed_join(self->second.subscription, 7);
    feed_input(self->second.subscription, 7, &PET);
    feed_leave(self->second.subscription, 7);
    rig_settle(&self->rig);
    assert_int_equal(self->second.refusal, FEED_UNKNOWN_SCENE);
    assert_int_equal(self->second.hellos + self->rig.rooms[0].joins, 0);
}

static void a_room_that_refuses_tells_each_subscriber_once_and_sends_no_more(void **state) {
    pair *self = *state;
    channel_refuse(self->rig.rooms[0].channel, FEED_TOO_MANY_ROOMS);
    channel_refuse(self->rig.rooms[0].channel, FEED_TOO_MANY_ROOMS);
    rig_advance(&self->rig);
    subscriber_start(&self->second, self->ports[1], "glade", "a");
    rig_settle(&self->rig);
    assert_int_equal(self->first.refusals, 1);
    assert_int_equal(self->first.frames, 1);
    assert_int_equal(self->second.refusal, FEED_TOO_MANY_ROOMS);
    assert_int_equal(self->second.frames, 0);
}

static void no_callback_follows_unsubscribing_inside_one(void **state) {
    pair *self = *state;
    self->first.leaves_after = 2;
    for (int i = 0; i < 5; i++) {
        rig_advance(&self->rig);
    }
    rig_settle(&self->rig);
    assert_int_equal(self->first.frames, 2);
    assert_null(self->rig.rooms[0].channel);
}

static void a_port_closes_with_news_in_flight_and_the_other_misses_nothing(void **state) {
    pair *self = *state;
    subscriber_start(&self->second, self->ports[1], "glade", "a");
    rig_settle(&self->rig);
    rig_advance(&self->rig);
    close_port(&self->ports[0], &self->first);
    rig_advance(&self->rig);
    rig_settle(&self->rig);
    assert_int_equal(self->first.frames, 1);
    assert_int_equal(self->second.frames, 3);
}

static void inputs_wait_for_a_poll_unless_thousands_pile_up(void **state) {
    pair *self = *state;
    const test_room *room = &self->rig.rooms[0];
    feed_join(self->first.subscription, 7);
    rig_settle(&self->rig);
    feed_input(self->first.subscription, 7, &PET);
    rig_settle(&self->rig);
    assert_int_equal(room->inputs, 0);
    feed_poll(self->rig.feed);
    assert_int_equal(room->inputs, 1);
    for (int i = 0; i < 5000; i++) {
        feed_input(self->first.subscription, 7, &PET);
    }
    rig_settle(&self->rig);
    assert_int_equal(room->inputs, 5001);
    feed_leave(self->first.subscription, 7);
}

enum { WORKERS = 4, VISITS = 50, FRAMES_IN_A_VISIT = 3 };

typedef struct worker {
    rig *rig;
    uv_thread_t thread;
    atomic_bool done;
    unsigned faults;
} worker;

/* Each visit has a port of its own, which closes while frames are still coming. */
static void visit_rooms(void *argument) {
    worker *self = argument;
    uv_loop_t loop;
    uv_loop_init(&loop);
    for (int visit = 0; visit < VISITS; visit++) {
        subscriber visitor;
        feed_port *port = rig_open_port(self->rig, &loop);
        uint32_t viewer = feed_next_viewer(self->rig->feed);
        subscriber_start(&visitor, port, "glade", visit % 2 ? "a" : "b");
        feed_join(visitor.subscription, viewer);
        feed_input(visitor.subscription, viewer, &PET);
        while (visitor.frames < FRAMES_IN_A_VISIT) {
            uv_run(&loop, UV_RUN_ONCE);
        }
        feed_leave(visitor.subscription, viewer);
        close_port(&port, &visitor);
        uv_run(&loop, UV_RUN_DEFAULT);
        self->faults += visitor.gaps + (visitor.hellos != 1);
    }
    self->faults += uv_loop_close(&loop) != 0;
    atomic_store(&self->done, true);
}

static void workers_on_threads_come_and_go_and_nothing_is_lost(void **state) {
    rig shared;
    rig_open(&shared);
    worker workers[WORKERS] = {0};
    for (worker *each = workers; each < workers + WORKERS; each++) {
        each->rig = &shared;
        assert_int_equal(uv_thread_create(&each->thread, visit_rooms, each), 0);
    }
    for (worker *each = workers; each < workers + WORKERS; each++) {
        while (!atomic_load(&each->done)) {
            rig_advance(&shared);
            uv_run(&shared.loop, UV_RUN_NOWAIT);
            uv_sleep(1);
        }
        uv_thread_join(&each->thread);
    }
    assert_int_equal(feed_last_viewer(shared.feed), WORKERS * VISITS);
    rig_close(&shared);
    assert_int_equal(shared.rooms[0].inputs + shared.rooms[1].inputs, WORKERS * VISITS);
    for (int i = 0; i < WORKERS; i++) {
        assert_int_equal(workers[i].faults, 0);
    }
}

#define WITH_PAIR(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PAIR(a_late_subscriber_gets_hello_a_keyframe_and_what_follows),
        WITH_PAIR(a_snapshot_of_the_last_frame_follows_every_200th),
        WITH_PAIR(one_who_comes_between_hello_and_its_keyframe_waits_for_it),
        WITH_PAIR(a_room_and_its_scene_stay_until_the_last_subscriber_goes),
        WITH_PAIR(a_refused_subscriber_is_told_why_and_its_viewers_reach_no_room),
        WITH_PAIR(a_room_that_refuses_tells_each_subscriber_once_and_sends_no_more),
        WITH_PAIR(no_callback_follows_unsubscribing_inside_one),
        WITH_PAIR(a_port_closes_with_news_in_flight_and_the_other_misses_nothing),
        WITH_PAIR(inputs_wait_for_a_poll_unless_thousands_pile_up),
        cmocka_unit_test(workers_on_threads_come_and_go_and_nothing_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
