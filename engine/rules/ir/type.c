#include "rules/ir/type.h"

#include "base/random.h"

bool objects_have(Objects objects, double object) {
    size_t low = 0, high = objects.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (objects.items[middle] < object)
            low = middle + 1;
        else
            high = middle;
    }
    return objects.unknown || (low < objects.count && objects.items[low] == object);
}

bool type_covers(const Type *type, const Type *other) {
    if (other->kinds & ~type->kinds || other->sites & ~type->sites || other->big > type->big ||
        other->maybe_self > type->maybe_self || other->objects.unknown > type->objects.unknown)
        return false;
    for (size_t i = 0; i < other->objects.count; i++)
        if (!objects_have(type->objects, other->objects.items[i])) return false;
    return true;
}

bool speculation_admits(const Speculation *speculation, Value value) {
    Kind kind = value_kind(value);
    if (!(speculation->type.kinds & KINDS(kind))) return false;
    if (kind == KIND_OBJECT && !objects_have(speculation->type.objects, value.x)) return false;
    if (kind == KIND_INTEGER && !speculation->type.big && fabs(value.x) >= SMALL_INTEGERS) return false;
    for (int part = 0; part < PARTS; part++)
        if (kinds_using(part) & KINDS(kind) && !(speculation->varies >> part & 1) &&
            bits_of(value.part[part]) != bits_of(speculation->fixed.part[part]))
            return false;
    return true;
}
