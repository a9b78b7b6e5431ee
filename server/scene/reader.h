/* What the files of the scene reader share. Each function reports what is wrong and goes on, so
 * that one reading finds every mistake. */
#pragma once

#include "authored/keys.h"
#include "scene/format.h"
#include "scene/scene.h"

typedef struct reader {
    scene *into;
    const scene_limits *limits;
    bool rhythms_unread; /* so a name that is not among them is no further mistake */
    double placed_count; /* a double, since nested counts multiply past any integer */
    uint32_t unnamed_scatter_count;
} reader;

/* Said both of parts and, before them, of brackets. Takes the limit. */
#define READER_TOO_DEEP "nested too deeply: the limit is %zu levels of parts (--max-nesting)"

void reader_read_rhythms(reader *self, const node *object);

/* The rhythm that `name` refers to, or NULL after a mistake. */
const scene_rhythm *reader_find_rhythm(reader *self, const node *name);

/* Needs the rhythms. */
void reader_read_parts(reader *self, const node *list);

/* Needs the view. `object` is NULL if the file has no cast. */
void reader_read_cast(reader *self, const node *object);

/* Reports a pair, such as [least, most], whose first number is the greater. */
void reader_check_order(const node *list);
