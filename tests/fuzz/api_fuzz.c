/* A request to the owner's API, as lines: method, path, query, Host, Origin, Authorization, a body,
 * and a question from another node. What is accepted is a well-formed command; a refusal is plain
 * ASCII; and the bans that are taken in are written as JSON that brings no news. */
#include <assert.h>
#include <stdlib.h>

#include "admin/api_call.h"
#include "admin/same_origin.h"
#include "admin/token.h"
#include "ctl/api_client.h"
#include "ctl/table.h"
#include "gateway/http/url.h"
#include "gateway/moderation/question.h"
#include "lines.h"

static void check_call(const request *req) {
    buffer path = {0};
    url_normalize_path(req->path, &path);
    api_call call;
    api_error error;
    if (api_call_read(&call, req, buffer_text(&path), &error)) {
        assert(!call.command.type || control_is_well_formed(&call.command));
        assert(call.action == API_SEND_AWAY || call.ban_s == 0);
    } else {
        assert(error.status >= 400 && error.status < 500 && error.detail[0]);
        for (const char *c = error.detail; *c; c++) {
            assert(*c >= ' ' && *c <= '~');
        }
    }
    buffer_free(&path);
}

static void check_question(const cJSON *message) {
    question asked;
    const cJSON *bans;
    if (question_read(&asked, message, &bans)) {
        ban_list *list = ban_list_create();
        buffer written = {0};
        ban_list_merge(list, bans);
        ban_list_write(list, &written);
        cJSON *again = json_parse(written.bytes, written.size);
        assert(again && !ban_list_merge(list, again));
        cJSON_Delete(again);
        buffer_free(&written);
        ban_list_destroy(list);
    }
}

/* What `meadowd ctl` reads: an address, and an answer. */
static void check_ctl(const char *address, const cJSON *answer) {
    api_server server = {0};
    buffer text = {0};
    api_server_read(&server, address, &text);
    api_server_free(&server);
    buffer_clear(&text);
    if (cJSON_IsObject(answer)) {
        table_write_members(answer, &text);
    } else if (cJSON_IsArray(answer)) {
        table_write_rows(answer, &text);
    }
    assert(!strpbrk(buffer_text(&text), "\x1b\r"));
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    lines given = lines_split(bytes, size);
    request req = {.method = (request_method)((unsigned char)given.at[0][0] % (METHOD_OPTIONS + 1)),
                   .path = given.at[1],
                   .query = given.at[2],
                   .headers = {[HEADER_HOST] = given.at[3], [HEADER_ORIGIN] = given.at[4]},
                   .body = string_view_of(given.at[6])};
    check_call(&req);
    api_error error;
    if (same_origin_check(&req, "own.example", &(text_list){0}, &error)) {
        assert(strlen(given.at[4]) > strlen(given.at[3]));
    }
    assert(!token_is_shown("secret", given.at[5]) || strstr(given.at[5], "secret"));
    cJSON *message = json_parse(given.at[7], strlen(given.at[7]));
    check_question(message);
    check_ctl(given.at[4], message);
    cJSON_Delete(message);
    buffer_free(&given.text);
    return 0;
}
