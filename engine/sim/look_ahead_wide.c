/* Sieves the bodies ahead of one by their closest approach, a vector of 32-bit floats at a time. */
#include "sim/avoidance.h"
#include "sim/bodies.h"
#include "sim/grid_runs.h"

typedef struct {
    const float *pos[3], *vel[3], *radius;
    Floats own_pos[3], own_vel[3], own_radius;
    float period[3], horizon;
    uint32_t first;
} Course;

INLINE uint32_t *sieve_run(const Course *course, uint32_t row, uint32_t end, int dims, bool wraps, uint32_t *kept) {
    for (; row < end; row += FLOATS) {
        Floats square = {0}, nearing = {0}, pace = {0};
#pragma GCC unroll 3
        for (int a = 0; a < dims; a++) {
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
        Floats space = (course->own_radius + FLOATS_AT(course->radius + row)) * (float)PERSONAL_SPACE;
Floats clear = square - space * space;
        Floats horizon_pace = pace * course->horizon;
        Ints in_time = (nearing < horizon_pace) | (clear < (nearing + nearing - horizon_pace) * course->horizon);
        Ints meets = ((nearing > 0) & (nearing * nearing > pace * clear) & in_time) | ((clear < 0) & (square > 0));
        kept = append_lanes(kept, ints_bits(meets & (ints_counting() < (int32_t)(end - row))), course->first + row);
    }
    return kept;
}

/* Whoever can reach it in time is now within their own travel of its way. Others are taken to be no faster than it
 * is, or than is usual, so that one sprinter does not widen everyone's search. */
INLINE uint32_t *sieve_tier(const Solver *solver, const Tier *tier, size_t index, double horizon, int dims,
                            uint32_t *kept) {
    const Body *body = &solver->bodies.items[index];
    const Grid *grid = &tier->grid;
    Vec vel = body_velocity(solver, index);
    double touch = (body->radius + tier->widest) * PERSONAL_SPACE, speed = vec_length(vel);
    double reach = MIN(MAX(speed, solver->usual_speed * 2), solver->fastest) * horizon;
    Course course = {.radius = solver->radius.items + tier->first,
                     .own_radius = floats_all(body->radius + grid->slack),
                     .horizon = (float)horizon,
                     .first = tier->first};
    Spans spans[3];
    spans[2].count = 1;
    spans[2].items[0].low = spans[2].items[0].high = 0;
    bool wraps = false;
#pragma GCC unroll 3
    for (int a = 0; a < dims; a++) {
        double here = body->pos[a], there = here + vel.axis[a] * horizon;
        wraps |= grid_spans(grid, a, MIN(here, there - reach) - touch, MAX(here, there + reach) + touch, &spans[a]);
        course.pos[a] = grid->coarse[a].items;
        course.vel[a] = solver->velocity[a].items + tier->first;
        course.own_pos[a] = floats_all((float)here);
        course.own_vel[a] = floats_all((float)vel.axis[a]);
        course.period[a] = grid->space.wraps[a] ? (float)grid->space.size.axis[a] : INFINITY;
    }
    if (wraps) {
        EACH_RUN (grid, spans, begin, end) kept = sieve_run(&course, begin, end, dims, true, kept);
    } else {
        EACH_RUN (grid, spans, begin, end) kept = sieve_run(&course, begin, end, dims, false, kept);
    }
    return kept;
}

Status WIDE_NAME(look_ahead)(const Solver *solver, size_t body, double horizon, Rows *found) {
    TRY(ARRAY_RESERVE(*found, solver->bodies.count + WIDE_PADDING));
    uint32_t *kept = found->items;
    for (const Tier *tier = solver->tiers; tier < solver->tiers + TIERS; tier++) {
        if (!tier->sources.count) continue;
        kept = tier->grid.space.dims == 3 ? sieve_tier(solver, tier, body, horizon, 3, kept)
                                          : sieve_tier(solver, tier, body, horizon, 2, kept);
    }
    found->count = (size_t)(kept - found->items);
    return STATUS_OK;
}
