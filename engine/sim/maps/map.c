#include "sim/maps/map.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

void map_release(Map *map) {
    ARRAY_FREE(map->boxes);
    ARRAY_FREE(map->points);
    ARRAY_FREE(map->rings);
}

static bool begins_with(const char *text, const char *word) { return strncasecmp(text, word, strlen(word)) == 0; }

static Status read_text(Map *map, const char *name, const char *text) {
    const char *start = text + strspn(text, " \t\n"), *ending = strrchr(name, '.');
    if (!*start) return FAIL(STATUS_ERROR, "%s:1: this map is empty.", name);
    if (begins_with(start, "version"))
        return FAIL(STATUS_ERROR, "%s:1: this is a list of journeys, not a map. Name the .map file.", name);
    bool grid = begins_with(start, "type") || begins_with(start, "height") || begins_with(start, "width") ||
                (ending && strcasecmp(ending, ".map") == 0 && !strchr(text, '('));
    return grid ? map_read_movingai(map, name, text) : map_read_wkt(map, name, text);
}

static bool is_other_picture(const char *bytes, size_t size) {
    static const char *const MARKS[] = {"\xff\xd8\xff", "GIF8", "RIFF", "BM"};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (size >= strlen(MARKS[i]) && memcmp(bytes, MARKS[i], strlen(MARKS[i])) == 0) return true;
    return false;
}

Status map_read(Map *map, const char *name, const char *bytes, size_t size) {
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0) return map_read_png(map, name, bytes, size);
    if (is_other_picture(bytes, size))
        return FAIL(STATUS_ERROR, "%s: this picture is not a PNG. Save it as one.", name);
    Text text;
    TRY(text_decode(name, bytes, size, &text));
    Status status = read_text(map, name, text.bytes);
    memory_free(text.bytes);
    return status;
}

Status map_from_cells(Map *map, const char *name, uint8_t *cells, size_t width, size_t height) {
    map->is_grid = true;
    map->bounds = (Bounds){.high = vec((double)width, (double)height, 0)};
    if (!memchr(cells, 0, width * height)) return FAIL(STATUS_ERROR, "%s: this map is all wall, with no floor.", name);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            uint8_t *corner = cells + y * width + x;
            if (!*corner) continue;
            const uint8_t *gap = memchr(corner, 0, width - x);
            size_t wide = gap ? (size_t)(gap - corner) : width - x, tall = 0;
            for (; y + tall < height && !memchr(corner + tall * width, 0, wide); tall++)
                memset(corner + tall * width, 0, wide);
            if (map->boxes.count == MAP_MAX_BOXES)
                return FAIL(STATUS_ERROR, "%s: this map has more than %d pieces of wall. Is it a photograph?", name,
                            MAP_MAX_BOXES);
            Vec low = vec((double)x, (double)y, 0);
            TRY(ARRAY_PUSH(map->boxes, (Bounds){low, vec_add(low, vec((double)wide, (double)tall, 0))}));
        }
    return STATUS_OK;
}
