#include "../check.h"
#include "../dice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "protocol/message.h"
#include "protocol/stream.h"

enum { SEEDS = 200, FRAMES = 24, MOST_FIELDS = 6 };

static const char *const NAMES[] = {"a", "b", "c", "d", "e", "f", NULL};

static size_t random_fields(dice *luck, field *fields) {
    size_t count = dice_roll(luck, MOST_FIELDS + 1);
    for (size_t i = 0; i < count; i++) {
        fields[i] = (field){.name = NAMES[i], .names = NAMES};
        fields[i].type = (field_type)dice_roll(luck, FIELD_ID + 1);
        fields[i].predictor = (predictor)dice_roll(luck, 2);
        fields[i].quantum = 1.0 / (double)(1 + dice_roll(luck, 1000));
        fields[i].bits = 1 + (unsigned)dice_roll(luck, 30);
    }
    return count;
}

static layout random_layout(dice *luck) {
    layout made = {0};
    field fields[MOST_FIELDS];
    for (size_t i = dice_roll(luck, 7); i > 0; i--) {
        size_t capacity = dice_roll(luck, 2) ? dice_roll(luck, 40) : 0;
        layout_add_group(&made, NAMES[i - 1], NULL, capacity, fields, random_fields(luck, fields));
    }
    for (size_t i = 1 + dice_roll(luck, 4); i > 0; i--) {
        layout_add_event(&made, NAMES[i], fields, random_fields(luck, fields));
    }
    return made;
}

/* Mostly stillness and small moves, with leaps to anywhere and to the very ends. */
static int32_t random_move(dice *luck, int32_t from) {
    switch (dice_roll(luck, 8)) {
    case 0:
        return (int32_t)dice_roll(luck, 1ULL << 32);
    case 1:
        return dice_roll(luck, 2) ? INT32_MAX : INT32_MIN;
    case 2:
    case 3:
        return (int32_t)((uint32_t)from + dice_roll(luck, 9) - 4);
    default:
        return from;
    }
}

static void move_slots(dice *luck, const layout *fields, int32_t *slots) {
    for (size_t i = 0; i < fields->slot_count; i++) {
        slots[i] = random_move(luck, slots[i]);
    }
    for (size_t g = 0; g < fields->group_count; g++) {
        const group *each = &fields->groups[g];
        for (size_t i = 0; i < each->field_count * group_rows(each); i++) {
            unsigned spare = 32 - field_width(&each->fields[i / group_rows(each)]);
            int32_t *slot = &slots[group_slot(each, 0, i)];
            *slot = (int32_t)((uint32_t)*slot << spare) >> spare;
        }
    }
}

static size_t random_events(dice *luck, const stream *encoder, stream_event *events) {
    size_t count = dice_roll(luck, 4);
    memset(events, 0, count * sizeof *events);
    for (size_t i = 0; i < count; i++) {
        events[i].kind = (uint8_t)dice_roll(luck, encoder->layout->event_kind_count);
        events[i].age_steps = (uint8_t)dice_roll(luck, encoder->steps_per_frame);
        for (size_t f = 0; f < encoder->layout->event_kinds[events[i].kind].field_count; f++) {
            events[i].slots[f] = random_move(luck, 0);
        }
    }
    return count;
}

static bool holds(const stream *decoder, const int32_t *slots, const stream_event *events,
                  size_t count) {
    bool same = memcmp(decoder->slots, slots, decoder->layout->slot_count * sizeof *slots) == 0 &&
                decoder->event_count == count;
    for (size_t i = 0; same && i < count; i++) {
        const stream_event *read = &decoder->events[i];
        same = read->kind == events[i].kind && read->age_steps == events[i].age_steps &&
               memcmp(read->slots, events[i].slots, sizeof read->slots) == 0;
    }
    return same;
}

/* Before every frame a newcomer joins, by a keyframe from the one before, with the layout as
 * `hello` gave it. All must then hold exactly what was encoded. */
static bool decodes_exactly(uint64_t seed) {
    static const unsigned RATES[] = {10, 20, 30, 60};
    dice luck = {seed};
    layout fields = random_layout(&luck);
    buffer message = {0};
    hello greeting;
    hello_write(1, RATES[seed % 4], "scene", NULL, &fields, &message);
    assert_null(hello_read(&greeting, message.bytes, message.size));

    int32_t *slots = memory_take(fields.slot_count, sizeof *slots);
    stream streams[FRAMES + 1];
    stream_init(&streams[0], &fields, greeting.rate);
    move_slots(&luck, &fields, slots);
    stream_start(&streams[0], dice_roll(&luck, 1ULL << 40), slots);

    bool exact = true;
    for (size_t newest = 1; newest <= FRAMES; newest++) {
        buffer_clear(&message);
        stream_write_keyframe(&streams[newest - 1], &message);
        stream_init(&streams[newest], &greeting.layout, greeting.rate);
        stream_read(&streams[newest], message.bytes, message.size);

        stream_event events[4];
        size_t count = random_events(&luck, &streams[0], events);
        move_slots(&luck, &fields, slots);
        buffer_clear(&message);
        stream_write_delta(&streams[0], slots, events, count, &message);
        for (size_t i = 1; i <= newest; i++) {
            exact &= stream_read(&streams[i], message.bytes, message.size) == STREAM_OK &&
                     holds(&streams[i], slots, events, count);
        }
    }
    for (size_t i = 0; i <= FRAMES; i++) {
        stream_free(&streams[i]);
    }
    free(slots);
    buffer_free(&message);
    layout_free(&greeting.layout);
    layout_free(&fields);
    return exact;
}

static void decoding_is_exact_for_any_layout_and_any_moment_of_joining(void **state) {
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        if (!decodes_exactly(seed)) {
            fail_msg("seed %u", seed);
        }
    }
}

static void steady_motion_costs_nothing_and_one_delta_a_second_is_checked(void **state) {
    enum { ROWS = 1000, BARE_SIZE = 3 };
    const field x = {.name = "x", .quantum = 1, .predictor = PREDICT_LINEAR};
    layout fields = {0};
    layout_add_group(&fields, "things", NULL, ROWS, &x, 1);
    int32_t slots[2 * ROWS] = {0};
    stream encoder;
    stream_init(&encoder, &fields, 20);
    stream_start(&encoder, 1, slots);

    buffer frame = {0};
    size_t checked = 0;
    for (int i = 1; i <= 60; i++) {
        for (int row = 0; row < ROWS; row++) {
            slots[row] = 1;
            slots[ROWS + row] = i * row;
        }
        buffer_clear(&frame);
        stream_write_delta(&encoder, slots, NULL, 0, &frame);
        bool has_checksum = buffer_text(&frame)[0] == MESSAGE_CHECKED_DELTA;
        checked += has_checksum;
        assert_true(i == 1 || frame.size == BARE_SIZE + (has_checksum ? 4 : 0));
    }
    assert_int_equal(checked, 3);
    buffer_free(&frame);
    stream_free(&encoder);
    layout_free(&fields);
}

static void quantising_rounds_saturates_and_wraps_angles(void **state) {
    const field eighths = {.type = FIELD_NUMBER, .quantum = 0.125};
    assert_int_equal(field_quantise(&eighths, 1.06), 8);
    assert_int_equal(field_quantise(&eighths, -1.07), -9);
    assert_int_equal(field_quantise(&eighths, 1e300), INT32_MAX);
    assert_int_equal(field_quantise(&eighths, -INFINITY), INT32_MIN);
    assert_int_equal(field_quantise(&eighths, NAN), 0);

    const field angle = {.type = FIELD_ANGLE, .bits = 8};
    assert_near(field_value(&angle, field_quantise(&angle, -M_PI / 2)), 1.5 * M_PI, 1e-12);
    assert_near(field_value(&angle, field_quantise(&angle, 9 * M_PI)), M_PI, 1e-12);

    const field id = {.type = FIELD_ID};
    assert_near(field_value(&id, field_quantise(&id, 4e9)), 4e9, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoding_is_exact_for_any_layout_and_any_moment_of_joining),
        cmocka_unit_test(steady_motion_costs_nothing_and_one_delta_a_second_is_checked),
        cmocka_unit_test(quantising_rounds_saturates_and_wraps_angles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
