#include "admin/api_call.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "gateway/http/url.h"
#include "scene/objects.h"

enum { HOUR_S = 3600, MOST_SECONDS = 30 * 24 * HOUR_S, MOST_KEYS = 3 };

static const double USUAL_INTENSITY = 0.6;

/* In a path, {rooms} is a room's name or CONTROL_EVERY_ROOM. */
typedef struct route {
    request_method method;
    const char *path;
    api_action action;
    const char *parameters[MOST_KEYS + 1], *fields[MOST_KEYS + 1];
} route;

// clang-format off
static const route ROUTES[] = {
    {METHOD_GET, "/api/openapi.json", .action = API_DESCRIBE},
    {METHOD_GET, "/api/metrics", .action = API_READ_METRICS},
    {METHOD_GET, "/api/scenes", .action = API_LIST_SCENES},
    {METHOD_PUT, "/api/scenes/{scene}/weather", API_SET_WEATHER,
     .fields = {"kind", "intensity", "seconds"}},
    {METHOD_GET, "/api/rooms", API_LIST_ROOMS, .parameters = {"after", "limit", "awake"}},
    {METHOD_GET, "/api/rooms/{scene}/{room}", .action = API_READ_STATE},
    {METHOD_DELETE, "/api/rooms/{scene}/{room}", .action = API_RESET},
    {METHOD_POST, "/api/rooms/{scene}/{rooms}/cues/{name}", .action = API_FIRE_CUE},
    {METHOD_PUT, "/api/rooms/{scene}/{rooms}/values/{name}", API_SET_VALUE, .fields = {"value"}},
    {METHOD_DELETE, "/api/rooms/{scene}/{room}/garden", .action = API_CLEAR_GARDEN},
    {METHOD_GET, "/api/rooms/{scene}/{room}/viewers", API_LIST_VIEWERS, .parameters = {"after"}},
    {METHOD_DELETE, "/api/rooms/{scene}/{room}/viewers/{id}", API_SEND_AWAY, .parameters = {"ban"}},
    {METHOD_DELETE, "/api/bans", .action = API_LIFT_BANS},
    {0},
};
// clang-format on

static const char *const METHOD_NAMES[] = {[METHOD_GET] = "GET, HEAD",
                                           [METHOD_POST] = "POST",
                                           [METHOD_PUT] = "PUT",
                                           [METHOD_DELETE] = "DELETE"};

static string_view take_segment(const char **path) {
    *path += **path == '/';
    string_view segment = {*path, strcspn(*path, "/")};
    *path += segment.size;
    return segment;
}

static bool matches(const char *pattern, const char *path) {
    while (*pattern) {
        string_view wanted = take_segment(&pattern), given = take_segment(&path);
        bool is_same = given.size == wanted.size && !memcmp(given.text, wanted.text, given.size);
        if (wanted.text[0] == '{' ? given.size == 0 : !is_same) {
            return false;
        }
    }
    return strcmp(path, "") == 0 || strcmp(path, "/") == 0;
}

void api_call_write_methods(const char *path, buffer *out) {
    const char *separator = "";
    for (const route *each = ROUTES; each->path; each++) {
        if (matches(each->path, path)) {
            buffer_printf(out, "%s%s", separator, METHOD_NAMES[each->method]);
            separator = ", ";
        }
    }
}

static const route *find_route(request_method method, const char *path, api_error *error) {
    api_error_set(error, 404, "unknown_route", "there is no such route; see /api/openapi.json");
    for (const route *each = ROUTES; each->path; each++) {
        if (matches(each->path, path)) {
            if (each->method == (method == METHOD_HEAD ? METHOD_GET : method)) {
                return each;
            }
            api_error_set(error, 405, "method_not_allowed", "this route takes %s",
                          METHOD_NAMES[each->method]);
        }
    }
    return NULL;
}

static bool read_room(string_view text, bool may_be_all, char room[FEED_NAME_MAX + 1]) {
    return string_view_copy(text, room, FEED_NAME_MAX + 1) &&
           (room_name_is_valid(room) || (may_be_all && strcmp(room, CONTROL_EVERY_ROOM) == 0));
}

static bool read_segment(api_call *self, string_view part, string_view text, api_error *error) {
    room_address *address = &self->command.address;
    char *name = self->command.sent.named.name;
    if (string_view_equals(part, "{scene}")) {
        return string_view_copy(text, address->scene, sizeof address->scene) ||
               api_error_set(error, 404, "unknown_scene", "scene: no name is so long");
    }
    if (string_view_equals(part, "{room}") || string_view_equals(part, "{rooms}")) {
        return read_room(text, string_view_equals(part, "{rooms}"), address->room) ||
               api_error_set(error, 400, "invalid_room",
                             "room: must be 1 to 64 of A-Z a-z 0-9 _ -, or * for a cue or a value");
    }
    if (string_view_equals(part, "{name}")) {
        return (string_view_copy(text, name, INPUT_NAME_SIZE) &&
                !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")]) ||
               api_error_set(error, 400, "invalid_name", "name: must be 1 to 32 of a-z 0-9 _ -");
    }
    return !string_view_equals(part, "{id}") ||
           string_view_read_number(text, UINT32_MAX, &self->viewer) ||
           api_error_set(error, 400, "invalid_viewer", "id: must be a viewer's number");
}

static bool read_path(api_call *self, const char *pattern, const char *path, api_error *error) {
    while (*pattern) {
        string_view part = take_segment(&pattern);
        if (!read_segment(self, part, take_segment(&path), error)) {
            return false;
        }
    }
    return true;
}

/* `seen` has a bit for each of `known`. A misspelt key must not pass for one that was left out. */
static bool check_key(const char *key, const char *const *known, unsigned *seen, const char *name,
                      api_error *error) {
    buffer list = {0};
    for (unsigned i = 0; known[i]; i++) {
        if (strcmp(key, known[i]) == 0) {
            bool is_repeated = *seen & (1U << i);
            *seen |= 1U << i;
            buffer_free(&list);
            return !is_repeated || api_error_set(error, 400, name, "%s: is given twice", key);
        }
        buffer_printf(&list, "%s%s", i ? ", " : "", known[i]);
    }
    api_error_set(error, 400, name, "%s: is unknown; this route takes %s",
                  room_name_is_valid(key) ? key : "a key", list.size ? buffer_text(&list) : "none");
    buffer_free(&list);
    return false;
}

static bool read_cursor(api_call *self, string_view text, api_error *error) {
    room_address *after = &self->command.address;
    return (read_room(string_view_take_last(&text, '/'), false, after->room) && text.size &&
            string_view_copy(text, after->scene, sizeof after->scene)) ||
           api_error_set(error, 400, "bad_parameter", "after: must be SCENE/ROOM");
}

static bool read_count(const char *key, string_view text, unsigned least, unsigned most,
                       unsigned *count, api_error *error) {
    return (string_view_read_number(text, most, count) && *count >= least) ||
           api_error_set(error, 400, "bad_parameter", "%s: must be a whole number from %u to %u",
                         key, least, most);
}

static bool read_parameter(api_call *self, const char *key, string_view text, api_error *error) {
    if (strcmp(key, "limit") == 0) {
        return read_count(key, text, 1, CONTROL_MOST_LISTED, &self->command.limit, error);
    }
    if (strcmp(key, "ban") == 0) {
        return read_count(key, text, 1, MOST_SECONDS, &self->ban_s, error);
    }
    if (strcmp(key, "awake") == 0) {
        self->command.awake_only = string_view_equals(text, "true");
        return self->command.awake_only || string_view_equals(text, "false") ||
               api_error_set(error, 400, "bad_parameter", "awake: must be true or false");
    }
    return self->action == API_LIST_ROOMS
               ? read_cursor(self, text, error)
               : read_count(key, text, 0, UINT32_MAX, &self->viewer, error);
}

static bool read_query(api_call *self, const route *by, const char *query, api_error *error) {
    bool is_valid = true;
    unsigned seen = 0;
    for (string_view rest = string_view_of(query); is_valid && rest.size;) {
        string_view pair = string_view_take_first(&rest, '&');
        buffer key = {0}, value = {0};
        url_decode(string_view_take_first(&pair, '='), &key);
        url_decode(pair, &value);
        is_valid =
            check_key(buffer_text(&key), by->parameters, &seen, "bad_parameter", error) &&
            read_parameter(self, buffer_text(&key), string_view_of(buffer_text(&value)), error);
        buffer_free(&key);
        buffer_free(&value);
    }
    return is_valid;
}

/* `*value` stays as it is if the field is left out. */
static bool read_optional(const cJSON *body, const char *key, double most, double *value,
                          api_error *error) {
    return !json_member(body, key) ||
           (json_finite(body, key, value) && *value >= 0 && *value <= most) ||
           api_error_set(error, 400, "bad_field", "%s: must be a number from 0 to %.0f", key, most);
}

static bool read_weather(input *sent, const cJSON *body, api_error *error) {
    int kind = json_choice(body, "kind", WEATHER_NAMES);
    if (kind < 0) {
        return api_error_set(error, 400, "bad_field",
                             "kind: must be clear, rain, storm, snow or fog");
    }
    *sent = (input){INPUT_WEATHER, .weather = {(weather_type)kind, USUAL_INTENSITY, HOUR_S}};
    return read_optional(body, "intensity", 1, &sent->weather.intensity, error) &&
           read_optional(body, "seconds", MOST_SECONDS, &sent->weather.seconds, error);
}

static bool read_value(input *sent, const cJSON *body, api_error *error) {
    double *value = &sent->named.value;
    return (json_finite(body, "value", value) && *value == floor(*value) &&
            fabs(*value) <= VALUE_LIMIT) ||
           api_error_set(error, 400, "bad_field", "value: must be a whole number from -%d to %d",
                         VALUE_LIMIT, VALUE_LIMIT);
}

static bool read_fields(api_call *self, const route *by, const cJSON *body, api_error *error) {
    unsigned seen = 0;
    const cJSON *each;
    cJSON_ArrayForEach(each, body) {
        if (!check_key(each->string, by->fields, &seen, "bad_field", error)) {
            return false;
        }
    }
    if (self->action == API_SET_WEATHER) {
        return read_weather(&self->command.sent, body, error);
    }
    return self->action != API_SET_VALUE || read_value(&self->command.sent, body, error);
}

/* Content-Type is not looked at, so that curl's -d is enough. */
static bool read_body(api_call *self, const route *by, string_view text, api_error *error) {
    cJSON *body = text.size ? json_parse(text.text, text.size) : cJSON_CreateObject();
    bool is_valid = cJSON_IsObject(body)
                        ? read_fields(self, by, body, error)
                        : api_error_set(error, 400, "bad_body",
                                        "body: must be one JSON object, with its keys in quotes");
    cJSON_Delete(body);
    return is_valid;
}

static void choose_command(api_action action, control_command *command) {
    static const struct {
        control_type type;
        input_type sent;
    } COMMANDS[API_LIFT_BANS + 1] = {
        [API_SET_WEATHER] = {CONTROL_SET_WEATHER, INPUT_WEATHER},
        [API_LIST_ROOMS] = {.type = CONTROL_LIST_ROOMS},
        [API_READ_STATE] = {.type = CONTROL_READ_STATE},
        [API_RESET] = {.type = CONTROL_RESET},
        [API_FIRE_CUE] = {CONTROL_APPLY, INPUT_CUE},
        [API_SET_VALUE] = {CONTROL_APPLY, INPUT_SET_VALUE},
        [API_CLEAR_GARDEN] = {CONTROL_APPLY, INPUT_CLEAR_GARDEN},
    };
    command->type = COMMANDS[action].type;
    command->sent.type = COMMANDS[action].sent;
}

bool api_call_read(api_call *self, const request *req, const char *path, api_error *error) {
    const route *found = find_route(req->method, path, error);
    if (!found) {
        return false;
    }
    memset(self, 0, sizeof *self);
    self->action = found->action;
    choose_command(found->action, &self->command);
    const char *key = req->headers[HEADER_IDEMPOTENCY_KEY];
    self->command.key = key && found->method != METHOD_GET ? control_key(key) : 0;
    return read_path(self, found->path, path, error) &&
           read_query(self, found, req->query, error) && read_body(self, found, req->body, error);
}
