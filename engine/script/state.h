/* The inside of a scene, for the bindings. They run within script_protect, and report faults by raising Lua errors. */
#pragma once
#include "base/text.h"
#include "rules/rule.h"
#include "rules/sequence/sequence.h"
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
    TABLE_DESCRIPTORS, /* from a built-in function to its Builtin */
    TABLE_OBJECTS,     /* from number to string or object */
    TABLE_NUMBERS,     /* and back */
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
    TABLE_SURVEY,  /* closing it ends a survey (api/choosing.h) */
    TABLE_APPLIED, /* apply.c's: the stand-in of each of scene->applied, and its place there by its code */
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

typedef enum { RAISED_BY_ENGINE, RAISED_BY_LUA, RAISED_BY_PARSER } RaisedBy;

/* The latest error in Lua. See lua_messages.h. */
typedef struct {
    Diagnostic diagnostic;
    RaisedBy origin; /* once it has been explained, it is the engine's */
    bool about_nil;  /* it names a value that was nil */
} Raised;

/* A sum over a species that rules may ask for again and again. */
typedef enum { AGGREGATE_SUM, AGGREGATE_COUNT, AGGREGATE_CENTER, AGGREGATE_MIN, AGGREGATE_MAX } AggregateKind;
typedef struct {
    AggregateKind kind;
    int member;
    Value counted;
    int64_t stamp;
    Vec total;
} CachedAggregate;

typedef enum { ORDER_TOGETHER, ORDER_RANDOM, ORDER_ID } StepOrder;

/* A species or a field whose step runs in sequence (turns.h). */
typedef struct {
    bool is_field;
    uint32_t index;
    int64_t rank;
} OrderedStep;

typedef struct {
    StepOrder order;
    int table, members; /* references: the species' own table, and its properties' and variables' codes by name */
    Rule *rule;
    Sequence *turns; /* its step, if that has an order */
    bool gave_up;
    CachedAggregate aggregates[8];
} SpeciesScript;

typedef struct {
    StepOrder order;
    Rule *rule;
    Sequence *turns;
    char *label; /* tells its rule from that of a species with the same name */
    bool stepped, gave_up;
    bool ran_compiled, committed; /* in the latest step */
} FieldScript;

/* A function that has been given to `apply`. */
typedef struct {
    Rule *rule;
    char *label;
    bool gave_up;
} AppliedRule;

typedef struct {
    char *name;
    int function;
    Sequence *sequence;
} Measure;

/* How a layer above looks on while the scene's code runs. All zeros while none does. */
typedef struct {
    void *context;
    /* May replace the method on top of the stack, which `agent` was asked for by the key at index `name`. */
    void (*on_method)(lua_State *lua, Agent agent, int name);
    /* Whether on_method is for some agent of this species. */
    bool (*watches)(const void *context, const Species *species);
} Observer;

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
    ARRAY(AppliedRule) applied;
    ARRAY(Measure) measures;
    ARRAY(OrderedStep) ordered; /* by rank */
    ARRAY(Agent) players;       /* those of the species that is taking turns, in order of id */
    Rows turns;                 /* places in `players`, or cells, in the order in which they act */
    Sequence *laters, *update, *setup;

    Mode mode;
    Agent self;       /* with an id of 0 in a field's rule */
    double cell_rank; /* stands for the id there */
    Random *random;   /* the world's, or one of these: */
    Random rule_random, watching_random;
    int64_t rule_phases;
    double sequence_seconds[SEQUENCE_PARTS];
    Status failure; /* what kind the error being raised is */
    Raised raised;
    bool described_nil; /* for the error that is being made */
    Candidates found;

    Rows free_numbers;
    size_t sweep_at;

    Guard guard;
    lua_CFunction stock[STOCK_COUNT];
    int64_t last_printed;

    Observer observer;
};

static inline Scene *scene_of(lua_State *lua) { return *(Scene **)lua_getextraspace(lua); }

static inline void push_table(lua_State *lua, RegistryTable table) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, scene_of(lua)->tables[table]);
}

/* Makes an empty scene, and lets `fill` open its libraries and do the rest. The source's text is not used. */
Status scene_open_with(Scene **scene, const SceneSource *source, const SceneOptions *options,
                       void (*fill)(Scene *scene, void *context), void *context);

/* Copies the name and the text of the file that the scene now runs. */
Status scene_keep_source(Scene *scene, const SceneSource *source);
