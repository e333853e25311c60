/* The inside of a scene, for the bindings. They run within script_protect, and report faults by raising Lua errors. */
#pragma once
#include "base/suggest.h"
#include "base/text.h"
#include "rules/rule.h"
#include "script/sandbox/guard.h"
#include "script/scene.h"

#include <lauxlib.h>

typedef enum {
    MODE_SEQUENCE, /* may change anything */
    MODE_RULE,     /* may change only `self` */
    MODE_WATCHING, /* a measure or a drawing: may change nothing */
} Mode;

/* Tables in the registry. */
typedef enum {
    TABLE_GLOBALS, /* what the built-in scripts see: a copy that scenes cannot change */
    TABLE_MODULES,
    TABLE_ENGINE, /* the module "engine": what C offers to the built-in scripts */
    TABLE_BUILTIN_NAMES,
    TABLE_OBJECTS, /* from number to string or object */
    TABLE_NUMBERS, /* and back */
    TABLE_VEC,
    TABLE_VEC_META,
    TABLE_AGENTS, /* weakly, from id to the one Lua value that stands for that agent */
    TABLE_AGENT_META,
    TABLE_AGENT_METHODS,
    TABLE_SPECIES_META,
    TABLE_SPECIES_NUMBERS,
    TABLE_FIELDS, /* from a field's table to its index, and back from index + 1 */
    TABLE_ROUTES, /* from a route's table to its index */
    TABLE_SCENE,
    TABLE_WORLD,       /* its fields and methods, behind the table that scenes see */
    TABLE_SOURCES,     /* from the name of each chunk of the scene's own code to its text; see load_chunk */
    TABLE_REQUIRED,    /* what the scene's own modules returned, by name */
    TABLE_NAMED_FILES, /* the set of paths that the user gave */
    TABLE_CHUNKS,      /* from a chunk's name to the set of all its texts that closures may still come from */
    TABLE_PUBLIC,      /* these two are snapshot/names.c's */
    TABLE_PRISTINE,
    TABLE_ORDERS,  /* weakly, the sorted keys of the tables that loops are going through */
    TABLE_PRINTED, /* weakly, from table or function to the number that it is printed with */
    TABLE_COUNT,
} RegistryTable;

/* Standard functions that their replacements call. */
typedef enum {
    STOCK_CLOSE,
    STOCK_CREATE,
    STOCK_FORMAT,
    STOCK_PAIRS,
    STOCK_REP,
    STOCK_RESUME,
    STOCK_SETMETATABLE,
    STOCK_COUNT,
} Stock;

typedef enum { NOTE_UNORDERED_KEYS, NOTE_WEAK_TABLE, NOTE_NO_ROOM } Note;

/* A sum over a species that rules may ask for again and again. */
typedef enum { AGGREGATE_SUM, AGGREGATE_COUNT, AGGREGATE_CENTER, AGGREGATE_MIN, AGGREGATE_MAX } AggregateKind;
typedef struct {
    AggregateKind kind;
    int member;
    Value counted;
    int64_t stamp;
    Vec total;
} CachedAggregate;

typedef struct {
    int table, members; /* references: the species' own table, and its properties' and variables' codes by name */
    Rule *rule;
    bool gave_up;
    CachedAggregate aggregates[8];
} SpeciesScript;

typedef struct {
    Rule *rule;
    char *label; /* tells its rule from that of a species with the same name */
    bool stepped, gave_up;
} FieldScript;

typedef struct {
    char *name;
    int function;
} Measure;

struct Scene {
    lua_State *lua;
    World *world;
    Host host;
    SceneOptions options;
    char *name, *title, *about;
    char *folder; /* where it may read files, or NULL */
    char *source;
    size_t source_size, chunk_bytes, chunk_bytes_kept;
    int tables[TABLE_COUNT];
    ARRAY(SpeciesScript) species;
    ARRAY(FieldScript) fields;
    ARRAY(Measure) measures;

    Mode mode;
    Agent self;     /* with an id of 0 in a field's rule */
    Random *random; /* the world's, or one of these: */
    Random rule_random, watching_random;
    int64_t rule_phases;
    Status failure; /* what kind the error being raised is */
    Candidates found;

    Rows free_numbers;
    size_t sweep_at;

    Guard guard;
    lua_CFunction stock[STOCK_COUNT];
    int64_t last_printed;
    unsigned notes_given;

    struct Watch *watch; /* NULL unless frames are being made of it */
};

static inline Scene *scene_of(lua_State *lua) { return *(Scene **)lua_getextraspace(lua); }

static inline void push_table(lua_State *lua, RegistryTable table) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, scene_of(lua)->tables[table]);
}

/* scene.c */

/* Makes an empty scene, and lets `fill` open its libraries and do the rest. The source's text is not used. */
Status scene_open_with(Scene **scene, const SceneSource *source, const SceneOptions *options,
                       void (*fill)(Scene *scene, void *context), void *context);

/* Copies the name and the text of the file that the scene now runs. */
Status scene_keep_source(Scene *scene, const SceneSource *source);

/* snapshot/ */

/* Call once the libraries are open, before any of the scene's code has run. */
void name_public_values(lua_State *lua);

/* Keeps the text at `index`, so that closures from it can be saved. */
void remember_chunk(lua_State *lua, const char *name, int index);

/* Frees the texts that no closure comes from any more, once there are many. Call between steps. */
Status forget_unused_chunks(Scene *scene);

/* errors.c */

/* Runs `body` in a mode, so that a Lua error becomes a Status whose message starts at the user's line. */
Status script_protect(Scene *scene, Mode mode, void (*body)(Scene *scene, void *context), void *context);
_Noreturn void script_error(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);

/* For a fault in what the function at `index` returned: names the line where it is defined. */
_Noreturn void script_error_in(lua_State *lua, int index, const char *format, ...) PRINTF_LIKE(3, 4);

/* Raises unless all is well. Want of memory and limits halt the scene (guard.h). */
void script_check(lua_State *lua, Status status);

/* The message handler: makes an error a string that starts at the user's line. */
int place_error(lua_State *lua);

/* Tells the user, once in a run, about what the scene's own code has just called. */
void script_note(lua_State *lua, Note note, const char *text);

/* "a vector", "nil", "the string 'x'": for messages. It may push a string. */
const char *describe(lua_State *lua, int index);
const char *article_for(const char *noun);
double check_number(lua_State *lua, int index, const char *what);
double check_optional_number(lua_State *lua, int index, const char *what, double otherwise);
void offer_keys(lua_State *lua, int table, Suggestion *suggestion);

/* Raises unless the scene may change anything now. `action` is such as "spawn". */
void require_sequence(lua_State *lua, const char *action);

/* libraries.c */
void open_libraries(Scene *scene);

/* Adds functions to the table on top, and names them "owner.name" for the rule compiler. */
void add_builtins(lua_State *lua, const char *owner, const luaL_Reg *functions);

/* For the standard libraries. The `owner` of a global is "". */
void replace_builtin(lua_State *lua, const char *owner, const char *name, lua_CFunction function);
void keep_stock(lua_State *lua, Stock stock, const char *owner, const char *name);
static inline int call_stock(lua_State *lua, Stock stock) { return scene_of(lua)->stock[stock](lua); }

void make_keys_weak(lua_State *lua, RegistryTable table);

/* Fills the metatable on top, and hides it from scenes. */
void fill_metatable(lua_State *lua, const char *type_name, const luaL_Reg *functions);

/* Pushes a built-in script's module, such as "scene.api.params". */
void push_module(lua_State *lua, const char *name);
void push_script_function(lua_State *lua, const char *module, const char *name);

/* teaching.c */
void open_teaching(lua_State *lua);

/* Rewords the message on top for a beginner, or leaves it if there is no time or memory for that. It never raises. */
void teach_from_error(lua_State *lua, bool of_syntax);

/* Raises if the loaded scene has a function such as scene.setpu, which nothing would call. */
void check_callbacks(lua_State *lua);

/* guarded_library.c */
void open_guarded(lua_State *lua);

/* Like lua_call, within the limit on nesting, for a function that runs code in `inside`. Returns the stack's height. */
int call_nested(lua_State *lua, lua_State *inside, int arguments);

/* deterministic_order.c */
void open_deterministic_order(lua_State *lua);

/* deterministic_names.c */
void open_deterministic_names(lua_State *lua);

/* Like luaL_tolstring, with no address in it. */
const char *push_shown(lua_State *lua, int index, size_t *size);

/* sandbox.c */
void open_sandbox(lua_State *lua);

/* Pushes the decoded text of a file that the scene names, or raises why it cannot have it. */
void push_file(lua_State *lua, const char *name);

/* The same file as it is stored, with a zero byte after it. The caller frees it. */
Status read_stored_file(lua_State *lua, const char *name, Text *bytes);

/* The one way in which the scene's own code is loaded. Takes the text on top, keeps it in TABLE_SOURCES under the
 * chunk's name ("@fish.lua"), and replaces it with the function; or with a message, and returns false. */
bool load_chunk(lua_State *lua, const char *chunk_name);

/* Runs a scene's or a module's file, whose bytes are on top, and replaces them with its first result. */
void run_file(lua_State *lua, const char *name);

/* values.c */
Value read_value(lua_State *lua, int index);
void push_value(lua_State *lua, Value value);

/* Frees the numbers of strings and objects that no agent holds, once there are many. Call between steps. */
void sweep_values(Scene *scene);

/* host.c */
Host host_of(Scene *scene);

/* vec_library.c */
void open_vec(lua_State *lua);
void push_vec(lua_State *lua, Vec v);
const Vec *to_vec(lua_State *lua, int index); /* NULL if it is not one */
Vec check_vec(lua_State *lua, int index, const char *what);

/* math_library.c */
void open_math(lua_State *lua);

/* agent.c: members are variables, by their index, and these. */
enum { MEMBER_ID = -1, MEMBER_ALIVE = -2, MEMBER_SPEED = -3, MEMBER_HEADING = -4, MEMBER_NONE = -5 };

void open_agents(lua_State *lua);
void push_agent(lua_State *lua, Agent agent);
const Agent *to_agent(lua_State *lua, int index);
Agent check_self(lua_State *lua, const char *method);
void push_method(lua_State *lua, size_t species); /* replaces the key on top */

/* The row of an agent that can still be read, and which copy the running code sees of it. */
size_t readable_row(lua_State *lua, Agent agent, Copy *copy);

/* members.c */
int new_members(lua_State *lua, const Species *species); /* returns a reference */
int find_member(lua_State *lua, size_t species, int key);
_Noreturn void no_such_member(lua_State *lua, size_t species, int key, bool methods_too);
Value member_get(const Species *species, size_t row, Copy copy, int member);
Value check_color(lua_State *lua, int index);
Value check_member(lua_State *lua, const Species *species, int member, int index);
void member_set(lua_State *lua, Species *species, size_t row, Copy copy, int member, Value value);

/* searches.c */
void open_searches(lua_State *lua);

/* Pushes an iterator over `count` agents with their offsets, and returns the list for the caller to fill. */
typedef struct {
    Agent agent;
    Vec offset;
} Listed;
Listed *push_agent_iterator(lua_State *lua, size_t count, bool with_offsets);

/* obstacle_library.c */
void open_obstacles(lua_State *lua);

/* indexes.c */
void open_indexes(lua_State *lua);

/* species_library.c */
void open_species(lua_State *lua);
Species *to_species(lua_State *lua, int index);

/* species_declaration.c: (name, options, the names in options.vars) */
int engine_add_species(lua_State *lua);
int engine_tune_species(lua_State *lua); /* these two with the species in place of its name */
int engine_change_variables(lua_State *lua);

/* field_library.c */
void open_fields(lua_State *lua);
Field *to_field(lua_State *lua, int index);
void push_field(lua_State *lua, size_t index);

/* route_library.c */
void open_routes(lua_State *lua);
bool to_route(lua_State *lua, int index, size_t *route);

/* cell_rules.c */
Status run_cell_rules(Scene *scene);

/* world_library.c */
void open_world(lua_State *lua);
void publish_clock(Scene *scene);

/* live/inspect.c */
void open_live(lua_State *lua);

/* If this is the inspected agent in its own rule, replaces the method on top by one that notes what it senses. */
void live_spy_on_method(lua_State *lua, Agent agent, int name);

/* step.c */

/* Replaces the table on top with its function of this name. Returns false, and pushes nothing, if it has none. */
bool push_callback(lua_State *lua, const char *owner, const char *name);

/* Compiles the step on top of the stack, if it can and may. */
bool prepare_rule(Scene *scene, Rule *rule);

/* Runs a prepared rule. Returns false if it gave up. */
bool run_compiled(Scene *scene, Rule *rule);

/* Calls scene[name](dt) if the scene defines it. */
void call_scene_function(Scene *scene, const char *name, bool with_dt);
