#include "clients/bot/tracks.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

static int by_viewer_then_time(const void *left, const void *right) {
    const script_entry *a = left, *b = right;
    if (a->viewer != b->viewer) {
        return a->viewer < b->viewer ? -1 : 1;
    }
    if (a->at_s != b->at_s) {
        return a->at_s < b->at_s ? -1 : 1;
    }
    return (a->line > b->line) - (a->line < b->line);
}

bool tracks_load(tracks *self, const char *path) {
    *self = (tracks){0};
    if (!script_load(&self->whole, path)) {
        return false;
    }
    script_entry *entries = self->whole.entries;
    if (self->whole.count == 0) {
        fprintf(stderr, "%s: the script has no input in it\n", path);
        tracks_free(self);
        return false;
    }
    for (size_t i = 0; i < self->whole.count; i++) {
        const input_kind *kind = &INPUT_KINDS[entries[i].sent.type];
        if (kind->server_only) {
            fprintf(stderr, "%s:%zu: no viewer can send \"%s\"; it is for meadowd simulate\n", path,
                    entries[i].line, kind->name);
            tracks_free(self);
            return false;
        }
    }
    self->length_s = entries[self->whole.count - 1].at_s;
    qsort(entries, self->whole.count, sizeof *entries, by_viewer_then_time);

    size_t capacity = 0;
    for (size_t i = 0; i < self->whole.count; i++) {
        if (i == 0 || entries[i].viewer != entries[i - 1].viewer) {
            self->items = memory_grow(self->items, &capacity, self->count + 1, sizeof(track));
            self->items[self->count++] = (track){.entries = &entries[i]};
        }
        track *current = &self->items[self->count - 1];
        const input *sent = &entries[i].sent;
        current->count++;
        current->hides |= sent->type == INPUT_VIEWER && sent->viewer.hidden == SWITCH_ON;
    }
    return true;
}

void tracks_free(tracks *self) {
    script_free(&self->whole);
    free(self->items);
    *self = (tracks){0};
}
