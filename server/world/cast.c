#include "world/actor.h"

extern const actor gusts_actor, pointers_actor, fireflies_actor, cloud_actor;
extern const actor gate_actor, rope_actor, stick_actor, pet_actor, letters_actor, aircraft_actor,
    jay_actor, angler_actor, cat_actor, triathlete_actor;

/* This is also their order on the wire, where trailing zeros are free: the cloud, which is in
 * front of everything and mostly at rest, comes last. */
const actor *const full_cast[] = {
    &gusts_actor,  &pointers_actor, &fireflies_actor,  &gate_actor,     &rope_actor,
    &stick_actor,  &pet_actor,      &letters_actor,    &aircraft_actor, &jay_actor,
    &angler_actor, &cat_actor,      &triathlete_actor, &cloud_actor,    NULL,
};
