#include "sim/fields/diffusion.h"

#include "base/maths.h"

enum { GRAIN_CELLS = 16384, MAX_EXPLICIT_STEPS = 8 };

/* A cell that gave away more than half in a step could end up below neighbours that it was above. */
static const double MAX_GIVEN_AWAY = 0.5;

/* This evens out any line at once, and a greater rate would only lose precision. */
static const double FASTEST_RATE = 1e12;

static void step_explicitly(Spread spread, int steps, Pool *pool) {
    const Lattice *lattice = spread.field->lattice;
    double keep = spread.keep;
    for (int a = 0; a < 3; a++) spread.rates[a] /= steps;
    for (int step = 1; step <= steps; step++) {
        spread.keep = step == steps ? keep : 1;
        pool_run(pool, lattice->cells / lattice->count[0], GRAIN_CELLS / lattice->count[0] + 1,
                 WIDE_CALL(diffusion_explicit), &spread);
        field_swap(spread.field);
    }
}

static Status step_implicitly(Spread spread, Pool *pool) {
    const Lattice *lattice = spread.field->lattice;
    for (spread.axis = 0; spread.axis < 3; spread.axis++) {
        if (spread.rates[spread.axis] == 0) continue;
        size_t length = lattice->count[spread.axis], lines = lattice->cells / length;
        for (int i = 0; i < pool_workers(pool); i++)
            TRY(ARRAY_RESERVE(spread.outboxes[i].scratch, length * BUNDLE_LINES * BUNDLE_ARRAYS));
        pool_run(pool, (lines + BUNDLE_LINES - 1) / BUNDLE_LINES, GRAIN_CELLS / (length * BUNDLE_LINES) + 1,
                 WIDE_CALL(diffusion_implicit), &spread);
    }
    return STATUS_OK;
}

Status field_spread_and_fade(Field *field, World *world) {
    const Lattice *lattice = field->lattice;
    Spread spread = {.field = field, .keep = maths_exp(-field->decay * world->dt), .outboxes = world->runtime.outboxes};
    double given_away = 0;
    for (int a = 0; a < 3; a++) {
        double side = lattice->side.axis[a];
        if (lattice->count[a] > 1) spread.rates[a] = MIN(field->diffuse * world->dt / (side * side), FASTEST_RATE);
        given_away += 2 * spread.rates[a];
    }
    double steps = ceil(given_away / MAX_GIVEN_AWAY);
    if (steps == 0 && field->decay == 0) return STATUS_OK;
    field_changed(field);
    if (steps > 0 && steps <= MAX_EXPLICIT_STEPS) {
        step_explicitly(spread, (int)steps, world->runtime.pool);
        return STATUS_OK;
    }
    TRY(step_implicitly(spread, world->runtime.pool));
    pool_run(world->runtime.pool, lattice->cells, GRAIN_CELLS, WIDE_CALL(diffusion_fade), &spread);
    return STATUS_OK;
}
