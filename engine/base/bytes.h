/* Numbers and text as bytes that mean the same on every platform. docs/formats.md gives the encodings.
 * A failure sticks, and later calls do nothing, so a caller may check once after many. */
#pragma once
#include "base/memory.h"
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

/* All zeros is an empty one. Free it with ARRAY_FREE. */
typedef struct {
    char *items;
    size_t count, capacity;
    bool failed; /* there was no memory */
} Bytes;

void put_raw(Bytes *bytes, const void *data, size_t size);
void put_count(Bytes *bytes, uint64_t count); /* small ones are short */
void put_word(Bytes *bytes, uint64_t word);   /* always eight bytes */
void put_number(Bytes *bytes, double number);
void put_vec(Bytes *bytes, Vec v);
void put_text(Bytes *bytes, const char *text, size_t size);
void put_name(Bytes *bytes, const char *name);

/* Replaces the word that was put at this offset. */
void patch_word(Bytes *bytes, size_t at, uint64_t word);

/* A view of bytes that someone else owns. Reading shortens it from the front. Past its end come zeros. */
typedef struct {
    const char *data;
    size_t size;
    bool failed; /* more was taken than it held */
} Span;

Span take_span(Span *span, uint64_t size);
uint64_t take_count(Span *span);
uint64_t take_word(Span *span);
double take_number(Span *span);
Vec take_vec(Span *span);
Span take_text(Span *span);
bool span_is(Span span, const char *name);

/* Changes whenever one eight-byte word does. */
uint64_t span_checksum(Span span);
