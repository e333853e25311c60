/* The state that the compiler's modules share, and the ways out of a pass.
 *
 * The compiler walks bytecode as the interpreter would, but with symbols in the registers, and takes both sides of
 * every branch under masks. Calls are inlined. It leaves by longjmp, and all its memory is in one arena. */
#pragma once
#include "rules/builtins/lower_counter.h"
#include "rules/front/compile.h"
#include "rules/front/loops.h"
#include "rules/front/walk.h"

#include <setjmp.h>

typedef struct {
    int table;
    Value key;
} TableField;

/* What the tables made at one place hold under one key; a nil key stands for any that is not a constant string. */
typedef struct {
    int site;
    Value key;
    Speculation speculation;
} HeapField;

typedef struct {
    const Prototype *function;
    int pc;
} Site;

typedef struct {
    double closure;
    const Prototype *function;
} Loaded;

struct Compiler {
    const Host *host;
    World *world;
    Species *species;
    const Field *field;    /* if the rule is for its cells */
    struct Plan *sequence; /* if it is code in sequence, whose species has no agents */
    Compilation *result;
    jmp_buf escape;

    /* What earlier passes learnt. */
    bool pin_switches;   /* treat booleans and strings from outside as constants */
    bool changes_tables; /* Lua's own */
    uint64_t heap_sites, lasting_sites;
    ARRAY(Counted) counted;
    ARRAY(Site) sites;
    ARRAY(HeapField) heap_fields;
    ARRAY(Loaded) loaded;

    /* This pass. */
    Graph graph;
    Syms registers, cells, first_cells;
    CallFrame *frame;
    const Place *place;
    ARRAY(TableField) fields;
    ARRAY(Iterator) iterators;
    ARRAY(const Closure *) closures;
    ARRAY(Node *) searches;
    ARRAY(const Routine *) builtin_routines;
    int split_tables, depth, unrolled;
    bool heap_changed, results_padded, results_counted;
};

void *compiler_new(Compiler *c, size_t count, size_t size);
#define NEW(c, Type, count) ((Type *)compiler_new(c, count, sizeof(Type)))
void *compiler_grow(Compiler *c, void *items, size_t count, size_t *capacity, size_t size);
#define PUSH(c, array, ...)                                                                                            \
    ((array).items = compiler_grow(c, (array).items, (array).count, &(array).capacity, sizeof *(array).items),         \
     (array).items[(array).count] = (__VA_ARGS__), (int)(array).count++)
void count_work(Compiler *c);
void must(Compiler *c, Status status);

/* The rule cannot be compiled: "step runs slowly, because ...". */
_Noreturn void refuse(Compiler *c, const char *format, ...) PRINTF_LIKE(2, 3);
void remark(Compiler *c, const char *format, ...) PRINTF_LIKE(2, 3);

/* Starts again, with the tables made at these sites kept in the machine's heap. */
_Noreturn void move_to_heap(Compiler *c, uint64_t sites);

/* The same, with them made as Lua's own, because they outlive the rule. */
_Noreturn void make_lasting(Compiler *c, uint64_t sites);
_Noreturn void compile_again(Compiler *c);

static inline bool reachable(const Compiler *c) { return c->graph.mask != c->graph.none; }
