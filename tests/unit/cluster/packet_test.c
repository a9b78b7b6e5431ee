#include "../check.h"

#include <string.h>

#include "cluster/nats/jetstream_reply.h"
#include "cluster/rooms/room_link.h"

/* Nodes of two releases meet during an upgrade, and buckets outlive both: these never change. */
static const uint8_t STORED[] = {
    1,    'C',                             /* version, type */
    0x11, 0x22, 0, 0, 0,   0,   0,   0x88, /* sender */
    7,    0,    0, 0,                      /* epoch */
    3,    0,    0, 0, 0,   0,   0,   0,    /* serial */
    0,    1,    0, 0, 0,   0,   0,   0,    /* total */
    1,    0,    0, 0, 'h', 'b', 'b',       /* the head's size, head, body */
};

static span text(const char *bytes) {
    return (span){(const uint8_t *)bytes, strlen(bytes)};
}

static void a_packet_of_version_1_is_written_and_read_as_ever(void **state) {
    buffer out = {0};
    packet_write(&(packet){PACKET_CHECKPOINT, 0x8800000000002211, 7, .serial = 3, .total = 256,
                           .head = text("h"), .body = text("bb")},
                 &out);
    assert_int_equal(out.size, sizeof STORED);
    assert_memory_equal(out.bytes, STORED, sizeof STORED);

    packet read;
    assert_true(packet_read(&read, (span){STORED, sizeof STORED}));
    buffer_clear(&out);
    packet_write(&read, &out);
    assert_memory_equal(out.bytes, STORED, sizeof STORED);
    buffer_free(&out);
}

static void a_packet_that_is_cut_short_or_of_another_version_is_refused(void **state) {
    packet read;
    for (size_t size = 0; size < sizeof STORED - 2; size++) {
        assert_false(packet_read(&read, (span){STORED, size}));
    }
    uint8_t newer[sizeof STORED];
    memcpy(newer, STORED, sizeof STORED);
    newer[0] = PACKET_VERSION + 1;
    assert_false(packet_read(&read, (span){newer, sizeof newer}));
}

static void any_scene_name_makes_a_key_of_two_tokens(void **state) {
    char key[ROOM_KEY_SIZE];
    room_link_write_key(&(room_address){"a.b *>=\xc3\xa9", "main"}, key);
    assert_string_equal(key, "a=2eb=20=2a=3e=3d=c3=a9.main");

    room_address longest = {0};
    memset(longest.scene, '.', FEED_NAME_MAX);
    memset(longest.room, 'r', FEED_NAME_MAX);
    room_link_write_key(&longest, key);
    assert_string_equal(strchr(key, '.') + 1, longest.room);
}

static void a_stored_value_comes_with_its_revision(void **state) {
    jetstream_reply reply =
        jetstream_reply_read(text("{\"message\":{\"seq\":12,\"data\":\"bWVhZA==\"}}"));
    assert_int_equal(reply.status, REPLY_OK);
    assert_int_equal(reply.revision, 12);
    assert_int_equal(reply.value.size, 4);
    assert_memory_equal(reply.value.bytes, "mead", 4);
    buffer_free(&reply.value);
}

static void errors_are_told_apart_and_nonsense_is_a_failure(void **state) {
    const struct {
        const char *json;
        reply_status status;
    } cases[] = {
        {"{\"error\":{\"err_code\":10071},\"seq\":0}", REPLY_CONFLICT},
        {"{\"error\":{\"err_code\":10037}}", REPLY_NO_KEY},
        {"{\"error\":{\"err_code\":10059}}", REPLY_NO_BUCKET},
        {"{\"error\":7}", REPLY_FAILED},
        {"{\"message\":{\"data\":\"abc\"}}", REPLY_FAILED},
        {"[]", REPLY_FAILED},
        {"", REPLY_FAILED},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(jetstream_reply_read(text(cases[i].json)).status, cases[i].status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packet_of_version_1_is_written_and_read_as_ever),
        cmocka_unit_test(a_packet_that_is_cut_short_or_of_another_version_is_refused),
        cmocka_unit_test(any_scene_name_makes_a_key_of_two_tokens),
        cmocka_unit_test(a_stored_value_comes_with_its_revision),
        cmocka_unit_test(errors_are_told_apart_and_nonsense_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
