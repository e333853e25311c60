/* The batch machine: one worker's registers, and the loop that runs a program on them. */
#pragma once
#include "rules/ir/program.h"
#include "rules/machine/value_map.h"
#include "sim/world.h"

#include <stdatomic.h>

/* What all workers share while one rule runs. Only its atomics change. */
typedef struct {
    const Program *program;
    World *world;
    Species *species;
    const Field *field; /* if the lanes are its cells */
    const Field *const *object_fields;
    size_t object_count;
    const size_t *object_routes;
    size_t object_route_count;
    const Value *inputs;
    const ValueMap *tables;
    uint64_t random_key;
    _Atomic(const Instruction *) gave_up;
    _Atomic(Species *) unsorted; /* if that was only for want of this species' index */
} Batch;

/* The neighbours that one loop goes through. */
typedef struct {
    Candidates own;
    const Candidates *source; /* its own, or those of an earlier list */
    double radius;            /* if all lanes searched with one, otherwise NaN */
    uint32_t cursor;
} List;

struct Machine {
    alignas(CACHE_LINE) Batch *batch;
    Outbox *outbox;
    double (*registers)[LANES];
    Mask *masks;
    List *lists;
    int list_count;
    size_t first_row;
    bool has_uniforms;
    Candidates scratch;
    ValueMap heap;          /* the tables that this block made */
    Rows lengths;           /* of each of them */
    size_t later_at[LANES]; /* where each lane's latest call keeps its values */
};

Status machine_fit(Machine *machine, const Program *program);
void machine_free(Machine *machine);

/* Returns the instruction that gave up, or NULL. */
WIDEST_DECLARE(const Instruction *, machine_run, Machine *machine, const Instruction *code);

#define EACH_LANE(lane, mask)                                                                                          \
    for (Mask left_ = (mask), lane; left_ && (lane = (Mask)__builtin_ctzll(left_), true); left_ &= left_ - 1)

/* For routines: an instruction's registers. */
#define IN(n) (machine->registers[instruction->in[n]])
#define OUT(n) (machine->registers[instruction->out[n]])
#define IN_VEC(n, lane) vec(IN(n)[lane], IN((n) + 1)[lane], IN((n) + 2)[lane])
#define IN_VALUE(n, lane) ((Value){{IN(n)[lane], IN((n) + 1)[lane], IN((n) + 2)[lane], IN((n) + 3)[lane]}})
