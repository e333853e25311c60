#include "rules/builtins/lower_counter.h"

#include "rules/front/compiler.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/runtime/worker.h"
#include "rules/sequence/lower.h"

#define AMOUNT part[PART_X]
#define HAS_FLOAT part[PART_Y]
#define READ_NUMBER part[PART_Z]

static bool run_count(Worker *worker, const Operands *operands, Mask lanes) {
    Counter *counter = (Counter *)operands->context;
    int64_t total = 0;
    uint64_t sizes = 0;
    bool has_float = false;
    EACH_LANE (lane, lanes) {
        double amount = IN(0)[lane];
        if (isnan(amount)) worker->reason = COUNTER_INEXACT;
        if (isnan(amount)) return false;
        total += (int64_t)amount;
        sizes += (uint64_t)fabs(amount) + 1;
        has_float |= IN(1)[lane] != 0;
    }
    counter->total += total;
    if (has_float) counter->has_float = true;
    /* Long before the sums could overflow. */
    return atomic_fetch_add(&counter->sizes, sizes) < (uint64_t)1 << 62;
}

static _Noreturn void refuse_shared(Compiler *c, const char *name) {
    refuse(c,
           "it changes '%s', which all agents share. Give the species order = \"random\", or change it in self:later. "
           "Otherwise a rule can only add whole numbers to it, and not also read it",
           name);
}

void refuse_counter(Compiler *c, Sym counter) { refuse_shared(c, c->counted.items[counter.number].name); }

static Counted *find_counted(Compiler *c, const Fetch *wanted) {
    if (!c->counted.count || (wanted->kind != FETCH_UPVALUE && wanted->kind != FETCH_FIELD)) return NULL;
    const void *home = counter_home(c->host, wanted->kind, wanted->from, wanted->key);
    for (Counted *counted = c->counted.items; counted < c->counted.items + c->counted.count; counted++) {
        const Counter *counter = counted->counter;
        if (counter->kind != wanted->kind) continue;
        if (counter->kind == FETCH_FIELD && (wanted->key.kind != KIND_STRING || wanted->key.x != counter->key.x))
            continue;
        if (counted->home == home) return counted;
        /* It might be read through __index. */
        if (counter->kind == FETCH_FIELD && identify(c, wanted->from.x).has_metatable) refuse_shared(c, counted->name);
    }
    return NULL;
}

bool read_counter(Compiler *c, const Fetch *wanted, Sym *counter) {
    Counted *counted = find_counted(c, wanted);
    if (!counted) return false;
    counted->read_in = c->graph.scope;
    *counter = sym_special(c, KIND_COUNTER, (int)(counted - c->counted.items));
    counter->READ_NUMBER = constant(c, ++counted->reads);
    return true;
}

/* An amount that is not a small whole number becomes NaN. */
Sym add_to_counter(Compiler *c, Opcode opcode, Sym a, Sym b) {
    bool is_first = a.type.kinds == KINDS(KIND_COUNTER);
    Sym counter = is_first ? a : b;
    if (opcode != BC_ADD && !(opcode == BC_SUB && is_first)) refuse_counter(c, counter);
    Sym term = usable(c, is_first ? b : a);
    if (term.type.kinds & KINDS(KIND_VECTOR)) refuse_counter(c, counter);
    term = expect(c, term, NUMBERS);
    Node *x = term.part[PART_X];
    Node *fits = mask_and(c, compare(c, OP_EQUAL, unary(c, OP_FLOOR, x), x),
                          compare(c, OP_LESS, unary(c, OP_ABS, x), constant(c, COUNTER_MAX_AMOUNT)));
    x = ir_select(c, fits, x, constant(c, NAN));
    counter.AMOUNT = binary(c, opcode == BC_ADD ? OP_ADD : OP_SUBTRACT, counter.AMOUNT, x);
    counter.HAS_FLOAT = ir_select(c, is_kind(c, term, KINDS(KIND_FLOAT)), constant(c, 1), counter.HAS_FLOAT);
    return counter;
}

static _Noreturn void begin_counting(Compiler *c, Fetch target, const char *name) {
    Counter *counter = NEW(c, Counter, 1);
    *counter = (Counter){target.kind, target.from, target.key, c->place};
    Routine *routine = NEW(c, Routine, 1);
    *routine = (Routine){"count", "nn", "", EFFECT, run_count, counter};
    PUSH(c, c->counted, (Counted){counter, name, counter_home(c->host, target.kind, target.from, target.key), routine});
    /* Claims keep other ways of reading the table from missing the count. */
    c->changes_tables |= target.kind == FETCH_FIELD;
    compile_again(c);
}

void assign_outside(Compiler *c, Fetch target, const char *name, Sym value) {
    if (c->sequence) {
        assign_held(c, target, name, value);
        return;
    }
    Counted *counted = find_counted(c, &target);
    if (!counted && value.type.kinds & NUMBERS) begin_counting(c, target, name);
    if (!counted || value.type.kinds != KINDS(KIND_COUNTER) || counted != &c->counted.items[value.number] ||
        value.READ_NUMBER->number != counted->reads || counted->read_in != c->graph.scope)
        refuse_shared(c, name);
    counted->reads++;
    emit(c, (Node){.op = OP_ROUTINE, .routine = counted->routine, .in = {value.AMOUNT, value.HAS_FLOAT}});
}
