/* Well-known text (OGC Simple Features): polygons, alone or in collections. Heights and measures are dropped. */
#include "sim/maps/map.h"
#include "sim/obstacles/obstacle_tree.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define FARTHEST 1e9

enum { MAX_NESTING = 16, MAX_SHOWN = 24 };

typedef struct {
    Map *map;
    const char *name, *at;
    int line, depth;
} Reader;

static void skip_blanks(Reader *reader) {
    int lines = 0;
    for (; *reader->at && strchr(" \t\n", *reader->at); reader->at++) lines += *reader->at == '\n';
    if (*reader->at) reader->line += lines;
}

static Status fault(const Reader *reader, const char *cause) {
    return FAIL(STATUS_ERROR, "%s:%d: %s", reader->name, reader->line, cause);
}

static Status expected(const Reader *reader, const char *what) {
    if (!*reader->at)
        return FAIL(STATUS_ERROR, "%s:%d: expected %s, but the file ends here.", reader->name, reader->line, what);
    int shown = 0;
    while (shown < MAX_SHOWN && (unsigned char)reader->at[shown] >= ' ') shown++;
    while (shown && (reader->at[shown] & 0xc0) == 0x80) shown--;
    return FAIL(STATUS_ERROR, "%s:%d: expected %s, but found '%.*s'.", reader->name, reader->line, what, shown,
                reader->at);
}

static bool take(Reader *reader, char mark) {
    skip_blanks(reader);
    if (*reader->at != mark) return false;
    reader->at++;
    return true;
}

static bool take_word(Reader *reader, const char *word) {
    skip_blanks(reader);
    size_t length = strlen(word);
    if (strspn(reader->at, LETTERS) != length || strncasecmp(reader->at, word, length) != 0) return false;
    reader->at += length;
    return true;
}

static bool take_number(Reader *reader, double *number) {
    skip_blanks(reader);
    size_t length = strspn(reader->at, "0123456789+-.eE");
    char *end;
    if (!length) return false;
    *number = strtod(reader->at, &end);
    if (end != reader->at + length) return false;
    reader->at = end;
    return true;
}

/* "( item, item, ... )", or EMPTY. */
static Status read_list(Reader *reader, Status (*read_item)(Reader *reader, bool first)) {
    if (take_word(reader, "EMPTY")) return STATUS_OK;
    if (!take(reader, '(')) return expected(reader, "'('");
    bool first = true;
    do {
        TRY(read_item(reader, first));
        first = false;
    } while (take(reader, ','));
    return take(reader, ')') ? STATUS_OK : expected(reader, "',' or ')'");
}

static Status read_point(Reader *reader, bool first) {
    Map *map = reader->map;
    Vec point = {0};
    double dropped;
    if (!take_number(reader, &point.x) || !take_number(reader, &point.y))
        return expected(reader, "a point's two numbers, such as 1.5 20");
    if (take_number(reader, &dropped)) take_number(reader, &dropped);
    if (!(fabs(point.x) <= FARTHEST && fabs(point.y) <= FARTHEST))
        return fault(reader, "a coordinate must be between -1e9 and 1e9.");
    if (!first && vec_equal(point, map->points.items[map->points.count - 1])) return STATUS_OK;
    if (map->points.count == MAP_MAX_POINTS)
        return FAIL(STATUS_ERROR, "%s:%d: a map may have %d points.", reader->name, reader->line, MAP_MAX_POINTS);
    return ARRAY_PUSH(map->points, point);
}

static Status read_ring(Reader *reader, bool first) {
    Map *map = reader->map;
    skip_blanks(reader);
    Ring ring = {.line = reader->line, .is_outline = first};
    size_t begin = map->points.count;
    TRY(read_list(reader, read_point));
    if (map->points.count - begin < 4)
        return fault(reader, "a ring needs at least three corners, and then the first again.");
    ring.end = --map->points.count;
    if (!vec_equal(map->points.items[begin], map->points.items[ring.end]))
        return fault(reader, "this ring is not closed. It must end with the point that it begins with.");
    return ARRAY_PUSH(map->rings, ring);
}

static Status read_polygon(Reader *reader, bool unused) { return read_list(reader, read_ring); }

static void skip_dimensions(Reader *reader) {
    if (!take_word(reader, "Z") && !take_word(reader, "M")) take_word(reader, "ZM");
}

static Status read_geometry(Reader *reader, bool unused) {
    static const struct {
        const char *word;
        Status (*read_item)(Reader *reader, bool first);
    } KINDS[] = {{"POLYGON", read_ring}, {"MULTIPOLYGON", read_polygon}, {"GEOMETRYCOLLECTION", read_geometry}};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (!take_word(reader, KINDS[i].word)) continue;
        if (++reader->depth > MAX_NESTING) return fault(reader, "collections are nested too deeply.");
        skip_dimensions(reader);
        TRY(read_list(reader, KINDS[i].read_item));
        reader->depth--;
        return STATUS_OK;
    }
    return expected(reader, reader->depth ? "a POLYGON, as only those can be floors"
                                          : "a map: a WKT POLYGON, a MovingAI header or a PNG picture");
}

Status map_read_wkt(Map *map, const char *name, const char *text) {
    Reader reader = {map, name, text, .line = 1};
    double system;
    if (take_word(&reader, "SRID") && !(take(&reader, '=') && take_number(&reader, &system) && take(&reader, ';')))
        return expected(&reader, "the form SRID=25832;");
    TRY(read_geometry(&reader, true));
    skip_blanks(&reader);
    if (*reader.at) return expected(&reader, "the end of the file");
    if (!map->rings.count) return fault(&reader, "this map is empty.");
    map->bounds = (Bounds){map->points.items[0], map->points.items[0]};
    for (size_t i = 1; i < map->points.count; i++)
        map->bounds = bounds_union(map->bounds, (Bounds){map->points.items[i], map->points.items[i]});
    return STATUS_OK;
}
