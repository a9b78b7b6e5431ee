#include "gateway/limits/ban_list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <openssl/sha.h>
#include <uv.h>

#include "base/memory.h"

enum { DEVICE_BITS = 64, DIGEST_BYTES = 6, MS_PER_S = 1000, NS_PER_MS = 1000 * 1000 };

typedef struct ban {
    address_digest address;
    uint64_t made_ms, until_ms; /* since 1970 */
} ban;

struct ban_list {
    uv_mutex_t lock;
    uint64_t lifted_ms; /* no ban that was made until then holds */
    ban *bans;          /* by address */
    size_t count, capacity;
};

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * MS_PER_S + (uint64_t)now.tv_nsec / NS_PER_MS;
}

address_digest address_digest_of(ip_address address) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    ip_address device = ip_keep_prefix(address, DEVICE_BITS);
    SHA256(device.bytes, sizeof device.bytes, digest);
    return bytes_read_unsigned(digest, DIGEST_BYTES);
}

ban_list *ban_list_create(void) {
    ban_list *self = memory_take(1, sizeof *self);
    uv_mutex_init(&self->lock);
    return self;
}

void ban_list_destroy(ban_list *self) {
    uv_mutex_destroy(&self->lock);
    free(self->bans);
    free(self);
}

static bool holds(const ban_list *self, const ban *which, uint64_t at_ms) {
    return which->made_ms > self->lifted_ms && which->until_ms > at_ms;
}

static int compare_addresses(const void *a, const void *b) {
    address_digest first = ((const ban *)a)->address, second = ((const ban *)b)->address;
    return (first > second) - (first < second);
}

static ban *find(const ban_list *self, address_digest address) {
    ban wanted = {.address = address};
    return self->count ? bsearch(&wanted, self->bans, self->count, sizeof wanted, compare_addresses)
                       : NULL;
}

bool ban_list_has(ban_list *self, ip_address address) {
    uv_mutex_lock(&self->lock);
    const ban *found = self->count ? find(self, address_digest_of(address)) : NULL;
    bool is_banned = found && holds(self, found, now_ms());
    uv_mutex_unlock(&self->lock);
    return is_banned;
}

static void write_list(uint64_t lifted_ms, const ban *bans, size_t count, buffer *out) {
    buffer_printf(out, "{\"lifted\":%" PRIu64 ",\"bans\":[", lifted_ms);
    for (size_t i = 0; i < count; i++) {
        buffer_add_json_comma(out);
        buffer_printf(out, "{\"address\":%" PRIu64 ",\"made\":%" PRIu64 ",\"until\":%" PRIu64 "}",
                      bans[i].address, bans[i].made_ms, bans[i].until_ms);
    }
    buffer_add_text(out, "]}");
}

static void forget_ended(ban_list *self, uint64_t at_ms) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (holds(self, &self->bans[i], at_ms)) {
            self->bans[kept++] = self->bans[i];
        }
    }
    self->count = kept;
}

void ban_list_write(ban_list *self, buffer *out) {
    uv_mutex_lock(&self->lock);
    forget_ended(self, now_ms());
    write_list(self->lifted_ms, self->bans, self->count, out);
    uv_mutex_unlock(&self->lock);
}

void ban_list_write_ban(address_digest address, unsigned seconds, buffer *out) {
    uint64_t made_ms = now_ms();
    write_list(0, &(ban){address, made_ms, made_ms + (uint64_t)seconds * MS_PER_S}, 1, out);
}

void ban_list_write_lifting(buffer *out) {
    write_list(now_ms(), NULL, 0, out);
}

static void drop_first_to_end(ban_list *self) {
    ban *first = self->bans, *end = self->bans + self->count;
    for (ban *each = self->bans; each < end; each++) {
        first = each->until_ms < first->until_ms ? each : first;
    }
    memmove(first, first + 1, (size_t)(end - first - 1) * sizeof *first);
    self->count--;
}

/* Returns whether it is news. Of two bans of one address, the later stands. */
static bool put(ban_list *self, const ban *added) {
    ban *known = find(self, added->address);
    if (known) {
        bool is_later = added->made_ms > known->made_ms;
        *known = is_later ? *added : *known;
        return is_later;
    }
    if (self->count == BAN_LIST_MOST) {
        drop_first_to_end(self);
    }
    self->bans = memory_grow(self->bans, &self->capacity, self->count + 1, sizeof *added);
    size_t at = self->count++;
    for (; at > 0 && self->bans[at - 1].address > added->address; at--) {
        self->bans[at] = self->bans[at - 1];
    }
    self->bans[at] = *added;
    return true;
}

bool ban_list_merge(ban_list *self, const cJSON *other) {
    uint64_t at_ms = now_ms(), lifted_ms;
    bool has_news = false;
    uv_mutex_lock(&self->lock);
    if (json_whole(other, "lifted", JSON_WHOLE_MAX, &lifted_ms) && lifted_ms > self->lifted_ms) {
        self->lifted_ms = lifted_ms;
    }
    forget_ended(self, at_ms);
    const cJSON *bans = json_member(other, "bans");
    const cJSON *each;
    cJSON_ArrayForEach(each, bans) {
        ban read;
        if (json_whole(each, "address", JSON_WHOLE_MAX, &read.address) &&
            json_whole(each, "made", JSON_WHOLE_MAX, &read.made_ms) &&
            json_whole(each, "until", JSON_WHOLE_MAX, &read.until_ms) &&
            holds(self, &read, at_ms)) {
            has_news |= put(self, &read);
        }
    }
    uv_mutex_unlock(&self->lock);
    return has_news;
}
