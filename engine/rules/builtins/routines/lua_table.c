#include "rules/builtins/routines/routines.h"
#include "rules/ir/type.h"
#include "rules/tables/transaction.h"

static bool run_new(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes)
        if (!lua_table_new(worker, operands->a, operands->b, &OUT(0)[lane])) return false;
    return true;
}
const Routine ROUTINE_NEW_LUA_TABLE = {"new_lua_table", "", "n", ORDERED, run_new};

static bool run_get(Worker *worker, const Operands *operands, Mask lanes) {
    Transaction *transaction = worker->tables->transaction;
    Kinds met = 0;
    bool done = true;
    EACH_LANE (lane, lanes) {
        Value value;
        if (lua_table_get(worker, lane, IN(0)[lane], (Kind)(int)IN(1)[lane], IN(2)[lane], &value)) {
            met |= KINDS(value_kind(value));
            for (int part = 0; part < PARTS; part++) OUT(part)[lane] = value.part[part];
        } else {
            done = false;
        }
    }
    if (!(met & ~(Kinds)operands->b)) return done;
    transaction->feedback->items[operands->a].kinds |= met;
    transaction->met_new_kind = true;
    worker->tables->block_wants_numbers = false;
    worker->reason = "the tables that it reads keep giving new kinds of value";
    return false;
}
const Routine ROUTINE_LUA_GET = {"lua_get", "nnw", "nnnn", EFFECT, run_get};

static bool run_set(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes)
        if (!lua_table_set(worker, lane, IN(0)[lane], IN_VALUE(1, lane), IN_VALUE(5, lane))) return false;
    return true;
}
const Routine ROUTINE_LUA_SET = {"lua_set", "nnwnnnwnn", "", EFFECT, run_set};

static bool run_length(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes)
        if (!lua_table_length(worker, lane, IN(0)[lane], &OUT(0)[lane])) return false;
    return true;
}
const Routine ROUTINE_LUA_LENGTH = {"lua_length", "n", "n", EFFECT, run_length};

static bool run_shift(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes)
        if (!lua_table_shift(worker, lane, IN(0)[lane], (int64_t)IN(1)[lane], (int64_t)IN(2)[lane])) return false;
    return true;
}
const Routine ROUTINE_LUA_SHIFT = {"lua_shift", "nnn", "", EFFECT, run_shift};

static bool run_identity(Worker *worker, const Operands *operands, Mask lanes) {
    const Transaction *transaction = worker->tables->transaction;
    EACH_LANE (lane, lanes) {
        OUT(0)[lane] = object_identity(transaction, IN(0)[lane]);
        if (!operands->a || !lua_table_has_metafield(transaction, OUT(0)[lane], META_EQ)) continue;
        worker->reason = "it compares tables that have an __eq function";
        return false;
    }
    return true;
}
const Routine ROUTINE_IDENTITY = {"identity", "n", "n", GUARD, run_identity};

static bool run_check_object(Worker *worker, const Operands *operands, Mask lanes) {
    const Observation *observation = &worker->tables->transaction->feedback->items[operands->a];
    Objects known = {observation->objects.items, observation->objects.count};
    bool fits = true;
    EACH_LANE (lane, lanes)
        if (!objects_have(known, IN(0)[lane])) fits &= observe_object(worker, operands->a, IN(0)[lane]);
    return fits;
}
const Routine ROUTINE_CHECK_OBJECT = {"check_object", "n", "", GUARD, run_check_object};
