#include "world/engine/actor.h"

extern const actor_kind gusts_kind, pointers_kind, fireflies_kind, cloud_kind;
extern const actor_kind gate_kind, rope_kind, stick_kind, pet_kind, letters_kind, aircraft_kind,
    jay_kind, angler_kind, cat_kind, triathlete_kind;

/* This is also their order on the wire, where trailing zeros are free: the cloud, which is in
 * front of everything and mostly at rest, comes last. */
const actor_kind *const ACTOR_KINDS[] = {
    &gusts_kind,  &pointers_kind, &fireflies_kind,  &gate_kind,     &rope_kind,
    &stick_kind,  &pet_kind,      &letters_kind,    &aircraft_kind, &jay_kind,
    &angler_kind, &cat_kind,      &triathlete_kind, &cloud_kind,    NULL,
};
