#include "authored/keys.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "authored/unicode.h"

enum { ALLOWED_SIZE = 160 };

static bool read_number(const json_node *value, const key_rule *rule, double *number) {
    double read;
    bool whole = rule->type == KEY_WHOLE;
    if (json_node_number(value, &read) && read >= rule->min && read <= rule->max &&
        (!whole || read == floor(read))) {
        *number = read + 0.0; /* turns -0 into 0 */
        return true;
    }
    char allowed[ALLOWED_SIZE] = "a finite number";
    if (rule->max < DBL_MAX) {
        snprintf(allowed, sizeof allowed, "a %snumber from %.15g to %.15g%s%s",
                 whole ? "whole " : "", rule->min, rule->max, rule->unit ? " " : "",
                 rule->unit ? rule->unit : "");
    }
    return json_node_must_be(value, allowed);
}

static bool read_whole(const json_node *value, const key_rule *rule, uint32_t *whole) {
    double number = 0;
    if (!read_number(value, rule, &number)) {
        return false;
    }
    *whole = (uint32_t)number;
    return true;
}

static bool check_order(const json_node *pair) {
    json_node first = json_node_first(pair), second = first;
    json_node_advance(&second);
    double low, high;
    return !(json_node_number(&first, &low) && json_node_number(&second, &high) && low > high) ||
           json_node_mistake(pair, "must be [least, most], but %g is more than %g", low, high);
}

static bool read_numbers(const json_node *list, const key_rule *rule, double *numbers) {
    if (!cJSON_IsArray(list->value) || (size_t)cJSON_GetArraySize(list->value) != rule->size) {
        char allowed[ALLOWED_SIZE];
        snprintf(allowed, sizeof allowed, "a list of %zu numbers", rule->size);
        return json_node_must_be(list, allowed);
    }
    bool all = true;
    for (json_node item = json_node_first(list); item.value; json_node_advance(&item)) {
        all &= read_number(&item, rule, &numbers[item.index]);
    }
    return (!rule->ordered || check_order(list)) && all;
}

static bool read_choice(const json_node *value, const key_rule *rule, int *choice) {
    char number[ALLOWED_SIZE];
    const char *text = cJSON_GetStringValue(value->value);
    if (cJSON_IsNumber(value->value)) {
        snprintf(number, sizeof number, "%.17g", value->value->valuedouble);
        text = number;
    }
    int count = 0;
    for (; rule->names[count]; count++) {
        if (text && document_names_match(text, rule->names[count])) {
            *choice = count;
            return true;
        }
    }
    if (text) {
        return json_node_unknown(value, rule->name, text, rule->names, (size_t)count);
    }
    buffer allowed = {0};
    for (int i = 0; i < count; i++) {
        buffer_printf(&allowed, "%s\"%s\"", i ? ", " : "one of ", rule->names[i]);
    }
    json_node_must_be(value, buffer_text(&allowed));
    buffer_free(&allowed);
    return false;
}

/* A number is taken as its digits: a scene may well be named 404. */
static bool read_text(const json_node *value, const key_rule *rule, char *text) {
    if (cJSON_IsNumber(value->value) && isfinite(value->value->valuedouble)) {
        snprintf(text, rule->size, "%.15g", value->value->valuedouble);
        return true;
    }
    if (!cJSON_IsString(value->value)) {
        return json_node_must_be(value, "text in double quotes");
    }
    size_t length = strlen(value->value->valuestring);
    if (length >= rule->size) {
        return json_node_mistake(value, "must be at most %zu bytes long, not %zu", rule->size - 1,
                                 length);
    }
    if (unicode_has_control(value->value->valuestring, length)) {
        return json_node_mistake(value, KEY_ONE_LINE);
    }
    memcpy(text, value->value->valuestring, length + 1);
    return true;
}

bool key_read(const json_node *value, const key_rule *rule, void *into) {
    if (rule->type == KEY_OTHER) {
        return true;
    }
    void *field = (char *)into + rule->offset;
    switch (rule->type) {
    case KEY_NUMBER:
        return read_number(value, rule, field);
    case KEY_WHOLE:
        return read_whole(value, rule, field);
    case KEY_NUMBERS:
        return read_numbers(value, rule, field);
    case KEY_BOOL:
        return json_node_bool(value, field) || json_node_must_be(value, "true or false");
    case KEY_COLOR:
        return json_node_color(value, field) ||
               json_node_must_be(value, "a colour such as \"#6f9a55\" or \"#fc8\"");
    case KEY_CHOICE:
        return read_choice(value, rule, field);
    case KEY_TEXT:
        return read_text(value, rule, field);
    default:
        return keys_read(value, rule->keys, field, NULL);
    }
}

static bool has_key(const key_rule *keys, const char *name) {
    while (keys && keys->name && !document_names_match(keys->name, name)) {
        keys++;
    }
    return keys && keys->name;
}

/* A key that is good one level further in was hardly misspelt. Returns whether it is such a key. */
static bool report_misplaced(const json_node *member, const key_rule *keys) {
    const char *name = member->value->string;
    buffer homes = {0}, allowed = {0};
    for (const key_rule *rule = keys; rule->name; rule++) {
        if (has_key(rule->keys, name) || has_key(rule->item_keys, name)) {
            buffer_printf(&homes, "%s%s\"%s\"", homes.size ? " or " : "",
                          rule->item_keys ? "one of the " : "", rule->name);
        }
        buffer_printf(&allowed, "%s%s", allowed.size ? ", " : "", rule->name);
    }
    bool is_misplaced = homes.size > 0;
    if (is_misplaced) {
        json_node_mistake(member, "unknown key here; it belongs inside %s. Allowed: %s",
                          buffer_text(&homes), buffer_text(&allowed));
    }
    buffer_free(&homes);
    buffer_free(&allowed);
    return is_misplaced;
}

static void read_member(const json_node *member, void *into, keys_given *given) {
    const char *names[KEYS_MAX];
    size_t i = 0;
    for (; given->keys[i].name; i++) {
        names[i] = given->keys[i].name;
        if (document_names_match(member->value->string, names[i])) {
            break;
        }
    }
    if (!given->keys[i].name) {
        if (problems_are_full(member->found, PROBLEM_MISTAKE) ||
            !report_misplaced(member, given->keys)) {
            json_node_unknown(member, "key", member->value->string, names, i);
        }
    } else if (given->members[i].value) {
        json_node_mistake(member, "repeated key: it is already on line %zu, and may be given once",
                          problems_line_in_file(json_node_line(&given->members[i])));
    } else {
        given->members[i] = *member;
        key_read(member, &given->keys[i], into);
    }
}

bool keys_read(const json_node *object, const key_rule *keys, void *into, keys_given *given) {
    keys_given unwanted;
    given = given ? given : &unwanted;
    given->keys = keys;
    for (size_t i = 0; keys[i].name; i++) {
        assert(i < KEYS_MAX);
        given->members[i].value = NULL;
    }
    if (!cJSON_IsObject(object->value)) {
        return json_node_must_be(object, "an object, {...}");
    }
    for (json_node member = json_node_first(object); member.value; json_node_advance(&member)) {
        read_member(&member, into, given);
    }
    return true;
}

static size_t index_of(const key_rule *keys, const char *name) {
    size_t i = 0;
    while (strcmp(keys[i].name, name) != 0) {
        i++;
        assert(keys[i].name);
    }
    return i;
}

const json_node *keys_find(const keys_given *given, const char *name) {
    const json_node *member = &given->members[index_of(given->keys, name)];
    return member->value ? member : NULL;
}

void key_write(const key_rule *rule, const void *from, buffer *out) {
    const void *field = (const char *)from + rule->offset;
    switch (rule->type) {
    case KEY_NUMBER:
        buffer_add_json_number(out, *(const double *)field);
        break;
    case KEY_WHOLE:
        buffer_add_json_number(out, *(const uint32_t *)field);
        break;
    case KEY_NUMBERS:
        key_write_numbers(field, rule->size, out);
        break;
    case KEY_BOOL:
        buffer_add_text(out, *(const bool *)field ? "true" : "false");
        break;
    case KEY_COLOR:
        buffer_printf(out, "\"#%06x\"", (unsigned)*(const uint32_t *)field);
        break;
    case KEY_CHOICE:
        buffer_add_json_string(out, rule->names[*(const int *)field]);
        break;
    case KEY_TEXT:
        buffer_add_json_string(out, field);
        break;
    default:
        assert(rule->type == KEY_OBJECT);
        buffer_add_text(out, "{");
        keys_write(rule->keys, field, out);
        buffer_add_text(out, "}");
    }
}

void key_write_numbers(const double *numbers, size_t count, buffer *out) {
    buffer_add_text(out, "[");
    for (size_t i = 0; i < count; i++) {
        buffer_add_json_comma(out);
        buffer_add_json_number(out, numbers[i]);
    }
    buffer_add_text(out, "]");
}

void keys_write(const key_rule *keys, const void *from, buffer *out) {
    for (const key_rule *rule = keys; rule->name; rule++) {
        bool has_value = !rule->optional || (rule->written_if && rule->written_if(from));
        if (has_value && rule->type != KEY_OTHER) {
            buffer_add_json_key(out, rule->name);
            key_write(rule, from, out);
        }
    }
}

void keys_write_one(const key_rule *keys, const char *name, const void *from, buffer *out) {
    buffer_add_json_key(out, name);
    key_write(&keys[index_of(keys, name)], from, out);
}
