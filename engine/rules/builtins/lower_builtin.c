#include "rules/builtins/lower_builtin.h"

#include "rules/builtins/builtin.h"
#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lower_vec.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/runtime/worker.h"

#include <assert.h>
#include <string.h>

/* A routine's inputs are the arguments, then the key and count of random draws if it draws. Its outputs are the
 * results, then whether they are missing if they may be, then the new count of draws. */

static int argument_width(ParameterType type) {
    if (type == ON_WORLD) return 0;
    return type == TAKES_NUMBER || type == TAKES_INTEGER || type == ON_ROUTE ? 1 : 3;
}

static int result_width(ResultType type) { return type == GIVES_VECTOR || type == GIVES_DIRECTION ? 3 : 1; }

static bool run_builtin(Worker *worker, const Operands *operands, Mask lanes) {
    const Builtin *builtin = operands->context;
    int parameters = parameter_count(builtin), results = result_count(builtin);
    Random random = {0};
    Call call = {worker->batch->world, builtin->effects & DRAWS_RANDOM ? &random : NULL};
    EACH_LANE (lane, lanes) {
        int in = 0, out = 0;
        for (int n = 0; n < parameters; n++) {
            ParameterType type = builtin->parameters[n].type;
            if (type == ON_ROUTE)
                call.in[n].route = worker->batch->object_routes[(size_t)IN(in)[lane]];
            else if (argument_width(type) == 1)
                call.in[n].number = IN(in)[lane];
            else if (argument_width(type) == 3)
                call.in[n].vec = IN_VEC(in, lane);
            in += argument_width(type);
        }
        if (call.random) random = (Random){bits_of(IN(in)[lane]), (uint64_t)(int64_t)IN(in + 1)[lane]};
        call.missing = false;
        builtin->scalar(&call);
        for (int n = 0; n < results; n++) {
            if (result_width(builtin->results[n]) == 1)
                OUT(out++)[lane] = call.out[n].number;
            else
                for (int a = 0; a < 3; a++) OUT(out++)[lane] = call.out[n].vec.axis[a];
        }
        if (builtin->may_be_nil) OUT(out++)[lane] = call.missing;
        if (call.random) OUT(out)[lane] = (double)random.draws;
    }
    return true;
}

bool routine_reads_only_arguments(const Routine *routine) {
    return routine->run == run_builtin && ((const Builtin *)routine->context)->parameters[0].type < ON_AGENT;
}

/* One for each function, so that equal calls are shared. */
static const Routine *routine_for(Compiler *c, Thing function, int inputs) {
    const Builtin *builtin = function.builtin;
    for (size_t i = 0; i < c->builtin_routines.count; i++)
        if (c->builtin_routines.items[i]->context == builtin) return c->builtin_routines.items[i];

    bool draws = builtin->effects & DRAWS_RANDOM;
    int outputs = builtin->may_be_nil + draws;
    for (int n = 0; n < result_count(builtin); n++) outputs += result_width(builtin->results[n]);
    assert(outputs <= MAX_OUTPUTS);
    char *in = memset(NEW(c, char, MAX_INPUTS + 1), 'n', (size_t)inputs);
    char *out = memset(NEW(c, char, MAX_OUTPUTS + 1), 'n', (size_t)outputs);
    if (draws) in[inputs - 2] = 'r';
    Routine *routine = NEW(c, Routine, 1);
    *routine = (Routine){function.name, in, out, PINNED, run_builtin, builtin};
    PUSH(c, c->builtin_routines, routine);
    return routine;
}

/* Lanes may hold different routes. The rule prepares all that they might. */
static Sym route_argument(Compiler *c, Sym given) {
    Compilation *result = c->result;
    Sym owner = expect(c, given, KINDS(KIND_OBJECT));
    Objects objects = reachable(c) ? candidates(c, owner) : (Objects){0};
    for (size_t i = 0; i < objects.count; i++) {
        Thing thing = identify(c, objects.items[i]);
        size_t object = (size_t)objects.items[i];
        if (thing.kind != THING_ROUTE) {
            give_up_if(c, compare(c, OP_EQUAL, owner.part[PART_X], constant(c, objects.items[i])));
            continue;
        }
        while (result->object_routes.count <= object) PUSH(c, result->object_routes, NO_ROUTE);
        if (result->object_routes.items[object] == NO_ROUTE) PUSH(c, result->routes, thing.index);
        result->object_routes.items[object] = thing.index;
    }
    return owner;
}

static Sym in_world(Compiler *c, Node *const parts[3]) {
    return sym_vector(c, parts[0], parts[1], c->world->space.dims == 3 ? parts[2] : NULL);
}

static Sym checked_number(Compiler *c, const Parameter *parameter, Syms arguments, int n) {
    Sym x = sym_float(c, parameter->optional ? optional_number(c, arguments, n, parameter->otherwise)
                                             : number_argument(c, arguments, n));
    if (parameter->type == TAKES_INTEGER) x = as_integer(c, x);
    expect_in_range(c, x.part[PART_X], parameter->range);
    return x;
}

static Sym checked_vector(Compiler *c, ParameterType type, Syms arguments, int n) {
    if (type == TAKES_POSITION) return position_argument(c, arguments, n);
    Sym v = vector_argument(c, arguments, n);
    if (type == TAKES_FINITE_VECTOR) check_below(c, c->graph.every, vector_dot(c, v, v), INFINITY);
    return v;
}

static Sym checked_argument(Compiler *c, const Parameter *parameter, Syms arguments, int n) {
    assert(parameter->type != ON_FIELD && parameter->type != TAKES_CELL);
    switch (parameter->type) {
    case TAKES_NUMBER:
    case TAKES_INTEGER: return checked_number(c, parameter, arguments, n);
    case ON_AGENT: return agent_position(c, expect_present(c, nth(c, arguments, n)));
    case ON_ROUTE: return route_argument(c, nth(c, arguments, n));
    case ON_WORLD: expect_table(c, nth(c, arguments, n)); return sym_nil(c);
    default: return checked_vector(c, parameter->type, arguments, n);
    }
}

static Sym result_of(Compiler *c, ResultType type, Node *const *parts) {
    switch (type) {
    case GIVES_INTEGER: return whole_number(c, parts[0]);
    case GIVES_BOOLEAN: return sym_boolean(c, negation(c, compare(c, OP_EQUAL, parts[0], constant(c, 0))));
    case GIVES_VECTOR: return sym_vector(c, parts[0], parts[1], parts[2]);
    case GIVES_DIRECTION: return in_world(c, parts);
    default: return sym_float(c, parts[0]);
    }
}

static Syms read_results(Compiler *c, const Builtin *builtin, Node *const *out) {
    Syms results = syms_new(c, result_count(builtin));
    for (int n = 0; n < results.count; out += result_width(builtin->results[n++]))
        results.items[n] = result_of(c, builtin->results[n], out);
    if (builtin->may_be_nil) {
        Node *found = compare(c, OP_EQUAL, *out++, constant(c, 0));
        for (int n = 0; n < results.count; n++) results.items[n] = sym_select(c, found, results.items[n], sym_nil(c));
    }
    if (builtin->effects & DRAWS_RANDOM) cell_set(c, draws_cell(c), sym_float(c, *out));
    return results;
}

Syms lower_builtin(Compiler *c, Thing function, Syms arguments) {
    const Builtin *builtin = function.builtin;
    Node node = {.op = OP_ROUTINE};
    int inputs = 0;
    for (int n = 0; n < parameter_count(builtin); n++) {
        Sym argument = checked_argument(c, &builtin->parameters[n], arguments, n);
        if (!reachable(c)) return (Syms){0};
        int width = argument_width(builtin->parameters[n].type);
        assert(inputs + width <= MAX_INPUTS);
        for (int part = 0; part < width; part++) node.in[inputs++] = argument.part[PART_X + part];
    }
    if (builtin->number) {
        assert(inputs > 0);
        NamedFunction named = {function.name, builtin->number};
        return one(c, sym_float(c, apply(c, named, node.in[0], node.in[inputs - 1])));
    }
    if (builtin->effects & DRAWS_RANDOM) {
        assert(inputs + 2 <= MAX_INPUTS);
        node.in[inputs++] = own_random_key(c);
        node.in[inputs++] = c->cells.items[draws_cell(c)].part[PART_X];
    }
    node.routine = routine_for(c, function, inputs);
    return read_results(c, builtin, emit(c, node)->out);
}
