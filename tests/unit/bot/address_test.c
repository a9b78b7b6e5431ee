#include <string.h>

#include "../check.h"
#include "clients/bot/socket/address.h"

static void assert_dials(const char *url, unsigned room_number, const char *expected) {
    address server;
    assert_null(address_read(&server, url));
    buffer text = {0};
    buffer_add_text(&text, server.secure ? "wss://" : "ws://");
    address_write_authority(&server, &text);
    address_write_target(&server, room_number, &text);
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

static void assert_refused(const char *url, const char *word) {
    address server;
    const char *problem = address_read(&server, url);
    assert_non_null(problem);
    assert_non_null(strstr(problem, word));
}

static void a_page_address_leads_to_its_socket(void **state) {
    (void)state;
    assert_dials("http://127.0.0.1:8404/", 0, "ws://127.0.0.1:8404/ws");
    assert_dials("localhost:8404", 0, "ws://localhost:8404/ws");
    assert_dials("HTTPS://example.org?scene=404&room=a#top", 0,
                 "wss://example.org/ws?scene=404&room=a");
    assert_dials("https://example.org:443/a/b/?room=x", 0, "wss://example.org/a/b/ws?room=x");
    assert_dials("http://example.org/news", 0, "ws://example.org/news/ws");
    assert_dials("example.org/?from=http://a@b", 0, "ws://example.org/ws?from=http://a@b");
}

static void a_socket_address_is_kept(void **state) {
    (void)state;
    assert_dials("ws://example.org:81/ws?room=x", 0, "ws://example.org:81/ws?room=x");
    assert_dials("wss://example.org/a/ws/", 0, "wss://example.org/a/ws");
    assert_dials("ws://[::1]:8404", 0, "ws://[::1]:8404/ws");
}

static void a_room_number_follows_the_rooms_name(void **state) {
    (void)state;
    assert_dials("ws://h", 7, "ws://h/ws?room=main-7");
    assert_dials("ws://h/?room=big&scene=404", 12, "ws://h/ws?scene=404&room=big-12");
    assert_dials("ws://h/?room=&bedroom=1", 1, "ws://h/ws?bedroom=1&room=main-1");
}

static void a_mistake_is_named(void **state) {
    (void)state;
    assert_refused("", "no host");
    assert_refused("http:///ws", "no host");
    assert_refused("ftp://example.org", "must start with");
    assert_refused("http://example.org:0/", "port");
    assert_refused("http://example.org:65536/", "port");
    assert_refused("http://example.org:99999999999999999999/", "port");
    assert_refused("http://example.org:80a/", "port");
    assert_refused("http://::1:8404/", "brackets");
    assert_refused("http://[::1/", "closing bracket");
    assert_refused("http://me:secret@example.org/", "password");
    assert_refused("http://example.org/\r\nCookie:x", "control character");

    char url[2 * ADDRESS_PART_MAX] = "h/";
    memset(url + 2, 'a', ADDRESS_PART_MAX - 3);
    assert_refused(url, "too long");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_page_address_leads_to_its_socket),
        cmocka_unit_test(a_socket_address_is_kept),
        cmocka_unit_test(a_room_number_follows_the_rooms_name),
        cmocka_unit_test(a_mistake_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
