#include "rules/sequence/plan.h"
#include "rules/sequence/routines.h"
#include "rules/tables/transaction.h"

static void give_value(const Operands *operands, Value value) {
    for (int part = 0; part < PARTS; part++) *OUT(part) = value.part[part];
}

static bool run_begin_call(Worker *worker, const Operands *operands, Mask lanes) {
    const Execution *execution = execution_of(worker);
    *OUT(0) = double_of(execution->row);
    SET_DRAWS(1, execution->log.random->draws);
    *OUT(2) = (double)execution->signature;
    return true;
}
const Routine ROUTINE_BEGIN_CALL = {"begin_call", "", "rnn", ORDERED, run_begin_call, .flags = OP_GIVES_ROW};

static bool run_end_call(Worker *worker, const Operands *operands, Mask lanes) {
    execution_of(worker)->log.random->draws = DRAWS_IN(0);
    return true;
}
const Routine ROUTINE_END_CALL = {"end_call", "n", "", EFFECT, run_end_call};

static bool run_stream_key(Worker *worker, const Operands *operands, Mask lanes) {
    *OUT(0) = double_of(worker->batch->random_key);
    return true;
}
const Routine ROUTINE_STREAM_KEY = {"stream_key", "", "r", FREE, run_stream_key};

static bool run_argument(Worker *worker, const Operands *operands, Mask lanes) {
    give_value(operands, execution_of(worker)->arguments[operands->a]);
    return true;
}
const Routine ROUTINE_ARGUMENT = {"argument", "", "nnnn", ORDERED, run_argument};

static bool run_result(Worker *worker, const Operands *operands, Mask lanes) {
    execution_of(worker)->result = NUMBER_IN(0);
    return true;
}
const Routine ROUTINE_RESULT = {"result", "n", "", EFFECT, run_result};

static bool run_load_held(Worker *worker, const Operands *operands, Mask lanes) {
    give_value(operands, execution_of(worker)->plan->held.items[operands->a].value);
    return true;
}
const Routine ROUTINE_LOAD_HELD = {"load_held", "", "nnnn", ORDERED, run_load_held};

static bool run_store_held(Worker *worker, const Operands *operands, Mask lanes) {
    execution_of(worker)->plan->held.items[operands->a].value = IN_VALUE(0, 0);
    return true;
}
const Routine ROUTINE_STORE_HELD = {"store_held", "nwnn", "", EFFECT, run_store_held};

/* Changes to Lua's tables that wait for the commit show through the heap too. */
static bool run_empty_heap(Worker *worker, const Operands *operands, Mask lanes) {
    if (!worker->tables || !worker->tables->changes.count) worker_begin_block(worker, 0, 1);
    return true;
}
const Routine ROUTINE_EMPTY_HEAP = {"empty_heap", "", "", EFFECT, run_empty_heap};

static bool run_cell_place(Worker *worker, const Operands *operands, Mask lanes) {
    Vec center = lattice_center(world_field(worker->batch->world, (size_t)operands->a)->lattice, (uint32_t)ROW_IN(0));
    SET_VEC(0, center);
    return true;
}
const Routine ROUTINE_CELL_PLACE = {"cell_place", "r", "nnn", PINNED, run_cell_place};

static void keep_answer(void *answer, Value key, Value value) { *(Value *)answer = value; }

static bool run_ask(Worker *worker, const Operands *operands, Mask lanes) {
    Value answer;
    if (!fetch_visit(execution_of(worker)->host, operands->context, keep_answer, &answer)) return false;
    give_value(operands, answer);
    return KINDS(value_kind(answer)) & (Kinds)operands->a;
}
const Routine ROUTINE_ASK = {"ask", "", "nnnn", EFFECT, run_ask};

static bool run_decline(Worker *worker, const Operands *operands, Mask lanes) {
    worker->reason = operands->context;
    return false;
}
const Routine ROUTINE_DECLINE = {"decline", "", "", EFFECT, run_decline};
