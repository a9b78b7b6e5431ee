/* All that nodes send or store, in one shape. docs/internals/cluster.md has the format. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "feed/room_update.h"

enum {
    PACKET_VERSION = 1,

    /* NATS takes 1 MB at most, and whatever is being sent holds up the frames behind it. */
    PACKET_PIECE_BYTES = 128 * 1024,
};

typedef enum packet_type {
    /* From a room's owner. */
    PACKET_FRAME = 'F',     /* due_ns, late_ns; body: a delta */
    PACKET_SNAPSHOT = 'O',  /* due_ns, late_ns; head: the hello; body: a keyframe */
    PACKET_ROLL_CALL = 'R', /* node: whose viewers the owner needs to be told; 0 for everyone's */
    PACKET_LEASE_RELEASED = 'V', /* the lease is free */

    /* To a room's owner. */
    PACKET_SNAPSHOT_WANTED =
        'A', /* for a snapshot. epoch: the highest that it has seen; node: whose that was */
    PACKET_BATCH = 'B', /* serial; body: entries */

    /* A hand-over. The first goes to one node, and the others to the room's subject of inputs. */
    PACKET_OFFER = 'D', /* room_count: the sender's; head: the scene's address; body: the key */
    PACKET_ACCEPTANCE = 'E',
    PACKET_TRANSFER = 'T', /* serial: the lease's revision; successor; body: a bundle of batches */

    /* To a room's owner, or to all nodes. */
    PACKET_COMMAND = 'K', /* serial; head: the command; body: its message */

    /* To all nodes. */
    PACKET_HERE = 'H',          /* room_count, is_balancing */
    PACKET_STORE_CHANGED = 'X', /* the weather, or which rooms are kept */

    /* To one node. */
    PACKET_ANSWER = 'Y',       /* serial: the command's; head: the status and counts; body */
    PACKET_SCENE_WANTED = 'W', /* offset; head: the scene's address */
    PACKET_SCENE_PIECE = 'S',  /* offset, total; head: the scene's address; body: the piece */

    /* In the buckets. */
    PACKET_LEASE = 'L',
    PACKET_CHECKPOINT = 'C', /* serial, total; head: a stamp; body: the first piece */
    PACKET_PIECE = 'P',      /* offset, total; head: a stamp; body: a further piece */
    PACKET_KEPT = 'M',       /* head: a stamp. There is one for each room that is kept */
    PACKET_VIEWER_IDS = 'N', /* serial: the next free block of viewers' ids */
} packet_type;

/* Borrowed bytes. */
typedef struct span {
    const uint8_t *bytes;
    size_t size;
} span;

static inline span span_of(const buffer *whole) {
    return (span){whole->bytes, whole->size};
}

/* The piece of `whole` that starts at `offset`, which is at most its size. */
span span_piece(span whole, size_t offset);

/* Cuts a number of `size` bytes off the front. The caller has checked that there are as many. */
uint64_t span_take(span *rest, size_t size);

typedef struct packet {
    packet_type type; /* or one that a later release added, to be passed over */
    uint64_t sender;  /* a node; never 0 */
    uint32_t epoch;
    union {
        uint64_t due_ns; /* by the sender's clock */
        uint64_t node;
        uint64_t serial;
        uint64_t offset;
        uint64_t room_count;
    };
    union {
        uint64_t late_ns; /* how long after `due_ns` it was sent */
        uint64_t total;
        uint64_t successor;
        uint64_t is_balancing;
    };
    span head, body;
} packet;

void packet_write(const packet *self, buffer *out);

/* False if the bytes are no packet of this version. The spans point into them. */
bool packet_read(packet *self, span bytes);

/* A bundle is packets one after another, each after its size. */
void packet_bundle_add(buffer *bundle, const packet *added);

/* Reads the first packet and moves `*rest` past it. False at the end, or if it is malformed. */
bool packet_bundle_take(span *rest, packet *taken);

/* The dates by which a stored packet may be dropped. */
typedef struct store_stamp {
    double saved_s;
    double keep_until_s; /* 0 if it holds nothing that must not be lost */
} store_stamp;

void store_stamp_write(const store_stamp *self, buffer *out);

/* False, and zeros, if `head` is none. */
bool store_stamp_read(store_stamp *self, span head);

typedef enum entry_type {
    ENTRY_UPDATE,

    /* Between these two, all of the node's viewers join. Any other that it had has left. */
    ENTRY_LIST_BEGINS = '(',
    ENTRY_LIST_ENDS = ')',
} entry_type;

typedef struct batch_entry {
    entry_type type;
    room_update update; /* ENTRY_UPDATE */
} batch_entry;

void batch_entry_write(const batch_entry *self, buffer *out);

/* Reads the first entry and moves `*rest` past it. False if it is malformed. */
bool batch_entry_read(batch_entry *self, span *rest);
