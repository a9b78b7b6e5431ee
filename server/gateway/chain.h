/* A doubly linked list whose links live inside its members, so that joining and leaving it cost no
 * memory and no search. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The struct of type `type` whose `member` is at `pointer`. */
#define OWNER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Both a list's head and a member's link. `{0}` is a member that is in no list. */
typedef struct chain {
    struct chain *previous, *next;
} chain;

static inline void chain_init(chain *head) {
    head->previous = head->next = head;
}

static inline bool chain_is_empty(const chain *head) {
    return head->next == head;
}

static inline bool chain_is_linked(const chain *member) {
    return member->next != NULL;
}

static inline void chain_append(chain *head, chain *member) {
    *member = (chain){head->previous, head};
    head->previous->next = member;
    head->previous = member;
}

/* Does nothing to a member that is in no list. */
static inline void chain_remove(chain *member) {
    if (chain_is_linked(member)) {
        member->previous->next = member->next;
        member->next->previous = member->previous;
        *member = (chain){0};
    }
}
