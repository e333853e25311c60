#include "base/bytes.h"

#include "base/random.h"

#include <assert.h>

enum { WORD = 8, LONGEST_COUNT = 10, MORE = 0x80 };

/* The identity on little-endian machines. */
static uint64_t little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static bool make_room(Bytes *bytes, size_t size) {
    bytes->failed = bytes->failed || ARRAY_RESERVE(*bytes, bytes->count + size) != STATUS_OK;
    return !bytes->failed;
}

void put_raw(Bytes *bytes, const void *data, size_t size) {
    if (!size || !make_room(bytes, size)) return;
    memcpy(bytes->items + bytes->count, data, size);
    bytes->count += size;
}

void put_count(Bytes *bytes, uint64_t count) {
    if (!make_room(bytes, LONGEST_COUNT)) return;
    for (; count >= MORE; count >>= 7) bytes->items[bytes->count++] = (char)(count | MORE);
    bytes->items[bytes->count++] = (char)count;
}

void patch_word(Bytes *bytes, size_t at, uint64_t word) {
    assert(bytes->failed || at + WORD <= bytes->capacity);
    word = little_endian(word);
    if (!bytes->failed) memcpy(bytes->items + at, &word, WORD);
}

void put_word(Bytes *bytes, uint64_t word) {
    if (!make_room(bytes, WORD)) return;
    patch_word(bytes, bytes->count, word);
    bytes->count += WORD;
}

void put_number(Bytes *bytes, double number) { put_word(bytes, bits_of(number)); }

void put_vec(Bytes *bytes, Vec v) {
    for (int a = 0; a < 3; a++) put_number(bytes, v.axis[a]);
}

void put_text(Bytes *bytes, const char *text, size_t size) {
    put_count(bytes, size);
    put_raw(bytes, text, size);
}

void put_name(Bytes *bytes, const char *name) { put_text(bytes, name, strlen(name)); }

Span take_span(Span *span, uint64_t size) {
    if (span->failed || size > span->size) return *span = (Span){"", 0, true};
    Span taken = {span->data, (size_t)size, false};
    span->data += size;
    span->size -= (size_t)size;
    return taken;
}

uint64_t take_count(Span *span) {
    uint64_t count = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)*take_span(span, 1).data;
        count |= (uint64_t)(byte & ~MORE) << shift;
        if (byte < MORE) return count;
    }
    *span = (Span){"", 0, true};
    return 0;
}

uint64_t take_word(Span *span) {
    uint64_t word = 0;
    Span taken = take_span(span, WORD);
    if (!taken.failed) memcpy(&word, taken.data, WORD);
    return little_endian(word);
}

double take_number(Span *span) { return double_of(take_word(span)); }

Vec take_vec(Span *span) {
    Vec v;
    for (int a = 0; a < 3; a++) v.axis[a] = take_number(span);
    return v;
}

Span take_text(Span *span) { return take_span(span, take_count(span)); }

bool span_is(Span span, const char *name) {
    return span.size == strlen(name) && memcmp(span.data, name, span.size) == 0;
}

uint64_t span_checksum(Span span) {
    uint64_t sum = span.size;
    while (span.size >= WORD) sum = hash_mix(sum ^ take_word(&span));
    char last[WORD] = {0};
    if (span.size) memcpy(last, span.data, span.size);
    return hash_mix(sum ^ take_word(&(Span){last, WORD, false}));
}
