/* Filters the bodies ahead of one by their closest approach, a vector of 32-bit floats at a time. */
#include "sim/index/grid_runs.h"
#include "sim/motion/avoidance.h"
#include "sim/motion/bodies.h"

typedef struct {
    const float *pos[3], *vel[3], *radius;
    Floats own_pos[3], own_vel[3], own_radius;
    float period[3], horizon;
    uint32_t first;
    const uint32_t *full;
} Course;

/* Up to a vector of rows. Listing these first spares the filter a mispredicted branch at the end of every run. */
typedef struct {
    uint32_t row, end;
} Stretch;

enum { MAX_STRETCHES = 64 };

INLINE uint32_t *filter(const Course *course, const Stretch *stretch, size_t count, int dims, bool wraps,
                        uint32_t *kept) {
    for (const Stretch *last = stretch + count; stretch < last && kept < course->full; stretch++) {
        uint32_t row = stretch->row, end = stretch->end;
        Floats square = {0}, nearing = {0}, pace = {0};
        UNROLLED_FOR (int a = 0; a < dims; a++) {
            Floats gap = FLOATS_AT(course->pos[a] + row) - course->own_pos[a];
            if (wraps) {
                Floats lap = (Floats)(((Ints)gap & INT32_MIN) | (Ints)floats_all(course->period[a]));
                gap -= floats_where(floats_abs(gap) > course->period[a] / 2, lap);
            }
            Floats closing = course->own_vel[a] - FLOATS_AT(course->vel[a] + row);
            square = a ? square + gap * gap : gap * gap;
            nearing = a ? nearing + gap * closing : gap * closing;
            pace = a ? pace + closing * closing : closing * closing;
        }
        Floats space = (course->own_radius + FLOATS_AT(course->radius + row)) * PERSONAL_SPACE;
        Floats clear = square - space * space;
        Floats horizon_pace = pace * course->horizon;
        Ints in_time = (nearing < horizon_pace) | (clear < (nearing + nearing - horizon_pace) * course->horizon);
        Ints meets = ((nearing > 0) & (nearing * nearing > pace * clear) & in_time) | ((clear < 0) & (square > 0));
        kept = append_lanes(kept, ints_bits(meets & (ints_counting() < (int32_t)(end - row))), course->first + row);
    }
    return kept;
}

INLINE uint32_t *filter_run(const Course *course, uint32_t row, uint32_t end, int dims, bool wraps, uint32_t *kept) {
    for (; row < end && kept < course->full; row += FLOATS)
        kept = filter(course, &(Stretch){row, end}, 1, dims, wraps, kept);
    return kept;
}

/* Only a heap on one spot has this many in view. Stopping there keeps its cost in line with its size. */
enum { MAX_IN_VIEW = 256 };

/* Whoever can reach it in time is no farther from its path than they can move by then. Others are taken to be no
 * faster than it is, or than is usual, so that one sprinter does not widen everyone's search. */
INLINE uint32_t *filter_tier(const Solver *solver, const Tier *tier, size_t index, int dims, uint32_t *kept) {
    const Body *body = &solver->bodies.items[index];
    const Grid *grid = &tier->grid;
    Vec vel = body_velocity(solver, index);
    double horizon = world_species(solver->world, body->species)->body.horizon;
    double touch = (body->radius + tier->widest) * PERSONAL_SPACE, speed = sqrtf((float)vec_dot(vel, vel));
    double reach = MIN(MAX(speed, solver->default_speed * 2), solver->fastest) * horizon, from[3], to[3];
    Course course = {.radius = solver->radius.items + tier->first,
                     .own_radius = floats_all(body->radius + grid->slack),
                     .horizon = (float)horizon,
                     .first = tier->first,
                     .full = kept + MAX_IN_VIEW};
    int32_t low[3] = {0}, high[3] = {0};
    bool simple = true;
    UNROLLED_FOR (int a = 0; a < dims; a++) {
        const GridAxis *axis = &grid->axes[a];
        double here = body->pos[a], there = here + vel.axis[a] * horizon, size = grid->space.size.axis[a];
        from[a] = MIN(here, there - reach) - touch;
        to[a] = MAX(here, there + reach) + touch;
        low[a] = MAX(grid_cell_along(axis, MIN(MAX(from[a], 0), size)), 0);
        high[a] = MIN(grid_cell_along(axis, MIN(MAX(to[a], 0), size)), axis->span - 1);
        simple &= (low[a] <= high[a]) & (((low[a] ^ high[a]) & ~axis->fold) == 0) &
                  !(grid->space.wraps[a] & ((from[a] < 0) | (to[a] >= size)));
        low[a] &= axis->fold;
        high[a] &= axis->fold;
        course.pos[a] = grid->coarse[a].items;
        course.vel[a] = solver->velocity[a].items + tier->first;
        course.own_pos[a] = floats_all((float)here);
        course.own_vel[a] = floats_all((float)vel.axis[a]);
        course.period[a] = grid->space.wraps[a] ? (float)size : INFINITY;
    }
    if (!simple) {
        Spans spans[3] = {[2] = {.count = 1}};
        for (int a = 0; a < dims; a++) grid_spans(grid, a, from[a], to[a], &spans[a]);
        EACH_RUN (grid, spans, begin, end) kept = filter_run(&course, begin, end, dims, true, kept);
        return kept;
    }
    size_t width = (size_t)grid->axes[0].size, height = (size_t)grid->axes[1].size;
    Stretch stretches[MAX_STRETCHES];
    size_t count = 0;
    for (int32_t z = low[2]; z <= high[2]; z++) {
        const uint32_t *line = grid->starts.items + ((size_t)z * height + (size_t)low[1]) * width;
        for (int32_t y = low[1]; y <= high[1]; y++, line += width) {
            uint32_t row = line[low[0]], end = line[high[0] + 1], vectors = (end - row + FLOATS - 1) / FLOATS;
            if (vectors > 3 || count + 3 > MAX_STRETCHES) {
                kept = filter_run(&course, row, end, dims, false, filter(&course, stretches, count, dims, false, kept));
                count = 0;
                continue;
            }
#pragma GCC unroll 3
            for (uint32_t i = 0; i < 3; i++) stretches[count + i] = (Stretch){row + i * FLOATS, end};
            count += vectors;
        }
    }
    return filter(&course, stretches, count, dims, false, kept);
}

Status WIDE_NAME(look_ahead)(const Solver *solver, const uint32_t *lookers, size_t count, Rows *found, uint32_t *ends) {
    TRY(ARRAY_RESERVE(*found, count * TIERS * MAX_IN_VIEW + 2 * WIDE_PADDING));
    uint32_t *kept = found->items;
    for (size_t i = 0; i < count; i++) {
        for (const Tier *tier = solver->tiers; tier < solver->tiers + TIERS; tier++) {
            if (!tier->sources.count) continue;
            uint32_t *full = kept + MAX_IN_VIEW;
            kept = tier->grid.space.dims == 3 ? filter_tier(solver, tier, lookers[i], 3, kept)
                                              : filter_tier(solver, tier, lookers[i], 2, kept);
            kept = MIN(kept, full);
        }
        ends[i] = (uint32_t)(kept - found->items);
    }
    return STATUS_OK;
}
