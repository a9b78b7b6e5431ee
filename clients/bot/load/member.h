/* One place in a crowd, and the viewer who fills it. Under churn, one viewer follows another. */
#pragma once

#include <stdbool.h>

#include "clients/bot/load/echo.h"
#include "clients/bot/load/hand.h"
#include "clients/bot/load/ledger.h"
#include "clients/bot/load/plan.h"
#include "clients/bot/load/tally.h"
#include "clients/bot/viewer.h"

/* What the members of a crowd share. */
typedef struct venue {
    const plan *plan;
    dialer *dialer;
    tally *tally;
    unsigned joining;     /* have no first frame yet */
    unsigned connections; /* in any state */
    ending last_failure;  /* to join */
} venue;

typedef enum member_state {
    MEMBER_ABSENT,
    MEMBER_JOINING,
    MEMBER_PRESENT,
    MEMBER_SETTLING, /* waits for the last frames that it is owed */
    MEMBER_LEAVING,
    MEMBER_DROPPED, /* and is still owed every frame until the end */
} member_state;

typedef struct activity {
    hand hand;
    echo echo;
    unsigned number;
    bool started;
} activity;

typedef struct member {
    venue *venue;
    double *due_s; /* where it keeps the time at which it next needs member_tend */
    unsigned room_number;
    bool checked, slow;
    activity *activity; /* NULL for one that only watches */

    member_state state;
    bool ever_joined, comes_back;
    double turn_s; /* when a slow reader stalls or resumes, or a settling one stops waiting */
    ledger ledger;
    viewer viewer;
} member;

void member_join(member *self, double now_s);

/* Sets an active member's hand going. */
void member_begin_acting(member *self, double now_s);

void member_tend(member *self, double now_s);

/* Collects what it is owed up to now, and leaves. If it `comes_back`, a new viewer then joins. */
void member_retire(member *self, bool comes_back, double now_s);
