#include "../check.h"

#include <string.h>

#include "gateway/config/access_rules.h"

static ip_address address(const char *text) {
    ip_address read;
    assert_true(ip_read(&read, string_view_of(text)));
    return read;
}

static bool same(ip_address a, ip_address b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static void a_network_holds_the_addresses_under_its_prefix(void **state) {
    ip_set set = {0};
    assert_true(ip_set_add(&set, string_view_of("198.51.100.64/27")));
    assert_true(ip_set_add(&set, string_view_of("2001:db8::/33")));
    assert_true(ip_set_add(&set, string_view_of("192.0.2.1")));
    const char *inside[] = {"198.51.100.64", "198.51.100.95", "::ffff:192.0.2.1",
                            "2001:db8:7fff::"};
    const char *outside[] = {"198.51.100.63", "198.51.100.96", "192.0.2.2", "2001:db8:8000::"};
    for (size_t i = 0; i < 4; i++) {
        assert_true(ip_set_has(&set, address(inside[i])));
        assert_false(ip_set_has(&set, address(outside[i])));
    }
    ip_set_free(&set);
}

static void what_is_no_network_is_refused(void **state) {
    const char *wrong[] = {"",    "example.org", "192.0.2",      "192.0.2.0/33", "192.0.2.0/",
                           "/24", "::/129",      "192.0.2.0/-1", "192.0.2.0/8/8"};
    ip_set set = {0};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_false(ip_set_add(&set, string_view_of(wrong[i])));
    }
    assert_int_equal(set.count, 0);
}

static void ipv6_counts_by_its_first_64_bits_and_ipv4_by_all(void **state) {
    ip_address home = ip_keep_prefix(address("2001:db8:0:1::1"), 64);
    assert_true(same(home, ip_keep_prefix(address("2001:db8:0:1:ffff::9"), 64)));
    assert_false(same(home, ip_keep_prefix(address("2001:db8:0:2::1"), 64)));
    assert_false(
        same(ip_keep_prefix(address("192.0.2.1"), 64), ip_keep_prefix(address("192.0.2.2"), 64)));
}

static void forwarded_addresses_are_believed_only_as_far_as_proxies_wrote_them(void **state) {
    ip_set proxies = {0};
    ip_set_add(&proxies, string_view_of("203.0.113.0/24"));
    const struct {
        const char *peer, *header, *client;
    } cases[] = {
        {"192.0.2.1", "198.51.100.1", "192.0.2.1"},
        {"203.0.113.1", NULL, "203.0.113.1"},
        {"203.0.113.1", "127.0.0.1, 192.0.2.1", "192.0.2.1"},
        {"203.0.113.1", "127.0.0.1,192.0.2.1 , 203.0.113.2", "192.0.2.1"},
        {"203.0.113.1", "192.0.2.1:4000", "192.0.2.1"},
        {"203.0.113.1", "[2001:db8::1]:4000", "2001:db8::1"},
        {"203.0.113.1", "127.0.0.1, unknown", "::"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ip_address client = ip_client_behind(address(cases[i].peer), cases[i].header, &proxies);
        assert_true(same(client, address(cases[i].client)));
    }
    ip_set_free(&proxies);
}

static void an_origin_must_be_listed_whole_or_be_our_own(void **state) {
    const char *items[] = {"https://a.example/, https://B.example:8443"};
    gateway_settings settings = gateway_default_settings();
    settings.allowed_origins = (text_list){.items = items, .count = 1};
    access_rules rules;
    buffer error = {0};
    assert_true(access_rules_read(&rules, &settings, &error));
    assert_true(access_rules_allows_origin(&rules, "https://a.example", "us.example"));
    assert_true(access_rules_allows_origin(&rules, "https://b.example:8443", "us.example"));
    assert_true(access_rules_allows_origin(&rules, "https://us.example", "us.example"));
    assert_true(access_rules_allows_origin(&rules, NULL, "us.example"));
    assert_false(access_rules_allows_origin(&rules, "http://a.example", "us.example"));
    assert_false(access_rules_allows_origin(&rules, "https://a.example.test", "us.example"));
    assert_false(access_rules_allows_origin(&rules, "https://b.example", "us.example"));
    assert_false(access_rules_allows_origin(&rules, "null", NULL));
    access_rules_free(&rules);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_network_holds_the_addresses_under_its_prefix),
        cmocka_unit_test(what_is_no_network_is_refused),
        cmocka_unit_test(ipv6_counts_by_its_first_64_bits_and_ipv4_by_all),
        cmocka_unit_test(forwarded_addresses_are_believed_only_as_far_as_proxies_wrote_them),
        cmocka_unit_test(an_origin_must_be_listed_whole_or_be_our_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
