/* Loops, and above all those over neighbours.
 *
 * In the group walk, a search makes one list for the whole block: every row that is near any of its lanes, in rising
 * order. Each row is then broadcast and tested against all lanes, so nothing is gathered, and each lane still meets its
 * neighbours in the same order. With a single lane, every list is walked in that way. */
#include "rules/builtins/routines/routines.h"
#include "rules/lir/translator.h"

/* About half the lanes idle in each turn of a group walk, which a heavier body would not make up for. */
enum { MAX_GROUP_COST = 150 };

static bool is_routine_of(const IrInstruction *instruction, Fixed a) {
    return instruction->op == OP_ROUTINE && instruction->routine->a == a;
}

/* Whether the loop takes the list's next row once a turn, for all its lanes, and ends when there is none. */
static bool follows_list(const Translator *t, const Walk *walk) {
    return walk->loop && walk->next->when == walk->loop->when &&
           ir_within(t->ir, t->ir->code[walk->loop->match].when, walk->next->out[0]);
}

static bool suits_group(Translator *t, Walk *walk) {
    if (walk->fillers != 1 || !walk->search || !walk->offset || !follows_list(t, walk)) return false;
    Ref lanes = ir_maker(t->ir, walk->loop->when)->in[0];
    if (walk->offset->in[0] != walk->next->out[1] || !ir_within(t->ir, lanes, walk->search->when)) return false;
    walk->walking = true;
    int cost = cost_of(t, walk->loop + 1, &t->ir->code[walk->loop->match]);
    walk->walking = false;
    return cost <= MAX_GROUP_COST;
}

/* Notes the lists that a range uses. `loop` is the region that it lies directly in, if that is a loop. */
static void find_lists(Translator *t, int begin, int end, const IrInstruction *loop) {
    for (int at = begin; at < end; at++) {
        const IrInstruction *instruction = &t->ir->code[at];
        if (ir_opens_region(instruction->op)) {
            find_lists(t, at + 1, instruction->match, instruction->op == OP_LOOP ? instruction : NULL);
            at = instruction->match;
        } else if (instruction->op == OP_NEXT) {
            Walk *walk = &t->walks[instruction->a];
            walk->loop = walk->next ? NULL : loop;
            walk->next = instruction;
        } else if (instruction->op == OP_OFFSET && instruction->b >= 0) {
            t->walks[instruction->b].offset = instruction;
        } else if (is_routine_of(instruction, FIXED_LIST) && instruction->routine != &ROUTINE_OPEN_LIST) {
            t->walks[instruction->a].fillers++;
            if (instruction->routine == &ROUTINE_SEARCH) t->walks[instruction->a].search = instruction;
        }
    }
}

void plan_walks(Translator *t) {
    find_lists(t, 0, t->ir->length, NULL);
    /* The other indexes can serve a group only by merging its lanes' lists. */
    bool groups = t->options.width > 1 && t->ir->world->index.kind == INDEX_GRID;
    for (int list = 0; list < t->ir->lists && groups; list++) t->walks[list].grouped = suits_group(t, &t->walks[list]);
}

bool translate_search(Translator *t, const IrInstruction *instruction, Reg when) {
    if (instruction->routine == &ROUTINE_OPEN_LIST) return t->walks[instruction->a].grouped;
    if (instruction->routine != &ROUTINE_SEARCH) return false;
    Walk *walk = &t->walks[instruction->a];
    IrInstruction search = *instruction;
    if (search.number >= 0 && t->walks[(int)search.number].grouped != walk->grouped) search.number = -1;
    call_routine(t, &search, walk->grouped ? &ROUTINE_SEARCH_GROUP : &ROUTINE_SEARCH, when);
    if (walk->grouped) walk->skip = lir_snapshot(&t->builder, lanes_of(t, search.in[4]));
    return true;
}

static Address in_list(Translator *t, int list, size_t member) {
    Reg lists = load_pointer(t, FIELD_AT(t->worker, Worker, lists));
    return (Address){lists, .offset = (ptrdiff_t)((size_t)list * sizeof(List) + member)};
}

static Reg list_source(Translator *t, int list) {
    return lir_load(&t->builder, LIR_LOAD, in_list(t, list, offsetof(List, source)), sizeof(void *));
}

static Reg source_rows(Builder *b, Reg source) {
    return lir_load(b, LIR_LOAD, FIELD_AT(source, Candidates, rows.items), sizeof(void *));
}

static Reg crosses_edge(Builder *b, Reg source) {
    return lir_load(b, LIR_LOAD, FIELD_AT(source, Candidates, crosses_edge), sizeof(bool));
}

/* Lanes that have run out read on into the next lane's rows or the padding, so every row is a real one. */
static void next_in_each_lane(Translator *t, const IrInstruction *instruction, Reg when) {
    Builder *b = &t->builder;
    bool scalar = t->options.width == 1;
    LirOp widen = scalar ? LIR_LOAD : LIR_LOAD_WIDEN;
    Address cursor_at = in_list(t, instruction->a, offsetof(List, cursor));
    Reg row = lir_variable(b, row_class(t)), more = lir_variable(b, LIR_MASK);
    lir_move(b, more, b->none);
    bool guarded = !has_lanes(t, instruction->when);
    if (guarded) lir_if(b, lir_any(b, when));
    Reg source = list_source(t, instruction->a), cursor = lir_load(b, LIR_LOAD, cursor_at, sizeof(uint32_t));
    lir_store(b, cursor_at, lir_with_bits(b, LIR_INT_ADD, cursor, 1), sizeof(uint32_t));
    Reg count = lir_load(b, widen, FIELD_AT(source, Candidates, count), sizeof(uint32_t));
    if (scalar) count = lir_op(b, LIR_SPLAT, count, NO_REG);
    lir_set(b, more, LIR_AND, lir_op(b, LIR_INT_LESS, lir_op(b, LIR_SPLAT, cursor, NO_REG), count), when, NO_REG);
    lir_if(b, lir_any(b, more));
    Reg begin = lir_load(b, widen, FIELD_AT(source, Candidates, begin), sizeof(uint32_t)),
        rows = source_rows(b, source);
    rows = lir_op(b, LIR_INT_ADD, rows, lir_shift(b, LIR_SHIFT_LEFT, cursor, 2));
    Reg wide = lir_load(b, scalar ? LIR_LOAD : LIR_GATHER, (Address){rows, begin, 2}, sizeof(uint32_t));
    lir_set(b, row, LIR_AND, wide, lir_constant(b, row_class(t), UINT32_MAX), NO_REG);
    lir_end_if(b);
    if (guarded) lir_end_if(b);
    bind_value(t, instruction->out[0], lir_freeze(b, more));
    bind_value(t, instruction->out[1], lir_freeze(b, row));
}

void translate_next(Translator *t, const IrInstruction *instruction, Reg when) {
    Builder *b = &t->builder;
    const Walk *walk = &t->walks[instruction->a];
    if (!walk->more) {
        next_in_each_lane(t, instruction, when);
        return;
    }
    bind_value(t, instruction->out[0], walk->more);
    bind_value(t, instruction->out[1],
               walk->walking ? lir_load(b, LIR_LOAD, (Address){walk->cursor}, sizeof(uint32_t)) : lir_integer(b, 0));
}

static void wrap_gaps(Builder *b, const Space *space, const Reg gaps[3]) {
    for (int a = 0; a < space->dims; a++) {
        if (!space->wraps[a]) continue;
        double size = space->size.axis[a];
        Reg length = expand_abs(b, gaps[a]), far = lir_op(b, LIR_LESS, lir_number(b, size / 2), length);
        Reg turn = lir_with(b, LIR_OR, lir_with(b, LIR_AND, gaps[a], -0.0), size);
        lir_set(b, gaps[a], LIR_SUBTRACT_WHERE, gaps[a], turn, far);
    }
}

void translate_offset(Translator *t, const IrInstruction *instruction, Reg when) {
    Builder *b = &t->builder;
    const Space *space = &t->ir->world->space;
    const Walk *walk = instruction->b >= 0 && t->walks[instruction->b].walking ? &t->walks[instruction->b] : NULL;
    Reg row = row_of(t, instruction->in[0]), gaps[3], square = NO_REG;
    for (int a = 0; a < space->dims; a++) {
        Reg there = read_at(t, column_address(t, instruction->a, column_number(VAR_POS, PART_X + a), COPY_NOW), row, 0);
        gaps[a] = lir_variable(b, LIR_LANES);
        lir_set(b, gaps[a], LIR_SUBTRACT, there, lanes_of(t, instruction->in[1 + a]), NO_REG);
    }
    if (instruction->b >= 0)
        lir_if_seldom(b, lir_nonzero(b, walk ? walk->crosses_edge : crosses_edge(b, list_source(t, instruction->b))));
    wrap_gaps(b, space, gaps);
    if (instruction->b >= 0) lir_end_if(b);
    bind_value(t, instruction->out[3], lir_number(b, 0));
    for (int a = 0; a < space->dims; a++) {
        bind_value(t, instruction->out[1 + a], lir_freeze(b, gaps[a]));
        Reg product = lir_op(b, LIR_MULTIPLY, gaps[a], gaps[a]);
        square = a ? lir_op(b, LIR_ADD, square, product) : product;
    }
    bind_value(t, instruction->out[4], square);

    bool limited = walk && walk->limit;
    Reg within = lir_op(b, LIR_LESS_EQUAL, square, limited ? walk->limit : lanes_of(t, instruction->in[4]));
    if (!limited) within = lir_op(b, LIR_AND, within, when);
    if (walk && walk->grouped) {
        Reg halves = lir_load(b, LIR_LOAD_HALVES, (Address){walk->cursor}, 0);
        within = lir_op(b, LIR_AND_NOT, within, lir_op(b, LIR_INT_EQUAL, halves, walk->skip));
    }
    bind_value(t, instruction->out[0], within);
}

static void translate_turn(Translator *t, const IrInstruction *loop, Ref known_mask) {
    Known known = {known_mask, t->known};
    t->known = &known;
    translate_range(t, (int)(loop - t->ir->code) + 1, loop->match);
    t->known = known.outer;
}

/* A group's loop in which no lane leaves early needs no mask of its own: no distance is within a negative limit. */
static void prepare_group(Translator *t, Walk *walk, Reg lanes, bool breaks) {
    Builder *b = &t->builder;
    walk->skip = lir_op(b, LIR_OR, walk->skip, lir_shift(b, LIR_SHIFT_LEFT, walk->skip, 32));
    const IrInstruction *limit = ir_maker(t->ir, walk->offset->in[4]);
    if (breaks || walk->offset->when != walk->next->out[0] || limit > walk->loop ||
        ir_info(limit).flags & OP_IS_VARIABLE)
        return;
    Reg given = lanes_of(t, walk->offset->in[4]);
    walk->limit = lir_under(b, LIR_SELECT, given, lir_number(b, -1), lanes);
}

void list_bounds(Translator *t, int list, Reg from, Reg to) {
    Builder *b = &t->builder;
    Reg source = list_source(t, list), rows = source_rows(b, source);
    Reg begin = lir_load(b, LIR_LOAD, FIELD_AT(source, Candidates, begin), sizeof(uint32_t));
    Reg count = lir_load(b, LIR_LOAD, FIELD_AT(source, Candidates, count), sizeof(uint32_t));
    lir_set(b, from, LIR_INT_ADD, rows, lir_shift(b, LIR_SHIFT_LEFT, begin, 2), NO_REG);
    lir_set(b, to, LIR_INT_ADD, from, lir_shift(b, LIR_SHIFT_LEFT, count, 2), NO_REG);
}

/* Sets the cursor, and returns where it ends. */
static Reg begin_walk(Translator *t, Walk *walk) {
    Builder *b = &t->builder;
    if (walk->listed_from) {
        walk->cursor = walk->listed_from;
        return walk->listed_to;
    }
    Reg end = lir_variable(b, LIR_INTEGER);
    walk->cursor = lir_variable(b, LIR_INTEGER);
    list_bounds(t, walk->next->a, walk->cursor, end);
    walk->crosses_edge = crosses_edge(b, list_source(t, walk->next->a));
    return lir_freeze(b, end);
}

static bool has_routine_or_loop(const IrInstruction *first, const IrInstruction *end) {
    while (first < end && first->op != OP_ROUTINE && first->op != OP_LOOP) first++;
    return first < end;
}

bool is_walked_at_once(Translator *t, const IrInstruction *filler) {
    const Walk *walk = &t->walks[filler->a];
    return walk->fillers == 1 && follows_list(t, walk) && !has_routine_or_loop(filler + 1, walk->loop);
}

/* The turns that have a row come first. Then comes the one that has none, in which the lanes that are left leave. */
static void translate_walk(Translator *t, Walk *walk) {
    Builder *b = &t->builder;
    const IrInstruction *loop = walk->loop, *repeat = &t->ir->code[loop->match];
    bool breaks = repeat->when != walk->next->out[0];
    Reg lanes = t->values[loop->when].reg, end = begin_walk(t, walk);
    if (walk->grouped) prepare_group(t, walk, lanes, breaks);
    walk->more = t->options.width == 1 ? b->all : breaks ? lanes : lir_snapshot(b, lanes);

    Test rows_left = {LIR_INT_LESS, walk->cursor, end};
    lir_if(b, rows_left);
    lir_loop(b);
    walk->walking = true;
    if (has_routine_or_loop(loop + 1, repeat) || cost_of(t, loop + 1, repeat) > MAX_GROUP_COST)
        give_up_if_stopped(t, repeat->place);
    translate_turn(t, loop, walk->next->out[0]);
    walk->walking = false;
    lir_set(b, walk->cursor, LIR_INT_ADD, walk->cursor, lir_integer(b, sizeof(uint32_t)), NO_REG);
    if (breaks) {
        lir_move(b, lanes, t->values[repeat->when].reg);
        lir_if_seldom(b, lir_not(lir_any(b, t->values[repeat->when].reg)));
        lir_move(b, walk->cursor, end);
        lir_end_if(b);
    }
    lir_repeat(b, rows_left);
    lir_end_if(b);

    walk->more = b->none;
    if (breaks) lir_if(b, lir_any(b, lanes));
    translate_turn(t, loop, loop->when);
    if (breaks) lir_end_if(b);
    walk->more = walk->limit = NO_REG;
}

static Walk *walk_of(Translator *t, const IrInstruction *loop) {
    for (Walk *walk = t->walks; walk < t->walks + t->ir->lists; walk++)
        if (walk->loop == loop && (walk->grouped || (t->options.width == 1 && follows_list(t, walk)))) return walk;
    return NULL;
}

void translate_loop(Translator *t, const IrInstruction *loop) {
    Builder *b = &t->builder;
    const IrInstruction *repeat = &t->ir->code[loop->match];
    Reg lanes = t->values[loop->when].reg;
    Walk *walk = walk_of(t, loop);
    if (walk) {
        translate_walk(t, walk);
    } else {
        lir_loop(b);
        translate_turn(t, loop, loop->when);
        Reg again = t->values[repeat->when].reg;
        if (t->options.width > 1) lir_move(b, lanes, again);
        give_up_if_stopped(t, repeat->place);
        lir_repeat(b, lir_any(b, again));
    }
    if (t->values[loop->when].last_use > loop->match) lir_move(b, lanes, b->none);
}
