#include "rules/front/compile.h"

#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lower_field.h"
#include "rules/front/compiler.h"
#include "rules/front/linearize.h"
#include "rules/front/lower_call.h"
#include "rules/ir/verify.h"
#include "rules/machine/schedule.h"
#include "rules/sequence/lower.h"

#include <assert.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NODES = 200000, MAX_PASSES = 100 };
typedef enum { PASS_BEGUN, PASS_DONE, PASS_AGAIN, PASS_REFUSED, PASS_NO_MEMORY } Outcome;

void must(Compiler *c, Status status) {
    if (status != STATUS_OK) longjmp(c->escape, PASS_NO_MEMORY);
}

void *compiler_new(Compiler *c, size_t count, size_t size) {
    void *block = arena_new(&c->result->arena, count, size);
    if (!block) longjmp(c->escape, PASS_NO_MEMORY);
    return block;
}

void *compiler_grow(Compiler *c, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) return items;
    *capacity = count * 2 + 8;
    void *grown = compiler_new(c, *capacity, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

void count_work(Compiler *c) {
    if (++c->graph.nodes > MAX_NODES) refuse(c, "it is too large to compile");
}

void refuse(Compiler *c, const char *format, ...) {
    char reason[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (c->sequence)
        note_refusal(c, reason, c->frame && c->graph.nodes < MAX_NODES / 2);
    else
        diagnostic_set_note(&c->result->slow_note, c->place->file, c->place->line, MESSAGE("note/slow", reason));
    longjmp(c->escape, PASS_REFUSED);
}

enum { MAX_REMARKS = 8 };

void remark(Compiler *c, const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Diagnostic note;
    diagnostic_set_note(&note, c->place->file, c->place->line, MESSAGE("plain", text));
    for (size_t i = 0; i < c->result->remarks.count; i++)
        if (diagnostics_equal(&note, &c->result->remarks.items[i])) return;
    /* A remark is not worth failing for. */
    if (c->result->remarks.count < MAX_REMARKS) (void)ARRAY_PUSH(c->result->remarks, note);
}

void move_to_heap(Compiler *c, uint64_t sites) {
    assert(sites & ~c->heap_sites); /* or the next pass would end here too */
    c->heap_sites |= sites;
    compile_again(c);
}

void make_lasting(Compiler *c, uint64_t sites) {
    assert(sites & ~c->lasting_sites);
    c->lasting_sites |= sites;
    c->heap_fields.count = 0;
    compile_again(c);
}

void compile_again(Compiler *c) { longjmp(c->escape, PASS_AGAIN); }

static void begin_pass(Compiler *c) {
    static const Place NOWHERE = {"?", 0};
    c->place = &NOWHERE;
    c->frame = NULL;
    c->registers = (Syms){0};
    c->fields.count = c->iterators.count = c->closures.count = c->searches.count = 0;
    c->split_tables = c->depth = 0;
    c->unrolled = 1;
    c->heap_changed = c->results_padded = c->results_counted = false;
    c->result->fetches.list.count = 0;
    value_map_clear(&c->result->fetch_numbers);
    graph_begin(c);
}

__attribute__((unused)) static bool is_sound(Compiler *c, const Ir *ir) {
    Status status = ir_verify(ir);
    if (status == STATUS_ERROR) fprintf(stderr, "%s:%d: %s\n", c->place->file, c->place->line, status_message());
    if (status != STATUS_ERROR) must(c, status);
    return status == STATUS_OK;
}

static void finish(Compiler *c) {
    Compilation *result = c->result;
    if (!result->first_line.file) result->first_line = *c->place;
    result->changes_tables = c->changes_tables;
    result->uses_lua_tables |= c->changes_tables;
    for (size_t i = 0; i < c->counted.count; i++) PUSH(c, result->counters, c->counted.items[i].counter);
    result->ir = linearize(c);
    assert(is_sound(c, &result->ir));
    if (c->sequence) return;
    must(c, schedule(&result->program, &result->ir, &result->arena));
    if (!result->program.code) refuse(c, "it is too large to compile");
}

static Outcome run_pass(Compiler *c, Value step) {
    switch (setjmp(c->escape)) {
    case PASS_BEGUN: break;
    case PASS_AGAIN: return PASS_AGAIN;
    case PASS_REFUSED: return PASS_REFUSED;
    default: return PASS_NO_MEMORY;
    }
    begin_pass(c);
    load_self(c);
    if (c->sequence)
        compile_sequence(c);
    else if (c->field)
        compile_cell_rule(c, step);
    else
        call(c, sym_constant(c, step), two(c, sym_self(c), sym_constant(c, value_of(KIND_FLOAT, c->world->dt))));
    if (c->heap_changed) return PASS_AGAIN;
    if (c->results_padded && c->results_counted)
        refuse(c, "it counts the results of a function that returns different numbers of them");
    if (reachable(c) && !c->field && !c->sequence) store_self(c);
    assert(!c->frame && !c->depth);
    finish(c);
    return PASS_DONE;
}

Status compile(Compilation *result, const Host *host, Species *species, const Field *field, Value step) {
    Compiler *c = arena_new(&result->arena, 1, sizeof *c);
    if (!c) return FAIL_NO_MEMORY();
    c->host = host;
    c->world = host->world;
    c->species = species;
    c->field = field;
    c->result = result;
    c->sequence = result->sequence;
    Outcome outcome = PASS_AGAIN;
    for (int pass = 0; pass < MAX_PASSES && outcome == PASS_AGAIN; pass++) {
        outcome = run_pass(c, step);
        /* What does not compile may lie behind a switch that is off, such as `if params.debug then print(...) end`. */
        if (outcome == PASS_REFUSED && !c->pin_switches) {
            c->pin_switches = true;
            c->counted.count = 0;
            outcome = PASS_AGAIN;
        }
    }
    result->compiled = outcome == PASS_DONE;
    return outcome == PASS_NO_MEMORY ? FAIL_NO_MEMORY() : STATUS_OK;
}

Batch compilation_batch(const Compilation *compilation, World *world, uint64_t random_key) {
    return (Batch){.world = world,
                   .object_fields = compilation->object_fields.items,
                   .object_count = compilation->object_fields.count,
                   .object_routes = compilation->object_routes.items,
                   .object_route_count = compilation->object_routes.count,
                   .inputs = compilation->fetches.inputs.items,
                   .tables = &compilation->fetches.tables,
                   .random_key = random_key};
}

void compilation_free(Compilation *compilation) {
    ARRAY_FREE(compilation->remarks);
    arena_free(&compilation->arena);
    fetches_free(&compilation->fetches);
    value_map_free(&compilation->fetch_numbers);
    *compilation = (Compilation){0};
}
