#include "../check.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cluster/nats/boot_clock.h"
#include "cluster/nats/nats_thread.h"

enum { PATIENCE_MS = 60000 };

static const char GREETING[] = "INFO {\"proto\":1,\"max_payload\":1000}\r\n";

static int listen_on_loopback(char *url, size_t url_size) {
    struct sockaddr_in request = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(listener >= 0 && bind(listener, (struct sockaddr *)&request, sizeof request) == 0 &&
                listen(listener, 1) == 0);
    getsockname(listener, (struct sockaddr *)&request, &(socklen_t){sizeof request});
    snprintf(url, url_size, "127.0.0.1:%u", ntohs(request.sin_port));
    return listener;
}

static void say(int client, const char *text) {
    assert_int_equal(write(client, text, strlen(text)), strlen(text));
}

static void receive_until(int client, const char *text, buffer *heard) {
    while (!strstr(buffer_text(heard), text)) {
        char byte;
        assert_int_equal(read(client, &byte, 1), 1);
        buffer_add(heard, &byte, 1);
    }
}

static void publish(nats_thread *through, const char *subject, uint64_t deadline_ns) {
    nats_thread_post(through, &(nats_job){JOB_PUBLISH, memory_copy_text(subject),
                                          shared_buffer_make("x", 1), .deadline_ns = deadline_ns});
    nats_thread_wake(through);
}

/* Nothing is published until the server has answered the sign-in, so the jobs wait. */
static void what_has_waited_past_its_deadline_is_not_published(void **state) {
    char url[32];
    int listener = listen_on_loopback(url, sizeof url);
    uv_loop_t loop;
    mailbox events;
    uv_loop_init(&loop);
    mailbox_open(&events, &loop, sizeof(nats_event), NULL, NULL);
    nats_thread *self =
        nats_thread_start(&(nats_settings){url, .log = &(logger){0}}, "inbox", &events);

    buffer heard = {0};
    int client = accept(listener, NULL, NULL);
    close(listener);
    say(client, GREETING);
    receive_until(client, "PING\r\n", &heard);
    publish(self, "stale", boot_clock_now());
    publish(self, "fresh", boot_clock_in(PATIENCE_MS));
    say(client, "PONG\r\n");
    receive_until(client, "PUB fresh", &heard);
    assert_null(strstr(buffer_text(&heard), "PUB stale"));

    close(client);
    assert_true(nats_thread_stop(self));
    size_t count;
    for (const nats_event *left = mailbox_collect(&events, &count); count > 0; count--) {
        nats_thread_finish_event(self, left++);
    }
    nats_thread_free(self);
    mailbox_close(&events, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    mailbox_free(&events);
    buffer_free(&heard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_has_waited_past_its_deadline_is_not_published),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
