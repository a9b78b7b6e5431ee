/* An Accept-Language header. Each wish is a bare language with a weight in range, so it is safe in
 * a file's name and in a header, and it reads the same once written back.
 */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "gateway/http/accept_language.h"
#include "lines.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    lines header = lines_split(bytes, size);
    language_wish wish, again;
    for (string_view rest = string_view_of(header.at[0]); accept_language_take(&rest, &wish);) {
        size_t letters = strspn(wish.language, "abcdefghijklmnopqrstuvwxyz");
        assert(strcmp(wish.language, "*") == 0 || (letters >= 2 && !wish.language[letters]));
        assert(wish.weight >= 1 && wish.weight <= 1000);
        char text[32];
        snprintf(text, sizeof text, "%s;q=%u.%03u", wish.language, wish.weight / 1000,
                 wish.weight % 1000);
        string_view written = string_view_of(text);
        assert(accept_language_take(&written, &again) && again.weight == wish.weight);
        assert(strcmp(again.language, wish.language) == 0);
    }
    buffer_free(&header.text);
    return 0;
}
