#include "../check.h"

#include "gateway/limits/quota_table.h"

static void a_window_begins_with_the_first_use_and_later_ones_do_not_move_it(void **state) {
    quota_table *table = quota_table_create(60);
    quota_table_add(table, 7, 1000);
    quota_table_add(table, 7, 1059);
    assert_int_equal(quota_table_count(table, 7, 1059), 2);
    assert_int_equal(quota_table_count(table, 8, 1059), 0);
    assert_int_equal(quota_table_count(table, 7, 1060), 0);
    quota_table_add(table, 7, 1060);
    assert_int_equal(quota_table_count(table, 7, 1119), 1);
    quota_table_destroy(table);
}

static void a_flood_of_passing_keys_does_not_clear_a_busy_one(void **state) {
    quota_table *table = quota_table_create(60);
    quota_table_add(table, 7, 0);
    quota_table_add(table, 7, 0);
    for (uint64_t key = 8; key < 1000 * 1000; key++) {
        quota_table_add(table, key, 1);
    }
    assert_int_equal(quota_table_count(table, 7, 2), 2);
    quota_table_destroy(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_begins_with_the_first_use_and_later_ones_do_not_move_it),
        cmocka_unit_test(a_flood_of_passing_keys_does_not_clear_a_busy_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
