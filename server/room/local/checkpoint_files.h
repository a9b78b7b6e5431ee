/* The checkpoints in the `--state` folder: one file for each room. */
#pragma once

#include "room/checkpoint.h"
#include "room/local/stored_rooms.h"
#include "room/state_folder.h"

/* Adds each room that has a checkpoint to `into`, and sets the damaged ones aside. */
void checkpoint_files_scan(state_folder *folder, stored_rooms *into);

typedef enum load_result {
    LOAD_FOUND,
    LOAD_NONE,
    LOAD_UNREADABLE, /* there is one, so the room must not save over it */
} load_result;

/* After LOAD_FOUND the caller frees `*out`. */
load_result checkpoint_files_load(state_folder *folder, const room_address *address,
                                  checkpoint *out);

/* Renames a checkpoint whose world cannot be restored, and says so. False if it is still in the
 * way. */
bool checkpoint_files_set_aside(state_folder *folder, const room_address *address, const char *why);

/* Takes the bytes. */
void checkpoint_files_save(state_folder *folder, const room_address *address, buffer *bytes,
                           write_receipt receipt);
void checkpoint_files_remove(state_folder *folder, const room_address *address);
