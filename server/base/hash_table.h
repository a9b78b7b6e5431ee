/* A hash table whose entries are embedded in its items. Peers choose the keys, so each table hashes
 * with a secret seed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct hash_entry {
    struct hash_entry *next;
    const void *key; /* inside the item; the table's `key_size` bytes, with no stray padding */
} hash_entry;

typedef struct hash_table {
    hash_entry **buckets;
    size_t bucket_count; /* a power of two */
    size_t count;
    size_t key_size;
    uint64_t seed;
} hash_table;

void hash_table_init(hash_table *self, size_t key_size);

/* Does not free the items. */
void hash_table_free(hash_table *self);

uint64_t hash_table_hash(const hash_table *self, const void *bytes, size_t size);

/* NULL if there is none. */
hash_entry *hash_table_find(const hash_table *self, const void *key);
void hash_table_add(hash_table *self, hash_entry *entry, const void *key);
void hash_table_remove(hash_table *self, hash_entry *entry);
