#include "base/json.h"

#include <math.h>
#include <string.h>

cJSON *json_parse(const void *text, size_t size) {
    /* cJSON also notes each failure in a global, which nothing here reads. */
    const char *end = NULL;
    cJSON *value = cJSON_ParseWithLengthOpts(text, size, &end, false);
    for (; value && end < (const char *)text + size; end++) {
        if (!*end || !strchr(" \t\r\n", *end)) {
            cJSON_Delete(value);
            return NULL;
        }
    }
    return value;
}

const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key) {
    const cJSON *member = json_member(object, key);
    return member && cJSON_IsString(member) ? member->valuestring : NULL;
}

bool json_finite(const cJSON *object, const char *key, double *value) {
    const cJSON *member = json_member(object, key);
    if (!member || !cJSON_IsNumber(member) || !isfinite(member->valuedouble)) {
        return false;
    }
    *value = member->valuedouble;
    return true;
}

bool json_whole(const cJSON *object, const char *key, uint64_t most, uint64_t *value) {
    double number;
    if (!json_finite(object, key, &number) || number < 0 || number > (double)most ||
        number != floor(number)) {
        return false;
    }
    *value = (uint64_t)number;
    return true;
}

int json_choice(const cJSON *object, const char *key, const char *const *names) {
    const char *text = json_text(object, key);
    for (int i = 0; text && names[i]; i++) {
        if (strcmp(text, names[i]) == 0) {
            return i;
        }
    }
    return -1;
}
