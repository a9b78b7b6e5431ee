#include "scene/assets/svg_check.h"

#include <stdlib.h>
#include <string.h>

#include <expat.h>

/* Newer Expats deprecate XML_GetCurrentLineNumber, for a call that Debian 12's lacks. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

typedef struct survey {
    XML_Parser parser;
    size_t element_count, depth;
    const char *refusal, *omission;
} survey;

static bool is_named(const char *name, const char *local) {
    const char *colon = strchr(name, ':');
    return strcmp(colon ? colon + 1 : name, local) == 0;
}

static bool links_elsewhere(const char **attributes) {
    for (; *attributes; attributes += 2) {
        if (is_named(attributes[0], "href") && *attributes[1] != '#' &&
            strncmp(attributes[1], "data:", 5) != 0) {
            return true;
        }
    }
    return false;
}

static void on_start(void *context, const char *name, const char **attributes) {
    survey *self = context;
    if (self->element_count++ == 0 && !is_named(name, "svg")) {
        self->refusal = "is not an SVG: its first element is not <svg>";
    } else if (self->element_count > SVG_MAX_ELEMENTS || ++self->depth > SVG_MAX_DEPTH) {
        self->refusal = "is too intricate: the limit is 20,000 elements, 128 deep";
    } else if (is_named(name, "script") || is_named(name, "foreignObject")) {
        self->omission = "has a <script> or a <foreignObject>, which is ignored";
    } else if (!is_named(name, "a") && links_elsewhere(attributes)) {
        self->omission = "links to another file, which is never fetched: embed it";
    }
    if (self->refusal) {
        XML_StopParser(self->parser, false);
    }
}

static void on_end(void *context, const char *name) {
    (void)name;
    ((survey *)context)->depth--;
}

bool svg_is_likely(const uint8_t *bytes, size_t size) {
    size_t at = 0;
    while (at < size && strchr(" \t\r\n\xef\xbb\xbf\xfe\xff", bytes[at])) {
        at++;
    }
    return at < size && bytes[at] == '<';
}

bool svg_check(const uint8_t *bytes, size_t size, buffer *why) {
    if (memchr(bytes, 0, size < 4 ? size : 4)) {
        buffer_add_text(why, "is in UTF-16: save it as UTF-8");
        return false;
    }
    survey self = {.parser = XML_ParserCreate("UTF-8")};
    if (!self.parser) {
        abort(); /* out of memory */
    }
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, on_start, on_end);
    bool is_good = XML_Parse(self.parser, (const char *)bytes, (int)size, true) == XML_STATUS_OK;
    if (!is_good && !self.refusal) {
        buffer_printf(why, "is damaged, or not in UTF-8, at its line %lu: %s",
                      (unsigned long)XML_GetCurrentLineNumber(self.parser),
                      XML_ErrorString(XML_GetErrorCode(self.parser)));
    } else if (self.refusal || self.omission) {
        buffer_add_text(why, self.refusal ? self.refusal : self.omission);
    }
    XML_ParserFree(self.parser);
    return is_good;
}
