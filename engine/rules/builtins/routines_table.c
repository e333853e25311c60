#include "rules/builtins/routines.h"
#include "rules/machine/machine.h"

/* Marks a table whose whole-number keys are not simply 1 to n. Lua's own # for it depends on its history. */
#define HAS_HOLES UINT32_MAX

enum { MAX_HEAP_ENTRIES = 1 << 22 };

static MapKey key_of(const Machine *machine, const Instruction *instruction, Mask lane) {
    /* A look-up that was lifted out of a loop may meet rubbish. */
    double kind = IN(1)[lane];
    return map_key(IN(0)[lane], kind > 0 && kind <= KIND_COUNT ? (Kind)(int)kind : KIND_NIL, IN(2)[lane]);
}

/* Lanes often ask for the same thing, as when they walk one list together. */
static bool read_map(Machine *machine, const Instruction *instruction, Mask lanes, const ValueMap *map) {
    MapKey last = {.kind = UINT64_MAX};
    Value value = {0};
    double *out[PARTS] = {OUT(0), OUT(1), OUT(2), OUT(3)};
    EACH_LANE (lane, lanes) {
        MapKey key = key_of(machine, instruction, lane);
        if (!map_keys_equal(key, last)) value = value_map_get(map, key);
        last = key;
        for (int part = 0; part < PARTS; part++) out[part][lane] = value.part[part];
    }
    return true;
}

bool run_look_up(Machine *machine, const Instruction *instruction, Mask lanes) {
    return read_map(machine, instruction, lanes, machine->batch->tables);
}

bool run_table_get(Machine *machine, const Instruction *instruction, Mask lanes) {
    return read_map(machine, instruction, lanes, &machine->heap);
}

bool run_new_table(Machine *machine, const Instruction *instruction, Mask lanes) {
    EACH_LANE (lane, lanes) {
        OUT(0)[lane] = (double)machine->lengths.count;
        if (machine->lengths.count > MAX_HEAP_ENTRIES || ARRAY_PUSH(machine->lengths, 0) != STATUS_OK) return false;
    }
    return true;
}

static uint32_t length_after(uint32_t length, double key, bool erased) {
    if (length == HAS_HOLES || key < 1 || key != floor(key)) return length;
    if (erased) return key > length ? length : key == length ? length - 1 : HAS_HOLES;
    return key <= length ? length : key == length + 1.0 ? length + 1 : HAS_HOLES;
}

bool run_table_set(Machine *machine, const Instruction *instruction, Mask lanes) {
    EACH_LANE (lane, lanes) {
        MapKey key = key_of(machine, instruction, lane);
        Value value = IN_VALUE(3, lane);
        if (key.kind == KIND_NIL || (key.kind == KIND_FLOAT && isnan(IN(2)[lane]))) return false;
        if (machine->heap.count > MAX_HEAP_ENTRIES || value_map_set(&machine->heap, key, value) != STATUS_OK)
            return false;
        uint32_t *length = &machine->lengths.items[(size_t)IN(0)[lane]];
        if (key.kind == KIND_FLOAT) *length = length_after(*length, IN(2)[lane], value.kind == KIND_NIL);
    }
    return true;
}

bool run_table_length(Machine *machine, const Instruction *instruction, Mask lanes) {
    EACH_LANE (lane, lanes) {
        uint32_t length = machine->lengths.items[(size_t)IN(0)[lane]];
        if (length == HAS_HOLES) return false;
        OUT(0)[lane] = length;
    }
    return true;
}
