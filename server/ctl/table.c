#include "ctl/table.h"

#include <ctype.h>
#include <string.h>

#include "authored/unicode.h"

enum { MOST_COLUMNS = 16, GAP = 2, FIRST_C1 = 0x7f, LAST_C1 = 0x9f };

void table_write_text(const char *text, buffer *out) {
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        uint32_t code = 0;
        size = unicode_read((const uint8_t *)text, left, &code);
        if (size == 0 || code < ' ' || (code >= FIRST_C1 && code <= LAST_C1)) {
            buffer_add_text(out, "?");
            size += size == 0;
        } else {
            buffer_add(out, text, size);
        }
    }
}

static void write_cell(const cJSON *value, buffer *out) {
    if (cJSON_IsString(value) && value->valuestring[0]) {
        table_write_text(value->valuestring, out);
    } else if (cJSON_IsNumber(value)) {
        buffer_printf(out, "%.12g", value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        buffer_add_text(out, cJSON_IsTrue(value) ? "yes" : "no");
    } else if (cJSON_IsArray(value) && cJSON_IsString(value->child)) {
        for (const cJSON *each = value->child; each; each = each->next) {
            write_cell(each, out);
            buffer_add_text(out, each->next ? " " : "");
        }
    } else if (cJSON_IsArray(value) && value->child) {
        buffer_printf(out, "(%d)", cJSON_GetArraySize(value));
    } else {
        buffer_add_text(out, "-");
    }
}

/* In code points, which is right for all but wide scripts. */
static size_t width_of(const char *cell) {
    size_t width = 0;
    for (; *cell; cell++) {
        width += (*cell & 0xc0) != 0x80;
    }
    return width;
}

/* `cells` has a NUL after each cell, row by row. */
static void write_aligned(const buffer *cells, size_t columns, buffer *out) {
    size_t widths[MOST_COLUMNS] = {0};
    const char *first = buffer_text(cells), *end = first + cells->size;
    size_t column = 0;
    for (const char *cell = first; cell < end; cell += strlen(cell) + 1) {
        size_t width = width_of(cell);
        widths[column] = width > widths[column] ? width : widths[column];
        column = (column + 1) % columns;
    }
    for (const char *cell = first; cell < end; cell += strlen(cell) + 1) {
        int blanks = (int)(widths[column] + GAP - width_of(cell));
        column = (column + 1) % columns;
        buffer_printf(out, "%s%*s", cell, column ? blanks : 1, column ? "" : "\n");
    }
}

void table_write_rows(const cJSON *rows, buffer *out) {
    const char *keys[MOST_COLUMNS];
    size_t columns = 0;
    buffer cells = {0};
    const cJSON *model = cJSON_IsObject(rows->child) ? rows->child : NULL;
    for (const cJSON *each = model ? model->child : NULL; each && columns < MOST_COLUMNS;
         each = each->next) {
        keys[columns++] = each->string;
        table_write_text(each->string, &cells);
        buffer_add(&cells, "", 1);
    }
    for (size_t i = 0; i < cells.size; i++) {
        cells.bytes[i] = (uint8_t)toupper(cells.bytes[i]);
    }
    for (const cJSON *row = model; row; row = row->next) {
        for (size_t i = 0; i < columns; i++) {
            write_cell(json_member(row, keys[i]), &cells);
            buffer_add(&cells, "", 1);
        }
    }
    if (columns) {
        write_aligned(&cells, columns, out);
    } else {
        buffer_add_text(out, "none\n");
    }
    buffer_free(&cells);
}

static void add_members(const cJSON *object, const char *path, buffer *cells) {
    for (const cJSON *each = object->child; each; each = each->next) {
        buffer name = {0};
        buffer_printf(&name, "%s%s", path, path[0] ? "." : "");
        table_write_text(each->string, &name);
        if (cJSON_IsObject(each)) {
            add_members(each, buffer_text(&name), cells);
        } else {
            buffer_add(cells, buffer_text(&name), name.size + 1);
            write_cell(each, cells);
            buffer_add(cells, "", 1);
        }
        buffer_free(&name);
    }
}

void table_write_members(const cJSON *object, buffer *out) {
    buffer cells = {0};
    add_members(object, "", &cells);
    write_aligned(&cells, 2, out);
    buffer_free(&cells);
}
