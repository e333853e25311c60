/* Whether a ring crosses itself, by the sweep of Shamos and Hoey (1976): a line moves along x, and keeps the sides that
 * it cuts in order of y. Two sides that cross are neighbours in that order at some moment before they do. */
#include "sim/obstacles/rings.h"

#include <stdlib.h>

enum { LEVELS = 12 };

/* The order is a skip list. */
typedef struct Side Side;
struct Side {
    Vec left, right;
    int levels;
    uint32_t above[LEVELS], below[LEVELS];
};

typedef struct {
    double x, y;
    uint32_t side;
    bool begins;
} Event;

/* Sides are numbered from 1, like the corners in a message. Side 0 is both ends of the order. */
typedef struct {
    Side *sides;
    uint32_t crossing[2];
} Sweep;

static int compare_events(const void *first, const void *second) {
    const Event *a = first, *b = second;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    if (a->begins != b->begins) return a->begins - b->begins;
    return (a->side > b->side) - (a->side < b->side);
}

static void compare_sides(Sweep *sweep, uint32_t first, uint32_t second) {
    const Side *a = &sweep->sides[first], *b = &sweep->sides[second];
    if (!first || !second || !sides_cross(a->left, a->right, b->left, b->right)) return;
    sweep->crossing[0] = MIN(first, second);
    sweep->crossing[1] = MAX(first, second);
}

static bool begins_above(const Side *side, const Side *other) {
    double turn = turn_of(other->left, other->right, side->left);
    return (turn != 0 ? turn : turn_of(other->left, other->right, side->right)) > 0;
}

static void begin_side(Sweep *sweep, uint32_t number) {
    Side *sides = sweep->sides, *side = &sides[number];
    uint32_t below = 0, scatter = number * 0x9e3779b9U;
    for (side->levels = 1; side->levels < LEVELS && scatter >> 30 == 0; scatter <<= 2) side->levels++;
    for (int level = LEVELS - 1; level >= 0; level--) {
        uint32_t above = sides[below].above[level];
        for (; above && begins_above(side, &sides[above]); above = sides[below].above[level]) below = above;
        if (level >= side->levels) continue;
        side->below[level] = below;
        side->above[level] = above;
        sides[below].above[level] = sides[above].below[level] = number;
    }
    compare_sides(sweep, number, side->below[0]);
    compare_sides(sweep, number, side->above[0]);
}

static void end_side(Sweep *sweep, uint32_t number) {
    Side *sides = sweep->sides, *side = &sides[number];
    for (int level = 0; level < side->levels; level++) {
        sides[side->below[level]].above[level] = side->above[level];
        sides[side->above[level]].below[level] = side->below[level];
    }
    compare_sides(sweep, side->below[0], side->above[0]);
}

static Status check_crossing(const Vec *ring, size_t count, Sweep *sweep, Event *events) {
    size_t event_count = 0;
    for (uint32_t number = 1; number <= count; number++) {
        Vec a = ring[number - 1], b = ring[number < count ? number : 0];
        if (a.x == b.x && a.y == b.y) continue;
        Side *side = &sweep->sides[number];
        *side = a.x < b.x || (a.x == b.x && a.y < b.y) ? (Side){a, b} : (Side){b, a};
        events[event_count++] = (Event){side->left.x, side->left.y, number, true};
        events[event_count++] = (Event){side->right.x, side->right.y, number, false};
    }
    qsort(events, event_count, sizeof *events, compare_events);
    for (size_t i = 0; i < event_count && !sweep->crossing[0]; i++)
        (events[i].begins ? begin_side : end_side)(sweep, events[i].side);
    if (!sweep->crossing[0]) return STATUS_OK;
    return FAIL(STATUS_ERROR,
                "the polygon crosses itself, on the sides after its points %u and %u. List the points in order round "
                "its edge.",
                sweep->crossing[0], sweep->crossing[1]);
}

double ring_twice_area(const Vec *ring, size_t count) {
    double area = 0;
    for (size_t i = 2; i < count; i++) area += turn_of(ring[0], ring[i - 1], ring[i]);
    return area;
}

Status ring_check(const Vec *ring, size_t count) {
    if (count < 3) return FAIL(STATUS_ERROR, "a polygon needs at least three points, not %zu.", count);
    Sweep sweep = {memory_new(count + 1, sizeof *sweep.sides)};
    Event *events = memory_new(2 * count, sizeof *events);
    Status status = sweep.sides && events ? check_crossing(ring, count, &sweep, events) : FAIL_NO_MEMORY();
    memory_free(sweep.sides);
    memory_free(events);
    if (status == STATUS_OK && ring_twice_area(ring, count) == 0)
        return FAIL(STATUS_ERROR, "the polygon has no area. For a line, use obstacle { from = ..., to = ... }.");
    return status;
}
