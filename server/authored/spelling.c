#include "authored/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST = 64 };

static bool same(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t count_slips(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t slips[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                slips[i][j] = i + j;
                continue;
            }
            size_t best = least(slips[i - 1][j], slips[i][j - 1]) + 1;
            best = least(best, slips[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
                best = least(best, slips[i - 2][j - 2] + 1);
            }
            slips[i][j] = best;
        }
    }
    return slips[a_size][b_size];
}

void spelling_offer(spelling *self, const char *name) {
    size_t word_size = strlen(self->word);
    size_t name_size = strlen(name);
    if (word_size > LONGEST || name_size > LONGEST) {
        return;
    }
    size_t distance = count_slips(self->word, word_size, name, name_size);
    bool close = distance <= 1 + name_size / 4 && distance < name_size;
    if (close && (!self->nearest || distance < self->distance)) {
        self->nearest = name;
        self->distance = distance;
    }
}
