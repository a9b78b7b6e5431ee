#include "../check.h"

#include "gateway/limits/capacity.h"
#include "gateway/net/endpoint.h"
#include "gateway/workers/lws_adapter.h"

#define CGROUPS "tests/unit/gateway/cgroups"

static void a_quota_is_found_on_a_parent_under_either_version_of_cgroups(void **state) {
    assert_near(capacity_quota(CGROUPS "/v2/membership", CGROUPS "/v2"), 1.5, 0);
    assert_near(capacity_quota(CGROUPS "/v1/membership", CGROUPS "/v1"), 3, 0);
    assert_near(capacity_quota(CGROUPS "/v1/membership", CGROUPS "/v2"), 0, 0);
    assert_near(capacity_quota(CGROUPS "/none", CGROUPS), 0, 0);
}

static void a_huge_descriptor_limit_is_lowered_to_what_is_needed(void **state) {
    gateway_settings settings = gateway_default_settings();
    const uint64_t limits[] = {1 << 30, UINT64_MAX};
    for (size_t i = 0; i < 2; i++) {
        capacity_plan allowed = capacity_divide(&settings, 2, limits[i]);
        assert_int_equal(allowed.viewers, 20000);
        assert_int_equal(allowed.connections, 20000 + settings.limits.requests);
        assert_in_range(allowed.descriptors, allowed.connections, 30000);
    }
}

static void under_any_limit_a_full_server_can_still_answer_a_request(void **state) {
    gateway_settings settings = gateway_default_settings();
    for (uint64_t limit = 34; limit < 30000; limit++) {
        capacity_plan allowed = capacity_divide(&settings, 64, limit);
        assert_in_range(allowed.viewers, 1, allowed.connections - 1);
        assert_in_range(allowed.descriptors, allowed.connections + 6 * allowed.workers, limit);
    }
    assert_true(capacity_divide(&settings, 1, 20000).viewers > 18000);
    assert_int_equal(capacity_divide(&settings, 1, 20).connections, 0);
}

static void workers_follow_the_cores_unless_they_are_set(void **state) {
    gateway_settings settings = gateway_default_settings();
    assert_int_equal(capacity_divide(&settings, 1, 1024).workers, 1);
    assert_int_equal(capacity_divide(&settings, 4, 1024).workers, 4);
    assert_int_equal(capacity_divide(&settings, 96, 1024).workers, 8);
    settings.workers = 12;
    assert_int_equal(capacity_divide(&settings, 1, 1024).workers, 12);
}

static void the_direct_write_is_not_trusted_on_an_unknown_version(void **state) {
    assert_true(lws_adapter_allows_direct_write("4.1.6-"));
    assert_false(lws_adapter_allows_direct_write("4.10.0"));
    assert_false(lws_adapter_allows_direct_write("5.0.0"));
}

static void an_address_to_listen_on_has_several_forms(void **state) {
    const char *cases[][2] = {
        {"localhost:80", "http://localhost:80/"},
        {"[::1]:0", "http://[::1]:0/"},
        {":8404", "http://0.0.0.0:8404/"},
        {"8404", "http://127.0.0.1:8404/"},
        {"localhost", NULL},
        {"::1:80", NULL},
        {"a:65536", NULL},
        {"http://a:80", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        endpoint place;
        buffer text = {0};
        assert_int_equal(endpoint_read(&place, cases[i][0], "--listen", &text), !!cases[i][1]);
        if (cases[i][1]) {
            endpoint_write_url(&place, false, &text);
            assert_string_equal(buffer_text(&text), cases[i][1]);
        }
        buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quota_is_found_on_a_parent_under_either_version_of_cgroups),
        cmocka_unit_test(a_huge_descriptor_limit_is_lowered_to_what_is_needed),
        cmocka_unit_test(under_any_limit_a_full_server_can_still_answer_a_request),
        cmocka_unit_test(workers_follow_the_cores_unless_they_are_set),
        cmocka_unit_test(the_direct_write_is_not_trusted_on_an_unknown_version),
        cmocka_unit_test(an_address_to_listen_on_has_several_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
