/* The bytes of a request. It reads the same whole or a byte at a time, and its path and query
 * decode to nothing surprising. It gets a well-formed answer that holds none of its markup, in an
 * encoding that it named. A handshake is refused, or joins a scene that exists in a room with a
 * valid name.
 */
#define _GNU_SOURCE /* strcasestr */

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "gateway/http/request_parser.h"
#include "gateway/http/routes.h"
#include "gateway/http/url.h"

enum { MOST_BODY_BYTES = 64 };

#define BODY(text) \
    { (const uint8_t *)(text), sizeof(text) - 1 }

static const asset ASSETS[] = {
    {"page.html", "text/html", "1",
     BODY("{{root}} {{#:missing}}gone{{/}} {{path}} {{scene}} {{room}} {{home}} {{#other}}<{{/}}")},
    {"page-de.html", "text/html", "2", BODY("{{root}} {{path}}")},
    {"embed.js", "text/javascript", "abc", BODY("plain"), BODY("gzip"), BODY("br")},
    {"assets/a.js", "text/javascript", "def", BODY("plain"), BODY("gzip")},
};

static void check_decoding(const request *req) {
    buffer path = {0}, value = {0};
    url_normalize_path(req->path, &path);
    assert(path.bytes[0] == '/' && strlen(buffer_text(&path)) == path.size);
    assert(path.size <= strlen(req->path) + 1 && !strstr(buffer_text(&path), "//"));
    buffer_add_text(&path, "/");
    assert(!strstr(buffer_text(&path), "/../") && !strstr(buffer_text(&path), "/./"));
    assert(url_find_parameter(req->query, "room", &value) == (value.size > 0));
    assert(strlen(buffer_text(&value)) == value.size && value.size <= strlen(req->query));
    buffer_free(&path);
    buffer_free(&value);
}

static void check_encoding(const char *head, const char *header, const char *name,
                           const char *accepted) {
    assert(!strstr(head, header) ||
           (accepted && (strcasestr(accepted, name) || strchr(accepted, '*'))));
}

static void check_answer(const routes *site, const request *req, const permit *held) {
    response out = {0};
    routes_answer(site, req, held, &out);
    const char *head = buffer_text(&out.head);
    assert(out.status >= 200 && !strstr(head, "\r\n\r\n"));
    const char *length = strstr(head, "Content-Length: ");
    if (length) {
        assert(strtoul(length + strlen("Content-Length: "), NULL, 10) == out.body_size);
    } else {
        assert(out.status == 304 && req->headers[HEADER_IF_NONE_MATCH] && out.body_size == 0);
    }
    if (strstr(head, "text/html")) {
        const char *page = (const char *)out.body;
        assert(!strpbrk(page, "<>\"'") && strchr("./", page[0]) && strncmp(page, "//", 2) != 0);
    }
    check_encoding(head, "Content-Encoding: br", "br", req->headers[HEADER_ACCEPT_ENCODING]);
    check_encoding(head, "Content-Encoding: gzip", "gzip", req->headers[HEADER_ACCEPT_ENCODING]);
    response_free(&out);
}

static void check_handshake(const admission *door, const request *req, permit *held) {
    room_address room;
    bool has_joined = admission_admit(door, req, held, &room) == REASON_NONE;
    assert(limiter_count(door->limiter).viewers == has_joined);
    if (has_joined) {
        const char *offered = req->headers[HEADER_SUBPROTOCOLS];
        assert(strcmp(room.scene, "meadow") == 0 && room_name_is_valid(room.room));
        assert(held->form == FORM_JSON || (offered && strstr(offered, SUBPROTOCOL_BINARY)));
        assert(!strpbrk(req->headers[HEADER_WEBSOCKET_KEY], "\r\n"));
    }
}

static void check_request(const request *req) {
    gateway_settings settings = gateway_default_settings();
    settings.assets = ASSETS;
    settings.asset_count = sizeof ASSETS / sizeof *ASSETS;
    string_view origin = string_view_of("https://site.example");
    access_rules rules = {.origins = &origin, .origin_count = 1};
    ip_set_add(&rules.proxies, string_view_of("::/120"));
    uv_loop_t loop;
    uv_loop_init(&loop);
    feed *rooms = feed_create(&loop);
    scene_asset meadow = scene_asset_make("{}", 2);
    scene_cache_put(feed_scene_cache(rooms), "meadow", &meadow);
    scene_asset_drop(&meadow);
    limiter *counts = limiter_create(&settings.limits, 64, &rules);
    routes site = {{&settings, &rules, feed_scene_cache(rooms), counts}, rooms};

    permit held;
    assert(limiter_admit_request(counts, (ip_address){0}, &held) == REASON_NONE);
    check_answer(&site, req, &held);
    if (admission_is_handshake(req)) {
        check_handshake(&site.admission, req, &held);
    }
    limiter_release(counts, &held);
    limiter_destroy(counts);
    ip_set_free(&rules.proxies);
    feed_destroy(rooms);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

/* Returns how many bytes the request took. */
static size_t read_in_pieces(request_parser *parser, const uint8_t *bytes, size_t size,
                             size_t piece) {
    request_parser_init(parser, MOST_BODY_BYTES);
    size_t taken = 0;
    while (taken < size && !parser->is_done) {
        taken += request_parser_add(parser, (const char *)bytes + taken,
                                    size - taken < piece ? size - taken : piece);
    }
    if (!parser->is_done) {
        request_parser_fail(parser, REASON_HANDSHAKE_TIMEOUT);
    }
    return taken;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    request_parser whole, trickled;
    size_t taken = read_in_pieces(&whole, bytes, size, size);
    size_t taken_slowly = read_in_pieces(&trickled, bytes, size, 1);
    request req = request_parser_finish(&whole), again = request_parser_finish(&trickled);
    if (req.fault == REASON_NONE && again.fault == REASON_NONE) {
        assert(taken == taken_slowly && req.body.size == again.body.size);
        assert(strcmp(req.path, again.path) == 0 && strcmp(req.query, again.query) == 0);
    }
    assert(req.body.size <= MOST_BODY_BYTES && (req.fault == REASON_NONE || !req.keeps_alive));
    check_decoding(&req);
    check_request(&req);
    request_parser_free(&whole);
    request_parser_free(&trickled);
    return 0;
}
