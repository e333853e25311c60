#include "script/api/agent.h"
#include "base/maths.h"
#include "rules/builtins/lowerings.h"
#include "script/api/binding.h"
#include "script/api/hatch.h"
#include "script/api/members.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/values.h"

enum { AGENT_TAG = 0x6167656e };

typedef struct {
    uint64_t tag;
    Agent agent;
} Boxed;

void push_agent(lua_State *lua, Agent agent) {
    push_table(lua, TABLE_AGENTS);
    if (lua_rawgeti(lua, -1, agent.id) == LUA_TNIL) {
        lua_pop(lua, 1);
        *(Boxed *)lua_newuserdatauv(lua, sizeof(Boxed), 0) = (Boxed){AGENT_TAG, agent};
        push_table(lua, TABLE_AGENT_META);
        lua_setmetatable(lua, -2);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, agent.id);
    }
    lua_remove(lua, -2);
}

const Agent *unbox_agent(const void *block, size_t size) {
    const Boxed *boxed = block;
    return size == sizeof *boxed && boxed->tag == AGENT_TAG ? &boxed->agent : NULL;
}

const Agent *to_agent(lua_State *lua, int index) {
    const void *block = lua_touserdata(lua, index);
    return block ? unbox_agent(block, lua_rawlen(lua, index)) : NULL;
}

Agent check_self(lua_State *lua, const char *method) {
    const Agent *agent = to_agent(lua, 1);
    if (!agent) SCRIPT_FAIL(lua, "api/agent-colon", method);
    return *agent;
}

static Species *species_of(lua_State *lua, Agent agent) { return world_species(scene_of(lua)->world, agent.species); }

size_t readable_row(lua_State *lua, Agent agent, Copy *copy) {
    const Scene *scene = scene_of(lua);
    if (!world_holds(scene->world, agent)) SCRIPT_FAIL(lua, "api/dead-agent", species_of(lua, agent)->name);
    *copy = scene->mode == MODE_RULE && agent.id == scene->self.id ? COPY_NEXT : COPY_NOW;
    return world_row(scene->world, agent);
}

void require_writable(lua_State *lua, Agent agent) {
    const Scene *scene = scene_of(lua);
    if (scene->mode != MODE_RULE || !scene->self.id)
        require_sequence(lua, "change an agent");
    else if (agent.id != scene->self.id)
        SCRIPT_FAIL(lua, "api/changes-other", species_of(lua, scene->self)->name);
}

void push_method(lua_State *lua, size_t species) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, scene_of(lua)->species.items[species].table);
    lua_pushvalue(lua, -2);
    if (lua_rawget(lua, -2) == LUA_TNIL) {
        lua_pop(lua, 2);
        push_table(lua, TABLE_AGENT_METHODS);
        lua_pushvalue(lua, -2);
        lua_rawget(lua, -2);
    }
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

static int meta_index(lua_State *lua) {
    Agent agent = check_self(lua, "index");
    int member = find_member(lua, agent.species, 2);
    if (member == MEMBER_ID) {
        lua_pushinteger(lua, agent.id);
    } else if (member == MEMBER_ALIVE) {
        lua_pushboolean(lua, world_alive(scene_of(lua)->world, agent));
    } else if (member == MEMBER_NONE) {
        lua_pushvalue(lua, 2);
        push_method(lua, agent.species);
        if (lua_isnil(lua, -1)) no_such_member(lua, agent.species, 2, true);
        if (scene_of(lua)->observer.on_method) scene_of(lua)->observer.on_method(lua, agent, 2);
    } else {
        Copy copy;
        size_t row = readable_row(lua, agent, &copy);
        push_value(lua, member_get(species_of(lua, agent), row, copy, member));
    }
    return 1;
}

static int meta_newindex(lua_State *lua) {
    Agent agent = check_self(lua, "index");
    int member = find_member(lua, agent.species, 2);
    if (member == MEMBER_NONE) no_such_member(lua, agent.species, 2, false);
    require_writable(lua, agent);
    Value value = check_member(lua, species_of(lua, agent), member, 3);
    Copy copy;
    size_t row = readable_row(lua, agent, &copy);
    member_set(lua, species_of(lua, agent), row, copy, member, value);
    return 0;
}

static int meta_tostring(lua_State *lua) {
    Agent agent = check_self(lua, "tostring");
    lua_pushfstring(lua, "%s %I", species_of(lua, agent)->name, (lua_Integer)agent.id);
    return 1;
}

static int agent_turn(lua_State *lua) {
    Agent agent = check_self(lua, "turn");
    require_writable(lua, agent);
    double angle = check_number(lua, 2, "the angle");
    if (!isfinite(angle)) SCRIPT_FAIL(lua, "api/not-finite", "the angle");
    Species *species = species_of(lua, agent);
    Copy copy;
    size_t row = readable_row(lua, agent, &copy);
    double cosine = maths_exact_at_quarters(maths_cos(angle), angle);
    double sine = maths_exact_at_quarters(maths_sin(angle), angle);
    const int turned[] = {VAR_FACING, VAR_VEL};
    for (size_t i = 0; i < COUNT_OF(turned); i++) {
        Vec v = vec_rotate(value_vec(species_get(species, turned[i], row, copy)), cosine, sine);
        script_check(lua, species_set(species, turned[i], row, copy, value_of_vec(v)));
    }
    return 0;
}

static int agent_die(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Agent agent = check_self(lua, "die");
    require_writable(lua, agent);
    script_check(lua, scene->mode == MODE_RULE ? ARRAY_PUSH(scene->world->runtime.outboxes->deaths, agent)
                                               : world_kill(scene->world, agent));
    return 0;
}

static int agent_later(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Agent agent = check_self(lua, "later");
    int count = lua_gettop(lua) - 1;
    if (!lua_isfunction(lua, 2)) SCRIPT_FAIL(lua, "api/later-without-function", described(lua, 2));
    if (scene->mode == MODE_RULE && scene->self.id && agent.id != scene->self.id)
        SCRIPT_FAIL(lua, "api/later-on-other");
    require_writable(lua, agent);
    if (scene->mode == MODE_SEQUENCE) {
        /* This is already the time when anything may change. */
        if (!world_alive(scene->world, agent)) return 0;
        lua_pushvalue(lua, 1);
        lua_copy(lua, 2, 1);
        lua_replace(lua, 2);
        lua_call(lua, count, 0);
        return 0;
    }
    Value *values = outbox_add_later(scene->world->runtime.outboxes, agent, (size_t)count);
    if (!values) script_check(lua, STATUS_NO_MEMORY);
    for (int i = 0; values && i < count; i++) values[i] = read_value(lua, i + 2);
    return 0;
}

void open_agents(lua_State *lua) {
    static const Builtin METHODS[] = {
        {"die", .binding = agent_die, .arguments = 1, .lower = lower_die},
        {"hatch", .binding = agent_hatch, .arguments = 2, .lower = lower_hatch},
        {"later", .binding = agent_later, .lower = lower_later},
        {"turn", .binding = agent_turn, .arguments = 2, .lower = lower_turn},
        {NULL},
    };
    static const luaL_Reg META[] = {
        {"__index", meta_index}, {"__newindex", meta_newindex}, {"__tostring", meta_tostring}, {NULL, NULL}};
    push_table(lua, TABLE_AGENT_META);
    fill_metatable(lua, "agent", META);
    push_table(lua, TABLE_AGENT_METHODS);
    define_builtins(lua, "agent", METHODS);
    push_table(lua, TABLE_AGENTS);
    lua_newtable(lua);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 3);
}
