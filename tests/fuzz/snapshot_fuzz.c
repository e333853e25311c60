/* Any bytes as a snapshot. What is accepted must run, be drawn, and come back the same from another save and load.
 * The envelope is mended first, since a fuzzer would never get past the checksum. */
#include "base/limits.h"
#include "fuzz.h"
#include "script/snapshot/snapshot.h"
#include "session/picture.h"

enum { WORD = 8, HEADER = 3 * WORD, STEPS = 2 };

static SceneOptions options = {.threads = 1};

static void prepare(void) {
    limit_set(LIMIT_MEMORY, 64 << 20);
    limit_set(LIMIT_CELLS, 1e5);
    limit_set(LIMIT_TIME, 1);
    REQUIRE(watchdog_create(&options.watchdog, &(WatchdogOptions){0}) == STATUS_OK);
}

static Status restore(Scene **scene, const char *bytes, size_t size) {
    return scene_restore(scene, &(SceneSource){"input", bytes, size}, (Restoring){0}, &options);
}

static void check_round_trip(Scene *scene) {
    Bytes saved;
    Scene *again;
    uint64_t before, after;
    if (scene_hash(scene, &before) != STATUS_OK || scene_save(scene, &saved) != STATUS_OK) return;
    if (restore(&again, saved.items, saved.count) == STATUS_OK && scene_hash(again, &after) == STATUS_OK)
        REQUIRE(before == after);
    scene_close(again);
    ARRAY_FREE(saved);
}

static void try_bytes(const char *bytes, size_t size) {
    Scene *scene;
    if (restore(&scene, bytes, size) != STATUS_OK) {
        REQUIRE(!scene && status_message()[0]);
        return;
    }
    check_round_trip(scene);
    Packet *frame;
    if (scene_picture(scene, 100, &frame) == STATUS_OK) packet_free(frame);
    for (int step = 0; step < STEPS && scene_step(scene) == STATUS_OK;) step++;
    scene_close(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!options.watchdog) prepare();
    Bytes mended = {0};
    if (size >= HEADER + WORD) {
        put_raw(&mended, data, size - WORD);
        patch_word(&mended, HEADER - WORD, size);
        put_word(&mended, span_checksum((Span){mended.items, mended.count}));
    }
    try_bytes(mended.count ? mended.items : (const char *)data, size);
    ARRAY_FREE(mended);
    return 0;
}

/* libFuzzer's own. Where there is none, nothing calls for it. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* Mostly changes one section and mends its size, so that those after it can still be found. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    Span rest = {(const char *)data, size}, chosen = {0};
    take_span(&rest, HEADER);
    for (uint64_t seen = 1; rest.size > WORD; seen++) {
        take_text(&rest);
        Span body = take_span(&rest, take_word(&rest));
        if (body.size && random_bits(seed, seen) % seen == 0) chosen = body;
    }
    if (!chosen.size || seed % 16 == 0 || size > most) return LLVMFuzzerMutate(data, size, most);
    size_t begin = (size_t)(chosen.data - (const char *)data), tail = size - begin - chosen.size;
    memmove(data + most - tail, data + size - tail, tail);
    size_t changed = LLVMFuzzerMutate(data + begin, chosen.size, most - tail - begin);
    memmove(data + begin + changed, data + most - tail, tail);
    patch_word(&(Bytes){(char *)data}, begin - WORD, changed);
    return begin + changed + tail;
}
