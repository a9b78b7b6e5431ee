#include "scene/compose/params.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/string_view.h"
#include "scene/compose/merge.h"

enum { NAME_SIZE = 48, BYTES_PER_VALUE = 64 };

typedef struct copier {
    json_node defaults;
    const json_node *use;
    size_t line;
    size_t *room;
} copier;

bool params_check(const json_node *prefab) {
    json_node params = merge_find(prefab, "params");
    if (params.value &&
        (!cJSON_IsObject(params.value) || cJSON_GetArraySize(params.value) > PARAMS_MAX)) {
        return json_node_must_be(&params, "an object of at most 32 defaults by name");
    }
    json_node use = merge_find(&params, "use");
    return !use.value || json_node_mistake(&use, "cannot be a param: choose another name");
}

/* Below 1 toward black, and from 1 to 2 toward white. */
static cJSON *shade(uint32_t color, double factor) {
    uint32_t shaded = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double channel = (color >> shift) & 0xff;
        channel = factor <= 1 ? channel * factor : channel + (255 - channel) * (factor - 1);
        shaded |= (uint32_t)lround(fmin(fmax(channel, 0), 255)) << shift;
    }
    char text[16];
    snprintf(text, sizeof text, "#%06x", (unsigned)shaded);
    return cJSON_CreateString(text);
}

/* NULL if it is neither a number nor a colour. */
static cJSON *multiply(const json_node *value, double factor) {
    double number;
    uint32_t color;
    if (json_node_number(value, &number)) {
        return cJSON_CreateNumber(number * factor);
    }
    return json_node_color(value, &color) ? shade(color, factor) : NULL;
}

static cJSON *copy_value(const copier *self, const cJSON *value);

/* The value for "$name" or "$name*factor". NULL if the text is neither. */
static cJSON *substitute(const copier *self, const char *text) {
    string_view rest = string_view_of(text + 1);
    char name[NAME_SIZE];
    double factor = 1;
    if (!string_view_copy(string_view_take_first(&rest, '*'), name, sizeof name)) {
        return NULL;
    }
    string_view digits = string_view_take_first(&rest, '\0');
    json_node usual = merge_find(&self->defaults, name);
    if (!usual.value || (digits.size && !lenient_json_number(digits.text, digits.size, &factor))) {
        return NULL;
    }
    json_node given = merge_find(self->use, name);
    const json_node *chosen = given.value ? &given : &usual;
    copier plain = {.line = given.value ? 0 : self->line, .room = self->room};
    cJSON *product = digits.size ? multiply(chosen, factor) : NULL;
    if (product) {
        document_set_line(product, plain.line ? plain.line : json_node_line(chosen));
    }
    return product ? product : copy_value(&plain, chosen->value);
}

static void take_room(const copier *self, const cJSON *value) {
    size_t bytes = string_view_of(value->string).size + string_view_of(value->valuestring).size;
    size_t cost = 1 + bytes / BYTES_PER_VALUE;
    *self->room -= cost < *self->room ? cost : *self->room;
}

static cJSON *copy_value(const copier *self, const cJSON *value) {
    take_room(self, value);
    cJSON *copy = cJSON_Duplicate(value, false);
    if (self->line) {
        document_set_line(copy, self->line);
    }
    for (const cJSON *item = value->child; item && *self->room > 0; item = item->next) {
        if (item == self->defaults.value) {
            continue;
        }
        bool may_be_param =
            self->defaults.value && cJSON_IsString(item) && *item->valuestring == '$';
        cJSON *chosen = may_be_param ? substitute(self, item->valuestring) : NULL;
        if (!chosen) {
            cJSON_AddItemToArray(copy, copy_value(self, item));
        } else if (cJSON_IsNull(chosen)) {
            cJSON_Delete(chosen);
        } else {
            take_room(self, item);
            document_stand_in(chosen, item);
            cJSON_AddItemToArray(copy, chosen);
        }
    }
    return copy;
}

cJSON *params_copy(const cJSON *prefab, const json_node *use, size_t line, size_t *room) {
    json_node original = {.value = prefab};
    copier self = {merge_find(&original, "params"), use, line, NULL};
    self.room = room;
    cJSON *copy = copy_value(&self, prefab);
    for (json_node each = json_node_first(&self.defaults); each.value; json_node_advance(&each)) {
        json_node given = merge_find(use, each.value->string);
        cJSON_Delete(merge_take(&given));
    }
    return copy;
}
