#include "base/text.h"

#include "base/memory.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <string.h>
#include <utf8proc.h>

#define SIGNATURE(bytes, meaning)                                                                                      \
    { bytes, sizeof(bytes) - 1, meaning }

enum { END_OF_DOS_FILE = 0x1a, MAX_GROWTH = 3 };

typedef struct {
    const char *bytes;
    size_t size;
    const char *meaning;
} Signature;

static const char LEGACY[] = "WINDOWS-1252";

static const Signature ENCODINGS[] = {
    SIGNATURE("\xef\xbb\xbf", "UTF-8"), SIGNATURE("\xff\xfe\0\0", "UTF-32LE"), SIGNATURE("\0\0\xfe\xff", "UTF-32BE"),
    SIGNATURE("\xff\xfe", "UTF-16LE"),  SIGNATURE("\xfe\xff", "UTF-16BE"),     {NULL},
};

static const Signature NOT_TEXT[] = {
    SIGNATURE("{\\rtf", "file/rtf"),           SIGNATURE("PK\3\4", "file/zip"),
    SIGNATURE("\xd0\xcf\x11\xe0", "file/doc"), SIGNATURE("%PDF-", "file/pdf"),
    SIGNATURE("<!DOCTYPE html", "file/html"),  SIGNATURE("\x1bLua", "file/bytecode"),
    SIGNATURE("\x1f\x8b", "file/gzip"),        {NULL},
};

static const char *recognise(const Signature *signature, const char *bytes, size_t size) {
    for (; signature->bytes; signature++)
        if (size >= signature->size && memcmp(bytes, signature->bytes, signature->size) == 0) break;
    return signature->meaning;
}

int32_t text_next(const char **at, const char *end) {
    utf8proc_int32_t character;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)*at, end - *at, &character);
    *at += MAX(size, 1);
    return size > 0 ? character : NOT_UTF8;
}

static size_t utf8_length(const char *bytes, size_t size) {
    for (const char *at = bytes; at < bytes + size;) {
        const char *character = at;
        if (text_next(&at, bytes + size) == NOT_UTF8) return (size_t)(character - bytes);
    }
    return size;
}

/* Without a mark, UTF-16 shows by the zero beside each of its first two characters, which are nearly always ASCII. */
static const char *encoding_of(const char *bytes, size_t size) {
    const char *marked = recognise(ENCODINGS, bytes, size);
    if (marked) return marked;
    if (size >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) return "UTF-16LE";
    if (size >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3]) return "UTF-16BE";
    return utf8_length(bytes, size) == size ? "UTF-8" : LEGACY;
}

/* Drops byte-order marks from the start and DOS's mark from the end, and makes every line end in \n. */
static void tidy(Text *text) {
    const char *at = text->bytes, *end = at + text->size;
    while (end - at >= 3 && memcmp(at, ENCODINGS[0].bytes, 3) == 0) at += 3;
    while (end > at && end[-1] == END_OF_DOS_FILE) end--;
    for (text->size = 0; at < end; at++)
        if (*at != '\r' || at + 1 == end || at[1] != '\n') text->bytes[text->size++] = *at == '\r' ? '\n' : *at;
    text->bytes[text->size] = '\0';
}

/* The line that the byte at `offset` is in, with any line ends. */
static int line_at(const char *bytes, size_t offset) {
    int line = 1;
    for (size_t i = 0; i < offset && line < INT32_MAX; i++)
        line += bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n');
    return line;
}

/* Converts as much as is valid, and leaves in *size how much is not. */
static Status convert(const char *encoding, const char *bytes, size_t *size, Text *text) {
    bool plain = strcmp(encoding, "UTF-8") == 0;
    size_t room = *size * (plain ? 1 : MAX_GROWTH);
    text->bytes = memory_new(room + 1, 1);
    if (!text->bytes) return FAIL_NO_MEMORY();
    if (plain) {
        text->size = utf8_length(bytes, *size);
        if (text->size) memcpy(text->bytes, bytes, text->size);
        *size -= text->size;
        return STATUS_OK;
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return FAIL(STATUS_ERROR, "cannot convert from %s: %s", encoding, strerror(errno));
    char *from = (char *)bytes, *to = text->bytes;
    iconv(converter, &from, size, &to, &room);
    iconv_close(converter);
    text->size = (size_t)(to - text->bytes);
    return STATUS_OK;
}

static Status decode(const char *name, const char *bytes, size_t size, Text *text) {
    const char *encoding = encoding_of(bytes, size), *instead = recognise(NOT_TEXT, bytes, size);
    if (encoding == LEGACY) text->legacy_line = line_at(bytes, utf8_length(bytes, size));
    if (!instead) {
        Status status = convert(encoding, bytes, &size, text);
        if (status != STATUS_OK) status_place(name, 0);
        TRY(status);
        tidy(text);
        instead = recognise(NOT_TEXT, text->bytes, text->size);
    }
    if (instead) return FAIL_AT(STATUS_ERROR, name, 0, instead);
    if (memchr(text->bytes, 0, text->size)) return FAIL_AT(STATUS_ERROR, name, 0, "file/not-text");
    if (size) return FAIL_AT(STATUS_ERROR, name, line_at(text->bytes, text->size), "file/broken-text", encoding);
    return STATUS_OK;
}

Status text_decode(const char *name, const char *bytes, size_t size, Text *text) {
    *text = (Text){0};
    Status status = decode(name, bytes, size, text);
    if (status == STATUS_OK) return status;
    memory_free(text->bytes);
    *text = (Text){0};
    return status;
}

void text_show(FILE *file, const char *text, size_t size) {
    const char *end = text + size, *written = text;
    for (const char *at = text; at < end;) {
        const char *start = at;
        int32_t character = text_next(&at, end);
        if (character != NOT_UTF8 && !text_is_control(character)) continue;
        fwrite(written, 1, (size_t)(start - written), file);
        for (written = start; written < at; written++) fprintf(file, "\\x%02x", (unsigned char)*written);
    }
    fwrite(written, 1, (size_t)(end - written), file);
}

void text_show_line(FILE *file, const char *text, size_t size) {
    text_show(file, text, size);
    fputc('\n', file);
    fflush(file);
}

void text_printf_line(FILE *file, const char *format, ...) {
    char line[4 * MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_show_line(file, line, strlen(line));
}
