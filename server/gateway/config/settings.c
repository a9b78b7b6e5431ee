#include "gateway/config/settings.h"

#include "feed/feed.h"
#include "gateway/net/endpoint.h"

gateway_settings gateway_default_settings(void) {
    return (gateway_settings){
        .workers = GATEWAY_WORKERS_AUTO,
        .pace = GATEWAY_PACE_AUTO,
        .idle_ms = 5000,
        .write_path = WRITE_PATH_AUTO,
        .default_scene = "meadow",
        .limits.viewers = 20000,
        .limits.json_viewers = 64,
        .limits.viewers_per_address = 256,
        .limits.json_viewers_per_address = 4,
        .limits.rooms_per_address = 8,
        .limits.new_rooms_per_address = 30,
        .limits.plantings_per_address = 10,
        .limits.requests = 4096,
        .limits.requests_per_address = 128,
        .limits.room_name_length = FEED_NAME_MAX,
        .limits.message_bytes = 4096,
        .limits.messages_per_s = 120,
        .limits.message_burst = 240,
        .limits.handshake_s = 10,
        .limits.silence_s = 60,
    };
}

static bool check_ranges(const gateway_settings *settings, buffer *error) {
    enum { MANY = 10 * 1000 * 1000, MOST_MESSAGE_BYTES = 16 << 20, DAY_S = 24 * 60 * 60 };
    const gateway_limits *limits = &settings->limits;
    const struct {
        const char *flag;
        unsigned value, least, most;
    } ranges[] = {
        {"--workers", settings->workers, 0, GATEWAY_MAX_WORKERS},
        {"--max-viewers", limits->viewers, 1, MANY},
        {"--max-viewers-per-address", limits->viewers_per_address, 1, MANY},
        {"--max-rooms-per-address", limits->rooms_per_address, 1, MANY},
        {"--max-new-rooms-per-address", limits->new_rooms_per_address, 1, MANY},
        {"--max-plantings-per-address", limits->plantings_per_address, 1, MANY},
        {"--max-requests", limits->requests, 1, MANY},
        {"--max-requests-per-address", limits->requests_per_address, 1, MANY},
        {"--max-room-name", limits->room_name_length, 1, FEED_NAME_MAX},
        {"--max-message-bytes", limits->message_bytes, 1, MOST_MESSAGE_BYTES},
        {"--max-message-rate", limits->messages_per_s, 1, MANY},
        {"--max-message-burst", limits->message_burst, 1, MANY},
        {"--handshake-timeout", limits->handshake_s, 1, DAY_S},
        {"--silence-timeout", limits->silence_s, 1, DAY_S},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (ranges[i].value < ranges[i].least || ranges[i].value > ranges[i].most) {
            buffer_printf(error, "%s: %u is not from %u to %u", ranges[i].flag, ranges[i].value,
                          ranges[i].least, ranges[i].most);
            return false;
        }
    }
    return true;
}

bool gateway_settings_check_values(const gateway_settings *settings, buffer *error) {
    if (settings->pace > 8 || (settings->pace & (settings->pace - 1)) != 0) {
        buffer_printf(error, "--pace: %u is not auto, 1, 2, 4 or 8", settings->pace);
        return false;
    }
    if (!settings->tls_certificate != !settings->tls_key) {
        buffer_add_text(error, "--tls-cert and --tls-key go together: give both or neither");
        return false;
    }
    endpoint place;
    return check_ranges(settings, error) &&
           (!settings->listen || endpoint_read(&place, settings->listen, "--listen", error)) &&
           (!settings->metrics || endpoint_read(&place, settings->metrics, "--metrics", error));
}
