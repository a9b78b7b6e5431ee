/* Lays a short text out in one or two centred lines. Each character has a cell of its own, so that
 * it can fall alone. The server has no fonts: a cell's width is a guess from the character's
 * script, and the painter squeezes a glyph that is wider. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    TABLET_MAX_CHARACTERS = 34,
    TABLET_CHARACTER_SIZE = 64, /* bytes, with the NUL; the longest emoji takes 35 */
};

/* Whole characters, as a reader sees them, in UTF-8. A space is one too. */
typedef struct tablet_text {
    size_t character_count; /* may be 0 */
    char characters[TABLET_MAX_CHARACTERS][TABLET_CHARACTER_SIZE];
} tablet_text;

extern const tablet_text TABLET_DEFAULT_TEXT;

typedef struct glyph {
    char text[TABLET_CHARACTER_SIZE + 6]; /* with a joiner on each side where it joins another */
    bool blank;
    double x, y; /* its centre, from the centre of the face */
    double width;
} glyph;

typedef struct inscription {
    double size; /* of the font */
    size_t count;
    glyph glyphs[TABLET_MAX_CHARACTERS]; /* in reading order */
} inscription;

/* Fits `text` on a face of this size, in stage units. */
void inscription_lay_out(inscription *self, const tablet_text *text, double width, double height);
