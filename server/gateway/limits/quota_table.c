#include "gateway/limits/quota_table.h"

#include <stdlib.h>

#include "base/memory.h"

enum { BUCKETS = 8192, ENTRIES_IN_BUCKET = 8 };

typedef struct quota_entry {
    uint64_t key;
    uint32_t until_s;
    uint32_t count;
} quota_entry;

struct quota_table {
    uint32_t window_s;
    quota_entry (*buckets)[ENTRIES_IN_BUCKET]; /* NULL until something is counted */
};

quota_table *quota_table_create(uint32_t window_s) {
    quota_table *self = memory_take(1, sizeof *self);
    self->window_s = window_s;
    return self;
}

void quota_table_destroy(quota_table *self) {
    free(self->buckets);
    free(self);
}

static unsigned count_at(const quota_entry *entry, uint32_t now_s) {
    return now_s < entry->until_s ? entry->count : 0;
}

/* The key's entry, or else the one that would make way for it. */
static quota_entry *find(quota_table *self, uint64_t key, uint32_t now_s) {
    quota_entry *bucket = self->buckets[key % BUCKETS];
    quota_entry *least = bucket;
    for (quota_entry *each = bucket; each < bucket + ENTRIES_IN_BUCKET; each++) {
        if (each->key == key) {
            return each;
        }
        if (count_at(each, now_s) < count_at(least, now_s)) {
            least = each;
        }
    }
    return least;
}

unsigned quota_table_count(quota_table *self, uint64_t key, uint32_t now_s) {
    const quota_entry *entry = self->buckets ? find(self, key, now_s) : NULL;
    return entry && entry->key == key ? count_at(entry, now_s) : 0;
}

void quota_table_add(quota_table *self, uint64_t key, uint32_t now_s) {
    if (!self->buckets) {
        self->buckets = memory_take(BUCKETS, sizeof *self->buckets);
    }
    quota_entry *entry = find(self, key, now_s);
    if (entry->key != key || count_at(entry, now_s) == 0) {
        *entry = (quota_entry){.key = key, .until_s = now_s + self->window_s};
    }
    entry->count++;
}
