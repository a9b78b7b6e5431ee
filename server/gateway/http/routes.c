#include "gateway/http/routes.h"

#include <stdio.h>
#include <string.h>

#include "gateway/http/accept_language.h"
#include "gateway/http/page.h"
#include "gateway/http/url.h"

#define HEALTH_PATH "/healthz"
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
    bool is_cached = has_cached(req->headers[HEADER_IF_NONE_MATCH], file->hash);
    response_begin(out, is_cached ? 304 : 200);
    buffer_printf(&out->head,
                  "Cache-Control: %s\r\nETag: W/\"%s\"\r\nVary: Accept-Encoding\r\n"
                  "Access-Control-Allow-Origin: *\r\n"
                  "Access-Control-Expose-Headers: ETag\r\n"
                  "Cross-Origin-Resource-Policy: cross-origin\r\n",
                  caching, file->hash);
    if (strcmp(file->content_type, "image/svg+xml") == 0) {
        buffer_add_text(&out->head, "Content-Security-Policy: " SVG_POLICY "\r\n");
    }
    if (is_cached) {
        return;
    }
    asset_body body = file->plain;
    if (file->brotli.bytes && accepts(req->headers[HEADER_ACCEPT_ENCODING], "br")) {
        body = file->brotli;
        buffer_add_text(&out->head, "Content-Encoding: br\r\n");
    } else if (file->gzip.bytes && accepts(req->headers[HEADER_ACCEPT_ENCODING], "gzip")) {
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

static bool try_files(const routes *self, const request *req, const char *path, response *out) {
    bool is_immutable = strncmp(path, "assets/", strlen("assets/")) == 0;
    const char *caching = is_immutable ? CACHE_FOR_EVER : CACHE_REVALIDATE;
    const asset *file =
        find_asset(self->admission.settings, strcmp(path, "gallery") == 0 ? "gallery.html" : path);
    if (file && strncmp(path, "page", strlen("page")) != 0) {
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

/* A proxy that merges slashes shows us /a//b as /a/b. Unless it says where our root is, our page
 * there climbs too few folders to its files. Each redirection climbs one more. */
static bool try_one_folder_up(const routes *self, const char *path, response *out) {
    const char *tail = strstr(path, "/assets/");
    while (tail && strstr(tail + 1, "/assets/")) {
        tail = strstr(tail + 1, "/assets/");
    }
    const asset *file = tail ? find_asset(self->admission.settings, tail + 1) : NULL;
    if (file) {
        response_begin(out, 302);
        buffer_printf(&out->head, "Location: ../../%s\r\n", file->path);
        response_end_with_text(out, "text/plain", "");
    }
    return file != NULL;
}

/* In the most wanted of our languages, the first among equals, or else in English. */
static const asset *find_template(const gateway_settings *settings, const char *accept_language) {
    const asset *english = find_asset(settings, "page.html"), *best = english;
    unsigned best_weight = 0;
    language_wish wish;
    for (string_view rest = string_view_of(accept_language); accept_language_take(&rest, &wish);) {
        char path[sizeof "page-.html" + sizeof wish.language];
        snprintf(path, sizeof path, "page-%s.html", wish.language);
        bool is_english = strcmp(wish.language, "en") == 0 || strcmp(wish.language, "*") == 0;
        const asset *found = is_english ? english : find_asset(settings, path);
        if (found && wish.weight > best_weight) {
            best = found;
            best_weight = wish.weight;
        }
    }
    return best;
}

static void end_with_page(const routes *self, const request *req, page filled, response *out) {
    const gateway_settings *settings = self->admission.settings;
    const asset *template = find_template(settings, req->headers[HEADER_ACCEPT_LANGUAGE]);
    filled.path = req->path[0] || req->fault != REASON_NONE ? req->path : "/";
    filled.root = req->headers[HEADER_ROOT];
    filled.home = settings->home ? settings->home : "/";
    buffer html = {0};
    page_write(&filled, template ? template->plain : (asset_body){0}, &html);
    buffer_add_text(&out->head,
                    "Vary: Accept-Language\r\nContent-Security-Policy: " PAGE_POLICY "\r\n");
    response_end_with_text(out, "text/html; charset=utf-8", buffer_text(&html));
    buffer_free(&html);
}

static void end_with_missing_page(const routes *self, const request *req, response *out) {
    end_with_page(self, req, (page){.scene = "404", .room = "main", .is_missing = true}, out);
}

/* The room may be any text: the page makes a name of it. */
static bool try_front_page(const routes *self, const request *req, response *out) {
    char scene[FEED_NAME_MAX + 1];
    if (!admission_find_scene(&self->admission, req, scene)) {
        return false;
    }
    buffer room = {0};
    if (!url_find_parameter(req->query, "room", &room)) {
        buffer_add_text(&room, "main");
    }
    response_begin(out, 200);
    end_with_page(self, req, (page){.scene = scene, .room = buffer_text(&room)}, out);
    buffer_free(&room);
    return true;
}

static void answer_health(const routes *self, response *out) {
    bool is_stalled = feed_is_stalled(self->rooms);
    response_begin(out, is_stalled ? 503 : 200);
    buffer_add_text(&out->head, "Access-Control-Allow-Origin: *\r\n");
    const char *running = feed_is_degraded(self->rooms) ? "degraded" : "ok";
    response_end_with_text(out, "text/plain; charset=utf-8", is_stalled ? "stalled" : running);
}

static bool try_path(const routes *self, const request *req, const char *path, response *out) {
    if (strcmp(path, "/") == 0) {
        return try_front_page(self, req, out);
    }
    if (strcmp(path, HEALTH_PATH) == 0) {
        answer_health(self, out);
        return true;
    }
    return try_files(self, req, path + 1, out) || try_one_folder_up(self, path, out);
}

/* No route reads a body, so one that was too big to read does no harm. */
static reason find_refusal(const routes *self, const request *req, const char *path,
                           const permit *held) {
    if (req->fault != REASON_NONE && req->fault != REASON_BODY_TOO_BIG) {
        return req->fault;
    }
    if (req->method != METHOD_GET && req->method != METHOD_HEAD &&
        (req->method != METHOD_OPTIONS || strcmp(path, HEALTH_PATH) != 0)) {
        return REASON_METHOD_NOT_ALLOWED;
    }
    if (strcmp(path, ADMISSION_PATH) == 0) {
        reason why = admission_foretell(&self->admission, req, held);
        return why == REASON_NONE ? REASON_UPGRADE_REQUIRED : why;
    }
    return REASON_NONE;
}

/* A person can meet these by a link or a form, and so needs a way home. */
static bool is_met_by_people(reason why, const char *path) {
    return strcmp(path, ADMISSION_PATH) != 0 &&
           (why == REASON_BAD_REQUEST || why == REASON_HEADERS_TOO_BIG ||
            why == REASON_METHOD_NOT_ALLOWED);
}

reason routes_answer(const routes *self, const request *req, const permit *held, response *out) {
    buffer normal = {0};
    url_normalize_path(req->path, &normal);
    const char *path = buffer_text(&normal);
    reason why = find_refusal(self, req, path, held);
    if (is_met_by_people(why, path)) {
        response_begin_refusal(out, why);
        end_with_missing_page(self, req, out);
    } else if (why != REASON_NONE) {
        response_refuse(out, why);
    } else if (!try_path(self, req, path, out)) {
        response_begin(out, 404);
        end_with_missing_page(self, req, out);
    }
    buffer_free(&normal);
    return why;
}
