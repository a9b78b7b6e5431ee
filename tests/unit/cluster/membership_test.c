/* Viewer reporters and a membership, with a network between them that loses batches. */
#include "../check.h"
#include "../dice.h"

#include <inttypes.h>

#include "cluster/nats/boot_clock.h"
#include "cluster/viewers/membership.h"
#include "cluster/viewers/viewer_reporter.h"

enum { NODES = 3, IDS_TO_A_NODE = 20 };

typedef struct model {
    viewer_reporter reporters[NODES];
    membership membership;
    viewer_set world; /* what the membership has told it */
    uint64_t now_ns;
    size_t batches;
} model;

static void apply(void *context, const room_update *update) {
    viewer_set *world = context;
    if (update->type == UPDATE_JOIN) {
        assert_true(viewer_set_add(world, update->viewer));
    } else if (update->type == UPDATE_LEAVE) {
        assert_true(viewer_set_remove(world, update->viewer));
    } else if (update->sent.type == INPUT_VIEWER) {
        viewer_set_find(world, update->viewer)->reduced_motion =
            (uint8_t)update->sent.viewer.reduced_motion;
    } else {
        viewer_set_find(world, update->viewer)->has_acted = true;
    }
}

static void join(viewer_reporter *on, uint32_t viewer) {
    viewer_reporter_add(on, &(room_update){UPDATE_JOIN, .viewer = viewer});
}

static void send_input(viewer_reporter *on, uint32_t viewer, const input *sent) {
    viewer_reporter_add(on, &(room_update){UPDATE_INPUT, viewer, *sent});
}

static void leave(viewer_reporter *on, uint32_t viewer) {
    viewer_reporter_add(on, &(room_update){UPDATE_LEAVE, .viewer = viewer});
}

static void start(model *self) {
    *self = (model){.membership = {.apply = apply, .context = &self->world},
                    .now_ns = boot_clock_after(0, 10000)};
    for (size_t node = 0; node < NODES; node++) {
        viewer_reporter_list_all(&self->reporters[node]);
    }
}

static void finish(model *self) {
    for (size_t node = 0; node < NODES; node++) {
        viewer_reporter_free(&self->reporters[node]);
    }
    membership_free(&self->membership);
    viewer_set_free(&self->world);
}

static void report(model *self, size_t node, bool is_lost) {
    viewer_reporter *from = &self->reporters[node];
    do {
        packet batch = viewer_reporter_take_batch(from);
        batch.sender = node + 1;
        self->batches++;
        assert_true(batch.body.size < 2 * PACKET_PIECE_BYTES);
        if (!is_lost && membership_receive(&self->membership, &batch, self->now_ns)) {
            viewer_reporter_list_all(from);
        }
    } while (viewer_reporter_has_unsent(from));
}

static void pass(model *self, uint64_t ms) {
    self->now_ns = boot_clock_after(self->now_ns, ms);
    membership_sweep(&self->membership, self->now_ns);
}

static void act_at_random(model *self, dice *chance) {
    size_t node = dice_roll(chance, NODES);
    viewer_reporter *on = &self->reporters[node];
    uint32_t viewer = (uint32_t)(1 + node * IDS_TO_A_NODE + dice_roll(chance, IDS_TO_A_NODE));
    input_switch setting = dice_roll(chance, 2) ? SWITCH_ON : SWITCH_OFF;
    switch (dice_roll(chance, 6)) {
    case 0:
        join(on, viewer);
        break;
    case 1:
        leave(on, viewer);
        join(on, viewer + NODES * IDS_TO_A_NODE * (uint32_t)(1 + dice_roll(chance, 1000)));
        break;
    case 2:
        send_input(on, viewer, &(input){INPUT_VIEWER, .viewer.reduced_motion = setting});
        break;
    case 3:
        send_input(on, viewer, &(input){.type = INPUT_PET});
        break;
    default:
        report(self, node, dice_roll(chance, 3) == 0);
        pass(self, dice_roll(chance, 600));
    }
}

static bool agrees(const model *self) {
    size_t total = 0;
    for (size_t node = 0; node < NODES; node++) {
        const viewer_set *own = &self->reporters[node].viewers;
        for (size_t i = 0; i < own->count; i++, total++) {
            const viewer_entry *known = viewer_set_find(&self->world, own->items[i].id);
            if (!known || (own->items[i].reduced_motion != SWITCH_UNCHANGED &&
                           known->reduced_motion != own->items[i].reduced_motion)) {
                return false;
            }
        }
    }
    return total == self->world.count && total == self->membership.viewer_count;
}

static void whatever_is_lost_one_quiet_heartbeat_mends_it(void **state) {
    for (uint64_t seed = 1; seed <= 300; seed++) {
        model room;
        dice chance = {seed};
        start(&room);
        for (int left = 400; left > 0; left--) {
            act_at_random(&room, &chance);
        }
        pass(&room, MEMBERSHIP_HEARTBEAT_MS);
        for (size_t node = 0; node < NODES; node++) {
            report(&room, node, false);
        }
        if (!agrees(&room)) {
            fail_msg("seed %" PRIu64, seed);
        }
        finish(&room);
    }
}

static void a_silent_node_loses_its_viewers_after_three_seconds(void **state) {
    model room;
    start(&room);
    join(&room.reporters[0], 7);
    report(&room, 0, false);
    pass(&room, MEMBERSHIP_SILENCE_MS);
    assert_int_equal(room.world.count, 1);
    pass(&room, 1);
    assert_int_equal(room.world.count, 0);
    finish(&room);
}

static void a_full_list_frees_the_hand_of_a_viewer_who_has_acted(void **state) {
    model room;
    start(&room);
    join(&room.reporters[0], 7);
    send_input(&room.reporters[0], 7, &(input){.type = INPUT_PET});
    report(&room, 0, false);
    assert_true(viewer_set_find(&room.world, 7)->has_acted);
    report(&room, 0, true);
    report(&room, 0, false);
    assert_false(viewer_set_find(&room.world, 7)->has_acted);
    finish(&room);
}

static void an_id_that_two_nodes_share_stays_while_either_has_it(void **state) {
    model room;
    start(&room);
    for (size_t node = 0; node < 2; node++) {
        join(&room.reporters[node], 7);
        report(&room, node, false);
    }
    for (size_t node = 0; node < 2; node++) {
        assert_int_equal(room.world.count, 1);
        leave(&room.reporters[node], 7);
        report(&room, node, false);
    }
    assert_int_equal(room.world.count, 0);
    finish(&room);
}

static void the_full_list_of_a_great_crowd_goes_in_pieces(void **state) {
    model room;
    start(&room);
    for (uint32_t viewer = 1; viewer <= 100000; viewer++) {
        join(&room.reporters[0], viewer);
    }
    viewer_reporter_list_all(&room.reporters[0]);
    report(&room, 0, false);
    assert_int_equal(room.batches, 4);
    assert_true(agrees(&room));
    finish(&room);
}

/* Sends node 0's next batch to the owner if it is still running, and always to the successor. */
static void report_in_handover(model *self, membership *running, buffer *backlog) {
    packet batch = viewer_reporter_take_batch(&self->reporters[0]);
    batch.sender = 1;
    packet_bundle_add(backlog, &batch);
    if (running) {
        assert_false(membership_receive(running, &batch, self->now_ns));
    }
}

static void a_successor_applies_each_batch_that_the_owner_did_not(void **state) {
    model room, next;
    buffer lists = {0}, backlog = {0};
    start(&room);
    start(&next);
    join(&room.reporters[0], 7);
    send_input(&room.reporters[0], 7,
               &(input){.type = INPUT_VIEWER, .viewer.reduced_motion = SWITCH_ON});
    send_input(&room.reporters[0], 7, &(input){.type = INPUT_PET});
    report_in_handover(&room, &room.membership, &backlog);
    membership_write_lists(&room.membership, &lists);
    join(&room.reporters[0], 8);
    send_input(&room.reporters[0], 8, &(input){.type = INPUT_PET});
    report_in_handover(&room, NULL, &backlog);

    membership_receive_bundle(&next.membership, span_of(&lists), next.now_ns);
    membership_receive_bundle(&next.membership, span_of(&backlog), next.now_ns);
    assert_int_equal(viewer_set_find(&next.world, 7)->reduced_motion, SWITCH_ON);
    assert_false(viewer_set_find(&next.world, 7)->has_acted);
    assert_true(viewer_set_find(&next.world, 8)->has_acted);
    report_in_handover(&room, &next.membership, &backlog); /* needs no roll call */
    buffer_free(&lists);
    buffer_free(&backlog);
    finish(&room);
    finish(&next);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_is_lost_one_quiet_heartbeat_mends_it),
        cmocka_unit_test(a_silent_node_loses_its_viewers_after_three_seconds),
        cmocka_unit_test(a_full_list_frees_the_hand_of_a_viewer_who_has_acted),
        cmocka_unit_test(an_id_that_two_nodes_share_stays_while_either_has_it),
        cmocka_unit_test(the_full_list_of_a_great_crowd_goes_in_pieces),
        cmocka_unit_test(a_successor_applies_each_batch_that_the_owner_did_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
