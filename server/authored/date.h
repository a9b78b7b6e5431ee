/* Dates as people type them, in ISO 8601. */
#pragma once

#include <stdbool.h>

#define DATE_EXAMPLE "2027-03-20T12:00:00Z"

/* The calendar runs from 1900 to the end of 2199, in seconds since 1970. */
#define DATE_FIRST_S (-2208988800.0)
#define DATE_LAST_S 7258118399.0

/* Reads a day, and perhaps a time and a zone, as seconds since 1970. With no zone it is UTC. False
 * if it is malformed, or names a day that the calendar does not have. */
bool date_read(const char *text, double *date_s);
