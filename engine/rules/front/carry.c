/* Whatever a turn changes is carried in a variable, which is updated only in the lanes that go round again. Which parts
 * change, and their types, is found by compiling the turn until its end agrees with its beginning. Take
 *
 *     local n, sum = self.n, 0                          -- self.n is a float
 *     while n > 1 do
 *         if n > 9 then sum = sum + n end
 *         n = n / 2
 *     end
 *
 * The first attempt assumes that nothing changes. It ends with another x in n, and with a sum that may be the integer 0
 * or a float, so `widen` marks n's x, and the kind and x of sum, as carried. That attempt's nodes are left unused. The
 * second begins with a variable for each of the three, and ends with nothing new, so it stands:
 *
 *     going = mask_variable block;  n = variable self.n;  kind = variable INTEGER;  sum = variable 0
 *     loop going
 *         stay = less 1 n
 *         big = less 9 n when stay
 *         half = divide n 2 when stay
 *         old = copy n when big                         -- because n is updated before sum
 *         assign n half when stay
 *         assign kind FLOAT when big
 *         add_to sum old when big                       -- `plan_update` found this in select(sum + n, sum, big)
 *     repeat going when stay
 *
 * A lane that leaves keeps its n and sum, since no later update is for it. Had it left by a `break` with `half` in a
 * register, `capture` would save that in a variable as it goes, and a mask variable would record which way it left. */
#include "rules/front/carry.h"

#include "rules/front/compiler.h"
#include "rules/front/masks.h"

#include <assert.h>

enum { MAX_ATTEMPTS = 50, MAX_SELECTS_UNPICKED = 8 };

typedef struct {
    Sym entry;
    unsigned parts; /* a bit for each that is carried */
} Carried;

typedef struct {
    Op op;
    Node *variable, *value, *mask;
} Update;

typedef struct {
    Compiler *c;
    Scope *scope;
    int registers, split_tables; /* as the loop begins */
    ARRAY(Carried) carried;      /* the registers, then the cells */
    ARRAY(Update) updates;
} Carrier;

static Sym slot_of(const Carrier *k, PathState state, int slot) {
    return slot < k->registers ? state.registers.items[slot] : nth(k->c, state.cells, slot - k->registers);
}

static Node *new_variable(Carrier *k, Node *first) {
    Op op = !first ? OP_UNSET_VARIABLE : first->truth ? OP_MASK_VARIABLE : OP_VARIABLE;
    Node variable = {.op = op, .when = k->scope->entry, .in = {first}};
    Node *added = node_in_scope(k->c, k->scope->parent, variable);
    added->scope = k->scope;
    return added;
}

static bool is_own_variable(const Carrier *k, const Node *node) {
    return (node->op == OP_VARIABLE || node->op == OP_UNSET_VARIABLE) && node->scope == k->scope;
}

static PathState begin_turn(Carrier *k, Node *lanes) {
    PathState head = {lanes, syms_new(k->c, k->registers), syms_new(k->c, (int)k->carried.count - k->registers)};
    for (int slot = 0; slot < (int)k->carried.count; slot++) {
        Carried carried = k->carried.items[slot];
        for (int part = 0; part < PARTS; part++)
            if (carried.parts >> part & 1) carried.entry.part[part] = new_variable(k, carried.entry.part[part]);
        *(slot < k->registers ? &head.registers.items[slot] : &head.cells.items[slot - k->registers]) = carried.entry;
    }
    return head;
}

/* Returns whether the assumptions about this slot were too narrow. */
static bool widen(Compiler *c, Carried *carried, Sym back) {
    Sym *entry = &carried->entry;
    if ((entry->type.kinds | back.type.kinds) & INTANGIBLE) {
        uint64_t sites = entry->type.sites | back.type.sites;
        bool settled = entry->type.kinds == KINDS(KIND_UNUSABLE) || sym_same(*entry, back);
        if (!settled) *carried = (Carried){sym_special(c, KIND_UNUSABLE, 0), 0};
        entry->type.sites = sites;
        return !settled;
    }
    Carried before = *carried;
    entry->type = type_union(c, entry->type, back.type);
    for (int part = 0; part < PARTS; part++) {
        if (!sym_uses(back, part) || back.part[part] == entry->part[part]) continue;
        if (part == PART_KIND && __builtin_popcount(entry->type.kinds) == 1) continue;
        if (!sym_uses(before.entry, part) && is_constant(back.part[part]))
            entry->part[part] = back.part[part];
        else
            carried->parts |= 1U << part;
    }
    return carried->parts != before.parts || !type_covers(&before.entry.type, &back.type);
}

/* The fields of a table that is made in the loop start afresh on every turn. */
static bool is_carried(const Carrier *k, int slot) {
    int field = slot - k->registers - k->c->first_cells.count;
    return field < 0 || k->c->fields.items[field].table < k->split_tables;
}

static bool widen_all(Carrier *k, PathState back) {
    bool changed = false;
    for (int slot = 0; slot < k->registers + back.cells.count; slot++) {
        if (slot == (int)k->carried.count) PUSH(k->c, k->carried, (Carried){sym_nil(k->c), 0});
        if (is_carried(k, slot)) changed |= widen(k->c, &k->carried.items[slot], slot_of(k, back, slot));
    }
    return changed;
}

static bool may_keep(const Carrier *k, const Node *value, const Node *variable, int depth) {
    if (value->op != OP_SELECT || value->scope != k->scope || !depth) return value == variable;
    return may_keep(k, value->in[0], variable, depth - 1) || may_keep(k, value->in[1], variable, depth - 1);
}

/* Unpicks "the new value in some lanes, the old in the rest" into masked updates, which is most of a loop's speed. */
static void plan_update(Carrier *k, Node *variable, Node *value, Node *mask) {
    Compiler *c = k->c;
    assert(is_own_variable(k, variable));
    if (value == variable || mask == c->graph.none) return;
    if (may_keep(k, value, variable, MAX_SELECTS_UNPICKED)) {
        plan_update(k, variable, value->in[0], mask_and(c, mask, value->in[2]));
        plan_update(k, variable, value->in[1], except(c, mask, value->in[2]));
        return;
    }
    Update update = {OP_ASSIGN, variable, value, mask};
    if (value->op == OP_ADD && (value->in[0] == variable || value->in[1] == variable))
        update = (Update){OP_ADD_TO, variable, value->in[value->in[0] == variable], mask};
    if (value->op == OP_SUBTRACT && value->in[0] == variable)
        update = (Update){OP_SUBTRACT_FROM, variable, value->in[1], mask};
    /* Another variable may be updated first, as in `a, b = b, a`. */
    if (is_own_variable(k, update.value))
        update.value = node_in_scope(c, k->scope, (Node){.op = OP_COPY, .when = mask, .in = {update.value}});
    PUSH(c, k->updates, update);
}

static void add_update(Carrier *k, Update update) {
    node_in_scope(k->c, k->scope, (Node){.op = update.op, .when = update.mask, .in = {update.variable, update.value}});
}

static void carry_back(Carrier *k, PathState head, PathState back) {
    for (int slot = 0; slot < (int)k->carried.count && back.mask != k->c->graph.none; slot++) {
        Sym from = slot_of(k, back, slot);
        for (int part = 0; part < PARTS; part++)
            if (k->carried.items[slot].parts >> part & 1 && sym_uses(from, part))
                plan_update(k, slot_of(k, head, slot).part[part], from.part[part], back.mask);
    }
    for (size_t i = 0; i < k->updates.count; i++) add_update(k, k->updates.items[i]);
}

/* Lanes leave on different turns, so what they take along is saved as they go. Carried variables stay as they are. */
static void capture(Carrier *k, Syms syms, Node *mask) {
    for (Sym *sym = syms.items; syms.count && sym < syms.items + syms.count; sym++)
        for (int part = 0; part < PARTS; part++) {
            Node *value = sym->part[part];
            if (level_of(value) != k->scope || is_own_variable(k, value)) continue;
            sym->part[part] = new_variable(k, NULL);
            add_update(k, (Update){OP_ASSIGN, sym->part[part], value, mask});
        }
}

/* Every lane leaves in the end, so the last exit needs no record of its own. */
static void capture_exits(Carrier *k, Edge *exits) {
    for (Edge *exit = exits; exit; exit = exit->next) {
        capture(k, exit->state.registers, exit->state.mask);
        capture(k, exit->state.cells, exit->state.mask);
        if (!exit->next) break;
        Node *taken = new_variable(k, k->c->graph.none);
        add_update(k, (Update){OP_MASK_ADD_TO, taken, NULL, exit->state.mask});
        exit->state.mask = taken;
    }
}

static void release_exits(Carrier *k, Edge *exits) {
    Compiler *c = k->c;
    Node *left = k->scope->entry;
    for (Edge *exit = exits; exit; exit = exit->next) {
        PathState state = exit->state;
        state.mask = exit->next ? mask_within(c, state.mask, left) : left;
        left = except(c, left, state.mask);
        /* Which sites an unusable value stands for may have come to light after it left. */
        for (int i = 0; i < MIN(state.registers.count, k->registers); i++)
            if (state.registers.items[i].type.kinds == KINDS(KIND_UNUSABLE))
                state.registers.items[i].type.sites |= k->carried.items[i].entry.type.sites;
        add_edge(c, exit->target, state);
    }
}

void repeat_turn(Compiler *c, const Loop *loop) {
    Carrier k = {.c = c, .registers = c->registers.count, .split_tables = c->split_tables};
    PathState entry = state_save(c), head, back;
    k.carried.capacity = (size_t)k.registers + (size_t)entry.cells.count + 1;
    k.carried.items = NEW(c, Carried, k.carried.capacity);
    for (int slot = 0; slot < k.registers + entry.cells.count; slot++)
        PUSH(c, k.carried, (Carried){slot_of(&k, entry, slot), 0});
    Edge *waiting = c->frame->edges;
    for (int attempt = 0;; attempt++) {
        if (attempt == MAX_ATTEMPTS) refuse(c, "the types of a loop's variables keep changing");
        c->graph.mask = entry.mask;
        c->frame->edges = NULL;
        k.scope = scope_open(c);
        head = begin_turn(&k, mask_within(c, new_variable(&k, entry.mask), entry.mask));
        state_load(c, head);
        loop->turn(c, loop);
        assert(c->graph.scope == k.scope && (!reachable(c) || c->registers.count == k.registers));
        back = (PathState){c->graph.mask, c->registers, c->cells};
        if (!reachable(c) || !widen_all(&k, back)) break;
        scope_close(c);
    }

    Edge *exits = c->frame->edges;
    assert(implies(c, back.mask, head.mask));
    capture_exits(&k, exits);
    carry_back(&k, head, back);
    node_in_scope(c, k.scope, (Node){.op = OP_REPEAT, .when = back.mask, .in = {head.mask}});
    scope_close(c);
    node_in_scope(c, c->graph.scope, (Node){.op = OP_LOOP, .when = head.mask, .body = k.scope});
    c->frame->edges = waiting;
    release_exits(&k, exits);
    c->graph.mask = c->graph.none;
}
