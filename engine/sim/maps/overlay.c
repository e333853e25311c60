#include "sim/maps/overlay.h"

#include <stdlib.h>

enum { MAX_CROSSINGS = MAP_MAX_POINTS };

typedef struct {
    uint32_t corner;
    double along;
} Cut;

typedef struct {
    Overlay *overlay;
    ARRAY(uint32_t) ends;    /* of the side that begins at each of the map's points */
    ARRAY(uint32_t) same_as; /* for each corner, the one that stands for it */
    ARRAY(Bounds) boxes;
    BoxTree tree; /* of the sides, and then of the corners */
    ARRAY(Cut) cuts;
} Builder;

static int order_of(double a, double b) { return (a > b) - (a < b); }

static Bounds widened(Bounds box, double by) {
    return (Bounds){vec_sub(box.low, vec(by, by, 0)), vec_add(box.high, vec(by, by, 0))};
}

static Status list_sides(Builder *builder, const Map *map) {
    for (size_t ring = 0, i = 0; ring < map->rings.count; ring++)
        for (; i < map->rings.items[ring].end; i++) {
            size_t end = i + 1 < map->rings.items[ring].end ? i + 1 : map_ring_begin(map, ring);
            TRY(ARRAY_PUSH(builder->overlay->corners, map->points.items[i]));
            TRY(ARRAY_PUSH(builder->ends, (uint32_t)end));
            TRY(ARRAY_PUSH(builder->boxes, bounds_between(map->points.items[i], map->points.items[end])));
        }
    return box_tree_build(&builder->tree, builder->boxes.items, builder->boxes.count);
}

static Status add_crossings(Builder *builder, const Vec *points) {
    Overlay *overlay = builder->overlay;
    for (size_t side = 0; side < builder->ends.count; side++) {
        Vec a = points[side], b = points[builder->ends.items[side]];
        BoxSearch search = box_search(&builder->tree, builder->boxes.items[side]);
        for (uint32_t other; box_search_next(&search, &other);) {
            Vec c = points[other], d = points[builder->ends.items[other]];
            if (other <= side || !sides_cross(a, b, c, d)) continue;
            if (overlay->corners.count - builder->ends.count == MAX_CROSSINGS)
                return FAIL(STATUS_ERROR, "a map's polygons may cross at %d points. Merge them first.", MAX_CROSSINGS);
            double before = turn_of(c, d, a), after = turn_of(c, d, b);
            TRY(ARRAY_PUSH(overlay->corners, vec_add_scaled(a, vec_sub(b, a), before / (before - after))));
        }
    }
    return STATUS_OK;
}

static Status merge_corners(Builder *builder) {
    const Overlay *overlay = builder->overlay;
    const Vec *corners = overlay->corners.items;
    builder->boxes.count = 0;
    for (uint32_t i = 0; i < overlay->corners.count; i++) {
        TRY(ARRAY_PUSH(builder->boxes, (Bounds){corners[i], corners[i]}));
        TRY(ARRAY_PUSH(builder->same_as, i));
    }
    TRY(box_tree_build(&builder->tree, builder->boxes.items, builder->boxes.count));
    uint32_t *same_as = builder->same_as.items;
    for (uint32_t i = 0; i < overlay->corners.count; i++) {
        if (same_as[i] != i) continue;
        BoxSearch search = box_search(&builder->tree, widened(builder->boxes.items[i], overlay->tolerance));
        for (uint32_t other; box_search_next(&search, &other);)
            if (other > i && same_as[other] == other && bounds_meet_flat(search.box, builder->boxes.items[other]))
                same_as[other] = i;
    }
    for (uint32_t place = 0; place < overlay->corners.count; place++)
        if (same_as[builder->tree.order.items[place]] != builder->tree.order.items[place])
            box_tree_retire(&builder->tree, place);
    return STATUS_OK;
}

static Status add_half_edge(Overlay *overlay, uint32_t from, uint32_t to) {
    Vec way = vec_sub(overlay->corners.items[to], overlay->corners.items[from]);
    double share = way.x / (fabs(way.x) + fabs(way.y));
    return ARRAY_PUSH(overlay->edges, (HalfEdge){from, to, .angle = way.y < 0 ? 3 + share : 1 - share});
}

static int compare_cuts(const void *first, const void *second) {
    const Cut *a = first, *b = second;
    return a->along != b->along ? order_of(a->along, b->along) : order_of(a->corner, b->corner);
}

static Status cut_side(Builder *builder, size_t side) {
    Overlay *overlay = builder->overlay;
    uint32_t from = builder->same_as.items[side], to = builder->same_as.items[builder->ends.items[side]];
    if (from == to) return STATUS_OK;
    Vec a = overlay->corners.items[from], b = overlay->corners.items[to], way = vec_sub(b, a);
    double length = vec_length(way), near = 3 * overlay->tolerance; /* merging has moved its ends, and the corner */
    builder->cuts.count = 0;
    BoxSearch search = box_search(&builder->tree, widened(bounds_between(a, b), near));
    for (uint32_t corner; box_search_next(&search, &corner);) {
        Vec point = overlay->corners.items[corner];
        double along = vec_dot(vec_sub(point, a), way) / length;
        bool between = builder->same_as.items[corner] == corner && corner != to && along > 0 && along < length;
        if (between && fabs(turn_of(a, b, point)) <= near * length)
            TRY(ARRAY_PUSH(builder->cuts, (Cut){corner, along}));
    }
    TRY(ARRAY_PUSH(builder->cuts, (Cut){to, length}));
    qsort(builder->cuts.items, builder->cuts.count, sizeof(Cut), compare_cuts);
    overlay->parts += builder->cuts.count;
    for (size_t i = 0; i < builder->cuts.count; from = builder->cuts.items[i++].corner) {
        TRY(add_half_edge(overlay, from, builder->cuts.items[i].corner));
        TRY(add_half_edge(overlay, builder->cuts.items[i].corner, from));
    }
    return STATUS_OK;
}

static int compare_edges(const void *first, const void *second) {
    const HalfEdge *a = first, *b = second;
    if (a->from != b->from) return order_of(a->from, b->from);
    return a->angle != b->angle ? order_of(a->angle, b->angle) : order_of(a->to, b->to);
}

/* Round a face, each edge is followed by the one that leaves its end just clockwise of the way back. */
static Status link_edges(Overlay *overlay) {
    size_t count = 0;
    if (!overlay->edges.count) return STATUS_OK;
    qsort(overlay->edges.items, overlay->edges.count, sizeof(HalfEdge), compare_edges);
    for (size_t i = 0; i < overlay->edges.count; i++)
        if (!count || compare_edges(&overlay->edges.items[count - 1], &overlay->edges.items[i]))
            overlay->edges.items[count++] = overlay->edges.items[i];
    for (size_t i = 0; i < count; i++) {
        overlay->edges.count = count;
        TRY(add_half_edge(overlay, overlay->edges.items[i].to, overlay->edges.items[i].from));
        HalfEdge *edges = overlay->edges.items;
        const HalfEdge *back = bsearch(&edges[count], edges, count, sizeof *edges, compare_edges), *next = back;
        if (back > edges && back[-1].from == back->from)
            next--;
        else
            while (next + 1 < edges + count && next[1].from == back->from) next++;
        edges[i].back = (uint32_t)(back - edges);
        edges[i].next = (uint32_t)(next - edges);
    }
    overlay->edges.count = count;
    return STATUS_OK;
}

static Status build(Builder *builder, const Map *map) {
    TRY(list_sides(builder, map));
    TRY(add_crossings(builder, map->points.items));
    TRY(merge_corners(builder));
    for (size_t side = 0; side < builder->ends.count; side++) TRY(cut_side(builder, side));
    return link_edges(builder->overlay);
}

Status overlay_build(Overlay *overlay, const Map *map) {
    Vec low = map->bounds.low, high = map->bounds.high;
    /* Far below anything drawn on purpose, and well above the rounding of these coordinates. */
    overlay->tolerance =
        MAX(vec_length(vec_sub(high, low)) * 0x1p-30, MAX(vec_length(low), vec_length(high)) * 0x1p-48);
    Builder builder = {overlay};
    Status status = build(&builder, map);
    ARRAY_FREE(builder.ends);
    ARRAY_FREE(builder.same_as);
    ARRAY_FREE(builder.boxes);
    ARRAY_FREE(builder.cuts);
    box_tree_free(&builder.tree);
    return status;
}

void overlay_free(Overlay *overlay) {
    ARRAY_FREE(overlay->corners);
    ARRAY_FREE(overlay->edges);
}
