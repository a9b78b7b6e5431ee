/* Lines: a request's path, the values of its query, and its headers. Each request gets a
 * well-formed answer that holds none of its markup, in an encoding that it named. Each handshake is
 * refused, or joins a scene that exists in a room with a valid name. */
#define _GNU_SOURCE /* strcasestr */

#include <assert.h>
#include <stdlib.h>

#include "gateway/http/admission.h"
#include "gateway/http/routes.h"
#include "lines.h"

enum { PATH, SCENE, ROOM, ACCEPT_ENCODING, IF_NONE_MATCH, SUBPROTOCOLS, VERSION, FORWARDED_FOR };

#define BODY(text) \
    { (const uint8_t *)(text), sizeof(text) - 1 }

static const asset ASSETS[] = {
    {"page.html", "text/html", "1", BODY("{{root}} {{scene}} {{room}} {{home}}")},
    {"embed.js", "text/javascript", "abc", BODY("plain"), BODY("gzip"), BODY("br")},
    {"assets/a.js", "text/javascript", "def", BODY("plain"), BODY("gzip")},
};

static void check_encoding(const char *head, const char *header, const char *name,
                           const char *accepted) {
    assert(!strstr(head, header) ||
           (accepted && (strcasestr(accepted, name) || strchr(accepted, '*'))));
}

static void check_answer(const routes *site, const request *req) {
    response out = {0};
    routes_answer(site, req, &out);
    const char *head = buffer_text(&out.head);
    const char *blank_line = strstr(head, "\r\n\r\n");
    assert(blank_line && strncmp(head, "HTTP/1.1 ", strlen("HTTP/1.1 ")) == 0);
    const char *body = blank_line + strlen("\r\n\r\n");
    size_t body_size = strlen(body) + out.body_size;

    const char *length = strstr(head, "Content-Length: ");
    if (length) {
        assert(strtoul(length + strlen("Content-Length: "), NULL, 10) == body_size);
    } else {
        assert(strstr(head, " 304 ") && req->if_none_match && body_size == 0);
    }
    assert(!strstr(head, "text/html") || !strpbrk(body, "<>\"'"));
    check_encoding(head, "Content-Encoding: br", "br", req->accept_encoding);
    check_encoding(head, "Content-Encoding: gzip", "gzip", req->accept_encoding);
    response_free(&out);
}

static void check_handshake(const routes *site, const request *req) {
    access_rules rules = {0};
    ip_set_add(&rules.proxies, string_view_of("::/120"));
    admission door = {site->settings, &rules, feed_scene_cache(site->rooms),
                      limiter_create(&site->settings->limits, 64, &rules)};
    permit held;
    room_address room;
    assert(limiter_admit_request(door.limiter, (ip_address){0}, &held) == REASON_NONE);
    bool has_joined = admission_check(&door, req, &held, &room) == REASON_NONE;
    assert(limiter_count(door.limiter).viewers == has_joined);
    if (has_joined) {
        assert(strcmp(room.scene, "meadow") == 0 && room_name_is_valid(room.room));
        assert(held.form == FORM_JSON ||
               (req->subprotocols && strstr(req->subprotocols, SUBPROTOCOL_BINARY)));
    }
    limiter_release(door.limiter, &held);
    limiter_destroy(door.limiter);
    access_rules_free(&rules);
}

static const char *value_of(const lines *given, int index) {
    return given->at[index][0] ? given->at[index] : NULL;
}

static void check_request(const routes *site, const lines *given) {
    request req = {
        .method = METHOD_GET,
        .path = given->at[PATH],
        .scene = value_of(given, SCENE),
        .room = value_of(given, ROOM),
        .host = "localhost",
        .forwarded_for = value_of(given, FORWARDED_FOR),
        .accept_encoding = value_of(given, ACCEPT_ENCODING),
        .if_none_match = value_of(given, IF_NONE_MATCH),
        .websocket_key = "key",
        .websocket_version = value_of(given, VERSION),
        .subprotocols = value_of(given, SUBPROTOCOLS),
    };
    check_answer(site, &req);
    check_handshake(site, &req);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0 || bytes[0] != '/') { /* libwebsockets refuses any other path */
        return 0;
    }
    gateway_settings settings = gateway_default_settings();
    settings.default_scene = "meadow";
    settings.assets = ASSETS;
    settings.asset_count = sizeof ASSETS / sizeof *ASSETS;
    uv_loop_t loop;
    uv_loop_init(&loop);
    routes site = {&settings, feed_create(&loop)};
    scene_asset meadow = scene_asset_make("{}", 2);
    scene_cache_put(feed_scene_cache(site.rooms), "meadow", &meadow);
    scene_asset_drop(&meadow);

    lines given = lines_split(bytes, size);
    check_request(&site, &given);
    buffer_free(&given.text);
    feed_destroy(site.rooms);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return 0;
}
