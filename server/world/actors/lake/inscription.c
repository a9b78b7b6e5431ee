#include "world/actors/lake/inscription.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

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

typedef enum kind { BLANK, NEUTRAL, DIGIT, LEFT_TO_RIGHT, RIGHT_TO_LEFT } kind;
typedef enum joining { JOINS_NONE, JOINS_BEFORE, JOINS_BOTH } joining;

typedef struct script {
    uint32_t first, last; /* code points */
    kind kind;
    joining joining;
    double width_em;
} script;

/* The first row that holds a character's first code point describes it. */
static const script scripts[] = {
    {0x0000, 0x0020, BLANK, JOINS_NONE, 0.5},
    {0x00a0, 0x00a0, BLANK, JOINS_NONE, 0.5},
    {0x1680, 0x1680, BLANK, JOINS_NONE, 0.5},
    {0x2000, 0x200f, BLANK, JOINS_NONE, 0.5},
    {0x2028, 0x202f, BLANK, JOINS_NONE, 0.5},
    {0x205f, 0x206f, BLANK, JOINS_NONE, 0.5},
    {0x3000, 0x3000, BLANK, JOINS_NONE, 1},
    {'0', '9', DIGIT, JOINS_NONE, 0.68},
    {'A', 'Z', LEFT_TO_RIGHT, JOINS_NONE, 0.68},
    {'a', 'z', LEFT_TO_RIGHT, JOINS_NONE, 0.6},
    {0x0021, 0x00bf, NEUTRAL, JOINS_NONE, 0.55},
    {0x00c0, 0x058f, LEFT_TO_RIGHT, JOINS_NONE, 0.68}, /* Latin to Armenian */
    {0x0660, 0x0669, DIGIT, JOINS_NONE, 0.55},         /* Arabic, from here */
    {0x06f0, 0x06f9, DIGIT, JOINS_NONE, 0.55},
    {0x0622, 0x0625, RIGHT_TO_LEFT, JOINS_BEFORE, 0.4},
    {0x0627, 0x0627, RIGHT_TO_LEFT, JOINS_BEFORE, 0.35},
    {0x0629, 0x0629, RIGHT_TO_LEFT, JOINS_BEFORE, 0.5},
    {0x062f, 0x0632, RIGHT_TO_LEFT, JOINS_BEFORE, 0.5},
    {0x0648, 0x0648, RIGHT_TO_LEFT, JOINS_BEFORE, 0.5},
    {0x0671, 0x0677, RIGHT_TO_LEFT, JOINS_BEFORE, 0.4},
    {0x0688, 0x0699, RIGHT_TO_LEFT, JOINS_BEFORE, 0.5},
    {0x06c3, 0x06cb, RIGHT_TO_LEFT, JOINS_BEFORE, 0.5},
    {0x06d2, 0x06d3, RIGHT_TO_LEFT, JOINS_BEFORE, 0.7},
    {0x0626, 0x064a, RIGHT_TO_LEFT, JOINS_BOTH, 0.55},
    {0x0678, 0x06d1, RIGHT_TO_LEFT, JOINS_BOTH, 0.55},
    {0x0590, 0x08ff, RIGHT_TO_LEFT, JOINS_NONE, 0.62}, /* Hebrew and its other neighbours */
    {0xfb1d, 0xfdff, RIGHT_TO_LEFT, JOINS_NONE, 0.62},
    {0xfe70, 0xfefc, RIGHT_TO_LEFT, JOINS_NONE, 0.62},
    {0x0e00, 0x0eff, LEFT_TO_RIGHT, JOINS_NONE, 0.68}, /* Thai and Lao */
    {0x1e00, 0x1fff, LEFT_TO_RIGHT, JOINS_NONE, 0.68}, /* more Latin and Greek */
    {0x2010, 0x20cf, NEUTRAL, JOINS_NONE, 0.68},       /* punctuation and currencies */
    {0x2100, 0x2bff, NEUTRAL, JOINS_NONE, 1.1},        /* symbols */
    {0x1f000, 0x1faff, NEUTRAL, JOINS_NONE, 1.25},     /* emoji */
    {0, UINT32_MAX, LEFT_TO_RIGHT, JOINS_NONE, 1.05},  /* ideographs, kana and syllables */
};

typedef struct cell {
    script script;
    int level; /* odd runs right to left; a higher level is nested in a lower */
} cell;

static script script_of(const char *character) {
    uint32_t code;
    unicode_read((const uint8_t *)character, TABLET_CHARACTER_SIZE, &code);
    const script *row = scripts;
    while (code < row->first || code > row->last) {
        row++;
    }
    script found = *row;
    if (strstr(character, AS_EMOJI)) {
        found.width_em = fmax(found.width_em, WIDE_EM);
    }
    return found;
}

static bool text_runs_leftward(const cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (cells[i].script.kind >= LEFT_TO_RIGHT) {
            return cells[i].script.kind == RIGHT_TO_LEFT;
        }
    }
    return false;
}

/* The heart of Unicode's bidirectional algorithm: a number sides with the letters before it but
 * reads rightward, and anything else sides with its neighbours where they agree. */
static void set_levels(cell *cells, size_t count) {
    bool base = text_runs_leftward(cells, count);
    bool before = base;
    size_t undecided = 0;
    for (size_t i = 0; i <= count; i++) {
        kind here = i < count ? cells[i].script.kind : base ? RIGHT_TO_LEFT : LEFT_TO_RIGHT;
        if (here < DIGIT) {
            continue;
        }
        bool leftward = here == DIGIT ? before : here == RIGHT_TO_LEFT;
        bool gap_leftward = leftward == before ? leftward : base;
        for (; undecided < i; undecided++) {
            cells[undecided].level = gap_leftward ? 1 : 2 * base;
        }
        if (i < count) {
            cells[undecided++].level = here == RIGHT_TO_LEFT ? 1 : 2 * (base || leftward);
        }
        before = leftward;
    }
}

static void reverse_runs(size_t *order, size_t count, const cell *cells, int level) {
    for (size_t start = 0; start < count; start++) {
        size_t end = start;
        while (end < count && cells[order[end]].level >= level) {
            end++;
        }
        for (size_t left = start, right = end; left + 1 < right; left++, right--) {
            size_t kept = order[left];
            order[left] = order[right - 1];
            order[right - 1] = kept;
        }
        start = end;
    }
}

/* A line is the cells from `start` up to `end`. Blanks at its ends take no room. */
typedef struct line {
    size_t start, end;
    double width_em;
} line;

static line line_of(const cell *cells, size_t start, size_t end) {
    while (start < end && cells[start].script.kind == BLANK) {
        start++;
    }
    while (start < end && cells[end - 1].script.kind == BLANK) {
        end--;
    }
    line made = {start, end, 0};
    for (size_t i = start; i < end; i++) {
        made.width_em += cells[i].script.width_em;
    }
    return made;
}

static void place_line(inscription *self, const cell *cells, line row, double y) {
    size_t order[TABLET_MAX_CHARACTERS];
    size_t count = row.end - row.start;
    for (size_t i = 0; i < count; i++) {
        order[i] = row.start + i;
    }
    reverse_runs(order, count, cells, 2);
    reverse_runs(order, count, cells, 1);
    double left = -row.width_em * self->size / 2;
    for (size_t i = 0; i < count; i++) {
        glyph *placed = &self->glyphs[order[i]];
        placed->width = cells[order[i]].script.width_em * self->size;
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
        double merit =
            (cells[at].script.kind == BLANK ? size : size / WORTH_A_CUT) - longer_em / 100;
        if (merit > best) {
            best = merit;
            chosen = at;
            self->size = size;
        }
    }
    return chosen;
}

static bool joins_next(const cell *cells, size_t count, size_t i) {
    return i + 1 < count && cells[i].script.joining == JOINS_BOTH &&
           cells[i + 1].script.joining != JOINS_NONE;
}

const tablet_text TABLET_DEFAULT_TEXT = {
    13, {"4", "0", "4", " ", "N", "O", "T", " ", "F", "O", "U", "N", "D"}};

void inscription_lay_out(inscription *self, const tablet_text *text, double width, double height) {
    *self = (inscription){.count = text->character_count};
    cell cells[TABLET_MAX_CHARACTERS] = {0};
    for (size_t i = 0; i < self->count; i++) {
        cells[i].script = script_of(text->characters[i]);
    }
    for (size_t i = 0; i < self->count; i++) {
        glyph *each = &self->glyphs[i];
        each->blank = cells[i].script.kind == BLANK;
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
