#include "rules/sequence/signatures.h"

#include "sim/rule_phase.h"

static Signature *signature_of(const Plan *plan, const Later *later, const Value *values) {
    for (size_t i = 0; i < plan->signatures.count; i++) {
        Signature *known = &plan->signatures.items[i];
        if (known->function == values[0].x && known->species == later->agent.species &&
            known->count == later->count - 1)
            return known;
    }
    return NULL;
}

int signature_find(const Plan *plan, const World *world, const Later *later) {
    const Value *values = later_values(world, later);
    const Signature *signature = signature_of(plan, later, values);
    for (uint32_t n = 0; signature && n < signature->count; n++)
        if (!speculation_admits(&signature->arguments[n], values[n + 1])) return -1;
    return signature ? (int)(signature - plan->signatures.items) : -1;
}

/* A string, an object, a vector's z and an agent's species count as constants until they are seen to vary. */
static void widen(Speculation *speculation, Value value) {
    Kind kind = value_kind(value);
    speculation->type.kinds |= kind == KIND_FALSE || kind == KIND_TRUE ? BOOLEANS : KINDS(kind);
    speculation->type.big = true;
    speculation->type.objects.unknown |= kind == KIND_OBJECT;
    for (int part = 0; part < PARTS; part++) {
        if (!(kinds_using(part) & KINDS(kind))) continue;
        bool loose =
            part == PART_KIND ? KINDS(kind) & BOOLEANS : part != PART_Z && kind != KIND_STRING && kind != KIND_OBJECT;
        if (loose ||
            (speculation->seen >> part & 1 && bits_of(speculation->fixed.part[part]) != bits_of(value.part[part])))
            speculation->varies |= 1U << part;
        speculation->seen |= 1U << part;
        speculation->fixed.part[part] = value.part[part];
    }
}

static Status learn_all(Plan *plan, const World *world, const Later *laters, size_t count, bool *fitted) {
    *fitted = false;
    for (const Later *later = laters; later < laters + count; later++) {
        const Value *values = later_values(world, later);
        Signature *signature = signature_of(plan, later, values);
        if (!signature) {
            if (plan->signatures.count == MAX_SIGNATURES || later->count - 1 > MAX_LATER_ARGUMENTS) {
                plan->signatures.count = 0;
                return STATUS_OK;
            }
            TRY(ARRAY_PUSH(plan->signatures, (Signature){values[0].x, later->agent.species, later->count - 1}));
            signature = &plan->signatures.items[plan->signatures.count - 1];
        }
        for (uint32_t n = 0; n < signature->count; n++) widen(&signature->arguments[n], values[n + 1]);
    }
    *fitted = true;
    return STATUS_OK;
}

/* Some of those that it had may have gone out of use, so it tries again without them. */
Status signatures_learn(Plan *plan, const World *world, const Later *laters, size_t count) {
    bool fitted;
    TRY(learn_all(plan, world, laters, count, &fitted));
    return fitted ? STATUS_OK : learn_all(plan, world, laters, count, &fitted);
}
