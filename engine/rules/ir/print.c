#include "rules/ir/print.h"

#include "base/random.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const PART_NAMES[PARTS] = {[PART_KIND] = "kind", [PART_X] = "x", [PART_Y] = "y", [PART_Z] = "z"};

/* Names come from the scene, and may hold anything. */
static void print_name(FILE *file, const char *name) {
    fputc(' ', file);
    text_show(file, name, strlen(name));
}

static void print_value(FILE *file, const Ir *ir, Ref value) {
    static const char *const NAMES[] = {[MASK_NONE] = "none", [MASK_EVERY] = "every", [MASK_BLOCK] = "block"};
    if (value < FIXED_VALUES)
        fprintf(file, " %s", NAMES[value]);
    else
        fprintf(file, " %c%d", ir->values[value].type, value);
}

/* With the fewest digits that read back as the same number. */
static void print_number(FILE *file, double number) {
    char text[32] = "no_row";
    for (int digits = 15; digits <= 17 && bits_of(number) != NO_ROW; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    fprintf(file, " %s", text);
}

static const char *variable_name(const Species *species, int variable) {
    static const char *const HIDDEN[VAR_POS] = {[VAR_ID] = "(id)", [VAR_SLOT] = "(slot)", [VAR_FACING] = "(facing)"};
    return variable < VAR_POS ? HIDDEN[variable] : species->variables.items[variable].name;
}

static void print_fixed(FILE *file, const Ir *ir, const IrInstruction *instruction, char letter, Fixed meaning) {
    int value = letter == 'a' ? instruction->a : instruction->b;
    if (value < 0 && meaning != FIXED_NOTHING) return;
    switch (meaning) {
    case FIXED_SPECIES: print_name(file, world_species(ir->world, (size_t)value)->name); break;
    case FIXED_COLUMN:
        print_name(file, variable_name(world_species(ir->world, (size_t)instruction->a), value / PARTS));
        fprintf(file, ".%s", PART_NAMES[value % PARTS]);
        break;
    case FIXED_LIST: fprintf(file, " list%d", value); break;
    case FIXED_INPUT: fprintf(file, " %d", value); break;
    case FIXED_PART: fprintf(file, ".%s", PART_NAMES[value]); break;
    case FIXED_NOTHING:
        if (value) fprintf(file, " %c=%d", letter, value);
    }
}

/* `lanes` is the mask of the region round it, which goes without saying. */
static void print_instruction(FILE *file, const Ir *ir, const IrInstruction *instruction, Ref lanes) {
    OpInfo info = ir_info(instruction);
    EACH_REF(result, instruction->out) print_value(file, ir, *result);
    fprintf(file, "%s %s%s", *info.out ? " =" : "", instruction->routine ? "routine " : "", info.name);
    if (instruction->op == OP_FUNCTION) fprintf(file, " %s", instruction->function.name);
    EACH_REF(input, instruction->in) print_value(file, ir, *input);
    print_fixed(file, ir, instruction, 'a', info.a);
    print_fixed(file, ir, instruction, 'b', info.b);
    if (info.flags & OP_HAS_NUMBER) print_number(file, instruction->number);
    bool opens = ir_opens_region(instruction->op);
    if (opens || instruction->op == OP_REPEAT ||
        (instruction->when != lanes && instruction->op != OP_END_IF && !(info.flags & OP_IS_LOGIC))) {
        if (!opens) fputs(" when", file);
        print_value(file, ir, instruction->when);
    }
}

/* Returns the place that it last named. */
static const Place *print_region(FILE *file, const Ir *ir, int begin, int end, Ref lanes, int depth,
                                 const Place *named) {
    for (int at = begin; at < end; at++) {
        const IrInstruction *instruction = &ir->code[at];
        const Place *place = instruction->place;
        fprintf(file, "%*s", 2 * depth - 1, "");
        print_instruction(file, ir, instruction, lanes);
        bool moved = !named || named->line != place->line || strcmp(named->file, place->file) != 0;
        if (moved && place->line && at >= ir->uniform_length && !ir_closes_region(instruction->op)) {
            fputs("  ;", file);
            print_name(file, place->file);
            fprintf(file, ":%d", place->line);
            named = place;
        }
        fputc('\n', file);
        if (!ir_opens_region(instruction->op)) continue;
        named = print_region(file, ir, at + 1, instruction->match, instruction->when, depth + 1, named);
        at = instruction->match - 1;
    }
    return named;
}

void ir_print(FILE *file, const Ir *ir) {
    fputs("uniform\n", file);
    print_region(file, ir, 0, ir->uniform_length, MASK_EVERY, 1, NULL);
    fputs("block\n", file);
    print_region(file, ir, ir->uniform_length, ir->length, MASK_BLOCK, 1, NULL);
}
