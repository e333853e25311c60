/* Well-known text (OGC Simple Features): polygons, alone or in collections. Heights and measures are dropped.
 * A file holds one or more of them, perhaps in quotes, or as a column of a table. */
#include "sim/maps/map.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define BLANKS " \t\n"
#define QUOTES "\"'"
#define SEPARATORS ",;|"

enum { MAX_NESTING = 16, MAX_SHOWN = 24 };

typedef struct {
    Map *map;
    const char *name, *at;
    int line, depth;
} Reader;

static void skip_blanks(Reader *reader) {
    int lines = 0;
    for (; *reader->at && strchr(BLANKS, *reader->at); reader->at++) lines += *reader->at == '\n';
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
    Vec point = {0};
    double dropped;
    if (!take_number(reader, &point.x) || !take_number(reader, &point.y))
        return expected(reader, "a point's two numbers, such as 1.5 20");
    if (take_number(reader, &dropped)) take_number(reader, &dropped);
    return map_fault(reader->map, reader->name, reader->line, map_add_point(reader->map, point));
}

static Status read_ring(Reader *reader, bool first) {
    skip_blanks(reader);
    int line = reader->line;
    TRY(read_list(reader, read_point));
    return map_fault(reader->map, reader->name, reader->line, map_end_ring(reader->map, line, first));
}

static Status read_polygon(Reader *reader, bool unused) { return read_list(reader, read_ring); }

static Status read_geometry(Reader *reader, bool unused);

static const struct {
    const char *word;
    Status (*read_item)(Reader *reader, bool first);
} KINDS[] = {{"POLYGON", read_ring}, {"MULTIPOLYGON", read_polygon}, {"GEOMETRYCOLLECTION", read_geometry}};

/* The index of the kind that is named here, or -1. A Z, M or ZM may follow, with or without a space. */
static int take_kind(Reader *reader) {
    skip_blanks(reader);
    for (int kind = 0; kind < (int)COUNT_OF(KINDS); kind++) {
        size_t length = strlen(KINDS[kind].word);
        if (strncasecmp(reader->at, KINDS[kind].word, length) != 0) continue;
        Reader after = *reader;
        after.at += length;
        bool ends = !strspn(after.at, LETTERS);
        if (!take_word(&after, "Z") && !take_word(&after, "M") && !take_word(&after, "ZM") && !ends) continue;
        *reader = after;
        return kind;
    }
    return -1;
}

static Status read_geometry(Reader *reader, bool unused) {
    int kind = take_kind(reader);
    if (kind < 0)
        return expected(reader, reader->depth ? "a POLYGON, as only those can be floors"
                                              : "a map: a WKT POLYGON, GeoJSON, a MovingAI header or a PNG picture");
    if (++reader->depth > MAX_NESTING) return fault(reader, "collections are nested too deeply.");
    TRY(read_list(reader, KINDS[kind].read_item));
    reader->depth--;
    return STATUS_OK;
}

/* Tells a geometry from a heading or a remark, such as "Polygon (old)". */
static bool is_at_geometry(Reader reader) {
    if (!strspn(reader.at, LETTERS)) return false;
    int kind = take_kind(&reader);
    double number;
    if (kind < 0) return false;
    if (take_word(&reader, "EMPTY")) return true;
    if (!take(&reader, '(')) return false;
    if (KINDS[kind].read_item == read_geometry || take(&reader, '(')) return true;
    double second;
    return take_number(&reader, &number) && take_number(&reader, &second);
}

/* A word at a time, so that nothing is found in the middle of one. */
static void skip_text(Reader *reader) {
    size_t letters = strspn(reader->at, LETTERS);
    reader->at += letters ? letters : 1;
}

bool map_has_wkt(const char *text) {
    Reader reader = {.at = text};
    while (*reader.at && !is_at_geometry(reader)) skip_text(&reader);
    return *reader.at != 0;
}

static bool take_system(Reader *reader) {
    Reader after = *reader;
    double system;
    if (!strspn(after.at, LETTERS) || !take_word(&after, "SRID") || !take(&after, '=')) return false;
    if (!take_number(&after, &system) || !take(&after, ';')) return false;
    *reader = after;
    return true;
}

/* A bracket that closes too soon must not make the rest of a polygon pass for other columns. */
static Status check_end(Reader reader) {
    reader.at += strspn(reader.at, " ");
    const char *next = reader.at + (*reader.at == ',');
    next += strspn(next, BLANKS);
    return *next == '(' || *next == ')' ? expected(&reader, "the polygon to end here, where its brackets close")
                                        : STATUS_OK;
}

typedef struct {
    bool has_geometry, has_text, has_bracket;
} Row;

/* Up to a line's end that is not within a geometry. */
static Status read_row(Reader *reader, bool text_allowed, Row *row) {
    reader->at += strspn(reader->at, " \t");
    if (*reader->at == '#') reader->at += strcspn(reader->at, "\n");
    while (*reader->at && *reader->at != '\n') {
        if (take_system(reader) || is_at_geometry(*reader)) {
            TRY(read_geometry(reader, true));
            TRY(check_end(*reader));
            row->has_geometry = true;
            continue;
        }
        bool is_text = !strchr(BLANKS QUOTES SEPARATORS, *reader->at);
        if (is_text && !text_allowed) return expected(reader, "the end of the file");
        row->has_text |= is_text;
        row->has_bracket |= *reader->at == '(' && strspn(reader->at + 1, "(-0123456789") > 0;
        skip_text(reader);
    }
    return STATUS_OK;
}

Status map_read_wkt(Map *map, const char *name, const char *text) {
    Reader reader = {map, name, text, .line = 1};
    if (!map_has_wkt(text)) {
        take_system(&reader);
        TRY(read_geometry(&reader, true)); /* which says what it found instead */
    }
    bool begun = false, is_table = false; /* a table has text above its first geometry, or beside it */
    int left_out = 0, first_left_out = 0;
    for (; *reader.at; reader.at += *reader.at == '\n', reader.line++) {
        Row row = {0};
        TRY(read_row(&reader, is_table || !begun, &row));
        is_table |= row.has_text;
        begun |= row.has_geometry;
        if (!row.has_geometry && (begun ? row.has_text : row.has_bracket) && !left_out++) first_left_out = reader.line;
    }
    if (!map->rings.count) return FAIL(STATUS_ERROR, "%s:1: this map is empty.", name);
    if (left_out)
        map_note(map, "line %d of %s has no POLYGON, and was left out. Such lines: %d in all.", first_left_out, name,
                 left_out);
    return STATUS_OK;
}
