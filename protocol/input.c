#include "protocol/input.h"

#include <string.h>

#define AT(member) offsetof(input, member)

static const char *const PHASES[] = {"down", "move", "up", "cancel", "leave", NULL};

const char *const WEATHER_NAMES[] = {"clear", "rain", "storm", "snow", "fog", NULL};
const char *const SIGN_NAMES[] = {"wave", "heart", "note", "star", NULL};

/* Names the kinds that a viewer may send. */
static const char BAD_TYPE[] =
    "type must be pointer, tilt, nudge, pet, viewer, focus, activate, ping, greet, plant or resume";
static const char BAD_POINT[] = "x and y must be finite numbers";
static const char BAD_TIME[] = "t must be a finite number";
static const char BAD_ON[] = "on must be true or false";
static const char BAD_ANGLE[] = "beta, gamma and angle must be finite numbers";
static const char BAD_SETTING[] = "reduced_motion and hidden must be true or false";
static const char BAD_NAME[] = "name must be 1 to 32 of a-z 0-9 _ -";
static const char BAD_TARGET[] = "target must be a name: 1 to 32 of a-z 0-9 _ -";

static bool pointer_is_gone(const void *record) {
    return ((const input *)record)->pointer.phase >= POINTER_CANCEL;
}

// clang-format off
const input_kind INPUT_KINDS[] = {
    [INPUT_POINTER] = {"pointer", .fields = {
        {"phase", INPUT_FIELD_CHOICE, AT(pointer.phase),
         "phase must be down, move, up, cancel or leave", .names = PHASES},
        {"x", INPUT_FIELD_POSITION, AT(pointer.x), BAD_POINT, .optional_if = pointer_is_gone},
        {"y", INPUT_FIELD_POSITION, AT(pointer.y), BAD_POINT, .optional_if = pointer_is_gone},
        {"t", INPUT_FIELD_TIME, AT(pointer.t_ms), BAD_TIME, .optional = true},
        {"seen_step", INPUT_FIELD_WHOLE, AT(pointer.seen_step), "seen_step must be a step",
         .optional = true, .trailing = true, .flag_byte = 1}}},
    [INPUT_TILT] = {"tilt", .fields = {
        {"on", INPUT_FIELD_ENABLED, AT(tilt.on), BAD_ON, .optional = true},
        {"beta", INPUT_FIELD_DEGREES, AT(tilt.beta_deg), .mistake = BAD_ANGLE},
        {"gamma", INPUT_FIELD_DEGREES, AT(tilt.gamma_deg), .mistake = BAD_ANGLE},
        {"angle", INPUT_FIELD_DEGREES, AT(tilt.angle_deg), BAD_ANGLE, .optional = true}}},
    [INPUT_NUDGE] = {"nudge", .fields = {
        {"x", INPUT_FIELD_DIRECTION, AT(nudge.x), BAD_POINT, .optional = true},
        {"y", INPUT_FIELD_DIRECTION, AT(nudge.y), BAD_POINT, .optional = true},
        {"target", INPUT_FIELD_NAME, AT(nudge.target), BAD_TARGET, .fallback = "cloud",
         .optional = true, .trailing = true, .flag_byte = 0}}},
    [INPUT_PET] = {.name = "pet"},
    [INPUT_VIEWER] = {"viewer", .fields = {
        {"reduced_motion", INPUT_FIELD_SWITCH, AT(viewer.reduced_motion), BAD_SETTING,
         .optional = true},
        {"hidden", INPUT_FIELD_SWITCH, AT(viewer.hidden), BAD_SETTING, .optional = true}}},
    [INPUT_FOCUS] = {"focus", .fields = {
        {"target", INPUT_FIELD_NAME, AT(focus.target), .mistake = BAD_TARGET},
        {"on", INPUT_FIELD_BOOL, AT(focus.on), BAD_ON, .optional = true}}},
    [INPUT_ACTIVATE] = {"activate", .fields = {
        {"target", INPUT_FIELD_NAME, AT(focus.target), .mistake = BAD_TARGET}}},
    [INPUT_PING] = {"ping", .fields = {
        {"t", INPUT_FIELD_TIME, AT(ping.t_ms), BAD_TIME, .optional = true},
        {"step", INPUT_FIELD_WHOLE, AT(ping.step), "step must be a step", .optional = true}}},
    [INPUT_DATE] = {"date", .server_only = true, .fields = {
        {"unix_time", INPUT_FIELD_NUMBER, AT(date.unix_s),
         .mistake = "unix_time must be a number of seconds since 1970"}}},
    [INPUT_WEATHER] = {"weather", .server_only = true, .fields = {
        {"kind", INPUT_FIELD_CHOICE, AT(weather.kind),
         "kind must be clear, rain, storm, snow or fog", .names = WEATHER_NAMES},
        {"intensity", INPUT_FIELD_NUMBER, AT(weather.intensity),
         .mistake = "intensity must be a number from 0 to 1"},
        {"seconds", INPUT_FIELD_NUMBER, AT(weather.seconds),
         .mistake = "seconds must be a number: how long it lasts"}}},
    [INPUT_GREET] = {"greet", .fields = {
        {"sign", INPUT_FIELD_CHOICE, AT(greet.sign), "sign must be wave, heart, note or star",
         .names = SIGN_NAMES, .optional = true}}},
    [INPUT_PLANT] = {"plant", .fields = {
        {"x", INPUT_FIELD_POSITION, AT(plant.x), .mistake = BAD_POINT},
        {"y", INPUT_FIELD_POSITION, AT(plant.y), .mistake = BAD_POINT}}},
    [INPUT_RESUME] = {.name = "resume"},
    [INPUT_CLEAR_GARDEN] = {"clear_garden", .server_only = true},
    [INPUT_TAKE_BACK] = {"take_back", .server_only = true, .fields = {
        {"planter", INPUT_FIELD_WHOLE, AT(take_back.viewer),
         .mistake = "planter must be a viewer's id"},
        {"since", INPUT_FIELD_WHOLE, AT(take_back.since_minute),
         "since must be a number of minutes from 1970", .optional = true}}},
    [INPUT_PLANT_DENIED] = {"plant_denied", .server_only = true},
    [INPUT_CUE] = {"cue", .server_only = true, .fields = {
        {"name", INPUT_FIELD_NAME, AT(named.name), .mistake = BAD_NAME}}},
    [INPUT_SET_VALUE] = {"set_value", .server_only = true, .fields = {
        {"name", INPUT_FIELD_NAME, AT(named.name), .mistake = BAD_NAME},
        {"value", INPUT_FIELD_NUMBER, AT(named.value), .mistake = "value must be a number"}}},
    [INPUT_STORAGE] = {"storage", .server_only = true, .fields = {
        {"full", INPUT_FIELD_BOOL, AT(storage.is_full), .mistake = "full must be true or false"}}},
    {0},
};
// clang-format on

const char *input_target(const input *self) {
    const input_field *field = INPUT_KINDS[self->type].fields;
    while (field->name && strcmp(field->name, "target") != 0) {
        field++;
    }
    return field->name ? input_codec_name(field, self) : NULL;
}

bool input_targets(const input *self, const char *name) {
    const char *target = input_target(self);
    return target && strcmp(target, name) == 0;
}

const char *input_read_binary(input *self, const uint8_t **bytes, size_t *size) {
    memset(self, 0, sizeof *self);
    return input_codec_read_binary(INPUT_KINDS, true, self, bytes, size);
}

const char *input_read_trusted(input *self, const uint8_t **bytes, size_t *size) {
    memset(self, 0, sizeof *self);
    return input_codec_read_binary(INPUT_KINDS, false, self, bytes, size);
}

static const char *read_text(input *self, bool from_viewer, const uint8_t *text, size_t size,
                             double arrival_ms) {
    cJSON *object = json_parse(text, size);
    memset(self, 0, sizeof *self);
    self->type = (input_type)input_codec_find(INPUT_KINDS, from_viewer, json_text(object, "type"));
    const char *error = cJSON_IsObject(object) ? BAD_TYPE : "a message is one JSON object";
    if (self->type) {
        error = input_codec_read_json(&INPUT_KINDS[self->type], self, object, arrival_ms);
    }
    cJSON_Delete(object);
    return error;
}

const char *input_read_text(input *self, const uint8_t *text, size_t size, double arrival_ms) {
    return read_text(self, true, text, size, arrival_ms);
}

const char *input_read_trusted_text(input *self, const uint8_t *text, size_t size,
                                    double arrival_ms) {
    return read_text(self, false, text, size, arrival_ms);
}

void input_write_binary(const input *self, buffer *out) {
    input_codec_write_binary(INPUT_KINDS, self, out);
}
