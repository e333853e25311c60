/* The compiler's insides. It walks bytecode as the interpreter would, but with symbols in the registers, and takes both
 * sides of every branch under masks. Calls are inlined. It leaves by longjmp, and all its memory is in one arena. */
#pragma once
#include "rules/front/bytecode.h"
#include "rules/front/compile.h"
#include "rules/ir/graph.h"

#include <setjmp.h>

/* A Lua value in every lane. An agent is its row (x), its species (y), and its id if it is gone or else 0 (z). */
typedef struct {
    Type type;
    Node *part[PARTS];
    int number; /* of a split table or an iterator */
} Sym;

typedef struct {
    Sym *items;
    int count;
} Syms;

/* Everything that differs between two paths. Cells hold the agent's own variables, as columns store them, then its
 * count of random draws, then the fields of split tables; those past the end are nil. */
typedef struct {
    Node *mask;
    Syms registers, cells;
} PathState;

/* Lanes on their way to an instruction. Those that return go to the function's length, with results for registers. */
typedef struct Edge {
    int target;
    PathState state;
    struct Edge *next;
} Edge;

typedef struct CallFrame {
    struct CallFrame *caller;
    const Prototype *function;
    Value closure;
    Syms extra_arguments;
    Edge *edges;
    int top; /* past the last of a variable number of values */
} CallFrame;

typedef struct {
    int table;
    Value key;
} TableField;

typedef enum { ITERATE_IPAIRS, ITERATE_NEIGHBORS, ITERATE_ALL } IteratorKind;

typedef struct {
    IteratorKind kind;
    Scope *scope;
    bool used;
    int list;
    Node *species, *center[3], *limit;
    bool maybe_self;
} Iterator;

/* What the tables made at one place hold under one key; a nil key stands for any that is not a constant string. */
typedef struct {
    int site;
    Value key;
    Speculation speculation;
} HeapField;

typedef struct {
    double function;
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
    const Field *field; /* if the rule is for its cells */
    Compilation *result;
    jmp_buf escape;

    /* What earlier passes learnt. */
    bool pin_switches; /* treat booleans and strings from outside as constants */
    uint64_t heap_sites;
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
    ARRAY(Node *) searches;
    int split_tables, depth, unrolled;
    bool heap_changed, results_padded, results_counted;
};

/* compile.c */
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

/* sym.c */
Sym sym_constant(Compiler *c, Value value);
Sym sym_nil(Compiler *c);
Sym sym_float(Compiler *c, Node *x);
Sym sym_integer(Compiler *c, Node *x, bool big);
Sym sym_vector(Compiler *c, Node *x, Node *y, Node *z);
Sym sym_boolean(Compiler *c, Node *mask);
Sym sym_agent(Compiler *c, Node *row, Node *species, bool maybe_self);
Sym sym_special(Compiler *c, int kind, int number);
Sym sym_of_speculation(Compiler *c, const Speculation *speculation, Node *const parts[PARTS]);
Syms syms_new(Compiler *c, int count);
Syms one(Compiler *c, Sym sym);
Syms two(Compiler *c, Sym first, Sym second);
Sym nth(Compiler *c, Syms syms, int n); /* nil past the end */

Type type_union(Compiler *c, Type a, Type b);
bool speculation_add(Compiler *c, Speculation *speculation, Sym sym); /* whether it changed */
bool sym_uses(Sym sym, int part);
bool sym_same(Sym a, Sym b);
bool sym_known(Sym sym, Value *value); /* whether it is one constant */
Node *sym_kind(Compiler *c, Sym sym);
Node *is_kind(Compiler *c, Sym sym, Kinds kinds);
Sym narrowed(Sym sym, Kinds kinds);
Sym sym_select(Compiler *c, Node *mask, Sym yes, Sym no);

/* Call before looking into a value. */
Sym usable(Compiler *c, Sym sym);

/* Gives up in lanes where it is of another kind. */
Sym expect(Compiler *c, Sym sym, Kinds kinds);

/* The current lanes certainly raise an error. Returns nil. */
Sym abandon(Compiler *c);
static inline bool reachable(const Compiler *c) { return c->graph.mask != c->graph.none; }

/* state.c */
PathState state_save(Compiler *c);
void state_load(Compiler *c, PathState state);
PathState state_merge(Compiler *c, PathState a, PathState b);
void add_edge(Compiler *c, int target, PathState state);
void merge_edges(Compiler *c, int target); /* into the current state */
void cell_set(Compiler *c, int cell, Sym sym);

/* Compiles alternatives, each for the lanes that no earlier one took, and joins their results. */
typedef struct {
    PathState entry, joined;
} Cases;

Cases cases_begin(Compiler *c);
bool case_enter(Compiler *c, Cases *cases, Node *mask);
void case_leave(Compiler *c, Cases *cases, Syms results);
Syms cases_end(Compiler *c, Cases *cases);

/* The lanes in which x is the i-th of `count` possible values. */
Node *case_mask(Compiler *c, Node *x, double value, size_t i, size_t count);

typedef struct Loop {
    /* Compiles one turn. It leaves the state of the lanes that go round again, and an edge for each way out. */
    void (*turn)(Compiler *c, const struct Loop *loop);
    int first, latch, last; /* instructions: a `for` loop's body ends before its latch */
    int base, live;         /* registers: its own state, and the first that is dead between turns */
} Loop;

/* walk.c, loops.c, carry.c */
void repeat_turn(Compiler *c, const Loop *loop);
Syms inline_function(Compiler *c, Value closure, Syms arguments);
void walk(Compiler *c, int begin, int end, bool in_plain_loop);
int compile_loop(Compiler *c, int pc, bool plain); /* returns the loop's last instruction */

/* outside.c */
Sym fetch(Compiler *c, FetchKind kind, Value from, Value key, Value argument);
Sym fetch_wanted(Compiler *c, Fetch wanted);
Sym look_up(Compiler *c, Sym table, Sym key);
bool pin(Compiler *c, Sym sym, Value *value); /* sym_known, after making a fetched value a constant */
Thing identify(Compiler *c, double object);
Objects candidates(Compiler *c, Sym sym);
const char *string_text(Compiler *c, Value string);
Value string_value(Compiler *c, const char *text);

/* lower_number.c */
Sym arithmetic(Compiler *c, Opcode opcode, Sym a, Sym b);
Sym negate(Compiler *c, Sym a);
Sym whole_number(Compiler *c, Node *x);
Sym as_integer(Compiler *c, Sym a);
Node *equal(Compiler *c, Sym a, Sym b);
Node *order(Compiler *c, Op op, Sym a, Sym b);

/* lower_vec.c */
Sym vector_arithmetic(Compiler *c, Opcode opcode, Sym a, Sym b);
Sym vector_scale(Compiler *c, Sym a, Node *factor);
Sym vector_divide(Compiler *c, Sym a, Node *divisor);
Sym vector_rotate(Compiler *c, Sym a, Node *angle);
Node *vector_dot(Compiler *c, Sym a, Sym b);
Node *vector_length(Compiler *c, Sym a);
Sym vector_index(Compiler *c, Sym a, Value key);

/* lower_agent.c */
void load_self(Compiler *c);
void store_self(Compiler *c);
Sym sym_self(Compiler *c);
int draws_cell(const Compiler *c);
Sym from_stored(Compiler *c, Sym sym);
Sym to_stored(Compiler *c, Sym sym);
Sym expect_present(Compiler *c, Sym agent);
void expect_self(Compiler *c, Sym agent);
Node *safe_row(Compiler *c, Node *row, size_t species);
Sym agent_variable(Compiler *c, Sym agent, size_t species, int variable);
Sym placed_in_world(Compiler *c, Sym pos); /* as space_place does */
Sym agent_position(Compiler *c, Sym agent);
Sym agent_index(Compiler *c, Sym agent, Value key);
void agent_assign(Compiler *c, Sym agent, Value key, Sym value);

/* Runs the statement that follows once for each species that x may be, with its number in `species`. */
#define EACH_SPECIES(c, cases, x, number)                                                                              \
    for (size_t number = 0; number < (c)->world->species.count; number++)                                              \
        if (case_enter(c, cases, species_mask(c, x, number)))
Node *species_mask(Compiler *c, Node *x, size_t species);

/* lower_field.c */
void compile_cell_rule(Compiler *c, Value step);

/* lower_search.c */
Syms iterate_agents(Compiler *c, const Iterator *iterator, Node **more, Node **inside);

/* lower_table.c */
Sym new_table(Compiler *c, int pc);
Sym index_value(Compiler *c, Sym object, Sym key);
void assign_index(Compiler *c, Sym object, Sym key, Sym value);
Sym length_of(Compiler *c, Sym object);
double known_items(Compiler *c, Sym table, int most); /* how many ipairs would visit, or infinity */

/* lower_call.c: each builtin that compiles has a lowering, listed beside its kin up to a NULL name. */
typedef struct {
    const char *name;
    Syms (*lower)(Compiler *c, Syms arguments, int variant);
    int variant;
} Builtin;

extern const Builtin MATH_BUILTINS[], VEC_BUILTINS[], AGENT_BUILTINS[], SEARCH_BUILTINS[], ROUTE_BUILTINS[];
extern const Builtin FIELD_BUILTINS[], OBSTACLE_BUILTINS[];

Syms call(Compiler *c, Sym function, Syms arguments);

/* Refuses, unless the code only builds the message of a call to `error`. */
Sym cannot_compile(Compiler *c, const char *what);
Node *number_argument(Compiler *c, Syms arguments, int n);
Node *optional_number(Compiler *c, Syms arguments, int n, double otherwise);
Sym vector_argument(Compiler *c, Syms arguments, int n);
