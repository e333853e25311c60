/* Gives a fuzz target the files named on the command line, where there is no libFuzzer to do so. */
#include "base/memory.h"
#include "base/os/system.h"
#include "fuzz.h"

int main(int count, char **paths) {
    for (int i = 1; i < count; i++) {
        char *data;
        size_t size;
        fprintf(stderr, "%s\n", paths[i]);
        REQUIRE(system_read_file(paths[i], &data, &size) == STATUS_OK);
        LLVMFuzzerTestOneInput((const uint8_t *)data, size);
        memory_free(data);
    }
    return 0;
}
