/* As lua_streams.c, for asmjit's static library. Native.cmake points it at this copy. */
#include <stdio.h>

FILE *asmjit_stderr;

__attribute__((constructor)) static void copy_stream(void) { asmjit_stderr = stderr; }
