/* The commonest routines of code in sequence (sequence/routines.h), where a call would cost more than their work. */
#include "rules/lir/translator.h"
#include "rules/sequence/plan.h"
#include "rules/sequence/routines.h"

static Address address_of(Translator *t, const void *member) {
    return (Address){lir_integer(&t->builder, (uintptr_t)member)};
}

/* An integer or a pointer, as it is at this point. */
#define LOAD(member) lir_load(&t->builder, LIR_LOAD, address_of(t, &(member)), sizeof(member))
#define ITEM(items, index, Type, member)                                                                               \
    ((Address){items, lir_with_bits(&t->builder, LIR_INT_MULTIPLY, index, sizeof(Type)), 0, offsetof(Type, member)})

static Reg to_number(Translator *t, Reg integer) { return lir_op(&t->builder, LIR_TO_NUMBER, integer, NO_REG); }
static Reg to_integer(Translator *t, Reg number) { return lir_op(&t->builder, LIR_TO_INTEGER, number, NO_REG); }

static Address draws_address(Translator *t) {
    Reg random = load_pointer(t, address_of(t, &t->options.execution->log.random));
    return FIELD_AT(random, Random, draws);
}

static void begin_call(Translator *t, const Ref *out) {
    const Execution *execution = t->options.execution;
    bind_value(t, out[0], LOAD(execution->row));
    bind_value(t, out[1], to_number(t, lir_load(&t->builder, LIR_LOAD, draws_address(t), sizeof(uint64_t))));
    bind_value(t, out[2], to_number(t, LOAD(execution->signature)));
}

static void load_value(Translator *t, Address value, const Ref *out) {
    for (int part = 0; part < PARTS; part++, value.offset += sizeof(double))
        bind_value(t, out[part], lir_load(&t->builder, LIR_LOAD_LANES, value, 0));
}

static void store_value(Translator *t, Address value, const Ref *in) {
    for (int part = 0; part < PARTS; part++, value.offset += sizeof(double))
        lir_store(&t->builder, value, lanes_of(t, in[part]), 0);
}

static void write_column(Translator *t, const IrInstruction *instruction, Reg when, bool logged) {
    Builder *b = &t->builder;
    const UndoLog *log = &t->options.execution->log;
    const Column *column = numbered_column(world_species(t->ir->world, (size_t)instruction->a), instruction->b);
    Reg row = row_of(t, instruction->in[0]), value = lanes_of(t, instruction->in[1]);
    if (logged) {
        Reg before = LOAD(log->writes.count);
        lir_if_seldom(b, (Test){LIR_INT_EQUAL, before, LOAD(log->writes.capacity)});
        lir_call(b, ROUTINE_GROW_LOG.run, (Operands){0}, when, instruction->place);
        lir_end_if(b);
    }
    Address number = {LOAD(column->now), row, 3};
    if (logged) {
        Reg count = LOAD(log->writes.count), writes = LOAD(log->writes.items);
        lir_store(b, ITEM(writes, count, Overwritten, array), address_of(t, &column->now).base, sizeof(void *));
        lir_store(b, ITEM(writes, count, Overwritten, index), row, sizeof(size_t));
        lir_store(b, ITEM(writes, count, Overwritten, old), lir_load(b, LIR_LOAD_LANES, number, 0), 0);
        lir_store(b, address_of(t, &log->writes.count), lir_with_bits(b, LIR_INT_ADD, count, 1), sizeof(size_t));
    }
    lir_store(b, number, value, 0);
}

static Reg row_lives(Translator *t, const IrInstruction *instruction) {
    const World *world = t->ir->world;
    const Column *slots = species_column(world_species(world, (size_t)instruction->b), VAR_SLOT, PART_X);
    Reg slot = to_integer(t, read_at(t, LOAD(slots->now), row_of(t, instruction->in[0]), 0));
    Reg items = LOAD(world->slots.items);
    return to_number(t, lir_load(&t->builder, LIR_LOAD, ITEM(items, slot, Slot, alive), sizeof(bool)));
}

/* Opens two regions, in which the result is the number of a whole cell that has its own number as its bucket. */
static Reg enter_plain_cell(Translator *t, const IrInstruction *instruction, const CellLists *lists) {
    Builder *b = &t->builder;
    const Space *space = &t->ir->world->space;
    Reg inside = b->all, cell = NO_REG;
    for (int a = space->dims; a-- > 0;) {
        double count = floor(space->size.axis[a]);
        Reg x = lanes_of(t, instruction->in[a]), index = to_integer(t, x);
        Reg from_zero = lir_op(b, LIR_LESS_EQUAL, lir_number(b, 0), x);
        inside = lir_op(b, LIR_AND, inside, lir_op(b, LIR_AND, from_zero, lir_with(b, LIR_LESS, x, count)));
        cell = cell ? lir_op(b, LIR_INT_ADD, lir_with_bits(b, LIR_INT_MULTIPLY, cell, (uint64_t)count), index) : index;
    }
    lir_if(b, lir_any(b, inside));
    Reg buckets = LOAD(lists->heads.count);
    lir_if(b, (Test){LIR_INT_LESS, cell, lir_op(b, LIR_INT_MULTIPLY, buckets, LOAD(lists->ready))});
    return cell;
}

/* The head of a cell's list serves as a list of one agent or none. Code that kills skips the dead as it meets them. */
static void list_cell(Translator *t, const IrInstruction *instruction, Reg when) {
    Builder *b = &t->builder;
    const Species *species = world_species(t->ir->world, (size_t)instruction->b);
    const CellLists *lists = &species->cells;
    Walk *walk = &t->walks[instruction->a];
    Reg from = walk->listed_from = lir_variable(b, LIR_INTEGER), to = walk->listed_to = lir_variable(b, LIR_INTEGER);
    Reg unknown = lir_integer(b, 0), nobody = lir_integer(b, NO_ROW);
    lir_move(b, from, unknown);
    lir_move(b, to, unknown);
    Reg cell = enter_plain_cell(t, instruction, lists), heads = LOAD(lists->heads.items);
    lir_set(b, from, LIR_INT_ADD, heads, lir_shift(b, LIR_SHIFT_LEFT, cell, 2), NO_REG);
    lir_move(b, to, from);
    Reg row = lir_load(b, LIR_LOAD, (Address){heads, cell, 2}, sizeof(uint32_t));
    lir_if(b, (Test){LIR_INT_EQUAL, row, nobody, true});
    lir_set(b, to, LIR_INT_ADD, to, lir_integer(b, sizeof(uint32_t)), NO_REG);
    Reg entries = LOAD(lists->entries.items);
    Reg odd = lir_op(b, LIR_XOR, lir_load(b, LIR_LOAD, ITEM(entries, row, CellEntry, next), sizeof(uint32_t)), nobody);
    if (!cell_lists_never_share_buckets(&t->ir->world->space)) {
        Reg listed = lir_load(b, LIR_LOAD, ITEM(entries, row, CellEntry, cell), sizeof(uint32_t));
        odd = lir_op(b, LIR_OR, odd, lir_op(b, LIR_XOR, listed, cell));
    }
    if (!(t->options.execution->plan->killed & species_bit(species->index))) {
        Reg living = LOAD(species->living);
        odd = lir_op(b, LIR_OR, odd, lir_op(b, LIR_XOR, living, LOAD(species->rows)));
    }
    lir_if_seldom(b, lir_nonzero(b, odd));
    lir_move(b, from, unknown);
    for (int region = 0; region < 4; region++) lir_end_if(b);

    lir_if_seldom(b, (Test){LIR_INT_EQUAL, from, unknown});
    call_routine(t, instruction, instruction->routine, when);
    list_bounds(t, instruction->a, from, to);
    lir_end_if(b);
}

/* While nothing follows the species' places, a move only writes them. */
static void move(Translator *t, const IrInstruction *instruction, Reg when) {
    Builder *b = &t->builder;
    const World *world = t->ir->world;
    const Species *species = world_species(world, (size_t)instruction->a);
    Reg followed = lir_with_bits(b, LIR_XOR, LOAD(world->obstacles.may_trap), true);
    const bool *const flags[] = {&world->runtime.occupancy.ready, &species->footprints.ready, &species->nearby.ready,
                                 &species->cells.ready};
    for (size_t i = 0; i < COUNT_OF(flags); i++) followed = lir_op(b, LIR_OR, followed, LOAD(*flags[i]));
    followed = lir_op(b, LIR_OR, followed, lir_with_bits(b, LIR_XOR, LOAD(species->nearest.state), TREE_ABSENT));
    lir_if(b, lir_nonzero(b, followed));
    call_routine(t, instruction, instruction->routine, when);
    lir_end_if(b);
    lir_if(b, lir_not(lir_nonzero(b, followed)));
    for (int a = 0; a < world->space.dims; a++) {
        IrInstruction write = {.in = {instruction->in[0], instruction->in[1 + a]}, .place = instruction->place};
        write.a = instruction->a;
        write.b = column_number(VAR_POS, PART_X + a);
        write_column(t, &write, when, true);
    }
    lir_end_if(b);
}

bool expand_sequence_routine(Translator *t, const IrInstruction *instruction, Reg when) {
    const Execution *execution = t->options.execution;
    const Routine *routine = instruction->routine;
    const World *world = t->ir->world;
    if (routine == &ROUTINE_BEGIN_CALL)
        begin_call(t, instruction->out);
    else if (routine == &ROUTINE_END_CALL)
        lir_store(&t->builder, draws_address(t), to_integer(t, lanes_of(t, instruction->in[0])), sizeof(uint64_t));
    else if (routine == &ROUTINE_ARGUMENT)
        load_value(t, (Address){LOAD(execution->arguments), .offset = instruction->a * (ptrdiff_t)sizeof(Value)},
                   instruction->out);
    else if (routine == &ROUTINE_LOAD_HELD)
        load_value(t, address_of(t, &execution->plan->held.items[instruction->a].value), instruction->out);
    else if (routine == &ROUTINE_STORE_HELD)
        store_value(t, address_of(t, &execution->plan->held.items[instruction->a].value), instruction->in);
    else if (routine == &ROUTINE_WRITE || routine == &ROUTINE_WRITE_NEW)
        write_column(t, instruction, when, routine == &ROUTINE_WRITE);
    else if (routine == &ROUTINE_MOVE)
        move(t, instruction, when);
    else if (routine == &ROUTINE_LIVES)
        bind_value(t, instruction->out[0], row_lives(t, instruction));
    else if (routine == &ROUTINE_LIVING)
        bind_value(t, instruction->out[0], to_number(t, LOAD(world_species(world, (size_t)instruction->b)->living)));
    else if (routine == &ROUTINE_LIST_AT && !world_species(world, (size_t)instruction->b)->away_while &&
             is_walked_at_once(t, instruction))
        list_cell(t, instruction, when);
    else
        return false;
    return true;
}
