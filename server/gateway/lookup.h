/* A hash table whose links live inside its members. Peers choose the keys, so each table hashes
 * with a secret seed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct lookup_entry {
    struct lookup_entry *next;
    const void *key; /* inside the member; the table's `key_size` bytes, with no stray padding */
} lookup_entry;

typedef struct lookup {
    lookup_entry **buckets;
    size_t bucket_count; /* a power of two */
    size_t count;
    size_t key_size;
    uint64_t seed;
} lookup;

void lookup_init(lookup *self, size_t key_size);

/* The members are their owner's to free. */
void lookup_free(lookup *self);

uint64_t lookup_hash(const lookup *self, const void *bytes, size_t size);

/* NULL if there is none. */
lookup_entry *lookup_find(const lookup *self, const void *key);
void lookup_add(lookup *self, lookup_entry *entry, const void *key);
void lookup_remove(lookup *self, lookup_entry *entry);
