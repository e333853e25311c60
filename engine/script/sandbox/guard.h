/* What keeps a scene's code within bounds. Part of state.h.
 *
 * A scene is halted when it is stopped or passes a limit. That is an error which it cannot catch: a hook raises it
 * again at every instruction, until the outermost call into the scene has returned. */
#pragma once
#include "script/scene.h"

#include <lua.h>

typedef struct {
    int depth;     /* of calls into the scene */
    int64_t calls; /* how many outermost ones there have been */
    lua_State *volatile running;
    volatile Status halted;
    Diagnostic reason;
    int nesting;
    double printed;

    Watchdog *watchdog, *own_watchdog;
    bool polls; /* no signal can arm the hook, so it is always on */

    size_t heap_used, heap_claimed;
    volatile bool allocating;
    SourceLine starved_at;
} Guard;

/* guard.c */

/* Makes the scene's Lua state. */
Status guard_open(Scene *scene);
void guard_close(Scene *scene);

/* The bounds of a call into the scene. They may nest, and the limits apply to the outermost. */
void guard_enter(Scene *scene);
void guard_leave(Scene *scene);

/* Makes the running code notice the cancel flag or the halt. May be called from a signal. */
void guard_arm(Scene *scene);

/* Call on entering a coroutine and on coming back. */
void guard_switch_to(lua_State *lua);

/* The innermost line of the user's files that is running. It neither allocates nor touches the stack. */
void find_line(lua_State *lua, SourceLine *line);

/* Lays status_diagnostic() at the line, or else at the scene's file. */
void place_message(const Scene *scene, const SourceLine *line);

/* With the reason in status_diagnostic(). */
_Noreturn void script_halt(lua_State *lua, Status status);

/* Halts if the cancel flag is set. For C loops that may run long; `line` may be NULL. */
void script_poll(lua_State *lua, const SourceLine *line);

/* Halts if a protected call ended for want of memory. Returns the outcome otherwise. */
int script_check_outcome(lua_State *lua, int outcome);

/* watchdog.c: these run on the scene's thread. */
void watchdog_enter(Watchdog *watchdog, Scene *scene);
void watchdog_leave(Watchdog *watchdog);
bool watchdog_can_signal(const Watchdog *watchdog);

/* Why the flag was set, with its message. */
Status watchdog_verdict(const Watchdog *watchdog);
