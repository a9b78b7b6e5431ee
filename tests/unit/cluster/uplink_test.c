#include "../check.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cluster/moment.h"
#include "cluster/uplink.h"

enum { PATIENCE_MS = 60000 };

static const char GREETING[] = "INFO {\"proto\":1,\"max_payload\":1000}\r\n";

static int listen_on_loopback(char *url, size_t url_size) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(listener >= 0 && bind(listener, (struct sockaddr *)&place, sizeof place) == 0 &&
                listen(listener, 1) == 0);
    getsockname(listener, (struct sockaddr *)&place, &(socklen_t){sizeof place});
    snprintf(url, url_size, "127.0.0.1:%u", ntohs(place.sin_port));
    return listener;
}

static void say(int client, const char *text) {
    assert_int_equal(write(client, text, strlen(text)), strlen(text));
}

static void hear_until(int client, const char *text, buffer *heard) {
    while (!strstr(buffer_text(heard), text)) {
        char byte;
        assert_int_equal(read(client, &byte, 1), 1);
        buffer_add(heard, &byte, 1);
    }
}

static void publish(uplink *through, const char *subject, uint64_t deadline_ns) {
    uplink_post(through, &(uplink_order){ORDER_PUBLISH, memory_copy_text(subject),
                                         shared_buffer_make("x", 1), .deadline_ns = deadline_ns});
    uplink_wake(through);
}

/* Nothing is published until the server has answered the sign-in, so the orders wait. */
static void what_has_waited_past_its_deadline_is_not_published(void **state) {
    char url[32];
    int listener = listen_on_loopback(url, sizeof url);
    uv_loop_t loop;
    mailbox reports;
    uv_loop_init(&loop);
    mailbox_open(&reports, &loop, sizeof(uplink_report), NULL, NULL);
    uplink *self = uplink_start(&(dial_settings){url, .log = &(logger){0}}, "inbox", &reports);

    buffer heard = {0};
    int client = accept(listener, NULL, NULL);
    close(listener);
    say(client, GREETING);
    hear_until(client, "PING\r\n", &heard);
    publish(self, "stale", moment_now());
    publish(self, "fresh", moment_in(PATIENCE_MS));
    say(client, "PONG\r\n");
    hear_until(client, "PUB fresh", &heard);
    assert_null(strstr(buffer_text(&heard), "PUB stale"));

    close(client);
    assert_true(uplink_stop(self));
    size_t count;
    for (const uplink_report *left = mailbox_collect(&reports, &count); count > 0; count--) {
        uplink_finish_report(self, left++);
    }
    uplink_free(self);
    mailbox_close(&reports, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    mailbox_free(&reports);
    buffer_free(&heard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_has_waited_past_its_deadline_is_not_published),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
