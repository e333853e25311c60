/* The verifier accepts a compiled rule's IR, and refuses it with any one thing broken. */
#include "rules/ir/verify.h"
#include "script/scene.h"
#include "unit.h"

#include <string.h>

static const char SOURCE[] = "world { size = vec(9, 9) }\n"
                             "param 'gain' { default = 2, min = 0, max = 9 }\n"
                             "local Ant = species 'ant' { vars = { size = 0, out = 0 } }\n"
                             "function scene.setup() for i = 1, 9 do Ant:spawn { size = i } end end\n"
                             "function Ant:step()\n"
                             "  local sum, who = 0.5, self\n"
                             "  for other in self:neighbors(3) do\n"
                             "    if other.size > 4 then sum, who = sum + math.sqrt(other.size) / 3, other end\n"
                             "  end\n"
                             "  if sum > 2 then sum = (sum % 7 - 1) * params.gain end\n"
                             "  self.out = sum + who.size\n"
                             "end\n";

enum { ROOM = 200 };

static Scene *scene;
static const Ir *sound;
static Ir ir;

static void restore(void) {
    static IrInstruction code[ROOM];
    static IrValue values[ROOM];
    assert_true(sound->length <= ROOM && sound->value_count <= ROOM);
    ir = *sound;
    ir.code = memcpy(code, sound->code, (size_t)sound->length * sizeof *code);
    ir.values = memcpy(values, sound->values, (size_t)sound->value_count * sizeof *values);
    assert_int_equal(ir_verify(&ir), STATUS_OK);
}

static int compile_rule(void **state) {
    RuleReport report;
    SceneSource source = {"scene.lua", SOURCE, sizeof SOURCE - 1};
    assert_int_equal(scene_open(&scene, &source, &(SceneOptions){.threads = 1}), STATUS_OK);
    assert_int_equal(scene_step(scene), STATUS_OK);
    assert_int_equal(scene_rule_report(scene, 0, &report), STATUS_OK);
    sound = report.ir;
    if (sound) restore();
    return sound == NULL;
}

static int close_scene(void **state) {
    scene_close(scene);
    return 0;
}

static IrInstruction *first(Op op) {
    for (int at = 0; at < ir.length; at++)
        if (ir.code[at].op == op) return &ir.code[at];
    fail_msg("the rule has no operation %d", op);
    return ir.code;
}

static Ref result(Op op) { return first(op)->out[0]; }

static void expect_refusal(const char *words) {
    assert_int_equal(ir_verify(&ir), STATUS_ERROR);
    if (!strstr(status_message(), words)) fail_msg("expected '%s', got '%s'", words, status_message());
    restore();
}

#define REFUSES(damage, words) ((damage), expect_refusal(words))

TEST(operands_are_counted_and_typed) {
    REFUSES(first(OP_SQRT)->op = OP_COUNT, "not an operation");
    REFUSES(first(OP_ROUTINE)->routine = NULL, "not an operation");
    REFUSES(first(OP_DIVIDE)->in[1] = NO_VALUE, "number of inputs");
    REFUSES(first(OP_SQRT)->in[1] = result(OP_LOAD), "number of inputs");
    REFUSES(first(OP_SQRT)->out[0] = NO_VALUE, "number of results");
    REFUSES(first(OP_SQRT)->in[0] = result(OP_ROW), "operand of the wrong type");
    REFUSES(first(OP_SQRT)->in[0] = MASK_BLOCK, "operand of the wrong type");
    REFUSES(first(OP_SQRT)->when = result(OP_LOAD), "operand of the wrong type");
    REFUSES(first(OP_SAFE_ROW)->in[0] = result(OP_LOAD), "operand of the wrong type");
    REFUSES(ir.values[result(OP_SQRT)].type = IR_ROW, "result of the wrong type");
    REFUSES(ir.values[result(OP_LESS)].type = IR_WORD, "result of the wrong type");
    REFUSES(first(OP_SELECT)->in[0] = result(OP_ROW), "passes on a value of the wrong type");
    REFUSES(first(OP_FUNCTION)->function.run = NULL, "wrong function");
}

TEST(values_are_made_once_and_before_their_use) {
    REFUSES(first(OP_SQRT)->in[0] = result(OP_DIVIDE), "not yet made");
    REFUSES(first(OP_SQRT)->in[0] = ir.value_count, "not yet made");
    REFUSES(first(OP_DIVIDE)->out[0] = result(OP_SQRT), "twice");
    REFUSES(ir.values[result(OP_SQRT)].maker++, "maker");
    REFUSES(ir.values[result(OP_SQRT)].uses++, "count of uses");
    REFUSES(first(OP_STORE)->in[0] = result(OP_SQRT), "loop that has ended");
    REFUSES(first(OP_ADD_TO)->in[0] = result(OP_LOAD), "not a variable");
}

TEST(memory_is_read_only_where_it_exists) {
    REFUSES(first(OP_GATHER)->in[0] = result(OP_ROW), "not safe");
    REFUSES(first(OP_GATHER)->a = 1, "does not exist");
    REFUSES(first(OP_GATHER)->b = 1000, "does not exist");
    REFUSES(first(OP_LOAD)->b = column_number(VAR_MASS, PART_X), "does not exist");
    REFUSES(first(OP_NEXT)->a = ir.lists, "does not exist");
    REFUSES(first(OP_INPUT)->a = ir.inputs, "does not exist");
    REFUSES(first(OP_INPUT)->b = -1, "does not exist");
}

TEST(regions_nest_and_keep_to_their_lanes) {
    REFUSES(first(OP_IF)->match = ir.length, "does not end");
    REFUSES(first(OP_LOOP)->match--, "does not end");
    REFUSES(first(OP_END_IF)->match = 0, "not open");
    REFUSES(first(OP_END_IF)->when = MASK_NONE, "another mask");
    REFUSES(first(OP_SQRT)->when = result(OP_NEXT), "outside its region");
    REFUSES(first(OP_STORE)->when = MASK_EVERY, "outside its region");
    REFUSES(first(OP_MASK_VARIABLE)->in[0] = MASK_EVERY, "outside its lanes");
    REFUSES(ir.uniform_length++, "uniform");
}

TEST(masks_are_known_to_lie_within_those_that_they_come_from) {
    assert_true(ir_within(&ir, first(OP_SQRT)->when, result(OP_NEXT)));
    assert_true(ir_within(&ir, result(OP_NEXT), MASK_BLOCK));
    assert_false(ir_within(&ir, result(OP_NEXT), first(OP_SQRT)->when));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_are_counted_and_typed),
        cmocka_unit_test(values_are_made_once_and_before_their_use),
        cmocka_unit_test(memory_is_read_only_where_it_exists),
        cmocka_unit_test(regions_nest_and_keep_to_their_lanes),
        cmocka_unit_test(masks_are_known_to_lie_within_those_that_they_come_from),
    };
    return cmocka_run_group_tests(tests, compile_rule, close_scene);
}
