/* Any bytes are either an image, an SVG or a model within its limits, or are refused with a reason.
 * As a scene, they come apart into downloads; as an asset in one, they come back out the same. */
#include <assert.h>
#include <string.h>

#include "base/base64.h"
#include "feed/scene_cache.h"
#include "scene/assets/image_check.h"
#include "scene/assets/model_check.h"
#include "scene/assets/svg_check.h"

static void check_round_trip(const uint8_t *bytes, size_t size) {
    buffer json = {0};
    buffer_add_text(&json, "{\"format\":1,\"assets\":{\"assets/file-0.png\":\"");
    base64_encode(bytes, size, &json);
    buffer_add_text(&json, "\"}}");
    scene_asset scene = scene_asset_make(json.bytes, json.size);
    const download *file = scene_downloads_find(&scene.downloads, "assets/file-0.png");
    assert(file->plain->size == size && memcmp(file->plain->bytes, bytes, size) == 0);
    scene_asset_drop(&scene);
    buffer_free(&json);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) {
        return 0;
    }
    buffer why = {0};
    size_t pixels = image_check(bytes, size, &why);
    assert(pixels <= IMAGE_MAX_PIXELS && (pixels == 0) == (why.size > 0));
    buffer_clear(&why);
    size_t triangles = model_check(bytes, size, &why);
    assert(triangles <= MODEL_MAX_TRIANGLES && (triangles > 0 || why.size > 0));
    buffer_clear(&why);
    bool is_svg = svg_check(bytes, size, &why);
    assert(is_svg ? svg_is_likely(bytes, size) : why.size > 0);
    buffer_free(&why);

    scene_asset scene = scene_asset_make(bytes, size);
    assert(scene_downloads_find(&scene.downloads, scene.address)->plain->size <= size);
    scene_asset_drop(&scene);
    check_round_trip(bytes, size);
    return 0;
}
