#include "sim/fields/diffusion.h"

#include <string.h>

/* Less than this becomes 0, long before it is so small that processors slow down over it. */
#define TRACE 1e-200

INLINE Doubles faded(Doubles value, double keep) {
    value *= keep;
    return doubles_where(doubles_abs(value) >= TRACE, value);
}

void WIDE_NAME(diffusion_fade)(void *context, size_t begin, size_t end, int worker) {
    const Spread *spread = context;
    double *values = spread->field->values, keep = spread->keep;
    size_t cell = begin;
    for (; cell + DOUBLES <= end; cell += DOUBLES) DOUBLES_AT(values + cell) = faded(DOUBLES_AT(values + cell), keep);
    for (; cell < end; cell++) values[cell] = faded(doubles_all(values[cell]), keep)[0];
}

/* `beside` is in the order of the faces' bits. */
INLINE Doubles exchanged(const Spread *spread, Doubles here, const Doubles beside[6], int dims) {
    Doubles next = here;
    UNROLLED_FOR (int a = 0; a < dims; a++)
        next += ((beside[2 * a] - here) + (beside[2 * a + 1] - here)) * spread->rates[a];
    return faded(next, spread->keep);
}

INLINE void step_row(const Spread *spread, uint32_t first, int dims) {
    const Lattice *lattice = spread->field->lattice;
    const double *values = spread->field->values, *row = values + first, *rows[6];
    const uint8_t *flags = lattice->flags + first;
    double *out = spread->field->spare + first;
    uint32_t length = lattice->count[0];
    for (int face = 2; face < 2 * dims; face++)
        rows[face] = values + lattice_beside(lattice, first, face / 2, face % 2 ? 1 : -1);

    Doubles beside[6];
    bool wide = length >= DOUBLES + 2;
    for (uint32_t next = 1; wide && next < length - 1; next += DOUBLES) {
        uint32_t x = MIN(next, length - 1 - DOUBLES), some_flags = 0;
        Doubles here = DOUBLES_AT(row + x);
        beside[0] = DOUBLES_AT(row + x - 1);
        beside[1] = DOUBLES_AT(row + x + 1);
        UNROLLED_FOR (int face = 2; face < 2 * dims; face++) beside[face] = DOUBLES_AT(rows[face] + x);
        memcpy(&some_flags, flags + x, DOUBLES);
        if (some_flags & CELL_FACES * 0x01010101U) {
#define FLAGS_OF(lane) flags[x + (lane)]
            Words closed = {EVERY_DOUBLE(FLAGS_OF)};
            UNROLLED_FOR (int face = 0; face < 2 * dims; face++)
                beside[face] = doubles_select(-(Longs)(closed >> face & 1), here, beside[face]);
        }
        DOUBLES_AT(out + x) = exchanged(spread, here, beside, dims);
    }
    for (uint32_t x = 0; x < length; x += wide ? length - 1 : 1) {
        for (int face = 0; face < 2 * dims; face++) {
            const double *cell = face == 0   ? &row[x ? x - 1 : length - 1]
                                 : face == 1 ? &row[x + 1 < length ? x + 1 : 0]
                                             : &rows[face][x];
            beside[face] = doubles_all(flags[x] >> face & 1 ? row[x] : *cell);
        }
        out[x] = exchanged(spread, doubles_all(row[x]), beside, dims)[0];
    }
}

void WIDE_NAME(diffusion_explicit)(void *context, size_t begin, size_t end, int worker) {
    const Spread spread = *(const Spread *)context;
    const Lattice *lattice = spread.field->lattice;
    for (size_t row = begin; row < end; row++) {
        if (lattice->space.dims == 3)
            step_row(&spread, (uint32_t)row * lattice->count[0], 3);
        else
            step_row(&spread, (uint32_t)row * lattice->count[0], 2);
    }
}

/* Lines of cells side by side: each array has BUNDLE_LINES numbers for each place along them. */
typedef struct {
    size_t length;
    double *amount; /* what each cell holds, before and after */
    double *passed; /* the rate through its far face, and then how much of it follows the next cell */
    double *seam;   /* what it gains for each unit that comes in at the start and leaves at the end */
    double *weight; /* 1 over the number of cells' worth that it and those before it amount to, with its far face */
} Bundle;

#define EACH_PART(i) _Pragma("GCC unroll 4") for (size_t i = 0; i < BUNDLE_LINES; i += DOUBLES)
#define AT(array, place) DOUBLES_AT((array) + (place)*BUNDLE_LINES + i)

/* The tridiagonal elimination, arranged so that it never subtracts and so holds at any rate. */
static void eliminate(const Bundle *bundle) {
    double carried[BUNDLE_LINES] = {0};
    for (size_t n = 0; n < bundle->length; n++) {
        EACH_PART(i) {
            Doubles capacity = 1 + AT(carried, 0), rate = AT(bundle->passed, n), weight = 1 / (capacity + rate);
            AT(bundle->weight, n) = weight;
            AT(bundle->passed, n) = rate * weight;
            AT(carried, 0) = rate * weight * capacity;
        }
    }
}

static void solve(const Bundle *bundle, double *amount) {
    size_t last = bundle->length - 1;
    for (size_t n = 0; n < last; n++) {
        EACH_PART(i) {
            Doubles more = AT(amount, n) * AT(bundle->passed, n);
            AT(amount, n + 1) += doubles_where(doubles_abs(more) >= TRACE, more);
        }
    }
    EACH_PART(i) AT(amount, last) *= AT(bundle->weight, last);
    for (size_t n = last; n-- > 0;) EACH_PART(i)
    AT(amount, n) = faded(AT(amount, n) * AT(bundle->weight, n) + AT(amount, n + 1) * AT(bundle->passed, n), 1);
}

/* Adds what flows over a wrapping edge to the solution for open-ended lines (the Sherman-Morrison formula). */
static void close_ring(const Bundle *bundle, const double *rates) {
    size_t last = bundle->length - 1;
    memset(bundle->seam, 0, bundle->length * BUNDLE_LINES * sizeof(double));
    EACH_PART(i) {
        AT(bundle->seam, 0) = doubles_all(1);
        AT(bundle->seam, last) = doubles_all(-1);
    }
    solve(bundle, bundle->seam);
    EACH_PART(i) {
        Doubles flow = AT(rates, 0) * (AT(bundle->amount, last) - AT(bundle->amount, 0)) /
                       (1 + AT(rates, 0) * (AT(bundle->seam, 0) - AT(bundle->seam, last)));
        for (size_t n = 0; n <= last; n++) AT(bundle->amount, n) += flow * AT(bundle->seam, n);
    }
}

static void step_bundle(const Spread *spread, const Bundle *bundle, size_t first_line) {
    const Lattice *lattice = spread->field->lattice;
    double *values = spread->field->values, rates[2] = {spread->rates[spread->axis], 0}, seam_rates[BUNDLE_LINES];
    size_t stride = lattice->stride[spread->axis], length = bundle->length, starts[BUNDLE_LINES];
    size_t lines = MIN(lattice->cells / length - first_line, BUNDLE_LINES);
    for (size_t i = 0; i < BUNDLE_LINES; i++) {
        size_t line = first_line + MIN(i, lines - 1);
        starts[i] = line / stride * stride * length + line % stride;
    }
    for (size_t n = 0; n < length; n++)
        for (size_t i = 0; i < BUNDLE_LINES; i++) {
            uint32_t cell = (uint32_t)(starts[i] + n * stride);
            bundle->amount[n * BUNDLE_LINES + i] = values[cell];
            bundle->passed[n * BUNDLE_LINES + i] = rates[!lattice_is_open(lattice, cell, spread->axis, 1)];
        }
    double *last_rates = bundle->passed + (length - 1) * BUNDLE_LINES;
    memcpy(seam_rates, last_rates, sizeof seam_rates);
    memset(last_rates, 0, sizeof seam_rates);
    eliminate(bundle);
    solve(bundle, bundle->amount);
    if (lattice->space.wraps[spread->axis]) close_ring(bundle, seam_rates);
    for (size_t n = 0; n < length; n++)
        for (size_t i = 0; i < lines; i++) values[starts[i] + n * stride] = bundle->amount[n * BUNDLE_LINES + i];
}

void WIDE_NAME(diffusion_implicit)(void *context, size_t begin, size_t end, int worker) {
    const Spread *spread = context;
    size_t length = spread->field->lattice->count[spread->axis], size = length * BUNDLE_LINES;
    double *room = spread->outboxes[worker].scratch.items;
    Bundle bundle = {length, room, room + size, room + 2 * size, room + 3 * size};
    for (size_t i = begin; i < end; i++) step_bundle(spread, &bundle, i * BUNDLE_LINES);
}
