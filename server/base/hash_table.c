#include "base/hash_table.h"

#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "base/memory.h"

enum { FIRST_BUCKET_COUNT = 16 };

static const uint64_t GOLDEN_RATIO_64 = 0x9e3779b97f4a7c15;

void hash_table_init(hash_table *self, size_t key_size) {
    *self = (hash_table){.bucket_count = FIRST_BUCKET_COUNT, .key_size = key_size};
    self->buckets = memory_take(self->bucket_count, sizeof(hash_entry *));
    if (uv_random(NULL, NULL, &self->seed, sizeof self->seed, 0, NULL) != 0) {
        self->seed = uv_hrtime();
    }
}

void hash_table_free(hash_table *self) {
    free(self->buckets);
    *self = (hash_table){0};
}

uint64_t hash_table_hash(const hash_table *self, const void *bytes, size_t size) {
    uint64_t hash = self->seed;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * GOLDEN_RATIO_64;
        hash ^= hash >> 32;
    }
    return hash;
}

static hash_entry **bucket_of(const hash_table *self, const void *key) {
    return &self->buckets[hash_table_hash(self, key, self->key_size) & (self->bucket_count - 1)];
}

hash_entry *hash_table_find(const hash_table *self, const void *key) {
    hash_entry *entry = *bucket_of(self, key);
    while (entry && memcmp(entry->key, key, self->key_size) != 0) {
        entry = entry->next;
    }
    return entry;
}

static void insert_entry(hash_table *self, hash_entry *entry) {
    hash_entry **bucket = bucket_of(self, entry->key);
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(hash_table *self) {
    hash_table old = *self;
    self->bucket_count *= 2;
    self->buckets = memory_take(self->bucket_count, sizeof(hash_entry *));
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (hash_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            insert_entry(self, entry);
        }
    }
    free(old.buckets);
}

void hash_table_add(hash_table *self, hash_entry *entry, const void *key) {
    if (++self->count > self->bucket_count) {
        grow(self);
    }
    entry->key = key;
    insert_entry(self, entry);
}

void hash_table_remove(hash_table *self, hash_entry *entry) {
    hash_entry **place = bucket_of(self, entry->key);
    while (*place != entry) {
        place = &(*place)->next;
    }
    *place = entry->next;
    self->count--;
}
