#include "script/api/field_library.h"
#include "rules/builtins/lowerings.h"
#include "script/api/binding.h"
#include "script/api/members.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/notes.h"

Field *to_field(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return NULL;
    index = lua_absindex(lua, index);
    push_table(lua, TABLE_FIELDS);
    lua_pushvalue(lua, index);
    bool found = lua_rawget(lua, -2) != LUA_TNIL;
    Field *field = found ? world_field(scene_of(lua)->world, (size_t)lua_tointeger(lua, -1)) : NULL;
    lua_pop(lua, 2);
    return field;
}

void push_field(lua_State *lua, size_t index) {
    push_table(lua, TABLE_FIELDS);
    lua_rawgeti(lua, -1, (lua_Integer)index + 1);
    lua_remove(lua, -2);
}

Field *check_field(lua_State *lua, const char *method) {
    Field *field = to_field(lua, 1);
    if (!field) SCRIPT_FAIL(lua, "api/field-colon", method);
    return field;
}

uint32_t check_cell(lua_State *lua, const Field *field) {
    Vec pos = space_flatten(&field->lattice->space, check_vec(lua, 2, "the position"));
    if (!vec_is_finite(pos)) SCRIPT_FAIL(lua, "api/field-position", field->name, luaL_tolstring(lua, 2, NULL));
    lattice_refresh(field->lattice);
    return lattice_find(field->lattice, pos);
}

static double check_amount(lua_State *lua, int index, const Field *field, const char *what) {
    double amount = check_number(lua, index, what);
    if (!(fabs(amount) < FIELD_LIMIT))
        script_error(lua, "%s in the field '%s' must be finite, and smaller than %g, not %g.", what, field->name,
                     FIELD_LIMIT, isnan(amount) ? NAN : amount);
    return amount;
}

static void method_get(Call *call) { call->out[0].number = call->in[0].field->values[call->in[1].cell]; }
static void method_count(Call *call) {
    call->out[0].number = field_count_cached(call->in[0].field, call->in[1].number);
}
static void method_gradient(Call *call) { call->out[0].vec = field_gradient(call->in[0].field, call->in[1].cell); }
static void method_min(Call *call) { call->out[0].number = field_extreme(call->in[0].field, false); }
static void method_max(Call *call) { call->out[0].number = field_extreme(call->in[0].field, true); }
static void method_sum(Call *call) { call->out[0].number = field_sum(call->in[0].field); }

static void method_mean(Call *call) {
    Field *field = call->in[0].field;
    call->out[0].number = field_sum(field) / (double)field->lattice->cells;
}

/* Any other number only gets a note, since scenes that are older than this argument may pass one. */
static int method_around(lua_State *lua) {
    const Field *field = check_field(lua, "around");
    uint32_t cell = check_cell(lua, field);
    double cells = lua_isnoneornil(lua, 3) ? 8 : lua_type(lua, 3) == LUA_TNUMBER ? lua_tonumber(lua, 3) : 0;
    bool solid = field->lattice->space.dims == 3, sides = cells == 4 || (solid && cells == 6);
    if (!sides && cells != 8 && !(solid && cells == 26)) SCRIPT_NOTE(lua, "note/cells-around");
    lua_pushnumber(lua, sides ? field_beside(field, cell) : field_around(field, cell));
    return 1;
}

static int method_add(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Field *field = check_field(lua, "add");
    uint32_t cell = check_cell(lua, field);
    double amount = check_amount(lua, 3, field, "a deposit");
    if (scene->mode == MODE_RULE) {
        script_check(lua, outbox_add_deposit(scene->world->runtime.outboxes, field, cell, amount));
    } else {
        require_sequence(lua, "add to a field");
        field_set(field, cell, field->values[cell] + amount);
    }
    return 0;
}

static int method_set(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Field *field = check_field(lua, "set");
    if (scene->mode != MODE_RULE) require_sequence(lua, "set a field");
    uint32_t cell = check_cell(lua, field);
    double value = check_amount(lua, 3, field, "a value"),
           rank = scene->self.id ? (double)scene->self.id : scene->cell_rank;
    if (scene->mode == MODE_RULE)
        script_check(lua, outbox_add_write(scene->world->runtime.outboxes, field, cell, value, rank));
    else
        field_set(field, cell, value);
    return 0;
}

static int method_fill(lua_State *lua) {
    Field *field = check_field(lua, "fill");
    require_sequence(lua, "fill a field");
    double value = check_amount(lua, 2, field, "a value");
    for (uint32_t cell = 0; cell < field->lattice->cells; cell++) field_set(field, cell, value);
    return 0;
}

/* (handle, name, cell) -> the size of its cells, and how many there are along each axis */
static int engine_add_field(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Field *field = NULL;
    const char *name = luaL_checkstring(lua, 2);
    double cell = luaL_checknumber(lua, 3);
    script_check(lua, ARRAY_RESERVE(scene->fields, scene->fields.count + 1));
    char *label = memory_copy_string(lua_pushfstring(lua, "%s (field)", name));
    if (!label) script_halt(lua, FAIL_NO_MEMORY());
    Status status = world_add_field(scene->world, name, cell, &field);
    if (status != STATUS_OK) memory_free(label);
    script_check(lua, status);
    FieldScript *script = &scene->fields.items[scene->fields.count++];
    *script = (FieldScript){.label = label};
    script_check(lua, rule_create_for_field(&script->rule, &scene->host, field));
    push_table(lua, TABLE_FIELDS);
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, field->index + 1);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, field->index);
    lua_rawset(lua, -3);
    const Lattice *lattice = field->lattice;
    push_vec(lua, lattice->side);
    push_vec(lua, vec(lattice->count[0], lattice->count[1], lattice->count[2]));
    return 2;
}

/* (handle, diffuse, decay, color or false, full, smooth) */
static int engine_tune_field(lua_State *lua) {
    Field *field = check_field(lua, "tune");
    field->color = lua_toboolean(lua, 4) ? world_color(scene_of(lua)->world, check_color(lua, 4)) : 0;
    field->diffuse = lua_tonumber(lua, 2);
    field->decay = lua_tonumber(lua, 3);
    field->full = lua_tonumber(lua, 5);
    field->smooth = lua_toboolean(lua, 6);
    return 0;
}

/* (handle, colours by value, a rising list of those values) */
static int engine_color_field(lua_State *lua) {
    Field *field = check_field(lua, "color");
    field->color_count = MIN(lua_rawlen(lua, 3), MAX_FIELD_COLORS);
    for (size_t i = 0; i < field->color_count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 3, (lua_Integer)i + 1);
        field->colors[i].value = lua_tonumber(lua, -1);
        lua_rawget(lua, 2);
        field->colors[i].color = world_color(scene_of(lua)->world, check_color(lua, lua_gettop(lua)));
    }
    return 0;
}

/* (colour): raises unless it is one */
static int engine_check_color(lua_State *lua) {
    check_color(lua, 1);
    return 0;
}

/* (n) -> a colour's name */
static int engine_series_color(lua_State *lua) {
    lua_pushstring(lua, color_series_name((unsigned)luaL_checkinteger(lua, 1)));
    return 1;
}

void open_fields(lua_State *lua) {
    static const Builtin METHODS[] = {
        {"add", .binding = method_add, .arguments = 3, .lower = lower_field_add},
        {"around", .binding = method_around, .arguments = 3, .lower = lower_field_around},
        {"count",
         {{ON_FIELD}, {TAKES_NUMBER, "the value to count"}},
         {GIVES_INTEGER},
         .effects = SAME_FOR_ALL,
         .scalar = method_count,
         .lower = lower_field_count},
        {"fill", .binding = method_fill, .arguments = 2, .lower = lower_field_fill},
        {"get", {{ON_FIELD}, {TAKES_CELL}}, {GIVES_NUMBER}, .scalar = method_get, .lower = lower_field_get},
        {"gradient",
         {{ON_FIELD}, {TAKES_CELL}},
         {GIVES_DIRECTION},
         .scalar = method_gradient,
         .lower = lower_field_gradient},
        {"max", {{ON_FIELD}}, {GIVES_NUMBER}, .effects = SAME_FOR_ALL, .scalar = method_max},
        {"mean", {{ON_FIELD}}, {GIVES_NUMBER}, .effects = SAME_FOR_ALL, .scalar = method_mean},
        {"min", {{ON_FIELD}}, {GIVES_NUMBER}, .effects = SAME_FOR_ALL, .scalar = method_min},
        {"set", .binding = method_set, .arguments = 3, .lower = lower_field_set},
        {"sum", {{ON_FIELD}}, {GIVES_NUMBER}, .effects = SAME_FOR_ALL, .scalar = method_sum},
        {NULL},
    };
    static const luaL_Reg ENGINE[] = {
        {"add_field", engine_add_field},       {"check_color", engine_check_color}, {"color_field", engine_color_field},
        {"series_color", engine_series_color}, {"tune_field", engine_tune_field},   {NULL, NULL},
    };
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    lua_newtable(lua);
    define_builtins(lua, "Field", METHODS);
    lua_setfield(lua, -2, "field_methods");
    lua_pop(lua, 1);
}
