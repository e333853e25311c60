#include "base/os/executable.h"

#include "base/memory.h"

#include <string.h>

#ifdef __linux__
#include <sys/mman.h>

bool executable_create(Executable *executable, const void *code, size_t size) {
    if (!memory_claim(size)) return false;
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        memory_release(size);
        return false;
    }
    *executable = (Executable){memcpy(start, code, size), size};
    __builtin___clear_cache(start, start + size);
    if (mprotect(start, size, PROT_READ | PROT_EXEC) != 0) executable_free(executable);
    return executable->start != NULL;
}

void executable_free(Executable *executable) {
    if (!executable->start) return;
    munmap(executable->start, executable->size);
    memory_release(executable->size);
    *executable = (Executable){0};
}
#else
bool executable_create(Executable *executable, const void *code, size_t size) { return false; }
void executable_free(Executable *executable) {}
#endif
