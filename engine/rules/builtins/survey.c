#include "rules/builtins/survey.h"

#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lower_lua_table.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/runtime/worker.h"

enum { MAX_ANSWERS = 1 << 20, MAX_NESTED_FUNCTIONS = 4, NO_QUESTION = 0 };
enum { ENTRY_QUESTION, ENTRY_ANSWER };

/* a question, a part of a value -> the question that also has this part. The first is negative, and tells the site. */
static bool run_refine_question(Worker *worker, const Operands *operands, Mask lanes) {
    ValueMap *answers = &worker->answers;
    EACH_LANE (lane, lanes) {
        MapKey key = {bits_of(IN(0)[lane]), ENTRY_QUESTION, bits_of(IN(1)[lane])};
        Value known = value_map_get(answers, key);
        if (known.kind == KIND_NIL && IN(0)[lane] != NO_QUESTION && answers->count < MAX_ANSWERS) {
            known = value_of(KIND_FLOAT, (double)answers->count + 1);
            if (value_map_set(answers, key, known) != STATUS_OK) return false;
        }
        OUT(0)[lane] = known.kind == KIND_NIL ? NO_QUESTION : known.x;
    }
    return true;
}
static const Routine ROUTINE_REFINE_QUESTION = {"refine_question", "nw", "n", ORDERED, run_refine_question};

/* What is known of a site's question only when the whole rule has been compiled. */
typedef struct {
    bool possible;
    const bool *spoiled; /* if set: whether the rule changes tables, which the answer comes from */
} Sharing;

static bool is_shared(const Sharing *sharing, double question) {
    return sharing->possible && !(sharing->spoiled && *sharing->spoiled) && question != NO_QUESTION;
}

static MapKey answer_key(double question) { return (MapKey){bits_of(question), ENTRY_ANSWER}; }

/* a question -> 1 in the lanes that must work out the answer: for a shared one, only the first that ever asks */
static bool run_claim(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        double question = IN(0)[lane];
        bool shared = is_shared(operands->context, question);
        bool first = shared && value_map_get(&worker->answers, answer_key(question)).kind == KIND_NIL;
        if (first && value_map_set(&worker->answers, answer_key(question), value_of(KIND_TRUE, 0)) != STATUS_OK)
            return false;
        OUT(0)[lane] = first || !shared;
    }
    return true;
}
static const Routine ROUTINE_CLAIM = {"claim", "n", "n", ORDERED, run_claim};

/* An answer is kept with 1 added to its kind, since nil is one too. */
static bool run_remember(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        Value answer = IN_VALUE(1, lane);
        answer.kind++;
        if (value_map_set(&worker->answers, answer_key(IN(0)[lane]), answer) != STATUS_OK) return false;
    }
    return true;
}
static const Routine ROUTINE_REMEMBER = {"remember", "nnwnn", "", EFFECT, run_remember};

static bool run_recall(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        Value answer = value_map_get(&worker->answers, answer_key(IN(0)[lane]));
        assert(answer.kind > 0);
        answer.kind--;
        for (int part = 0; part < PARTS; part++) OUT(part)[lane] = answer.part[part];
    }
    return true;
}
static const Routine ROUTINE_RECALL = {"recall", "n", "nwnn", ORDERED, run_recall};

static Node *is_asker(Compiler *c, Sym sym) {
    if (!(sym.type.kinds & KINDS(KIND_AGENT)) || !sym.type.maybe_self) return c->graph.none;
    if (sym.type.kinds == KINDS(KIND_AGENT) && sym.part[PART_X]->op == OP_ROW) return c->graph.every;
    return equal(c, sym, sym_self(c));
}

static Node *upvalue_is_asker(Compiler *c, Value function, int index) {
    return is_asker(c, fetch(c, FETCH_UPVALUE, function, value_of(KIND_INTEGER, index), (Value){0}));
}

static int upvalue_count(Compiler *c, Value function) {
    lua_Debug about;
    c->host->push(c->host->lua, function);
    lua_getinfo(c->host->lua, ">u", &about);
    return about.nups;
}

/* The lanes in which it is a function with the asking agent in an upvalue. */
static Node *names_asker(Compiler *c, Sym function) {
    Node *lanes = c->graph.none;
    if (function.type.kinds == KINDS(KIND_CLOSURE)) {
        const Closure *closure = c->closures.items[function.number];
        for (int i = 0; i < closure->function->upvalue_count; i++) {
            Upvalue upvalue = closure->upvalues[i];
            lanes = mask_or(c, lanes,
                            upvalue.captured ? is_asker(c, nth(c, c->cells, upvalue.captured->cell))
                                             : upvalue_is_asker(c, upvalue.owner, upvalue.index));
        }
    }
    Objects objects = function.type.kinds & KINDS(KIND_OBJECT) ? candidates(c, function) : (Objects){0};
    for (size_t n = 0; n < objects.count; n++) {
        Value object = value_of(KIND_OBJECT, objects.items[n]);
        if (identify(c, object.x).kind != THING_LUA_FUNCTION) continue;
        Node *chosen = mask_and(c, is_kind(c, function, KINDS(KIND_OBJECT)),
                                compare(c, OP_EQUAL, function.part[PART_X], constant(c, object.x)));
        for (int i = 0, count = upvalue_count(c, object); i < count; i++)
            lanes = mask_or(c, lanes, mask_and(c, chosen, upvalue_is_asker(c, object, i)));
    }
    return lanes;
}

/* NULL if the value cannot be part of a question, as a table that the rule made cannot. */
static Node *refine_question(Compiler *c, Node *question, Sym sym, int depth) {
    if (sym.type.kinds == KINDS(KIND_CLOSURE) && depth < MAX_NESTED_FUNCTIONS) {
        const Closure *closure = c->closures.items[sym.number];
        for (int i = 0; i < closure->function->upvalue_count && question; i++)
            if (closure->upvalues[i].captured)
                question =
                    refine_question(c, question, nth(c, c->cells, closure->upvalues[i].captured->cell), depth + 1);
        return question;
    }
    if (sym.type.kinds >> KIND_COUNT || is_unlisted(sym)) return NULL;
    for (int part = 0; part < PARTS; part++) {
        Node *x = part == PART_KIND ? sym_kind(c, sym) : sym.part[part];
        if (sym_uses(sym, part) && !is_constant(x) && level_of(x) != c->graph.uniform)
            question = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_REFINE_QUESTION, .in = {question, x}});
    }
    return question;
}

enum { READS_TABLES = 1, SEARCHES = 2, CHANGES = 4 };

static unsigned effect_of(const Routine *routine) {
    if (routine == &ROUTINE_LUA_GET || routine == &ROUTINE_LUA_LENGTH) return READS_TABLES;
    /* How often a radius is asked for decides the next step's cells. */
    if (routine == &ROUTINE_SEARCH || routine == &ROUTINE_SEARCH_CELL) return SEARCHES;
    bool own = routine == &ROUTINE_OPEN_LIST || routine == &ROUTINE_LIST_ALL || routine == &ROUTINE_SEARCH_FEW ||
               routine == &ROUTINE_TABLE_SET || routine == &ROUTINE_REMEMBER;
    return routine->purity == EFFECT && !own ? CHANGES : 0;
}

static unsigned effects_from(const Node *node) {
    unsigned effects = 0;
    for (; node; node = node->next) {
        if (node->op == OP_LOOP) effects |= effects_from(node->body->first);
        if (node->op == OP_ROUTINE) effects |= effect_of(node->routine);
    }
    return effects;
}

static void remember(Compiler *c, Node *question, Sym answer) {
    Node *const *part = answer.part;
    emit(c, (Node){.op = OP_ROUTINE,
                   .routine = &ROUTINE_REMEMBER,
                   .in = {question, sym_kind(c, answer), part[PART_X], part[PART_Y], part[PART_Z]}});
}

/* With the asking agent as it was. */
static Syms ask(Compiler *c, Sym function, Syms arguments, Sharing *sharing) {
    sharing->possible = true;
    Syms own = state_save(c).cells;
    for (int i = 0; i < draws_cell(c); i++) cell_set(c, i, c->first_cells.items[i]);
    const Node *last = c->graph.scope->last;
    Syms results = call(c, function, arguments);
    unsigned effects = effects_from(last ? last->next : c->graph.scope->first);
    if (!reachable(c)) effects |= SEARCHES;
    for (int i = 0; i < own.count && reachable(c); i++) {
        if (i >= draws_cell(c)) {
            if (!sym_same(own.items[i], nth(c, c->cells, i))) sharing->possible = false;
            continue;
        }
        if (!sym_same(c->cells.items[i], c->first_cells.items[i])) effects |= CHANGES;
        cell_set(c, i, own.items[i]);
    }
    if (effects & CHANGES) refuse(c, "a function that chooses or sums up agents also changes something");
    if (effects & SEARCHES) sharing->possible = false;
    if (effects & READS_TABLES) sharing->spoiled = &c->result->changes_tables;
    return results;
}

static Syms ask_once(Compiler *c, Sym function, Syms arguments, bool may_share) {
    Node *question = may_share ? constant(c, -1 - c->graph.nodes) : NULL;
    for (int i = 0; i < arguments.count && question; i++)
        question = refine_question(c, question, arguments.items[i], 0);
    Sharing *sharing = NEW(c, Sharing, 1);
    if (!question) return ask(c, function, arguments, sharing);

    Routine *claim = NEW(c, Routine, 1);
    *claim = ROUTINE_CLAIM;
    claim->context = sharing;
    Node *claimed = emit(c, (Node){.op = OP_ROUTINE, .routine = claim, .in = {question}});
    Speculation answer = {0};
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, compare(c, OP_EQUAL, claimed, constant(c, 1)))) {
        Syms results = ask(c, function, arguments, sharing);
        if (sharing->possible) {
            remember(c, question, nth(c, results, 0));
            speculation_add(c, &answer, nth(c, results, 0));
        }
        case_leave(c, &cases, results);
    }
    if (sharing->possible && case_enter(c, &cases, c->graph.every)) {
        Node *known = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_RECALL, .in = {question}});
        case_leave(c, &cases, one(c, sym_of_speculation(c, &answer, known->out)));
    }
    return cases_end(c, &cases);
}

Syms survey(Compiler *c, Sym function, Syms arguments, bool may_share) {
    if (c->sequence) return call(c, function, arguments);
    Node *personal = c->graph.none;
    for (int i = 1; i < arguments.count && reachable(c) && !c->field; i++)
        personal = mask_or(c, personal, names_asker(c, arguments.items[i]));
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, personal)) case_leave(c, &cases, call(c, function, arguments));
    if (case_enter(c, &cases, c->graph.every)) case_leave(c, &cases, ask_once(c, function, arguments, may_share));
    return cases_end(c, &cases);
}
