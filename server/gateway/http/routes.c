#include "gateway/http/routes.h"

#include <string.h>

#include "gateway/http/admission.h"
#include "gateway/http/page.h"

#define CACHE_FOR_EVER "public, max-age=31536000, immutable"
#define CACHE_REVALIDATE "no-cache"
/* An author's SVG may have scripts, and its address may be opened. */
#define SVG_POLICY "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
#define PAGE_POLICY                                                                   \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " \
    "connect-src 'self'; base-uri 'none'; form-action 'none'"

static const asset *find_asset(const gateway_settings *settings, const char *path) {
    for (size_t i = 0; i < settings->asset_count; i++) {
        if (strcmp(settings->assets[i].path, path) == 0) {
            return &settings->assets[i];
        }
    }
    return NULL;
}

/* Any weight but zero will do, since we know which of our encodings is smallest. */
static bool accepts(const char *accept_encoding, const char *encoding) {
    bool accepts_any = false;
    for (string_view rest = string_view_of(accept_encoding); rest.size;) {
        string_view weight = string_view_take_first(&rest, ',');
        string_view name = string_view_take_first(&weight, ';');
        bool is_wanted = weight.size == 0;
        for (size_t i = 0; i < weight.size; i++) {
            is_wanted |= weight.text[i] >= '1' && weight.text[i] <= '9';
        }
        if (string_view_equals_any_case(name, encoding)) {
            return is_wanted;
        }
        accepts_any |= is_wanted && string_view_equals(name, "*");
    }
    return accepts_any;
}

static bool has_cached(const char *if_none_match, const char *hash) {
    for (string_view rest = string_view_of(if_none_match); rest.size;) {
        string_view tag = string_view_take_first(&rest, ',');
        string_view before_quote = string_view_take_first(&tag, '"');
        if (string_view_equals(before_quote, "*") ||
            string_view_equals(string_view_take_first(&tag, '"'), hash)) {
            return true;
        }
    }
    return false;
}

/* The tag is weak because it is the same in every encoding. */
static void answer_file(const request *req, const asset *file, const char *caching, response *out) {
    bool is_cached = has_cached(req->if_none_match, file->hash);
    response_begin(out, is_cached ? 304 : 200);
    buffer_printf(&out->head,
                  "Cache-Control: %s\r\nETag: W/\"%s\"\r\nVary: Accept-Encoding\r\n"
                  "Access-Control-Allow-Origin: *\r\n"
                  "Cross-Origin-Resource-Policy: cross-origin\r\n",
                  caching, file->hash);
    if (strcmp(file->content_type, "image/svg+xml") == 0) {
        buffer_add_text(&out->head, "Content-Security-Policy: " SVG_POLICY "\r\n");
    }
    if (is_cached) {
        buffer_add_text(&out->head, "\r\n");
        return;
    }
    asset_body body = file->plain;
    if (file->brotli.bytes && accepts(req->accept_encoding, "br")) {
        body = file->brotli;
        buffer_add_text(&out->head, "Content-Encoding: br\r\n");
    } else if (file->gzip.bytes && accepts(req->accept_encoding, "gzip")) {
        body = file->gzip;
        buffer_add_text(&out->head, "Content-Encoding: gzip\r\n");
    }
    response_end(out, file->content_type, body.size);
    out->body = body.bytes;
    out->body_size = body.size;
}

/* Drops `found`. */
static void answer_download(const request *req, download *found, const char *caching,
                            response *out) {
    asset file = {
        .content_type = found->content_type,
        .hash = found->address,
        .plain = {found->plain->bytes, found->plain->size},
    };
    if (found->gzip) {
        file.gzip = (asset_body){found->gzip->bytes, found->gzip->size};
    }
    answer_file(req, &file, caching, out);
    out->held = shared_buffer_hold(found->gzip && out->body == file.gzip.bytes ? found->gzip
                                                                               : found->plain);
    download_drop(found);
}

static bool find_scene_by_path(scene_cache *scenes, const char *path, download *found) {
    char name[FEED_NAME_MAX + 1];
    string_view rest = string_view_of(path);
    return string_view_equals(string_view_take_first(&rest, '/'), "scenes") &&
           string_view_equals(string_view_take_last(&rest, '.'), "json") &&
           string_view_copy(rest, name, sizeof name) &&
           scene_cache_download_whole(scenes, name, found);
}

static bool try_files(const routes *self, const request *req, response *out) {
    const char *path = req->path + 1;
    bool is_immutable = strncmp(path, "assets/", strlen("assets/")) == 0;
    const char *caching = is_immutable ? CACHE_FOR_EVER : CACHE_REVALIDATE;
    const asset *file = find_asset(self->settings, path);
    if (file && strcmp(path, "page.html") != 0) {
        answer_file(req, file, caching, out);
        return true;
    }
    scene_cache *scenes = feed_scene_cache(self->rooms);
    download scene;
    if (is_immutable ? scene_cache_download(scenes, path, &scene)
                     : find_scene_by_path(scenes, path, &scene)) {
        answer_download(req, &scene, caching, out);
        return true;
    }
    return false;
}

/* libwebsockets shows us /a//b as /a/b, so there our page climbs too few folders to its files. Each
 * redirection climbs one more. */
static bool try_one_folder_up(const routes *self, const request *req, response *out) {
    const char *tail = strstr(req->path, "/assets/");
    while (tail && strstr(tail + 1, "/assets/")) {
        tail = strstr(tail + 1, "/assets/");
    }
    const asset *file = tail ? find_asset(self->settings, tail + 1) : NULL;
    if (file) {
        response_begin(out, 302);
        buffer_printf(&out->head, "Location: ../../%s\r\n", file->path);
        response_end_with_text(out, "text/plain", "");
    }
    return file != NULL;
}

static void answer_page(const routes *self, const request *req, unsigned status,
                        const room_address *room, response *out) {
    const gateway_settings *settings = self->settings;
    const asset *template = find_asset(settings, "page.html");
    page filled = {req->path, room->scene, room->room, settings->home ? settings->home : "/"};
    buffer html = {0};
    page_write(&filled, template ? template->plain : (asset_body){0}, &html);
    response_begin(out, status);
    buffer_add_text(&out->head, "Content-Security-Policy: " PAGE_POLICY "\r\n");
    response_end_with_text(out, "text/html; charset=utf-8", buffer_text(&html));
    buffer_free(&html);
}

static void answer_not_found(const routes *self, const request *req, response *out) {
    answer_page(self, req, 404, &(room_address){.scene = "404", .room = "main"}, out);
}

static reason answer_front(const routes *self, const request *req, response *out) {
    room_address room;
    reason why = admission_find_room(self->settings, feed_scene_cache(self->rooms), req, &room);
    if (why == REASON_UNKNOWN_SCENE) {
        answer_not_found(self, req, out);
        return REASON_NONE;
    }
    if (why == REASON_NONE) {
        answer_page(self, req, 200, &room, out);
    }
    return why;
}

static reason route(const routes *self, const request *req, response *out) {
    if (req->method == METHOD_OTHER) {
        return REASON_METHOD_NOT_ALLOWED;
    }
    if (strcmp(req->path, ADMISSION_PATH) == 0) {
        return REASON_UPGRADE_REQUIRED;
    }
    if (strcmp(req->path, "/") == 0) {
        return answer_front(self, req, out);
    }
    if (strcmp(req->path, "/healthz") == 0) {
        response_begin(out, 200);
        response_end_with_text(out, "text/plain; charset=utf-8",
                               feed_is_degraded(self->rooms) ? "degraded" : "ok");
    } else if (!try_files(self, req, out) && !try_one_folder_up(self, req, out)) {
        answer_not_found(self, req, out);
    }
    return REASON_NONE;
}

reason routes_answer(const routes *self, const request *req, response *out) {
    reason why = route(self, req, out);
    if (why != REASON_NONE) {
        response_refuse(out, why);
    }
    if (req->method == METHOD_HEAD) {
        response_drop_body(out);
    }
    return why;
}
