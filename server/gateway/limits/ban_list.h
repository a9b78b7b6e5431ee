/* The addresses that the owner keeps out. It is in memory alone, and any thread may use it.
 *
 * Nodes tell each other their lists. Merging them gives the same list in any order, however often
 * it is done, because a ban and a lifting each carry the time at which they were made. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/json.h"
#include "gateway/net/ip.h"

enum { BAN_LIST_MOST = 4096 }; /* then the ban that would end first makes way */

/* Stands for an IPv4 address or an IPv6 /64, on every node alike. It fits a JSON number. */
typedef uint64_t address_digest;

address_digest address_digest_of(ip_address address);

typedef struct ban_list ban_list;

ban_list *ban_list_create(void);
void ban_list_destroy(ban_list *self);

bool ban_list_has(ban_list *self, ip_address address);

/* Each appends a list, as JSON: this one, one of a single ban from now, or one that lifts all. */
void ban_list_write(ban_list *self, buffer *out);
void ban_list_write_ban(address_digest address, unsigned seconds, buffer *out);
void ban_list_write_lifting(buffer *out);

/* Takes in such a list, less anything in it that is malformed. Returns whether it had a new ban. */
bool ban_list_merge(ban_list *self, const cJSON *other);
