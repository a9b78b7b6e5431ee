#define _GNU_SOURCE /* sched_getaffinity */
#include "authored/date.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Each returns what follows, or NULL. */

static const char *read_time(const char *text, struct tm *parts, double *fraction_s) {
    text = strptime(text, "%H:%M", parts);
    if (text && *text == ':') {
        text = strptime(text, ":%S", parts);
        if (text && *text == '.' && isdigit((unsigned char)text[1])) {
            *fraction_s = strtod(text, NULL);
            text += 1 + strspn(text + 1, "0123456789");
        }
    }
    return text;
}

static const char *read_zone(const char *text, struct tm *parts) {
    return !*text ? text : *text == 'z' ? text + 1 : strptime(text, "%z", parts);
}

bool date_read(const char *text, double *date_s) {
    struct tm parts = {0};
    double fraction_s = 0;
    text = strptime(text, "%Y-%m-%d", &parts);
    if (text && *text && strchr("Tt ", *text)) {
        text = read_time(text + 1, &parts, &fraction_s);
        text = text ? read_zone(text, &parts) : NULL;
    }
    if (!text || *text || fraction_s >= 1) {
        return false;
    }
    struct tm typed = parts;
    *date_s = (double)(timegm(&parts) - typed.tm_gmtoff) + fraction_s;
    return parts.tm_mday == typed.tm_mday; /* timegm turns 30 February into March */
}
