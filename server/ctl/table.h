/* The API's answers, for a person at a terminal. Each appends whole lines. */
#pragma once

#include "base/buffer.h"
#include "base/json.h"

/* An array of like objects, under a heading for each key. */
void table_write_rows(const cJSON *rows, buffer *out);

/* An object, with a line for each value in it, under its dotted path. Arrays are counted. */
void table_write_members(const cJSON *object, buffer *out);

/* Text from the server, with nothing in it that a terminal would obey. */
void table_write_text(const char *text, buffer *out);
