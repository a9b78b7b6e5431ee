/* Any bytes play, and verify, up to an end or a named fault. Run from the top of the source tree,
 * they find the stored sample's scene beside them. */
#include <assert.h>

#include "room/playback.h"

static uint64_t play(const uint8_t *bytes, size_t size, bool verify) {
    recorded_scenes beside = {.recording_path = "tests/formats/2/fuzzed.recording"};
    playback playing;
    playback_status status =
        playback_open(&playing, bytes, size, &beside, verify) ? PLAYBACK_OPENED : PLAYBACK_FAILED;
    while (status == PLAYBACK_OPENED || status == PLAYBACK_FRAME) {
        status = playback_next(&playing);
    }
    assert((status == PLAYBACK_FAILED) == (playing.error.size > 0));
    uint64_t frames = playing.frames;
    playback_free(&playing);
    recorded_scenes_free(&beside);
    return frames;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint64_t played = play(bytes, size, false);
    uint64_t verified = play(bytes, size, true);
    assert(verified <= played);
    return 0;
}
