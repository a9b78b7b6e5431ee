#include "scene/cast.h"

#include <string.h>

void cast_tablet_text(const cast_tablet *self, char text[TABLET_TEXT_SIZE]) {
    size_t length = 0;
    for (size_t i = 0; i < self->character_count; i++) {
        size_t more = strlen(self->characters[i]);
        memcpy(text + length, self->characters[i], more);
        length += more;
    }
    text[length] = 0;
}
