/* The grids of Sturtevant's pathfinding benchmarks: a header, the word "map", and a line of characters for each row. */
#include "sim/maps/map.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FLOORS ".GS"
#define WALLS "@OTW"

typedef struct {
    const char *name, *rest;
    const char *text; /* the current line, without the blanks around it */
    size_t length;
    int line;
} Reader;

#define FAULT(reader, format, ...) FAIL(STATUS_ERROR, "%s:%d: " format, (reader)->name, (reader)->line, __VA_ARGS__)

/* Skips empty lines. */
static bool next_line(Reader *reader) {
    for (reader->length = 0; !reader->length && *reader->rest; reader->line++) {
        reader->text = reader->rest + strspn(reader->rest, " \t");
        reader->length = strcspn(reader->text, "\n");
        reader->rest = reader->text + reader->length + (reader->text[reader->length] == '\n');
        while (reader->length && strchr(" \t", reader->text[reader->length - 1])) reader->length--;
    }
    return reader->length > 0;
}

static bool line_begins(const Reader *reader, const char *word) {
    return strcspn(reader->text, " \t\n") == strlen(word) && strncasecmp(reader->text, word, strlen(word)) == 0;
}

static Status read_side(const Reader *reader, const char *word, size_t *side) {
    char *end;
    long long number = strtoll(reader->text + strlen(word), &end, 10);
    if (end != reader->text + reader->length || number < 1 || number > MAP_MAX_CELLS)
        return FAULT(reader, "the %s must be a whole number from 1 to %d.", word, MAP_MAX_CELLS);
    *side = (size_t)number;
    return STATUS_OK;
}

static Status read_header(Reader *reader, size_t *width, size_t *height) {
    while (next_line(reader) && !line_begins(reader, "map")) {
        if (line_begins(reader, "width"))
            TRY(read_side(reader, "width", width));
        else if (line_begins(reader, "height"))
            TRY(read_side(reader, "height", height));
        else if (!line_begins(reader, "type"))
            break;
    }
    if (!reader->length || !line_begins(reader, "map"))
        return FAULT(reader, "the header must be the lines %s.", "'type octile', 'height N', 'width N' and 'map'");
    if (!*width || !*height) return FAULT(reader, "the header gives no %s.", *height ? "width" : "height");
    if ((double)*width * (double)*height > MAP_MAX_CELLS)
        return FAULT(reader, "%zu by %zu is too large. A map may have %d cells.", *width, *height, MAP_MAX_CELLS);
    return STATUS_OK;
}

static Status read_row(const Reader *reader, uint8_t *cells, size_t width) {
    size_t known = strspn(reader->text, FLOORS WALLS);
    if (known < reader->length)
        return FAULT(reader, "the character in column %zu is neither floor (one of %s) nor wall (one of %s).",
                     known + 1, FLOORS, WALLS);
    if (reader->length != width)
        return FAULT(reader, "this row has %zu cells, but the width is %zu.", reader->length, width);
    for (size_t x = 0; x < width; x++) cells[x] = !strchr(FLOORS, reader->text[x]);
    return STATUS_OK;
}

static Status read_rows(Reader *reader, uint8_t *cells, size_t width, size_t height) {
    for (size_t y = 0; y < height; y++) {
        if (!next_line(reader)) return FAULT(reader, "the map ends after %zu rows, but its height is %zu.", y, height);
        TRY(read_row(reader, cells + y * width, width));
    }
    return next_line(reader) ? FAULT(reader, "there are more rows than the height, %zu.", height) : STATUS_OK;
}

Status map_read_movingai(Map *map, const char *name, const char *text) {
    Reader reader = {name, text};
    size_t width = 0, height = 0;
    TRY(read_header(&reader, &width, &height));
    uint8_t *cells = memory_new(height, width);
    if (!cells) return FAIL_NO_MEMORY();
    Status status = read_rows(&reader, cells, width, height);
    if (status == STATUS_OK) status = map_from_cells(map, name, cells, width, height);
    memory_free(cells);
    return status;
}
