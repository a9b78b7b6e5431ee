#include "gateway/lookup.h"

#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "base/memory.h"

enum { FIRST_BUCKET_COUNT = 16 };

static const uint64_t GOLDEN_RATIO_64 = 0x9e3779b97f4a7c15;

void lookup_init(lookup *self, size_t key_size) {
    *self = (lookup){.bucket_count = FIRST_BUCKET_COUNT, .key_size = key_size};
    self->buckets = memory_take(self->bucket_count, sizeof(lookup_entry *));
    if (uv_random(NULL, NULL, &self->seed, sizeof self->seed, 0, NULL) != 0) {
        self->seed = uv_hrtime();
    }
}

void lookup_free(lookup *self) {
    free(self->buckets);
    *self = (lookup){0};
}

uint64_t lookup_hash(const lookup *self, const void *bytes, size_t size) {
    uint64_t hash = self->seed;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * GOLDEN_RATIO_64;
        hash ^= hash >> 32;
    }
    return hash;
}

static lookup_entry **bucket_of(const lookup *self, const void *key) {
    return &self->buckets[lookup_hash(self, key, self->key_size) & (self->bucket_count - 1)];
}

lookup_entry *lookup_find(const lookup *self, const void *key) {
    lookup_entry *entry = *bucket_of(self, key);
    while (entry && memcmp(entry->key, key, self->key_size) != 0) {
        entry = entry->next;
    }
    return entry;
}

static void file_entry(lookup *self, lookup_entry *entry) {
    lookup_entry **bucket = bucket_of(self, entry->key);
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(lookup *self) {
    lookup old = *self;
    self->bucket_count *= 2;
    self->buckets = memory_take(self->bucket_count, sizeof(lookup_entry *));
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (lookup_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            file_entry(self, entry);
        }
    }
    free(old.buckets);
}

void lookup_add(lookup *self, lookup_entry *entry, const void *key) {
    if (++self->count > self->bucket_count) {
        grow(self);
    }
    entry->key = key;
    file_entry(self, entry);
}

void lookup_remove(lookup *self, lookup_entry *entry) {
    lookup_entry **place = bucket_of(self, entry->key);
    while (*place != entry) {
        place = &(*place)->next;
    }
    *place = entry->next;
    self->count--;
}
