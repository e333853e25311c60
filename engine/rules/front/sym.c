#include "rules/front/sym.h"

#include "rules/front/compiler.h"
#include "rules/front/masks.h"

#include <assert.h>

#include <string.h>

static Sym sym_of(Compiler *c, int kind, Node *x, Node *y, Node *z) {
    Node *zero = constant(c, 0);
    return (Sym){.type.kinds = KINDS(kind), .part = {constant(c, kind), x ? x : zero, y ? y : zero, z ? z : zero}};
}

Sym sym_constant(Compiler *c, Value value) {
    Sym sym = sym_of(c, value_kind(value), constant(c, value.x), constant(c, value.y), constant(c, value.z));
    sym.type.big = value.kind == KIND_INTEGER && fabs(value.x) >= SMALL_INTEGERS;
    if (value.kind == KIND_OBJECT) sym.type.objects = (Objects){&sym.part[PART_X]->number, 1, false};
    return sym;
}

Sym sym_nil(Compiler *c) { return sym_of(c, KIND_NIL, NULL, NULL, NULL); }
Sym sym_float(Compiler *c, Node *x) { return sym_of(c, KIND_FLOAT, x, NULL, NULL); }
Sym sym_vector(Compiler *c, Node *x, Node *y, Node *z) { return sym_of(c, KIND_VECTOR, x, y, z); }

Sym sym_integer(Compiler *c, Node *x, bool big) {
    Sym sym = sym_of(c, KIND_INTEGER, x, NULL, NULL);
    sym.type.big = is_constant(x) ? fabs(x->number) >= SMALL_INTEGERS : big;
    return sym;
}

Sym sym_boolean(Compiler *c, Node *mask) {
    return sym_select(c, mask, sym_of(c, KIND_TRUE, NULL, NULL, NULL), sym_of(c, KIND_FALSE, NULL, NULL, NULL));
}

Sym sym_agent(Compiler *c, Node *row, Node *species, bool maybe_self) {
    Sym sym = sym_of(c, KIND_AGENT, row, species, NULL);
    sym.type.maybe_self = maybe_self;
    return sym;
}

Sym sym_special(Compiler *c, int kind, int number) {
    assert(kind >= KIND_COUNT);
    Sym sym = sym_of(c, kind, NULL, NULL, NULL);
    sym.number = number;
    return sym;
}

Sym sym_of_speculation(Compiler *c, const Speculation *speculation, Node *const parts[PARTS]) {
    Sym sym = {.type = speculation->type};
    for (int part = 0; part < PARTS; part++)
        sym.part[part] = speculation->varies >> part & 1 ? parts[part] : constant(c, speculation->fixed.part[part]);
    return sym;
}

Sym sym_of_kinds(Compiler *c, Kinds kinds, Node *const parts[PARTS]) {
    Sym value = {.type = {.kinds = kinds, .objects.unknown = kinds & KINDS(KIND_OBJECT), .big = true}};
    for (int part = 0; part < PARTS; part++) value.part[part] = sym_uses(value, part) ? parts[part] : constant(c, 0);
    value.part[PART_KIND] = sym_kind(c, value);
    return value;
}

Syms syms_new(Compiler *c, int count) { return (Syms){NEW(c, Sym, (size_t)count), count}; }
Sym nth(Compiler *c, Syms syms, int n) {
    assert(n >= 0);
    return n < syms.count ? syms.items[n] : sym_nil(c);
}

bool holds_heap(Syms syms) {
    for (int i = 0; i < syms.count; i++)
        if (syms.items[i].type.kinds & KINDS(KIND_HEAP_TABLE)) return true;
    return false;
}

Syms one(Compiler *c, Sym sym) {
    Syms syms = syms_new(c, 1);
    syms.items[0] = sym;
    return syms;
}

Syms two(Compiler *c, Sym first, Sym second) {
    Syms syms = syms_new(c, 2);
    syms.items[0] = first;
    syms.items[1] = second;
    return syms;
}

static Objects objects_union(Compiler *c, Objects a, Objects b) {
    if (a.unknown || b.unknown) return (Objects){.unknown = true};
    if (!a.count || !b.count || (a.items == b.items && a.count == b.count)) return a.count ? a : b;
    double *items = NEW(c, double, a.count + b.count);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count; count++) {
        items[count] = j == b.count || (i < a.count && a.items[i] < b.items[j]) ? a.items[i] : b.items[j];
        i += i < a.count && a.items[i] == items[count];
        j += j < b.count && b.items[j] == items[count];
    }
    for (size_t i = 1; i < count; i++) assert(items[i - 1] < items[i]);
    return (Objects){items, count, false};
}

Type type_union(Compiler *c, Type a, Type b) {
    return (Type){a.kinds | b.kinds, objects_union(c, a.objects, b.objects), a.sites | b.sites, a.big || b.big,
                  a.maybe_self || b.maybe_self};
}

bool speculation_add(Compiler *c, Speculation *speculation, Sym sym) {
    Speculation before = *speculation;
    bool wider = !type_covers(&speculation->type, &sym.type);
    if (wider) speculation->type = type_union(c, speculation->type, sym.type);
    for (int part = 0; part < PARTS; part++) {
        if (!sym_uses(sym, part)) continue;
        const Node *node = part == PART_KIND ? sym_kind(c, sym) : sym.part[part];
        if (!is_constant(node) ||
            (speculation->seen >> part & 1 && bits_of(node->number) != bits_of(speculation->fixed.part[part])))
            speculation->varies |= 1U << part;
        speculation->seen |= 1U << part;
        speculation->fixed.part[part] = node->number;
    }
    return wider || speculation->seen != before.seen || speculation->varies != before.varies;
}

bool sym_uses(Sym sym, int part) { return sym.type.kinds & kinds_using(part); }

bool sym_same(Sym a, Sym b) {
    return a.type.kinds == b.type.kinds && a.number == b.number && memcmp(a.part, b.part, sizeof a.part) == 0;
}

static bool is_single(Kinds kinds) { return kinds && !(kinds & (kinds - 1)); }

bool sym_known(Sym sym, Value *value) {
    if (!is_single(sym.type.kinds) || sym.type.kinds >= KINDS(KIND_COUNT) || sym.type.kinds == KINDS(KIND_AGENT))
        return false;
    *value = value_of((Kind)__builtin_ctz(sym.type.kinds), 0);
    for (int part = PART_X; part < PARTS; part++) {
        if (!sym_uses(sym, part)) continue;
        if (!is_constant(sym.part[part])) return false;
        value->part[part] = sym.part[part]->number;
    }
    return true;
}

Node *sym_kind(Compiler *c, Sym sym) {
    return is_single(sym.type.kinds) ? constant(c, __builtin_ctz(sym.type.kinds)) : sym.part[PART_KIND];
}

Node *is_kind(Compiler *c, Sym sym, Kinds kinds) {
    /* Code that takes one x for a row in some lanes and a number in others has to ask here first. */
    Kinds with_x = sym.type.kinds & kinds_using(PART_X);
    if (with_x & KINDS(KIND_AGENT) && !is_single(with_x)) sym.part[PART_X]->is_word = true;
    Kinds inside = sym.type.kinds & kinds, outside = sym.type.kinds & ~kinds;
    bool invert = __builtin_popcount(outside) < __builtin_popcount(inside);
    Node *mask = c->graph.none;
    for (Kinds left = invert ? outside : inside; left; left &= left - 1)
        mask = mask_or(c, mask, compare(c, OP_EQUAL, sym.part[PART_KIND], constant(c, __builtin_ctz(left))));
    return invert ? negation(c, mask) : mask;
}

Sym narrowed(Sym sym, Kinds kinds) {
    if (sym.type.kinds & kinds) sym.type.kinds &= kinds;
    return sym;
}

Sym sym_select(Compiler *c, Node *mask, Sym yes, Sym no) {
    if (implies(c, c->graph.mask, mask)) return yes;
    if (mask_and(c, c->graph.mask, mask) == c->graph.none) return no;
    Sym sym = yes;
    if ((yes.type.kinds | no.type.kinds) & INTANGIBLE && !sym_same(yes, no)) {
        sym = sym_special(c, KIND_UNUSABLE, 0);
        sym.type.sites = yes.type.sites | no.type.sites;
        return sym;
    }
    sym.type = type_union(c, yes.type, no.type);
    if (yes.part[PART_KIND] != no.part[PART_KIND])
        sym.part[PART_KIND] = ir_select(c, mask, sym_kind(c, yes), sym_kind(c, no));
    for (int part = PART_X; part < PARTS; part++)
        if (sym_uses(no, part))
            sym.part[part] = sym_uses(yes, part) ? ir_select(c, mask, yes.part[part], no.part[part]) : no.part[part];
    return sym;
}

Sym usable(Compiler *c, Sym sym) {
    if (sym.type.kinds == KINDS(KIND_COUNTER)) refuse_counter(c, sym);
    if (!(sym.type.kinds & KINDS(KIND_UNUSABLE))) return sym;
    if (sym.type.sites & ~c->heap_sites) move_to_heap(c, sym.type.sites);
    refuse(c, "an iterator is kept in a variable, or agents choose among functions made in step. Call an iterator in "
              "the line of the for loop, and define such functions outside of step");
}

Sym abandon(Compiler *c) {
    give_up_if(c, c->graph.every);
    return sym_nil(c);
}

Sym expect(Compiler *c, Sym sym, Kinds kinds) {
    give_up_unless(c, is_kind(c, usable(c, sym), kinds));
    /* The caller goes on under an empty mask, and may as well have what it asked for. */
    return sym.type.kinds & kinds ? narrowed(sym, kinds) : sym_of(c, __builtin_ctz(kinds), NULL, NULL, NULL);
}
