/* Each ring is halved into stretches, down to a few sides, and each stretch has a box. A position is inside if a ray
 * to its right crosses the ring an odd number of times. A stretch wholly to the right tells that by its two ends. */
#include "sim/obstacles/rings.h"

enum { FEW_SIDES = 16 };

typedef struct {
    Bounds bounds;
    size_t second; /* its second half; the first follows it */
} Stretch;

struct RingIndex {
    const Vec *points;
    const size_t *ends;
    BoxTree rings;
    ARRAY(Stretch) stretches;
    size_t wholes[]; /* each ring's first stretch */
};

typedef struct {
    const Vec *points;
    size_t count;
} Corners;

static Corners corners_of(const RingIndex *index, size_t ring) {
    size_t begin = ring ? index->ends[ring - 1] : 0;
    return (Corners){index->points + begin, index->ends[ring] - begin};
}

static Vec corner(Corners ring, size_t at) { return ring.points[at < ring.count ? at : 0]; }

static Status add_stretch(RingIndex *index, Corners ring, size_t from, size_t to) {
    size_t at = index->stretches.count;
    Bounds bounds = {ring.points[from], ring.points[from]};
    for (size_t i = from + 1; i <= to; i++) bounds = bounds_union(bounds, (Bounds){corner(ring, i), corner(ring, i)});
    TRY(ARRAY_PUSH(index->stretches, (Stretch){bounds}));
    if (to - from <= FEW_SIDES) return STATUS_OK;
    TRY(add_stretch(index, ring, from, (from + to) / 2));
    index->stretches.items[at].second = index->stretches.count;
    return add_stretch(index, ring, (from + to) / 2, to);
}

static Status fill(RingIndex *index, size_t count, Bounds *bounds) {
    for (size_t i = 0; i < count; i++) {
        Corners ring = corners_of(index, i);
        index->wholes[i] = index->stretches.count;
        TRY(add_stretch(index, ring, 0, ring.count));
        bounds[i] = index->stretches.items[index->wholes[i]].bounds;
    }
    return box_tree_build(&index->rings, bounds, count);
}

Status ring_index_create(const Vec *points, const size_t *ends, size_t count, RingIndex **created) {
    RingIndex *index = memory_new(1, sizeof *index + count * sizeof *index->wholes);
    Bounds *bounds = memory_new(count + 1, sizeof *bounds);
    if (index) index->points = points, index->ends = ends;
    Status status = index && bounds ? fill(index, count, bounds) : FAIL_NO_MEMORY();
    memory_free(bounds);
    if (status != STATUS_OK) ring_index_free(index);
    *created = status == STATUS_OK ? index : NULL;
    return status;
}

void ring_index_free(RingIndex *index) {
    if (!index) return;
    box_tree_free(&index->rings);
    ARRAY_FREE(index->stretches);
    memory_free(index);
}

static bool crosses_oddly(const RingIndex *index, size_t at, Corners ring, size_t from, size_t to, Vec pos) {
    const Stretch *stretch = &index->stretches.items[at];
    if (!bounds_meet_flat(stretch->bounds, (Bounds){pos, pos}))
        return pos.x < stretch->bounds.low.x && (ring.points[from].y > pos.y) != (corner(ring, to).y > pos.y);
    if (stretch->second)
        return crosses_oddly(index, at + 1, ring, from, (from + to) / 2, pos) !=
               crosses_oddly(index, stretch->second, ring, (from + to) / 2, to, pos);
    bool odd = false;
    for (size_t i = from; i < to; i++) {
        Vec a = ring.points[i], b = corner(ring, i + 1);
        odd ^= (a.y > pos.y) != (b.y > pos.y) && pos.x < a.x + (pos.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return odd;
}

RingSearch ring_search(const RingIndex *index, Vec pos) {
    return (RingSearch){index, box_search(&index->rings, (Bounds){pos, pos})};
}

bool ring_search_next(RingSearch *search, uint32_t *ring) {
    const RingIndex *index = search->index;
    while (box_search_next(&search->boxes, ring)) {
        Corners corners = corners_of(index, *ring);
        if (crosses_oddly(index, index->wholes[*ring], corners, 0, corners.count, search->boxes.box.low)) return true;
    }
    return false;
}
