/* GeoJSON (RFC 7946): the polygons of a geometry, a feature or a collection, or of several of those in a row. */
#include "sim/maps/map.h"

#include <cJSON.h>
#include <string.h>
#include <strings.h>

enum { MAX_MEGABYTES = 16 };

typedef struct {
    Map *map;
    int features; /* begun so far */
    int left_out; /* points and lines */
} Reader;

static Status read_ring(Reader *reader, const cJSON *ring, bool is_outline) {
    for (const cJSON *point = cJSON_IsArray(ring) ? ring->child : ring; point; point = point->next) {
        const cJSON *x = cJSON_IsArray(point) ? point->child : NULL;
        if (!x || !cJSON_IsNumber(x) || !cJSON_IsNumber(x->next))
            return FAIL(STATUS_ERROR, "a polygon's coordinates must be rings of points, as in [[[0, 0], [4, 0], "
                                      "[0, 3], [0, 0]]].");
        TRY(map_add_point(reader->map, vec(x->valuedouble, x->next->valuedouble, 0)));
    }
    return map_end_ring(reader->map, reader->features, is_outline);
}

static Status read_polygon(Reader *reader, const cJSON *rings) {
    if (!cJSON_IsArray(rings)) return FAIL(STATUS_ERROR, "a polygon's coordinates must be a list of rings.");
    for (const cJSON *ring = rings->child; ring; ring = ring->next) TRY(read_ring(reader, ring, ring == rings->child));
    return STATUS_OK;
}

static Status read_each(Reader *reader, const cJSON *object, const char *member,
                        Status (*read_item)(Reader *reader, const cJSON *item)) {
    const cJSON *list = cJSON_GetObjectItem(object, member);
    if (!cJSON_IsArray(list)) return FAIL(STATUS_ERROR, "the list \"%s\" is missing.", member);
    for (const cJSON *item = list->child; item; item = item->next) TRY(read_item(reader, item));
    return STATUS_OK;
}

static Status read_object(Reader *reader, const cJSON *object) {
    static const char *const NO_FLOORS[] = {"Point", "MultiPoint", "LineString", "MultiLineString"};
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(object, "type"));
    if (!type) return FAIL(STATUS_ERROR, "this is JSON, but not GeoJSON: a \"type\" such as \"Polygon\" is missing.");
    if (!strcasecmp(type, "FeatureCollection")) return read_each(reader, object, "features", read_object);
    if (!strcasecmp(type, "GeometryCollection")) return read_each(reader, object, "geometries", read_object);
    if (!strcasecmp(type, "MultiPolygon")) return read_each(reader, object, "coordinates", read_polygon);
    if (!strcasecmp(type, "Polygon")) return read_polygon(reader, cJSON_GetObjectItem(object, "coordinates"));
    if (!strcasecmp(type, "Feature")) {
        const cJSON *geometry = cJSON_GetObjectItem(object, "geometry");
        reader->features++;
        if (!geometry) return FAIL(STATUS_ERROR, "its \"geometry\" is missing.");
        return cJSON_IsNull(geometry) ? STATUS_OK : read_object(reader, geometry);
    }
    for (size_t i = 0; i < COUNT_OF(NO_FLOORS); i++)
        if (!strcasecmp(type, NO_FLOORS[i])) {
            reader->left_out++;
            return STATUS_OK;
        }
    return FAIL(STATUS_ERROR, "GeoJSON has no type \"%s\". A floor is a \"Polygon\" or a \"MultiPolygon\".", type);
}

static Status read_document(Reader *reader, const cJSON *document) {
    if (!cJSON_IsArray(document)) return read_object(reader, document);
    for (const cJSON *item = document->child; item; item = item->next) TRY(read_object(reader, item));
    return STATUS_OK;
}

static Status not_json(const char *name, const char *text, const char *at) {
    int line = 1, column = 1;
    for (; text < at; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xc0) != 0x80);
    }
    return FAIL(STATUS_ERROR, "%s:%d: this JSON is broken or cut short near column %d. Check its commas and brackets.",
                name, line, column);
}

Status map_read_geojson(Map *map, const char *name, const char *text) {
    Reader reader = {map};
    const char *end = text + strlen(text);
    map->is_geojson = true;
    /* The library's memory is not counted against the scene's limit. */
    if (end - text > MAX_MEGABYTES * 1000000L)
        return FAIL(STATUS_ERROR, "%s: a GeoJSON map may have %d MB. Save only its polygons.", name, MAX_MEGABYTES);
    for (const char *at = text; at < end; at += strspn(at, " \t\n")) {
        cJSON *document = cJSON_ParseWithLengthOpts(at, (size_t)(end - at) + 1, &at, false);
        if (!document) return not_json(name, text, at);
        Status status = read_document(&reader, document);
        cJSON_Delete(document);
        TRY(map_fault(map, name, reader.features, status));
    }
    if (!map->rings.count)
        return FAIL(STATUS_ERROR, "%s: this map has no polygon. Draw the floor as one: points and lines are no floor.",
                    name);
    if (reader.left_out)
        map_note(map, "only polygons are floors, so the points and lines of %s were left out: %d in all.", name,
                 reader.left_out);
    return STATUS_OK;
}
