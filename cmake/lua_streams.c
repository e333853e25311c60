/* Lua's static library is compiled for programs, so in libthrong it cannot reach the C library's variables.
 * Lua.cmake points it at these copies. */
#include <stdio.h>

FILE *lua_stdin, *lua_stdout, *lua_stderr;

__attribute__((constructor)) static void copy_streams(void) {
    lua_stdin = stdin;
    lua_stdout = stdout;
    lua_stderr = stderr;
}
