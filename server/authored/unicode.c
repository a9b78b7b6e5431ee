#include "authored/unicode.h"

#include <assert.h>
#include <iconv.h>
#include <string.h>

#include <unicode/ubrk.h>
#include <unicode/uset.h>
#include <unicode/utf8.h>

enum { NOT_UTF8 = 0xff };

/* Scene format 1 splits text by Unicode 17, and Debian 12's ICU has Unicode 15. These sets, in
 * ICU's notation, keep whole what the later version does: its new marks, and conjuncts in more
 * scripts. They can go once ICU 78 is the oldest that we build with. */
// clang-format off
#define NEWER_EXTENDERS \
    "\u0897\u0cc0\u0cc7\u0cc8\u0cca\u0ccb\u1715\u1734\u1acf-\u1add\u1ae0-\u1aeb\u1b3b\u1b3d" \
    "\u1b43\u1b44\u1baa\u1bf2\u1bf3\ua953\ua9c0\U00010d69-\U00010d6d\U00010efa-\U00010efc" \
    "\U000113b8-\U000113d0\U000113d2\U000113e1\U000113e2\U0001193d\U00011b60-\U00011b67" \
    "\U00011f41\U00011f5a\U0001611e-\U0001612f\U0001e5ee\U0001e5ef\U0001e6e3\U0001e6e6" \
    "\U0001e6ee\U0001e6ef\U0001e6f5\U000111c0\U00011235\U0001134d\U000116b6\U00016ff0" \
    "\U00016ff1\U0001d166\U0001d16d"
#define NEWER_PREFIX "\U000113d1" /* joins what follows it */
#define EXTENDERS u"[[[:GCB=Extend:]\u200d" NEWER_EXTENDERS "]-[\u200c]]"
#define MARKS u"[[:GCB=Extend:][:GCB=SpacingMark:]\u200d" NEWER_EXTENDERS "]"
#define STACKING_SCRIPTS "[:Mymr:][:Khmr:][:Lana:][:Sund:][:Mtei:][:Cakm:][:Diak:][:Zanb:][:Soyo:][:Kawi:]"
#define CONJUNCT_SCRIPTS \
    "[[:Deva:][:Beng:][:Gujr:][:Orya:][:Telu:][:Mlym:][:Bali:][:Java:][:Khar:]" STACKING_SCRIPTS "]"
#define LINKERS u"[[[:InSC=Virama:][:InSC=Invisible_Stacker:]]&" CONJUNCT_SCRIPTS "\U000113d0]"
#define CONSONANTS \
    u"[[[:InSC=Consonant:]&" CONJUNCT_SCRIPTS "][[:InSC=Vowel_Independent:]&[" STACKING_SCRIPTS "]]" \
    "\u1b0b\u1b0c\U00011380-\U000113b5]"
// clang-format on

size_t unicode_read(const uint8_t *bytes, size_t size, uint32_t *code) {
    int32_t length = 0, most = size < U8_MAX_LENGTH ? (int32_t)size : U8_MAX_LENGTH;
    UChar32 read = U_SENTINEL;
    if (size > 0) {
        U8_NEXT(bytes, length, most, read);
    }
    *code = read < 0 ? 0 : (uint32_t)read;
    return read < 0 ? 0 : (size_t)length;
}

size_t unicode_prefix(const char *text, size_t size) {
    size_t length = strnlen(text, size);
    while (length > 0 && U8_IS_TRAIL(text[length])) {
        length--;
    }
    return length;
}

bool unicode_has_control(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if ((uint8_t)text[i] < ' ' || text[i] == 0x7f) {
            return true;
        }
    }
    return false;
}

typedef struct code_sets {
    USet *marks, *extenders, *linkers, *consonants;
} code_sets;

/* Whether Unicode 17 goes on with the same character at `at`, where ICU ends one. */
static bool continues(const code_sets *sets, const char *text, int32_t at) {
    uint32_t next;
    unicode_read((const uint8_t *)text + at, U8_MAX_LENGTH, &next);
    if (next && at >= U8_MAX_LENGTH &&
        memcmp(text + at - U8_MAX_LENGTH, NEWER_PREFIX, U8_MAX_LENGTH) == 0) {
        return true;
    }
    if (!uset_contains(sets->consonants, (UChar32)next)) {
        return uset_contains(sets->marks, (UChar32)next);
    }
    int32_t marks = uset_spanBackUTF8(sets->extenders, text, at, USET_SPAN_CONTAINED);
    int32_t unlinked =
        uset_spanUTF8(sets->linkers, text + marks, at - marks, USET_SPAN_NOT_CONTAINED);
    return marks + unlinked < at &&
           uset_spanBackUTF8(sets->consonants, text, marks, USET_SPAN_CONTAINED) < marks;
}

size_t unicode_split(const char *text, size_t *ends, size_t capacity) {
    UErrorCode status = U_ZERO_ERROR;
    code_sets sets = {
        uset_openPattern(MARKS, -1, &status), uset_openPattern(EXTENDERS, -1, &status),
        uset_openPattern(LINKERS, -1, &status), uset_openPattern(CONSONANTS, -1, &status)};
    UText *whole = utext_openUTF8(NULL, text, -1, &status);
    UBreakIterator *breaks = ubrk_open(UBRK_CHARACTER, "", NULL, 0, &status);
    ubrk_setUText(breaks, whole, &status);
    assert(U_SUCCESS(status));
    size_t count = 0;
    for (int32_t end; (end = ubrk_next(breaks)) != UBRK_DONE;) {
        if (!continues(&sets, text, end) && count++ < capacity) {
            ends[count - 1] = (size_t)end;
        }
    }
    ubrk_close(breaks);
    utext_close(whole);
    uset_close(sets.marks);
    uset_close(sets.extenders);
    uset_close(sets.linkers);
    uset_close(sets.consonants);
    return count;
}

typedef struct encoding {
    const char *name;
    size_t unit_size, low_byte; /* where in a unit an ASCII character stands */
    char mark[5];
} encoding;

/* JSON starts with a byte-order mark or with ASCII, and only one encoding can read it so. Returns
 * NULL for UTF-8. */
static const encoding *find_encoding(const uint8_t *bytes, size_t size) {
    static const encoding WIDE[] = {{"UTF-32LE", 4, 0, "\xff\xfe\0\0"},
                                    {"UTF-32BE", 4, 3, "\0\0\xfe\xff"},
                                    {"UTF-16LE", 2, 0, "\xff\xfe"},
                                    {"UTF-16BE", 2, 1, "\xfe\xff"}};
    for (const encoding *form = WIDE; form < WIDE + sizeof WIDE / sizeof *WIDE; form++) {
        if (size < form->unit_size) {
            continue;
        }
        uint8_t ascii[4] = {0}, first = bytes[form->low_byte];
        ascii[form->low_byte] = first > 0 && first < 0x80 ? first : '{';
        if (memcmp(bytes, form->mark, form->unit_size) == 0 ||
            memcmp(bytes, ascii, form->unit_size) == 0) {
            return form;
        }
    }
    return NULL;
}

static void convert(const uint8_t *bytes, size_t size, const encoding *form, buffer *out) {
    iconv_t converter = iconv_open("UTF-8", form->name);
    assert((intptr_t)converter != -1);
    size_t room = 2 * size;
    char *from = (char *)bytes, *to = (char *)buffer_extend(out, room);
    while (iconv(converter, &from, &size, &to, &room) == (size_t)-1) {
        /* `echo >>` leaves a one-byte newline at the end of a wide file. */
        *to++ = (char)(size < form->unit_size && *from == '\n' ? '\n' : NOT_UTF8);
        room--;
        size_t skipped = size < form->unit_size ? size : form->unit_size;
        from += skipped;
        size -= skipped;
    }
    out->size -= room;
    buffer_extend(out, 0);
    iconv_close(converter);
}

void unicode_decode(const uint8_t *bytes, size_t size, buffer *out) {
    size_t kept = out->size;
    const encoding *form = find_encoding(bytes, size);
    if (form) {
        convert(bytes, size, form, out);
    } else {
        buffer_add(out, bytes, size);
    }
    for (size_t i = kept; i < out->size; i++) {
        uint8_t byte = out->bytes[i];
        if (byte != '\r' || out->bytes[i + 1] != '\n') {
            out->bytes[kept++] = byte == '\r' ? '\n' : byte;
        }
    }
    out->size = kept;
    buffer_extend(out, 0);
}
