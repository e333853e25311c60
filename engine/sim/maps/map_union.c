/* The floor is the union of a map's polygons. Each face of their overlay is floor or not as a whole, and the walls are
 * the edges between the two kinds. So they always close into rings, however the rounding falls. */
#include "sim/maps/overlay.h"

typedef enum { FACE_UNKNOWN, FACE_SOLID, FACE_FLOOR, FACE_FLOOR_TRACED } Face;

typedef struct {
    Map *map;
    Overlay overlay;
    uint8_t *faces; /* for each half-edge */
    RingIndex *index;
    ARRAY(size_t) ends;
    ARRAY(double) areas;
    ARRAY(size_t) cut_out; /* for an outline, the latest probe that fell into one of its holes */
    ARRAY(uint32_t) found;
    size_t probes;
    Map united;
} Union;

static Status index_rings(Union *u) {
    const Map *map = u->map;
    ring_index_free(u->index);
    u->index = NULL;
    u->ends.count = u->areas.count = u->cut_out.count = 0;
    for (size_t i = 0; i < map->rings.count; i++) {
        size_t begin = map_ring_begin(map, i), end = map->rings.items[i].end;
        TRY(ARRAY_PUSH(u->ends, end));
        TRY(ARRAY_PUSH(u->areas, ring_twice_area(map->points.items + begin, end - begin)));
        TRY(ARRAY_PUSH(u->cut_out, 0));
    }
    return ring_index_create(map->points.items, u->ends.items, u->ends.count, &u->index);
}

/* Lists the rings round the point just left of a side's middle. */
static Status probe_beside(Union *u, Vec a, Vec b) {
    Vec way = vec_sub(b, a), left = vec_unit(vec(-way.y, way.x, 0));
    RingSearch search =
        ring_search(u->index, vec_add_scaled(vec_add_scaled(a, way, 0.5), left, 8 * u->overlay.tolerance));
    u->found.count = 0;
    u->probes++;
    for (uint32_t ring; ring_search_next(&search, &ring);) TRY(ARRAY_PUSH(u->found, ring));
    return STATUS_OK;
}

static bool found_floor(Union *u) {
    const Ring *rings = u->map->rings.items;
    for (size_t i = 0; i < u->found.count; i++)
        if (!rings[u->found.items[i]].is_outline) u->cut_out.items[rings[u->found.items[i]].within] = u->probes;
    for (size_t i = 0; i < u->found.count; i++)
        if (rings[u->found.items[i]].is_outline && u->cut_out.items[u->found.items[i]] != u->probes) return true;
    return false;
}

static double length_of(const Overlay *overlay, const HalfEdge *edge) {
    return vec_length(vec_sub(overlay->corners.items[edge->to], overlay->corners.items[edge->from]));
}

static Status judge_face(Union *u, uint32_t first) {
    const Overlay *overlay = &u->overlay;
    const HalfEdge *edges = overlay->edges.items, *longest = &edges[first];
    for (uint32_t at = edges[first].next; at != first; at = edges[at].next)
        if (length_of(overlay, &edges[at]) > length_of(overlay, longest)) longest = &edges[at];
    TRY(probe_beside(u, overlay->corners.items[longest->from], overlay->corners.items[longest->to]));
    Face face = found_floor(u) ? FACE_FLOOR : FACE_SOLID;
    for (uint32_t at = first; !u->faces[at]; at = edges[at].next) u->faces[at] = (uint8_t)face;
    return STATUS_OK;
}

static bool is_wall(const Union *u, uint32_t edge) {
    return u->faces[edge] != FACE_SOLID && u->faces[u->overlay.edges.items[edge].back] == FACE_SOLID;
}

static Status trace_ring(Union *u, uint32_t at) {
    const HalfEdge *edges = u->overlay.edges.items;
    Map *united = &u->united;
    size_t begin = united->points.count;
    while (u->faces[at] != FACE_FLOOR_TRACED) {
        u->faces[at] = FACE_FLOOR_TRACED;
        TRY(ARRAY_PUSH(united->points, u->overlay.corners.items[edges[at].from]));
        for (at = edges[at].next; !is_wall(u, at);) at = edges[edges[at].back].next;
    }
    double area = ring_twice_area(united->points.items + begin, united->points.count - begin);
    if (fabs(area) > u->overlay.tolerance * u->overlay.tolerance)
        return ARRAY_PUSH(united->rings, (Ring){united->points.count, 0, area > 0, NO_RING});
    united->points.count = begin;
    return STATUS_OK;
}

static Status replace_rings(Union *u) {
    for (uint32_t edge = 0; edge < u->overlay.edges.count; edge++)
        if (u->faces[edge] == FACE_FLOOR && is_wall(u, edge)) TRY(trace_ring(u, edge));
    if (!u->united.rings.count) return FAIL(STATUS_ERROR, "this map is all wall, with no floor.");
    Map old = *u->map;
    u->map->points = u->united.points;
    u->map->rings = u->united.rings;
    u->united = (Map){.points = old.points, .rings = old.rings};
    return index_rings(u);
}

/* An outline lies in the smallest of the larger holes that are round it. */
static Status find_hole_round(Union *u, size_t outline) {
    Ring *rings = u->map->rings.items;
    const Vec *points = u->map->points.items;
    const double *areas = u->areas.items;
    size_t begin = map_ring_begin(u->map, outline);
    Vec a = points[rings[outline].end - 1], b = points[begin];
    for (size_t i = begin + 1; i < rings[outline].end; i++)
        if (vec_length(vec_sub(points[i], points[i - 1])) > vec_length(vec_sub(b, a))) a = points[i - 1], b = points[i];
    TRY(areas[outline] > 0 ? probe_beside(u, a, b) : probe_beside(u, b, a));
    for (size_t i = 0; i < u->found.count; i++) {
        size_t hole = u->found.items[i], best = rings[outline].within;
        if (rings[hole].is_outline || fabs(areas[hole]) <= fabs(areas[outline])) continue;
        if (best == NO_RING || fabs(areas[hole]) < fabs(areas[best])) rings[outline].within = hole;
    }
    return STATUS_OK;
}

static Status unite(Union *u) {
    TRY(overlay_build(&u->overlay, u->map));
    TRY(index_rings(u));
    size_t count = u->overlay.edges.count, walls = 0;
    u->faces = memory_new(count + 1, 1);
    if (!u->faces) return FAIL_NO_MEMORY();
    for (uint32_t edge = 0; edge < count; edge++)
        if (!u->faces[edge]) TRY(judge_face(u, edge));
    for (uint32_t edge = 0; edge < count; edge++) walls += is_wall(u, edge);
    /* If every side is a wall, the file's own rings stay, and so do the runs on them. */
    if (walls != u->overlay.parts) TRY(replace_rings(u));
    for (size_t i = 0; i < u->map->rings.count; i++)
        if (u->map->rings.items[i].is_outline) TRY(find_hole_round(u, i));
    return STATUS_OK;
}

Status map_unite(Map *map) {
    size_t outlines = 0;
    for (size_t i = 0; i < map->rings.count; i++) outlines += map->rings.items[i].is_outline;
    if (outlines < 2) return STATUS_OK;
    Union u = {map};
    Status status = unite(&u);
    overlay_free(&u.overlay);
    memory_free(u.faces);
    ring_index_free(u.index);
    ARRAY_FREE(u.ends);
    ARRAY_FREE(u.areas);
    ARRAY_FREE(u.cut_out);
    ARRAY_FREE(u.found);
    map_release(&u.united);
    return status;
}
