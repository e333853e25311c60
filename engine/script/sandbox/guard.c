#include "base/limits.h"
#include "script/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { POLL_INSTRUCTIONS = 1000, BLOCK_OVERHEAD = 16, CLAIM_SIZE = 64 << 10 };
enum { SMALLEST_STACK = 256, LARGEST_STACK = 32 << 20 };

void find_line(lua_State *lua, SourceLine *line) {
    lua_Debug frame;
    line->file[0] = '\0';
    line->line = 0;
    for (int level = 0; lua && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.source[0] != '@') continue;
        strncat(line->file, frame.source + 1, sizeof line->file - 1);
        line->line = frame.currentline;
        return;
    }
}

void place_message(const Scene *scene, const SourceLine *line) {
    if (line->file[0])
        status_place(line->file, line->line);
    else
        status_place(scene->name, 0);
}

static size_t cost_of(size_t size) { return size ? size + BLOCK_OVERHEAD : 0; }

/* Lua's memory counts against the limit in large pieces, since the count is shared between threads. */
static bool claim(Guard *guard, size_t needed) {
    if (needed <= guard->heap_claimed) return true;
    if (!memory_claim(needed - guard->heap_claimed + CLAIM_SIZE)) return false;
    guard->heap_claimed = needed + CLAIM_SIZE;
    return true;
}

static void *resize(Guard *guard, void *block, size_t old_size, size_t size) {
    size_t needed = guard->heap_used - cost_of(old_size) + cost_of(size);
    if (size > old_size && !claim(guard, size > SIZE_MAX / 4 ? SIZE_MAX / 2 : needed)) return NULL;
    bool refused = size > old_size && memory_vetoed();
    void *resized = refused ? NULL : !size ? (free(block), NULL) : block ? realloc(block, size) : malloc(size);
    if (size && !resized) {
        memory_note_exhausted();
        return NULL;
    }
    guard->heap_used = needed;
    assert(guard->heap_used <= guard->heap_claimed);
    if (guard->heap_claimed > needed + 2 * CLAIM_SIZE) {
        memory_release(guard->heap_claimed - needed - CLAIM_SIZE);
        guard->heap_claimed = needed + CLAIM_SIZE;
    }
    return resized;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    Guard *guard = context;
    guard->allocating = true;
    void *resized = resize(guard, block, block ? old_size : 0, size);
    /* Lua unwinds from this without a message handler. Its frames cannot be read while it moves a stack. */
    bool may_be_stack = block && old_size >= SMALLEST_STACK && old_size < LARGEST_STACK;
    if (size && !resized) find_line(may_be_stack ? NULL : guard->running, &guard->starved_at);
    guard->allocating = false;
    return resized;
}

static void wait_it_out(void *context, const Diagnostic *reason) {}

Status guard_open(Scene *scene) {
    static const WatchdogOptions OWNER, GUEST = {.on_stuck = wait_it_out, .sends_no_signal = true};
    Guard *guard = &scene->guard;
    if (!scene->options.watchdog && isfinite(limit_of(LIMIT_TIME)))
        TRY(watchdog_create(&guard->own_watchdog, scene->options.is_guest ? &GUEST : &OWNER));
    guard->watchdog = scene->options.watchdog ? scene->options.watchdog : guard->own_watchdog;
    guard->polls = guard->watchdog && !watchdog_can_signal(guard->watchdog);
    scene->lua = lua_newstate(allocate, guard);
    if (!scene->lua) return FAIL_NO_MEMORY();
    *(Scene **)lua_getextraspace(scene->lua) = scene;
    return STATUS_OK;
}

void guard_close(Scene *scene) {
    assert(scene->guard.depth == 0);
    scene->guard.running = NULL;
    if (scene->lua) lua_close(scene->lua);
    assert(scene->guard.heap_used == 0);
    memory_release(scene->guard.heap_claimed);
    watchdog_destroy(scene->guard.own_watchdog);
}

static void hook(lua_State *lua, lua_Debug *unused) { script_poll(lua, NULL); }

static void admit_signals(lua_State *lua, lua_Debug *unused) { system_admit_signals(); }

void guard_arm(Scene *scene) { lua_sethook(scene->guard.running, hook, LUA_MASKCOUNT, 1); }

/* A hook slows Lua by half, so it is off while a signal can turn it on. */
void guard_switch_to(lua_State *lua) {
    Scene *scene = scene_of(lua);
    scene->guard.running = lua;
    if (SYSTEM_DEFERS_SIGNALS && scene->guard.watchdog && !scene->guard.polls)
        lua_sethook(lua, admit_signals, LUA_MASKCOUNT, POLL_INSTRUCTIONS);
    else if (!scene->guard.polls)
        lua_sethook(lua, NULL, 0, 0);
    else if (lua_gethookcount(lua) != POLL_INSTRUCTIONS)
        lua_sethook(lua, hook, LUA_MASKCOUNT, POLL_INSTRUCTIONS);
    if (scene->guard.halted || cancel_requested(&scene->world->runtime.cancel)) guard_arm(scene);
}

void guard_enter(Scene *scene) {
    Guard *guard = &scene->guard;
    if (guard->depth++) return;
    guard->calls++;
    guard->halted = STATUS_OK;
    guard->printed = guard->nesting = 0;
    guard_switch_to(scene->lua);
    if (guard->watchdog) watchdog_enter(guard->watchdog, scene);
}

void guard_leave(Scene *scene) {
    assert(scene->guard.depth > 0);
    if (--scene->guard.depth == 0 && scene->guard.watchdog) watchdog_leave(scene->guard.watchdog);
}

static _Noreturn void halt_at(lua_State *lua, Status status, const SourceLine *line) {
    Scene *scene = scene_of(lua);
    Guard *guard = &scene->guard;
    assert(status != STATUS_OK && guard->depth > 0);
    if (!guard->halted) {
        SourceLine here;
        if (!line) find_line(lua, &here);
        place_message(scene, line ? line : &here);
        guard->reason = *status_diagnostic();
        guard->halted = status;
    }
    guard_arm(scene);
    lua_pushnil(lua);
    lua_error(lua);
    __builtin_unreachable();
}

void script_halt(lua_State *lua, Status status) { halt_at(lua, status, NULL); }

void script_poll(lua_State *lua, const SourceLine *line) {
    Scene *scene = scene_of(lua);
    if (scene->guard.halted) halt_at(lua, scene->guard.halted, line);
    if (cancel_requested(&scene->world->runtime.cancel)) halt_at(lua, watchdog_verdict(scene->guard.watchdog), line);
}

int script_check_outcome(lua_State *lua, int outcome) {
    const SourceLine *line = &scene_of(lua)->guard.starved_at;
    if (outcome == LUA_ERRMEM) halt_at(lua, FAIL_NO_MEMORY(), line->file[0] ? line : NULL);
    return outcome;
}
