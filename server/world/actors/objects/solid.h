/* The simple form that stands for a part when a body meets it. */
#pragma once

#include "world/parts/rest.h"

typedef enum solid_form {
    SOLID_BOX,
    SOLID_COLUMN, /* round about its own y axis, with flat ends */
    SOLID_ROUND,  /* round every way: a ball, if its sizes are equal */
} solid_form;

typedef struct solid {
    solid_form form;
    transform frame; /* to the world; its axes are of unit length */
    vector half;     /* of its extent, in metres */
    double reach;    /* from its centre to its farthest corner */
} solid;

/* The nearest bit of a surface. */
typedef struct contact {
    vector normal;   /* outward, of unit length */
    double distance; /* negative inside */
} contact;

solid solid_of(const resting_part *from);

contact solid_contact(const solid *self, vector point);

/* Whether the line starts outside its box, and reaches it. */
bool solid_is_entered(const solid *self, vector from, vector to);
