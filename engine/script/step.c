#include "script/step.h"
#include "base/os/system.h"
#include "script/api/agent.h"
#include "script/api/field_library.h"
#include "script/api/hatch.h"
#include "script/api/world_library.h"
#include "script/cell_rules.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/notes.h"
#include "script/sequence/calls.h"
#include "script/snapshot/chunks.h"
#include "script/turns.h"
#include "script/values.h"
#include "sim/motion/motion.h"
#include "sim/rule_phase.h"

#include <stdio.h>
#include <string.h>

bool push_callback(lua_State *lua, const char *owner, const char *name) {
    lua_pushstring(lua, name);
    int type = lua_rawget(lua, -2);
    lua_remove(lua, -2);
    if (type == LUA_TNIL) lua_pop(lua, 1);
    if (type != LUA_TNIL && type != LUA_TFUNCTION)
        SCRIPT_FAIL(lua, "api/not-a-callback", owner, name, described(lua, -1));
    return type != LUA_TNIL;
}

bool push_step(Scene *scene, const Species *species) {
    lua_rawgeti(scene->lua, LUA_REGISTRYINDEX, scene->species.items[species->index].table);
    return push_callback(scene->lua, species->name, "step");
}

/* Returns whether the scene defines it. */
static bool call_scene_function(Scene *scene, const char *name, Sequence **home, CallKind kind) {
    push_table(scene->lua, TABLE_SCENE);
    if (!push_callback(scene->lua, "the scene", name)) return false;
    if (call_once_compiled(scene, home, kind, &(double){0})) {
        lua_pop(scene->lua, 1);
        return true;
    }
    if (kind == CALLS_UPDATE) lua_pushnumber(scene->lua, scene->world->dt);
    lua_call(scene->lua, kind == CALLS_UPDATE, 0);
    return true;
}

void call_setup(Scene *scene) {
    call_scene_function(scene, "setup", &scene->setup, CALLS_SETUP);
    sequence_destroy(scene->setup);
    scene->setup = NULL;
}

typedef struct {
    Species *species;
    int64_t below_id; /* once an agent has failed, only a lower id's error can matter */
} Turn;

void interpret_agents(Scene *scene, const Species *species, int64_t below_id) {
    lua_State *lua = scene->lua;
    World *world = scene->world;
    uint64_t key = world_step_key(world);
    for (size_t i = 0; i < species->by_id.count && species->by_id.items[i].id < below_id; i++) {
        scene->self = species->by_id.items[i];
        if (!world_alive(world, scene->self)) continue;
        scene->rule_random = (Random){hash_combine(key, (uint64_t)scene->self.id), 0};
        lua_pushvalue(lua, -1);
        push_agent(lua, scene->self);
        lua_pushnumber(lua, world->dt);
        lua_call(lua, 2, 0);
    }
}

bool prepare_rule(Scene *scene, Rule *rule) {
    bool compiled = false;
    if (!scene->options.interpret) script_check(scene->lua, rule_prepare(rule, read_value(scene->lua, -1), &compiled));
    return compiled;
}

/* After a stop, the interpreter would begin again, and blame the first line instead of the loop. */
bool run_compiled(Scene *scene, Rule *rule) {
    bool finished;
    script_check(scene->lua, rule_run(rule, &finished));
    if (finished) return true;
    SourceLine line;
    snprintf(line.file, sizeof line.file, "%s", rule_gave_up_at(rule, &line.line));
    script_poll(scene->lua, line.file[0] ? &line : NULL);
    return false;
}

void note_interpreted(Scene *scene, Rule *rule) {
    if (!scene->options.interpret) tell_slowness(scene, rule_was_interpreted(rule));
}

void tell_slowness(Scene *scene, const Diagnostic *reason) {
    if (!reason || !scene->options.slow_note) return;
    char words[MESSAGE_SIZE];
    diagnostic_words(reason, words);
    scene->options.slow_note(scene->options.print_context, words, strlen(words));
}

/* An observer cannot rehearse such a rule without changing the run, so it must see the real step. */
static bool is_observed(const Scene *scene, const Species *species) {
    return scene->observer.watches && rule_may_change_lua(scene->species.items[species->index].rule) &&
           scene->observer.watches(scene->observer.context, species);
}

static void run_rule(Scene *scene, void *context) {
    const Turn *turn = context;
    SpeciesScript *script = &scene->species.items[turn->species->index];
    scene->self = (Agent){0};
    if (script->order != ORDER_TOGETHER || !turn->species->rows || !push_step(scene, turn->species)) return;
    bool compiled = turn->below_id == INT64_MAX && prepare_rule(scene, script->rule);
    bool observed = compiled && is_observed(scene, turn->species);
    bool finished = compiled && !observed && run_compiled(scene, script->rule);
    script->gave_up = compiled && !observed && !finished;
    if (script->gave_up) rule_phase_end_species(scene->world, turn->species, false);
    if (!finished) interpret_agents(scene, turn->species, turn->below_id);
    if (!finished && !observed && turn->below_id == INT64_MAX) note_interpreted(scene, script->rule);
    rule_phase_end_species(scene->world, turn->species, true);
}

static Status run_rules(Scene *scene) {
    World *world = scene->world;
    Status status = rule_phase_begin(world);
    Turn turn = {.below_id = status == STATUS_OK ? INT64_MAX : 0};
    if (status != STATUS_OK) status_place(scene->name, 0);
    Diagnostic failure;
    if (status != STATUS_OK) failure = *status_diagnostic();
    scene->rule_phases++;
    for (size_t i = 0; i < world->species.count && turn.below_id; i++) {
        turn.species = world_species(world, i);
        Status outcome = script_protect(scene, MODE_RULE, run_rule, &turn);
        if (outcome == STATUS_OK) continue;
        status = outcome;
        turn.below_id = scene->self.id;
        failure = *status_diagnostic();
    }
    rule_phase_end(world, status == STATUS_OK);
    if (status != STATUS_OK) status_set_diagnostic(&failure);
    return status;
}

static void call_later(lua_State *lua, const Later *later) {
    const Value *values = later_values(scene_of(lua)->world, later);
    luaL_checkstack(lua, (int)later->count + LUA_MINSTACK, NULL);
    push_value(lua, values[0]);
    push_agent(lua, later->agent);
    for (uint32_t i = 1; i < later->count; i++) push_value(lua, values[i]);
    lua_call(lua, (int)later->count, 0);
}

/* Call before any of them has run, when an agent that is dead can only have died in its own rule. */
static void note_dropped_laters(lua_State *lua, Laters laters) {
    Scene *scene = scene_of(lua);
    const Later *first = NULL;
    for (size_t i = laters.begin; i < laters.end && !first; i++)
        if (!world_alive(scene->world, scene->world->runtime.laters.items[i].agent))
            first = &scene->world->runtime.laters.items[i];
    if (!first || !claim_note(lua, "note/later-dropped")) return;
    lua_Debug function;
    push_value(lua, later_values(scene->world, first)[0]);
    lua_getinfo(lua, ">S", &function);
    bool is_own = function.source[0] == '@';
    Diagnostic note;
    diagnostic_set_note(&note, is_own ? function.source + 1 : scene->name, is_own ? function.linedefined : 0,
                        MESSAGE("note/later-dropped", world_species(scene->world, first->agent.species)->name));
    give_note(scene, &note);
}

Laters deliver_requests(lua_State *lua) {
    World *world = scene_of(lua)->world;
    Runtime *runtime = &world->runtime;
    Laters laters = {.count_before = runtime->laters.count, .values_before = runtime->later_values.count};
    script_check(lua, rule_phase_deliver(world));
    laters.end = runtime->laters.count;
    for (laters.begin = laters.count_before; laters.begin < laters.end; laters.begin++) {
        const Later *birth = &runtime->laters.items[laters.begin];
        if (!birth->is_birth) break;
        script_poll(lua, NULL);
        give_birth(lua, world_species(world, birth->agent.species), later_values(world, birth), birth->count);
    }
    note_dropped_laters(lua, laters);
    return laters;
}

void run_laters(lua_State *lua, Laters laters) {
    World *world = scene_of(lua)->world;
    Runtime *runtime = &world->runtime;
    Calls calls = {CALLS_LATERS, .count = laters.end - laters.begin, .owner = laters.begin, .random = &world->random};
    Sequence *sequence = calls.count ? sequence_at(scene_of(lua), &scene_of(lua)->laters) : NULL;
    Progress progress = {0};
    for (size_t i; next_interpreted_call(lua, sequence, &calls, &progress, &i);) {
        const Later *later = &runtime->laters.items[laters.begin + i];
        if (world_alive(world, later->agent)) call_later(lua, later);
    }
    runtime->laters.count = laters.count_before;
    runtime->later_values.count = laters.values_before;
}

static double seconds_outside_apply(const Scene *scene) {
    return system_seconds() - scene->sequence_seconds[SEQUENCE_APPLIED];
}

static void book(Scene *scene, SequencePart part, bool has_run, double *since) {
    if (!has_run) return;
    double now = seconds_outside_apply(scene);
    scene->sequence_seconds[part] += now - *since;
    *since = now;
}

double scene_sequence_seconds(const Scene *scene, SequencePart part) { return scene->sequence_seconds[part]; }

static void run_in_sequence(Scene *scene, void *unused) {
    World *world = scene->world;
    int64_t last_id = world->last_id;
    double since = seconds_outside_apply(scene);
    Laters laters = deliver_requests(scene->lua);
    book(scene, SEQUENCE_BIRTHS, world->last_id > last_id, &since);
    run_turns(scene, last_id);
    book(scene, SEQUENCE_TURNS, scene->ordered.count, &since);
    world->steps++;
    publish_clock(scene);
    run_laters(scene->lua, laters);
    book(scene, SEQUENCE_LATERS, laters.end > laters.begin, &since);
    book(scene, SEQUENCE_UPDATE, call_scene_function(scene, "update", &scene->update, CALLS_UPDATE), &since);
    world_bury(world);
    sweep_values(scene);
}

/* Books the time since the last call to a phase, less what the index has booked itself. */
static void lap(World *world, Phase phase, double *since) {
    double now = system_seconds() - world->runtime.seconds[PHASE_INDEX];
    world->runtime.seconds[phase] += now - *since;
    *since = now;
}

static void heed_settings(Scene *scene, void *unused) {
    push_script_function(scene->lua, "scene.api.species", "heed_settings");
    lua_call(scene->lua, 0, 0);
}

static Status step(Scene *scene) {
    World *world = scene->world;
    double since = system_seconds() - world->runtime.seconds[PHASE_INDEX];
    TRY(script_protect(scene, MODE_SEQUENCE, heed_settings, NULL));
    TRY(run_rules(scene));
    lap(world, PHASE_RULES, &since);
    TRY(motion_solve(world));
    lap(world, PHASE_MOTION, &since);
    TRY(fields_advance(world));
    TRY(run_cell_rules(scene));
    lap(world, PHASE_FIELDS, &since);
    TRY(script_protect(scene, MODE_SEQUENCE, run_in_sequence, NULL));
    TRY(forget_unused_chunks(scene));
    lap(world, PHASE_SEQUENCE, &since);
    return STATUS_OK;
}

Status scene_step(Scene *scene) {
    guard_enter(scene);
    Status status = step(scene);
    guard_leave(scene);
    return status;
}

typedef struct {
    size_t number;
    RuleReport *report;
} Inquiry;

static void describe_rule(Scene *scene, Rule *rule, bool gave_up, RuleReport *report) {
    bool compiled = prepare_rule(scene, rule) && !gave_up;
    report->mode = compiled ? RULE_COMPILED : RULE_INTERPRETED;
    const RuleHistory *history = rule_history(rule);
    report->slow_note = compiled ? NULL : rule_slow_note(rule);
    if (!report->slow_note && history->interpreted_steps >= GIVE_UPS_WORTH_A_NOTE)
        report->slow_note = &history->last_reason;
    report->compiled_steps = history->compiled_steps;
    report->interpreted_steps = history->interpreted_steps;
    report->may_change_lua = rule_may_change_lua(rule);
    report->remarks = rule_remarks(rule, &report->remark_count);
    report->ir = rule_ir(rule);
    report->backend = compiled ? rule_backend(rule) : NULL;
}

static void report_rule(Scene *scene, void *context) {
    const Inquiry *inquiry = context;
    size_t number = inquiry->number;
    if (number < scene->species.count) {
        SpeciesScript *script = &scene->species.items[number];
        if (!push_step(scene, world_species(scene->world, number))) return;
        if (script->order == ORDER_TOGETHER)
            describe_rule(scene, script->rule, script->gave_up, inquiry->report);
        else
            describe_sequence(scene, &script->turns, (Calls){CALLS_AGENTS, .owner = number}, inquiry->report);
        return;
    }
    if (number >= scene->species.count + scene->fields.count) {
        size_t place = number - scene->species.count - scene->fields.count;
        const AppliedRule *applied = &scene->applied.items[place];
        push_table(scene->lua, TABLE_APPLIED);
        lua_rawgeti(scene->lua, -1, (lua_Integer)place + 1);
        describe_rule(scene, applied->rule, applied->gave_up, inquiry->report);
        return;
    }
    size_t field = number - scene->species.count;
    FieldScript *script = &scene->fields.items[field];
    push_field(scene->lua, field);
    if (!push_callback(scene->lua, scene_rule_name(scene, number), "step")) return;
    if (script->order == ORDER_TOGETHER)
        describe_rule(scene, script->rule, script->gave_up, inquiry->report);
    else
        describe_sequence(scene, &script->turns, (Calls){CALLS_CELLS, .owner = field}, inquiry->report);
}

size_t scene_rule_count(const Scene *scene) {
    return scene->species.count + scene->fields.count + scene->applied.count;
}

const char *scene_rule_name(const Scene *scene, size_t number) {
    size_t species = scene->species.count;
    if (number < species) return world_species(scene->world, number)->name;
    if (number >= species + scene->fields.count)
        return scene->applied.items[number - species - scene->fields.count].label;
    const char *name = world_field(scene->world, number - species)->name;
    for (size_t i = 0; i < species; i++)
        if (strcmp(name, world_species(scene->world, i)->name) == 0) return scene->fields.items[number - species].label;
    return name;
}

Status scene_rule_report(Scene *scene, size_t number, RuleReport *report) {
    *report = (RuleReport){RULE_NONE};
    return script_protect(scene, MODE_WATCHING, report_rule, &(Inquiry){number, report});
}

static void report_update(Scene *scene, void *report) {
    push_table(scene->lua, TABLE_SCENE);
    if (push_callback(scene->lua, "the scene", "update"))
        describe_sequence(scene, &scene->update, (Calls){CALLS_UPDATE}, report);
}

Status scene_update_report(Scene *scene, RuleReport *report) {
    *report = (RuleReport){RULE_NONE};
    return script_protect(scene, MODE_WATCHING, report_update, report);
}

static void report_laters(Scene *scene, void *report) {
    if (scene->sequence_seconds[SEQUENCE_LATERS] > 0)
        describe_sequence(scene, &scene->laters, (Calls){CALLS_LATERS}, report);
}

Status scene_laters_report(Scene *scene, RuleReport *report) {
    *report = (RuleReport){RULE_NONE};
    return script_protect(scene, MODE_WATCHING, report_laters, report);
}

static void report_measure(Scene *scene, void *context) {
    const Inquiry *inquiry = context;
    Measure *measure = &scene->measures.items[inquiry->number];
    lua_rawgeti(scene->lua, LUA_REGISTRYINDEX, measure->function);
    describe_sequence(scene, &measure->sequence, (Calls){CALLS_MEASURE}, inquiry->report);
}

Status scene_measure_report(Scene *scene, size_t measure, RuleReport *report) {
    *report = (RuleReport){RULE_NONE};
    return script_protect(scene, MODE_WATCHING, report_measure, &(Inquiry){measure, report});
}
