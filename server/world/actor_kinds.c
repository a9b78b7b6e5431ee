#include "world/actor_kinds.h"

/* KIND(jay) stands for the `jay_kind` of actors/wildlife/jay.c. Canonical scenes keep this order,
 * so a new kind goes at the end. */
#define EACH_KIND(KIND) \
    KIND(weather)       \
    KIND(gusts)         \
    KIND(pointers)      \
    KIND(fireflies)     \
    KIND(cloud)         \
    KIND(tablet)        \
    KIND(aircraft)      \
    KIND(jay)           \
    KIND(angler)        \
    KIND(cat)           \
    KIND(triathlete)    \
    KIND(pet)           \
    KIND(gate)          \
    KIND(rope)          \
    KIND(stick)         \
    KIND(visits)        \
    KIND(greetings)     \
    KIND(wisps)         \
    KIND(sky)           \
    KIND(garden)        \
    KIND(objects)       \
    KIND(fish)          \
    /* end */

#define DECLARE(name) extern const actor_kind name##_kind;
#define LIST(name) &name##_kind.cast,

EACH_KIND(DECLARE)

const cast_kind *const ACTOR_KINDS[] = {EACH_KIND(LIST) NULL};
