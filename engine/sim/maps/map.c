#include "sim/maps/map.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>

#define FARTHEST 1e9

void map_release(Map *map) {
    ARRAY_FREE(map->boxes);
    ARRAY_FREE(map->points);
    ARRAY_FREE(map->rings);
}

static bool begins_with(const char *text, const char *word) { return strncasecmp(text, word, strlen(word)) == 0; }

static Status read_text(Map *map, const char *name, const char *text) {
    const char *start = text + strspn(text, " \t\n"), *ending = strrchr(name, '.');
    if (!*start) return FAIL(STATUS_ERROR, "%s:1: this map is empty.", name);
    if (*start == '{' || *start == '[') return map_read_geojson(map, name, text);
    if (map_has_wkt(text)) return map_read_wkt(map, name, text);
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

Status map_read(Map *map, const char *name, const char *bytes, size_t size, const MapOptions *options) {
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0) return map_read_png(map, name, bytes, size, options->threshold);
    if (is_other_picture(bytes, size))
        return FAIL(STATUS_ERROR, "%s: this picture is not a PNG. Save it as one.", name);
    Text text;
    TRY(text_decode(name, bytes, size, &text));
    Status status = read_text(map, name, text.bytes);
    memory_free(text.bytes);
    return status;
}

Status map_add_point(Map *map, Vec point) {
    if (!(fabs(point.x) <= FARTHEST && fabs(point.y) <= FARTHEST))
        return FAIL(STATUS_ERROR, "a coordinate must be between -1e9 and 1e9.");
    size_t count = map->points.count;
    if (count > map_ring_begin(map, map->rings.count) && vec_equal(point, map->points.items[count - 1]))
        return STATUS_OK;
    if (count == MAP_MAX_POINTS) return FAIL(STATUS_ERROR, "a map may have %d points.", MAP_MAX_POINTS);
    map->bounds = count ? bounds_union(map->bounds, (Bounds){point, point}) : (Bounds){point, point};
    return ARRAY_PUSH(map->points, point);
}

Status map_end_ring(Map *map, int source, bool is_outline) {
    size_t begin = map_ring_begin(map, map->rings.count);
    if (map->points.count - begin < 4)
        return FAIL(STATUS_ERROR, "a ring needs at least three corners, and then the first again.");
    Ring ring = {--map->points.count, source, is_outline, NO_RING};
    if (!vec_equal(map->points.items[begin], map->points.items[ring.end]))
        return FAIL(STATUS_ERROR, "this ring is not closed. It must end with the point that it begins with.");
    if (!is_outline) {
        const Ring *last = &map->rings.items[map->rings.count - 1];
        ring.within = last->is_outline ? map->rings.count - 1 : last->within;
    }
    return ARRAY_PUSH(map->rings, ring);
}

Status map_fault(const Map *map, const char *name, int source, Status status) {
    if (status != STATUS_ERROR) return status;
    if (!source) return FAIL(status, "%s: %s", name, status_message());
    return FAIL(status, map->is_geojson ? "%s: feature %d: %s" : "%s:%d: %s", name, source, status_message());
}

void map_note(Map *map, const char *format, ...) {
    size_t used = strlen(map->note);
    if (used) snprintf(map->note + used, sizeof map->note - used, " Also, ");
    used = strlen(map->note);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(map->note + used, sizeof map->note - used, format, arguments);
    va_end(arguments);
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
