#include "world/actors/lake/inscription.h"

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <unicode/ubidi.h>
#include <unicode/uchar.h>

#include "authored/unicode.h"

/* Shares of the face. */
static const double LINE_WIDTH = 0.91;
static const double ONE_LINE_SIZE = 0.475;
static const double TWO_LINE_SIZE = 0.36;
static const double LEADING = 1.12; /* font sizes from one line to the next */
/* A word is cut in two only if that makes the text this much larger. */
static const double WORTH_A_CUT = 1.4;
static const double WIDE_EM = 1.1;

static const char JOINER[] = "\xe2\x80\x8d";
static const char AS_EMOJI[] = "\xef\xb8\x8f";

typedef struct code_range {
    uint32_t first, last;
    double width_em;
    bool blank;
} code_range;

/* The first row that holds a character's first code point gives its width. */
static const code_range WIDTHS[] = {
    {0x0000, 0x0020, 0.5, true},     {0x00a0, 0x00a0, 0.5, true},
    {0x1680, 0x1680, 0.5, true},     {0x2000, 0x200f, 0.5, true},
    {0x2028, 0x202f, 0.5, true},     {0x205f, 0x206f, 0.5, true},
    {0x3000, 0x3000, 1, true},       {'0', '9', 0.68, false},
    {'A', 'Z', 0.68, false},         {'a', 'z', 0.6, false},
    {0x0021, 0x00bf, 0.55, false},   {0x00c0, 0x058f, 0.68, false}, /* Latin to Armenian */
    {0x0660, 0x0669, 0.55, false},                                  /* Arabic, from here */
    {0x06f0, 0x06f9, 0.55, false},   {0x0622, 0x0625, 0.4, false},
    {0x0627, 0x0627, 0.35, false},   {0x0629, 0x0629, 0.5, false},
    {0x062f, 0x0632, 0.5, false},    {0x0648, 0x0648, 0.5, false},
    {0x0671, 0x0677, 0.4, false},    {0x0688, 0x0699, 0.5, false},
    {0x06c3, 0x06cb, 0.5, false},    {0x06d2, 0x06d3, 0.7, false},
    {0x0626, 0x064a, 0.55, false},   {0x0678, 0x06d1, 0.55, false},
    {0x0590, 0x08ff, 0.62, false}, /* Hebrew and its other neighbours */
    {0xfb1d, 0xfdff, 0.62, false},   {0xfe70, 0xfefc, 0.62, false},
    {0x0e00, 0x0eff, 0.68, false},   /* Thai and Lao */
    {0x1e00, 0x1fff, 0.68, false},   /* more Latin and Greek */
    {0x2010, 0x20cf, 0.68, false},   /* punctuation and currencies */
    {0x2100, 0x2bff, 1.1, false},    /* symbols */
    {0x1f000, 0x1faff, 1.25, false}, /* emoji */
    {0, UINT32_MAX, 1.05, false},    /* ideographs, kana and syllables */
};

typedef struct cell {
    uint32_t code; /* the character's first code point, which stands for it */
    double width_em;
    bool blank;
    UBiDiLevel level;
} cell;

static cell cell_of(const char *character) {
    uint32_t code;
    unicode_read((const uint8_t *)character, TABLET_CHARACTER_SIZE, &code);
    const code_range *row = WIDTHS;
    while (code < row->first || code > row->last) {
        row++;
    }
    return (cell){code, fmax(row->width_em, strstr(character, AS_EMOJI) ? WIDE_EM : 0), row->blank,
                  0};
}

/* Unicode's bidirectional algorithm. The first letter decides which way the whole text runs. */
static void set_levels(cell *cells, size_t count) {
    UChar text[U16_MAX_LENGTH * TABLET_MAX_CHARACTERS] = {0};
    int32_t starts[TABLET_MAX_CHARACTERS], length = 0;
    for (size_t i = 0; i < count; i++) {
        starts[i] = length;
        U16_APPEND_UNSAFE(text, length, cells[i].code);
    }
    UErrorCode status = U_ZERO_ERROR;
    UBiDi *bidi = ubidi_open();
    ubidi_setPara(bidi, text, length, UBIDI_DEFAULT_LTR, NULL, &status);
    assert(U_SUCCESS(status));
    for (size_t i = 0; i < count; i++) {
        cells[i].level = ubidi_getLevelAt(bidi, starts[i]);
    }
    ubidi_close(bidi);
}

/* A line is the cells from `start` up to `end`. Blanks at its ends take no room. */
typedef struct line {
    size_t start, end;
    double width_em;
} line;

static line line_of(const cell *cells, size_t start, size_t end) {
    while (start < end && cells[start].blank) {
        start++;
    }
    while (start < end && cells[end - 1].blank) {
        end--;
    }
    line made = {start, end, 0};
    for (size_t i = start; i < end; i++) {
        made.width_em += cells[i].width_em;
    }
    return made;
}

static void place_line(inscription *self, const cell *cells, line row, double y) {
    UBiDiLevel levels[TABLET_MAX_CHARACTERS] = {0};
    int32_t order[TABLET_MAX_CHARACTERS];
    size_t count = row.end - row.start;
    for (size_t i = 0; i < count; i++) {
        levels[i] = cells[row.start + i].level;
    }
    ubidi_reorderVisual(levels, (int32_t)count, order);
    double left = -row.width_em * self->size / 2;
    for (size_t i = 0; i < count; i++) {
        glyph *placed = &self->glyphs[row.start + order[i]];
        placed->width = cells[row.start + order[i]].width_em * self->size;
        placed->x = left + placed->width / 2;
        placed->y = y;
        left += placed->width;
    }
}

/* Where the second line starts, or 0 if one line is best. Sets the size that goes with it. */
static size_t choose_break(inscription *self, const cell *cells, double room, double height) {
    self->size =
        fmin(ONE_LINE_SIZE * height, room / fmax(1, line_of(cells, 0, self->count).width_em));
    size_t chosen = 0;
    double best = self->size;
    for (size_t at = 1; at < self->count; at++) {
        double longer_em =
            fmax(line_of(cells, 0, at).width_em, line_of(cells, at, self->count).width_em);
        double size = fmin(TWO_LINE_SIZE * height, room / fmax(1, longer_em));
        /* The small term prefers even lines where several breaks give the full size. */
        double merit = (cells[at].blank ? size : size / WORTH_A_CUT) - longer_em / 100;
        if (merit > best) {
            best = merit;
            chosen = at;
            self->size = size;
        }
    }
    return chosen;
}

/* Whether a letter joins on one side, which is U_JT_LEFT_JOINING or U_JT_RIGHT_JOINING. */
static bool joins(const cell *letter, UJoiningType side) {
    int32_t type = u_getIntPropertyValue((UChar32)letter->code, UCHAR_JOINING_TYPE);
    return type == (int32_t)side || type == U_JT_DUAL_JOINING || type == U_JT_JOIN_CAUSING;
}

static bool joins_next(const cell *cells, size_t count, size_t i) {
    return i + 1 < count && joins(&cells[i], U_JT_LEFT_JOINING) &&
           joins(&cells[i + 1], U_JT_RIGHT_JOINING);
}

const tablet_text TABLET_DEFAULT_TEXT = {
    13, {"4", "0", "4", " ", "N", "O", "T", " ", "F", "O", "U", "N", "D"}};

void inscription_lay_out(inscription *self, const tablet_text *text, double width, double height) {
    *self = (inscription){.count = text->character_count};
    cell cells[TABLET_MAX_CHARACTERS] = {0};
    for (size_t i = 0; i < self->count; i++) {
        cells[i] = cell_of(text->characters[i]);
    }
    for (size_t i = 0; i < self->count; i++) {
        glyph *each = &self->glyphs[i];
        each->blank = cells[i].blank;
        snprintf(each->text, sizeof each->text, "%s%s%s",
                 i > 0 && joins_next(cells, self->count, i - 1) ? JOINER : "", text->characters[i],
                 joins_next(cells, self->count, i) ? JOINER : "");
    }
    set_levels(cells, self->count);
    size_t second = choose_break(self, cells, LINE_WIDTH * width, height);
    double offset = second ? LEADING * self->size / 2 : 0;
    place_line(self, cells, line_of(cells, 0, second), -offset);
    place_line(self, cells, line_of(cells, second, self->count), offset);
}
