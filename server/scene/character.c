#include "scene/character.h"

#include <stdbool.h>

#include "authored/unicode.h"
#include "scene/character_table.h"

#define IS_IN(table, code) is_in(table, sizeof(table) / sizeof *(table), code)

enum { JOINER = 0x200d, MAX_CODE_BYTES = 4, HANGUL_TRAILING_CHOICES = 28 };

typedef enum hangul { NOT_HANGUL, LEADING, VOWEL, TRAILING, OPEN_SYLLABLE, SYLLABLE } hangul;

/* The character so far. */
typedef struct cluster {
    uint32_t last;
    uint32_t base; /* the last code point that does more than extend another */
    bool is_linked;
    bool is_half_flag;
} cluster;

static bool is_in(const uint32_t *bounds, size_t count, uint32_t code) {
    for (size_t i = 0; i < count && bounds[i] <= code; i += 2) {
        if (code <= bounds[i + 1]) {
            return true;
        }
    }
    return false;
}

static bool is_flag_letter(uint32_t code) {
    return code >= 0x1f1e6 && code <= 0x1f1ff;
}

static hangul hangul_kind(uint32_t code) {
    static const uint32_t LEADS[] = {0x1100, 0x115f, 0xa960, 0xa97c};
    static const uint32_t VOWELS[] = {0x1160, 0x11a7, 0xd7b0, 0xd7c6};
    static const uint32_t TRAILS[] = {0x11a8, 0x11ff, 0xd7cb, 0xd7fb};
    if (code >= 0xac00 && code <= 0xd7a3) {
        return (code - 0xac00) % HANGUL_TRAILING_CHOICES == 0 ? OPEN_SYLLABLE : SYLLABLE;
    }
    if (IS_IN(LEADS, code)) {
        return LEADING;
    }
    return IS_IN(VOWELS, code) ? VOWEL : IS_IN(TRAILS, code) ? TRAILING : NOT_HANGUL;
}

static bool continues_syllable(hangul last, hangul next) {
    switch (last) {
    case LEADING:
        return next != NOT_HANGUL && next != TRAILING;
    case VOWEL:
    case OPEN_SYLLABLE:
        return next == VOWEL || next == TRAILING;
    case TRAILING:
    case SYLLABLE:
        return next == TRAILING;
    default:
        return false;
    }
}

static bool continues(const cluster *self, uint32_t next) {
    return IS_IN(MARKS, next) || IS_IN(PREFIXES, self->last) ||
           (self->is_half_flag && is_flag_letter(next)) ||
           (self->last == JOINER && IS_IN(PICTURES, self->base) && IS_IN(PICTURES, next)) ||
           (self->is_linked && IS_IN(CONSONANTS, self->base) && IS_IN(CONSONANTS, next)) ||
           continues_syllable(hangul_kind(self->last), hangul_kind(next));
}

static void add(cluster *self, uint32_t code) {
    bool extends = IS_IN(MARKS, code) && !IS_IN(SPACING_MARKS, code);
    self->last = code;
    self->base = extends ? self->base : code;
    self->is_linked = IS_IN(LINKERS, code) || (self->is_linked && extends);
    self->is_half_flag = is_flag_letter(code) && !self->is_half_flag;
}

size_t character_length(const char *text) {
    cluster so_far = {0};
    size_t length = 0;
    while (text[length]) {
        uint32_t code;
        size_t size = unicode_read((const uint8_t *)text + length, MAX_CODE_BYTES, &code);
        if (length > 0 && !continues(&so_far, code)) {
            break;
        }
        add(&so_far, code);
        length += size;
    }
    return length;
}
