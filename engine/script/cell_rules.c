#include "script/cell_rules.h"
#include "script/api/field_library.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/step.h"
#include "sim/fields/deposits.h"
#include "sim/fields/rest.h"
#include "sim/rule_phase.h"

static double check_result(lua_State *lua, const Field *field, int step) {
    if (lua_type(lua, -1) != LUA_TNUMBER)
        script_error_in(lua, step, "the step of the field '%s' must return the cell's new number, not %s.", field->name,
                        describe(lua, -1));
    double value = lua_tonumber(lua, -1);
    if (!(fabs(value) < FIELD_LIMIT))
        script_error_in(lua, step, "the step of the field '%s' must return a finite number, smaller than %g, not %g.",
                        field->name, FIELD_LIMIT, isnan(value) ? NAN : value);
    return value;
}

bool call_cell_rule(lua_State *lua, int step, const Field *field, uint32_t cell, double *value) {
    lua_pushvalue(lua, step);
    lua_pushvalue(lua, step + 1);
    push_vec(lua, lattice_center(field->lattice, cell));
    lua_pushnumber(lua, scene_of(lua)->world->dt);
    lua_call(lua, 3, 1);
    bool given = !lua_isnil(lua, -1);
    if (given) *value = check_result(lua, field, step);
    lua_pop(lua, 1);
    return given;
}

void interpret_cells(Scene *scene, Field *field) {
    lua_State *lua = scene->lua;
    int step = lua_gettop(lua);
    uint64_t key = world_field_key(scene->world, field);
    rest_wake_all(field);
    push_field(lua, field->index);
    for (uint32_t cell = 0; cell < field->lattice->cells; cell++) {
        scene->rule_random = (Random){hash_combine(key, cell), 0};
        scene->cell_rank = cell_rank(field, cell);
        if (!call_cell_rule(lua, step, field, cell, &field->spare[cell])) field->spare[cell] = field->values[cell];
    }
}

static void run_each(Scene *scene, void *unused) {
    for (size_t i = 0; i < scene->fields.count; i++, lua_settop(scene->lua, 0)) {
        Field *field = world_field(scene->world, i);
        FieldScript *script = &scene->fields.items[i];
        bool continues = script->ran_compiled && script->committed;
        script->ran_compiled = script->committed = false;
        push_field(scene->lua, i);
        script->stepped = script->order == ORDER_TOGETHER && push_callback(scene->lua, field->name, "step");
        if (!script->stepped) continue;
        bool compiled = prepare_rule(scene, script->rule);
        if (compiled) script_check(scene->lua, rule_choose_cells(script->rule, continues));
        bool finished = script->ran_compiled = compiled && run_compiled(scene, script->rule);
        script->gave_up = compiled && !finished;
        if (script->gave_up) deposits_end_rule(scene->world, false);
        if (!finished) interpret_cells(scene, field);
        if (!finished) note_interpreted(scene, script->rule);
        deposits_end_rule(scene->world, true);
    }
}

Status run_cell_rules(Scene *scene) {
    if (!scene->fields.count) return STATUS_OK;
    scene->self = (Agent){0};
    scene->rule_phases++;
    Status status = script_protect(scene, MODE_RULE, run_each, NULL);
    rule_phase_end(scene->world, false);
    for (size_t i = 0; i < scene->fields.count; i++) {
        Field *field = world_field(scene->world, i);
        FieldScript *script = &scene->fields.items[i];
        script->committed = status == STATUS_OK && script->stepped;
        rest_forget_changes(field);
        if (script->committed)
            rest_commit(field);
        else
            rest_wake_all(field);
    }
    TRY(status);
    return deposits_deliver(scene->world);
}
