#include "../check.h"

#include <string.h>

#include "cluster/nats/server_list.h"

static server_list list;

static void a_bare_host_gets_the_usual_port(void **state) {
    assert_null(server_list_read(&list, "nats.example.org"));
    assert_int_equal(list.count, 1);
    assert_string_equal(list.items[0].label, "nats.example.org:4222");
    assert_false(list.items[0].tls);
}

static void each_server_of_a_list_has_its_own_scheme_and_credentials(void **state) {
    assert_null(server_list_read(&list, "TLS://me:p%2Cw@:/%zz@[::1]:7/, nats://token@b"));
    assert_int_equal(list.count, 2);
    assert_true(list.items[0].tls);
    assert_string_equal(list.items[0].host, "::1");
    assert_string_equal(list.items[0].label, "[::1]:7");
    assert_string_equal(list.items[0].user, "me");
    assert_string_equal(list.items[0].password, "p,w@:/%zz");
    assert_string_equal(list.items[1].user, "token");
    assert_string_equal(list.items[1].password, "");
}

static void a_malformed_url_is_refused(void **state) {
    const char *const wrong[] = {
        "",           "nats://",        "http://a",    "nats://a:",         "nats://a:0",
        "nats://a:x", "nats://a:65536", "nats://a:+1", "nats://a:1/x",      "nats://[::1",
        "nats://@a",  "nats://a b",     "nats://a,",   "nats://me:12,34@a",
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_non_null(server_list_read(&list, wrong[i]));
    }
}

static void what_would_not_fit_is_refused(void **state) {
    char text[2 * SERVER_SECRET_SIZE] = {0};
    memset(text, 'a', SERVER_HOST_SIZE);
    assert_non_null(server_list_read(&list, text));
    memset(text, 'a', SERVER_SECRET_SIZE);
    memcpy(text + SERVER_SECRET_SIZE, "@h", sizeof "@h");
    assert_non_null(server_list_read(&list, text));
    assert_null(server_list_read(&list, text + 1));

    const size_t each = strlen("nats://a,");
    for (size_t i = 0; i <= SERVERS_MAX; i++) {
        memcpy(text + i * each, "nats://a,", each + 1);
    }
    text[(SERVERS_MAX + 1) * each - 1] = 0;
    assert_non_null(server_list_read(&list, text));
    assert_null(server_list_read(&list, text + each));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_host_gets_the_usual_port),
        cmocka_unit_test(each_server_of_a_list_has_its_own_scheme_and_credentials),
        cmocka_unit_test(a_malformed_url_is_refused),
        cmocka_unit_test(what_would_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
