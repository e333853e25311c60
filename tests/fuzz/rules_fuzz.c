/* Lua source, added to the stage of the random rules, gives the same run or the same error compiled and interpreted. */
#include "base/limits.h"
#include "base/os/system.h"
#include "fuzz.h"
#include "rules/ir/verify.h"
#include "rules/native/native.h"
#include "script/scene.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 3 };

/* Fewer agents than the stage has, for more runs in a second; and nothing that differs between runs by design. */
static const char SMALLER[] =
    "collectgarbage = nil\n"
    "function scene.setup() for i = 1, 12 do\n"
    "  local ant = Ant:spawn { speed = i % 4, kind = i % 3 + 1, mood = MOODS[i % 3 + 1], a = i % 7 - 3 }\n"
    "  ant.genes, ant.memory = { ant.a, ant.id % 5, 0.5, inner = { ant.kind } }, { 1, ant.a, calm = 0 }\n"
    "  if i % 3 == 0 then Bee:spawn { speed = 1, on = i % 2 == 0 } end\n"
    "end end\n";

typedef struct {
    Status status;
    char message[MESSAGE_SIZE];
    uint64_t printed, hash;
    double digest;
    bool unsteady, native;
} Outcome;

static void on_print(void *context, const char *line, size_t size) {
    Outcome *outcome = context;
    outcome->printed = hash_bytes(outcome->printed, line, size);
}

static void on_note(void *outcome, const char *line, size_t size) { ((Outcome *)outcome)->unsteady = true; }

/* The compiler asserts this too, but a build without assertions can still replay the corpus. */
static Status verify_rules(Scene *scene, Outcome *outcome) {
    for (size_t i = 0; i < scene_rule_count(scene); i++) {
        RuleReport report;
        TRY(scene_rule_report(scene, i, &report));
        REQUIRE(!report.ir || ir_verify(report.ir) != STATUS_ERROR);
        outcome->native |= report.backend && strcmp(report.backend, "batch") != 0;
    }
    return STATUS_OK;
}

static Status play(Scene *scene, Outcome *outcome) {
    for (int step = 0; step < STEPS; step++) TRY(scene_step(scene));
    if (scene_measure_count(scene)) TRY(scene_measure(scene, 0, &outcome->digest));
    TRY(scene_hash(scene, &outcome->hash));
    return verify_rules(scene, outcome);
}

static void ignore_stuck(void *context, const Diagnostic *reason) {}

static Outcome run(const SceneSource *source, bool interpret) {
    static Watchdog *watchdog;
    if (!watchdog) REQUIRE(watchdog_create(&watchdog, &(WatchdogOptions){ignore_stuck}) == STATUS_OK);
    Outcome outcome = {0};
    SceneOptions options = {.seed = 1, .threads = 1, .interpret = interpret, .watchdog = watchdog};
    options.print = on_print;
    options.note = on_note;
    options.print_context = &outcome;
    Scene *scene;
    double began = system_seconds();
    outcome.status = scene_open(&scene, source, &options);
    if (outcome.status == STATUS_OK) outcome.status = play(scene, &outcome);
    if (outcome.status != STATUS_OK) snprintf(outcome.message, sizeof outcome.message, "%s", status_message());
    /* Time that runs out while an error is being reworded leaves it in Lua's words. */
    outcome.unsteady |= system_seconds() - began >= limit_of(LIMIT_TIME);
    scene_close(scene);
    return outcome;
}

static bool is_comparable(const Outcome *outcome) { return outcome->status <= STATUS_ERROR && !outcome->unsteady; }

/* Returns whether both ran to the end, with machine code if there can be any. */
static bool compare(const SceneSource *source) {
    Outcome compiled = run(source, false);
    if (!is_comparable(&compiled)) return false;
    Outcome interpreted = run(source, true);
    if (!is_comparable(&interpreted)) return false;
    if (strcmp(compiled.message, interpreted.message) != 0)
        fprintf(stderr, "compiled: %s\ninterpreted: %s\n", compiled.message, interpreted.message);
    REQUIRE(strcmp(compiled.message, interpreted.message) == 0);
    REQUIRE(compiled.printed == interpreted.printed);
    REQUIRE(bits_of(compiled.digest) == bits_of(interpreted.digest));
    REQUIRE(compiled.hash == interpreted.hash);
    return compiled.status == STATUS_OK && (compiled.native || !native_width());
}

/* Most mutations are not Lua, and this tells so a hundred times sooner than a scene would. */
static bool is_lua(const uint8_t *data, size_t size) {
    static lua_State *lua;
    if (!lua) lua = luaL_newstate();
    bool loads = luaL_loadbufferx(lua, (const char *)data, size, "input", "t") == LUA_OK;
    lua_settop(lua, 0);
    lua_gc(lua, LUA_GCSTEP, 0);
    return loads;
}

/* The first line goes before the stage, since it may shape the world. */
static bool compare_on_stage(const char *stage, const char *input, size_t size) {
    const char *newline = size ? memchr(input, '\n', size) : NULL;
    size_t first = newline ? (size_t)(newline - input) + 1 : 0;
    char *text = memory_new(strlen(stage) + sizeof SMALLER + size, 1);
    if (first) memcpy(text, input, first);
    size_t head = first + (size_t)sprintf(text + first, "%s%s", stage, SMALLER);
    if (size) memcpy(text + head, input + first, size - first);
    bool ran = compare(&(SceneSource){"input.lua", text, head + size - first});
    memory_free(text);
    return ran;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char SOUND[] = "world { size = vec(9, 7) }\nfunction Ant:step() self.a = self.a + 1 end";
    static char *stage;
    if (!stage) {
        REQUIRE(system_read_file(TESTS_FOLDER "/random_rules/stage.lua.in", &stage, &(size_t){0}) == STATUS_OK);
        /* If the stage itself failed, every input would agree. */
        REQUIRE(compare_on_stage(stage, SOUND, strlen(SOUND)));
        limit_set(LIMIT_TIME, 2);
        limit_set(LIMIT_MEMORY, 256 << 20);
    }
    static const char *const BACKENDS[] = {"native", "native", "scalar", "batch"};
    setenv("THRONG_BACKEND", BACKENDS[size % COUNT_OF(BACKENDS)], true);
    if (is_lua(data, size)) compare_on_stage(stage, (const char *)data, size);
    return 0;
}
