/* Counts how often something has happened to each key, in a window of time that begins with the
 * first. Its memory is fixed: past some tens of thousands of keys, the least used are forgotten. */
#pragma once

#include <stdint.h>

typedef struct quota_table quota_table;

quota_table *quota_table_create(uint32_t window_s);
void quota_table_destroy(quota_table *self);

/* Keys must be hashes that a peer cannot predict. */
unsigned quota_table_count(quota_table *self, uint64_t key, uint32_t now_s);
void quota_table_add(quota_table *self, uint64_t key, uint32_t now_s);
