/* Rosters and a muster, with a network between them that loses batches. */
#include "../check.h"
#include "../dice.h"

#include <inttypes.h>

#include "cluster/moment.h"
#include "cluster/muster.h"
#include "cluster/roster.h"

enum { NODES = 3, IDS_TO_A_NODE = 20 };

typedef struct model {
    roster rosters[NODES];
    muster muster;
    guest_list world; /* what the muster has told it */
    uint64_t now_ns;
    size_t batches;
} model;

static void apply(void *context, const batch_entry *happened) {
    guest_list *world = context;
    if (happened->type == ENTRY_JOIN) {
        assert_true(guest_list_add(world, happened->viewer));
    } else if (happened->type == ENTRY_LEAVE) {
        assert_true(guest_list_remove(world, happened->viewer));
    } else if (happened->sent.type == INPUT_VIEWER) {
        guest_list_find(world, happened->viewer)->reduced_motion =
            (uint8_t)happened->sent.viewer.reduced_motion;
    } else {
        guest_list_find(world, happened->viewer)->has_acted = true;
    }
}

static void start(model *self) {
    *self = (model){.muster = {.apply = apply, .context = &self->world},
                    .now_ns = moment_after(0, 10000)};
    for (size_t node = 0; node < NODES; node++) {
        roster_begin_roll(&self->rosters[node]);
    }
}

static void finish(model *self) {
    for (size_t node = 0; node < NODES; node++) {
        roster_free(&self->rosters[node]);
    }
    muster_free(&self->muster);
    guest_list_free(&self->world);
}

static void report(model *self, size_t node, bool is_lost) {
    roster *from = &self->rosters[node];
    do {
        packet batch = roster_take_batch(from);
        batch.sender = node + 1;
        self->batches++;
        assert_true(batch.body.size < 2 * PACKET_PIECE_BYTES);
        if (!is_lost && muster_hear(&self->muster, &batch, self->now_ns)) {
            roster_begin_roll(from);
        }
    } while (roster_has_news(from));
}

static void pass(model *self, uint64_t ms) {
    self->now_ns = moment_after(self->now_ns, ms);
    muster_sweep(&self->muster, self->now_ns);
}

static void act_at_random(model *self, dice *chance) {
    size_t node = dice_roll(chance, NODES);
    roster *on = &self->rosters[node];
    uint32_t viewer = (uint32_t)(1 + node * IDS_TO_A_NODE + dice_roll(chance, IDS_TO_A_NODE));
    input_switch setting = dice_roll(chance, 2) ? SWITCH_ON : SWITCH_OFF;
    switch (dice_roll(chance, 6)) {
    case 0:
        roster_join(on, viewer);
        break;
    case 1:
        roster_leave(on, viewer);
        roster_join(on, viewer + NODES * IDS_TO_A_NODE * (uint32_t)(1 + dice_roll(chance, 1000)));
        break;
    case 2:
        roster_input(on, viewer, &(input){INPUT_VIEWER, .viewer.reduced_motion = setting});
        break;
    case 3:
        roster_input(on, viewer, &(input){.type = INPUT_PET});
        break;
    default:
        report(self, node, dice_roll(chance, 3) == 0);
        pass(self, dice_roll(chance, 600));
    }
}

static bool agrees(const model *self) {
    size_t total = 0;
    for (size_t node = 0; node < NODES; node++) {
        const guest_list *own = &self->rosters[node].guests;
        for (size_t i = 0; i < own->count; i++, total++) {
            const guest *known = guest_list_find(&self->world, own->items[i].id);
            if (!known || (own->items[i].reduced_motion != SWITCH_UNCHANGED &&
                           known->reduced_motion != own->items[i].reduced_motion)) {
                return false;
            }
        }
    }
    return total == self->world.count && total == self->muster.viewers;
}

static void whatever_is_lost_one_quiet_heartbeat_mends_it(void **state) {
    for (uint64_t seed = 1; seed <= 300; seed++) {
        model room;
        dice chance = {seed};
        start(&room);
        for (int left = 400; left > 0; left--) {
            act_at_random(&room, &chance);
        }
        pass(&room, MUSTER_HEARTBEAT_MS);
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
    roster_join(&room.rosters[0], 7);
    report(&room, 0, false);
    pass(&room, MUSTER_SILENCE_MS);
    assert_int_equal(room.world.count, 1);
    pass(&room, 1);
    assert_int_equal(room.world.count, 0);
    finish(&room);
}

static void a_roll_frees_the_hand_of_a_viewer_who_has_acted(void **state) {
    model room;
    start(&room);
    roster_join(&room.rosters[0], 7);
    roster_input(&room.rosters[0], 7, &(input){.type = INPUT_PET});
    report(&room, 0, false);
    assert_true(guest_list_find(&room.world, 7)->has_acted);
    report(&room, 0, true);
    report(&room, 0, false);
    assert_false(guest_list_find(&room.world, 7)->has_acted);
    finish(&room);
}

static void an_id_that_two_nodes_share_stays_while_either_has_it(void **state) {
    model room;
    start(&room);
    for (size_t node = 0; node < 2; node++) {
        roster_join(&room.rosters[node], 7);
        report(&room, node, false);
    }
    for (size_t node = 0; node < 2; node++) {
        assert_int_equal(room.world.count, 1);
        roster_leave(&room.rosters[node], 7);
        report(&room, node, false);
    }
    assert_int_equal(room.world.count, 0);
    finish(&room);
}

static void the_roll_of_a_great_crowd_goes_in_pieces(void **state) {
    model room;
    start(&room);
    for (uint32_t viewer = 1; viewer <= 100000; viewer++) {
        roster_join(&room.rosters[0], viewer);
    }
    roster_begin_roll(&room.rosters[0]);
    report(&room, 0, false);
    assert_int_equal(room.batches, 4);
    assert_true(agrees(&room));
    finish(&room);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_is_lost_one_quiet_heartbeat_mends_it),
        cmocka_unit_test(a_silent_node_loses_its_viewers_after_three_seconds),
        cmocka_unit_test(a_roll_frees_the_hand_of_a_viewer_who_has_acted),
        cmocka_unit_test(an_id_that_two_nodes_share_stays_while_either_has_it),
        cmocka_unit_test(the_roll_of_a_great_crowd_goes_in_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
