/* The cells of the fields. Trails leave most of them at zero, so they are saved as runs of zeros and of others. */
#include "script/snapshot/parts.h"

static size_t run_length(const double *values, size_t count, bool zeros) {
    size_t length = 0;
    while (length < count && (bits_of(values[length]) == 0) == zeros) length++;
    return length;
}

void save_fields(Saver *saver) {
    const World *world = saver->scene->world;
    for (size_t i = 0; i < world->fields.list.count; i++) {
        const Field *field = world_field(world, i);
        size_t cells = field->lattice->cells;
        put_count(&saver->out, cells);
        for (size_t at = 0; at < cells;) {
            size_t zeros = run_length(field->values + at, cells - at, true);
            at += zeros;
            size_t others = run_length(field->values + at, cells - at, false);
            put_count(&saver->out, zeros);
            put_count(&saver->out, others);
            for (; others; others--) put_number(&saver->out, field->values[at++]);
        }
    }
}

void load_fields(Loader *loader) {
    const World *world = loader->scene->world;
    for (size_t i = 0; i < world->fields.list.count; i++) {
        Field *field = world_field(world, i);
        size_t cells = field->lattice->cells;
        insist(loader, take_count(&loader->in) == cells, "a field has another number of cells than was declared");
        for (size_t at = 0; at < cells;) {
            at += take_below(loader, cells - at + 1);
            for (size_t others = take_below(loader, cells - at + 1); others; others--, at++) {
                field->values[at] = take_number(&loader->in);
                insist(loader, isfinite(field->values[at]), "a cell is not finite");
            }
        }
        field_changed(field);
    }
}
