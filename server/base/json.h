/* Strict JSON, as programs write it, and checked access to its members. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cjson/cJSON.h>

/* The largest whole number that JSON readers hold exactly. */
#define JSON_WHOLE_MAX ((uint64_t)1 << 53)

/* One value and nothing after it; NULL otherwise. Any thread may call it. Free with cJSON_Delete.
 */
cJSON *json_parse(const void *text, size_t size);

/* Each gives NULL, false or -1 if `object` is no object, or `key` is missing or of another kind. */
const cJSON *json_member(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
bool json_finite(const cJSON *object, const char *key, double *value);
bool json_whole(const cJSON *object, const char *key, uint64_t most, uint64_t *value);

/* The member's index in `names`, which ends with NULL. */
int json_choice(const cJSON *object, const char *key, const char *const *names);
