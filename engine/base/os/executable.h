/* Memory for generated code. It is never writable and executable at once. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty one. */
typedef struct {
    void *start;
    size_t size;
} Executable;

/* Copies the code in. Returns false if the system forbids that, or has no memory for it. */
bool executable_create(Executable *executable, const void *code, size_t size);
void executable_free(Executable *executable);
