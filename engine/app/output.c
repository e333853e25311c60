#include "app/output.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

void write_json_text(FILE *file, const char *text) {
    fputc('"', file);
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        int32_t character = text_next(&text, end);
        if (character == '"' || character == '\\') fputc('\\', file);
        if (character < ' ' || text_is_control(character))
            fprintf(file, "\\u%04x", character == NOT_UTF8 ? 0xfffdU : (unsigned)character);
        else
            fwrite(start, 1, (size_t)(text - start), file);
    }
    fputc('"', file);
}

Status check_standard_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return STATUS_OK;
    /* If an earlier write is what failed, its reason is gone. */
    bool known = errno == ENOSPC || errno == EPIPE || errno == EFBIG || errno == EDQUOT;
    return FAIL(STATUS_ERROR, "cannot write the output%s%s", known ? ": " : ".", known ? strerror(errno) : "");
}
