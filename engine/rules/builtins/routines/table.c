#include "rules/builtins/routines/routines.h"
#include "rules/runtime/worker.h"

enum { MAX_HEAP_ENTRIES = 1 << 22 };

static inline MapKey key_of(const Operands *operands, Mask lane) {
    /* A look-up that was lifted out of a loop may meet rubbish. */
    double kind = IN(1)[lane];
    return map_key(IN(0)[lane], kind > 0 && kind <= KIND_COUNT ? (Kind)(int)kind : KIND_NIL, IN(2)[lane]);
}

/* Lanes often ask for the same thing, as when they walk one list together. */
static bool read_map(const Operands *operands, Mask lanes, const ValueMap *map) {
    MapKey last = {.kind = UINT64_MAX};
    Value value = {0};
    double *out[PARTS] = {OUT(0), OUT(1), OUT(2), OUT(3)};
    EACH_LANE (lane, lanes) {
        MapKey key = key_of(operands, lane);
        if (!map_keys_equal(key, last)) value = value_map_get(map, key);
        last = key;
        for (int part = 0; part < PARTS; part++) out[part][lane] = value.part[part];
    }
    return true;
}

static bool run_look_up(Worker *worker, const Operands *operands, Mask lanes) {
    return read_map(operands, lanes, worker->batch->tables);
}
const Routine ROUTINE_LOOK_UP = {"look_up", "nnw", "nnnn", FREE, run_look_up};

static bool run_table_get(Worker *worker, const Operands *operands, Mask lanes) {
    return read_map(operands, lanes, &worker->heap);
}
const Routine ROUTINE_TABLE_GET = {"table_get", "nnw", "nwnn", ORDERED, run_table_get};

static bool run_new_table(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        OUT(0)[lane] = (double)worker->lengths.count;
        if (worker->lengths.count > MAX_HEAP_ENTRIES || ARRAY_PUSH(worker->lengths, 0) != STATUS_OK) return false;
    }
    return true;
}
const Routine ROUTINE_NEW_TABLE = {"new_table", "", "n", ORDERED, run_new_table};

static bool run_table_set(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        MapKey key = key_of(operands, lane);
        Value value = IN_VALUE(3, lane);
        if (key.kind == KIND_NIL || (key.kind == KIND_FLOAT && isnan(IN(2)[lane]))) return false;
        if (worker->heap.count > MAX_HEAP_ENTRIES || value_map_set(&worker->heap, key, value) != STATUS_OK)
            return false;
        assert(IN(0)[lane] < (double)worker->lengths.count);
        uint32_t *length = &worker->lengths.items[(size_t)IN(0)[lane]];
        if (key.kind == KIND_FLOAT) *length = length_after(*length, IN(2)[lane], value.kind == KIND_NIL);
    }
    return true;
}
const Routine ROUTINE_TABLE_SET = {"table_set", "nnwnwnn", "", EFFECT, run_table_set};

static bool run_table_length(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        uint32_t length = worker->lengths.items[(size_t)IN(0)[lane]];
        if (length == HAS_HOLES) worker->reason = LIST_HAS_GAPS;
        if (length == HAS_HOLES) return false;
        OUT(0)[lane] = length;
    }
    return true;
}
const Routine ROUTINE_TABLE_LENGTH = {"table_length", "n", "n", ORDERED, run_table_length};
