/* Any bytes decode to clean text or to a message, and that text survives being saved again as Windows would save it. */
#include "base/memory.h"
#include "base/text.h"
#include "fuzz.h"

#include <string.h>

static void require_decodes_to(const char *bytes, size_t size, Text expected) {
    Text again;
    REQUIRE(text_decode("again", bytes, size, &again) == STATUS_OK);
    REQUIRE(again.size == expected.size && memcmp(again.bytes, expected.bytes, again.size) == 0);
    memory_free(again.bytes);
}

static char *put_unit(char *to, int32_t unit) {
    *to++ = (char)unit;
    *to++ = (char)(unit >> 8);
    return to;
}

static void require_survives_utf16(Text text) {
    char *saved = memory_new(text.size + 1, 4), *to = put_unit(saved, 0xfeff);
    for (const char *at = text.bytes, *end = at + text.size; at < end;) {
        int32_t character = text_next(&at, end);
        REQUIRE(character > 0 && character != '\r');
        if (character == '\n') to = put_unit(to, '\r');
        if (character > 0xffff) to = put_unit(to, 0xd800 + ((character - 0x10000) >> 10));
        to = put_unit(to, character > 0xffff ? 0xdc00 + (character & 0x3ff) : character);
    }
    require_decodes_to(saved, (size_t)(to - saved), text);
    memory_free(saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text text;
    if (text_decode("input", (const char *)data, size, &text) != STATUS_OK) {
        REQUIRE(!text.bytes && strncmp(status_message(), "input:", 6) == 0);
        return 0;
    }
    REQUIRE(strlen(text.bytes) == text.size);
    require_decodes_to(text.bytes, text.size, text);
    require_survives_utf16(text);
    memory_free(text.bytes);
    return 0;
}
