#include "gateway/http/accept_language.h"

#include <string.h>

enum { FULL_WEIGHT = 1000 };

static bool read_language(string_view range, language_wish *out) {
    string_view first = string_view_take_first(&range, '-');
    if (!string_view_copy(first, out->language, sizeof out->language)) {
        return false;
    }
    if (strcmp(out->language, "*") == 0) {
        return true;
    }
    for (size_t i = 0; i < first.size; i++) {
        out->language[i] |= 'a' - 'A';
    }
    return first.size >= 2 && strspn(out->language, "abcdefghijklmnopqrstuvwxyz") == first.size;
}

/* From "q=0.8". Anything else weighs nothing. */
static unsigned read_weight(string_view parameter) {
    unsigned whole;
    if (!string_view_equals_any_case(string_view_take_first(&parameter, '='), "q") ||
        !string_view_read_number(string_view_take_first(&parameter, '.'), 1, &whole)) {
        return 0;
    }
    string_view decimals = string_view_take_first(&parameter, ';');
    unsigned weight = whole * FULL_WEIGHT, place = FULL_WEIGHT;
    for (size_t i = 0; i < decimals.size; i++) {
        if (decimals.text[i] < '0' || decimals.text[i] > '9') {
            return 0;
        }
        place /= 10;
        weight += place * (unsigned)(decimals.text[i] - '0');
    }
    return weight <= FULL_WEIGHT ? weight : 0;
}

bool accept_language_take(string_view *rest, language_wish *out) {
    while (rest->size) {
        string_view parameter = string_view_take_first(rest, ',');
        string_view range = string_view_take_first(&parameter, ';');
        out->weight = parameter.size ? read_weight(parameter) : FULL_WEIGHT;
        if (out->weight && read_language(range, out)) {
            return true;
        }
    }
    return false;
}
