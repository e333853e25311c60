#include "rules/builtins/lower_choosing.h"

#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lower_search.h"
#include "rules/builtins/lowerings.h"
#include "rules/builtins/survey.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/runtime/worker.h"
#include "rules/sequence/routines.h"
#include "sim/properties.h"

static Sym script_function(Compiler *c, const char *name) {
    c->host->push_script_function(c->host->lua, "scene.api.choosing", name);
    Value function = c->host->read(c->host->lua, -1);
    lua_pop(c->host->lua, 1);
    return sym_constant(c, function);
}

static Syms padded(Compiler *c, Syms arguments, int given, int count) {
    Syms all = syms_new(c, count);
    for (int i = 0; i < count; i++) all.items[i] = i < given ? usable(c, nth(c, arguments, i)) : sym_nil(c);
    return all;
}

static void expect_function_or_nil(Compiler *c, Sym sym) {
    if (sym.type.kinds == KINDS(KIND_CLOSURE)) return;
    sym = expect(c, sym, KINDS(KIND_OBJECT) | KINDS(KIND_NIL));
    if (!reachable(c) || sym.type.kinds == KINDS(KIND_NIL)) return;
    Objects objects = candidates(c, sym);
    for (size_t i = 0; i < objects.count; i++)
        if (!identify(c, objects.items[i]).is_function)
            give_up_if(c, mask_and(c, is_kind(c, sym, KINDS(KIND_OBJECT)),
                                   compare(c, OP_EQUAL, sym.part[PART_X], constant(c, objects.items[i]))));
}

/* Makes a name a constant, and returns whether it is that of a vector. */
static Sym check_name(Compiler *c, Node *number, Sym *name) {
    Value known;
    if (!pin(c, *name, &known) || known.kind != KIND_STRING) refuse(c, "it sums a variable whose name varies");
    *name = sym_constant(c, known);
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, number, index) {
        const Species *species = world_species(c->world, index);
        int member = species_find_member(species, string_text(c, known));
        Value is_vector = value_of(member_is_vector(species, member) ? KIND_TRUE : KIND_FALSE, 0);
        case_leave(c, &cases, one(c, member == MEMBER_NONE ? abandon(c) : sym_constant(c, is_vector)));
    }
    return nth(c, cases_end(c, &cases), 0);
}

/* Gives the species, the value, `where` and whether the value names a vector, with room for `extra` more. */
static Syms check_aggregate(Compiler *c, Syms arguments, int extra) {
    Syms all = padded(c, arguments, 3, 4 + extra);
    Node *species = species_number_of(c, all.items[0]);
    if (reachable(c) && all.items[1].type.kinds & KINDS(KIND_STRING)) {
        all.items[3] = check_name(c, species, &all.items[1]);
    } else {
        give_up_if(c, is_kind(c, all.items[1], KINDS(KIND_NIL)));
        expect_function_or_nil(c, all.items[1]);
    }
    expect_function_or_nil(c, all.items[2]);
    return all;
}

static Syms aggregate(Compiler *c, const char *name, Syms arguments) {
    Syms all = check_aggregate(c, arguments, 0);
    /* The binding does a plain name by itself, with checks of its own. */
    if (all.items[2].type.kinds & KINDS(KIND_NIL) && all.items[1].type.kinds == KINDS(KIND_STRING) && reachable(c))
        refuse(c, "the function that chooses agents is sometimes nil");
    return survey(c, script_function(c, name), all, true);
}

Syms lower_best(Compiler *c, Syms arguments) { return aggregate(c, "best", arguments); }
Syms lower_greatest(Compiler *c, Syms arguments) { return aggregate(c, "max", arguments); }
Syms lower_least(Compiler *c, Syms arguments) { return aggregate(c, "min", arguments); }
Syms lower_mean(Compiler *c, Syms arguments) { return aggregate(c, "mean", arguments); }
Syms lower_sum(Compiler *c, Syms arguments) { return aggregate(c, "sum", arguments); }

Syms lower_count(Compiler *c, Syms arguments) {
    Syms all = padded(c, arguments, 3, 3);
    Node *species = species_number_of(c, all.items[0]);
    if (!reachable(c) || !(all.items[1].type.kinds & KINDS(KIND_STRING))) {
        expect_function_or_nil(c, all.items[1]);
        return survey(c, script_function(c, "count"), padded(c, all, 2, 2), true);
    }
    check_name(c, species, &all.items[1]);
    /* The binding heeds no __eq. */
    if (all.items[2].type.kinds & (KINDS(KIND_OBJECT) | OWN_TABLES | OWN_FUNCTIONS))
        refuse(c, "it counts a table or a function that varies");
    return survey(c, script_function(c, "count_equal"), all, true);
}

static bool is_statistic(Compiler *c, Sym sym) {
    Value function, table;
    if (!sym_known(sym, &function) || function.kind != KIND_OBJECT) return false;
    lua_State *lua = c->host->lua;
    sym_known(script_function(c, "IS_STATISTIC"), &table);
    c->host->push(lua, table);
    c->host->push(lua, function);
    bool found = lua_rawget(lua, -2) != LUA_TNIL;
    lua_pop(lua, 2);
    return found;
}

/* Whether the call that is being compiled is the first argument of one to `stats`, whose second is at hand. */
static bool feeds_statistic(Compiler *c, Sym *second) {
    const Bytecode *code = &c->frame->function->code[c->frame->pc], *next = code + 1;
    if (code->opcode != BC_CALL || code->a == 0) return false;
    if (next->a == code->a + 1 && next->opcode == BC_LOADK)
        *second = sym_constant(c, c->frame->function->constants[next++->bx]);
    else if (next->a == code->a + 1 && next->opcode == BC_MOVE && next->b < code->a)
        *second = c->registers.items[next++->b];
    return (next->opcode == BC_CALL || next->opcode == BC_TAILCALL) && next->a == code->a - 1 &&
           is_statistic(c, c->registers.items[next->a]);
}

/* Each agent must get a list of its own. But in `stats.gini(Person:values("coins"))` nobody sees the list, so both
 * calls are made here as one question with a shared answer, and the outer call only passes that on. */
Syms lower_values(Compiler *c, Syms arguments) {
    Syms all = check_aggregate(c, arguments, 1);
    if (!reachable(c) || !feeds_statistic(c, &all.items[4])) return survey(c, script_function(c, "values"), all, false);
    int outer = c->frame->function->code[c->frame->pc].a - 1;
    all.items[3] = c->registers.items[outer];
    Syms result = survey(c, script_function(c, "statistic"), all, true);
    c->registers.items[outer] = script_function(c, "first");
    return result;
}

/* a number in [0, 1) -> the row in species b or 0, and whether there is one */
static bool run_pick_agent(Worker *worker, const Operands *operands, Mask lanes) {
    const World *world = worker->batch->world;
    const Species *species = world_species(world, (size_t)operands->b);
    EACH_LANE (lane, lanes) {
        ((LaneRow *)OUT(0))[lane] = 0;
        OUT(1)[lane] = species->living > 0;
        if (!species->living) continue;
        Agent agent = species->by_id.items[rank_tree_find(species, (size_t)(IN(0)[lane] * (double)species->living))];
        ((LaneRow *)OUT(0))[lane] = world->slots.items[agent.slot].row;
    }
    return true;
}
static const Routine ROUTINE_PICK_AGENT = {"pick_agent", "n", "rn", PINNED, run_pick_agent, .b = FIXED_SPECIES};

static Syms pick_agent(Compiler *c, Node *number) {
    Node *draw = lower_random(c, (Syms){0}).items[0].part[PART_X];
    c->result->needs_slots = true;
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, number, index) {
        Species *species = world_species(c->world, index);
        species->ranks.wanted |= !c->sequence;
        must(c, rank_tree_prepare(c->world, species));
        Node *row = emit(c, (Node){.op = OP_ROUTINE,
                                   .routine = c->sequence ? &ROUTINE_PICK_LIVING : &ROUTINE_PICK_AGENT,
                                   .b = (int)index,
                                   .in = {draw}});
        Sym agent = sym_agent(c, row, constant(c, (double)index), true);
        case_leave(c, &cases,
                   one(c, sym_select(c, compare(c, OP_EQUAL, row->out[1], constant(c, 1)), agent, sym_nil(c))));
    }
    return cases_end(c, &cases);
}

Syms lower_random_agent(Compiler *c, Syms arguments) {
    Syms all = padded(c, arguments, 2, 2);
    Node *species = species_number_of(c, all.items[0]);
    expect_function_or_nil(c, all.items[1]);
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, is_kind(c, all.items[1], KINDS(KIND_NIL)))) case_leave(c, &cases, pick_agent(c, species));
    if (case_enter(c, &cases, c->graph.every))
        case_leave(c, &cases, survey(c, script_function(c, "random"), all, false));
    return cases_end(c, &cases);
}

Syms lower_sample(Compiler *c, Syms arguments) {
    Syms all = padded(c, arguments, 3, 3);
    species_number_of(c, all.items[0]);
    expect_in_range(c, number_argument(c, all, 1), (Range)RANGE_DISTANCE);
    expect_function_or_nil(c, all.items[2]);
    return survey(c, script_function(c, "sample"), all, false);
}

Syms lower_random_neighbor(Compiler *c, Syms arguments) {
    Syms all = padded(c, arguments, 4, 4);
    expect_function_or_nil(c, all.items[3]);
    return call(c, script_function(c, "random_neighbor"), all);
}

Syms lower_sort_numbers(Compiler *c, Syms arguments) { return call(c, script_function(c, "sort_numbers"), arguments); }
